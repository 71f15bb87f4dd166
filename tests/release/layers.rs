//! Imports point one way, between the modules and among the files of each folder.

use std::collections::{BTreeMap, BTreeSet};

use crate::common::{Project, repository};

/// From the bottom up, as in the book's chapter on the architecture.
const LAYERS: &[&str] = &[
    "ids",
    "phrases",
    "per_trait",
    "diagnostic",
    "parallel",
    "memory",
    "numeric",
    "checksum",
    "remote",
    "genome",
    "resource",
    "text",
    "prior",
    "bayes",
    "sums",
    "sensitivity",
    "spec",
    "results",
    "source",
    "published",
    "cohort",
    "evidence",
    "plan",
    "compare",
    "run",
    "output",
    "audit",
    "calibrate",
    "report",
    "pipeline",
];

/// A module's path from the crate's root.
type Module = Vec<String>;

/// The library's modules, each with its code less comments and tests.
fn modules() -> BTreeMap<Module, String> {
    let mut modules = BTreeMap::new();
    // An absolute path leads out of the project's own folder.
    for (path, bytes) in Project::empty().files(repository("src").to_str().unwrap()) {
        let is_library = !["lib.rs", "main.rs", "cli/"].iter().any(|it| path.starts_with(it));
        if is_library && path.ends_with(".rs") && !path.contains("tests") {
            let name = path.trim_end_matches(".rs").trim_end_matches("/mod");
            let text = String::from_utf8(bytes).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let lines: Vec<&str> = code.lines().filter(|it| !it.trim().starts_with("//")).collect();
            modules.insert(name.split('/').map(str::to_owned).collect(), lines.join("\n"));
        }
    }
    modules
}

/// The paths in a `use` tree such as `a::{b, c::{d, e}}`.
fn expand(tree: &str) -> Vec<Module> {
    let split = |path: &str| -> Module {
        let names = path.split(" as ").next().unwrap().split("::").map(str::trim);
        names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
    };
    let Some((stem, rest)) = tree.split_once('{') else { return vec![split(tree)] };
    let mut depth = 0;
    let is_top_comma = |character: char| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == ',' && depth == 0
    };
    let branches = rest[..rest.rfind('}').unwrap()].split(is_top_comma).flat_map(expand);
    branches.filter(|it| !it.is_empty()).map(|branch| [split(stem), branch].concat()).collect()
}

/// What a module's `use` lines name, as paths from the crate's root.
fn imports(module: &Module, code: &str) -> Vec<Module> {
    let mut paths = Vec::new();
    let plain = format!("\n{code}").replace("\npub(crate) ", "\n").replace("\npub ", "\n");
    for rest in plain.replace("\npub(super) ", "\n").split("\nuse ").skip(1) {
        let (statement, _) = rest.split_once(';').unwrap();
        for path in expand(statement) {
            let mut full = module.clone();
            for name in path {
                match name.as_str() {
                    "crate" => full.clear(),
                    "super" => _ = full.pop(),
                    "self" => {}
                    _ => full.push(name),
                }
            }
            paths.push(full);
        }
    }
    paths
}

/// The module that declares what a path names, following re-exports.
fn home(path: &Module, all: &BTreeMap<Module, String>) -> Module {
    let length = (1..=path.len()).rev().find(|&it| all.contains_key(&path[..it])).unwrap_or(0);
    let module = path[..length].to_vec();
    let (Some(name), Some(code)) = (path.get(length), all.get(&module)) else { return module };
    let is_from_child =
        |it: &Module| it.last() == Some(name) && it.starts_with(&module) && it.len() > length + 1;
    match imports(&module, code).into_iter().find(is_from_child) {
        Some(inner) if all.contains_key(&inner[..=length]) => home(&inner, all),
        _ => module,
    }
}

#[test]
fn no_module_imports_from_above_it() {
    let layer = |path: &str| {
        let name = path.split(|it: char| !it.is_ascii_lowercase() && it != '_').next();
        LAYERS.iter().position(|layer| Some(*layer) == name)
    };
    for (module, code) in modules() {
        let own = layer(&module[0]).unwrap_or_else(|| panic!("{module:?} is in no layer"));
        for imported in code.split("crate::").skip(1).filter_map(layer) {
            assert!(imported <= own, "{} imports {}", module.join("::"), LAYERS[imported]);
        }
    }
}

#[test]
fn the_parts_of_a_folder_import_each_other_in_no_ring() {
    let all = modules();
    // An import counts between the two parts of the innermost folder that holds both of its ends.
    let mut needs: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (module, code) in &all {
        for target in imports(module, code).iter().map(|path| home(path, &all)) {
            if let Some(fork) = module.iter().zip(&target).position(|(own, its)| own != its) {
                let [from, to] = [module, &target].map(|path| path[..=fork].join("::"));
                needs.entry(from).or_default().insert(to);
            }
        }
    }
    assert!(needs["run::driver"].contains("run::batch"));
    // Whatever is in no ring can be peeled off from one end or the other.
    loop {
        let before = needs.clone();
        let is_needed = |part: &String| before.values().any(|theirs| theirs.contains(part));
        needs.values_mut().for_each(|own| own.retain(|part| before.contains_key(part)));
        needs.retain(|part, own| !own.is_empty() && is_needed(part));
        if needs == before {
            break;
        }
    }
    assert!(needs.is_empty(), "these import each other in a ring: {needs:#?}");
}

#[test]
fn no_two_types_share_a_name() {
    let mut homes: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (module, code) in modules() {
        for line in code.lines() {
            let mut words = line.split([' ', '<', '(', ':', ';']);
            let is_declaration = line.starts_with(|it: char| it.is_ascii_lowercase())
                && words.any(|word| ["struct", "enum", "trait", "type"].contains(&word));
            if let Some(name) = words.next().filter(|_| is_declaration) {
                homes.entry(name.to_owned()).or_default().push(module.join("::"));
            }
        }
    }
    assert_eq!(homes["Sensitivity"].len(), 1);
    homes.retain(|_, modules| modules.len() > 1);
    assert!(homes.is_empty(), "{homes:#?}");
}
