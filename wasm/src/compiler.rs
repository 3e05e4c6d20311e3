//! The workshop's calls on one selector. A definition crosses in its stored form, with no version.

use crate::crossing::{
    Answer, Problem, failure, from_js, parse, parse_again, read_definition, read_limits, read_schema, to_js,
};
use crate::global::Global;
use crate::listing;
use crate::output::give_words;
use crate::plan::{Plan, column_changes};
use js_sys::{JsString, Uint32Array};
use message_selector::Limits;
use message_selector::internals::definition::{Aids, Parsed, Unversioned, Version};
use message_selector::internals::diagnostic::{Diagnostic, Span};
use message_selector::internals::explain::{self, Survey};
use message_selector::internals::index::plan;
use message_selector::internals::input::{Input, Source};
use message_selector::internals::message::Loader;
use message_selector::internals::number::Number;
use message_selector::internals::room::Unlimited;
use message_selector::internals::row::{Cell, Row, tag};
use message_selector::internals::text::{Text, Utf16, utf16};
use message_selector::internals::vm::sprint;
use message_selector::internals::warnings::{self, Linter, USUAL_STEPS};
use message_selector::internals::{bytecode, index, limits};
use serde::Serialize;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Compiled {
    /// Its steps and its program; then each cast after its input, if it has plans; and then its inputs.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    code: Uint32Array,
    /// Where the casts start.
    casts_at: usize,
    /// Where the inputs do.
    inputs_at: usize,
    /// Given if all its inputs are direct.
    plans: Option<Vec<Plan>>,
    /// Given only if the host lacks it, as for a join.
    source: Option<Utf16>,
}

/// Compiles a selector to run alone. `literals` is where a template put its values.
#[wasm_bindgen]
pub fn compile(definition: JsValue, limits: JsValue, literals: Option<Vec<u32>>, wants_source: bool) -> Answer {
    let aids = Aids { literals: literals.as_deref().unwrap_or_default(), lint: false };
    let parsed = parse(definition, read_limits(limits), aids)?;
    let (root, inputs) = (&parsed.condition.root, &parsed.condition.inputs);
    let needs = bytecode::needs(root, inputs);
    let mut code = sprint::with_steps(&bytecode::emit(root, &needs));
    let (plans, casts_at) = (Plan::for_all(inputs, &needs), code.len());
    for (id, input) in (0..).zip(inputs).filter(|_| plans.is_some()) {
        input.casts.iter().for_each(|&cast| code.extend_from_slice(&[id, cast as u32]));
    }
    let inputs_at = code.len();
    bytecode::write_inputs(inputs.iter().zip(needs.iter().map(|need| need.reach)), &mut code);
    let source = wants_source.then_some(Utf16(parsed.source));
    Ok(to_js(&Compiled { code: code.as_slice().into(), casts_at, inputs_at, plans, source }))
}

/// The last filing, which the host copies straight into the runner.
static FILING: Global<Vec<u32>> = Global::new(Vec::new());

/// Compiles a selector for a set or a queue, and outputs its filing. `order_by` is the header that names a sequential
/// consumer's lanes.
#[wasm_bindgen]
pub fn file(definition: JsValue, limits: JsValue, order_by: JsValue) -> Answer<u32> {
    let parsed = parse(definition, read_limits(limits), Aids::default())?;
    let words = index::write_filing(&parsed.condition, from_js::<Option<Utf16>>(order_by).map(|name| name.0));
    Ok(FILING.with(|filing| {
        *filing = words;
        give_words(filing)
    }))
}

/// A selector's bytecode as text.
#[wasm_bindgen]
pub fn disassemble(definition: JsValue) -> Answer<String> {
    let condition = parse_again(definition, false)?.condition;
    let program = bytecode::emit(&condition.root, &bytecode::needs(&condition.root, &condition.inputs));
    Ok(bytecode::disassemble(&program, &condition.inputs))
}

/// A selector's headers, its paths, and which of those each input reads.
#[wasm_bindgen]
pub fn places(definition: JsValue) -> Answer {
    let parsed = parse_again(definition, false)?;
    let of_inputs = parsed.condition.inputs.iter().map(|Input { field, .. }| Parsed::place_of(field)).collect();
    let lists = [parsed.places(Source::Headers), parsed.places(Source::Event), of_inputs];
    Ok(lists
        .into_iter()
        .map(|list| to_js(&list.into_iter().map(Utf16).collect::<Vec<_>>()))
        .collect::<js_sys::Array>()
        .into())
}

/// The strings of which a header must be one for a selector to match, or undefined.
#[wasm_bindgen]
pub fn required_texts(definition: JsValue, header: &str) -> Answer {
    let texts = plan::required_texts(&parse_again(definition, false)?.condition, &utf16(header));
    Ok(texts.map_or(JsValue::UNDEFINED, |texts| to_js(&texts.into_iter().map(Utf16).collect::<Vec<_>>())))
}

