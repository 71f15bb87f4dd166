//! Bounds on what evaluating a narrative may cost. [`super::prepare`] writes the calls to them.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tera::{Error, Kwargs, State, Tera, TeraResult, Value};

use super::placeholder::{TOO_LONG, stands_for};
use crate::report::numbers::count;

const MOST_TURNS: usize = 100_000;
const LARGEST_VALUE: usize = 2 << 20;
/// Over every assignment and every turn of a loop.
const MOST_KEPT: usize = 128 << 20;
/// Placeholders for the rows of long lists, which take no more room than a number.
const MOST_PLACEHOLDERS: usize = 10_000_000;
const DEEPEST_VALUE: usize = 32;
pub const LARGEST_OUTPUT: usize = 4 << 20;
/// A last resort: no narrative within the other limits needs a tenth of it, unless it is made to.
const LONGEST: Duration = Duration::from_secs(10);

/// Starts the counts afresh.
pub fn register(tera: &mut Tera) {
    let started = Instant::now();
    let check = move |value: &Value| {
        if started.elapsed() > LONGEST {
            return Err(past(format!("{} seconds", LONGEST.as_secs())));
        }
        size(value)
    };
    tera.register_filter("checked", move |value: &Value, _: Kwargs, _: &State<'_>| {
        check(value).map(|_| value.clone())
    });
    // For the filters that look inside a list's items.
    tera.register_filter("checked_whole", move |value: &Value, _: Kwargs, _: &State<'_>| {
        if value.as_array().into_iter().flatten().any(|item| stands_for(item).is_some()) {
            return Err(Error::message(TOO_LONG));
        }
        check(value).map(|_| value.clone())
    });
    let (turns, kept) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
    for (name, step) in [("kept", 0), ("turn", 1)] {
        let (turns, kept) = (turns.clone(), kept.clone());
        tera.register_filter(name, move |value: &Value, _: Kwargs, _: &State<'_>| {
            if turns.fetch_add(step, Relaxed) + step > MOST_TURNS {
                return Err(past(format!("{} turns of its loops", count(MOST_TURNS))));
            }
            if kept.fetch_add(check(value)?, Relaxed) > MOST_KEPT {
                return Err(past(format!("{} MiB assigned to variables", MOST_KEPT >> 20)));
            }
            Ok(true)
        });
    }
    // Tera's own versions of these three can make a value far larger than their arguments.
    tera.register_filter("replace", |text: &str, arguments: Kwargs, _: &State<'_>| {
        let (from, to) = (arguments.must_get::<&str>("from")?, arguments.must_get::<&str>("to")?);
        within(text.matches(from).count().saturating_mul(to.len())).map(|_| text.replace(from, to))
    });
    tera.register_filter("join", |items: &[Value], arguments: Kwargs, _: &State<'_>| {
        let separator = arguments.get::<&str>("sep")?.unwrap_or_default();
        within(items.len().saturating_mul(separator.len()))?;
        TeraResult::Ok(items.iter().map(Value::to_string).collect::<Vec<_>>().join(separator))
    });
    tera.register_filter("indent", |_: &Value, _: Kwargs, _: &State<'_>| -> TeraResult<bool> {
        Err(Error::message(
            "a narrative cannot use `indent`: a value is always printed on one line",
        ))
    });
}

fn past(limit: String) -> Error {
    Error::message(format!("the narrative is past the limit of {limit}"))
}

fn within(bytes: usize) -> TeraResult<usize> {
    if bytes > LARGEST_VALUE {
        Err(past(format!("{} MiB in one value", LARGEST_VALUE >> 20)))
    } else {
        Ok(bytes)
    }
}

/// About its size when printed. It stops as soon as that is too large.
fn size(value: &Value) -> TeraResult<usize> {
    let (mut bytes, mut placeholders, mut open) = (0, 0, vec![(value, 0)]);
    while let Some((value, depth)) = open.pop() {
        if stands_for(value).is_some() {
            placeholders += 1;
            if placeholders > MOST_PLACEHOLDERS {
                return Err(past(format!("{} rows in one value", count(MOST_PLACEHOLDERS))));
            }
            continue;
        }
        if depth > DEEPEST_VALUE {
            return Err(past(format!("{DEEPEST_VALUE} lists inside one another")));
        }
        bytes += 8 + value.as_str().map_or(0, str::len);
        for item in value.as_array().into_iter().flatten() {
            open.push((item, depth + 1));
        }
        for (key, item) in value.as_map().into_iter().flatten() {
            bytes += key.as_str().map_or(0, str::len);
            open.push((item, depth + 1));
        }
        within(bytes)?;
    }
    Ok(bytes + 8 * placeholders)
}

/// Collects the output, up to its limit.
#[derive(Default)]
pub struct LimitedOutput(pub Vec<u8>);

impl Write for LimitedOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > LARGEST_OUTPUT {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
