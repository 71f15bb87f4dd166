//! Catches a column that holds something else than its name says, before it gives a wrong result.
//! Each check looks at the file's first rows only.

use super::first_rows::{first_records, starts_with_hits};
use super::record::Record;
use super::values::Values;
use crate::diagnostic::{Diagnostic, Result};
use crate::numeric::{median, z_from_ln_p};
use crate::source::format::{Layout, Route};
use crate::spec::Role;
use crate::text::CellValue;

const FEWEST_ROWS: usize = 5;
/// Without p-values, only this many effects crowded around 1 give odds ratios away.
const FEWEST_ROWS_WITHOUT_P: usize = 30;
const STUDY_COLUMNS: [&str; 7] =
    ["studyid", "study", "studyaccession", "accessionid", "gwasid", "studylocusid", "pubmedid"];
const P_ROLES: [Role; 2] = [Role::P, Role::NegLog10P];

/// How strong one row says that its variant is, in each way that it does.
struct StatedStrength {
    effect: Option<f64>,
    z: Option<f64>,
    z_of_p: Option<f64>,
    factor: Option<f64>,
}

pub fn check_plausibility(layout: &Layout) -> Result<()> {
    check_positions(layout)?;
    check_one_study(layout)?;
    let rows = || first_records(layout).map(|record| strength(layout, &record)).collect::<Vec<_>>();
    match &layout.route {
        Route::Estimates { se_from } => check_estimates(layout, se_from, &rows()),
        Route::Scores => check_scores(layout, &rows()),
        Route::BayesFactors(role) if !layout.mapped.contains(role) => {
            check_factors(layout, *role, &rows())
        }
        Route::BayesFactors(_) | Route::Signals(_) => Ok(()),
    }
}

fn strength(layout: &Layout, record: &impl Record) -> StatedStrength {
    let values = Values { record, layout };
    let number = |role| match record.number(layout.columns.get(role)?) {
        CellValue::Number(number) => Some(number),
        CellValue::Missing | CellValue::NotANumber => None,
    };
    let se_from =
        if let Route::Estimates { se_from } = &layout.route { &se_from[..] } else { &[Role::Se] };
    let estimate = values.estimate(se_from).ok().filter(|_| values.exclusion().is_none());
    StatedStrength {
        effect: estimate.as_ref().map(|it| it.z * it.se),
        z: estimate.map(|it| it.z).or_else(|| number(Role::Z)).map(f64::abs),
        z_of_p: values.stated_ln_p().map(|(ln_p, _)| z_from_ln_p(ln_p)),
        factor: if let Route::BayesFactors(role) = layout.route { number(role) } else { None },
    }
}

/// The rows in which z and p disagree grossly, and the rows that could tell.
fn disagreement(rows: &[StatedStrength]) -> (usize, usize) {
    let ends =
        rows.iter().filter_map(|row| row.z.zip(row.z_of_p)).map(|(a, b)| (a.min(b), a.max(b)));
    // Tools floor p at all sorts of tiny values, and a t-test's p is larger than the normal's.
    let telling = ends.filter(|&(low, high)| high > 1.0 && low < 7.0);
    let disagreeing = telling.clone().filter(|&(low, high)| high > 2.0 * low && high - low > 0.7);
    (disagreeing.count(), telling.count())
}

fn is_most((some, all): (usize, usize)) -> bool {
    all >= FEWEST_ROWS && 2 * some > all
}

fn name<'a>(layout: &'a Layout, roles: &[Role]) -> &'a str {
    roles.iter().find_map(|&role| layout.columns.get(role)).map_or("", |column| layout.name(column))
}

fn check_estimates(layout: &Layout, se_from: &[Role], rows: &[StatedStrength]) -> Result<()> {
    let effect = name(layout, &[Role::Beta, Role::OddsRatio]);
    let as_odds_ratio =
        format!("if `{effect}` holds odds ratios, say `columns: {{odds_ratio: {effect}}}`");
    let (disagreeing, telling) = disagreement(rows);
    if is_most((disagreeing, telling)) {
        let (se, p) = (name(layout, se_from), name(layout, &P_ROLES));
        let p_key = if layout.columns.has(Role::P) { Role::P } else { Role::NegLog10P };
        return Err(Diagnostic::new(format!(
            "`{effect}` and `{se}` disagree grossly with `{p}` in {disagreeing} of {telling} rows \
             checked"
        ))
        .remedy(format!(
            "{as_odds_ratio}; if `{se}` is a variance, map it as `variance`; if `{p}` is from \
             another test, say `columns: {{{p_key}: none}}`"
        )));
    }
    let effects: Vec<f64> = rows.iter().filter_map(|row| row.effect).collect();
    // An se that is recovered from p or z agrees with p whatever the effect is.
    let is_unchecked = telling == 0 || se_from.last().is_some_and(|&role| role != Role::Se);
    let crowd_around_one = effects.len() >= FEWEST_ROWS_WITHOUT_P
        && effects.iter().all(|&effect| effect > 0.0)
        && median(effects.iter().copied()).is_some_and(|middle| (middle - 1.0).abs() < 0.1);
    if layout.columns.has(Role::Beta)
        && !layout.has_only_odds_ratios()
        && is_unchecked
        && crowd_around_one
    {
        let cause =
            format!("`{effect}` is read as beta, but its values are all positive and centred on 1");
        return Err(Diagnostic::new(cause).remedy(as_odds_ratio));
    }
    Ok(())
}

