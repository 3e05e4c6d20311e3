//! RabbitMQ headers-exchange bindings, from JSON to the IR. `docs/amqp.md` gives the rules.

use super::{Quotes, Reader, Syntax};
use crate::definition::Options;
use crate::diagnostic::{Diagnostic, Fix, Result, Span, Warnings};
use crate::input::{Cast, Field, Inputs};
use crate::ir::Array;
use crate::ir::{Clause, Kind, Relation, Test};
use crate::json::{Data, Json, Member};
use crate::message::array_key;
use crate::number::Number;
use crate::text::{excerpt, is_word, is_word_in_any_case, utf16};
use crate::typos::{meant, resembles};

const MODES: [&str; 4] = ["all", "any", "all-with-x", "any-with-x"];

/// Its row in the table.
pub static SYNTAX: Syntax = Syntax {
    kind: "amqp",
    takes_coerce: false,
    takes_scope: false,
    takes_topic: false,
    parse,
    label: |_| "AMQP ",
    quotes: Quotes::Json,
    wildcard_help: "a binding knows no wildcards: make one for each value",
    why_never: Some("it needs any one test to pass, and has none"),
    why_absent_passes: None,
};

fn parse(reader: &mut Reader, span: Span, _: &Options) -> Result<Clause> {
    let binding = reader.object(span, "binding")?;
    binding.check_keys("binding")?;
    let Reader { inputs, warnings, .. } = reader;
    let mode = binding.get("x-match");
    let is = |word| mode.is_some_and(|mode| mode.is(word));
    let (any, with_x) = (is("any") || is("any-with-x"), is("all-with-x") || is("any-with-x"));
    if let Some(mode) = mode.filter(|_| !any && !with_x && !is("all")) {
        let help = "write \"all\", \"any\", \"all-with-x\" or \"any-with-x\", in lower case";
        return Err(Diagnostic::new("binding", mode.span, "`x-match` names no mode", help)
            .fixed_by(meant_mode(mode).map(|meant| string(mode.span, meant))));
    }

    let mut tests = Vec::new();
    for member in binding.members().iter().filter(|member| !is_word(&member.key, "x-match")) {
        let is_ignored = !with_x && member.key.get(..2).is_some_and(|start| is_word(start, "x-"));
        if is_misspelt_mode_key(member) {
            warnings.push(*misspelt_key(member, is_ignored, mode));
        } else if is_ignored {
            warnings.push(*ignored_key(member, if any { "any-with-x" } else { "all-with-x" }, mode));
        }
        if !is_ignored {
            tests.push(test(member, inputs, warnings));
        }
    }
    Ok(if any { Clause::any(tests, binding.span) } else { Clause::all(tests, binding.span) })
}

fn string(span: Span, word: &str) -> Fix {
    Fix { span, text: utf16(&format!("\"{word}\"")) }
}

fn meant_mode(value: &Json) -> Option<&'static str> {
    // "and" is one letter from "any", and means the opposite.
    meant(value.as_text().filter(|text| !is_word_in_any_case(text, "and"))?, &MODES)
}

/// `x-batch` is one letter from `x-match` too, so a typo counts only with a mode as its value.
fn is_misspelt_mode_key(Member { key, value, .. }: &Member) -> bool {
    is_word_in_any_case(key, "x-match")
        || is_word_in_any_case(key, "x_match")
        || MODES.iter().any(|mode| value.is(mode)) && resembles(key, "x-match")
}

fn misspelt_key(member: &Member, is_ignored: bool, mode: Option<&Json>) -> Box<Diagnostic> {
    let fate = if is_ignored { "ignored" } else { "tested as a header" };
    let message = format!("`{}` is {fate}, and does not set the mode", excerpt(&member.key));
    let can_set_mode = mode.is_none() && MODES.iter().any(|mode| member.value.is(mode));
    Diagnostic::new("misspelt-key", member.key_span, &message, "write `x-match`")
        .fixed_by(can_set_mode.then(|| string(member.key_span, "x-match")))
}

fn ignored_key(member: &Member, wanted: &str, mode: Option<&Json>) -> Box<Diagnostic> {
    let message = format!("`{}` is ignored, as it starts with `x-`", excerpt(&member.key));
    let help = format!("set `x-match` to \"{wanted}\" to test it");
    let warning = Diagnostic::new("ignored-key", member.key_span, &message, &help);
    match mode {
        Some(mode) => warning.fixed_by(Some(string(mode.span, wanted))),
        None => {
            let before_key = Span { end: member.key_span.start, ..member.key_span };
            warning.with_fix(before_key, utf16("\"x-match\": \"all-with-x\", "))
        }
    }
}

fn holds_table(value: &Json) -> bool {
    matches!(value.data, Data::Object(_)) || value.items().iter().any(holds_table)
}

/// Replaces each of amqplib's typed values, `{"!": type, "value": …}`, with what the broker compares.
fn untyped(json: &Json) -> Json {
    let data = match (json.get("!"), json.get("value"), &json.data) {
        (Some(kind), Some(value), _) => match (value.as_number(), value.get("places"), value.get("digits")) {
            (Some(seconds), ..) if kind.is("timestamp") => Data::Number(Number::Double(seconds.to_double() * 1000.0)),
            (_, Some(places), Some(digits)) if kind.is("decimal") => {
                decimal(places, digits).unwrap_or(json.data.clone())
            }
            // The broker has it as 32 bits.
            (Some(number), ..) if kind.is("float") => Data::Number(Number::Double((number.to_double() as f32).into())),
            _ => untyped(value).data,
        },
        (.., Data::Array(items)) => Data::Array(items.iter().map(untyped).collect()),
        _ => json.data.clone(),
    };
    Json { data, span: json.span }
}

fn decimal(places: &Json, digits: &Json) -> Option<Data> {
    Number::parse(&utf16(&format!("{}e-{}", digits.as_number()?, places.as_number()?))).map(Data::Number)
}

fn holds_lost_bytes(value: &Json) -> bool {
    value.as_text().is_some_and(|text| text.contains(&0xfffd)) || value.items().iter().any(holds_lost_bytes)
}

fn test(Member { key, key_span, value }: &Member, inputs: &mut Inputs, warnings: &mut Warnings) -> Clause {
    let (span, value) = (key_span.to(value.span), &untyped(value));
    if holds_lost_bytes(value) {
        let message = format!("`{}` holds U+FFFD, which stands for any bytes that are not UTF-8", excerpt(key));
        warnings.add("not-text", span, &message, "bind on text, such as the bytes in hexadecimal");
    }
    let is_array = matches!(value.data, Data::Array(_));
    let input = inputs.intern(Field::sent(key.clone()).cast(is_array.then_some(Cast::ArrayKey)));
    let kind = match value.as_constant() {
        _ if holds_table(value) => {
            let message = format!("`{}` can never match, since no header holds an object", excerpt(key));
            warnings.add("impossible-value", span, &message, "bind on a header with a plain value or an array of them");
            Kind::Constant(false)
        }
        _ if is_array => {
            Kind::Test(input, Test::SameArray(Box::new(Array { json: value.clone(), key: array_key(value) })))
        }
        Some(constant) => Kind::Test(input, Test::Compare(Relation::Equal, constant)),
        None => Kind::Constant(true),
    };
    Clause { kind, span }.for_some(input)
}
