//! `init`: a commented spec for some files, complete but for the scientific choices.

mod addresses;
mod drafted_source;
mod geography;
mod locus;
mod pair_of_builds;
mod patterns;
mod published;
mod source_keys;
mod yaml;

use std::path::Path;

use indexmap::IndexMap;
use serde_json::json;

use self::addresses::GivenFiles;
use self::drafted_source::DraftedSource;
use self::geography::Geography;
use self::locus::DraftedLocus;
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::parallel;
use crate::per_trait::Trait;
use crate::remote::Transferred;
use crate::report::wording::template;
use crate::resource::Resource;
use crate::source::{Hints, Survey, TableFile};
use crate::spec::GENOME_WIDE_SIGNIFICANCE;

/// What [`init`] wrote.
#[derive(Debug)]
pub struct Draft {
    /// The spec. Its priors are blank, since none is ever supplied.
    pub spec: String,
    /// Why a header was not understood. The spec then has a `columns` map to complete.
    pub problems: Option<Diagnostic>,
    /// What went over the network to read the heads of any addresses.
    pub transferred: Transferred,
}

/// Drafts a spec for some files, with their paths as given.
///
/// Of a file at an `https://` address, only the header and the first rows are downloaded.
///
/// The first file is compared with each of the others, and files with the same columns become one
/// source with `{name}` or `{chr}` in its path. A single file is a table of published posteriors.
///
/// ```
/// let folder = tempfile::tempdir().unwrap();
/// let [gwas, qtl] = ["gwas.tsv", "qtl.tsv"].map(|name| folder.path().join(name));
/// std::fs::write(&gwas, "SNP\tOR\tSE\nrs1\t1.2\t0.05\n").unwrap();
/// std::fs::write(&qtl, "rsid\tgene_id\tslope\tslope_se\nrs1\tG1\t0.4\t0.1\n").unwrap();
/// assert!(coloc_report::init(&[gwas, qtl])?.spec.contains("type: case-control"));
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
pub fn init(paths: &[impl AsRef<Path>]) -> Result<Draft> {
    let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
    let given = GivenFiles::open(&paths)?;
    let (data, problems) = given.confirming(match paths[..] {
        [] => Err(Diagnostic::new("there is no file to write a spec for")),
        [table] => published::block(table, given.resources[0].clone()).map(|data| (data, None)),
        _ => study(&paths, &given.resources),
    })?;
    let has_addresses = given.resources.iter().any(Resource::is_address);
    let facts = json!({ "data": data.trim_end(), "has_addresses": has_addresses });
    Ok(Draft {
        spec: template!("init.txt").plain(&facts),
        problems,
        transferred: given.transferred(),
    })
}

/// The sources, pairs and loci, and any problems with the headers.
fn study(paths: &[&Path], resources: &[Resource]) -> Result<(String, Option<Diagnostic>)> {
    let hints = Hints { columns: &IndexMap::new(), sheet: None, build: None };
    let files = parallel::map(resources, |file| TableFile::open(file, hints));
    let errors = || files.iter().filter_map(|file| file.as_ref().err());
    let problems = Diagnostic::refuse_any(errors().cloned()).err();
    // A `columns` map can mend a header, but nothing in a spec would mend any other problem.
    if let Some(problems) = &problems
        && errors().any(|error| error.kind() != ErrorKind::Header)
    {
        return Err(problems.clone());
    }
    let sources = DraftedSource::all(paths, resources, &files)?;
    let (first, others) = (&sources[0], &sources[1..]);
    let partners = if others.is_empty() { &sources[..] } else { others };
    let survey = Survey::of(&first.tables())?;
    let geographies =
        parallel::try_map(partners, |partner| Geography::of([first, partner], &survey))?;

    // The first source gets the keys of the pair that asks the most of it.
    let pairs = Vec::from_iter(partners.iter().zip(geographies.iter().map(|it| &it.builds)));
    let demanding =
        pairs.iter().min_by_key(|(_, it)| (it.lifted != Some(Trait::One), !it.needs_one_build));
    let mut entries =
        Vec::from_iter(demanding.map(|(partner, builds)| first.entry(partner, builds, Trait::One)));
    for (source, builds) in &pairs[..others.len()] {
        entries.push(source.entry(first, builds, Trait::Two));
    }
    let facts = json!({
        "first": first.name,
        "others": others.iter().map(|source| &source.name).collect::<Vec<_>>(),
        "sources": entries,
        "loci": DraftedLocus::for_all(geographies.into_iter().map(|pair| pair.locus)),
        "significance": format!("{GENOME_WIDE_SIGNIFICANCE:e}"),
    });
    Ok((template!("init.txt", "study").plain(&facts), problems))
}
