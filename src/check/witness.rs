//! A witness as a Rust program holds it.

use super::example::Example;
use crate::json::{Data, Json, Member};
use crate::message::{AsValue, Message, Value};
use crate::number::Number;
use crate::text::utf8;
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;

/// A valid [`Message`] that shows a finding. It has been run through the selectors, and does show it.
///
/// Its serde form is `{ headers, body, placeholders }`, without the last two if there are none. JSON cannot write the
/// NaN or infinity that it may hold when there is no schema; `Debug` shows those.
///
/// ```
/// use message_selector::check::{Options, compare};
/// use message_selector::{Message, Selector, Value};
///
/// let (before, after) = (Selector::jms("region LIKE 'E%'")?, Selector::jms("region = 'EU'")?);
/// let lost = compare(&before, &after, &Options::default())?.lost.unwrap();
/// assert!(before.matches(&lost) && !after.matches(&lost));
/// assert!(matches!(lost.header("region"), Some(Value::Text("E"))));
/// assert_eq!(serde_json::to_string(&lost)?, r#"{"headers":{"region":"E"}}"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Witness {
    headers: BTreeMap<String, Owned>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<Owned>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    placeholders: Vec<String>,
}

/// What a [`Value`] borrows from.
#[derive(Clone, Serialize)]
#[serde(untagged)]
enum Owned {
    Null,
    Boolean(bool),
    Long(i64),
    Double(f64),
    Text(String),
    Array(Vec<Owned>),
    Object(BTreeMap<String, Owned>),
}

impl Witness {
    pub(crate) fn new(Example { headers, body, placeholders }: Example) -> Self {
        Self {
            headers: object(headers.members()),
            body: body.as_ref().map(Owned::new),
            placeholders: placeholders.iter().map(|name| string(name)).collect(),
        }
    }

    /// Required headers, or places in the body, that no selector reads, and whose value here may break a constraint that is not read, such as
    /// `pattern`. Any valid value in their place shows the same finding.
    pub fn placeholders(&self) -> &[String] {
        &self.placeholders
    }
}

impl Message for Witness {
    fn header(&self, name: &str) -> Option<Value<'_>> {
        self.headers.header(name)
    }

    fn header_names(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        self.headers.header_names()
    }

    fn body(&self) -> Option<Value<'_>> {
        self.body.as_ref().map(Owned::as_value)
    }
}

fn string(text: &[u16]) -> String {
    utf8(text).expect("a witness with a lone surrogate is not kept for Rust")
}

fn object(members: &[Member]) -> BTreeMap<String, Owned> {
    members.iter().map(|member| (string(&member.key), Owned::new(&member.value))).collect()
}

impl Owned {
    fn new(json: &Json) -> Self {
        match &json.data {
            Data::Null => Self::Null,
            Data::Boolean(value) => Self::Boolean(*value),
            Data::Number(Number::Long(long)) => Self::Long(*long),
            Data::Number(Number::Double(double)) => Self::Double(*double),
            Data::Text(text) => Self::Text(string(text)),
            Data::Array(items) => Self::Array(items.iter().map(Self::new).collect()),
            Data::Object(members) => Self::Object(object(members)),
        }
    }
}

impl AsValue for Owned {
    fn as_value(&self) -> Value<'_> {
        match self {
            Self::Null => Value::Null,
            Self::Boolean(value) => value.as_value(),
            Self::Long(long) => long.as_value(),
            Self::Double(double) => double.as_value(),
            Self::Text(text) => text.as_value(),
            Self::Array(items) => items.as_value(),
            Self::Object(members) => members.as_value(),
        }
    }
}

impl fmt::Debug for Owned {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => out.write_str("null"),
            Self::Boolean(value) => value.fmt(out),
            Self::Long(long) => long.fmt(out),
            Self::Double(double) => double.fmt(out),
            Self::Text(text) => text.fmt(out),
            Self::Array(items) => items.fmt(out),
            Self::Object(members) => members.fmt(out),
        }
    }
}
