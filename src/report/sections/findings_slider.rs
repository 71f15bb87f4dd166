//! The slider under the table of findings, which moves p12 for all of them at once. The page only
//! looks up what is computed here.

use serde_json::{Value, json};

use crate::report::document::{Block, FindingsSlider};
use crate::report::numbers::{self, count, percent, typed};
use crate::report::subject::Subject;
use crate::report::{Request, grid};

/// `rows` are those of the table, in its order.
pub fn block(request: &Request<'_>, rows: &[Subject<'_>]) -> Option<Block> {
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
    let [low, high] = prior.bounds();
    Some(Block::FindingsSlider(FindingsSlider {
        data: json!({"steps": steps, "rows": of_rows}).to_string(),
        last: values.len() - 1,
        marks: [low, prior.value(), high].map(|p12| values.partition_point(|&it| it < p12)),
        range: numbers::span(prior.bounds()).into(),
        row_count: count(rows.len()),
        pairs_differ: shared_priors.is_none(),
    }))
}
