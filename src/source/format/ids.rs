//! The columns that say which variant a row is about. They are told apart by what they hold:
//! FinnGen's `rsid` is a place, OpenGWAS's `id` is a study, and GTEx has both kinds of id.

use super::assign::Assigner;
use super::cells::holds_rsid;
use super::header::FEWEST_ROWS;
use super::names::{self, usual_role};
use crate::genome::{self, Build};
use crate::spec::Role::{self, *};

impl Assigner<'_> {
    /// The id is the column with the most rsIDs, and failing that one with places or a likely name.
    pub fn choose_ids(&mut self) {
        let (header, candidates) = (self.header, self.id_candidates());
        let with_places = best(&candidates, |column| self.score_as_places(column));
        let id =
            best(&candidates, |column| header.values(column).filter(|it| holds_rsid(it)).count())
                // A column called rsid may be empty at the top of the file, where variants are rare.
                .or_else(|| {
                    let is_empty_rsid =
                        |&at: &usize| self.names[at].starts_with("rs") && !header.has_values(at);
                    candidates.iter().copied().find(is_empty_rsid)
                })
                .or(with_places)
                .or_else(|| best(&candidates, |column| score_as_id_name(&self.names[column])));
        self.settle(Id, id);
        self.settle(Locator, with_places);
    }

    /// The columns that are named like ids or hold places, and that change from variant to variant.
    fn id_candidates(&self) -> Vec<usize> {
        let (header, chosen) = (self.header, self.columns.get(Id));
        let is_candidate = |column: &usize| match usual_role(&self.names[*column]) {
            Some(Id | Locator) => true,
            Some(Position | Chromosome) => self.holds_places(*column),
            _ => false,
        };
        let mut candidates =
            Vec::from_iter(chosen.into_iter().chain(self.free().filter(is_candidate)));
        let naming = candidates.iter().copied().chain(self.columns.get(Position));
        let variants = naming.map(|column| header.distinct_values(column)).max().unwrap_or(0);
        if variants >= FEWEST_ROWS {
            // A study, a gene or a locus's lead variant stays the same while the variant changes.
            candidates.retain(|&column| {
                let expected = header.values(column).count().min(variants);
                chosen == Some(column) || 5 * header.distinct_values(column) >= expected
            });
        }
        candidates
    }

    /// A point for each value that holds a place, and another if it has the alleles too.
    fn score_as_places(&self, column: usize) -> usize {
        let places = Vec::from_iter(self.header.values(column).filter_map(genome::Locator::parse));
        // A few places among many rsIDs would leave the rest without one.
        if 10 * places.len() < 9 * self.header.values(column).count() {
            return 0;
        }
        places.len() + places.iter().filter(|place| place.alleles.is_some()).count()
    }

    /// Whether a column such as `chr_pos` has the chromosome and the position in one.
    pub fn holds_places(&self, column: usize) -> bool {
        self.header
            .values(column)
            .any(|value| value.contains(':') || genome::Locator::parse(value).is_some())
    }

    /// A `start` may be a gene's, or count from 0. With its `end`, a single base shows which.
    pub fn take_interval_as_position(&mut self) {
        let start = self.free_called("start chromstart begin beg");
        let Some((start, end)) = start.zip(self.free_called("end chromend stop")) else { return };
        let lengths: Vec<f64> =
            self.header.number_pairs(start, end).map(|(start, end)| end - start).collect();
        let mostly = |length: f64| {
            4 * lengths.iter().filter(|&&own| own == length).count() > 3 * lengths.len()
        };
        // A gene's start site is one base too, but the same one row after row.
        let varies = 2 * self.header.distinct_values(start) > lengths.len();
        if varies && !self.columns.has(Locator) && (mostly(0.0) || mostly(1.0)) {
            self.settle(Position, Some(if mostly(0.0) { start } else { end }));
        }
    }

    /// The build that ids such as `chr1_100_A_G_b38` end in, unless the positions are not theirs.
    pub fn build_of_ids(&self) -> Option<Build> {
        let header = self.header;
        let locator = self.columns.get(Role::Locator)?;
        let (row, place) = (header.cells(locator).enumerate())
            .find_map(|(row, id)| Some((row, genome::Locator::parse(id)?)))?;
        let own =
            self.columns.get(Position).and_then(|at| header.number(header.cells(at).nth(row)?));
        place.build().filter(|_| own.is_none_or(|own| own == f64::from(place.position)))
    }
}

/// The first column with the highest score, unless that is 0.
fn best(columns: &[usize], score: impl Fn(usize) -> usize) -> Option<usize> {
    let scored = columns.iter().rev().map(|&column| (column, score(column)));
    let (column, score) = scored.max_by_key(|(_, score)| *score)?;
    (score > 0).then_some(column)
}

fn score_as_id_name(name: &str) -> usize {
    match name {
        "name" => 1,
        "id" => 2,
        _ if names::rank(name) == Some((Id, 0)) => 3,
        _ => 0,
    }
}
