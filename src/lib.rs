// The guide's examples need the feature.
#![cfg_attr(any(feature = "serde_json", not(doctest)), doc = include_str!("../docs/rust.md"))]
// The engine's parts are written for the npm package too, and only its bindings use some of them.
#![cfg_attr(not(feature = "internals"), allow(dead_code, unused_imports, reason = "the bindings use them"))]

pub mod check;
pub mod translate;

mod bytecode;
mod cidr;
mod collections;
mod definition;
mod diagnostic;
mod error;
mod explain;
mod explanation;
mod index;
mod input;
mod ir;
mod json;
mod limits;

mod message;
mod meter;
mod nearby;
mod number;
mod outline;
mod pattern;
mod queue;
mod room;
mod row;
mod scan;
mod schema;
mod scratch;
mod selector;
mod set;
mod sort;
mod syntax;
mod text;
mod topic;
mod trial;
mod typos;
mod vm;
mod warnings;
mod words;

pub use definition::{Coercion, Definition};
pub use error::{Error, ErrorKind, Fix, Warning};
pub use explanation::Explanation;
pub use limits::Limits;
pub use message::{Array, AsValue, JsonEvent, Message, Object, Value, WithBody};
pub use queue::{Cause, ConsumerId, Counts, DeadLetter, Delivery, Full, Queue, SendOptions};
pub use scan::JsonError;
pub use selector::{Schema, Selector};
pub use set::SelectorSet;
pub use topic::Protocol;

/// The engine's parts, for this project's own bindings, tests and fuzzers. Any release may change them.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    macro_rules! open {
        ($($module:ident)*) => {$(
            pub mod $module {
                pub use crate::$module::*;
            }
        )*};
    }

    open!(bytecode cidr collections definition diagnostic explain index input ir json limits message number pattern);
    open!(queue room row scan schema text topic vm warnings);

    pub mod translation {
        pub use crate::translate::proof::*;
        pub use crate::translate::sql::write as write_sql;
    }

    pub mod analysis {
        pub use crate::check::analysis::*;
    }
}
