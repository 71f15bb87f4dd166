use crate::common::{Project, repository};

#[test]
fn each_bundled_example_is_whole_and_builds() {
    for name in ["worked-example", "simulated", "tissues", "two-signals", "cohort", "amended"] {
        let project = Project::empty();
        project.succeed(&format!("example {name} copy"));
        for (file, bytes) in project.files("copy") {
            assert!(
                std::fs::read(repository(&format!("analyses/{name}/{file}"))).unwrap() == bytes,
                "{name}/{file}"
            );
        }
        project.succeed("build copy/analysis.yaml");
        assert!(project.read("copy/report/report.html").contains("H4"), "{name}");
    }
}

#[test]
fn an_example_overwrites_nothing() {
    let project = Project::empty();
    project.write("mine/expression.tsv.gz", "my data");
    assert!(project.refuse("example simulated mine").contains("expression.tsv.gz"));
    assert_eq!(project.files("mine").into_values().collect::<Vec<_>>(), [b"my data"]);
}

#[test]
fn completions_and_the_manual_know_every_command() {
    let project = Project::empty();
    for text in [project.succeed("completions zsh"), project.succeed("man")] {
        assert!(["calibrate", "merge", "figures", "reason"].iter().all(|word| text.contains(word)));
    }
}

#[test]
fn bad_usage_exits_with_two() {
    for arguments in [
        "",
        "build",
        "build a.yaml --format pptx",
        "build a.yaml --shard 3/2 --out x",
        "build a.yaml --threads 0",
    ] {
        assert_eq!(Project::empty().run(arguments).status.code(), Some(2), "{arguments}");
    }
}
