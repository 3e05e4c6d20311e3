//! The list of conditions for one key of an SNS policy or an EventBridge pattern.

use super::{Writer, json_string, number_text};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::pattern::{ONE, Pattern, RUN, cased};
use crate::text::{Text, from_code_points};
use crate::translate::logic::Tested;
use crate::translate::values::globs::{self, is_glob};
use crate::translate::values::numbers::{Numbers, bounds, point};
use crate::translate::values::texts::{Shape, Term, Texts};
use crate::translate::values::{ABSENT, FALSE, Kinds, NULL, NUMBER, SCALAR, TEXT, TRUE};
use crate::translate::{Target, refusal, too_large};

/// Conditions, and whether one of them also takes every value of another type.
type Conditions = (Vec<String>, bool);

fn operator(name: &str, operand: &str) -> String {
    format!("{{\"{name}\": {operand}}}")
}

fn one_or_list(mut items: Vec<String>) -> String {
    if items.len() == 1 { items.remove(0) } else { format!("[{}]", items.join(", ")) }
}

fn wildcard(pattern: &Pattern) -> String {
    let escaped = |&piece: &u32| match piece {
        RUN => vec!['*'.into()],
        0x2a | 0x5c => vec![0x5c, piece],
        _ => vec![piece],
    };
    json_string(&from_code_points(&pattern.0.iter().flat_map(escaped).collect::<Vec<_>>()))
}

/// The operator for a pattern, its operand, and whether that ignores case.
fn operator_for(pattern: &Pattern) -> Option<(&'static str, String, bool)> {
    let (name, text) = match pattern.0.as_slice() {
        [text @ .., RUN] if !text.contains(&RUN) => ("prefix", text),
        [RUN, text @ ..] if !text.contains(&RUN) => ("suffix", text),
        text if !text.contains(&RUN) => ("exactly", text),
        _ => return is_glob(pattern).then(|| ("wildcard", wildcard(pattern), false)),
    };
    let letters: Vec<u32> = text.iter().map(|&piece| cased::letter(piece).map_or(piece, u32::from)).collect();
    (!text.contains(&ONE)).then(|| (name, json_string(&from_code_points(&letters)), letters != text))
}

fn unsayable(shape: &Shape, span: Span) -> Box<Diagnostic> {
    let problem = match shape {
        Shape::Order(..) => "this syntax has no order for strings",
        Shape::Block(_) => "this syntax cannot exclude a block of addresses, or join one to another test of its key",
        Shape::Like(pattern) if pattern.0.contains(&ONE) => "this syntax has no wildcard for one character",
        Shape::Like(pattern) if !is_glob(pattern) => {
            "this syntax ignores case only in a whole string, a prefix or a suffix that stands alone"
        }
        Shape::Like(_) => "this syntax cannot both ask for a pattern and exclude a part of it",
    };
    refusal(span, problem, "list the key's values as an `enum` in the schema, or filter again in the consumer")
}

fn positive(shape: &Shape, span: Span) -> Result<String> {
    let pattern = match shape {
        Shape::Like(pattern) => Some(pattern),
        Shape::Block(block) => {
            let (first, last) = block.ends();
            let text = if first == last {
                format!("\"{first}\"")
            } else {
                operator("cidr", &format!("\"{first}/{}\"", block.0[1]))
            };
            return Ok(text);
        }
        Shape::Order(..) => None,
    };
    Ok(match pattern.and_then(operator_for).ok_or_else(|| unsayable(shape, span))? {
        ("exactly", text, false) => text,
        ("exactly", text, true) => operator("equals-ignore-case", &text),
        (name, text, true) => operator(name, &operator("equals-ignore-case", &text)),
        (name, text, false) => operator(name, &text),
    })
}

fn as_glob(shape: &Shape, span: Span) -> Result<&Pattern> {
    if let Shape::Like(pattern) = shape
        && is_glob(pattern)
    {
        Ok(pattern)
    } else {
        Err(unsayable(shape, span))
    }
}

/// One `anything-but` over an operator.
fn exclusion(term: &Term, span: Span) -> Result<String> {
    let operators: Option<Vec<_>> = term
        .unwanted
        .iter()
        .map(|shape| if let Shape::Like(pattern) = shape { operator_for(pattern) } else { None })
        .collect();
    let operators = operators.filter(|_| term.excluded.is_empty()).unwrap_or_default();
    let kind = operators.first().map(|&(name, _, ignores_case)| (name, ignores_case));
    let (name, operands) =
        match kind.filter(|&kind| operators.iter().all(|&(name, _, ignores_case)| (name, ignores_case) == kind)) {
            Some(("exactly", true)) => ("equals-ignore-case", operators.into_iter().map(|(_, text, _)| text).collect()),
            Some((name, false)) => (name, operators.into_iter().map(|(_, text, _)| text).collect()),
            _ => {
                let patterns = term.unwanted.iter().map(|shape| as_glob(shape, span).map(wildcard));
                (
                    "wildcard",
                    patterns
                        .chain(term.excluded.iter().map(|text| Ok(wildcard(&Pattern::literal(text)))))
                        .collect::<Result<_>>()?,
                )
            }
        };
    Ok(operator("anything-but", &operator(name, &one_or_list(operands))))
}

