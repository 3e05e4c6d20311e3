//! The objects and `$or`s of an SNS policy or an EventBridge pattern.
//!
//! An object has one `$or`, and a path one list among all the objects around it. So a second OR goes into each branch of
//! the first, and so does a key that some branch tests again, to be merged there.

use super::{Writer, json_string};
use crate::diagnostic::{Result, Span};
use crate::input::Segment;
use crate::text::{Text, is_word};
use crate::translate::logic::Logic;
use crate::translate::{Target, refusal};
use std::collections::{BTreeMap, BTreeSet};

/// Each level of `$or` is two of JSON, and a selector may nest 256.
const DEEPEST: usize = 100;

/// Names deeper than this stay one dotted key.
const DEEPEST_PATH: usize = 20;

/// Alternatives that AND makes of several ORs, beyond those that are written. EventBridge takes 1,000 in all.
const MOST_COPIES: usize = 4096;

/// An AND of lists, and of an OR if it has branches.
#[derive(Default)]
struct Object {
    lists: Vec<(Vec<Text>, String)>,
    branches: Vec<Object>,
}

impl Writer<'_, '_> {
    pub(super) fn policy(&mut self, logic: Logic) -> Result<String> {
        let (span, mut copies) = (logic.span(), 0);
        match self.object(logic, 0, &mut copies)? {
            None => Err(refusal(
                span,
                "it takes no valid message, which this syntax cannot say",
                "correct it, or remove the subscription",
            )),
            Some(all) if all.is_empty() && self.target == Target::EventBridge => {
                Ok(r#"{"source": [{"exists": true}, {"exists": false}]}"#.into())
            }
            Some(object) => Ok(object.to_json(0)),
        }
    }

    /// None if nothing can pass it.
    fn object(&mut self, logic: Logic, depth: usize, copies: &mut usize) -> Result<Option<Object>> {
        let (ors, tests): (Vec<_>, Vec<_>) =
            logic.into_parts(true).into_iter().partition(|part| matches!(part, Logic::Join { .. }));
        let (mut inner, mut size) = (BTreeSet::new(), 0);
        ors.iter().for_each(|or| or.for_each_test(&mut |tested| _ = inner.insert(tested.place)));
        let (mut object, mut shared) = (Object::default(), Vec::new());
        for test in tests {
            match &test {
                Logic::Test(tested) if !inner.contains(&tested.place) => {
                    let Some(list) = self.list(tested)? else { return Ok(None) };
                    object.lists.push((self.path(tested.place, tested.span)?, list));
                }
                _ => shared.push(test),
            }
        }
        let mut ors = ors.into_iter();
        let Some(first) = ors.next() else { return Ok(Some(object)) };
        let span = first.span();
        shared.extend(ors);
        shared.iter().for_each(|part| part.for_each_test(&mut |tested| size += tested.values.size()));
        for branch in first.into_parts(false) {
            *copies += usize::from(shared.iter().any(|part| matches!(part, Logic::Join { .. })));
            if *copies > MOST_COPIES || depth > DEEPEST {
                return Err(refusal(
                    span,
                    "its ORs multiply into more branches than AWS would take",
                    "split it among several subscriptions",
                ));
            }
            self.work.spend(4 * size, span)?;
            let merged = self.work.join(true, [vec![branch], shared.clone()].concat())?;
            match self.object(merged, depth + 1, copies)? {
                Some(all) if all.is_empty() => return Ok(Some(Object { branches: Vec::new(), ..object })),
                Some(only_or) if only_or.lists.is_empty() => object.branches.extend(only_or.branches),
                other => object.branches.extend(other),
            }
        }
        Ok(match object.branches.len() {
            0 => None,
            1 => object.branches.pop().map(|only| Object { lists: [object.lists, only.lists].concat(), ..only }),
            _ => Some(object),
        })
    }

    fn path(&self, place: usize, span: Span) -> Result<Vec<Text>> {
        let field = self.moved(&self.work.places.get(place).field, span)?;
        let name = |segment| if let Segment::Member(name) = segment { Some(name) } else { None };
        let mut path: Vec<Text> = field.path.into_iter().filter_map(name).collect();
        if path.len() > DEEPEST_PATH {
            let rest = path.split_off(DEEPEST_PATH).join(&u16::from(b'.'));
            path.push(rest);
        }
        match path.iter().any(|name| is_word(name, "$or")) {
            true => Err(refusal(span, "`$or` cannot be a key in this syntax", "rename it")),
            false => Ok(path),
        }
    }
}

impl Object {
    fn is_empty(&self) -> bool {
        self.lists.is_empty() && self.branches.is_empty()
    }

    fn paths(&self) -> Vec<&[Text]> {
        self.lists.iter().map(|(path, _)| path.as_slice()).chain(self.branches.iter().flat_map(Self::paths)).collect()
    }

    /// The first `skipped` names of every path are those of the objects around it.
    fn to_json(&self, skipped: usize) -> String {
        let mut entries: Vec<(Vec<Text>, String)> =
            self.lists.iter().map(|(path, list)| (path.split_at(skipped).1.to_vec(), list.clone())).collect();
        let inner: Vec<&[Text]> = self.branches.iter().flat_map(Self::paths).collect();
        if let Some(&first) = inner.first() {
            // The `$or` goes as deep as all its keys do.
            let shared =
                |path: &&[Text]| path.iter().zip(first).take_while(|(a, b)| a == b).count().min(path.len() - 1);
            let depth = inner.iter().map(shared).min().unwrap_or(skipped);
            let branches: Vec<String> = self.branches.iter().map(|branch| branch.to_json(depth)).collect();
            let path = first.iter().take(depth).skip(skipped).cloned().chain([crate::text::utf16("$or")]).collect();
            entries.push((path, format!("[{}]", branches.join(", "))));
        }
        nest(entries.iter().map(|(path, list)| (path.as_slice(), list.as_str())).collect())
    }
}

/// Lists, each with its path.
type Entries<'a> = Vec<(&'a [Text], &'a str)>;

/// An object with these lists at these paths, in the order of first mention.
fn nest(entries: Entries) -> String {
    let has_list: BTreeSet<&Text> =
        entries.iter().filter_map(|(path, _)| if let [only] = path { Some(only) } else { None }).collect();
    let (mut members, mut position_of): (Vec<(Text, Entries)>, _) = (Vec::new(), BTreeMap::new());
    for &(path, list) in &entries {
        let (first, rest) = path.split_first().expect("a path has a name");
        // A key cannot hold both a list and an object, but a dot says the same.
        let (key, rest) =
            if has_list.contains(first) { (path.join(&u16::from(b'.')), &[][..]) } else { (first.clone(), rest) };
        let at = *position_of.entry(key.clone()).or_insert(members.len());
        members.extend((at == members.len()).then_some((key, Vec::new())));
        members.get_mut(at).expect("it was just made").1.push((rest, list));
    }
    let member = |(key, inner): (Text, Entries)| match inner.as_slice() {
        [([], list), ..] => format!("{}: {list}", json_string(&key)),
        _ => {
            format!("{}: {}", json_string(&key), nest(inner.into_iter().filter(|(path, _)| !path.is_empty()).collect()))
        }
    };
    format!("{{{}}}", members.into_iter().map(member).collect::<Vec<_>>().join(", "))
}
