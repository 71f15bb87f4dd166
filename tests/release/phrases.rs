//! The phrases in `templates/phrases` and their uses in the code agree, even those that few studies reach.

use std::collections::{BTreeMap, BTreeSet};

use crate::common::{Project, repository};

fn texts(folder: &str) -> Vec<String> {
    // An absolute path leads out of the project's own folder.
    let files = Project::empty().files(repository(folder).to_str().unwrap());
    let others = files.into_iter().filter(|(path, _)| path != "phrases.rs");
    others.map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned()).collect()
}

/// What stands between a call's parentheses, given the code after the opening one.
fn arguments(code: &str) -> &str {
    let mut depth = 1;
    let end = code.find(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0
    });
    &code[..end.unwrap()]
}

#[test]
fn every_phrase_is_used_and_every_blank_is_filled() {
    let (files, mut phrases) = (texts("templates/phrases"), BTreeMap::new());
    for line in files.iter().flat_map(|file| file.lines()) {
        if !line.is_empty() && !line.starts_with('#') {
            let (name, words) = line.split_once(" = ").unwrap_or_else(|| panic!("no name: {line}"));
            assert!(phrases.insert(name, words).is_none(), "{name} is there twice");
        }
    }
    let mut unused: BTreeSet<&str> = phrases.keys().copied().collect();
    for code in texts("src") {
        for (at, opening) in code.match_indices("phrase!(") {
            let call = arguments(&code[at + opening.len()..]);
            let (name, values) = call.trim_start()[1..].split_once('"').unwrap();
            let words = phrases.get(name).unwrap_or_else(|| panic!("no phrase is called {name}"));
            unused.remove(name);
            let given: Vec<&str> =
                values.split(',').skip(1).map(|it| it.split('=').next().unwrap().trim()).collect();
            for opened in words.split('{').skip(1) {
                let (blank, _) = opened.split_once('}').unwrap();
                // A phrase without blanks may quote YAML, such as `{se: none}`.
                let is_quoted_yaml = given.is_empty() && blank.contains(':');
                assert!(
                    is_quoted_yaml || given.contains(&blank),
                    "nothing fills {blank} in {name}"
                );
            }
        }
    }
    assert!(unused.is_empty(), "nothing uses {unused:?}");
}
