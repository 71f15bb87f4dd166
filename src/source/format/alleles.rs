//! The columns that give a row's alleles, and whether they settle which one its effect counts.

use super::assign::Assigner;
use super::names;
use crate::genome;
use crate::results::SourceRemark;
use crate::source::text::Cell;
use crate::spec::Role::*;

/// Fewer rows than this could contradict an effect allele by chance.
const FEWEST_ROWS: usize = 10;

/// A column from which the effect allele's frequency can be had.
#[derive(Clone, Copy, Debug)]
pub struct EffectFrequency {
    pub column: usize,
    is_of_other_allele: bool,
}

impl EffectFrequency {
    /// NaN where the cell holds no number.
    #[inline]
    pub fn of(self, cell: Cell) -> f32 {
        match cell {
            Cell::Number(frequency) if self.is_of_other_allele => 1.0 - frequency as f32,
            Cell::Number(frequency) => frequency as f32,
            Cell::Missing | Cell::NotANumber => f32::NAN,
        }
    }
}

impl Assigner<'_> {
    /// `effect_allele: A2` leaves `A1` to be the other allele.
    pub fn complete_alleles(&mut self) {
        let partner = self.columns.get(EffectAllele).and_then(|at| match self.names[at].as_str() {
            "a2" | "a0" => self.free_called("a1"),
            "allele2" | "allele0" => self.free_called("allele1"),
            "allelea" => self.free_called("alleleb"),
            _ => None,
        });
        if !self.columns.has(OtherAllele) && !self.map.contains_key(&OtherAllele) {
            self.columns.set(OtherAllele, partner);
        }
        // Beside a column that names the effect allele, `A1` and `A2` are the two alleles in no
        // fixed order. The other allele is whichever of them is not the effect allele.
        if self.is_called(OtherAllele, "a2 allele2 a0 allele0 allelea") {
            let first = self.free_called("a1 allele1 alleleb");
            self.settle(AlternativeAllele, first.filter(|_| self.columns.has(EffectAllele)));
        }
        // Without a reference genome, PLINK 2 guesses which allele is REF and says so.
        let is_guessed = |column| self.header.values(column).any(|value| value == "Y");
        if self.columns.has(OtherAllele)
            && self.free_called("provisionalref").is_some_and(is_guessed)
        {
            for role in [ReferenceAllele, AlternativeAllele] {
                self.columns
                    .set(role, self.columns.get(role).filter(|_| self.map.contains_key(&role)));
            }
        }
        self.take_reference_from_ids();
    }

    /// GWAS-SSF's `variant_id` has the reference allele first. Some authors simply put the effect
    /// allele last or sort the two, so the order counts only where it follows neither habit.
    fn take_reference_from_ids(&mut self) {
        let is_gwas_ssf = self.format.is_some_and(|format| format.name.starts_with("GWAS-SSF"));
        let has_reference = self.map.contains_key(&ReferenceAllele)
            || self.columns.get(ReferenceAllele).is_some_and(|at| self.header.has_values(at));
        let columns = self.header.column("variantid").zip(self.columns.get(EffectAllele));
        let Some((ids, effects)) = columns.filter(|_| is_gwas_ssf && !has_reference) else {
            return;
        };
        let mut orders = Vec::new();
        for (id, effect) in self.header.cells(ids).zip(self.header.cells(effects)) {
            if let Some((first, second)) = genome::Locator::parse(id).and_then(|id| id.alleles) {
                orders.push((first == effect, first > second));
            }
        }
        let effect_comes_first = orders.iter().filter(|(is_first, _)| *is_first).count();
        let is_unsorted = orders.iter().any(|(_, is_descending)| *is_descending);
        if is_unsorted && (1..orders.len()).contains(&effect_comes_first) {
            self.columns.set(ReferenceAllele, Some(ids));
        }
    }

    /// Whether the names settle which allele the effects count.
    pub fn names_effect_allele(&self) -> bool {
        // METAL counts Allele1 and SAIGE counts Allele2, so those names alone do not tell.
        let is_a_toss_up = self.is_called(EffectAllele, "allele1")
            && self.is_called(OtherAllele, "allele2")
            || self.is_called(EffectAllele, "alleleb")
            || self.is_called(EffectAllele, "a1")
                && self.is_called(Frequency, names::SECOND_ALLELE_FREQUENCIES);
        self.columns.has_any(&[EffectAllele, AlternativeAllele, ReferenceAllele]) && !is_a_toss_up
    }

    /// A sentence on how the file's own columns contradict the sign of its effects, if they do.
    pub fn contradiction_of_signs(&self) -> Option<SourceRemark> {
        let (header, effect) = (self.header, self.effect()?);
        let no_effect = if self.columns.get(Beta) == Some(effect) { 0.0 } else { 1.0 };
        let numbers = |column| header.cells(column).map(|cell| header.number(cell));
        let is_opposed_by = |others: Vec<Option<f64>>| {
            let pairs = numbers(effect)
                .zip(others)
                .filter_map(|(own, other)| Some((own? - no_effect, other?)));
            let pairs: Vec<(f64, f64)> = pairs.filter(|(own, other)| own * other != 0.0).collect();
            let opposed = pairs.iter().filter(|(own, other)| own * other < 0.0).count();
            // A column that keeps one sign throughout may not be signed at all.
            let rising = pairs.iter().filter(|(_, other)| *other > 0.0).count();
            pairs.len() >= FEWEST_ROWS
                && 10 * opposed > 9 * pairs.len()
                && (1..pairs.len()).contains(&rising)
        };
        let frequencies = self.unmapped(CaseFrequency).zip(self.unmapped(ControlFrequency));
        let by_frequencies = frequencies.filter(|&(cases, controls)| {
            let excess = numbers(cases).zip(numbers(controls)).map(|(a, b)| Some(a? - b?));
            is_opposed_by(excess.collect())
        });
        let by_z = self.unmapped(Z).filter(|&z| is_opposed_by(numbers(z).collect()));
        let witness = by_z.or(by_frequencies.map(|(cases, _)| cases))?;
        Some(SourceRemark::OppositeSigns {
            effect: header.names[effect].clone(),
            witness: header.names[witness].clone(),
        })
    }

    /// A column that the spec maps, like a minor allele frequency, may be either allele's.
    pub fn effect_frequency(&self) -> Option<EffectFrequency> {
        let role = if self.columns.has(Frequency) { Frequency } else { ControlFrequency };
        let column = self.unmapped(role)?;
        let name = &self.names[column];
        let is_of_either = ["maf", "minor", "raf", "refallele"].iter().any(|it| name.contains(it))
            || (name.contains("alt") && self.columns.has(EffectAllele));
        let counts_second =
            self.columns.get(EffectAllele).is_some_and(|at| self.names[at].ends_with(['2', '0']));
        let of_other_allele = if counts_second {
            "a1freq freq1 freqa1 a1frq frqa1 af1"
        } else {
            names::SECOND_ALLELE_FREQUENCIES
        };
        let is_of_other_allele = names::is_in(of_other_allele, name);
        (!is_of_either).then_some(EffectFrequency { column, is_of_other_allele })
    }
}
