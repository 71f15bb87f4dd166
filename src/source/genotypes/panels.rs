//! Reference genotypes, in which one locus after another looks its variants up.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::{HashMap, HashSet};

use super::marker_index::MarkerIndex;
use super::{GenotypeFormat, Genotypes, Marker};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Region, Variant};
use crate::parallel::locked;
use crate::resource::{Coverage, Purpose, Resource};
use crate::text::Chunks;

/// The LD panels that a command has opened.
#[derive(Default)]
pub struct Panels(Mutex<HashMap<Resource, Arc<OpenPanel>>>);

#[derive(Default)]
struct OpenPanel {
    genotypes: OnceLock<Result<GenotypeFormat>>,
    /// An index takes a pass to make, so it pays only from the second locus on.
    has_been_read: AtomicBool,
    index: OnceLock<Option<MarkerIndex>>,
}

impl Panels {
    /// The number of people in a panel, and each of its markers that is at the site of one of these
    /// variants or has one of their ids.
    pub fn read(&self, path: &Resource, variants: &[&[Variant]]) -> Result<(usize, Vec<Marker>)> {
        if path.is_address() {
            Genotypes::ask_panel(path, variants)?;
        }
        let panel = locked(&self.0).entry(path.clone()).or_default().clone();
        let genotypes =
            panel.genotypes.get_or_init(|| open(path)).as_ref().map_err(Clone::clone)?;
        let (mut ids, mut places) = (HashSet::default(), HashSet::default());
        for variant in variants.iter().copied().flatten() {
            ids.extend(variant.ids());
            places.extend(variant.position.map(|at| (variant.chromosome.as_ref(), at)));
        }
        let is_wanted = |marker: &Variant| {
            let chromosome = marker.chromosome.as_ref();
            let is_at = |at| places.contains(&(chromosome, at)) || places.contains(&(None, at));
            marker.position.is_some_and(is_at) || marker.ids().any(|id| ids.contains(id))
        };
        let mut markers = Vec::new();
        let mut keep = |marker| {
            markers.push(marker);
            Ok(())
        };
        if panel.has_been_read.swap(true, Ordering::Relaxed)
            && !may_be_on_any_chromosome(variants)
            && let Some(index) = panel.index.get_or_init(|| MarkerIndex::of(genotypes))
        {
            index.visit(genotypes, variants, &is_wanted, &mut keep)?;
        } else {
            genotypes.visit(&mut Chunks::open(genotypes.list())?, 0, &is_wanted, &mut keep)?;
        }
        Ok((genotypes.people(), markers))
    }
}

impl Genotypes {
    /// Refuses variants that a fetched panel's extract was not cut for.
    pub fn ask_panel(path: &Resource, variants: &[&[Variant]]) -> Result<()> {
        let wanted = coverage_of(variants);
        let ask = |file: &Resource| file.ask(&Purpose::Genotypes, || wanted.clone());
        // Every file is asked, so that `fetch` learns of all of them at once.
        Vec::from_iter(Self::files_at(path).iter().map(ask)).into_iter().collect()
    }
}

/// A remote panel is read from its extract.
fn open(path: &Resource) -> Result<GenotypeFormat> {
    let to_read = |file: &Resource| {
        if file.is_online() {
            // `fetch` cuts the panel once every locus has asked, and then runs again.
            Err(Diagnostic::new(format!("{} is still to be fetched", file.display())))
        } else if file.is_address() {
            file.for_purpose(&Purpose::Genotypes)
        } else {
            Ok(file.clone())
        }
    };
    Ok(Genotypes::open_files(path, &to_read)?.format)
}

fn may_be_on_any_chromosome(variants: &[&[Variant]]) -> bool {
    variants.iter().copied().flatten().any(|it| it.position.is_some() && it.chromosome.is_none())
}

/// What an extract of a panel must hold for [`Panels::read`].
fn coverage_of(variants: &[&[Variant]]) -> Coverage {
    if may_be_on_any_chromosome(variants) {
        return Coverage::of_everything();
    }
    let all = || variants.iter().copied().flatten();
    let sites = all().filter_map(Variant::site).map(|(on, at)| Region::around(on.clone(), at, 0));
    let mut coverage = Coverage::of_regions(sites);
    coverage.add(Coverage::of_ids(all().flat_map(Variant::ids).map(Into::into), None));
    coverage
}