/// Throws if the text is not a schema.
#[wasm_bindgen]
pub fn check_schema(text: JsValue, is_of_events: bool) -> Answer<()> {
    read_schema(text, is_of_events).map(drop)
}

/// A selector's warnings, against a schema if there is one.
#[wasm_bindgen]
pub fn warnings(definition: JsValue, schema: JsValue, is_of_events: bool) -> Answer {
    let (parsed, schema) = (parse_again(definition, true)?, read_schema(schema, is_of_events)?);
    let found =
        warnings::warnings(&parsed, schema.as_ref().map(|schema| Linter::new(vec![schema], USUAL_STEPS)).as_mut());
    Ok(to_js(&found.into_iter().map(Problem::from).collect::<Vec<_>>()))
}

/// The columns to list for [`explain`].
#[wasm_bindgen]
pub fn plan_explaining(definition: JsValue) -> Answer {
    column_changes(&mut explain::Plan::new(&parse_again(definition, false)?.condition).solo.columns)
}

/// Lists a selector's clauses. `cells`, `text` and `json` are copies of the runner's frame. At cell `survey` are the
/// message's headers, its body, and whether that is the event. From cell `listed` on is its listing.
#[wasm_bindgen]
pub fn explain(definition: JsValue, cells: &[u64], text: &[u16], json: &[u8], survey: usize, listed: usize) -> Answer {
    let parsed = parse_again(definition, false)?;
    let to_cell = |&[head, bits]: &[u64; 2]| Cell { tag: head as u32, column: (head >> 32) as u32, bits };
    let items: Vec<Cell> = cells.as_chunks().0.iter().map(to_cell).collect();
    let &[headers, body, has_body] = items.split_at(survey).1.first_chunk().expect("the survey has three roots");
    let row = Row { cells: items.split_at(listed).1, text, items: &items, ..Row::default() };
    let (plan, mut loader) = (explain::Plan::new(&parsed.condition), Loader::default());
    let Ok(loaded) = loader.load(&plan.solo.columns, &listing::read(row, json), &mut Unlimited) else {
        unreachable!("the host has checked the text");
    };
    let event = if has_body.tag == tag::TRUE { body } else { headers };
    let normalize =
        |text: &[u16]| utf16(&String::from(JsString::from(String::from_utf16_lossy(text)).normalize("NFC")));
    Ok(to_js(&explain::explain(&parsed, &plan, &loaded.row, Survey { row, headers, body, event, normalize })))
}

/// A definition in its stored form.
#[wasm_bindgen]
pub fn store(definition: JsValue) -> Answer {
    Ok(to_js(&read_definition(definition)))
}

/// Throws unless an object has a version that this release reads. The rest of it could then be of any shape.
#[wasm_bindgen]
pub fn check_version(stored: JsValue) -> Answer<()> {
    let version: Version = serde_wasm_bindgen::from_value(stored).map_err(damaged)?;
    version.problem().map_or(Ok(()), |(message, help)| Err(refuse_stored(&message, help)))
}

/// Checks the rest of a stored selector, and gives it as this release would store it.
#[wasm_bindgen]
pub fn restore(stored: JsValue) -> Answer {
    let Unversioned(definition) = serde_wasm_bindgen::from_value(stored).map_err(damaged)?;
    Ok(to_js(&definition))
}

fn refuse_stored(message: &str, help: &'static str) -> JsValue {
    failure(Diagnostic::syntax(Span::NOWHERE, message, help), Text::new(), None)
}

fn damaged(error: serde_wasm_bindgen::Error) -> JsValue {
    let message = String::from(js_sys::Error::from(JsValue::from(error)).message());
    refuse_stored(
        &format!("this is not a stored selector: {message}"),
        "pass what `toJSON` returned, or that as JSON text",
    )
}

/// The limits of a join, from those of its parts.
#[wasm_bindgen]
pub fn join_limits(parts: Vec<JsValue>) -> Answer {
    Ok(to_js(&limits::for_join(parts.into_iter().map(from_js::<Limits>))))
}

/// Throws if a source that the host is still writing or copying has passed a limit.
#[wasm_bindgen]
pub fn check_size(length: f64, depth: u32, limits: JsValue) -> Answer<()> {
    let limits = read_limits(limits);
    let checked = limits::check_length(length as usize, limits).and(limits::check_depth(
        depth.saturating_sub(1),
        Span::NOWHERE,
        limits,
    ));
    checked.map_err(|error| failure(error, Text::new(), None))
}

/// The number that `coerce` reads a string as: a number, a bigint, or undefined.
#[wasm_bindgen]
pub fn parse_number(text: &str) -> Answer {
    Ok(match Number::parse(&utf16(text)) {
        Some(Number::Double(double)) => double.into(),
        Some(Number::Long(long)) => long.into(),
        None => JsValue::UNDEFINED,
    })
}
