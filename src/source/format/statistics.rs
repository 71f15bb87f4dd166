//! Columns of statistics that do not hold what they seem to, and those that flag a failed test.

use super::assign::Assigner;
use super::header::{FEWEST_ROWS, Header};
use crate::numeric::{median, z_from_ln_p};
use crate::results::SourceRemark;
use crate::spec::Role::*;
use crate::text::is_missing;

/// PLINK 2's, SAIGE's, GENESIS's, fastGWA's and Hail's.
const STATUS_COLUMNS: &str = "errcode isspaconverge spaconverged converge converged fitconverged";
const JOINT_INTERVALS: &str = "ci ci95 95ci orci or95ci orci95 betaci confidenceinterval confint";

impl Assigner<'_> {
    /// Returns remarks for the report if a column is read otherwise than its name says.
    pub fn vet_statistics(&mut self) -> Vec<SourceRemark> {
        self.choose_test_status();
        self.vet_interval();
        self.vet_placeholders()
    }

    fn choose_test_status(&mut self) {
        let header = self.header;
        // REGENIE's `EXTRA` is too common a name to be taken from any other table.
        let names = if self.columns.has(NegLog10P) { "extra" } else { "" };
        let column = self.free_called(STATUS_COLUMNS).or(self.free_called(names));
        // Some versions of SAIGE write "not converged" wherever no correction was needed.
        let means_not_run = |column: usize| {
            let name = &header.names[column];
            let marked = header.cells(column).filter(|it| marks_failure(name, it.as_bytes()));
            tells_of_convergence(name) && 2 * marked.count() > header.sample.len()
        };
        self.settle(TestStatus, column.filter(|&column| !means_not_run(column)));
    }

    fn vet_interval(&mut self) {
        let header = self.header;
        let holds_text = |role| {
            let column = self.unmapped(role);
            column.is_some_and(|at| header.has_values(at) && header.numbers(at).next().is_none())
        };
        if holds_text(CiLower) || holds_text(CiUpper) {
            self.columns.set(CiLower, None);
            self.columns.set(CiUpper, None);
        }
        if !self.columns.has(CiLower)
            && !self.map.contains_key(&CiLower)
            && let Some(column) = self.free_called(JOINT_INTERVALS)
            && header.values(column).any(|value| interval_ends(header, value).is_some())
        {
            self.columns.set(CiLower, Some(column));
            self.columns.set(CiUpper, Some(column));
        }
    }

    pub fn effects_are_signs(&self) -> bool {
        !self.columns.has_any(&[Se, Variance, CiLower])
            && self.unmapped(Beta).is_some_and(|at| constant_size(self.header, at) == Some(1.0))
    }

    /// Pipelines that have only z-scores often write beta = z and se = 1, or beta = ±1 beside p.
    fn vet_placeholders(&mut self) -> Vec<SourceRemark> {
        let header = self.header;
        let beta = self.unmapped(Beta);
        if let Some(column) = beta
            && self.effects_are_signs()
        {
            return vec![SourceRemark::EffectsAreSigns { column: header.names[column].clone() }];
        }
        let Some(column) = self.unmapped(Se) else { return Vec::new() };
        let Some(se) = constant_size(header, column).filter(|&se| se > 0.0) else {
            return Vec::new();
        };
        let is_contradicted = self.is_contradicted(se);
        if se != 1.0 && !is_contradicted {
            return Vec::new();
        }
        self.columns.set(Se, None);
        let mut remarks =
            vec![SourceRemark::PlaceholderSe { column: header.names[column].clone(), se }];
        if let Some(beta) = beta.filter(|_| !is_contradicted)
            && median(header.numbers(beta).map(f64::abs)).is_some_and(|size| size > 0.2)
        {
            self.columns.set(Beta, None);
            self.columns.set(Z, self.columns.get(Z).or(Some(beta)));
            remarks.push(SourceRemark::EffectsAreZScores { column: header.names[beta].clone() });
        }
        remarks
    }

    /// Whether a third of the effects, over this standard error, are far from their own tests.
    fn is_contradicted(&self, se: f64) -> bool {
        let header = self.header;
        let Some(effect) = self.effect() else { return false };
        let Some((role, test)) =
            [Z, P, NegLog10P].into_iter().find_map(|role| Some((role, self.filled(role)?)))
        else {
            return false;
        };
        let (mut compared, mut far) = (0, 0);
        for (effect, test) in header.number_pairs(effect, test) {
            let own = (if self.columns.has(Beta) { effect } else { effect.ln() } / se).abs();
            let test = match role {
                Z => test.abs(),
                P => z_from_ln_p(test.max(f64::MIN_POSITIVE).ln()),
                _ => z_from_ln_p(-test.abs() * std::f64::consts::LN_10),
            };
            if own.max(test) > 1.0 && own.min(test) < 5.0 {
                compared += 1;
                far += usize::from(own.max(test) > 1.5 * own.min(test) + 0.5);
            }
        }
        compared >= 5 && 3 * far > compared
    }
}

/// The one size, apart from its sign, that all of a column's first numbers have.
fn constant_size(header: &Header, column: usize) -> Option<f64> {
    let size = header.numbers(column).nth(FEWEST_ROWS - 1)?.abs();
    header.numbers(column).all(|number| number.abs() == size).then_some(size)
}

fn tells_of_convergence(column: &str) -> bool {
    column.to_ascii_lowercase().contains("converge")
}

/// Whether a value in the `test_status` column of this name says that the row's test failed.
#[inline]
pub fn marks_failure(column: &str, value: &[u8]) -> bool {
    let is_any = |words: &[&str]| words.iter().any(|it| it.as_bytes().eq_ignore_ascii_case(value));
    if is_missing(value) || is_any(&["1", "true", "t", "yes", "ok", "pass", "passed"]) {
        false
    } else if column.eq_ignore_ascii_case("extra") {
        value.windows(4).any(|word| word.eq_ignore_ascii_case(b"fail"))
    } else {
        // An error code of 0 is no error.
        value != b"0" || tells_of_convergence(column)
    }
}

/// The numbers in an interval such as `1.30,1.34`, `(1.30-1.34)` or `[-0.2; -0.1]`.
pub fn interval_ends(header: &Header, text: &str) -> Option<[f64; 2]> {
    let text = text.trim_matches(['(', ')', '[', ']', ' ']);
    for separator in [";", " to ", ", ", ",", "–", "-", "_", " "] {
        for (at, _) in text.match_indices(separator) {
            let ends =
                [&text[..at], &text[at + separator.len()..]].map(|it| header.number(it.trim()));
            if let [Some(low), Some(high)] = ends
                && low <= high
            {
                return Some([low, high]);
            }
        }
    }
    None
}
