//! A selector's warnings: its syntax's own, and those that come from holding it against a schema.

mod paths;
mod site;
mod values;

use crate::definition::Parsed;
use crate::diagnostic::{Diagnostic, Warnings};
use crate::input::{Field, Input, Segment, Source};
use crate::nearby::Nearby;
use crate::outline::{self, Ask, Type};
use crate::schema::{Allowed, Meter, Schema};
use crate::sort::sort_by_key;
use crate::syntax::Quotes;
use crate::text::{Text, excerpt};
use crate::words::{WHERE_HELP, either, missing_quotes};
use paths::Route;
use site::Site;
use std::collections::{BTreeMap, BTreeSet};

/// The work that warnings may take when nobody has said: a fraction of a second.
pub const USUAL_STEPS: u64 = 30_000_000;

/// The warnings of one selector, in the order of its source. It must have been parsed with `lint`.
pub fn warnings(parsed: &Parsed, linter: Option<&mut Linter>) -> Vec<Diagnostic> {
    let mut found = Warnings(parsed.condition.warnings.0.clone());
    if let Some(linter) = linter {
        linter.lint(parsed, &mut found);
    }
    sort_by_key(&mut found.0, &|warning| warning.span.start.into());
    found.0
}

/// Holds any number of selectors against the same schemas, under one budget. Past that it suggests less.
pub struct Linter<'a> {
    of_headers: Option<&'a Schema>,
    of_events: Option<&'a Schema>,
    meter: Meter,
    header_names: Option<Nearby<'a>>,
    /// What each field allows, once some selector has asked, by its code.
    allowed: BTreeMap<Text, u32>,
    cache: Vec<Option<Allowed<'a>>>,
}

fn code_of(field: &Field) -> Text {
    field.clone().cast(None).encode()
}

impl<'a> Linter<'a> {
    /// With a schema of the headers, one of the events or both, and this many steps for all the searching.
    pub fn new(schemas: Vec<&'a Schema>, steps: u64) -> Self {
        let [of_headers, of_events] = [false, true]
            .map(|is_of_events| schemas.iter().copied().find(|schema| schema.event.is_some() == is_of_events));
        let meter = Meter::new(steps);
        Self { of_headers, of_events, meter, header_names: None, allowed: BTreeMap::new(), cache: Vec::new() }
    }

    fn lint(&mut self, parsed: &Parsed, found: &mut Warnings) {
        // The headers, the paths and the dead ends that have been remarked on.
        let mut seen = BTreeSet::new();
        for leaf in outline::tests(&parsed.condition.root) {
            for one in outline::uses(leaf) {
                let site = Site { parsed, leaf, input: one.input.of(&parsed.condition.inputs), one };
                let field = &site.input.field;
                match field.source {
                    _ if found.is_full() => return,
                    Source::Headers if seen.insert(code_of(&field.prefix(1))) => self.about_name(site, found),
                    source if source.is_in_body() && seen.insert(code_of(field)) => {
                        self.about_path(site, &mut seen, found)
                    }
                    _ => {}
                }
                if let Some((allowed, meter)) = self.allowed(site.input) {
                    values::check(site, allowed, meter, found);
                }
            }
        }
    }

    fn about_name(&mut self, site: Site, found: &mut Warnings) {
        let Some(schema) = self.of_headers else { return };
        let (name, span) = (site.input.field.name(), site.leaf.span);
        if schema.headers.knows(name) {
            let notes = schema.notes.iter().filter(|note| note.header.as_deref() == Some(name));
            return notes.for_each(|note| found.push(Diagnostic { span, ..note.diagnostic.clone() }));
        } else if schema.names_not_read.contains(name) {
            return;
        }
        let head = name.split(|&unit| unit == u16::from(b'.')).next().and_then(|head| schema.headers.named.get(head));
        if head.is_some_and(|head| head.allows_objects()) && site.quotes() == Some(Quotes::Sql) {
            let message = format!("`{}` is not in the schema: a dotted name is one header, not a path", excerpt(name));
            return found.add("unknown-name", span, &message, WHERE_HELP);
        }
        let all_names = || {
            let mut names = Vec::new();
            schema.headers.add_names(&mut names);
            Nearby::new(names)
        };
        let near = self.header_names.get_or_insert_with(all_names).nearest(name, &mut self.meter);
        self.unknown_name(site, &excerpt(name), name, near, found);
    }

