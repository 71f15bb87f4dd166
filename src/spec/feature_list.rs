use foldhash::fast::FixedState;
use indexmap::IndexSet;

/// The `features` of a source. Every row is looked up in it, and it may name thousands of genes.
#[derive(Debug, Default)]
pub struct FeatureList {
    /// As the spec lists them. Without any, every feature is wanted.
    pub names: Vec<String>,
    set: IndexSet<Box<[u8]>, FixedState>,
}

impl FeatureList {
    pub fn new(names: Vec<String>) -> Self {
        Self { set: names.iter().map(|name| name.as_bytes().into()).collect(), names }
    }

    #[inline]
    pub fn wants<'a>(&self, id: &'a [u8], symbol: impl FnOnce() -> &'a [u8]) -> bool {
        self.names.is_empty() || self.names_for(id, symbol()).next().is_some()
    }

    /// The listed names that pick a feature: its id, that id without its version, or its symbol.
    pub fn names_for<'a>(&self, id: &'a [u8], symbol: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        let symbol = Some(symbol).filter(|symbol| !symbol.is_empty());
        let names = [Some(id), without_version(id), symbol];
        names.into_iter().flatten().filter(|&name| self.set.contains(name))
    }
}

/// `ENSG00000153250` for `ENSG00000153250.3`. Only Ensembl's ids have versions.
fn without_version(id: &[u8]) -> Option<&[u8]> {
    let digits = id.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    id[..id.len() - digits].strip_suffix(b".").filter(|bare| bare.starts_with(b"ENS"))
}
