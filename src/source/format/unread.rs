//! Columns that were not recognised, but that might fill a role which has none.

use super::cells::{holds_rsid, is_allele};
use super::names::{normalised, usual_role};
use super::{Columns, Header};
use crate::diagnostic::listed;
use crate::genome;
use crate::results::SourceRemark;
use crate::spec::Role::{self, *};

const MOST_NAMED: usize = 8;

/// A remark on unread columns whose names and contents both promise something that is lacking.
/// A role that the spec maps, even to `none`, is not lacking.
pub(super) fn remark_on_unread_columns(
    header: &Header,
    columns: &Columns,
    mapped: &[Role],
) -> Option<SourceRemark> {
    let mut lacking = Vec::new();
    if !columns.has(Locator) {
        lacking.extend([Chromosome, Position]);
    }
    if !columns.has_any(&[Locator, Alleles, ReferenceAllele, AlternativeAllele]) {
        lacking.extend([EffectAllele, OtherAllele]);
    }
    if columns.has_any(&[Beta, OddsRatio]) {
        lacking.push(Se);
    } else if columns.has_any(&[Z, P, NegLog10P, ChiSquared]) {
        lacking.extend([Beta, Se]);
    }
    lacking.retain(|role| !mapped.contains(role));
    Some(SourceRemark::UnreadColumns {
        suggestion: suggest_columns(header, columns, &lacking, true)?,
    })
}

/// A remedy that names the unread columns which might fill these roles, with a map to paste.
pub(super) fn suggest_columns(
    header: &Header,
    columns: &Columns,
    roles: &[Role],
    needs_a_fitting_name: bool,
) -> Option<String> {
    let is_unread = |column: &usize| {
        let name = normalised(&header.names[*column]);
        !name.is_empty() && !columns.reads(*column) && usual_role(&name).is_none()
    };
    let unread: Vec<usize> = (0..header.names.len()).filter(is_unread).collect();
    let (mut map, mut candidates) = (Vec::<(Role, usize)>::new(), Vec::new());
    // Every role gets its chance of a column with a fitting name, before contents alone may decide.
    for by_name in [true, false] {
        for &role in roles {
            let is_filled = columns.has(role) || map.iter().any(|(own, _)| *own == role);
            if is_filled || (needs_a_fitting_name && !by_name) {
                continue;
            }
            let fits = |column: &usize| {
                map.iter().all(|(_, taken)| taken != column)
                    && (!by_name || name_suggests(&header.names[*column], role))
                    && contents_fit(header, *column, role, by_name)
            };
            let fitting: Vec<usize> = unread.iter().copied().filter(fits).collect();
            if let Some(&column) = fitting.first() {
                map.push((role, column));
            }
            candidates.extend(fitting);
        }
    }
    candidates.sort_unstable();
    candidates.dedup();
    map.sort_unstable();
    let named = candidates.iter().take(MOST_NAMED).map(|&at| format!("`{}`", header.names[at]));
    let (names, map) = (listed(&named.collect::<Vec<_>>()), columns_map(header, &map));
    match candidates.len() {
        0 => None,
        1 => Some(format!("the column {names} was not recognised; to have it read, write {map}")),
        _ => Some(format!(
            "the columns {names} were not recognised; to have them read, write a map such as {map}"
        )),
    }
}

/// The line of a spec that gives these roles these columns, between backticks.
pub(super) fn columns_map(header: &Header, map: &[(Role, usize)]) -> String {
    let entry = |&(role, column): &(Role, usize)| {
        let name = &header.names[column];
        let is_plain = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
        if is_plain { format!("{role}: {name}") } else { format!("{role}: {name:?}") }
    };
    format!("`columns: {{{}}}`", map.iter().map(entry).collect::<Vec<_>>().join(", "))
}

fn name_suggests(name: &str, role: Role) -> bool {
    let stems: &[&str] = match role {
        Beta => &["beta", "effect", "slope"],
        Se => &["stderr", "error"],
        P => &["pval"],
        Frequency => &["freq", "frq", "maf", "eaf"],
        N => &["sample", "size"],
        Cases => &["case"],
        Chromosome => &["chr"],
        Position => &["pos"],
        EffectAllele | OtherAllele => &["allele"],
        _ => &[],
    };
    let whole = normalised(name);
    let mut words = name.split(|c: char| !c.is_alphanumeric()).map(normalised);
    let is_of_the_gene = ["gene", "probe", "pheno", "tss"].iter().any(|it| whole.contains(it));
    let is_other = ["non", "other"].iter().any(|it| whole.contains(it));
    !is_of_the_gene
        && (role != EffectAllele || !is_other)
        && (stems.iter().any(|stem| whole.contains(stem))
            || words.any(|word| usual_role(&word) == Some(role)))
}

/// A fitting name lets weaker evidence do: effects need not then have both signs.
fn contents_fit(header: &Header, column: usize, role: Role, has_a_fitting_name: bool) -> bool {
    let all_text = |fits: &dyn Fn(&str) -> bool| header.values(column).all(fits);
    let all = |fits: fn(f64) -> bool| all_text(&|value| header.number(value).is_some_and(fits));
    let is_whole = || all(|number| number.fract() == 0.0);
    header.has_values(column)
        && match role {
            Id => header
                .values(column)
                .any(|id| holds_rsid(id) || genome::Locator::parse(id).is_some()),
            Chromosome => {
                all_text(&|value| value.trim_start_matches("chr").len() <= 2)
                    && header
                        .values(column)
                        .any(|value| value.contains(|c: char| c.is_ascii_digit()))
            }
            Position => {
                is_whole()
                    && all(|it| it > 0.0)
                    && 2 * header.distinct_values(column) > header.sample.len()
            }
            EffectAllele | OtherAllele => {
                all_text(&|value| is_allele(value) && value.contains(char::is_alphabetic))
            }
            Beta => {
                all(f64::is_finite) && !is_whole() && (has_a_fitting_name || !all(|it| it >= 0.0))
            }
            Se => all(|it| it >= 0.0) && !is_whole(),
            P | Frequency => all(|it| (0.0..=1.0).contains(&it)) && !is_whole(),
            N | Cases => all(|it| it >= 20.0) && (has_a_fitting_name || is_whole()),
            _ => false,
        }
}
