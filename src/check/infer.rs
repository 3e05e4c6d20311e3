//! A starting schema, from what the selectors mention.

use super::analysis::Strings;
use crate::input::{Cast, Input, Segment, Source};
use crate::ir::{Clause, Condition, Constant, Kind, Relation, Test};
use crate::outline::{self, Ask};
use crate::schema::Type;
use crate::text::{Text, Utf16, utf8};
use serde::{Serialize, Serializer};
use std::collections::{BTreeMap, BTreeSet};

/// What [`infer_schema`](super::infer_schema) gives. Its serde form is a JSON Schema, to be written out and edited.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InferredSchema {
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_one_or_more")]
    r#type: Vec<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    r#enum: Vec<Utf16>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    examples: Vec<Utf16>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_map")]
    properties: Option<Vec<(Utf16, Self)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    required: Option<Vec<Utf16>>,
    #[serde(skip_serializing_if = "std::ops::Not::not", serialize_with = "as_ban_on_dots")]
    pattern_properties: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Box<Self>>,
}

/// A policy's path with more keys than this is described only so far.
const MOST_KEYS: usize = 60;

fn as_map<S: Serializer>(entries: &Option<Vec<(Utf16, InferredSchema)>>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().flatten().map(|(name, schema)| (name, schema)))
}

fn as_ban_on_dots<S: Serializer>(_: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([("\\.", false)])
}

fn as_one_or_more<S: Serializer>(names: &[&str], serializer: S) -> Result<S::Ok, S::Error> {
    if let [only] = names { only.serialize(serializer) } else { names.serialize(serializer) }
}

/// What the selectors say of one place.
#[derive(Default)]
struct Mentions<'a> {
    /// Its place in the order of first mention.
    position: usize,
    types: BTreeSet<&'static str>,
    /// The strings that it is compared with, in order of first mention.
    values: Vec<&'a Text>,
    /// Whether some selector is after strings that are not mentioned, which an enum would rule out.
    is_open: bool,
    is_operand: bool,
    /// Whether some selector asks if it is there.
    is_optional: bool,
    /// Whether LENGTH is asked of it.
    is_measured: bool,
    /// Whether a policy would also find something under a key of its that has a dot.
    has_dotted_path: bool,
    members: BTreeMap<&'a [u16], Mentions<'a>>,
    items: Option<Box<Mentions<'a>>>,
}

/// Of the headers, or of the event and the body. Leaves out the names and the values that are not among `strings`.
pub fn infer<'a>(conditions: impl Iterator<Item = &'a Condition>, source: Source, strings: Strings) -> InferredSchema {
    let mut root = Mentions { types: [Type::Object.name()].into(), ..Mentions::default() };
    for condition in conditions {
        root.visit(&condition.root, true, &condition.inputs, source);
    }
    root.schema(&|text| strings == Strings::Utf16 || utf8(text).is_some())
}

impl<'a> Mentions<'a> {
    /// `is_positive` is whether the clause stands under an even number of NOTs.
    fn visit(&mut self, clause: &'a Clause, is_positive: bool, inputs: &'a [Input], source: Source) {
        match &clause.kind {
            Kind::All(parts) | Kind::Any(parts) => {
                parts.iter().for_each(|part| self.visit(part, is_positive, inputs, source))
            }
            Kind::Not(inner) => self.visit(inner, !is_positive, inputs, source),
            Kind::Some(_, inner) if !matches!(inner.kind, Kind::Constant(_)) => {
                self.visit(inner, is_positive, inputs, source)
            }
            Kind::Together(together) => self.visit(&together.body, is_positive, inputs, source),
            Kind::Quantified(quantifier) => {
                // An array that is searched for some values is bound to hold others.
                self.at(quantifier.over.items.of(inputs), source).into_iter().for_each(Self::open);
                self.visit(&quantifier.body, is_positive, inputs, source);
            }
            _ => {
                for one in outline::uses(clause) {
                    let input = one.input.of(inputs);
                    let Some(place) = self.at(input, source) else { continue };
                    place.is_open |= input.field.level() > 0;
                    match one.ask {
                        Ask::Present => place.is_optional = true,
                        Ask::Count => {}
                        _ => place.note(input, one.test(), is_positive),
                    }
                }
            }
        }
    }

    fn open(&mut self) {
        self.is_open = true;
    }

