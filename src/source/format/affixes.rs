//! Names that share a prefix or a suffix, such as `meta_beta` and `meta_se`.

use std::collections::BTreeMap;

use super::assign::Assigner;
use super::names::{self, normalised, usual_role};
use super::unread::columns_map;
use crate::diagnostic::{Diagnostic, Result};
use crate::spec::Role::{self, *};

const STATISTICS: [Role; 10] =
    [Beta, OddsRatio, Se, Variance, CiLower, CiUpper, Z, ChiSquared, P, NegLog10P];
const EFFECTS: [Role; 2] = [Beta, OddsRatio];
/// No name in use is this long, and each way of cutting a name costs a pass over it.
const LONGEST_NAME: usize = 200;

/// The columns whose names are a common name with one and the same affix.
struct AffixGroup {
    affix: String,
    members: Vec<AffixedName>,
}

struct AffixedName {
    column: usize,
    role: Role,
    /// The name without the affix.
    stem: String,
}

impl AffixGroup {
    /// The first column with one of these roles.
    fn column_of(&self, roles: &[Role]) -> Option<usize> {
        self.members.iter().find(|it| roles.contains(&it.role)).map(|it| it.column)
    }

    fn has_column(&self, column: usize) -> bool {
        self.members.iter().any(|it| it.column == column)
    }

    fn is_conditional(&self) -> bool {
        names::is_in(names::CONDITIONAL, &self.affix)
    }
}

impl Assigner<'_> {
    /// Reads `beta.outcome` and `se.outcome`, or `meta_beta` and `meta_se`, as `beta` and `se`.
    /// An effect that the spec maps brings its own group with it.
    pub fn strip_shared_affix(&mut self) -> Result<()> {
        let mut groups = self.affix_groups();
        let is_conditional =
            |&column: &usize| groups.iter().any(|it| it.is_conditional() && it.has_column(column));
        let conditional = STATISTICS.iter().filter_map(|&it| self.mapped(it)).find(is_conditional);
        if let Some(mapped) = conditional.or(self.mapped(Beta)).or(self.mapped(OddsRatio)) {
            groups.retain(|group| group.has_column(mapped));
        } else {
            self.refuse_two_models(&groups)?;
            if self.has_plain_effect() {
                return Ok(());
            }
            groups.retain(|group| {
                group.column_of(&EFFECTS).is_some()
                    && group.column_of(&[Se, P, NegLog10P]).is_some()
            });
            if groups.len() > 1 {
                let mut effects =
                    Vec::from_iter(groups.iter().flat_map(|it| it.column_of(&EFFECTS)));
                effects.sort_unstable();
                let role = if groups[0].column_of(&[Beta]).is_some() { Beta } else { OddsRatio };
                return Err(self.ambiguous(role, &effects));
            }
        }
        let members = Vec::from_iter(groups.into_iter().flat_map(|group| group.members));
        let mut replaced = Vec::from_iter(members.iter().map(|it| it.role).filter(|it| *it != Id));
        if conditional.is_some() {
            replaced.extend(STATISTICS);
            // A known format may already have chosen its unadjusted columns.
            for role in STATISTICS {
                self.reopen(role);
            }
        }
        for name in &mut self.names {
            // A plain `se` beside `meta_beta` and `meta_se` belongs to something else.
            if usual_role(name).is_some_and(|role| replaced.contains(&role)) {
                name.clear();
            }
        }
        for member in members {
            self.names[member.column] = member.stem;
        }
        Ok(())
    }

    /// Whether a column without an affix gives an effect, a z-score or a Bayes factor.
    fn has_plain_effect(&self) -> bool {
        const ENOUGH: [Role; 6] = [Beta, OddsRatio, Z, Bf, LnBf, Log10Bf];
        let is_enough = |column: usize| {
            usual_role(&self.names[column])
                .is_some_and(|role| ENOUGH.contains(&role) && self.could_hold(role, column))
        };
        self.columns.has_any(&ENOUGH) || self.free().any(is_enough)
    }

    /// Of marginal and conditional statistics side by side, only the user knows which are meant.
    fn refuse_two_models(&self, groups: &[AffixGroup]) -> Result<()> {
        if STATISTICS.iter().any(|role| self.map.contains_key(role)) {
            return Ok(());
        }
        for group in groups.iter().filter(|group| group.is_conditional()) {
            let (mut conditional, mut marginal) = (Vec::new(), Vec::new());
            for member in group.members.iter().filter(|it| STATISTICS.contains(&it.role)) {
                conditional.push((member.role, member.column));
                let is_plain = |name: &String| usual_role(name) == Some(member.role);
                if let Some(column) = self.names.iter().position(is_plain) {
                    marginal.push((member.role, column));
                }
            }
            // One letter may stand for anything, so it takes two columns to mean a model.
            let is_a_model = group.affix.len() > 1 || conditional.len() > 1;
            let is_read = conditional.iter().any(|&(_, column)| self.columns.reads(column));
            if is_a_model && !is_read && !marginal.is_empty() {
                let name = &self.header.names[conditional[0].1];
                return Err(Diagnostic::new(format!(
                    "the file has statistics that are adjusted for other variants, such as \
                     `{name}`, beside unadjusted ones"
                ))
                .remedy(format!(
                    "for the adjusted ones write {}; for the unadjusted ones write {}",
                    columns_map(self.header, &conditional),
                    columns_map(self.header, &marginal)
                )));
            }
        }
        Ok(())
    }

    fn affix_groups(&self) -> Vec<AffixGroup> {
        // A prefix and a suffix with the same letters are two affixes.
        let mut by_affix: BTreeMap<(bool, String), Vec<AffixedName>> = BTreeMap::new();
        for (column, name) in self.header.names.iter().enumerate() {
            if usual_role(&self.names[column]).is_some() || name.len() >= LONGEST_NAME {
                continue;
            }
            // COJO writes its joint effect as `bJ`, with the standard error `bJ_se`.
            let name = match name.as_str() {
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
                    let member = AffixedName { column, role, stem: stem.clone() };
                    by_affix.entry((is_prefix, affix.clone())).or_default().push(member);
                }
            }
        }
        by_affix.into_iter().map(|((_, affix), members)| AffixGroup { affix, members }).collect()
    }
}