fn check_scores(layout: &Layout, rows: &[StatedStrength]) -> Result<()> {
    let (disagreeing, telling) = disagreement(rows);
    if !is_most((disagreeing, telling)) {
        return Ok(());
    }
    let (z, p) = (name(layout, &[Role::Z]), name(layout, &P_ROLES));
    Err(Diagnostic::new(format!(
        "`{z}` disagrees grossly with `{p}` in {disagreeing} of {telling} rows checked"
    ))
    .remedy(format!(
        "if `{z}` is no z-score, say `columns: {{z: none}}`; if `{p}` is from another test, say \
         `columns: {{p: none}}`"
    )))
}

/// `BF` also stands for Bonferroni.
fn check_factors(layout: &Layout, role: Role, rows: &[StatedStrength]) -> Result<()> {
    let mut pairs: Vec<(f64, f64)> =
        rows.iter().filter_map(|row| row.z.or(row.z_of_p).zip(row.factor)).collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (weak, strong) = pairs.split_at(pairs.len() / 2);
    let steps = weak.iter().zip(strong).map(|(weak, strong)| strong.1 - weak.1);
    let (falls, rises) = (
        steps.clone().filter(|&step| step < 0.0).count(),
        steps.filter(|&step| step > 0.0).count(),
    );
    let is_capped = role == Role::Bf
        && pairs.iter().all(|pair| pair.1 <= 1.0)
        && pairs.iter().any(|pair| pair.0 > 4.0);
    if !is_capped && (falls < FEWEST_ROWS || falls < 4 * rises) {
        return Ok(());
    }
    let factor = name(layout, &[role]);
    Err(Diagnostic::new(format!(
        "`{factor}` would be read as a Bayes factor, but it does not rise with the file's other \
         statistics"
    ))
    .remedy(format!(
        "to use those instead, say `columns: {{{role}: none}}`; if it is one, say `columns: \
         {{{role}: {factor}}}`"
    )))
}

/// Open Targets and the GWAS Catalog publish tables with a row for each study's lead variant.
fn check_one_study(layout: &Layout) -> Result<()> {
    let header = &layout.header;
    let Some(column) = STUDY_COLUMNS.into_iter().find_map(|name| header.column(name)) else {
        return Ok(());
    };
    let studies = header.values(column).collect::<foldhash::HashSet<_>>().len();
    let is_read = layout.columns.iter().any(|(_, own)| own == column);
    if studies < 2 || is_read || layout.columns.has(Role::Feature) || !starts_with_hits(layout) {
        return Ok(());
    }
    Err(Diagnostic::new(format!(
        "this table lists the top hits of several studies (see the column `{}`), and not one \
         trait's statistics",
        layout.name(column)
    ))
    .remedy("use one study's full summary statistics, with every variant that was tested"))
}

/// A spreadsheet saves a narrow column as it shows it: 160123456 becomes 1.6E+08.
fn check_positions(layout: &Layout) -> Result<()> {
    let Some(column) = layout.columns.get(Role::Position) else { return Ok(()) };
    let is_rounded = |value: &&str| {
        value.split_once(['e', 'E']).is_some_and(|(digits, exponent)| {
            let digits = digits.bytes().filter(u8::is_ascii_digit).count();
            exponent.parse::<usize>().is_ok_and(|exponent| digits + 1 < exponent)
        })
    };
    let values = || layout.header.values(column);
    let rounded: Vec<&str> = values().filter(is_rounded).collect();
    // R writes a round number so, but never the same one for row after row.
    let repeats = rounded.windows(2).filter(|pair| pair[0] == pair[1]).count();
    if !is_most((repeats, values().count())) {
        return Ok(());
    }
    Err(Diagnostic::new(format!(
        "the positions in `{}` have been rounded, as in `{}`",
        layout.name(column),
        rounded[0]
    ))
    .remedy("save the file again from the original, with that column formatted as whole numbers"))
}
