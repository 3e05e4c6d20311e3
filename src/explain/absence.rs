//! Reasons for a header or a path that is not there, with where else the message has it.

use super::carriers::carrier;
use super::leaf::{Leaf, name_to_write};
use super::{Reason, Survey};
use crate::input::{Field, Segment, Source};
use crate::ir::Relation;
use crate::meter::Meter;
use crate::nearby::Nearby;
use crate::outline::Use;
use crate::row::{Cell, tag};
use crate::syntax::Quotes;
use crate::text::{Text, excerpt, is_word, utf16};
use crate::words::{WHERE_HELP, missing_quotes, show_cell};

/// One explanation makes the keys of only this many objects ready to be searched.
const MOST_SEARCHES: usize = 100;

/// The letters that one explanation may compare in looking for typos.
const TYPO_STEPS: u64 = 10_000_000;

const DOT: u16 = b'.' as u16;

pub struct Absences<'a> {
    survey: Survey<'a>,
    /// The keys of each object that has been searched for a near name.
    keys: Vec<(Cell, Nearby<'a>)>,
    meter: Meter,
}

impl<'a> Absences<'a> {
    pub fn new(survey: Survey<'a>) -> Self {
        Self { survey, keys: Vec::new(), meter: Meter::new(TYPO_STEPS) }
    }

    pub fn of_header(&mut self, leaf: Leaf, is_against_a_string: bool) -> Reason {
        let name = leaf.input.field.name();
        let absent = format!("{} is absent", leaf.name);
        if let Some(near) = self.near_key(self.survey.headers, name).filter(|&near| near != name) {
            let help = "names must match exactly, letter case too";
            return Reason::with_help(format!("{absent}; the message has {}", excerpt(near)), help);
        }
        let is_attribute = leaf.input.field.opens_arrays();
        if let Some((what, help)) = carrier(&self.survey.row, self.survey.headers) {
            return Reason::with_help(format!("{absent}; this is {what}, and not plain headers"), help);
        } else if self.header(name).tag != tag::ABSENT {
            let text = format!("{absent}: only JMS and `where` read the fields that a channel adds");
            return Reason::with_help(text, "send it as a header, or join a JMS selector");
        }
        if self.is_in(self.survey.body, name) {
            let (place, why, help) = match is_attribute {
                true => ("attributes", "but the scope is MessageAttributes", "set the scope to MessageBody"),
                false if leaf.syntax.quotes == Quotes::Path => {
                    ("headers", "which is the event", "leave out `$headers.`")
                }
                false if leaf.syntax.quotes == Quotes::Sql => (
                    "headers",
                    "which this does not read",
                    "send it as a header, or compile the text with `Selector.where`",
                ),
                false => ("headers", "which this does not read", "send it as a header"),
            };
            return Reason::with_help(format!("{absent} from the {place}; it is in the body, {why}"), help);
        }
        let head = name.split(|&unit| unit == DOT).next().filter(|head| head.len() < name.len());
        if let Some(head) = head.filter(|head| self.header(head).tag == tag::OBJECT) {
            let head = excerpt(head);
            let text =
                format!("{absent}; the message has an object {head}, but a dotted name is one header, not a path");
            return Reason { text, help: (leaf.syntax.quotes == Quotes::Sql).then(|| WHERE_HELP.into()) };
        }
        plainly(leaf, is_against_a_string)
    }

    /// For a policy's path, whose column holds `value`.
    pub fn of_path(&mut self, leaf: Leaf, value: Cell, has_body: bool) -> Reason {
        let is_readable = has_body && value.tag != tag::NO_BODY;
        let (path, name) = (leaf.input.field.name(), leaf.name);
        let is_policy = leaf.input.field.source == Source::Body;
        let (whole, root) = if is_policy { ("body", self.survey.body) } else { ("event", self.survey.event) };
        let missing = match is_readable {
            true => Reason::new(format!("{name} is absent from the {whole}")),
            false if has_body => Reason::new(format!("the {whole} cannot be read: a getter or a proxy throws")),
            false => self.of_unreadable_body(),
        };
        let also = |what: &str, help| Reason::with_help(format!("{}{what}", missing.text), help);
        if is_policy
            && root.tag == tag::ABSENT
            && self.near_path(self.survey.headers, path).is_some_and(|(near, _)| near == path)
        {
            let help = "pass a body second, as in `matches({}, body)`; or set the scope to MessageAttributes";
            return also(&format!("; {name} is an attribute, but the scope is MessageBody"), help);
        } else if is_policy && self.header(path).tag != tag::ABSENT {
            let what = format!("; {name} is an attribute, but the scope is MessageBody");
            return also(&what, "set the scope to MessageAttributes");
        } else if !is_policy && is_readable && self.is_only_a_header(path) {
            return also(
                ", which is the body; it is a header",
                "put it in the body, or join a selector on the headers",
            );
        }
        match self.near_path(root, path).filter(|_| is_readable) {
            Some((near, _)) if near == path => {
                Reason::new(format!("{name} holds an object or an empty array, and so no value"))
            }
            Some((near, _)) => Reason::new(format!("{}; the {whole} has {}", missing.text, excerpt(&near))),
            None if !is_readable => missing,
            None if self.is_envelope(root) => also(", which is an SNS envelope", "pass its `Message` as the body"),
            None if self.survey.row.member(root, &utf16("Records")).tag == tag::LIST
                && !path.starts_with(&utf16("Records.")) =>
            {
                also(", which is a batch", "Lambda filters each of its `Records` alone: match those")
            }
            None => match self.json_on_the_way(root, path) {
                Some(holder) => {
                    also(&format!(": {holder} is a string"), "JSON inside a string is not opened: parse it first")
                }
                None if is_exclusion(leaf) => plainly(leaf, false),
                None => missing,
            },
        }
    }

