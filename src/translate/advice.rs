//! The warnings that are a translation's own.

use super::Target;
use super::places::{Place, Places};
use super::proof::{Agreement, Request, attempt};
use super::values::{ABSENT, BOOLEAN, NUMBER, TEXT};
use super::write::json_string;
use crate::definition::Parsed;
use crate::diagnostic::{Diagnostic, Span};
use crate::input::{Segment, Source};
use crate::ir::{Constant, Test};
use crate::json;
use crate::text::{Text, utf16};
use crate::warnings::USUAL_STEPS;

/// With more places than this, no line is tried for whether it can be left out.
const MOST_TRIED: usize = 8;

/// Each try translates again, and nobody would paste a schema of more.
const MOST_PLACES: usize = 512;

/// Paths longer than this get no advice, since a schema cannot nest so deep.
const LONGEST_PATH: usize = 24;

/// One thing that a schema could say of a place.
#[derive(Clone)]
pub struct Line {
    path: Vec<Segment>,
    /// None for "it is required".
    types: Option<String>,
    is_in_event: bool,
}

/// What a real broker makes otherwise of a translation.
pub fn of_brokers(translation: &Parsed, target: Target) -> Vec<Diagnostic> {
    let (mut found, inputs) = (Vec::new(), &translation.condition.inputs);
    let mut add = |span, message, help| found.push(*Diagnostic::new("not-portable", span, message, help));
    let mut boolean = None;
    translation.condition.root.for_each_use(&mut |_, test, span| {
        boolean = boolean.or(matches!(test, Some(Test::Compare(_, Constant::Boolean(_)))).then_some(span));
    });
    if let Some(span) = boolean.filter(|_| target == Target::Sns) {
        add(span, "SNS has no boolean attribute", "send it inside a String.Array, or as a string");
    }
    if inputs.iter().any(|input| input.is_coerced()) {
        add(
            Span::NOWHERE,
            "the verdict counts on `coerce`, which the text does not hold and no broker has",
            "send those values typed",
        );
    }
    if inputs.iter().any(|input| input.field.source == Source::AnyHeader) {
        let message = "SNS does not apply `exists: false` to a message with no attributes at all";
        add(Span::NOWHERE, message, "always send some attribute, and list it as `required` in the schema");
    }
    found
}

fn lines_of(place: &Place) -> impl Iterator<Item = Line> {
    let named = [(TEXT, "\"string\""), (NUMBER, "\"number\""), (BOOLEAN, "\"boolean\"")];
    let kinds = Some(place.mentioned & place.allowed)
        .filter(|kinds| kinds & (TEXT | NUMBER | BOOLEAN) != 0)
        .unwrap_or(TEXT | NUMBER | BOOLEAN);
    let names: Vec<&str> =
        named.into_iter().filter(|(kind, _)| kinds & place.allowed & kind != 0).map(|(_, name)| name).collect();
    let types = if let [only] = names.as_slice() { only.to_string() } else { format!("[{}]", names.join(", ")) };
    let line = |types| Line { path: place.field.path.clone(), types, is_in_event: place.field.source == Source::Event };
    let is_required = place.allowed & ABSENT != 0 && !place.is_wanted_absent;
    [(!names.is_empty()).then(|| line(Some(types))), is_required.then(|| line(None))].into_iter().flatten()
}

/// Of the event if that is read, since the schema then describes it.
pub fn lines(places: &Places) -> Vec<Line> {
    let reads_event = places.list.iter().any(|place| place.field.source == Source::Event);
    let is_described =
        |place: &&Place| (place.field.source == Source::Event) == reads_event && place.field.path.len() <= LONGEST_PATH;
    // An array that is only gone through has its type from its items.
    let is_a_leaf = |place: &&Place| {
        place.mentioned != 0
            || !places.list.iter().any(|other| {
                other.field.path.len() > place.field.path.len() && other.field.path.starts_with(&place.field.path)
            })
    };
    places
        .list
        .iter()
        .filter(|_| places.list.len() <= MOST_PLACES)
        .filter(is_described)
        .filter(is_a_leaf)
        .flat_map(lines_of)
        .collect()
}

