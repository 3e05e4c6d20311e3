//! Adding to a set, and searching it.

use crate::{Reader, Refusing, assert_same_outcome, filing};
use message_selector::internals::index::{Filing, MemberId, Search, Set};
use message_selector::internals::room::{Fits, Room, unlimited};
use message_selector::{Definition, Limits, Selector, WithBody};
use serde_json::{Value, json};

/// Enough under one guard that its bucket splits, and then every kind of guard and of input.
fn definitions() -> Vec<Definition> {
    let crowd = (0..15).map(|n| format!("tenant = 1 AND kind IN ('a', 'k{n}') AND total > {n}"));
    let others = ["", "kind LIKE 'k%' OR kind LIKE '%a'", "total <> 3", "total <> 3", "kind = 'a longer string'"];
    let mut definitions: Vec<_> = crowd.chain(others.map(String::from)).map(|text| Definition::jms(&text)).collect();
    definitions.push(Definition::sns(r#"{"tags": [{"equals-ignore-case": "NEW"}], "tenant": [2]}"#));
    definitions.push(Definition::amqp(r#"{"tags": ["old", ["New"]]}"#));
    definitions.push(Definition::nested("ANY l IN lines SATISFIES LOWER(l.sku) = 'é' END AND lines[1] IS NOT NULL"));
    definitions
}

type Message = WithBody<Value, &'static str>;

fn messages() -> Vec<Message> {
    let headers = [
        json!({"tenant": 1, "kind": "a", "total": 99}),
        json!({"tenant": 1, "kind": "k2", "total": 3}),
        json!({"tenant": 2, "kind": "a longer string", "tags": ["old", ["New"]]}),
    ];
    let bodies = ["not JSON", r#"{"lines": 1, "l\u0069nes": [{"sku": "É"}, {"sku": [[]]}]}"#, r#"{"lines": []}"#];
    headers.into_iter().zip(bodies).map(|(headers, body)| WithBody { headers, body }).collect()
}

#[derive(Default)]
struct Subject {
    set: Set,
    reader: Reader,
    search: Search,
    /// In the order added.
    members: Vec<MemberId>,
    messages: Vec<Message>,
}

impl Subject {
    /// The positions of the members that match.
    fn matches(&mut self, at: usize, room: &mut dyn Room) -> Fits<Vec<usize>> {
        let values = self.reader.load(&mut self.set.columns, &self.messages[at], room)?;
        let found = self.set.search(&values, &mut self.search, room)?;
        Ok(found.iter().map(|id| self.members.iter().position(|other| other == id).unwrap()).collect())
    }

    /// With memory of its own, so that it spares the call no request.
    fn observe(&mut self) -> (usize, usize, Vec<Vec<usize>>) {
        let kept = (std::mem::take(&mut self.search), std::mem::take(&mut self.reader.loader));
        let matches = (0..self.messages.len()).map(|at| unlimited(|room| self.matches(at, room))).collect();
        (self.search, self.reader.loader) = kept;
        (self.set.index.count(), self.reader.catch_up(&mut self.set.columns), matches)
    }
}

#[test]
fn a_refused_call_leaves_a_set_as_it_was() {
    let filings: Vec<_> = definitions().iter().map(|definition| filing(definition, None)).collect();
    let compile = |definition| Selector::compile(definition, Limits::default()).unwrap();
    let selectors: Vec<_> = definitions().into_iter().map(compile).collect();
    let alone = |message| (0..selectors.len()).filter(|&at| selectors[at].matches(message)).collect();
    let (messages, mut expected) = (messages(), Vec::<Vec<usize>>::new());
    expected.extend(messages.iter().map(alone));
    assert!(expected.iter().all(|matches| matches.len() > 1));

    assert_same_outcome(|room| {
        let mut subject = Subject { messages: messages.clone(), ..Subject::default() };
        for words in &filings {
            let id =
                room.insist(&mut subject, Subject::observe, |it, room| it.set.add(Filing::read(words), None, room));
            subject.members.push(id);
            subject.reader.catch_up(&mut subject.set.columns);
        }
        for (at, expected) in expected.iter().enumerate() {
            assert_eq!(&room.insist(&mut subject, Subject::observe, |it, room| it.matches(at, room)), expected);
        }
        subject.members.iter().for_each(|&id| subject.set.remove(id));
        assert_eq!((subject.set.index.parts(), subject.reader.catch_up(&mut subject.set.columns)), (0, 0));
    });
}

#[test]
fn a_refused_patch_leaves_no_model_behind() {
    let words = |text: String| filing(&Definition::jms(&text), None);
    let mut set = Set::default();
    for n in 0..5000 {
        unlimited(|room| set.add(Filing::read(&words(format!("a = {n}"))), None, room));
    }
    for n in 0..30 {
        let (before, words) =
            (set.index.parts(), words(format!("a = 1 AND b IN ({}0) AND c > {n}", "1, ".repeat(n % 3))));
        let refusing = |asked| Refusing { refused: asked..usize::MAX, asked: 0 };
        let id = (0..).find_map(|asked| {
            assert_eq!(set.index.parts(), before);
            set.add(Filing::read(&words), None, &mut refusing(asked)).ok()
        });
        set.remove(id.unwrap());
        assert_eq!(set.index.parts(), before);
    }
}

#[test]
fn a_prepared_search_asks_for_nothing() {
    let mut subject = Subject { messages: messages(), ..Subject::default() };
    for definition in definitions() {
        unlimited(|room| subject.set.add(Filing::read(&filing(&definition, None)), None, room));
    }
    unlimited(|room| subject.set.prepare(&mut subject.search, room));
    let Subject { set, reader, search, messages, .. } = &mut subject;
    let values = unlimited(|room| reader.load(&mut set.columns, &messages[0], room));
    let found = set.search(&values, search, &mut Refusing { refused: 0..usize::MAX, asked: 0 });
    assert_eq!(found.map(<[_]>::len), Ok(19));
}
