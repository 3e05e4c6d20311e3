//! The analyser, which is built into a module of its own so that those who only match do not download it.
//!
//! Selectors cross as definitions, and are named in an answer by their positions. `js/engine/analyser.ts` has the other
//! side.

use crate::crossing::{Answer, Problem, from_js, parse_again, read_schema, refusal, to_js};
use message_selector::check::{Property, Relation, Side, Undecided, Verdict};
use message_selector::internals::analysis::{
    self, Checked, Compared, Example, Findings, SelectorId, Settings, Strings,
};
use message_selector::internals::collections::Id;
use message_selector::internals::definition::Parsed;
use message_selector::internals::input::Source;
use message_selector::internals::json::{Data, Json};
use message_selector::internals::number::Number;
use message_selector::internals::schema::Schema;
use message_selector::internals::text::{Text, Utf16};
use message_selector::translate::Target;
use serde::{Serialize, Serializer};
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

#[derive(Serialize)]
struct Report {
    ok: bool,
    names: Vec<Utf16>,
    coverage: Decision<Gap>,
    covers: Vec<Option<(Target, Utf16)>>,
    exclusivity: Decision<Overlap>,
    unreachable: Vec<u32>,
    undecided: Option<(Vec<u32>, String)>,
    warnings: Vec<Warning>,
}

#[derive(Serialize)]
struct Decision<Found> {
    verdict: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    found: Vec<Found>,
}

type Gap = (Witness, Option<Utf16>);
type Overlap = (Witness, [u32; 2]);
type Warning = (Option<u32>, Problem);

#[derive(Serialize)]
struct Comparison {
    relation: &'static str,
    undecided: Option<(Vec<&'static str>, String)>,
    lost: Option<Witness>,
    gained: Option<Witness>,
    warnings: Vec<Warning>,
}

#[derive(Serialize)]
pub(crate) struct Witness {
    headers: Value<Json>,
    body: Option<Value<Json>>,
    placeholders: Vec<Utf16>,
}

/// An object crosses as a Map, to which `__proto__` is a key like any other, and null as undefined.
struct Value<J>(J);

/// Decides coverage, exclusivity and reachability. `required` lists the properties that `ok` depends on.
#[wasm_bindgen]
pub fn check(
    definitions: Vec<JsValue>,
    schema: JsValue,
    event_schema: JsValue,
    within: JsValue,
    required: JsValue,
    max_steps: Option<f64>,
    max_findings: Option<f64>,
) -> Answer {
    let (selectors, schemas) =
        (parse_all(definitions, true)?, [read_schema(schema, false)?, read_schema(event_schema, true)?]);
    let within = parse_if_given(within)?;
    let settings = settings(&schemas, max_steps, max_findings).within(within.as_ref());
    let Checked { ok, names, coverage, covers, exclusivity, unreachable, undecided, warnings } =
        analysis::check(&selectors, &from_js::<Vec<Property>>(required), &settings).map_err(refusal)?;
    let positions = |selectors: Vec<SelectorId>| selectors.into_iter().map(Id::raw).collect();
    Ok(to_js(&Report {
        ok,
        names: strings(names),
        coverage: Decision::new(coverage, |(example, selector)| (example.into(), selector.map(Utf16))),
        covers: covers.into_iter().map(|cover| cover.map(|(target, source)| (target, Utf16(source)))).collect(),
        exclusivity: Decision::new(exclusivity, |(pair, example)| (example.into(), pair.map(Id::raw))),
        unreachable: positions(unreachable),
        undecided: undecided.map(|Undecided { names, reason, .. }| (positions(names), reason)),
        warnings: warnings.into_iter().map(|(selector, warning)| (selector.map(Id::raw), warning.into())).collect(),
    }))
}

/// Decides what `after` is to `before`.
#[wasm_bindgen]
pub fn compare(
    before: JsValue,
    after: JsValue,
    schema: JsValue,
    event_schema: JsValue,
    within: JsValue,
    max_steps: Option<f64>,
) -> Answer {
    let within = parse_if_given(within)?;
    let selectors = [parse_again(before, true)?, parse_again(after, true)?];
    let schemas = [read_schema(schema, false)?, read_schema(event_schema, true)?];
    let Compared { relation, lost, gained, warnings } =
        analysis::compare(&selectors, &settings(&schemas, max_steps, None).within(within.as_ref())).map_err(refusal)?;
    let position = |side| u32::from(side == Side::After);
    Ok(to_js(&Comparison {
        relation: relation_name(&relation),
        undecided: match relation {
            Relation::Undecided { possible, reason, .. } => {
                Some((possible.iter().map(relation_name).collect(), reason))
            }
            _ => None,
        },
        lost: lost.map(Witness::from),
        gained: gained.map(Witness::from),
        warnings: warnings.into_iter().map(|(side, warning)| (side.map(position), warning.into())).collect(),
    }))
}

/// A starting schema of the headers or of the events, in which each `properties` is a Map.
#[wasm_bindgen]
pub fn infer_schema(definitions: Vec<JsValue>, is_of_events: bool) -> Answer {
    let (selectors, source) =
        (parse_all(definitions, false)?, if is_of_events { Source::Event } else { Source::Headers });
    Ok(to_js(&analysis::infer(selectors.iter().map(|parsed| &parsed.condition), source, Strings::Utf16)))
}

fn parse_if_given(definition: JsValue) -> Answer<Option<Parsed>> {
    (!definition.is_undefined()).then(|| parse_again(definition, true)).transpose()
}

fn parse_all(definitions: Vec<JsValue>, lint: bool) -> Answer<Vec<Parsed>> {
    definitions.into_iter().map(|definition| parse_again(definition, lint)).collect()
}

/// The casts saturate, so a limit may be as large as a number can be.
fn settings(schemas: &[Option<Schema>], steps: Option<f64>, findings: Option<f64>) -> Settings<'_> {
    let schemas: Vec<&Schema> = schemas.iter().flatten().collect();
    Settings::new(&schemas, steps.map(|steps| steps as u64), findings.map(|findings| findings as usize), Strings::Utf16)
}