    /// The place of an input, if that is in the source.
    fn at(&mut self, Input { field, .. }: &'a Input, source: Source) -> Option<&mut Self> {
        if field.source != source && !(field.source.is_loose() && source == Source::Event) {
            return None;
        }
        let mut place = self;
        for segment in &field.path {
            match segment {
                Segment::Member(key) | Segment::Sent(key) => place = place.member(key),
                Segment::Dotted(path) => {
                    let keys: Vec<&[u16]> = path.split(|&unit| unit == u16::from(b'.')).take(MOST_KEYS + 1).collect();
                    for (at, key) in keys.iter().enumerate().filter(|_| keys.len() <= MOST_KEYS) {
                        place.has_dotted_path |= at + 1 < keys.len();
                        place = place.member(key);
                    }
                    place = Some(place).filter(|_| keys.len() <= MOST_KEYS)?;
                }
                Segment::Index(_) | Segment::Item(_) => {
                    place.types.insert(Type::Array.name());
                    place = place.items.get_or_insert_default();
                }
                Segment::Scalars | Segment::Brackets => {}
            }
        }
        Some(place)
    }

    fn member(&mut self, key: &'a [u16]) -> &mut Self {
        self.types.insert(Type::Object.name());
        let position = self.members.len();
        self.members.entry(key).or_insert_with(|| Self { position, ..Self::default() })
    }

    fn note(&mut self, input: &Input, test: Option<&'a Test>, is_positive: bool) {
        let mut strings = |texts: &'a [Text], are_all: bool| {
            self.is_open |= !are_all || !input.casts.is_empty();
            self.values.extend(texts);
            Type::Text
        };
        let is_attribute = input.field.opens_arrays() && input.casts.is_empty();
        let kind = match test {
            _ if input.casts == [Cast::Length] => return (self.is_measured, self.is_open) = (true, true),
            _ if !matches!(input.casts.as_slice(), [] | [Cast::Folded | Cast::ArrayKey]) => strings(&[], false),
            Some(Test::SameArray(_)) => Type::Array,
            // How `exists: true` leaves out the empty string, which says nothing of the type.
            Some(Test::InTexts(texts)) if !is_positive && is_attribute && texts.as_slice() == [Text::new()] => return,
            Some(Test::InTexts(texts)) => strings(texts, is_positive),
            Some(Test::Compare(relation, Constant::Text(text))) => {
                strings(std::slice::from_ref(text), is_positive && *relation == Relation::Equal)
            }
            Some(Test::Like(_) | Test::Cidr(_) | Test::Topic(_)) => strings(&[], false),
            Some(Test::Compare(_, Constant::Boolean(_))) => Type::Boolean,
            Some(Test::Compare(_, Constant::Number(_)) | Test::InNumbers(_)) => Type::Number,
            Some(Test::IsNull) if is_positive && is_attribute => Type::Null,
            Some(Test::IsNull) => return self.is_optional = true,
            None => return self.is_operand = true,
        };
        self.types.insert(kind.name());
    }

    fn schema(mut self, can_hold: &dyn Fn(&[u16]) -> bool) -> InferredSchema {
        if self.is_measured && self.types.is_empty() {
            self.types.extend([Type::Array.name(), Type::Text.name()]);
        }
        // An operand is a number unless something else says otherwise.
        if self.is_operand && self.types.is_empty() {
            self.types.insert(Type::Number.name());
        }
        let mut seen = BTreeSet::new();
        let distinct = self.values.into_iter().filter(|&text| can_hold(text) && seen.insert(text));
        let values = distinct.cloned().map(Utf16).collect();
        let (r#enum, examples) =
            if self.is_open || self.types.len() > 1 { (Vec::new(), values) } else { (values, Vec::new()) };
        let mut members: Vec<_> = self.members.into_iter().filter(|(name, _)| can_hold(name)).collect();
        members.sort_by_key(|(_, member)| member.position);
        let is_object = self.types.contains(Type::Object.name());
        let required = members.iter().filter(|(_, member)| !member.is_optional).map(|&(name, _)| Utf16(name.into()));
        InferredSchema {
            r#type: self.types.into_iter().collect(),
            r#enum,
            examples,
            required: is_object.then(|| required.collect()),
            pattern_properties: self.has_dotted_path && !members.iter().any(|(name, _)| name.contains(&b'.'.into())),
            properties: is_object.then(|| {
                members.into_iter().map(|(name, member)| (Utf16(name.into()), member.schema(can_hold))).collect()
            }),
            items: self.items.map(|items| items.schema(can_hold).into()),
        }
    }
}
