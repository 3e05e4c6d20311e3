//! The stored format. What one release has written, every later one must read.
//!
//! Readers ignore keys that they do not know. So whatever gives an old kind a new meaning must be written under a
//! new version, which older releases refuse; all else stays version 1.

use super::{Coercion, Definition, Junction, Leaf, Options, Part, Scope};
use crate::collections::TextMap;
use crate::syntax::Syntax;
use crate::text::{Utf16, excerpt, is_word, utf16};
use crate::topic::Protocol;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Version 2 is version 1 with `coerce` on an SNS policy.
const NEWEST_VERSION: u32 = 2;

const JUNCTIONS: [(&str, Junction); 3] = [("and", Junction::And), ("or", Junction::Or), ("not", Junction::Not)];

/// The keys of [`Record`] beside the version, for a host that copies a stored object before it is read.
pub const STORED_KEYS: [&str; 7] = ["kind", "source", "coerce", "scope", "protocol", "header", "parts"];

/// One part, as it is stored. Only the outermost has a version.
#[derive(Default, Serialize, Deserialize)]
#[serde(expecting = "an object")]
struct Record {
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<u32>,
    kind: Utf16,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Utf16>,
    #[serde(default, skip_serializing_if = "TextMap::is_empty")]
    #[serde(serialize_with = "write_coercions", deserialize_with = "read_coercions")]
    coerce: TextMap<Coercion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scope: Option<Scope>,
    #[serde(skip_serializing_if = "Option::is_none")]
    protocol: Option<Protocol>,
    #[serde(skip_serializing_if = "Option::is_none")]
    header: Option<Utf16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parts: Option<Vec<Record>>,
}

/// Just the version of a stored selector, to be checked before the rest is read as this release would.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct Version {
    version: Option<u32>,
}

impl Version {
    /// What is wrong with it and what to do, if anything is.
    pub fn problem(&self) -> Option<(String, &'static str)> {
        match self.version {
            Some(1..=NEWEST_VERSION) => None,
            None => {
                Some(("this is not a stored selector: it has no version".into(), "pass a selector as it was stored"))
            }
            Some(other) => {
                let message = format!(
                    "this selector was stored in format {other}, and this release reads up to {NEWEST_VERSION}"
                );
                Some((message, "upgrade message-selector"))
            }
        }
    }
}

/// A definition that is on its way within one release, and so needs no version.
pub struct Unversioned(pub Definition);

impl Record {
    fn of(Definition(part): &Definition) -> Self {
        match part {
            Part::Leaf(Leaf { syntax, source, options }) => Self {
                kind: Utf16(utf16(syntax.kind)),
                source: Some(Utf16(source.clone())),
                coerce: options.coerce.clone(),
                scope: options.scope,
                protocol: options.topic.as_ref().map(|&(protocol, _)| protocol),
                header: options.topic.as_ref().map(|(_, header)| Utf16(header.clone())),
                ..Self::default()
            },
            Part::Join(junction, parts) => {
                let (kind, _) = JUNCTIONS.iter().find(|(_, other)| other == junction).expect("all are listed");
                Self { kind: Utf16(utf16(kind)), parts: Some(parts.iter().map(Self::of).collect()), ..Self::default() }
            }
        }
    }

    /// The oldest whose readers either understand it or refuse it.
    fn version(&self) -> u32 {
        let own = if self.scope.is_some() && !self.coerce.is_empty() { 2 } else { 1 };
        self.parts.iter().flatten().map(Self::version).fold(own, u32::max)
    }

    fn read(self) -> Result<Definition, String> {
        let Some(&(kind, junction)) = JUNCTIONS.iter().find(|(kind, _)| is_word(&self.kind.0, kind)) else {
            return self.read_leaf();
        };
        let is_not = junction == Junction::Not;
        let Some(records) = self.parts.filter(|parts| !is_not || parts.len() == 1) else {
            return Err(format!("a stored '{kind}' needs a list of {}", if is_not { "one part" } else { "parts" }));
        };
        let mut parts = Vec::with_capacity(records.len());
        for record in records {
            parts.push(record.read()?);
        }
        Ok(Definition(Part::Join(junction, parts)))
    }

    #[inline(never)]
    fn read_leaf(self) -> Result<Definition, String> {
        let unknown = || format!("a stored selector cannot be of kind `{}`", excerpt(&self.kind.0));
        let syntax = Syntax::named(&self.kind.0).ok_or_else(unknown)?;
        let lacks = |key| format!("a stored '{}' needs a {key}", syntax.kind);
        let topic = || {
            Ok::<_, String>((
                self.protocol.ok_or_else(|| lacks("protocol"))?,
                self.header.ok_or_else(|| lacks("header"))?.0,
            ))
        };
        let options = Options {
            topic: syntax.takes_topic.then(topic).transpose()?,
            coerce: if syntax.takes_coerce { self.coerce } else { TextMap::default() },
            scope: if syntax.takes_scope { Some(self.scope.ok_or_else(|| lacks("scope"))?) } else { None },
        };
        let Utf16(source) = self.source.ok_or_else(|| lacks("source"))?;
        Ok(Definition(Part::Leaf(Leaf { syntax, source, options })))
    }
}

fn write_coercions<S: Serializer>(coercions: &TextMap<Coercion>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(coercions.iter().map(|(name, coercion)| (Utf16(name.clone()), coercion)))
}

/// Asked for a map, some formats would take a list of pairs too.
fn read_coercions<'de, D: Deserializer<'de>>(deserializer: D) -> Result<TextMap<Coercion>, D::Error> {
    struct Coercions;
    impl<'de> Visitor<'de> for Coercions {
        type Value = TextMap<Coercion>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("an object of names and types")
        }

        fn visit_map<Map: MapAccess<'de>>(self, mut map: Map) -> Result<Self::Value, Map::Error> {
            let mut coercions = TextMap::default();
            while let Some((Utf16(name), coercion)) = map.next_entry()? {
                coercions.insert(name, coercion);
            }
            Ok(coercions)
        }
    }
    deserializer.deserialize_any(Coercions)
}

impl Serialize for Definition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let record = Record::of(self);
        Record { version: Some(record.version()), ..record }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Definition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let record = Record::deserialize(deserializer)?;
        if let Some((message, help)) = (Version { version: record.version }).problem() {
            return Err(de::Error::custom(format!("{message}; {help}")));
        }
        record.read().map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Unversioned {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Record::deserialize(deserializer)?.read().map(Self).map_err(de::Error::custom)
    }
}
