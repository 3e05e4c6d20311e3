//! A selector as nested JavaScript arrays, for `js/jit` to write code from. `js/engine/logic.ts` has their form.
//!
//! It takes only what JavaScript's own operators decide exactly as the VM does.

use crate::crossing::{Answer, parse_again, to_js};
use js_sys::Array;
use message_selector::internals::input::{Input, InputId, Segment, Source};
use message_selector::internals::ir::{Clause, Constant, Kind, Test};
use message_selector::internals::number::Number;
use message_selector::internals::pattern::{ONE, Pattern, RUN};
use message_selector::internals::text::{Utf16, from_code_points, is_surrogate};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

/// Undefined if some part of it is beyond that.
#[wasm_bindgen]
pub fn logic(definition: JsValue) -> Answer {
    let condition = parse_again(definition, false)?.condition;
    Ok(clause(&condition.root, &condition.inputs).unwrap_or(JsValue::UNDEFINED))
}

#[inline(never)]
fn list(items: &mut dyn Iterator<Item = Option<JsValue>>) -> Option<JsValue> {
    items.collect::<Option<Array>>().map(Into::into)
}

#[inline(never)]
fn node(kind: &str, parts: &[JsValue]) -> Option<JsValue> {
    list(&mut std::iter::once(kind.into()).chain(parts.iter().cloned()).map(Some))
}

fn text(units: &[u16]) -> JsValue {
    to_js(&Utf16(units.to_vec()))
}

fn number(number: Number) -> Option<JsValue> {
    number.as_plain_double().map(Into::into)
}

fn clause(Clause { kind, .. }: &Clause, inputs: &[Input]) -> Option<JsValue> {
    match kind {
        Kind::Constant(truth) => node("constant", &[(*truth).into()]),
        Kind::All(parts) | Kind::Any(parts) => {
            let parts = list(&mut parts.iter().map(|part| clause(part, inputs)))?;
            node(if matches!(kind, Kind::All(_)) { "all" } else { "any" }, &[parts])
        }
        Kind::Not(inner) => node("not", &[clause(inner, inputs)?]),
        Kind::Some(input, inner) => node("some", &[place(*input, inputs)?, clause(inner, inputs)?]),
        Kind::Test(input, tested) => node("test", &[place(*input, inputs)?, test(tested)?]),
        _ => None,
    }
}

#[inline(never)]
fn place(input: InputId, inputs: &[Input]) -> Option<JsValue> {
    let Input { field, casts } = input.of(inputs);
    let path = match (field.source, field.path.as_slice()) {
        (Source::Headers, [Segment::Member(_) | Segment::Sent(_)] | [_, Segment::Scalars]) => field.path.get(..1)?,
        (Source::Event, path @ [_, ..]) => path,
        _ => return None,
    };
    let name = |segment: &Segment| match segment {
        Segment::Member(name) | Segment::Sent(name) if casts.is_empty() => Some(text(name)),
        _ => None,
    };
    node(if field.source == Source::Event { "event" } else { "headers" }, &[list(&mut path.iter().map(name))?])
}

#[inline(never)]
fn test(test: &Test) -> Option<JsValue> {
    match test {
        Test::IsNull => node("null", &[]),
        Test::Compare(relation, Constant::Text(value)) => node("string", &[relation.symbol().into(), text(value)]),
        Test::Compare(relation, Constant::Number(value)) => {
            node("number", &[relation.symbol().into(), number(*value)?])
        }
        Test::Compare(relation, Constant::Boolean(value)) if !relation.is_ordering() => {
            node("boolean", &[relation.symbol().into(), (*value).into()])
        }
        Test::InTexts(texts) => node("strings", &[list(&mut texts.iter().map(|one| Some(text(one))))?]),
        Test::InNumbers(numbers) => node("numbers", &[list(&mut numbers.iter().copied().map(number))?]),
        // JavaScript would find half of a surrogate pair where the VM does not.
        Test::Like(Pattern(pieces))
            if pieces.iter().all(|&piece| piece == RUN || piece < ONE && !is_surrogate(piece)) =>
        {
            let mut texts = pieces.split(|&piece| piece == RUN).map(|points| Some(text(&from_code_points(points))));
            node("like", &[list(&mut texts)?])
        }
        _ => None,
    }
}
