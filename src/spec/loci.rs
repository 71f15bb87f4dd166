//! Checks `loci`. Those that depend on the data are placed later, by `plan::loci`.

use super::paths::{existing, local};
use super::raw::RawLocus;
use super::source_names::SourceNames;
use super::{InputPath, Place, first_repeat};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Region, parse_length};
use crate::ids::SourceId;
use crate::resource::Resource;

#[derive(Clone, Debug)]
pub struct LocusEntry {
    pub form: LocusForm,
    pub narrative: Option<InputPath>,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum LocusForm {
    /// With no region, everything in the sources.
    Named {
        name: String,
        region: Option<Region>,
    },
    Around {
        name: String,
        variant: String,
        window: u32,
    },
    Bed(InputPath),
    Leads {
        sources: Vec<SourceId>,
        p: f64,
        window: u32,
    },
}

impl LocusEntry {
    /// The name, for an entry that is a single locus.
    pub fn name(&self) -> Option<&str> {
        match &self.form {
            LocusForm::Named { name, .. } | LocusForm::Around { name, .. } => Some(name),
            LocusForm::Bed(_) | LocusForm::Leads { .. } => None,
        }
    }
}

pub const GENOME_WIDE_SIGNIFICANCE: f64 = 5e-8;

/// Only `leads` needs the `sources`, so the other entries are checked even if those are in error.
pub(super) fn resolve(
    raw: Vec<RawLocus>,
    sources: Option<&SourceNames<'_>>,
    folder: &Resource,
    place: &Place,
) -> Result<Vec<LocusEntry>> {
    if raw.is_empty() {
        return Err(place
            .error("`loci` is empty")
            .remedy("add one, such as `- {name: 2q24, region: \"2:160000000-162000000\"}`"));
    }
    let raw = raw.into_iter().enumerate().filter(|(_, it)| sources.is_some() || it.leads.is_none());
    let none = SourceNames::new(&[]);
    let sources = sources.unwrap_or(&none);
    let entries =
        Diagnostic::gather(raw.map(|(index, it)| entry(it, sources, folder, place.at(index))))?;
    let named: Vec<(&str, &Place)> =
        entries.iter().filter_map(|entry| Some((entry.name()?, &entry.place))).collect();
    if let Some((name, place)) =
        first_repeat(named.iter().map(|(name, _)| name)).map(|index| named[index])
    {
        return Err(place
            .error(format!("two loci are called `{name}`"))
            .remedy("give each its own name"));
    }
    Ok(entries)
}

fn entry(
    raw: RawLocus,
    sources: &SourceNames<'_>,
    folder: &Resource,
    place: Place,
) -> Result<LocusEntry> {
    let RawLocus { name, region, around, window, file, leads, p, narrative } = raw;
    let name = name.filter(|name| !name.trim().is_empty());
    let length = |text: String| {
        parse_length(&text).ok_or_else(|| {
            place
                .at("window")
                .error(format!("`{text}` is not a length"))
                .remedy("write it as `500kb`, `1Mb` or `500000`")
        })
    };
    let form = match (region, around, window, file, leads, p, &narrative) {
        (Some(text), None, None, None, None, None, _) => {
            let region = text.parse().map_err(|error| place.at("region").locate(error))?;
            Some(LocusForm::Named { name: name.unwrap_or(text), region: Some(region) })
        }
        (None, Some(variant), Some(window), None, None, None, _) => Some(LocusForm::Around {
            name: name.unwrap_or_else(|| variant.clone()),
            variant,
            window: length(window)?,
        }),
        (None, None, None, None, None, None, _) => {
            name.map(|name| LocusForm::Named { name, region: None })
        }
        (None, None, None, Some(file), None, None, None) if name.is_none() => {
            Some(LocusForm::Bed(existing(folder, &file, &place.at("file"))?))
        }
        (None, None, Some(window), None, Some(source), p, None) if name.is_none() => {
            let p = p.map_or(GENOME_WIDE_SIGNIFICANCE, |p| p.0);
            if !(p > 0.0 && p < 1.0) {
                return Err(place
                    .at("p")
                    .error(format!("p = {p} is not strictly between 0 and 1"))
                    .remedy("give a threshold such as `5e-8`"));
            }
            Some(LocusForm::Leads {
                sources: sources.find(&source, &place.at("leads"))?.to_vec(),
                p,
                window: length(window)?,
            })
        }
        _ => None,
    };
    let form = form.ok_or_else(|| {
        place.error("these keys do not make a locus").remedy(
            "use one of {name, region}, {name, around, window}, {name}, {file} and {leads, p, \
             window}; the first three may have a `narrative`",
        )
    })?;
    let narrative =
        narrative.map(|file| local(folder, &file, &place.at("narrative"))).transpose()?;
    Ok(LocusEntry { form, narrative, place })
}