    fn about_path(&mut self, site: Site, seen: &mut BTreeSet<Text>, found: &mut Warnings) {
        let Some(event) = self.of_events.and_then(|schema| schema.event.as_ref()) else { return };
        let (field, span) = (paths::by_keys(&site.input.field), site.leaf.span);
        let mut is_new = |length| seen.insert([&code_of(&field.prefix(length)), &[u16::MAX][..]].concat());
        match paths::follow(event, &field.path, site.input.field.opens_arrays(), &mut self.meter) {
            Route::Arrives(domains) => {
                let notes = domains.iter().find(|domain| !domain.notes.is_empty()).map(|domain| &domain.notes);
                notes.into_iter().flatten().for_each(|note| found.push(Diagnostic { span, ..note.clone() }));
            }
            Route::Blocked { length, wanted, is_array } if is_new(length) => {
                let shown = field.prefix(length).show();
                let message = format!("by the schema, `{shown}` is never {}", either(&[wanted.name()]));
                let help = match is_array {
                    true => {
                        &format!("it is an array: write `{shown}[0]` for one item, or go through them with ANY or IN")
                    }
                    false => "correct the path, or the schema",
                };
                found.add("impossible-value", span, &message, help);
            }
            Route::Unknown { length, names } if is_new(length + 1) && self.meter.spend(64 * names.len()) => {
                let Some(Segment::Member(key)) = field.path.get(length) else { unreachable!("only a key is unknown") };
                let near = Nearby::new(names).nearest(key, &mut self.meter);
                self.unknown_name(site, &field.prefix(length + 1).show(), key, near, found);
            }
            _ => {}
        }
    }

    /// `name` is the last part of what is `shown`.
    fn unknown_name(&mut self, site: Site, shown: &str, name: &[u16], near: Option<&[u16]>, found: &mut Warnings) {
        let mut message = format!("`{shown}` is not in the schema");
        let (help, fix) = match near {
            _ if site.is_half_of_a_name(name) => return,
            _ if self.is_unquoted_string(site, near.is_some()) => {
                (missing_quotes(name), site.replace(Quotes::name, name, Quotes::string, name))
            }
            Some(near) => {
                message += &format!("; the nearest name is `{}`", excerpt(near));
                (format!("write `{}`", site.spell(near)), site.rename(name, near))
            }
            None => ("correct the name, or add it to the schema".into(), None),
        };
        found.push(*Diagnostic::new("unknown-name", site.leaf.span, &message, &help).fixed_by(fix));
    }

    /// Whether an unknown name is compared with something that could hold it as a string. One that is near another
    /// name counts only if the schema lists it.
    fn is_unquoted_string(&mut self, site: Site, is_near_a_name: bool) -> bool {
        let (Ask::Against(left), [_]) = (site.one.ask, site.input.field.path.as_slice()) else { return false };
        self.allowed(left.of(&site.parsed.condition.inputs)).is_some_and(|(allowed, _)| {
            if is_near_a_name { allowed.lists(site.input.field.name()) } else { allowed.has_type(Type::String) }
        })
    }

    /// What an input's field can be; nothing if that is not known.
    fn allowed(&mut self, input: &Input) -> Option<(&mut Allowed<'a>, &mut Meter)> {
        let field = Some(&input.field).filter(|_| !input.is_coerced())?;
        let code = code_of(field);
        if !self.allowed.contains_key(&code) {
            let allowed = self.look_up(field);
            self.allowed.insert(code.clone(), self.cache.len() as u32);
            self.cache.push(allowed);
        }
        Some((self.cache.get_mut(*self.allowed.get(&code)? as usize)?.as_mut()?, &mut self.meter))
    }

    fn look_up(&mut self, field: &Field) -> Option<Allowed<'a>> {
        match field.source {
            // Each header is looked at once, so the schema's own size bounds this.
            Source::Headers if !field.is_nested() => {
                let domain = self.of_headers?.headers.named.get(field.name())?;
                Allowed::new(vec![domain], field.opens_arrays(), &mut Meter::new(u64::MAX))
            }
            source if source.is_in_body() => {
                let (event, path) = (self.of_events?.event.as_ref()?, paths::by_keys(field).path);
                match paths::follow(event, &path, field.opens_arrays(), &mut self.meter) {
                    Route::Arrives(domains) => Allowed::new(domains, field.opens_arrays(), &mut self.meter),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
