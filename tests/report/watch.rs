//! `--watch` and `--open`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::common::Project;
use crate::report::studies::{H4, narrated};

/// Ends the watch even when an assertion fails.
struct Watch(Child);

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_watch_rebuilds_on_save_and_outlives_a_mistake() {
    let project = narrated("First draft.");
    let mut watch = Watch(
        project.command("build analysis.yaml --watch").stderr(Stdio::piped()).spawn().unwrap(),
    );
    let mut lines = BufReader::new(watch.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut next_build =
        || lines.by_ref().take_while(|line| !line.starts_with("watching")).collect::<String>();
    assert!(next_build().contains("wrote"));
    project.write("narrative.md", "{{ typo }}");
    assert!(next_build().contains("nothing called `typo`"));
    assert!(project.read("report/report.md").contains("First draft."));
    project.write("narrative.md", "Now {{ result().h4 }}");
    assert!(next_build().contains("wrote"));
    assert!(project.read("report/report.md").contains(&format!("Now {H4}")));
}

#[test]
fn a_watch_sees_each_file_of_a_set_of_genotypes() {
    let project = Project::empty();
    project.succeed("example cohort .");
    let command = "build analysis.yaml --format tsv --watch";
    let mut watch = Watch(project.command(command).stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(watch.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut next_build =
        || lines.by_ref().take_while(|line| !line.starts_with("watching")).collect::<String>();
    assert!(next_build().contains("wrote"));
    let bed = project.files("data").into_keys().find(|name| name.ends_with(".bed")).unwrap();
    project.write(&format!("data/{bed}"), "no longer genotypes");
    assert!(next_build().contains(&bed));
}

#[cfg(unix)]
#[test]
fn the_page_is_handed_to_the_users_browser() {
    let project = narrated("");
    project.write("browser", "#!/bin/sh\necho \"$1\" > opening && mv opening opened\n");
    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(project.path("browser"), executable).unwrap();
    let mut build = project.command("build analysis.yaml --open");
    assert!(build.env("BROWSER", project.path("browser")).output().unwrap().status.success());
    // The build does not wait for the browser.
    for _ in 0..1_000 {
        if !project.path("opened").exists() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }
    let page = project.path("report/report.html").canonicalize().unwrap();
    assert_eq!(project.read("opened").trim(), page.to_str().unwrap());
}
