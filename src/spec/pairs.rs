//! Checks `pairs`, and spells out those that stand for several.

use super::raw::RawPair;
use super::shapes::ListOrMap;
use super::source::Data;
use super::source_names::SourceNames;
use super::{Place, SourceSpec, first_repeat, resolve_priors};
use crate::diagnostic::Result;
use crate::ids::SourceId;
use crate::per_trait::{PerTrait, Trait};
use crate::sensitivity::Choice;

/// Two sources to compare at every locus.
#[derive(Clone, Debug)]
pub struct Pair {
    pub sources: PerTrait<SourceId>,
    pub choice: Choice,
    pub place: Place,
}

impl Pair {
    /// The declared value of p1 or p2.
    pub fn prior_of(&self, side: Trait) -> f64 {
        let priors = self.choice.priors();
        [priors.p1(), priors.p2()][side].value()
    }
}

const MOST_PAIRS: usize = 1_000_000;

pub(super) fn resolve(
    raw: Option<Vec<ListOrMap<Vec<String>, RawPair>>>,
    names: &SourceNames<'_>,
    shared: &Choice,
    root: &Place,
) -> Result<Vec<Pair>> {
    let (sources, mut pairs) = (names.sources, Vec::new());
    let Some(raw) = raw else {
        let mut keys: Vec<String> = sources.iter().map(|source| source.key.clone()).collect();
        keys.dedup();
        if keys.len() != 2 {
            let remedy = if keys.len() < 2 {
                "add a second source"
            } else {
                "say which to compare, as `pairs: [[a, b], [a, c]]`"
            };
            return Err(root
                .at("sources")
                .error(format!("without `pairs` there must be two sources, not {}", keys.len()))
                .remedy(remedy));
        }
        spell_out(&keys, names, shared, &root.at("sources"), &mut pairs)?;
        return Ok(pairs);
    };
    for (index, raw) in raw.into_iter().enumerate() {
        let place = root.at("pairs").at(index);
        let (traits, own) = match raw {
            ListOrMap::List(traits) => (traits, None),
            ListOrMap::Map(pair) => (pair.traits, pair.priors),
        };
        let mut choice = shared.clone();
        if let Some(own) = own {
            let priors = resolve_priors::all(&own, Some(shared.priors()), &place.at("priors"))?;
            choice = Choice::new(priors, shared.rule().clone());
        }
        spell_out(&traits, names, &choice, &place, &mut pairs)?;
    }
    if pairs.is_empty() {
        return Err(root
            .at("pairs")
            .error("`pairs` is empty")
            .remedy("add one, such as `- [gwas, eqtl]`"));
    }
    if let Some(pair) =
        first_repeat(pairs.iter().map(|pair| pair.sources)).map(|index| &pairs[index])
    {
        let [first, second] = pair.sources.map(|source| &sources[source].name);
        return Err(pair
            .place
            .error(format!("`{first}` and `{second}` are paired twice"))
            .remedy("keep one; to try more priors, widen the range"));
    }
    Ok(pairs)
}

fn spell_out(
    traits: &[String],
    names: &SourceNames<'_>,
    choice: &Choice,
    place: &Place,
    pairs: &mut Vec<Pair>,
) -> Result<()> {
    let [first, second] = traits else {
        return Err(place
            .error(format!("a pair has two sources, not {}", traits.len()))
            .remedy("write `[trait1, trait2]`"));
    };
    let (firsts, seconds) = (names.find(first, place)?, names.find(second, place)?);
    if pairs.len() + firsts.len() * seconds.len() > MOST_PAIRS {
        return Err(place
            .error(format!("there are more than {MOST_PAIRS} pairs of sources"))
            .remedy("put the traits of a source in one file with a `feature` column"));
    }
    let before = pairs.len();
    for &a in firsts {
        // A group against itself means each two of its members once.
        for &b in seconds.iter().filter(|&&b| if first == second { a < b } else { a != b }) {
            check_inline([&names.sources[a], &names.sources[b]])?;
            pairs.push(Pair { sources: [a, b], choice: choice.clone(), place: place.clone() });
        }
    }
    if pairs.len() == before {
        return Err(place
            .error(format!("`{first}` is paired with itself"))
            .remedy("pair two different sources"));
    }
    Ok(())
}

/// Unnamed Bayes factors pair by order, which needs another such list of the same length.
fn check_inline(pair: [&SourceSpec; 2]) -> Result<()> {
    let unnamed = pair.map(|source| match &source.data {
        Data::Inline(inline) if inline.variants.is_none() => Some(inline.bayes_factors.len()),
        _ => None,
    });
    let [first, second] = pair.map(|source| &source.name);
    let (culprit, cause) = match unnamed {
        [Some(a), Some(b)] if a != b => (
            1,
            format!(
                "`{first}` has {a} Bayes factors and `{second}` has {b}, so they cannot pair by \
                 order"
            ),
        ),
        [Some(_), None] => {
            (0, format!("the Bayes factors of `{first}` have no ids to pair with `{second}`"))
        }
        [None, Some(_)] => {
            (1, format!("the Bayes factors of `{second}` have no ids to pair with `{first}`"))
        }
        _ => return Ok(()),
    };
    Err(pair[culprit]
        .place
        .at("bayes_factors")
        .error(cause)
        .remedy("name the variants of both sources, with `variants: [a, b, c]`"))
}
