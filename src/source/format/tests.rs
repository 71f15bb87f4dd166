//! Headers of other groups' files, each with the roles that it must be given or its refusal.

use indexmap::IndexMap;

use super::{Header, Layout};
use crate::source::rows::check_plausibility;
use crate::source::{Needs, ReadPlan};
use crate::spec::Role;

const ROWS: usize = 30;

/// The value of a column in one row. See the top of `headers.txt` for the notation.
fn value(template: &str, row: usize) -> String {
    let choices: Vec<&str> = template.split('|').collect();
    choices[row % choices.len()].replace('@', &(1000 + row).to_string())
}

fn describe(layout: &Layout) -> String {
    let plan = ReadPlan::statistics(layout, Needs { frequency: true, sample_size: true });
    let used = layout.columns.iter().filter(|&(role, _)| plan.uses(role, layout));
    let mut words: Vec<String> =
        used.map(|(role, column)| format!("{role}={}", layout.name(column))).collect();
    words.extend(layout.build.iter().map(ToString::to_string));
    words.extend(layout.header.n.map(|n| format!("people:{n}")));
    words.extend((!layout.is_signed).then(|| "unsigned".to_owned()));
    words.extend(layout.undecided.iter().map(|(role, _)| format!("{role}?")));
    format!("{}: {}", layout.format, words.join(" "))
}

fn run(case: &str) -> Result<(), String> {
    let line = |key: &str| case.lines().find_map(|line| line.strip_prefix(key)).map(str::trim);
    let words = |key: &str| line(key).unwrap_or_default().split_whitespace();
    assert_eq!(words("header:").count(), words("row:").count(), "{case}");
    let header = Header {
        names: words("header:").map(|name| name.trim_start_matches('#').to_owned()).collect(),
        sample: (0..ROWS).map(|row| words("row:").map(|it| value(it, row)).collect()).collect(),
        ..Header::default()
    };
    let entry = |word: &str| {
        let (key, name) = word.split_once('=').unwrap();
        (*Role::ALL.iter().find(|role| role.key() == key).unwrap(), name.to_owned())
    };
    let map: IndexMap<Role, String> = words("map:").map(entry).collect();
    let build = line("build:").map(crate::genome::Build::new);
    let layout = Layout::new(header, &map, build.as_ref())
        .and_then(|layout| check_plausibility(&layout).map(|()| layout));
    let got = layout.as_ref().map_or_else(ToString::to_string, describe);
    let is_right = match line("refused:") {
        Some(part) => layout.is_err() && got.contains(part),
        None => Some(got.as_str()) == line("read as:"),
    };
    if is_right { Ok(()) } else { Err(format!("{case}\n     got: {got}")) }
}

#[test]
fn headers_are_read_or_refused() {
    let cases: Vec<&str> =
        include_str!("../../../tests/formats/headers.txt").split("\n\n").skip(1).collect();
    assert!(cases.len() > 60);
    let failures: Vec<String> = cases.iter().filter_map(|case| run(case).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
