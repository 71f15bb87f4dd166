use foldhash::HashMap;

use super::source::SourceSpec;
use super::yaml::Place;
use crate::diagnostic::{Result, suggest};
use crate::ids::SourceId;

/// Finds the sources that `pairs` and `leads` name.
pub(super) struct SourceNames<'a> {
    pub sources: &'a [SourceSpec],
    by_name: HashMap<&'a str, Vec<SourceId>>,
}

impl<'a> SourceNames<'a> {
    pub fn new(sources: &'a [SourceSpec]) -> Self {
        let mut by_name: HashMap<&str, Vec<SourceId>> = HashMap::default();
        for (id, source) in SourceId::all(sources.len()).zip(sources) {
            by_name.entry(&source.key).or_default().push(id);
            if source.name != source.key {
                by_name.entry(&source.name).or_default().push(id);
            }
        }
        Self { sources, by_name }
    }

    /// The source with this name, or all that one `{name}` path gave.
    pub fn find(&self, name: &str, place: &Place) -> Result<&[SourceId]> {
        self.by_name.get(name).map(Vec::as_slice).ok_or_else(|| {
            let error = place.error(format!("there is no source called `{name}`"));
            error.remedy(suggest(name, self.sources.iter().map(|source| &source.name)))
        })
    }
}
