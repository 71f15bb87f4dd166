//! The ledger's earlier choices, carried over to today's pairs so that a scan can try them.

use std::collections::BTreeMap;

use super::Ledger;
use super::entry::{LedgerPlan, PlannedPrior, PlannedPriors, PlannedSource};
use crate::checksum::OutputChecksum;
use crate::compare::Assumptions;
use crate::diagnostic::Result;
use crate::ids::PairId;
use crate::per_trait::Trait;
use crate::prior::{Prior, Priors};
use crate::sensitivity::Choice;
use crate::spec::Analysis;

/// One for all, so that choices which differ only in their words are tried once.
const JUSTIFICATION: &str = "As recorded in the ledger.";

/// Each distinct choice that differs from today's, oldest first.
#[derive(Default)]
pub struct Earlier {
    /// What each would be for each of today's pairs.
    pub assumptions: Vec<Vec<Assumptions>>,
    /// The numbers of the entries that have each.
    pub entries: Vec<Vec<usize>>,
}

impl Earlier {
    pub(super) fn of(ledger: &Ledger, analysis: &Analysis, today: &LedgerPlan) -> Result<Self> {
        let mut earlier = Self::default();
        let mut others = ledger.entries().filter(|entry| entry.plan != *today).peekable();
        if others.peek().is_none() {
            return Ok(earlier);
        }
        let declared = assumptions_of(today, analysis, today)?;
        for entry in others {
            let assumptions = assumptions_of(&entry.plan, analysis, today)
                .map_err(|error| error.in_file(ledger.path()).at_line(entry.number as u64))?;
            match earlier.assumptions.iter().position(|known| *known == assumptions) {
                Some(known) => earlier.entries[known].push(entry.number),
                None if assumptions == declared => {}
                None => {
                    earlier.assumptions.push(assumptions);
                    earlier.entries.push(vec![entry.number]);
                }
            }
        }
        Ok(earlier)
    }
}

/// Equal for two scans by one version of the program only if they tried the same earlier choices.
pub fn digest(assumptions: &[Vec<Assumptions>]) -> String {
    let mut checksum = OutputChecksum::default();
    for of_pair in assumptions.iter().flatten() {
        checksum.add(format!("{of_pair:?}").as_bytes());
    }
    checksum.finish()
}

fn assumptions_of(
    plan: &LedgerPlan,
    analysis: &Analysis,
    today: &LedgerPlan,
) -> Result<Vec<Assumptions>> {
    let rule = plan.rule.parse()?;
    let choose = |priors: &PlannedPriors| -> Result<Choice> {
        let [p1, p2, p12] = [&priors.p1, &priors.p2, &priors.p12].map(prior);
        Ok(Choice::new(Priors::new(p1?, p2?, p12?)?, Clone::clone(&rule)))
    };
    let shared = choose(&plan.priors)?;
    let mut own = BTreeMap::new();
    for pair in &plan.pairs {
        let [first, second] = pair.traits.each_ref().map(String::as_str);
        let priors = pair.priors.as_ref().unwrap_or(&plan.priors);
        own.insert([first, second], choose(priors)?);
        // Writing a pair the other way round leaves each trait its own prior.
        let (p1, p2) = (priors.p2.clone(), priors.p1.clone());
        own.entry([second, first]).or_insert(choose(&PlannedPriors { p1, p2, ..priors.clone() })?);
    }
    let sources = counterparts(analysis, plan, today);
    let of_pair = |pair: PairId| {
        let (indices, traits) = (analysis.pairs[pair].sources, analysis.traits(pair));
        let names = Trait::BOTH.map(|side| sources[indices[side]].map_or("", |(name, _)| name));
        let groups = names.map(|name| name.rsplit_once('/').map_or(name, |(group, _)| group));
        let choice = own.get(&names).or(own.get(&groups)).unwrap_or(&shared).clone();
        let mut assumptions = Assumptions { choice, ..Assumptions::declared(analysis, pair) };
        for side in Trait::BOTH {
            let Some((_, then)) = sources[indices[side]] else { continue };
            let conventional = traits[side].conventional_effect_sd();
            let (value, range) =
                then.effect_sd.as_ref().map_or((conventional, None), |sd| (sd.value, sd.range));
            assumptions.effect_sds[side] = (value, range.unwrap_or([value; 2]));
            let now = today.sources.get(&traits[side].name);
            assumptions.uses_weights[side] =
                then.weights.is_some() || now.is_none_or(|now| now.weights.is_none());
        }
        assumptions
    };
    Ok(PairId::all(analysis.pairs.len()).map(of_pair).collect())
}

/// Each of today's sources in another plan: under its name or, if it was renamed, with the same data.
fn counterparts<'a>(
    analysis: &Analysis,
    plan: &'a LedgerPlan,
    today: &'a LedgerPlan,
) -> Vec<Option<(&'a str, &'a PlannedSource)>> {
    let data_of = |source: &'a PlannedSource| {
        ["file", "sheet", "bayes_factors", "genotypes", "trait"].map(|key| source.settings.get(key))
    };
    let mut by_data = BTreeMap::new();
    for (name, source) in &plan.sources {
        by_data.entry(data_of(source)).or_insert((name, source));
    }
    let find = |name: &String| {
        let renamed = || by_data.get(&data_of(today.sources.get(name)?)).copied();
        let (name, source) = plan.sources.get_key_value(name).or_else(renamed)?;
        Some((name.as_str(), source))
    };
    analysis.sources.iter().map(|source| find(&source.name)).collect()
}

fn prior(planned: &PlannedPrior) -> Result<Prior> {
    let prior = Prior::new(planned.value, JUSTIFICATION)?;
    match planned.range {
        Some([low, high]) => prior.with_range(low, high),
        None => Ok(prior),
    }
}
