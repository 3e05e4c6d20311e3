//! The places that a selector reads, with what its schema and its own tests say of each.

use super::values::{ABSENT, ANY, BOOLEAN, Kinds, NULL, NUMBER, OTHER, SCALAR, TEXT};
use crate::input::{Field, Segment, Source};
use crate::schema::{Choice, Domain, Schema, Type};
use crate::text::Text;
use std::collections::BTreeMap;

/// A schema is followed through this many choices at one step.
const MOST_CHOICES: usize = 1000;

pub struct Place {
    /// In the headers or the event, with one segment for each name, and `Item(0)` for any item.
    pub field: Field,
    /// Whether a schema says what it may hold.
    pub is_described: bool,
    pub allowed: Kinds,
    /// The kinds of the constants that it is tested against.
    pub mentioned: Kinds,
    /// Whether some test passes for want of it.
    pub is_wanted_absent: bool,
    /// All its strings, if the schema lists them.
    pub listed: Option<Vec<Text>>,
    pub may_be_empty: bool,
}

#[derive(Default)]
pub struct Places<'a> {
    schemas: Vec<&'a Schema>,
    pub list: Vec<Place>,
    ids: BTreeMap<Field, usize>,
}

impl Place {
    /// The kinds that a translation must get right. With no schema, a place is taken to hold what it is tested for.
    pub fn cared(&self) -> Kinds {
        if self.is_described {
            self.allowed
        } else {
            ABSENT | if self.mentioned & SCALAR == 0 { SCALAR | self.mentioned } else { self.mentioned }
        }
    }
}

/// A field as a [`Place`] has it.
pub fn plain(field: &Field) -> Field {
    let segments = |segment: &Segment| match segment {
        Segment::Dotted(path) => {
            path.split(|&unit| unit == u16::from(b'.')).map(|name| Segment::Member(name.into())).collect()
        }
        Segment::Sent(name) => vec![Segment::Member(name.clone())],
        Segment::Item(_) => vec![Segment::Item(0)],
        Segment::Scalars | Segment::Brackets => Vec::new(),
        other => vec![other.clone()],
    };
    Field {
        source: if field.source.is_in_body() { Source::Event } else { field.source },
        path: field.path.iter().flat_map(segments).collect(),
    }
}

fn kind_of(choice: &Choice) -> Kinds {
    match choice.kind {
        Type::Text => TEXT,
        Type::Number | Type::Integer => NUMBER,
        Type::Boolean => BOOLEAN,
        Type::Null => NULL,
        Type::Array | Type::Object => OTHER,
    }
}

impl<'a> Places<'a> {
    pub fn new(schemas: Vec<&'a Schema>) -> Self {
        Self { schemas, ..Self::default() }
    }

    pub fn get(&self, id: usize) -> &Place {
        self.list.get(id).expect("it has been added")
    }

    pub fn get_mut(&mut self, id: usize) -> &mut Place {
        self.list.get_mut(id).expect("it has been added")
    }

    pub fn id_of(&mut self, field: &Field) -> usize {
        let own = plain(field);
        if let Some(&id) = self.ids.get(&own) {
            return id;
        }
        let unknown = Place {
            field: own.clone(),
            is_described: false,
            allowed: ANY,
            mentioned: 0,
            is_wanted_absent: false,
            listed: None,
            may_be_empty: true,
        };
        self.list.push(self.described(&own, field.opens_arrays()).unwrap_or(unknown));
        self.ids.insert(own, self.list.len() - 1);
        self.list.len() - 1
    }

    /// With `opens_arrays`, the path gains an item wherever the schema has only arrays.
    fn described(&self, field: &Field, opens_arrays: bool) -> Option<Place> {
        let schema = self.schemas.iter().find(|schema| schema.event.is_some() == (field.source == Source::Event))?;
        let choices_of = |domains: Vec<&'a Domain>| {
            let is_known = domains.iter().all(|domain| !domain.is_anything());
            let choices: Vec<&Choice> = domains.iter().flat_map(|domain| &domain.choices).collect();
            (is_known && choices.len() <= MOST_CHOICES).then_some(choices)
        };
        let items_of = |arrays: &[&'a Choice]| {
            choices_of(
                arrays
                    .iter()
                    .filter(|choice| choice.kind == Type::Array)
                    .map(|array| array.items.as_deref())
                    .collect::<Option<_>>()?,
            )
        };
        let (mut path, mut is_required) = (Vec::new(), true);
        let mut choices: Vec<&Choice> = schema.event.iter().flat_map(|event| &event.choices).collect();
        for segment in &field.path {
            choices = match segment {
                Segment::Member(name) if path.is_empty() && schema.event.is_none() => {
                    is_required = schema.headers.required.contains(name);
                    choices_of(vec![schema.headers.domain_of(name)])?
                }
                Segment::Member(name) => {
                    let objects = choices.iter().filter(|choice| choice.kind == Type::Object);
                    let objects: Vec<_> = objects.map(|object| object.properties.as_deref()).collect::<Option<_>>()?;
                    is_required &=
                        objects.len() == choices.len() && objects.iter().all(|members| members.required.contains(name));
                    choices_of(objects.iter().map(|members| members.domain_of(name)).collect())?
                }
                _ => {
                    is_required = false;
                    items_of(&choices)?
                }
            };
            path.push(segment.clone());
            while opens_arrays && !choices.is_empty() && choices.iter().all(|choice| choice.kind == Type::Array) {
                (choices, is_required) = (items_of(&choices)?, false);
                path.push(Segment::Item(0));
            }
        }
        // A policy would find more in an array than these choices say.
        (!opens_arrays || choices.iter().all(|choice| choice.kind != Type::Array)).then_some(())?;
        let texts = || choices.iter().filter(|choice| choice.kind == Type::Text);
        let listed = texts().map(|choice| choice.values.as_ref()).collect::<Option<Vec<_>>>();
        let listed: Option<Vec<Text>> = listed
            .map(|lists| lists.into_iter().flatten().filter_map(|value| value.as_text()).map(Text::from).collect());
        Some(Place {
            field: Field { source: field.source, path },
            is_described: true,
            allowed: choices
                .iter()
                .map(|choice| kind_of(choice))
                .fold(if is_required { 0 } else { ABSENT }, |all, kind| all | kind),
            mentioned: 0,
            is_wanted_absent: false,
            may_be_empty: listed
                .as_ref()
                .map_or(texts().any(|choice| choice.length.min == 0), |all| all.contains(&Text::new())),
            listed,
        })
    }
}
