//! Where the two sources of a pair lie: their builds, and a locus that suits what they cover.

use super::drafted_source::DraftedSource;
use super::locus::DraftedLocus;
use super::pair_of_builds::PairOfBuilds;
use super::yaml::quoted;
use crate::diagnostic::Result;
use crate::genome::{Chromosome, Region, Variant, is_rsid};
use crate::per_trait::{PerTrait, Trait};
use crate::source::{Layout, Survey};

/// An id that maps further than this from the others is a stray, or belongs to another locus.
const FURTHEST_FROM_MIDDLE: u32 = 5_000_000;

#[derive(Default)]
pub struct Geography {
    pub builds: PairOfBuilds,
    pub locus: DraftedLocus,
}

/// One source of the pair, and what it covers.
struct Surveyed<'a> {
    name: &'a str,
    layout: &'a Layout,
    survey: &'a Survey,
}

impl Geography {
    pub fn of(sources: PerTrait<&DraftedSource<'_>>, of_first: &Survey) -> Result<Self> {
        let [Some(first), Some(second)] = sources.map(DraftedSource::layout) else {
            return Ok(Self::default());
        };
        let layouts = [first, second];
        let surveys = [of_first, &Survey::of(&sources[Trait::Two].tables())?];
        let sides = Trait::BOTH.map(|side| Surveyed {
            name: &sources[side].name,
            layout: layouts[side],
            survey: surveys[side],
        });
        // A source that is a single locus is narrow. `shared` is where the other source has its ids.
        let narrow = [Trait::Two, Trait::One].into_iter().find(|&side| !surveys[side].is_wide);
        let (mut shared, mut is_one_build) = (Vec::new(), None);
        if let Some(side) = narrow {
            shared = surveys[side].look_up_in(&sources[side.other()].tables_to_search())?;
            is_one_build = positions_agree(surveys[side], &shared);
        }
        let builds = PairOfBuilds::of(layouts, is_one_build);
        // Loci are in the coordinates of the first source, if it has any.
        let anchor = if first.has_sites() { Trait::One } else { Trait::Two };
        // The narrow source's own positions are of no use if it has none, or is on another build.
        let is_located_by_ids = narrow == Some(anchor.other())
            && is_one_build != Some(true)
            && builds.lifted.is_none()
            && !shared.is_empty();
        let covered = |side: Trait| {
            let span = surveys[side].span.as_ref().filter(|_| builds.lifted != Some(side))?;
            Some(DraftedLocus::covered(sides[side].name, span))
        };
        let of_narrow = if is_located_by_ids {
            sides[anchor.other()].located_by(&shared)
        } else {
            covered(anchor).or_else(|| covered(anchor.other()))
        };
        let locus = single_locus(surveys)
            .or(of_narrow)
            .or_else(|| sides[anchor].around_peaks())
            .or_else(|| sides[anchor.other()].around_peaks());
        Ok(Self { builds, locus: locus.unwrap_or_default() })
    }
}

/// The locus of two sources, if neither reaches beyond one.
fn single_locus(surveys: PerTrait<&Survey>) -> Option<DraftedLocus> {
    if let [Some(first), Some(second)] = surveys.map(|survey| survey.span.as_ref())
        && first.chromosome() != second.chromosome()
    {
        return Some(DraftedLocus::Apart { first: first.to_string(), second: second.to_string() });
    }
    let lead = surveys.iter().find_map(|survey| survey.strongest.as_ref());
    let name = quoted(&lead.map_or("locus".to_owned(), |(_, variant)| variant.name()));
    surveys.iter().all(|survey| !survey.is_wide).then_some(DraftedLocus::Whole { name })
}

impl Surveyed<'_> {
    /// Where this source lies, from the other source's `places` for its ids, which are sorted.
    fn located_by(&self, places: &[Variant]) -> Option<DraftedLocus> {
        let sites: Vec<_> = places.iter().filter_map(Variant::site).collect();
        // The stretch that the sites near one site cover, and how many those are.
        let around = |(chromosome, middle): (&Chromosome, u32)| {
            let reach = Region::around(chromosome.clone(), middle, FURTHEST_FROM_MIDDLE);
            let mut span = Region::around(chromosome.clone(), middle, 0);
            let mut count = 0;
            for &(own, position) in &sites {
                if reach.contains(own, position) {
                    span.extend_to(position);
                    count += 1;
                }
            }
            (span, count)
        };
        let strongest = self.survey.strongest.as_ref().map(|(_, variant)| variant);
        let is_strongest =
            |place: &&Variant| strongest.is_some_and(|it| it.ids().any(|id| place.has_id(id)));
        let peak = places.iter().find(is_strongest);
        let (span, count) = around(*sites.get(sites.len() / 2)?);
        let misses_peak =
            peak.and_then(Variant::site).is_some_and(|(on, at)| !span.contains(on, at));
        if 10 * count >= 9 * sites.len() && !misses_peak {
            return Some(DraftedLocus::covered(self.name, &span));
        }
        let (span, _) = around(peak?.site()?);
        let (name, region) = (quoted(&peak?.name()), quoted(&span.to_string()));
        Some(DraftedLocus::Peak { source: self.name.to_owned(), name, region })
    }

    fn around_peaks(&self) -> Option<DraftedLocus> {
        let (_, strongest) = self.survey.strongest.as_ref().filter(|_| self.layout.has_sites())?;
        let source = self.name.to_owned();
        if self.survey.has_lead() {
            return Some(DraftedLocus::Leads { source });
        }
        Some(DraftedLocus::Around { source, variant: quoted(&strongest.name()) })
    }
}

/// Whether the rsIDs that two files share agree on position, if they share any.
fn positions_agree(narrow: &Survey, shared: &[Variant]) -> Option<bool> {
    let agrees = |variant: &Variant| {
        let mut rsids = variant.ids().filter(|id| is_rsid(id));
        let (chromosome, position) = rsids.find_map(|id| narrow.sites.get(id)?.as_ref())?;
        Some(variant.site()? == (chromosome, *position))
    };
    let agreements: Vec<bool> = shared.iter().filter_map(agrees).collect();
    let agreeing = agreements.iter().filter(|&&agrees| agrees).count();
    (!agreements.is_empty()).then_some(2 * agreeing >= agreements.len())
}
