//! The columns that give a row's alleles, and whether they settle which one its effect counts.

use super::assign::Assigner;
use super::header::FEWEST_ROWS;
use super::names;
use crate::genome;
use crate::results::SourceRemark;
use crate::spec::Role::*;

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
                self.columns.set(role, self.mapped(role));
            }
        }
        self.take_reference_from_ids();
    }

    /// GWAS-SSF's `variant_id` has the reference allele first. Some authors simply put the effect
    /// allele last or sort the two, so the order counts only where it follows neither habit.
    fn take_reference_from_ids(&mut self) {
        let is_gwas_ssf = self.format.name.starts_with("GWAS-SSF");
        let has_reference = self.map.contains_key(&ReferenceAllele)
            || self.columns.get(ReferenceAllele).is_some_and(|at| self.header.has_values(at));
        let columns = self.header.column("variantid").zip(self.columns.get(EffectAllele));
        let Some((ids, effects)) = columns.filter(|_| is_gwas_ssf && !has_reference) else {
            return;
        };
        let (mut has_effect_first, mut has_effect_last, mut is_unsorted) = (false, false, false);
        for (id, effect) in self.header.cells(ids).zip(self.header.cells(effects)) {
            if let Some((first, second)) = genome::Locator::parse(id).and_then(|id| id.alleles) {
                has_effect_first |= first == effect;
                has_effect_last |= first != effect;
                is_unsorted |= first > second;
            }
        }
        if is_unsorted && has_effect_first && has_effect_last {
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
        let effects = Vec::from_iter(numbers(effect).map(|it| Some(it? - no_effect)));
        let by_z = self.unmapped(Z).filter(|&z| have_opposite_signs(&effects, numbers(z)));
        let witness = by_z.or_else(|| {
            let (cases, controls) =
                (self.unmapped(CaseFrequency)?, self.unmapped(ControlFrequency)?);
            let excess = numbers(cases).zip(numbers(controls)).map(|(a, b)| Some(a? - b?));
            have_opposite_signs(&effects, excess).then_some(cases)
        })?;
        Some(SourceRemark::OppositeSigns {
            effect: header.names[effect].clone(),
            witness: header.names[witness].clone(),
        })
    }
}

/// Whether nine in ten effects have the opposite sign to the number beside them.
fn have_opposite_signs(effects: &[Option<f64>], others: impl Iterator<Item = Option<f64>>) -> bool {
    let (mut compared, mut opposed, mut positive) = (0, 0, 0);
    for (effect, other) in effects.iter().zip(others) {
        if let Some((effect, other)) = effect.zip(other)
            && effect * other != 0.0
        {
            compared += 1;
            opposed += usize::from(effect * other < 0.0);
            positive += usize::from(other > 0.0);
        }
    }
    // A column that keeps one sign throughout may not be signed at all.
    compared >= FEWEST_ROWS && 10 * opposed > 9 * compared && (1..compared).contains(&positive)
}
