//! Follows a path through a schema of events.

use crate::input::{Field, Segment, Source};
use crate::schema::{Choice, Domain, Meter, Type};

/// What a schema makes of a path.
pub enum Route<'a> {
    /// Its value is from one of these.
    Arrives(Vec<&'a Domain>),
    /// The schema does not say.
    Open,
    /// These segments lead to something that is never of the `wanted` type.
    Blocked { length: usize, wanted: Type, is_array: bool },
    /// The segment after these is not among the `names` of the objects there.
    Unknown { length: usize, names: Vec<&'a [u16]> },
}

/// A policy's dotted path as one segment for each key.
pub fn by_keys(field: &Field) -> Field {
    let keys = field.name().split(|&unit| unit == u16::from(b'.')).map(|key| Segment::Member(key.to_vec()));
    if field.source.is_loose() { Field { source: Source::Event, path: keys.collect() } } else { field.clone() }
}

/// With `opens_arrays`, an array on the way stands for its items.
pub fn follow<'a>(event: &'a Domain, path: &[Segment], opens_arrays: bool, meter: &mut Meter) -> Route<'a> {
    let mut domains = vec![event];
    for (length, segment) in path.iter().enumerate() {
        let Some(choices) = choices_of(domains, opens_arrays, meter) else { return Route::Open };
        let wanted = if let Segment::Member(_) = segment { Type::Object } else { Type::Array };
        let is_array = choices.iter().any(|choice| choice.kind == Type::Array);
        let containers: Vec<&Choice> = choices.into_iter().filter(|choice| choice.kind == wanted).collect();
        let next = match segment {
            _ if containers.is_empty() => return Route::Blocked { length, wanted, is_array },
            Segment::Member(key) => members(&containers, key),
            _ => containers.iter().map(|array| array.items.as_deref()).collect(),
        };
        domains = match next {
            Some(next) if next.is_empty() => return unknown(&containers, length, opens_arrays),
            Some(next) => next,
            None => return Route::Open,
        };
    }
    Route::Arrives(domains)
}

fn choices_of<'a>(mut domains: Vec<&'a Domain>, opens_arrays: bool, meter: &mut Meter) -> Option<Vec<&'a Choice>> {
    let mut choices = Vec::new();
    while let Some(domain) = domains.pop() {
        for choice in meter.spend(8 * domain.choices.len()).then_some(&domain.choices)? {
            if opens_arrays && choice.kind == Type::Array {
                domains.push(choice.items.as_deref()?);
            } else {
                choices.push(choice);
            }
        }
    }
    Some(choices)
}

/// What the objects that describe a member say of it. An object that names its members is taken to have no others,
/// unless it says what those are. None if some object is not described that far.
fn members<'a>(objects: &[&'a Choice], key: &[u16]) -> Option<Vec<&'a Domain>> {
    let mut domains = Vec::new();
    for object in objects {
        let properties = object.properties.as_deref()?;
        let says_nothing = properties.others.is_anything();
        if properties.knows(key) || !says_nothing && !properties.others.choices.is_empty() {
            domains.push(properties.domain_of(key));
        } else if says_nothing && (properties.named.is_empty() || !object.exactness.is_exact()) {
            return None;
        }
    }
    Some(domains)
}

fn unknown<'a>(objects: &[&'a Choice], length: usize, has_dotted_keys: bool) -> Route<'a> {
    let mut names = Vec::new();
    objects.iter().filter_map(|object| object.properties.as_deref()).for_each(|members| members.add_names(&mut names));
    if has_dotted_keys && names.iter().any(|name| name.contains(&b'.'.into())) {
        return Route::Open;
    }
    Route::Unknown { length, names }
}
