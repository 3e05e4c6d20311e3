//! `explain` for a Rust message.

use crate::definition::Parsed;
use crate::error::Offsets;
use crate::explain::{Finding, Plan, Survey, explain};
use crate::message::lister::{Headers, json_of};
use crate::message::{Frame, Lister, Message, Value, survey};
use crate::row::{Cell, tag};
use crate::text::{Text, utf16};
use std::ops::Range;
use unicode_normalization::UnicodeNormalization;

/// One clause of a selector, with its result for one message. [`Selector::explain`](crate::Selector::explain) gives
/// the outermost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation<'s> {
    /// The clause.
    pub text: &'s str,
    /// Its bytes in the selector's source.
    pub span: Range<usize>,
    /// `None` is UNKNOWN.
    pub result: Option<bool>,
    /// Why: for a leaf that is not TRUE or that a NOT turns round, and for a NOT of UNKNOWN. It quotes the message's
    /// values, and its wording may change.
    pub reason: Option<String>,
    /// What to change, where the reason does not say.
    pub help: Option<String>,
    /// The parts of an AND, an OR or a NOT; for ANY or EVERY, its condition on the item that its reason names.
    pub children: Vec<Self>,
}

fn normalize(text: &[u16]) -> Text {
    utf16(&String::from_utf16_lossy(text).nfc().collect::<String>())
}

impl<'s> Explanation<'s> {
    pub(crate) fn new(parsed: &Parsed, source: &'s str, message: &dyn Message) -> Self {
        let (plan, mut lister, mut frame) = (Plan::new(&parsed.condition), Lister::default(), Frame::default());
        let row = lister.load(&plan.solo.columns, message).row;
        let headers = match message.headers_as_json() {
            Some(bytes) => survey::of_json(bytes, &mut frame),
            None => survey::of_value(Value::Object(&Headers(message)), &mut frame),
        };
        let body = message.body().map_or(Cell::of(tag::ABSENT), |body| match json_of(body) {
            Some(_) if row.unreadable != 0 => Cell::of(tag::TEXT),
            Some(bytes) => survey::of_json(bytes, &mut frame),
            None => survey::of_value(body, &mut frame),
        });
        let event = if message.body().is_some() { body } else { headers };
        let findings = explain(parsed, &plan, &row, Survey { row: frame.row(), headers, body, event, normalize });
        Self::take(&mut findings.into_iter(), source, &Offsets::new(source))
    }

    fn take(findings: &mut std::vec::IntoIter<Finding>, source: &'s str, offsets: &Offsets) -> Self {
        let Finding { span, result, reason, help, parts } = findings.next().expect("a clause's parts follow it");
        let span = offsets.bytes(span).expect("a clause lies in the source");
        let children = (0..parts).map(|_| Self::take(findings, source, offsets)).collect();
        Self { text: source.get(span.clone()).expect("it is whole characters"), span, result, reason, help, children }
    }
}
