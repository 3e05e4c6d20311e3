//! What a check tells a Rust program.

use super::Witness;
use crate::Warning;

/// Whether a property holds of every valid message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It does.
    Proved,
    /// It does not, and a witness shows that.
    Refuted,
    /// The steps ran out, or the selectors go beyond what is decided exactly. The text says which.
    Undecided(String),
}

/// What [`check`](super::check()) finds. `Name` is whatever the selectors were given under.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report<Name> {
    /// All that is required is proved, and no selector is [`unreachable`](Self::unreachable) or
    /// [`undecided`](Self::undecided).
    pub ok: bool,
    /// The headers that the selectors read, in order of first mention.
    pub names: Vec<String>,
    /// Whether some selector takes every valid message.
    pub coverage: Verdict,
    /// The plain gaps, or one odd one if there are none. So check again after closing them.
    pub gaps: Vec<Gap>,
    /// Whether at most one selector takes each.
    pub exclusivity: Verdict,
    /// One for each pair that overlaps.
    pub overlaps: Vec<Overlap<Name>>,
    /// The selectors that are proved to take no valid message.
    pub unreachable: Vec<Name>,
    /// The selectors for which there is neither that proof nor a message that they take.
    pub undecided: Option<Undecided<Name>>,
    /// Each selector's own, and then those about the schema.
    pub warnings: Vec<NamedWarning<Name>>,
}

/// Messages that no selector takes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gap {
    /// One of them.
    pub witness: Witness,
    /// JMS text that takes the witness and nothing that a selector does, where JMS can say it.
    pub selector: Option<String>,
    /// Among selectors of another syntax: one in that, which takes the witness and is proved to overlap none of them.
    pub cover: Option<(crate::translate::Target, String)>,
}

/// Two selectors that take the same message.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Overlap<Name> {
    /// In the order that they were given.
    pub names: [Name; 2],
    /// The message.
    pub witness: Witness,
}

/// Selectors that may or may not be reachable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Undecided<Name> {
    /// In the order that they were given.
    pub names: Vec<Name>,
    /// Why the first is undecided.
    pub reason: String,
}

/// A warning, with the selector that it is about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedWarning<Name> {
    /// `None` if it is about the schema.
    pub name: Option<Name>,
    /// Its span is in that selector's source.
    pub warning: Warning,
}

/// What [`compare`](super::compare()) finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// What `after` is to `before`.
    pub relation: Relation,
    /// A message that only `before` takes.
    pub lost: Option<Witness>,
    /// A message that only `after` takes.
    pub gained: Option<Witness>,
    /// The relation is by this crate's rules. These say, among other things, where a broker's differ.
    pub warnings: Vec<NamedWarning<Side>>,
}

/// What one selector is to another, by the valid messages that they take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Relation {
    /// It takes the same.
    Equivalent,
    /// It loses some, and gains none.
    Narrower,
    /// It gains some, and loses none.
    Wider,
    /// It both loses and gains.
    Different,
    /// It is not known whether it loses any, or whether it gains any.
    #[non_exhaustive]
    Undecided {
        /// Those of the other four that have not been ruled out.
        possible: Vec<Relation>,
        /// What is known, and why no more is.
        reason: String,
    },
}

/// One of the two selectors of a [`Comparison`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The first.
    Before,
    /// The second.
    After,
}
