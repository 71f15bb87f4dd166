//! A section for each locus that has a detailed finding or a narrative.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::outline::Outline;
use super::{comparison, fine_mapping, one_signal};
use crate::ids::LocusId;
use crate::per_trait::Trait;
use crate::report::document::{Block, Section};
use crate::report::subject::says_locus;
use crate::report::wording::template;
use crate::report::{Request, short_names};
use crate::results::{MatchedBy, Procedure};

#[derive(Serialize)]
struct LocusFacts<'a> {
    number: usize,
    name: &'a str,
    says_locus: bool,
    region: Option<(String, u32, u32)>,
    has_variants: bool,
    /// The source whose coordinates these are, where builds differ.
    coordinates: Option<&'a str>,
    findings: u64,
    sections: usize,
}

pub fn sections(
    request: &Request<'_>,
    outline: &Outline<'_>,
    narratives: BTreeMap<LocusId, Vec<Block>>,
) -> Vec<Block> {
    let subjects: Vec<_> = outline.sections.iter().map(|(subject, _)| *subject).collect();
    let names = short_names::of_findings(&subjects);
    let mut loci = narratives;
    for subject in &subjects {
        loci.entry(subject.comparison.locus).or_default();
    }
    let section = |(locus, mut blocks): (LocusId, Vec<Block>)| {
        let places = subjects.partition_point(|it| it.comparison.locus < locus)
            ..subjects.partition_point(|it| it.comparison.locus <= locus);
        blocks.extend(one_signal::sections(request, outline, locus));
        blocks.par_extend(places.clone().into_par_iter().map(|place| {
            let (subject, blocks) = (&subjects[place], comparison::blocks(request, outline, place));
            let section = Section::new(&subject.anchor(), subject.title().into(), blocks);
            Block::Section(Section { short_title: (&names[place]).into(), ..section })
        }));
        blocks.extend(fine_mapping::sections(request, &subjects[places.clone()]));
        let sections = subjects[places].iter().filter(|it| it.speaks()).count();
        template!("sections/locus.md")
            .fill(&facts(request, locus, sections))
            .place("parts", blocks)
            .blocks()
    };
    loci.into_par_iter().flat_map_iter(section).collect()
}

fn facts<'a>(request: &Request<'a>, id: LocusId, sections: usize) -> LocusFacts<'a> {
    let (results, locus) = (request.results, &request.results.loci[id]);
    let builds_differ = results.used(Procedure::Matching(MatchedBy::IdAcrossBuilds));
    LocusFacts {
        number: id.0 + 1,
        name: &locus.name,
        says_locus: says_locus(&locus.name),
        region: locus.region.as_ref().map(|it| (it.chromosome().to_string(), it.start(), it.end())),
        has_variants: !results.details.is_empty(),
        coordinates: request.side_label(Trait::One).filter(|_| builds_differ),
        findings: results.tally.loci.iter().find(|it| it.locus == id).map_or(0, |it| it.findings),
        sections,
    }
}
