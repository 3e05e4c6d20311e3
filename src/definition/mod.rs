//! What a selector was made from. This, and never bytecode, is what gets joined and stored.

mod parse;
mod stored;

pub use parse::{Aids, Parsed, parse};
pub use stored::{STORED_KEYS, Unversioned, Version};

use crate::collections::TextMap;
use crate::input::Cast;
use crate::syntax::{self, Syntax};
use crate::text::{Text, utf16};
use crate::topic::Protocol;
use serde::{Deserialize, Serialize};

/// The source of a selector, with its syntax and options; or a join of several. It is checked when it is compiled.
///
/// Its serde form is the stored format, the same as `Selector.toJSON` in JavaScript. Every later release reads it.
///
/// ```
/// use message_selector::{Coercion, Definition, Limits, Selector};
///
/// let definition = Definition::jms_with_coercion("retries > 3", [("retries", Coercion::Number)]);
/// let stored = serde_json::to_string(&definition)?;
/// assert_eq!(stored, r#"{"version":1,"kind":"jms","source":"retries > 3","coerce":{"retries":"number"}}"#);
///
/// let selector = Selector::compile(serde_json::from_str(&stored)?, Limits::default())?;
/// assert!(selector.matches(&[("retries", "12")]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Definition(Part);

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Leaf(Leaf),
    Join(Junction, Vec<Definition>),
}

/// Source in one syntax.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaf {
    /// Its row in the table of syntaxes.
    pub syntax: &'static Syntax,
    /// Text, or JSON text.
    pub source: Text,
    /// Only those that the syntax takes.
    pub options: Options,
}

/// What can change the meaning of a source.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The headers whose strings are read as another type.
    pub coerce: TextMap<Coercion>,
    /// What a policy reads.
    pub scope: Option<Scope>,
    /// Whose topic pattern it is, and the header that holds the topic.
    pub topic: Option<(Protocol, Text)>,
}

impl Options {
    fn coercing<'a>(coerce: impl IntoIterator<Item = (&'a str, Coercion)>) -> Self {
        Self { coerce: coerce.into_iter().map(|(name, coercion)| (utf16(name), coercion)).collect(), ..Self::default() }
    }
}

/// The type that a header's strings are read as, where all values arrive as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Coercion {
    /// Any string but a decimal number is NULL.
    Number,
    /// Any string but `true` or `false`, in any letter case, is NULL.
    Boolean,
}

impl Coercion {
    pub(crate) fn cast(self) -> Cast {
        match self {
            Self::Number => Cast::Number,
            Self::Boolean => Cast::Boolean,
        }
    }
}

/// What an SNS policy reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scope {
    /// The headers.
    MessageAttributes,
    /// The body.
    MessageBody,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Junction {
    And,
    Or,
    Not,
}

impl Definition {
    fn leaf(syntax: &'static Syntax, source: &str, options: Options) -> Self {
        Self(Part::Leaf(Leaf { syntax, source: utf16(source), options }))
    }

    /// A JMS message selector. Empty text selects every message.
    pub fn jms(text: &str) -> Self {
        jms_units(utf16(text))
    }

    /// A JMS selector that reads these headers as the given types when they arrive as strings.
    pub fn jms_with_coercion<'a>(text: &str, coerce: impl IntoIterator<Item = (&'a str, Coercion)>) -> Self {
        Self::leaf(&syntax::jms::SYNTAX, text, Options::coercing(coerce))
    }

    /// A condition on a nested event, in the language that JavaScript calls `where`.
    pub fn nested(text: &str) -> Self {
        Self::nested_with_coercion(text, [])
    }

    /// The same, reading these of its `$headers` as the given types when they arrive as strings.
    pub fn nested_with_coercion<'a>(text: &str, coerce: impl IntoIterator<Item = (&'a str, Coercion)>) -> Self {
        Self::leaf(&syntax::jms::NESTED_SYNTAX, text, Options::coercing(coerce))
    }

    /// An SNS filter policy on a message's attributes, as JSON text.
    pub fn sns(policy: &str) -> Self {
        Self::sns_with_coercion(policy, [])
    }

    /// The same, reading these attributes as the given types when they arrive as strings.
    pub fn sns_with_coercion<'a>(policy: &str, coerce: impl IntoIterator<Item = (&'a str, Coercion)>) -> Self {
        Self::leaf(
            &syntax::sns::SYNTAX,
            policy,
            Options { scope: Some(Scope::MessageAttributes), ..Options::coercing(coerce) },
        )
    }

    /// An SNS filter policy on a message's body, as JSON text.
    pub fn sns_body(policy: &str) -> Self {
        Self::sns_body_with_coercion(policy, [])
    }

    /// The same, reading the strings at these dotted paths as the given types.
    pub fn sns_body_with_coercion<'a>(policy: &str, coerce: impl IntoIterator<Item = (&'a str, Coercion)>) -> Self {
        Self::leaf(
            &syntax::sns::SYNTAX,
            policy,
            Options { scope: Some(Scope::MessageBody), ..Options::coercing(coerce) },
        )
    }

    /// An EventBridge event pattern, as JSON text.
    pub fn event_pattern(pattern: &str) -> Self {
        Self::leaf(&syntax::eventbridge::SYNTAX, pattern, Options::default())
    }

    /// A Google Pub/Sub subscription filter. The attributes are the headers.
    pub fn pubsub(filter: &str) -> Self {
        Self::leaf(&syntax::pubsub::SYNTAX, filter, Options::default())
    }

    /// A topic pattern, for the topic in this header.
    pub fn topic(protocol: Protocol, pattern: &str, header: &str) -> Self {
        Self::leaf(
            &syntax::topic::SYNTAX,
            pattern,
            Options { topic: Some((protocol, utf16(header))), ..Options::default() },
        )
    }

    /// The arguments of a binding on a RabbitMQ headers exchange, as JSON text.
    pub fn amqp(arguments: &str) -> Self {
        Self::leaf(&syntax::amqp::SYNTAX, arguments, Options::default())
    }
}

/// JMS text that may hold lone surrogates.
pub fn jms_units(source: Text) -> Definition {
    Definition(Part::Leaf(Leaf { syntax: &syntax::jms::SYNTAX, source, options: Options::default() }))
}

/// A leaf with another source, which may hold lone surrogates. A join stays as it is.
pub fn with_source(mut definition: Definition, source: Text) -> Definition {
    if let Definition(Part::Leaf(leaf)) = &mut definition {
        leaf.source = source;
    }
    definition
}

/// A leaf with other coercions, if its syntax takes any. A join stays as it is.
pub fn with_coercions(mut definition: Definition, coerce: TextMap<Coercion>) -> Definition {
    if let Definition(Part::Leaf(leaf)) = &mut definition
        && leaf.syntax.takes_coerce
    {
        leaf.options.coerce = coerce;
    }
    definition
}

/// The name of a leaf's syntax.
pub fn kind_of(Definition(part): &Definition) -> Option<&'static str> {
    if let Part::Leaf(leaf) = part { Some(leaf.syntax.kind) } else { None }
}

/// The AND of some definitions.
pub fn and(parts: Vec<Definition>) -> Definition {
    Definition(Part::Join(Junction::And, parts))
}

/// The OR of some definitions.
pub fn or(parts: Vec<Definition>) -> Definition {
    Definition(Part::Join(Junction::Or, parts))
}

/// The NOT of a definition.
pub fn not(part: Definition) -> Definition {
    Definition(Part::Join(Junction::Not, vec![part]))
}
