//! Checks `sources`.

use std::sync::Arc;

use indexmap::IndexMap;

use super::listed_files::{autosomes, files_of};
use super::paths::{InputPath, existing};
use super::raw::{RawLd, RawSource};
use super::shapes::Number;
use super::source::{CohortSpec, Data, Inline, Ld, LdSample, SourceSpec, TableSpec, TraitType};
use super::source_keys::{check_keys_fit, check_study};
use super::{FeatureList, Place, first_repeat, resolve_priors};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::Build;
use crate::prior::Prior;
use crate::resource::Resource;

pub(super) fn all(
    raw: IndexMap<String, RawSource>,
    chromosomes: &[String],
    folder: &Resource,
    place: &Place,
) -> Result<Vec<SourceSpec>> {
    let resolved =
        raw.into_iter().map(|(key, raw)| resolve(&key, raw, chromosomes, folder, &place.at(&key)));
    let sources: Vec<SourceSpec> = Diagnostic::gather(resolved)?.into_iter().flatten().collect();
    match first_repeat(sources.iter().map(|source| &source.name)).map(|index| &sources[index]) {
        Some(SourceSpec { name, place, .. }) => {
            Err(place.error(format!("two sources are called `{name}`")).remedy("rename one"))
        }
        None => Ok(sources),
    }
}

/// One source, or one for each match of `{name}`.
fn resolve(
    key: &str,
    raw: RawSource,
    chromosomes: &[String],
    folder: &Resource,
    place: &Place,
) -> Result<Vec<SourceSpec>> {
    check_keys_fit(key, &raw, place)?;
    check_study(&raw, place)?;
    let named_data = match (&raw.file, &raw.bayes_factors, &raw.genotypes) {
        (Some(file), ..) => tables(file, &raw, chromosomes, folder, place)?,
        (_, Some(bayes_factors), _) => vec![(None, inline(bayes_factors, &raw, place)?)],
        (.., genotypes) => {
            vec![(None, cohort(genotypes.as_deref().unwrap_or_default(), &raw, folder, place)?)]
        }
    };
    let effect_sd = raw
        .effect_sd
        .as_ref()
        .map(|prior| resolve_priors::one("effect_sd", prior, Prior::effect_sd, place))
        .transpose()?;
    let ld = raw.ld.as_ref().map(|raw| ld(raw, &place.at("ld"))).transpose()?;
    let ld_sample = ld_sample(raw.ld.as_ref(), &place.at("ld"))?;
    let liftover = raw
        .liftover
        .as_ref()
        .map(|chain| existing(folder, chain, &place.at("liftover")))
        .transpose()?;
    let sources = named_data.into_iter().map(|(name, data)| {
        let with_name = |base: &str, joint: &str| {
            name.as_ref().map_or_else(|| base.to_owned(), |name| format!("{base}{joint}{name}"))
        };
        SourceSpec {
            name: with_name(key, "/"),
            key: key.to_owned(),
            label: match &raw.label {
                Some(label) => with_name(label.trim(), ": "),
                None => with_name(key, "/"),
            },
            origin: raw.origin.clone(),
            data,
            kind: raw.kind,
            sd: raw.sd.map(|sd| sd.0),
            n: raw.n.as_ref().map(|count| count.0),
            cases: raw.cases.as_ref().map(|count| count.0),
            effect_sd: effect_sd.clone(),
            build: raw.build.as_deref().map(Build::new),
            liftover: liftover.clone(),
            ld: ld.clone(),
            ld_sample,
            place: place.clone(),
        }
    });
    Ok(sources.collect())
}

fn tables(
    pattern: &str,
    raw: &RawSource,
    chromosomes: &[String],
    folder: &Resource,
    place: &Place,
) -> Result<Vec<(Option<String>, Data)>> {
    // A chain may lead to a locus from any chromosome.
    let all = autosomes();
    let chromosomes = if raw.liftover.is_some() { &all } else { chromosomes };
    let (matches, name_table) = files_of(pattern, raw, chromosomes, folder, place)?;
    let sha256 = raw.sha256.as_ref().map(|digest| digest.trim().to_ascii_lowercase());
    let is_checksum =
        |text: &str| text.len() == 64 && text.bytes().all(|it| it.is_ascii_hexdigit());
    if sha256.as_ref().is_some_and(|digest| !is_checksum(digest) || matches.len() > 1) {
        return Err(place
            .at("sha256")
            .error("`sha256` must be the 64 hexadecimal digits of one file")
            .remedy(
                "copy it from `sha256sum FILE`, or remove it if the path matches several files",
            ));
    }
    if raw.features.as_ref().is_some_and(|features| features.0.is_empty()) {
        return Err(place
            .at("features")
            .error("`features` is empty")
            .remedy("list some, or remove the key to use them all"));
    }
    let features = raw.features.as_ref().map(|features| features.0.clone()).unwrap_or_default();
    let features = Arc::new(FeatureList::new(features));
    let sources = matches.chunk_by(|a, b| a.name == b.name).map(|files| {
        let table = TableSpec {
            files: files
                .iter()
                .map(|file| (file.chromosome.clone(), InputPath::new(folder, &file.shown)))
                .collect(),
            columns: raw.columns.clone().unwrap_or_default(),
            sheet: raw.sheet.clone(),
            features: features.clone(),
            sha256: sha256.clone(),
            name_table: name_table.clone(),
        };
        (files[0].name.clone(), Data::Table(table))
    });
    Ok(sources.collect())
}

