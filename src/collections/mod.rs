//! The containers that the index and the queue are built from. Their items refer to each other by typed ids.

mod buffer;
mod chains;
mod few;
mod marks;
mod ordered;
mod patches;
mod ranked;
mod slab;
pub(crate) mod table;
mod text_map;

pub use buffer::Buffer;
pub use chains::Chains;
pub use few::Few;
pub use marks::Marks;
pub use ordered::Ordered;
pub use patches::{Kept, Patches, Words};
pub use ranked::Ranked;
pub use slab::Slab;
pub use text_map::TextMap;

/// A small number that names one kind of thing.
pub trait Id: Copy + Eq {
    /// The id of nothing.
    const NONE: Self;

    /// The id with this number.
    fn from_raw(number: u32) -> Self;

    /// Its number.
    fn raw(self) -> u32;

    /// Its number, as a position in a list.
    #[inline(always)]
    fn index(self) -> usize {
        self.raw() as usize
    }

    /// Itself, unless it is [`Self::NONE`].
    #[inline(always)]
    fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

/// Declares a type of [`Id`], whose default is `NONE`.
macro_rules! id_type {
    ($(#[$doc:meta])* $visibility:vis $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        $visibility struct $name(u32);

        impl $crate::collections::Id for $name {
            const NONE: Self = Self(u32::MAX);

            #[inline(always)]
            fn from_raw(number: u32) -> Self {
                Self(number)
            }

            #[inline(always)]
            fn raw(self) -> u32 {
                self.0
            }
        }

        impl Default for $name {
            fn default() -> Self {
                $crate::collections::Id::NONE
            }
        }
    };
}
pub(crate) use id_type;
