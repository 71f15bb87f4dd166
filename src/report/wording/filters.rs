//! The filters that templates have besides Tera's own. None of them formats a probability: a
//! posterior reaches a template only as finished text that includes its range.

use tera::{Kwargs, State, Tera, TeraResult, Value};

use crate::diagnostic::listed;
use crate::report::numbers;

pub fn register(tera: &mut Tera) {
    tera.register_filter("count", |number: u64, _: Kwargs, _: &State<'_>| numbers::count(number));
    tera.register_filter("counted", counted);
    tera.register_filter("typed", |number: f64, _: Kwargs, _: &State<'_>| numbers::typed(number));
    tera.register_filter("threshold", |share: f64, _: Kwargs, _: &State<'_>| {
        format!("{}%", numbers::typed(100.0 * share))
    });
    tera.register_filter("listed", list);
    tera.register_filter("upper_first", upper_first);
}

fn counted(number: u64, arguments: Kwargs, _: &State<'_>) -> TeraResult<String> {
    Ok(match arguments.get::<&str>("plural")? {
        Some(plural) if number != 1 => format!("{} {plural}", numbers::count(number)),
        _ => numbers::counted(number, arguments.must_get::<&str>("noun")?),
    })
}

fn list(items: &[Value], arguments: Kwargs, _: &State<'_>) -> TeraResult<String> {
    let mut names: Vec<String> = items.iter().map(Value::to_string).collect();
    // "And 1 more" would take as much room as the name itself.
    if let Some(most) = arguments.get::<usize>("most")?.filter(|most| names.len() > most + 1) {
        let more = format!("{} more", numbers::count(names.len() - most));
        names.splice(most.., [more]);
    }
    Ok(listed(&names))
}

/// Tera's `capitalize` would put the rest, gene symbols included, in lower case.
fn upper_first(text: &str, _: Kwargs, _: &State<'_>) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
