//! The places of sources, pairs and loci in their lists. Each has its own type, so that one
//! cannot be passed for another.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

macro_rules! id {
    ($(#[$documentation:meta])* $name:ident) => {
        $(#[$documentation])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub(crate) usize);

        impl $name {
            /// The first `count` of them, in order.
            pub(crate) fn all(count: usize) -> impl Iterator<Item = Self> + Clone {
                (0..count).map(Self)
            }
        }

        id!(@index $name, [T]);
        id!(@index $name, Vec<T>);
    };
    (@index $name:ident, $list:ty) => {
        impl<T> Index<$name> for $list {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self[id.0]
            }
        }

        impl<T> IndexMut<$name> for $list {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.0]
            }
        }
    };
}

id! {
    /// One of the analysis's sources.
    SourceId
}

id! {
    /// One of the analysis's pairs of sources.
    PairId
}

id! {
    /// One of the loci, after each entry of the spec's `loci` has been placed on the genome.
    LocusId
}
