//! The columns that say which variant a row is about. They are told apart by what they hold:
//! FinnGen's `rsid` is a place, OpenGWAS's `id` is a study, and GTEx has both kinds of id.

use super::assign::Assigner;
use super::cells::holds_rsid;
use super::names::{self, usual_role};
use crate::genome::{self, Build};
use crate::spec::Role::{self, *};

/// Enough rows to tell a column that never changes from a coincidence.
const FEWEST_ROWS: usize = 10;

impl Assigner<'_> {
    pub fn choose_ids(&mut self) {
        let header = self.header;
        let is_candidate = |column: &usize| match usual_role(&self.names[*column]) {
            Some(Id | Locator) => true,
            Some(Position | Chromosome) => self.holds_places(*column),
            _ => false,
        };
        let mut candidates: Vec<(usize, usize)> = (self.columns.get(Id).into_iter())
            .chain(self.free().filter(is_candidate))
            .map(|column| (column, header.distinct_values(column)))
            .collect();
        // A study, a gene or a locus's lead variant stays the same while the variant changes.
        let variants = (candidates.iter().map(|(_, distinct)| *distinct))
            .chain(self.columns.get(Position).map(|column| header.distinct_values(column)))
            .max()
            .filter(|&variants| variants >= FEWEST_ROWS);
        candidates.retain(|&(column, distinct)| {
            let is_mapped = self.columns.get(Id) == Some(column);
            is_mapped || distinct * 5 >= header.values(column).count().min(variants.unwrap_or(0))
        });
        let count = |column: usize, is_it: &dyn Fn(&str) -> bool| {
            header.values(column).filter(|value| is_it(value)).count()
        };
        let best = |score: &dyn Fn(usize) -> usize| {
            let scored = candidates.iter().rev().map(|&(column, _)| (column, score(column)));
            let best = scored.filter(|(_, score)| *score > 0).max_by_key(|(_, score)| *score);
            best.map(|(column, _)| column)
        };
        let with_places = best(&|column| {
            let places = header.values(column).filter_map(genome::Locator::parse);
            let (placed, with_alleles) = places.fold((0, 0), |(placed, with_alleles), place| {
                (placed + 1, with_alleles + usize::from(place.alleles.is_some()))
            });
            // A few places among many rsIDs would leave the rest without one.
            let is_throughout = placed * 10 >= header.values(column).count() * 9;
            if is_throughout { placed + with_alleles } else { 0 }
        });
        // A column called rsid may be empty at the top of the file, where variants are rare.
        let called_rsid = |column: usize| {
            usize::from(self.names[column].starts_with("rs") && !header.has_values(column))
        };
        let by_name =
            |column: usize| match (self.names[column].as_str(), names::rank(&self.names[column])) {
                ("id", _) => 2,
                (_, Some((Id, 0))) => 3,
                (name, _) => usize::from(name == "name"),
            };
        let id = best(&|column| count(column, &holds_rsid))
            .or_else(|| best(&called_rsid))
            .or(with_places)
            .or_else(|| best(&by_name));
        self.settle(Id, id);
        self.settle(Locator, with_places);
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
