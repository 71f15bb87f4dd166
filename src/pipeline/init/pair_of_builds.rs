//! What the genome builds of two files ask of the spec.

use crate::genome::Build;
use crate::per_trait::{PerTrait, Trait};
use crate::source::Layout;

/// The genome builds of a pair's two sources, and what those ask of the spec.
#[derive(Default)]
pub struct PairOfBuilds {
    pub builds: PerTrait<Option<Build>>,
    /// The side that needs a `liftover`.
    pub lifted: Option<Trait>,
    /// Whether positions are all that the files can pair by.
    pub needs_one_build: bool,
}

impl PairOfBuilds {
    /// `is_one_build` is what the rsIDs that the files share show, if they share any.
    pub fn of(layouts: PerTrait<&Layout>, is_one_build: Option<bool>) -> Self {
        let builds = builds(layouts, is_one_build);
        let can_use_rsids = is_one_build.is_some() || layouts.iter().all(|it| it.has_rsids());
        let lifted = match &builds {
            [Some(first), Some(second)] if first != second && !can_use_rsids => {
                // The older build is lifted, and its name sorts first: GRCh37, GRCh38.
                Some(if first.to_string() > second.to_string() { Trait::Two } else { Trait::One })
            }
            _ => None,
        };
        let needs_one_build = !can_use_rsids && layouts.iter().all(|it| it.has_sites());
        Self { builds, lifted, needs_one_build }
    }
}

/// A format's usual build is given up when the rsIDs contradict it, as they do for a lifted copy.
fn builds(layouts: PerTrait<&Layout>, is_one_build: Option<bool>) -> PerTrait<Option<Build>> {
    let likely = layouts.map(|layout| layout.build.clone().or(layout.usual_build.clone()));
    match (&likely, is_one_build) {
        ([Some(first), Some(second)], Some(is_one)) if (first == second) != is_one => {
            layouts.map(|layout| layout.build.clone())
        }
        _ => likely,
    }
}