    /// The start of a path, if that leads to a string that looks like a JSON object.
    fn json_on_the_way(&self, mut value: Cell, path: &[u16]) -> Option<String> {
        let (row, mut length) = (self.survey.row, 0);
        for name in path.split(|&unit| unit == DOT) {
            value = Some(row.member(value, name)).filter(|member| member.tag != tag::ABSENT)?;
            length += name.len() + 1;
            if value.tag == tag::TEXT && row.text_of(value).first() == Some(&b'{'.into()) {
                return path.get(..length - 1).map(excerpt);
            }
        }
        None
    }

    pub fn of_unreadable_body(&self) -> Reason {
        let Survey { row, body, .. } = self.survey;
        Reason::new(match body.tag {
            tag::ABSENT => "the message has no body".into(),
            tag::TEXT => "the body is text that is not JSON".into(),
            tag::BYTES => "the body is bytes that are not JSON in UTF-8".into(),
            _ => format!("the body is {}, which is not JSON", show_cell(&row, body)),
        })
    }

    /// A key that is like `key`, in the object at a path of names and indexes.
    pub fn near_key_at(&mut self, object: &Field, key: &[u16]) -> Option<&'a [u16]> {
        let Survey { row, headers, event, .. } = self.survey;
        let mut value = if object.source == Source::Event { event } else { headers };
        for segment in &object.path {
            value = match segment {
                Segment::Member(key) => row.member(value, key),
                Segment::Index(index) => *row.items_of(value).get(*index as usize)?,
                _ => return None,
            };
        }
        self.near_key(value, key).filter(|&near| near != key)
    }

    /// Whether the body is the event, and this is a header beside it.
    pub fn is_only_a_header(&mut self, name: &[u16]) -> bool {
        self.survey.event.bits != self.survey.headers.bits && self.header(name).tag != tag::ABSENT
    }

    fn is_envelope(&self, body: Cell) -> bool {
        let row = self.survey.row;
        let [kind, message] = ["Type", "Message"].map(|key| row.member(body, &utf16(key)));
        kind.tag == tag::TEXT && is_word(row.text_of(kind), "Notification") && message.tag == tag::TEXT
    }

    /// It is looked up by its skeleton first, since a long selector may ask a wide message for many.
    fn header(&mut self, name: &[u16]) -> Cell {
        let Survey { row, headers, .. } = self.survey;
        let may_exist = self.near_key(headers, name).is_some();
        if may_exist { row.member(headers, name) } else { Cell::of(tag::ABSENT) }
    }

    fn is_in(&mut self, root: Cell, name: &[u16]) -> bool {
        self.near_path(root, name).is_some_and(|(path, value)| path == name && value.tag != tag::OBJECT)
    }

    fn near_key(&mut self, object: Cell, name: &[u16]) -> Option<&'a [u16]> {
        let is_known = |(known, _): &(Cell, Nearby)| known.bits == object.bits;
        if !self.keys.iter().any(is_known) && self.keys.len() < MOST_SEARCHES {
            let present = self.survey.row.members_of(object).filter(|(_, value)| value.tag != tag::ABSENT);
            self.keys.push((object, Nearby::new(present.map(|(key, _)| key).collect())));
        }
        self.keys.iter().find(|known| is_known(known))?.1.close_to(name, &mut self.meter)
    }

    /// The path as `value` spells it, with what is there, looking into the first item of each array.
    fn near_path(&mut self, mut value: Cell, path: &[u16]) -> Option<(Text, Cell)> {
        let row = self.survey.row;
        let mut spelt = Vec::new();
        for part in path.split(|&unit| unit == DOT) {
            let object =
                Some(row.items_of(value).first().copied().unwrap_or(value)).filter(|cell| cell.tag == tag::OBJECT)?;
            let near = self.near_key(object, part)?;
            let key = if row.member(object, part).tag == tag::ABSENT { near } else { part };
            spelt.push(key);
            value = row.member(object, key);
        }
        Some((spelt.join(&DOT), value))
    }
}

/// Whether it is an `anything-but` that has failed.
fn is_exclusion(leaf: Leaf) -> bool {
    let excludes = |one: &Use| one.negated && one.relation() == Some(Relation::Equal);
    leaf.input.field.opens_arrays() && !leaf.passed() && leaf.uses.iter().all(excludes)
}

/// For something absent that is not found elsewhere.
pub fn plainly(leaf: Leaf, is_against_a_string: bool) -> Reason {
    let (field, absent) = (&leaf.input.field, format!("{} is absent", leaf.name));
    let is_negative = |one: &Use| one.negated || one.relation() == Some(Relation::NotEqual);
    if is_against_a_string && field.path.len() == 1 {
        Reason::with_help(absent, &missing_quotes(field.name()))
    } else if leaf.result.is_none() && leaf.uses.iter().any(is_negative) {
        let help = name_to_write(field, leaf.syntax).map(|name| format!("add `OR {name} IS NULL`"));
        Reason { text: format!("{absent}, which makes even a negated test UNKNOWN"), help }
    } else if is_exclusion(leaf) {
        Reason::with_help(
            format!("{absent}, and `anything-but` needs a value"),
            "add `{\"exists\": false}` to the list",
        )
    } else {
        Reason::new(absent)
    }
}
