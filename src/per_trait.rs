//! The two traits of a comparison.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// One side of a pair: the trait whose prior is p1, or the one whose prior is p2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Trait {
    /// The first source of the pair.
    One,
    /// The second source of the pair.
    Two,
}

/// A value for each trait, indexed by [`Trait`].
pub type PerTrait<T> = [T; 2];

impl Trait {
    /// Both traits, in order.
    pub const BOTH: PerTrait<Self> = [Self::One, Self::Two];

    /// The trait that this one is compared with.
    pub fn other(self) -> Self {
        match self {
            Self::One => Self::Two,
            Self::Two => Self::One,
        }
    }

    /// 1 or 2, as in the names of columns.
    pub fn number(self) -> usize {
        self as usize + 1
    }
}

/// `trait 1` or `trait 2`.
impl fmt::Display for Trait {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(["trait 1", "trait 2"][*self])
    }
}

/// Puts names in place of the words `trait 1` and `trait 2`, with which notes are written.
pub(crate) fn name_traits(clause: &str, names: PerTrait<&str>) -> String {
    let mut parts = clause.split("trait ");
    let mut named = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_at_checked(1) {
            Some(("1", rest)) => named.extend([names[Trait::One], rest]),
            Some(("2", rest)) => named.extend([names[Trait::Two], rest]),
            _ => named.extend(["trait ", part]),
        }
    }
    named
}

impl<T> Index<Trait> for PerTrait<T> {
    type Output = T;

    #[inline]
    fn index(&self, side: Trait) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Trait> for PerTrait<T> {
    #[inline]
    fn index_mut(&mut self, side: Trait) -> &mut T {
        &mut self[side as usize]
    }
}
