//! A section for each locus that has a detailed finding or a narrative.

use std::collections::BTreeMap;

use serde_json::json;

use super::outline::Outline;
use super::{comparison, fine_mapping, one_signal};
use crate::ids::LocusId;
use crate::parallel;
use crate::per_trait::Trait;
use crate::report::document::{Block, Section};
use crate::report::subject::says_locus;
use crate::report::wording::template;
use crate::report::{Request, short_names};
use crate::results::{MatchedBy, Procedure};

/// `loci` starts as the blocks of each locus's narrative.
pub fn sections(
    request: &Request<'_>,
    outline: &Outline<'_>,
    mut loci: BTreeMap<LocusId, Vec<Block>>,
) -> Vec<Block> {
    let (results, subjects) = (request.results, &outline.sections);
    let names = short_names::of_findings(subjects);
    for subject in subjects {
        loci.entry(subject.comparison.locus).or_default();
    }
    let builds_differ = results.used(Procedure::Matching(MatchedBy::IdAcrossBuilds));
    let coordinates = request.side_label(Trait::One).filter(|_| builds_differ);
    let section = |(id, mut blocks): (LocusId, Vec<Block>)| {
        let places = subjects.partition_point(|it| it.comparison.locus < id)
            ..subjects.partition_point(|it| it.comparison.locus <= id);
        blocks.extend(one_signal::sections(request, outline, id));
        blocks.extend(parallel::map(places.clone(), |place| {
            let (subject, blocks) = (&subjects[place], comparison::blocks(request, outline, place));
            let section = Section::new(&subject.anchor(), subject.title().into(), blocks);
            Block::Section(Section { short_title: (&names[place]).into(), ..section })
        }));
        let (locus, own) = (&results.loci[id], &subjects[places]);
        blocks.extend(fine_mapping::section(request, own));
        let region = locus.region.as_ref();
        let facts = json!({
            "number": id.0 + 1,
            "name": locus.name,
            "says_locus": says_locus(&locus.name),
            "chromosome": region.map(|it| it.chromosome().to_string()),
            "start": region.map(|it| it.start()),
            "end": region.map(|it| it.end()),
            "has_variants": !results.details.is_empty(),
            // The source whose coordinates these are, where builds differ.
            "coordinates": coordinates,
            "findings": results.tally.findings_at(id),
            "sections": own.iter().filter(|it| it.speaks()).count(),
        });
        template!("sections/locus.md").fill(&facts).place("parts", blocks).blocks()
    };
    parallel::map(loci, section).into_iter().flatten().collect()
}