fn strings(texts: Vec<Text>) -> Vec<Utf16> {
    texts.into_iter().map(Utf16).collect()
}

fn relation_name(relation: &Relation) -> &'static str {
    match relation {
        Relation::Equivalent => "equivalent",
        Relation::Narrower => "narrower",
        Relation::Wider => "wider",
        Relation::Different => "different",
        Relation::Undecided { .. } => "undecided",
    }
}

impl<Found> Decision<Found> {
    fn new<Inner>(Findings { verdict, found }: Findings<Inner>, convert: fn(Inner) -> Found) -> Self {
        let (verdict, reason) = match verdict {
            Verdict::Proved => ("proved", None),
            Verdict::Refuted => ("refuted", None),
            Verdict::Undecided(reason) => ("undecided", Some(reason)),
        };
        Self { verdict, reason, found: found.into_iter().map(convert).collect() }
    }
}

impl From<Example> for Witness {
    fn from(Example { headers, body, placeholders }: Example) -> Self {
        Self { headers: Value(headers), body: body.map(Value), placeholders: strings(placeholders) }
    }
}

impl<J: std::borrow::Borrow<Json>> Serialize for Value<J> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.borrow().data {
            Data::Null => serializer.serialize_unit(),
            Data::Boolean(value) => serializer.serialize_bool(*value),
            // Only at this width is an integer always a bigint.
            Data::Number(Number::Long(long)) => serializer.serialize_i128((*long).into()),
            Data::Number(Number::Double(double)) => serializer.serialize_f64(*double),
            Data::Text(text) => Utf16(text.clone()).serialize(serializer),
            Data::Array(items) => serializer.collect_seq(items.iter().map(Value)),
            Data::Object(members) => {
                serializer.collect_map(members.iter().map(|member| (Utf16(member.key.clone()), Value(&member.value))))
            }
        }
    }
}
