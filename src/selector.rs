//! The front door: one compiled selector.

use crate::bytecode::{self, write_inputs};
use crate::definition::{self, Aids, Definition, Parsed};
use crate::error::{Error, Offsets, Warning};
use crate::explanation::Explanation;
use crate::input::Source;
use crate::limits::{self, Limits};
use crate::message::{JsonEvent, Lister, Message, Solo};
use crate::room::unlimited;
use crate::row::Row;
use crate::scan::JsonError;
use crate::scratch::with_scratch;
use crate::text::{Text, utf16};
use crate::topic::Protocol;
use crate::warnings::{Linter, USUAL_STEPS, warnings};
use crate::{schema, vm};
use std::cell::Cell;

use std::fmt;
use std::sync::Arc;

/// A compiled condition. It never changes, is cheap to clone, and can be shared among threads.
///
/// ```
/// use message_selector::Selector;
///
/// let urgent = Selector::jms("priority > 5")?;
/// let report = Selector::amqp(r#"{"x-match": "all", "type": "report"}"#)?;
/// let either = Selector::or([&urgent, &report])?;
///
/// assert!(either.matches(&[("type", "report")]));
/// assert_eq!(urgent.evaluate(&[("type", "report")]), None); // UNKNOWN, as there is no priority
/// # Ok::<(), message_selector::Error>(())
/// ```
#[derive(Clone)]
pub struct Selector(Arc<Compiled>);

struct Compiled {
    definition: Definition,
    limits: Limits,
    source: String,
    parsed: Parsed,
    solo: Solo,
}

/// The valid messages' headers, or the valid events, as a JSON Schema. It adds warnings to a selector, and narrows what
/// [`check`](crate::check) must consider. It changes no match, and validates no message.
#[derive(Clone, Debug)]
pub struct Schema(pub(crate) Arc<schema::Schema>);

impl Schema {
    /// Reads a schema of the headers from JSON text. A constraint that is not understood allows anything, and gives a
    /// warning.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Self::read(text, Source::Headers)
    }

    /// Reads a schema of the event or the body, with its nested objects and arrays.
    pub fn of_events(text: &str) -> Result<Self, Error> {
        Self::read(text, Source::Event)
    }

    fn read(text: &str, describes: Source) -> Result<Self, Error> {
        let source = utf16(text);
        schema::Schema::read(&source, describes)
            .map(|schema| Self(schema.into()))
            .map_err(|error| Error::new(*error.diagnostic, &source))
    }
}

thread_local! {
    static SCRATCH: Cell<Lister> = Cell::default();
}

impl Selector {
    /// Compiles a JMS message selector, under the default limits. Empty text selects every message.
    pub fn jms(text: &str) -> Result<Self, Error> {
        Self::compile(Definition::jms(text), Limits::default())
    }

