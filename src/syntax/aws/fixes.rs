//! The edits that mend a policy or a pattern. Each gives none where the writer could have meant several things.

use super::conditions::OPERATORS;
use super::exclusions::one_or_more;
use crate::diagnostic::{Fix, Span};
use crate::json::{self, Data, Json, Member};
use crate::text::{Text, utf16};
use crate::typos::meant;

fn around(open: u8, text: &[u16], close: u8) -> Text {
    [&[open.into()], text, &[close.into()]].concat()
}

fn string(span: Span, word: &str) -> Fix {
    Fix { span, text: around(b'"', &utf16(word), b'"') }
}

/// Puts a lone condition in a list. Several operators in one object may mean AND, which a list does not.
pub fn in_list(source: &[u16], value: &Json) -> Option<Fix> {
    (value.members().len() <= 1).then(|| Fix { span: value.span, text: around(b'[', value.span.of(source), b']') })
}

/// Takes the brackets off a list.
pub fn unlisted(source: &[u16], list: &Json) -> Option<Fix> {
    let items = list.items().first()?.span.to(list.items().last()?.span);
    Some(Fix { span: list.span, text: items.of(source).to_vec() })
}

/// The operator that this key is a misspelling of.
pub fn meant_operator(member: &Member) -> Option<&'static str> {
    meant(&member.key, &OPERATORS)
}

pub fn respelt(member: &Member, operator: &str) -> Fix {
    string(member.key_span, operator)
}

/// Takes the quotes off a string that holds a value which is `wanted`.
pub fn unquoted(value: &Json, wanted: fn(&Data) -> bool) -> Option<Fix> {
    let text = value.as_text()?;
    let inside = json::read(text, Span::new(0, text.len()), 0, 0).ok()?;
    wanted(&inside.data).then(|| Fix { span: value.span, text: inside.span.of(text).to_vec() })
}

/// Makes a string of a number, or of a list of one string.
pub fn as_string(source: &[u16], value: &Json) -> Option<Fix> {
    match (&value.data, value.items()) {
        (Data::Number(_), _) => Some(Fix { span: value.span, text: around(b'"', value.span.of(source), b'"') }),
        (_, [Json { data: Data::Text(_), .. }]) => unlisted(source, value),
        _ => None,
    }
}

/// Makes one star of each run of them, in a wildcard that has no escapes.
pub fn single_stars(source: &[u16], wildcard: &Json) -> Option<Fix> {
    let mut text = wildcard.span.of(source).to_vec();
    text.dedup_by(|a, b| a == b && *a == u16::from(b'*'));
    (!text.contains(&b'\\'.into())).then_some(Fix { span: wildcard.span, text })
}

/// Respells a comparison of a `numeric`, or puts the low end of its range first.
pub fn numeric(source: &[u16], operand: &Json) -> Option<Fix> {
    const SPELLINGS: [(&str, &str); 6] =
        [("==", "="), ("===", "="), ("=>", ">="), ("=<", "<="), ("≥", ">="), ("≤", "<=")];
    match operand.items() {
        [below, high, above, low] if (below.is("<") || below.is("<=")) && (above.is(">") || above.is(">=")) => {
            let (first, second) = (below.span.to(high.span), above.span.to(low.span));
            let comma = Span { start: first.end, end: second.start };
            Some(Fix { span: first.to(second), text: [second.of(source), comma.of(source), first.of(source)].concat() })
        }
        items => items.iter().step_by(2).find_map(|symbol| {
            let (_, right) = SPELLINGS.iter().find(|(wrong, _)| symbol.as_text() == Some(&utf16(wrong)))?;
            Some(string(symbol.span, right))
        }),
    }
}

/// Makes one `anything-but` of two that stand side by side, and exclude the same kind of thing.
pub fn merged_exclusions(source: &[u16], first: &Json, second: &Json) -> Option<Fix> {
    let [(first_operator, one), (second_operator, other)] = [first, second].map(|condition| {
        let operand = condition.get("anything-but").unwrap_or(condition);
        operand.members().first().map_or((None, operand), |inner| (Some(&inner.key), &inner.value))
    });
    let items = || one_or_more(one).iter().chain(one_or_more(other));
    let is_of_one_type = items().all(|item| item.as_text().is_some()) || items().all(|item| item.as_text().is_none());
    let list = items().map(|item| item.span.of(source)).collect::<Vec<_>>().join(utf16(", ").as_slice());
    let [before, after] = [Span { end: one.span.start, ..first.span }, Span { start: one.span.end, ..first.span }];
    let text = [before.of(source), &around(b'[', &list, b']'), after.of(source)].concat();
    (is_of_one_type && first_operator == second_operator).then_some(Fix { span: first.span.to(second.span), text })
}

/// Makes a wildcard of a plain string that has no escapes.
pub fn as_wildcard(source: &[u16], value: &Json) -> Option<Fix> {
    let Fix { span, text } = single_stars(source, value)?;
    Some(Fix { span, text: around(b'{', &[utf16("\"wildcard\": "), text].concat(), b'}') })
}
