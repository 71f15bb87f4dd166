//! The data of the page's p12 sliders. The page only looks up what is computed and printed here.

use serde_json::{Value, json};

use crate::prior::Prior;
use crate::report::document::{Block, FindingsSlider, Slider, SliderTrack, Text};
use crate::report::figures::sensitivity::across;
use crate::report::numbers::{count, extremes, from_log10, percent, span, typed};
use crate::report::subject::Subject;
use crate::report::{Request, grid};
use crate::sensitivity::{Hypothesis, Sensitivity};

pub fn of_comparison(subject: &Subject<'_>, sensitivity: &Sensitivity) -> Block {
    let prior = subject.choice.priors().p12();
    let values = grid::values(prior, sensitivity.tipping_point());
    let decades = grid::context(prior, sensitivity.tipping_point());
    let mut steps = Vec::new();
    for &p12 in &values {
        let (posterior, passes) = sensitivity.at_ln_p12(p12.ln());
        let mut texts = Vec::from(posterior.probabilities().map(percent));
        texts.push(from_log10(posterior.log10_odds()));
        let cursor = (1e4 * across(decades, p12)).round() / 100.0;
        steps.push(json!([p12, typed(p12), cursor, u8::from(passes), texts]));
    }
    let mut rows: Vec<[Text; 2]> = Vec::new();
    for it in Hypothesis::ALL {
        rows.push([it.symbol().into(), extremes(sensitivity.posterior(it), percent).into()]);
    }
    rows.push(["H4/H3".into(), extremes(sensitivity.log10_odds(), from_log10).into()]);
    let figure = format!("fig-{}", subject.id("sensitivity"));
    Block::Slider(Slider { track: track(prior, &values, &steps.into()), figure, rows })
}

/// Moves p12 for all of `rows` at once, which are those of the table of findings.
pub fn of_findings(request: &Request<'_>, rows: &[Subject<'_>]) -> Option<Block> {
    if rows.iter().filter(|row| row.sensitivity().is_some()).count() < 2 {
        return None;
    }
    let shared_priors = request.shared_priors();
    let prior = shared_priors.unwrap_or(request.analysis.choice.priors()).p12();
    let values = grid::values(prior, None);
    let mut meeting_the_rule = vec![0_usize; values.len()];
    let mut of_rows = Vec::new();
    for row in rows {
        let Some(sensitivity) = row.sensitivity() else {
            of_rows.push(Value::Null);
            continue;
        };
        let (mut passes, mut h4) = (String::new(), Vec::new());
        for (step, p12) in values.iter().enumerate() {
            let (posterior, is_met) = sensitivity.at_ln_p12(p12.ln());
            // Noise can meet a rule, and is never counted.
            let is_met = is_met && sensitivity.has_joint_signal();
            meeting_the_rule[step] += usize::from(is_met);
            passes.push(if is_met { '1' } else { '0' });
            h4.push(percent(posterior.probabilities()[4]));
        }
        // The page repeats the last value, which keeps a large table's data small.
        while h4.len() > 1 && h4[h4.len() - 1] == h4[h4.len() - 2] {
            h4.pop();
        }
        of_rows.push(json!([passes.trim_end_matches('0'), h4.join("|")]));
    }
    let describe = |(&p12, met): (&f64, usize)| json!([p12, typed(p12), count(met)]);
    let steps: Vec<Value> = values.iter().zip(meeting_the_rule).map(describe).collect();
    Some(Block::FindingsSlider(FindingsSlider {
        track: track(prior, &values, &json!({ "steps": steps, "rows": of_rows })),
        row_count: count(rows.len()),
        pairs_differ: shared_priors.is_none(),
    }))
}

/// `values` has the p12 of each step.
fn track(prior: &Prior, values: &[f64], data: &Value) -> SliderTrack {
    let step_of = |p12: f64| values.partition_point(|&it| it < p12);
    let [low, high] = prior.bounds().map(step_of);
    SliderTrack {
        data: data.to_string(),
        low,
        high,
        declared: step_of(prior.value()),
        last: values.len() - 1,
        range: span(prior.bounds()).into(),
    }
}