impl Writer<'_, '_> {
    /// None if no value passes.
    pub(super) fn list(&mut self, tested: &Tested) -> Result<Option<String>> {
        let (values, place) = (&tested.values, self.work.places.get(tested.place));
        let (cared, whole, is_sns) = (place.cared(), values.whole(), self.target != Target::EventBridge);
        // No attribute is null, so nobody lists that beside `exists: false`.
        let skips_null = self.target == Target::Sns && !place.is_described && whole & ABSENT != 0;
        let mut left = values.touched() & cared & if skips_null { !NULL } else { !0 };
        let mut list = Vec::new();
        let would_take_null = !is_sns && place.is_described && cared & NULL & !whole != 0;
        if left & SCALAR != 0 && place.allowed & SCALAR & !whole == 0 && !would_take_null {
            list.push(operator("exists", "true"));
            list.extend(
                (self.target == Target::Sns && place.allowed & TEXT != 0 && place.may_be_empty).then(|| "\"\"".into()),
            );
            left &= !SCALAR & if is_sns { !0 } else { !NULL };
        }
        // `anything-but` takes every value of another type.
        let others_pass = |kind: Kinds| cared & (SCALAR | NULL) & !kind & !whole == 0;
        if left & NUMBER != 0
            && others_pass(NUMBER)
            && let Some(excluded) = values.numbers.complement().points()
        {
            list.push(operator("anything-but", &one_or_list(excluded.into_iter().map(number_text).collect())));
            left &= ABSENT;
        }
        if left & TEXT != 0 {
            let (conditions, takes_others) =
                self.with_texts(tested, &|writer, texts| writer.strings(texts, others_pass(TEXT), tested.span))?;
            list.extend(conditions);
            left &= if takes_others { ABSENT } else { !0 };
        }
        list.extend(ranges(&values.numbers).into_iter().filter(|_| left & NUMBER != 0));
        let simple = [(TRUE, "true"), (FALSE, "false"), (NULL, "null"), (ABSENT, "{\"exists\": false}")];
        list.extend(simple.into_iter().filter(|(kind, _)| left & kind != 0).map(|(_, text)| text.into()));
        self.work.spend(list.iter().map(String::len).sum(), tested.span)?;
        Ok((!list.is_empty()).then(|| format!("[{}]", list.join(", "))))
    }

    fn strings(&mut self, texts: &Texts, others_pass: bool, span: Span) -> Result<Conditions> {
        let (mut list, mut takes_others): Conditions =
            (texts.listed.iter().map(|text| json_string(text)).collect(), false);
        let is_sns = self.target != Target::EventBridge;
        for term in &texts.terms {
            match (term.wanted.as_slice(), term.unwanted.as_slice(), term.excluded.as_slice()) {
                ([], [], []) => list.push(operator("prefix", "\"\"")),
                // In SNS, the form over an operator takes only strings.
                ([], [], excluded) if others_pass || !is_sns => {
                    list.push(operator(
                        "anything-but",
                        &one_or_list(excluded.iter().map(|text| json_string(text)).collect()),
                    ));
                    takes_others = true;
                }
                ([], ..) => {
                    list.push(exclusion(term, span)?);
                    takes_others |= !is_sns;
                }
                ([only], [], []) => list.push(positive(only, span)?),
                _ => {
                    for pattern in self.patterns_of(term, span)? {
                        list.push(positive(&Shape::Like(pattern), span)?);
                    }
                }
            }
        }
        Ok((list, takes_others))
    }

    /// A list is an OR, so an AND of patterns must be said as the patterns that it leaves.
    fn patterns_of(&mut self, term: &Term, span: Span) -> Result<Vec<Pattern>> {
        let mut intersect =
            |a: &Pattern, b: &Pattern| globs::intersection(a, b, &mut self.work.meter).ok_or_else(|| too_large(span));
        let mut patterns = vec![Pattern(vec![RUN])];
        for shape in &term.wanted {
            let wanted = as_glob(shape, span)?;
            patterns = patterns.iter().map(|pattern| intersect(pattern, wanted)).collect::<Result<Vec<_>>>()?.concat();
        }
        let literal = |text: &Text| Shape::Like(Pattern::literal(text));
        for shape in term.unwanted.iter().cloned().chain(term.excluded.iter().map(literal)) {
            let (unwanted, mut kept) = (as_glob(&shape, span)?, Vec::new());
            for pattern in patterns {
                match intersect(&pattern, unwanted)?.as_slice() {
                    [] => kept.push(pattern),
                    _ if globs::covers(unwanted, &pattern) => {}
                    _ => return Err(unsayable(&shape, span)),
                }
            }
            patterns = kept;
        }
        Ok(patterns)
    }
}

fn ranges(numbers: &Numbers) -> Vec<String> {
    let numeric = |range| {
        let comparisons: Vec<String> = bounds(range)
            .map(|(relation, bound)| format!("\"{}\", {}", relation.symbol(), number_text(bound)))
            .collect();
        match point(range) {
            Some(only) => number_text(only),
            None if comparisons.is_empty() => r#"{"numeric": ["<", 0]}, {"numeric": [">=", 0]}"#.into(),
            None => operator("numeric", &format!("[{}]", comparisons.join(", "))),
        }
    };
    numbers.0.iter().copied().map(numeric).collect()
}
