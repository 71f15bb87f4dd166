//! `init`: a commented spec for two files, complete but for the scientific choices.

mod geography;
mod source;
mod yaml;

use std::path::Path;

use indexmap::IndexMap;

use self::geography::Geography;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Hints, TableFile};

/// What [`init`] wrote.
#[derive(Debug)]
pub struct Draft {
    /// The spec. Its priors are blank, since none is ever supplied.
    pub spec: String,
    /// Why a header was not understood. The spec then has a `columns` map to complete.
    pub problems: Option<Diagnostic>,
}

/// Drafts a spec for two files, with their paths as given. The first is trait 1.
///
/// ```
/// let folder = tempfile::tempdir().unwrap();
/// let [gwas, qtl] = ["gwas.tsv", "qtl.tsv"].map(|name| folder.path().join(name));
/// std::fs::write(&gwas, "SNP\tOR\tSE\nrs1\t1.2\t0.05\n").unwrap();
/// std::fs::write(&qtl, "rsid\tgene_id\tslope\tslope_se\nrs1\tG1\t0.4\t0.1\n").unwrap();
/// assert!(coloc_report::init(&gwas, &qtl)?.spec.contains("type: case-control"));
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
pub fn init(first: &Path, second: &Path) -> Result<Draft> {
    let paths = [first, second];
    let open = |path: &Path| {
        TableFile::open(&path.into(), Hints { columns: &IndexMap::new(), sheet: None, build: None })
    };
    let files = paths.map(open);
    let problems =
        Diagnostic::gather(files.iter().map(|file| file.as_ref().map_err(Clone::clone))).err();
    // Only a problem with a header has a line. Nothing in a spec would mend any other.
    let is_hopeless =
        |file: &Result<TableFile>| file.as_ref().is_err_and(|error| error.line().is_none());
    if let Some(problems) = problems.clone().filter(|_| files.iter().any(is_hopeless)) {
        return Err(problems);
    }
    let names = yaml::source_names(paths);
    let geography = match &files {
        [Ok(first), Ok(second)] => Geography::of([first, second])?,
        _ => Geography::default(),
    };
    let mut sources = Vec::new();
    for side in 0..2 {
        sources.extend([
            format!("  {}:", names[side]),
            format!("    file: {}", yaml::path(paths[side])?),
        ]);
        let keys = match &files[side] {
            Ok(file) => {
                let partner = files[1 - side].as_ref().ok().map(|file| &file.layout);
                source::keys(&file.layout, partner, &geography, side)
            }
            Err(error) => source::unrecognised(error),
        };
        sources.extend(keys.iter().map(|line| format!("    {line}")));
    }
    let spec = format!(
        include_str!("../../../templates/init.yaml"),
        first = names[0],
        second = names[1],
        sources = sources.join("\n"),
        loci = geography.locus_lines(&names).join("\n  "),
    );
    Ok(Draft { spec, problems })
}
