//! From [`Logic`] to the text of each syntax.

mod amqp;
mod aws;
mod clauses;
mod conditions;
mod pubsub;
mod sql_like;

use super::logic::{Logic, Tested, Work};
use super::values::texts::Texts;
use super::{Target, refusal, too_large};
use crate::definition::Parsed;
use crate::diagnostic::{Result, Span};
use crate::input::{Field, Segment, Source};
use crate::number::Number;
use crate::text::{Text, code_points, utf16};

/// Joins strings and units.
macro_rules! text {
    ($($piece:expr),+) => { [$($crate::translate::write::Piece::units(&$piece[..])),+].concat() };
}
use text;

trait Piece {
    fn units(&self) -> Text;
}

impl Piece for str {
    fn units(&self) -> Text {
        utf16(self)
    }
}

impl Piece for [u16] {
    fn units(&self) -> Text {
        self.to_vec()
    }
}

pub struct Writer<'w, 'a> {
    pub work: &'w mut Work<'a>,
    pub target: Target,
    /// What [`Logic::Whole`] refers to.
    pub source: &'w Parsed,
    /// If headers become members of the event: the path that they are under.
    pub under: Option<&'w [Text]>,
}

impl Writer<'_, '_> {
    pub fn write(&mut self, logic: Logic) -> Result<Text> {
        match self.target {
            Target::Jms | Target::Where => self.sql_like(&logic).map(|phrase| phrase.text),
            Target::PubSub => self.pubsub(&logic),
            Target::Amqp => self.binding(logic).map(|json| utf16(&json)),
            Target::Sns | Target::SnsBody | Target::EventBridge => self.policy(logic).map(|json| utf16(&json)),
        }
    }

    /// Where the target finds a field, which has been made [`plain`](super::places::plain).
    fn moved(&self, field: &Field, span: Span) -> Result<Field> {
        let mut field = field.clone();
        if let (Some(under), Source::Headers) = (self.under, field.source) {
            field.source = Source::Event;
            field.path.splice(..0, under.iter().cloned().map(Segment::Member));
        }
        let names = field.path.iter().filter(|segment| !matches!(segment, Segment::Item(_))).count();
        match (self.target, field.source) {
            (Target::Where, _) | (Target::SnsBody | Target::EventBridge, Source::Event) => Ok(field),
            (Target::SnsBody | Target::EventBridge, _) => Err(refusal(
                span,
                "this syntax reads the event, and no header beside it",
                "put that value in the event",
            )),
            (_, Source::Headers) if names == 1 => Ok(field),
            _ => Err(refusal(span, "this syntax reads only flat headers", "send that value as a header")),
        }
    }

    /// For a target that reads headers.
    fn header(&self, tested: &Tested) -> Result<Text> {
        Ok(self.moved(&self.work.places.get(tested.place).field, tested.span)?.name().to_vec())
    }

    /// What `write` makes of a test's strings. Failing that, of those among them that the schema lists.
    fn with_texts<T>(&mut self, tested: &Tested, write: &dyn Fn(&mut Self, &Texts) -> Result<T>) -> Result<T> {
        write(self, &tested.values.texts).or_else(|refusal| {
            let all = self.work.places.get(tested.place).listed.clone().ok_or(refusal)?;
            let listed = tested.values.texts.filter(all, &mut self.work.meter).ok_or_else(|| too_large(tested.span))?;
            write(self, &Texts::among(listed, true))
        })
    }
}

/// A JSON string, in which nothing can move a terminal's cursor.
pub fn json_string(text: &[u16]) -> String {
    let mut json = String::from('"');
    for point in code_points(text) {
        match char::from_u32(point) {
            Some(c @ ('"' | '\\')) => json.extend(['\\', c]),
            Some(c) if crate::text::printable(c) == c && c != '\u{feff}' => json.push(c),
            _ => json += &format!("\\u{point:04x}"),
        }
    }
    json + "\""
}

/// As JSON and JMS both read it. Bare digits past 2^53 would be a long, which need not be this double.
fn number_text(number: Number) -> String {
    let is_large = matches!(number, Number::Double(double) if (9e15..1e21).contains(&double.abs()));
    number.to_string() + if is_large { ".0" } else { "" }
}
