//! Where the two sources of a pair lie: their builds, and a locus that suits what they cover.

use super::drafted_source::DraftedSource;
use super::locus::DraftedLocus;
use super::pair_of_builds::PairOfBuilds;
use super::yaml::quoted;
use crate::diagnostic::Result;
use crate::genome::{Chromosome, Region, Variant, is_rsid};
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
    pub fn of(sources: [&DraftedSource<'_>; 2], of_first: &Survey) -> Result<Self> {
        let [Some(first), Some(second)] = sources.map(DraftedSource::layout) else {
            return Ok(Self::default());
        };
        let layouts = [first, second];
        let surveys = [of_first, &Survey::of(&sources[1].tables())?];
        // The variants of one source that the other, if it is a single locus, names too.
        let narrow = [1, 0].into_iter().find(|&side| !surveys[side].is_wide);
        let look_up = |side: usize| surveys[side].look_up_in(&sources[1 - side].tables_to_search());
        let shared = narrow.map(look_up).transpose()?.unwrap_or_default();
        let is_one_build = narrow.and_then(|side| is_one_build(surveys[side], &shared));
        let builds = PairOfBuilds::of(layouts, is_one_build);
        let lifted = builds.lifted;
        let sides = [0, 1].map(|side| Surveyed {
            name: &sources[side].name,
            layout: layouts[side],
            survey: surveys[side],
        });
        // Loci are in the coordinates of the first source, if it has any.
        let anchor = usize::from(!first.has_sites());
        // The narrow source's own positions are of no use if it has none, or is on another build.
        let by_ids = narrow.filter(|&side| {
            side != anchor && is_one_build != Some(true) && lifted.is_none() && !shared.is_empty()
        });
        let covered = |side: usize| {
            let span = surveys[side].span.as_ref().filter(|_| lifted != Some(side))?;
            Some(DraftedLocus::covered(sides[side].name, span))
        };
        let mut locus = single_locus(surveys);
        if locus.is_none() && by_ids.is_none() {
            locus = covered(anchor).or_else(|| covered(1 - anchor));
        }
        let locus = locus
            .or_else(|| sides[by_ids?].located_by(&shared))
            .or_else(|| sides[anchor].around_peaks())
            .or_else(|| sides[1 - anchor].around_peaks());
        Ok(Self { builds, locus: locus.unwrap_or_default() })
    }
}

/// The locus of two sources, if neither reaches beyond one.
fn single_locus(surveys: [&Survey; 2]) -> Option<DraftedLocus> {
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
        let around = |(chromosome, middle): (&Chromosome, u32)| {
            let reach = Region::around(chromosome.clone(), middle, FURTHEST_FROM_MIDDLE);
            let mut span = Region::around(chromosome.clone(), middle, 0);
            let near = sites.iter().filter(|&&(own, position)| reach.contains(own, position));
            let count = near.map(|&(_, position)| span.extend_to(position)).count();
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
fn is_one_build(narrow: &Survey, shared: &[Variant]) -> Option<bool> {
    let agrees = |variant: &Variant| {
        let mut rsids = variant.ids().filter(|id| is_rsid(id));
        let (chromosome, position) = rsids.find_map(|id| narrow.sites.get(id)?.as_ref())?;
        Some(variant.site()? == (chromosome, *position))
    };
    let agreements: Vec<bool> = shared.iter().filter_map(agrees).collect();
    let agreeing = agreements.iter().filter(|&&agrees| agrees).count();
    (!agreements.is_empty()).then_some(2 * agreeing >= agreements.len())
}
