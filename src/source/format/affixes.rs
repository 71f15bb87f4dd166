//! Names that carry more than their role: a study, a genome build, a panel or a count.

use std::collections::BTreeMap;

use super::assign::Assigner;
use super::names::{self, normalised, usual_role};
use super::unread::columns_map;
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::Build;
use crate::spec::Role::{self, *};

const BUILD_LABELS: [&str; 12] = [
    "hg19b37", "hg38b38", "grch37", "grch38", "build37", "build38", "hg18", "hg19", "hg38", "b36",
    "b37", "b38",
];

/// The columns that share an affix, each with the role and the name that it has without it.
type Family = Vec<(usize, Role, String)>;

/// By whether the affix comes first, and the affix.
type Families = BTreeMap<(bool, String), Family>;

const STATISTICS: [Role; 10] =
    [Beta, OddsRatio, Se, Variance, CiLower, CiUpper, Z, ChiSquared, P, NegLog10P];

fn member(family: &Family, roles: &[Role]) -> Option<usize> {
    family.iter().find(|(_, role, _)| roles.contains(role)).map(|(column, ..)| *column)
}

impl Assigner<'_> {
    /// Reads `beta.outcome` and `se.outcome`, or `meta_beta` and `meta_se`, as `beta` and `se`.
    /// An effect that the spec maps brings its own family with it.
    pub fn strip_shared_affix(&mut self) -> Result<()> {
        let is_enough = |role| matches!(role, Beta | OddsRatio | Z | Bf | LnBf | Log10Bf);
        let has_plain_effect = self.columns.iter().any(|(role, _)| is_enough(role))
            || self.free().any(|column| {
                usual_role(&self.names[column])
                    .is_some_and(|role| is_enough(role) && self.could_hold(role, column))
            });
        let mut families = self.families();
        let is_conditional = |column: &usize| {
            families.iter().any(|((_, affix), family)| {
                names::is_in(names::CONDITIONAL, affix) && family.iter().any(|it| it.0 == *column)
            })
        };
        let in_map = |role: &Role| self.columns.get(*role).filter(|_| self.map.contains_key(role));
        let conditional = STATISTICS.iter().filter_map(in_map).find(is_conditional);
        let mapped = conditional.or_else(|| [Beta, OddsRatio].iter().find_map(in_map));
        if mapped.is_none() {
            self.refuse_two_models(&families)?;
        }
        if has_plain_effect && mapped.is_none() {
            return Ok(());
        }
        families.retain(|_, family| match mapped {
            Some(mapped) => family.iter().any(|(column, ..)| *column == mapped),
            None => member(family, &[Beta, OddsRatio])
                .and(member(family, &[Se, P, NegLog10P]))
                .is_some(),
        });
        let families: Vec<Family> = families.into_values().collect();
        if families.len() > 1 && mapped.is_none() {
            let mut effects: Vec<usize> =
                families.iter().filter_map(|family| member(family, &[Beta, OddsRatio])).collect();
            effects.sort_unstable();
            let role = if member(&families[0], &[Beta]).is_some() { Beta } else { OddsRatio };
            return Err(self.ambiguous(role, &effects));
        }
        let family: Family = families.into_iter().flatten().collect();
        for name in &mut self.names {
            // A plain `se` beside `meta_beta` and `meta_se` belongs to something else.
            let is_replaced = |role| {
                (role != Id && member(&family, &[role]).is_some())
                    || (conditional.is_some() && STATISTICS.contains(&role))
            };
            if usual_role(name).is_some_and(is_replaced) {
                name.clear();
            }
        }
        if conditional.is_some() {
            // A known format may already have chosen its unadjusted columns.
            STATISTICS.iter().for_each(|&role| self.reopen(role));
        }
        family.into_iter().for_each(|(column, _, stem)| self.names[column] = stem);
        Ok(())
    }

    /// Of marginal and conditional statistics side by side, only the user knows which are meant.
    fn refuse_two_models(&self, families: &Families) -> Result<()> {
        if STATISTICS.iter().any(|&role| self.map.contains_key(&role)) {
            return Ok(());
        }
        let is_plain = |role| move |&column: &usize| usual_role(&self.names[column]) == Some(role);
        for ((_, affix), family) in families {
            let statistics: Vec<_> =
                family.iter().filter(|it| STATISTICS.contains(&it.1)).collect();
            // One letter may stand for anything, so it takes two columns to mean a model.
            let is_a_model = names::is_in(names::CONDITIONAL, affix)
                && statistics.len() >= if affix.len() == 1 { 2 } else { 1 };
            let is_read = statistics.iter().any(|(column, ..)| self.free().all(|it| it != *column));
            let (mut conditional, mut marginal) = (Vec::new(), Vec::new());
            for &&(column, role, _) in &statistics {
                conditional.push((role, column));
                let plain = (0..self.names.len()).find(is_plain(role));
                marginal.extend(plain.map(|column| (role, column)));
            }
            if is_a_model && !is_read && !marginal.is_empty() {
                return Err(self.two_models(&conditional, &marginal));
            }
        }
        Ok(())
    }

    fn two_models(&self, conditional: &[(Role, usize)], marginal: &[(Role, usize)]) -> Diagnostic {
        let name = &self.header.names[conditional[0].1];
        Diagnostic::new(format!(
            "the file has statistics that are adjusted for other variants, such as `{name}`, \
             beside unadjusted ones"
        ))
        .remedy(format!(
            "for the adjusted ones write {}; for the unadjusted ones write {}",
            columns_map(self.header, conditional),
            columns_map(self.header, marginal)
        ))
    }

    fn families(&self) -> Families {
        let mut by_affix = Families::new();
        let unknown = (0..self.names.len()).filter(|&at| usual_role(&self.names[at]).is_none());
        for column in unknown {
            // No name in use is this long, and each cut costs a pass over it.
            let name = Some(self.header.names[column].as_str()).filter(|name| name.len() < 200);
            let name = name.unwrap_or_default();
            // COJO writes its joint effect as `bJ`, with the standard error `bJ_se`.
            let name = match name {
                "bJ" => "b_J",
                "bJ_se" => "se_J",
                "pJ" => "p_J",
                name => name,
            };
            for (at, _) in name.match_indices(['_', '.', '-', ' ', '(']) {
                let (before, after) = (normalised(&name[..at]), normalised(&name[at..]));
                for (is_prefix, affix, stem) in [(true, &before, &after), (false, &after, &before)]
                {
                    let Some(role) = usual_role(stem) else { continue };
                    let family = by_affix.entry((is_prefix, affix.clone())).or_default();
                    family.push((column, role, stem.clone()));
                }
            }
        }
        by_affix
    }

    /// Reads `pos_b38` as `pos`, and returns the build that each column's name states.
    /// Of columns for two builds, only the `declared` one's are read.
    pub fn strip_builds(&mut self, declared: Option<&Build>) -> Vec<Option<Build>> {
        let split = |name: &String| {
            BUILD_LABELS.iter().find_map(|label| {
                let stem = name.strip_suffix(label).or_else(|| name.strip_prefix(label))?;
                let role =
                    usual_role(stem).filter(|role| [Position, Chromosome, Id].contains(role))?;
                Some((role, stem.to_owned(), Build::human(label.trim_start_matches("build"))?))
            })
        };
        let found: Vec<Option<(Role, String, Build)>> = self.names.iter().map(split).collect();
        for role in [Chromosome, Position, Id] {
            let mut labelled: Vec<_> = (0..found.len())
                .filter_map(|column| Some((column, found[column].as_ref()?)))
                .filter(|(_, (own, ..))| *own == role)
                .collect();
            let is_plain = |name: &String| role != Id && usual_role(name) == Some(role);
            if labelled.iter().any(|(_, (.., build))| Some(build) == declared) {
                labelled.retain(|(_, (.., build))| Some(build) == declared);
                self.names.iter_mut().filter(|name| is_plain(name)).for_each(String::clear);
            } else if self.names.iter().any(is_plain) || (role == Id && labelled.len() > 1) {
                continue;
            }
            labelled
                .into_iter()
                .for_each(|(column, (_, stem, _))| self.names[column].clone_from(stem));
        }
        found.into_iter().map(|found| found.map(|(.., build)| build)).collect()
    }

    /// Takes the PGC's `FRQ_A_1000` and `FRQ_U_2000`, and returns the cases and controls that they count.
    pub fn take_counted_frequencies(&mut self) -> Option<[f64; 2]> {
        let counted = |opening: &str| {
            self.names.iter().enumerate().find_map(|(column, name)| {
                Some((column, name.strip_prefix(opening)?.parse::<u32>().ok()?))
            })
        };
        let [cases, controls] = [counted("frqa")?, counted("frqu")?];
        self.settle(CaseFrequency, Some(cases.0));
        self.settle(ControlFrequency, Some(controls.0));
        Some([cases.1.into(), controls.1.into()])
    }

    /// A reference panel's frequency serves where the study's own is not given.
    pub fn take_panel_frequency(&mut self) {
        let is_frequency = |column: &usize| {
            let mut openings = names::PANEL_FREQUENCIES.split(' ');
            openings.any(|opening| self.names[*column].starts_with(opening))
                && self.header.numbers(*column).all(|number| (0.0..=1.0).contains(&number))
        };
        if let [column] = self.free().filter(is_frequency).collect::<Vec<_>>()[..] {
            self.settle(Frequency, Some(column));
        }
    }
}
