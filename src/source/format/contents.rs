//! A familiar name may mean something else, so a column must also hold what its name promises.
//! A column that the spec maps is taken at its word.

use super::assign::Assigner;
use super::cells::{is_allele, is_pair_of_alleles, resembles_a_number};
use super::names::{self, normalised};
use crate::diagnostic::{Diagnostic, Result};
use crate::numeric::median;
use crate::spec::Role::{self, *};
use crate::text::is_missing;

/// So many statistics without a negative one are no Wald statistics.
const FEWEST_UNSIGNED_ROWS: usize = 20;
/// An `N` that is always below this counts studies.
const FEWEST_PEOPLE: f64 = 20.0;
/// The model terms that belong to the variant itself, the most wanted first.
const VARIANT_TESTS: [&str; 7] = ["ADD", "ADDITIVE", "TREND", "DOM", "REC", "HOM", "HET"];

impl Assigner<'_> {
    /// An `effect` may be "missense", and a `reference` a citation.
    pub fn could_hold(&self, role: Role, column: usize) -> bool {
        let header = self.header;
        let is_empty = || !header.has_values(column);
        match role {
            Feature | Symbol | Tissue | Id | Locator | Test | FittedRegion => true,
            Chromosome | Position => !self.holds_places(column),
            EffectAllele | OtherAllele | ReferenceAllele | AlternativeAllele => {
                is_empty() || header.values(column).any(is_allele)
            }
            Alleles => header.values(column).any(is_pair_of_alleles),
            // Under the role's own name, text is an error that its row will report.
            _ => {
                header.numbers(column).next().is_some()
                    || is_empty()
                    || header.values(column).all(resembles_a_number)
                    || self.names[column] == normalised(role.key())
            }
        }
    }

    /// Gives up the columns that turn out to hold something else, or asks what they are.
    pub fn vet(&mut self) -> Result<()> {
        let header = self.header;
        self.vet_stored_types()?;
        for role in [Frequency, CaseFrequency, ControlFrequency, N, Cases, Controls] {
            // An empty column must not hide the spec's `n`, or the other source's frequencies.
            // GWAMA writes -9 for missing.
            self.give_up_if(role, |at| header.values(at).all(|value| value == "-9"));
        }
        if let Some(column) = self.give_up_if(N, |at| {
            header.numbers(at).next().is_some() && header.numbers(at).all(|n| n < FEWEST_PEOPLE)
        }) {
            let name = &header.names[column];
            let doubt = Diagnostic::new(format!(
                "`{name}` is so small that it may count studies, not people"
            ))
            .remedy(format!(
                "give `n` in the spec or, if these are people, say `columns: {{n: {name}}}`"
            ));
            self.undecided.push((N, doubt));
        }
        // Early Pan-UKB files hold ln p under this name.
        if self.columns.has(Se) {
            self.give_up_if(P, |at| {
                header.numbers(at).nth(FEWEST_UNSIGNED_ROWS).is_some()
                    && header.numbers(at).all(|p| p <= 0.0)
            });
        }
        // Every row of a QTL file has its gene.
        if self.may_be_annotation() || self.is_called(Feature, names::GENE_IDS) {
            let is_blank = |gene: &str| is_missing(gene.as_bytes()) || gene == "-";
            self.give_up_if(Feature, |at| {
                10 * header.cells(at).filter(|gene| is_blank(gene)).count() > header.sample.len()
            });
        }
        if !self.columns.has(CiUpper) {
            self.columns.set(CiLower, None);
        }
        self.vet_test_statistic();
        self.vet_weight()
    }

    /// Whether the feature column could instead be each variant's nearest gene.
    pub fn may_be_annotation(&self) -> bool {
        self.is_called(Feature, names::ANNOTATIONS)
            && !self.has_qtl_marks()
            && self.format.names_for(Feature).is_none()
    }

    /// The value of the `test` column on the variant's own rows. A column that names no model
    /// term, such as one that says Wald or Firth, selects nothing.
    pub fn choose_test(&mut self) -> String {
        let header = self.header;
        let Some(column) = self.columns.get(Test) else { return String::new() };
        let term = VARIANT_TESTS
            .iter()
            .find_map(|term| header.values(column).find(|value| value.eq_ignore_ascii_case(term)));
        let is_asked_for = !self.is_called(Test, "test");
        let chosen = term.or_else(|| header.values(column).min().filter(|_| is_asked_for));
        self.columns.set(Test, chosen.map(|_| column));
        chosen.unwrap_or_default().to_owned()
    }

    fn vet_stored_types(&self) -> Result<()> {
        for (column, stored_as) in &self.header.unreadable {
            if let Some((role, _)) = self.columns.iter().find(|(_, own)| own == column) {
                let name = &self.header.names[*column];
                return Err(Diagnostic::new(format!(
                    "the column `{name}` has the type {stored_as}, which is neither text nor a number"
                ))
                .remedy(format!(
                    "convert the column and save the file again, or leave it out with `columns: \
                     {{{role}: none}}`"
                )));
            }
        }
        Ok(())
    }

    fn vet_test_statistic(&mut self) {
        let header = self.header;
        let is_vague = self.is_called(Z, names::TEST_STATISTICS);
        let unsigned = self.give_up_if(Z, |at| {
            is_vague
                && header.numbers(at).nth(FEWEST_UNSIGNED_ROWS).is_some()
                && header.numbers(at).all(|statistic| statistic >= 0.0)
        });
        if let Some(column) = unsigned.filter(|_| !self.columns.has_any(&[P, NegLog10P])) {
            let name = &header.names[column];
            let doubt = Diagnostic::new(format!(
                "`{name}` is never negative, so it may be a z-score or a chi-squared statistic"
            ))
            .remedy(format!(
                "say which, as `columns: {{chi_squared: {name}}}` or `columns: {{z: {name}}}`"
            ));
            self.undecided.push((Z, doubt));
        }
    }

    /// Meta-analyses call a sample size a weight, and polygenic scores an effect.
    fn vet_weight(&self) -> Result<()> {
        let Some(column) = self.unmapped(Weight).filter(|_| self.is_called(Weight, "weight"))
        else {
            return Ok(());
        };
        let (header, name) = (self.header, &self.header.names[column]);
        let is_like_sample_sizes = (self.columns.has(Z) || name != "weight")
            && !self.columns.has_any(&[Bf, LnBf, Log10Bf])
            && median(header.numbers(column)).is_some_and(|middle| middle >= 5.0 * FEWEST_PEOPLE);
        let negative = header.numbers(column).filter(|&weight| weight < 0.0).count();
        let (likeness, remedy) = if is_like_sample_sizes {
            ("sample sizes", format!("`columns: {{n: {name}}}`"))
        } else if negative >= 3 {
            ("effects", "`columns: {weight: none}`".to_owned())
        } else {
            return Ok(());
        };
        Err(Diagnostic::new(format!(
            "`{name}` would be read as each variant's prior weight, but its values look like \
             {likeness}"
        ))
        .remedy(format!(
            "if they are, say {remedy}; if they are prior weights, say `columns: {{weight: \
             {name}}}`"
        )))
    }

    fn give_up_if(&mut self, role: Role, is_wrong: impl Fn(usize) -> bool) -> Option<usize> {
        let column = self.unmapped(role).filter(|&column| is_wrong(column))?;
        self.columns.set(role, None);
        Some(column)
    }
}
