//! The translators, which share the analyser's module. `js/engine/translator.ts` has the other side.

use crate::check::Witness;
use crate::crossing::{Answer, Problem, failure, from_js, parse_again, read_definition, refusal, to_js};
use message_selector::Definition;
use message_selector::internals::analysis::Strings;
use message_selector::internals::text::Utf16;
use message_selector::internals::translation::{self, Agreement, Failure, Request};
use message_selector::translate::SqlOptions;
use serde::Serialize;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

#[derive(Serialize)]
struct Translated {
    definition: Definition,
    witness: Option<Witness>,
    reason: Option<String>,
    warnings: Vec<Problem>,
}

/// Writes a selector in a syntax. With neither a witness nor a reason, the two are proved equivalent.
#[wasm_bindgen]
pub fn translate(
    definition: JsValue,
    target: JsValue,
    schema: JsValue,
    under: JsValue,
    max_steps: Option<f64>,
) -> Answer {
    let [schema, under] = [schema, under].map(|text| from_js::<Option<Utf16>>(text).map(|text| text.0));
    let request = Request {
        definition: &read_definition(definition),
        target: from_js(target),
        schema: schema.as_deref(),
        under: under.as_deref(),
        max_steps: max_steps.map(|steps| steps as u64),
        strings: Strings::Utf16,
    };
    let translated = translation::translate(request).map_err(|error| match error {
        Failure::Refused(diagnostic, source) => failure(diagnostic, source, None),
        Failure::Schema(error) => refusal(error),
    })?;
    let (witness, reason) = match translated.agreement {
        Agreement::Equivalent => (None, None),
        Agreement::Different(example) => (Some(example.into()), None),
        Agreement::Undecided(reason) => (None, Some(reason)),
    };
    let warnings = translated.warnings.into_iter().map(Problem::from).collect();
    Ok(to_js(&Translated { definition: translated.definition, witness, reason, warnings }))
}

/// The text of a condition, and its parameters.
#[wasm_bindgen]
pub fn to_sql(definition: JsValue, dialect: JsValue, column: JsValue, first_parameter: u32) -> Answer {
    let parsed = parse_again(definition, false)?;
    let options = SqlOptions::new(from_js(dialect), &from_js::<String>(column)).with_first_parameter(first_parameter);
    let sql =
        translation::write_sql(&parsed.condition, &options).map_err(|error| failure(error, parsed.source, None))?;
    Ok(to_js(&(sql.text, sql.values)))
}
