//! Column names that state a genome build, such as `pos_b38`.

use super::assign::Assigner;
use super::names::usual_role;
use crate::genome::Build;
use crate::spec::Role::{self, *};

const BUILD_LABELS: [&str; 12] = [
    "hg19b37", "hg38b38", "grch37", "grch38", "build37", "build38", "hg18", "hg19", "hg38", "b36",
    "b37", "b38",
];
const ROLES_WITH_A_BUILD: [Role; 3] = [Chromosome, Position, Id];

struct NameWithBuild {
    column: usize,
    role: Role,
    /// The name without the build.
    stem: String,
    build: Build,
}

impl NameWithBuild {
    fn parse(column: usize, name: &str) -> Option<Self> {
        BUILD_LABELS.iter().find_map(|label| {
            let stem = name.strip_suffix(label).or_else(|| name.strip_prefix(label))?;
            let role = usual_role(stem).filter(|role| ROLES_WITH_A_BUILD.contains(role))?;
            let build = Build::human(label.trim_start_matches("build"))?;
            Some(Self { column, role, stem: stem.to_owned(), build })
        })
    }
}

impl Assigner<'_> {
    /// Reads `pos_b38` as `pos`, and returns each column whose name states a build, with that build.
    /// Of columns for two builds, only the `declared` one's are read.
    pub fn strip_builds(&mut self, declared: Option<&Build>) -> Vec<(usize, Build)> {
        let names = self.names.iter().enumerate();
        let found = Vec::from_iter(names.filter_map(|(at, name)| NameWithBuild::parse(at, name)));
        for role in ROLES_WITH_A_BUILD {
            let mut labelled = Vec::from_iter(found.iter().filter(|it| it.role == role));
            let is_plain = |name: &String| role != Id && usual_role(name) == Some(role);
            if labelled.iter().any(|it| Some(&it.build) == declared) {
                labelled.retain(|it| Some(&it.build) == declared);
                for name in self.names.iter_mut().filter(|name| is_plain(name)) {
                    name.clear();
                }
            } else if self.names.iter().any(is_plain) || (role == Id && labelled.len() > 1) {
                continue;
            }
            for name in labelled {
                self.names[name.column].clone_from(&name.stem);
            }
        }
        found.into_iter().map(|it| (it.column, it.build)).collect()
    }
}
