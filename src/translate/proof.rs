//! A translation with its verdict, on definitions and in UTF-16: what the Rust API and the bindings both call.

use super::logic::Work;
use super::places::Places;
use super::read::{Reader, Wanted};
use super::write::Writer;
use super::{Target, advice, refusal, relocate, too_large};
use crate::check::Relation;
use crate::check::analysis::{self, Example, Settings, Strings};
use crate::definition::{self, Aids, Definition, Parsed};
use crate::diagnostic::{Diagnostic, Span};
use crate::input::Source;
use crate::json::Data;
use crate::limits::Limits;
use crate::schema::{Schema, SchemaError, Type};
use crate::text::{Text, excerpt};
use crate::warnings::warnings;

/// What is asked for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// It has been compiled.
    pub definition: &'a Definition,
    /// The syntax to write.
    pub target: Target,
    /// As JSON text. It describes the event if the selector reads one, and otherwise the headers.
    pub schema: Option<&'a [u16]>,
    /// The dotted path in the event at which headers are found.
    pub under: Option<&'a [u16]>,
    /// For the checker.
    pub max_steps: Option<u64>,
    /// Those that a witness may hold.
    pub strings: Strings,
}

/// Whether the two take the same valid messages.
#[derive(Debug)]
pub enum Agreement {
    /// Proved.
    Equivalent,
    /// They disagree on this message for the source.
    Different(Example),
    /// For this reason.
    Undecided(String),
}

/// A translation.
pub struct Translated {
    /// What to compile.
    pub definition: Definition,
    /// Its text.
    pub source: Text,
    /// The checker's word on that text.
    pub agreement: Agreement,
    /// Their spans are in that text.
    pub warnings: Vec<Diagnostic>,
}

/// Why there is none.
pub enum Failure {
    /// With the source that its span is in.
    Refused(Box<Diagnostic>, Text),
    /// The schema is at fault.
    Schema(SchemaError),
}

/// Writes a selector in a syntax, and has the checker compare the two.
pub fn translate(request: Request) -> Result<Translated, Failure> {
    let (mut translated, lines) = attempt(request)?;
    if !matches!(translated.agreement, Agreement::Equivalent) {
        translated.warnings.extend(advice::narrower_schema(request, &lines));
    }
    Ok(translated)
}

pub(super) fn parse(definition: &Definition) -> Result<Parsed, Box<Diagnostic>> {
    definition::parse(definition, Limits::WIDEST, Aids { lint: true, ..Aids::default() }).map_err(|(error, _)| error)
}

fn reads(parsed: &Parsed, is_one: fn(Source) -> bool) -> bool {
    parsed.condition.inputs.iter().any(|input| is_one(input.field.source))
}

/// Also gives what a schema could say of each place.
pub(super) fn attempt(request: Request) -> Result<(Translated, Vec<advice::Line>), Failure> {
    let Request { definition, target, .. } = request;
    let mut source = parse(definition).expect("it has been compiled");
    let text = source.source.clone();
    let refused = |error| Failure::Refused(error, text.clone());
    let (reads_event, reads_headers) =
        (reads(&source, Source::is_in_body), reads(&source, |source| !source.is_in_body()));
    let (to_event, to_headers) = (!reads_event && target.reads_event(), reads_event && !target.reads_event());
    if request.under.is_some() && !to_event {
        let message = "`under` is only for moving a selector on headers to a syntax that reads an event";
        return Err(refused(refusal(Span::NOWHERE, message, "leave it out")));
    }
    let under: Vec<Text> =
        request.under.iter().flat_map(|path| path.split(|&unit| unit == u16::from(b'.'))).map(Text::from).collect();
    if to_headers && !reads_headers {
        relocate::members_to_headers(&mut source.condition).map_err(refused)?;
    }
    let describes = if reads(&source, Source::is_in_body) { Source::Event } else { Source::Headers };
    let schema = request.schema.map(|text| Schema::read(text, describes)).transpose().map_err(Failure::Schema)?;

    let mut work = Work::new(Places::new(schema.iter().collect()));
    let keeps_clauses = matches!(target, Target::Jms | Target::Where);
    let logic = Reader { work: &mut work, inputs: &source.condition.inputs, keeps_clauses }
        .clause(&source.condition.root, Wanted::TRUE);
    let under_if_moved = to_event.then_some(under.as_slice());
    let written =
        logic.and_then(|logic| Writer { work: &mut work, target, source: &source, under: under_if_moved }.write(logic));
    let settings = Settings::new(&schema.iter().collect::<Vec<_>>(), request.max_steps, None, request.strings);
    if written.is_err() && schema.is_some() {
        // Under a schema that allows nothing, the selector would get the blame.
        analysis::require_a_message(&source, &settings).map_err(Failure::Schema)?;
    }
    let is_own_syntax = target.is_syntax_of(definition) && request.under.is_none();
    let whole = Span::new(0, text.len());
    let definition = match written {
        // The other writers take each key to have one value, where the source itself is exact.
        _ if is_own_syntax && (!keeps_clauses || written.is_err()) => definition.clone(),
        Ok(written) if written.len() > text.len().max(Limits::default().max_length() as usize) => {
            return Err(refused(too_large(whole)));
        }
        // No text holds `coerce`, so in another syntax the verdict must do without it.
        written => {
            target.definition(written.map_err(refused)?, if is_own_syntax { &source.condition.inputs } else { &[] })
        }
    };
    let mut translation = parse(&definition)
        .map_err(|error| refused(refusal(whole, &format!("in this syntax, {}", error.message), &error.help)))?;

    let mut warnings = warnings(&translation, None);
    warnings.extend(advice::of_brokers(&translation, target));
    let (lines, translated_text) = (advice::lines(&work.places), translation.source.clone());
    let doubt = dotted_name(&translation, &under, schema.as_ref()).filter(|_| to_event);
    if to_event {
        relocate::to_headers(&mut translation.condition, &under);
    }
    let compared = analysis::compare(&[source, translation], &settings).map_err(Failure::Schema)?;
    let agreement = match (compared.lost.or(compared.gained), compared.relation) {
        (Some(example), _) if to_headers => Agreement::Different(Example {
            body: Some(example.headers),
            headers: Data::Object(Vec::new()).into(),
            ..example
        }),
        (Some(example), _) => Agreement::Different(example),
        (None, Relation::Undecided { reason, .. }) => Agreement::Undecided(reason),
        (None, _) => doubt.map_or(Agreement::Equivalent, Agreement::Undecided),
    };
    Ok((Translated { definition, source: translated_text, agreement, warnings }, lines))
}

/// A pattern finds the header `a.b` in a header `a` too, which the comparison on headers cannot see.
fn dotted_name(translation: &Parsed, under: &[Text], schema: Option<&Schema>) -> Option<String> {
    let loose = translation.condition.inputs.iter().filter(|input| input.field.source.is_loose());
    let start: usize = under.iter().map(|name| name.len() + 1).sum();
    let names = loose.filter_map(|input| input.field.name().get(start..));
    let mut heads = names.flat_map(|name| {
        (0..name.len()).filter(move |&at| name.get(at) == Some(&0x2e)).map(move |at| name.split_at(at).0)
    });
    let may_hold_members = |head: &&[u16]| {
        schema.is_none_or(|schema| {
            schema
                .headers
                .domain_of(head)
                .choices
                .iter()
                .any(|choice| matches!(choice.kind, Type::Object | Type::Array))
        })
    };
    let head = excerpt(heads.find(may_hold_members)?);
    Some(format!(
        "a dot in a name is a step down in this syntax, and `{head}` may be an object; set `additionalProperties: false`"
    ))
}
