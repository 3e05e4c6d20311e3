//! Events, whose places are not independent: `a` cannot be both a number and an object.
//!
//! Every place on the way to one that is read has a variable too. *Facts* tie them together: a member is there only if
//! its parent is an object, and under a schema, some one of its choices allows all of an object's members at once.
//! Every valid event gives an assignment that meets the facts, so a proof that assumes them holds.
//!
//! ```text
//! ANY x IN a SATISFIES x.n > 1 END    is    a is an array, and (slot 0 is there and its n > 1, or slot 1 …)
//! ```
//!
//! - An array has a *slot* for each quantifier over it. One item decides each of those, so whatever they come to on a
//!   real array, they come to on that many of its items.
//! - A *view* is what LOWER, LENGTH or a TIMESTAMP makes of a string that is none of the constants. It varies freely.
//! - A policy also finds `a.b` under a key with that dot, and through arrays. Where the schema does not describe those
//!   ways, one place *elsewhere* holds all that they lead to.
//! - What is too large for this, or multiplies, is a *guess*, which may take any truth.
//!
//! These admit more than events can do, so an assignment may have no event. Each witness is therefore built against the
//! schema, and then replayed.

mod build;
mod expand;
mod facts;
mod fill;
mod together;
mod tree;
mod ways;

pub use build::{Builder, STYLES, Style};
pub use expand::Expansion;
pub use facts::{Fact, Facts};
pub use fill::Filler;
pub use tree::{Roots, Tree};
