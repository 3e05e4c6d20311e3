//! A Pub/Sub filter: any logic over strings, by equality and prefix.

use super::{Writer, json_string};
use crate::diagnostic::{Result, Span};
use crate::pattern::{ONE, RUN};
use crate::text::{Text, from_code_points, utf8, utf16};
use crate::translate::logic::{Logic, Tested};
use crate::translate::refusal;
use crate::translate::values::texts::{Shape, Term, Texts};
use crate::translate::values::{ABSENT, BOOLEAN, NUMBER, SCALAR, TEXT};

/// With its operator, if it has one outside any brackets.
type Phrase = (String, Option<bool>);

fn join(is_and: bool, mut parts: Vec<Phrase>) -> Phrase {
    if parts.len() == 1 {
        return parts.remove(0);
    }
    let bracketed = |(text, own): Phrase| if own == Some(!is_and) { format!("({text})") } else { text };
    (parts.into_iter().map(bracketed).collect::<Vec<_>>().join(if is_and { " AND " } else { " OR " }), Some(is_and))
}

fn string(text: &[u16], span: Span) -> Result<String> {
    utf8(text)
        .map(|_| json_string(text))
        .ok_or_else(|| refusal(span, "a filter cannot hold half of a surrogate pair", "remove it"))
}

impl Writer<'_, '_> {
    pub(super) fn pubsub(&mut self, logic: &Logic) -> Result<Text> {
        Ok(if logic.as_constant() == Some(true) { Text::new() } else { utf16(&self.filter(logic)?.0) })
    }

    fn filter(&mut self, logic: &Logic) -> Result<Phrase> {
        match logic {
            Logic::Join { parts, .. } if parts.is_empty() => {
                Ok(("attributes:none AND NOT attributes:none".into(), Some(true)))
            }
            Logic::Join { is_and, parts } => {
                Ok(join(*is_and, parts.iter().map(|part| self.filter(part)).collect::<Result<_>>()?))
            }
            Logic::Test(tested) => self.attribute(tested),
            Logic::Whole(..) => unreachable!("clauses are kept only for JMS and `where`"),
        }
    }

    #[inline(never)]
    fn attribute(&mut self, tested: &Tested) -> Result<Phrase> {
        let (name, values, place) = (self.header(tested)?, &tested.values, self.work.places.get(tested.place));
        let is_word = !name.is_empty()
            && name
                .iter()
                .all(|&unit| u8::try_from(unit).is_ok_and(|c| c.is_ascii_alphanumeric() || b"_-".contains(&c)));
        let key = if is_word { String::from_utf16_lossy(&name) } else { string(&name, tested.span)? };
        let (cared, whole) = (place.cared(), values.whole());
        let is_presence = cared & SCALAR & !whole == 0 || values.touched() & cared & SCALAR == 0;
        let is_exclusion = cared & TEXT != 0 && cared & (NUMBER | BOOLEAN) & values.touched() & !whole == 0;
        if !is_presence && !is_exclusion {
            return Err(refusal(
                tested.span,
                "a filter has only strings",
                "send it as a string, and compare it with one",
            ));
        }
        let (may_be_absent, takes_absent) = (cared & ABSENT != 0, values.others & cared & ABSENT != 0);
        let (has, lacks) = (format!("attributes:{key}"), format!("NOT attributes:{key}"));
        if is_presence {
            return Ok((if takes_absent { lacks } else { has }, None));
        }
        self.with_texts(tested, &|_, texts: &Texts| {
            let mut ways = Vec::new();
            for text in &texts.listed {
                ways.push((format!("attributes.{key} = {}", string(text, tested.span)?), None));
            }
            // A negation passes an absent key by itself.
            for term in &texts.terms {
                let needs_key = term.wanted.is_empty() && (may_be_absent && !takes_absent || *term == Term::default());
                ways.push(join(
                    true,
                    [Vec::from_iter(needs_key.then(|| (has.clone(), None))), tests_of(term, &key, tested.span)?]
                        .concat(),
                ));
            }
            let is_negation = |term: &Term| term.wanted.is_empty() && *term != Term::default();
            ways.extend((takes_absent && !texts.terms.iter().any(is_negation)).then(|| (lacks.clone(), None)));
            Ok(if ways.is_empty() { (format!("{has} AND {lacks}"), Some(true)) } else { join(false, ways) })
        })
    }
}

fn tests_of(term: &Term, key: &str, span: Span) -> Result<Vec<Phrase>> {
    let mut tests = Vec::new();
    for (shape, not) in
        term.wanted.iter().map(|shape| (shape, "")).chain(term.unwanted.iter().map(|shape| (shape, "NOT ")))
    {
        let pieces = if let Shape::Like(pattern) = shape { pattern.0.as_slice() } else { &[] };
        let prefix = pieces.strip_suffix(&[RUN]).filter(|prefix| prefix.iter().all(|&piece| piece < ONE));
        let help = "send the part that matters as an attribute of its own";
        let prefix = prefix.ok_or_else(|| refusal(span, "a filter tests only a whole string, or its start", help))?;
        tests.push((format!("{not}hasPrefix(attributes.{key}, {})", string(&from_code_points(prefix), span)?), None));
    }
    for text in &term.excluded {
        tests.push((format!("attributes.{key} != {}", string(text, span)?), None));
    }
    Ok(tests)
}
