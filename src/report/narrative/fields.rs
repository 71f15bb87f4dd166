//! What a narrative may know of a comparison.

use crate::per_trait::Trait;
use serde_json::json;
use tera::{Map, TeraResult, Value};

use super::sealed::Vault;
use crate::prior::Priors;
use crate::report::numbers::{self, from_log10, percent};
use crate::report::sentences;
use crate::report::subject::Subject;
use crate::results::Outcome;
use crate::sensitivity::Hypothesis;

/// The fields that hold a posterior.
pub const SEALED: [&str; 7] = ["h0", "h1", "h2", "h3", "h4", "odds", "sentence"];
pub const OPEN: [&str; 21] = [
    "locus",
    "source1",
    "source2",
    "feature",
    "feature1",
    "feature2",
    "signal1",
    "signal2",
    "trait1",
    "trait2",
    "verdict",
    "variants",
    "leading",
    "joint_signal",
    "tipping",
    "notes",
    "priors",
    "link",
    "figure",
    "locus_figure",
    "variant",
];

pub fn of(subject: &Subject<'_>, vault: &mut Vault) -> TeraResult<Value> {
    let mut fields: Map =
        Value::try_from_serializable(&open_fields(subject))?.into_map().unwrap_or_default();
    for (name, text) in SEALED.into_iter().zip(posteriors(subject)) {
        fields.insert(name.into(), vault.seal(text).into());
    }
    if let Some(detail) = subject.detail {
        fields.insert("link".into(), format!("#{}", subject.anchor()).into());
        let figures = [
            ("figure", "sensitivity", subject.sensitivity().is_some()),
            ("locus_figure", "locus", detail.traits.iter().any(|it| !it.points.is_empty())),
        ];
        for (name, kind, _) in figures.into_iter().filter(|figure| figure.2) {
            fields.insert(name.into(), Value::safe_string(&format!("@fig:{}", subject.id(kind))));
        }
        let likeliest = detail
            .shared
            .iter()
            .filter(|it| it.is_credible)
            .min_by(|a, b| b.given_h4.total_cmp(&a.given_h4));
        fields.extend(likeliest.map(|it| {
            ("variant".into(), detail.traits[0].points[it.points[0]].variant.name().into())
        }));
    }
    Ok(fields.into())
}

/// In the order of [`SEALED`].
fn posteriors(subject: &Subject<'_>) -> Vec<String> {
    let mut texts = match subject.sensitivity() {
        None => vec!["withheld".to_owned(); 6],
        Some(it) => {
            let five = Hypothesis::ALL
                .map(|hypothesis| numbers::with_range(it.posterior(hypothesis), percent));
            five.into_iter().chain([numbers::with_range(it.log10_odds(), from_log10)]).collect()
        }
    };
    texts.push(sentences::result(subject));
    texts
}

fn open_fields(subject: &Subject<'_>) -> serde_json::Value {
    let (comparison, sensitivity) = (subject.comparison, subject.sensitivity());
    let [first, second] = &comparison.sides;
    let mut notes: Vec<String> = subject.notes().iter().map(ToString::to_string).collect();
    if let Outcome::Withheld(cause) = &comparison.outcome {
        notes.insert(0, cause.to_string());
    }
    json!({
        "locus": subject.locus.name,
        "source1": subject.traits[0].name,
        "source2": subject.traits[1].name,
        "feature": if second.feature.is_empty() { &first.feature } else { &second.feature },
        "feature1": first.feature,
        "feature2": second.feature,
        "signal1": first.signal,
        "signal2": second.signal,
        "trait1": subject.trait_name(Trait::One),
        "trait2": subject.trait_name(Trait::Two),
        "verdict": comparison.verdict_word(),
        "variants": comparison.variants,
        "leading": sensitivity.map_or("withheld", |it| it.known_leading().map_or("unknown", Hypothesis::in_words)),
        "joint_signal": sensitivity.is_some_and(|it| it.has_joint_signal()),
        "tipping": sensitivity.map_or("withheld".to_owned(), sentences::tipping_point),
        "notes": notes.join("; "),
        "priors": priors(subject.choice.priors()),
    })
}

pub fn priors(priors: &Priors) -> serde_json::Value {
    let [p1, p2, p12] = [priors.p1(), priors.p2(), priors.p12()].map(numbers::prior);
    json!({ "p1": p1, "p2": p2, "p12": p12 })
}