fn inline(typed: &[Number], raw: &RawSource, place: &Place) -> Result<Data> {
    let bayes_factors: Vec<f64> = typed.iter().map(|factor| factor.0).collect();
    let list = place.at("bayes_factors");
    if bayes_factors.is_empty() {
        return Err(list
            .error("`bayes_factors` is empty")
            .remedy("give one Bayes factor for each variant"));
    }
    if let Some(index) =
        bayes_factors.iter().position(|factor| !(factor.is_finite() && *factor >= 0.0))
    {
        return Err(list
            .at(index)
            .error(format!(
                "`bayes_factors` holds {}, which is not a Bayes factor",
                bayes_factors[index]
            ))
            .remedy(
                "give the factors themselves, from 0 up; logarithms go in a file with an `ln_bf` \
                 or `log10_bf` column",
            ));
    }
    if let Some(variants) = &raw.variants {
        let list = place.at("variants");
        if variants.len() != bayes_factors.len() {
            return Err(list
                .error(format!(
                    "{} `variants` name {} `bayes_factors`",
                    variants.len(),
                    bayes_factors.len()
                ))
                .remedy("give one id for each Bayes factor"));
        }
        if let Some(index) = first_repeat(variants) {
            return Err(list
                .at(index)
                .error(format!("the variant `{}` is listed twice", variants[index]))
                .remedy("list each variant once"));
        }
    }
    Ok(Data::Inline(Inline { bayes_factors, variants: raw.variants.clone() }))
}

fn cohort(genotypes: &str, raw: &RawSource, folder: &Resource, place: &Place) -> Result<Data> {
    if raw.kind == Some(TraitType::CaseControl) {
        return Err(place
            .at("type")
            .error("a case-control trait cannot be analysed from genotypes")
            .remedy(
                "run a logistic model (PLINK 2, REGENIE or SAIGE) and give its summary statistics \
                 as `file`",
            ));
    }
    let (Some(phenotypes), Some(trait_column)) =
        (raw.phenotypes.as_ref().filter(|tables| !tables.0.is_empty()), &raw.trait_column)
    else {
        return Err(place
            .error("a source with `genotypes` needs `phenotypes` and `trait`")
            .remedy("name the phenotype table, and the column of it to analyse"));
    };
    Ok(Data::Cohort(CohortSpec {
        genotypes: InputPath::new(folder, genotypes),
        phenotypes: phenotypes
            .0
            .iter()
            .map(|table| existing(folder, table, &place.at("phenotypes")))
            .collect::<Result<_>>()?,
        trait_column: trait_column.clone(),
        covariates: raw.covariates.as_ref().map(|columns| columns.0.clone()).unwrap_or_default(),
        model: raw.model.unwrap_or_default(),
        kinship: raw.kinship.as_ref().map(|kinship| InputPath::new(folder, kinship)),
        partition: raw.partition.unwrap_or(false),
        families: raw.families.clone(),
    }))
}

pub(super) fn ld(raw: &RawLd, place: &Place) -> Result<Ld> {
    match raw {
        RawLd { file: Some(file), variants, genotypes: None, .. } => {
            Ok(Ld::Matrix { file: file.clone(), variants: variants.clone() })
        }
        RawLd { file: None, variants: None, genotypes: Some(prefix), .. } => {
            Ok(Ld::Genotypes(prefix.clone()))
        }
        _ => Err(place.error("`ld` needs either `file` or `genotypes`").remedy(
            "write `ld: {file: ld.tsv}`, `ld: {file: plink.ld, variants: plink.bim}` or `ld: \
             {genotypes: prefix}`",
        )),
    }
}

fn ld_sample(raw: Option<&RawLd>, place: &Place) -> Result<LdSample> {
    let Some(raw) = raw else { return Ok(LdSample::default()) };
    let n = raw.n.as_ref().map(|count| count.0);
    if n.is_some_and(|n| !(n >= 2.0 && n.is_finite())) {
        return Err(place
            .at("n")
            .error("`ld.n` must be a number of people, and at least 2")
            .remedy("give the size of the panel, such as `n: 503`"));
    }
    Ok(LdSample { n, in_sample: raw.in_sample == Some(true) })
}
