//! What a narrative may know of a comparison or a finding.

use serde_json::json;
use tera::{Map, TeraResult, Value};

use super::sealed::SealedTexts;
use crate::per_trait::Trait;
use crate::phrases::phrase;
use crate::prior::Priors;
use crate::report::numbers::{self, estimate, from_log10, percent, significant};
use crate::report::sentences;
use crate::report::subject::Subject;
use crate::results::{Direction, Effect};
use crate::sensitivity::Hypothesis;

/// The fields that hold a posterior.
pub const SEALED: [&str; 7] = ["h0", "h1", "h2", "h3", "h4", "odds", "sentence"];
#[rustfmt::skip]
pub const OPEN: [&str; 38] = [
    "locus", "source1", "source2", "feature", "feature1", "feature2", "signal1", "signal2",
    "trait1", "trait2", "gene", "gene1", "gene2", "tissue",
    "verdict", "conclusion", "variants", "leading", "joint_signal", "tipping", "notes", "priors",
    "link", "figure", "locus_figure",
    "variant", "shared_variant", "allele", "effect_allele", "direction",
    "effect1", "effect2", "beta1", "se1", "beta2", "se2", "ratio", "ratio_se",
];

/// A field that does not apply is left out, so that printing it is an error.
pub fn of(
    subject: &Subject<'_>,
    can_have_section: bool,
    sealed_texts: &mut SealedTexts,
) -> TeraResult<Value> {
    let mut fields: Map =
        Value::try_from_serializable(&open_fields(subject))?.into_map().unwrap_or_default();
    for (name, text) in SEALED.into_iter().zip(posteriors(subject)) {
        fields.insert(name.into(), sealed_texts.seal(text).into());
    }
    for (name, text) in shared_signal(subject) {
        fields.insert(name.into(), text.into());
    }
    if can_have_section {
        let has_variants =
            subject.detail.is_some_and(|it| it.traits.iter().any(|it| !it.points.is_empty()));
        fields.insert("link".into(), format!("#{}", subject.anchor()).into());
        let reference = |kind| Value::safe_string(&format!("@fig:{}", subject.id(kind)));
        if subject.sensitivity().is_some() {
            fields.insert("figure".into(), reference("sensitivity"));
        }
        if has_variants {
            fields.insert("locus_figure".into(), reference("locus"));
        }
    }
    Ok(fields.into())
}

/// The likeliest shared variant, and what its allele does to each trait.
fn shared_signal(subject: &Subject<'_>) -> Vec<(&'static str, String)> {
    let mut fields = Vec::new();
    let likeliest = sentences::likeliest_variant(subject);
    if subject.conclusion().claims_sharing() {
        let direction = likeliest.as_ref().map_or(Direction::UnknownUnsigned, |it| it.1);
        fields.push(("direction", direction.as_str().to_owned()));
    }
    if let Some((variant, _)) = likeliest {
        fields.extend(["variant", "shared_variant"].map(|name| (name, variant.clone())));
    }
    let Some(shared) = subject.shared() else { return fields };
    if let Some(allele) = &shared.effect_allele {
        fields.extend(["allele", "effect_allele"].map(|name| (name, allele.to_string())));
    }
    // An odds ratio must not be mistaken for a change in the trait.
    let with_interval = |effect: Effect, side: Trait| {
        let is_odds = subject.names[side].is_case_control;
        let estimate = estimate(effect, is_odds);
        if is_odds { phrase!("narrative.odds-ratio", estimate) } else { estimate }
    };
    for (side, [name, beta, se]) in
        Trait::BOTH.into_iter().zip([["effect1", "beta1", "se1"], ["effect2", "beta2", "se2"]])
    {
        if let Some(effect) = shared.effects[side] {
            fields.push((name, with_interval(effect, side)));
            fields.extend([(beta, significant(effect.beta, 3)), (se, significant(effect.se, 3))]);
        }
    }
    if let Some(ratio) = shared.ratio() {
        fields.push(("ratio", with_interval(ratio, Trait::One)));
        fields.push(("ratio_se", significant(ratio.se, 3)));
    }
    fields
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
    let notes = subject.notes().into_iter().map(|note| subject.with_names(note));
    let notes: Vec<String> = sentences::cause(subject).into_iter().chain(notes).collect();
    let [gene1, gene2] = subject.names.map(|name| name.gene);
    let [tissue1, tissue2] = subject.names.map(|name| name.tissue);
    let leading = match sensitivity.map(|it| it.known_leading()) {
        Some(Some(hypothesis)) => sentences::leading(subject, hypothesis),
        Some(None) => "unknown".to_owned(),
        None => "withheld".to_owned(),
    };
    json!({
        "locus": subject.locus.name,
        "source1": subject.traits[0].name,
        "source2": subject.traits[1].name,
        "feature": if second.feature.is_empty() { &first.feature } else { &second.feature },
        "feature1": first.feature,
        "feature2": second.feature,
        "signal1": first.signal,
        "signal2": second.signal,
        "trait1": subject.stated_name(Trait::One),
        "trait2": subject.stated_name(Trait::Two),
        "gene": gene2.or(gene1).unwrap_or_default(),
        "gene1": gene1.unwrap_or_default(),
        "gene2": gene2.unwrap_or_default(),
        "tissue": tissue2.or(tissue1).unwrap_or_default(),
        "conclusion": subject.conclusion(),
        "verdict": comparison.verdict_word(),
        "variants": if comparison.variants == 0 && sensitivity.is_some() { json!("unknown") } else { json!(comparison.variants) },
        "leading": leading,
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