/// The members of a schema with these lines, from `depth` segments down.
fn schema_of(lines: &[&Line], depth: usize) -> String {
    let mut steps: Vec<&Segment> = Vec::new();
    for step in lines.iter().filter_map(|line| line.path.get(depth)) {
        steps.extend((!steps.contains(&step)).then_some(step));
    }
    let below =
        |step: &Segment| lines.iter().copied().filter(|line| line.path.get(depth) == Some(step)).collect::<Vec<_>>();
    let (mut members, mut required) = (Vec::new(), Vec::new());
    for &step in &steps {
        let inner = schema_of(&below(step), depth + 1);
        let Segment::Member(name) = step else { return format!("\"type\": \"array\", \"items\": {{{inner}}}") };
        members.extend((!inner.is_empty()).then(|| format!("{}: {{{inner}}}", json_string(name))));
        required.extend(below(step).iter().any(|line| line.types.is_none()).then(|| json_string(name)));
    }
    let own_types = lines.iter().find_map(|line| line.types.as_deref()).filter(|_| steps.is_empty());
    let has_paths = lines.iter().any(|line| {
        line.is_in_event && line.path.iter().skip(depth).filter(|step| matches!(step, Segment::Member(_))).count() > 1
    });
    let parts = [
        own_types
            .or((depth > 0 && !steps.is_empty()).then_some("\"object\""))
            .map(|types| format!("\"type\": {types}")),
        (!members.is_empty()).then(|| format!("\"properties\": {{{}}}", members.join(", "))),
        (!required.is_empty()).then(|| format!("\"required\": [{}]", required.join(", "))),
        has_paths.then(|| r#""patternProperties": {"\\.": false}"#.into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// A schema that asks for what `given` does, and for these members too.
fn narrowed(given: Option<&[u16]>, members: &str) -> Option<Text> {
    let Some(given) = given else { return Some(utf16(&format!("{{{members}}}"))) };
    let root = json::read(given, Span::new(0, given.len()), 0, 256).ok()?;
    let (around, added) = match root.get("allOf") {
        Some(list) => (list, format!("{{{members}}}")),
        None => (&root, format!("\"allOf\": [{{{members}}}]")),
    };
    let comma = if around.members().len() + around.items().len() > 0 { "," } else { "" };
    let (before, after) = given.split_at_checked(around.span.start as usize + 1)?;
    Some([before, &utf16(&(added + comma)), after].concat())
}

/// The fewest lines that are found to make the translation equivalent, each having been tried.
pub fn narrower_schema(request: Request, lines: &[Line]) -> Option<Diagnostic> {
    if lines.is_empty() {
        return None;
    }
    let max_steps = Some(request.max_steps.unwrap_or(USUAL_STEPS) / (2 * MOST_TRIED as u64));
    let suffice = |lines: &[&Line]| {
        let schema = narrowed(request.schema, &schema_of(lines, 0)).filter(|_| !lines.is_empty());
        let outcome = schema.and_then(|schema| attempt(Request { schema: Some(&schema), max_steps, ..request }).ok());
        outcome.is_some_and(|(translated, _)| matches!(translated.agreement, Agreement::Equivalent))
    };
    let of_types: Vec<&Line> = lines.iter().filter(|line| line.types.is_some()).collect();
    let mut needed = [of_types, lines.iter().collect()].into_iter().find(|lines| suffice(lines))?;
    for at in (0..needed.len()).rev().filter(|_| lines.len() <= 2 * MOST_TRIED) {
        let line = needed.remove(at);
        if !suffice(&needed) {
            needed.insert(at, line);
        }
    }
    let help = format!("if it holds of your messages, add to the schema: {}", schema_of(&needed, 0));
    Some(*Diagnostic::new(
        "narrower-schema",
        Span::NOWHERE,
        "under a narrower schema, the translation is equivalent",
        &help,
    ))
}