    /// Compiles a condition on a nested event: the language that JavaScript calls `where`. The event is the message's
    /// body if it has one, and otherwise its headers.
    ///
    /// ```
    /// use message_selector::Selector;
    ///
    /// let bugs = Selector::nested("pull_request.base.ref = 'main' AND 'bug' IN pull_request.labels[*].name")?;
    /// let event = br#"{"pull_request": {"base": {"ref": "main"}, "labels": [{"name": "bug"}]}}"#;
    /// assert!(bugs.matches_json(event)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn nested(text: &str) -> Result<Self, Error> {
        Self::compile(Definition::nested(text), Limits::default())
    }

    /// Compiles an SNS filter policy on a message's attributes, from JSON text.
    pub fn sns(policy: &str) -> Result<Self, Error> {
        Self::compile(Definition::sns(policy), Limits::default())
    }

    /// Compiles an SNS filter policy on a message's body, from JSON text. It is UNKNOWN for a message with none.
    pub fn sns_body(policy: &str) -> Result<Self, Error> {
        Self::compile(Definition::sns_body(policy), Limits::default())
    }

    /// Compiles the arguments of a binding on a RabbitMQ headers exchange, from JSON text.
    pub fn amqp(arguments: &str) -> Result<Self, Error> {
        Self::compile(Definition::amqp(arguments), Limits::default())
    }

    /// Compiles an EventBridge event pattern, from JSON text. It reads the event, as [`Self::nested`] does.
    ///
    /// ```
    /// use message_selector::Selector;
    ///
    /// let large = Selector::event_pattern(r#"{"detail": {"lines": {"sku": ["a"], "count": [{"numeric": [">", 9]}]}}}"#)?;
    /// assert!(large.matches_json(br#"{"detail": {"lines": [{"sku": "a", "count": 10}]}}"#)?);
    /// assert!(!large.matches_json(br#"{"detail": {"lines": [{"sku": "a"}, {"count": 10}]}}"#)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn event_pattern(pattern: &str) -> Result<Self, Error> {
        Self::compile(Definition::event_pattern(pattern), Limits::default())
    }

    /// Compiles a Google Pub/Sub subscription filter. The attributes are the headers.
    pub fn pubsub(filter: &str) -> Result<Self, Error> {
        Self::compile(Definition::pubsub(filter), Limits::default())
    }

    /// Compiles a topic pattern, for the header `topic`. [`Definition::topic`] takes any header.
    ///
    /// ```
    /// use message_selector::{Protocol, Selector};
    ///
    /// let kitchens = Selector::topic(Protocol::Mqtt, "+/kitchen/#")?;
    /// assert!(kitchens.matches(&[("topic", "home/kitchen/oven")]));
    /// # Ok::<(), message_selector::Error>(())
    /// ```
    pub fn topic(protocol: Protocol, pattern: &str) -> Result<Self, Error> {
        Self::compile(Definition::topic(protocol, pattern, "topic"), Limits::default())
    }

    /// Compiles any definition, such as one that was stored.
    pub fn compile(definition: Definition, limits: Limits) -> Result<Self, Error> {
        let parsed = definition::parse(&definition, limits, Aids::default())
            .map_err(|(error, source)| Error::new(*error, &source))?;
        let condition = &parsed.condition;
        let needs = bytecode::needs(&condition.root, &condition.inputs);
        let mut inputs = Vec::new();
        write_inputs(condition.inputs.iter().zip(needs.iter().map(|need| need.reach)), &mut inputs);
        let solo = unlimited(|room| Solo::new(&bytecode::emit(&condition.root, &needs), &inputs, room));
        let source = String::from_utf16_lossy(&parsed.source);
        Ok(Self(Arc::new(Compiled { definition, limits, source, parsed, solo })))
    }

    /// TRUE when every part is. Each part was parsed alone, so a client's text cannot escape a server's rule.
    ///
    /// It fails if the whole is past the default limits, and past the widest that a part was compiled under.
    pub fn and<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Result<Self, Error> {
        Self::join(definition::and, parts.into_iter().collect())
    }

    /// TRUE when any part is. It fails as [`Self::and`] does.
    pub fn or<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Result<Self, Error> {
        Self::join(definition::or, parts.into_iter().collect())
    }

    /// Keeps UNKNOWN, so a message can miss both a selector and its NOT. It fails as [`Self::and`] does.
    pub fn not(part: &Self) -> Result<Self, Error> {
        Self::compile(definition::not(part.definition().clone()), limits::for_join([part.0.limits]))
    }

    fn join(combine: fn(Vec<Definition>) -> Definition, parts: Vec<&Self>) -> Result<Self, Error> {
        let definition = combine(parts.iter().map(|part| part.definition().clone()).collect());
        Self::compile(definition, limits::for_join(parts.iter().map(|part| part.0.limits)))
    }

    /// Whether the condition is TRUE of a message.
    pub fn matches(&self, message: &(impl Message + ?Sized)) -> bool {
        self.run(&message, vm::matches)
    }

    /// The condition's three-valued result: `None` is UNKNOWN.
    pub fn evaluate(&self, message: &(impl Message + ?Sized)) -> Option<bool> {
        self.run(&message, vm::evaluate)
    }

    /// Whether the condition is TRUE of one JSON object in UTF-8, which is its own headers and its own body. The text is
    /// checked and matched in one pass, and is not parsed into a tree.
    pub fn matches_json(&self, json: &[u8]) -> Result<bool, JsonError> {
        let Solo { columns, program, .. } = &self.0.solo;
        with_scratch(&SCRATCH, |lister| {
            Ok(vm::matches(program, &lister.try_load(columns, &JsonEvent::unchecked(json))?.row))
        })
    }

    fn run<R>(&self, message: &dyn Message, run: fn(&[u32], &Row) -> R) -> R {
        let Solo { columns, program, .. } = &self.0.solo;
        with_scratch(&SCRATCH, |lister| run(program, &lister.load(columns, message).row))
    }

    /// Every clause's result, with the reason for each miss. Its own result is always that of [`Self::evaluate`].
    ///
    /// ```
    /// # use message_selector::Selector;
    /// let large = Selector::jms("region = 'EU' AND total > 100")?;
    /// let why = large.explain(&[("region", "EU"), ("total", "250")]);
    /// assert_eq!(why.children[1].reason.as_deref(), Some("total is the string '250', not a number"));
    /// # Ok::<(), message_selector::Error>(())
    /// ```
    pub fn explain(&self, message: &(impl Message + ?Sized)) -> Explanation<'_> {
        Explanation::new(&self.0.parsed, self.source(), &message)
    }

    /// What is valid but suspect, in the order of the source. A schema adds misspelt names and impossible values: one of
    /// the headers or one of the event, whichever it was read as.
    pub fn warnings(&self, schema: Option<&Schema>) -> Vec<Warning> {
        let mut linter = schema.map(|schema| Linter::new(vec![&schema.0], USUAL_STEPS));
        let offsets = Offsets::new(self.source());
        warnings(&self.linted(), linter.as_mut()).into_iter().map(|warning| offsets.warning(warning)).collect()
    }

    /// The headers that it reads, in order of first mention. Paths in the body are not among them.
    pub fn names(&self) -> Vec<String> {
        strings(self.0.parsed.places(Source::Headers))
    }

    /// Every place in the event or the body that it reads, spelt as for [`Self::nested`], in order of first mention.
    pub fn paths(&self) -> Vec<String> {
        strings(self.0.parsed.places(Source::Event))
    }

    /// The text that it was compiled from. A join shows its parts in brackets.
    pub fn source(&self) -> &str {
        &self.0.source
    }

    /// What it was compiled from, which is what to store.
    pub fn definition(&self) -> &Definition {
        &self.0.definition
    }

    pub(crate) fn parsed(&self) -> &Parsed {
        &self.0.parsed
    }

    /// Parsed again, with the warnings that take a second pass.
    pub(crate) fn linted(&self) -> Parsed {
        let aids = Aids { lint: true, ..Aids::default() };
        definition::parse(self.definition(), self.0.limits, aids).expect("it has been parsed before")
    }
}

fn strings(texts: Vec<Text>) -> Vec<String> {
    texts.iter().map(|text| String::from_utf16_lossy(text)).collect()
}

impl fmt::Display for Selector {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.source())
    }
}

impl fmt::Debug for Selector {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Selector").field(&self.source()).finish()
    }
}

impl std::str::FromStr for Selector {
    type Err = Error;

    /// As [`Self::jms`].
    fn from_str(text: &str) -> Result<Self, Error> {
        Self::jms(text)
    }
}
