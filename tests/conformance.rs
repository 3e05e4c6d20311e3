//! The conformance cases of each syntax, through a selector alone, `explain`, and one set of them all.
#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used, reason = "a panic fails the test")]

use message_selector::{AsValue, Error, ErrorKind, Message, Protocol, Selector, SelectorSet, Value};
use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;
use std::collections::BTreeMap;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[derive(Deserialize)]
struct Case {
    id: String,
    #[serde(alias = "selector", alias = "policy", alias = "binding", alias = "pattern")]
    condition: Box<RawValue>,
    scope: Option<String>,
    protocol: Option<Protocol>,
    topic: Option<String>,
    #[serde(default, alias = "headers", alias = "event")]
    input: Json,
    expect: String,
}

impl Case {
    fn is_on_body(&self) -> bool {
        self.scope.as_deref() == Some("MessageBody")
    }

    fn truth(&self) -> Option<bool> {
        BTreeMap::from([("true", Some(true)), ("false", Some(false)), ("unknown", None)])[self.expect.as_str()]
    }
}

impl Message for Case {
    fn header(&self, name: &str) -> Option<Value<'_>> {
        if let Some(topic) = &self.topic {
            return (name == "topic").then(|| topic.as_value());
        }
        let value = self.input.get(name).filter(|_| !self.is_on_body())?;
        Some(match (value["$bigint"].as_str(), value["$number"].as_str()) {
            (Some(digits), _) => Value::Integer(digits.parse().unwrap()),
            (_, Some(name)) => Value::Double(name.parse().unwrap()),
            _ => value.as_value(),
        })
    }

    fn header_names(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        Box::new(self.input.header_names().filter(|_| !self.is_on_body()).chain(self.topic.as_ref().map(|_| "topic")))
    }

    fn body(&self) -> Option<Value<'_>> {
        self.is_on_body().then(|| self.input.as_value())
    }
}

fn assert_conforms(lines: &str, count: usize, kinds: &[ErrorKind], compile: fn(&Case) -> Result<Selector, Error>) {
    let cases: Vec<Case> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(cases.len(), count);
    let (bad, valid): (Vec<&Case>, Vec<&Case>) = cases.iter().partition(|case| case.expect == "error");
    for case in bad {
        let error = compile(case).expect_err(&case.id);
        assert!(kinds.contains(&error.kind()) && error.span().is_some(), "{}: {error}", case.id);
        assert!(!error.help().is_empty() && error.to_string().ends_with(error.help()), "{}: {error}", case.id);
    }

    let selectors: Vec<Selector> =
        valid.iter().map(|case| compile(case).unwrap_or_else(|error| panic!("{}: {error}", case.id))).collect();
    let set: SelectorSet<usize> = selectors.iter().enumerate().collect();
    for (at, (case, selector)) in valid.iter().zip(&selectors).enumerate() {
        let matches = case.truth() == Some(true);
        assert_eq!((selector.evaluate(case), selector.matches(case)), (case.truth(), matches), "{}", case.id);
        assert_eq!(selector.explain(case).result, case.truth(), "{} explained", case.id);
        assert_eq!(set.matches(case).contains(&&at), matches, "{} in a set", case.id);
        assert!(selector.warnings(None).iter().all(|warning| !warning.help.is_empty()), "{}", case.id);
    }
}

#[test]
fn jms() {
    let lines = include_str!("../pkg-tests/fixtures/conformance/jms.jsonl");
    assert_conforms(lines, 2500, &[ErrorKind::Syntax, ErrorKind::Type], |case| {
        Selector::jms(&serde_json::from_str::<String>(case.condition.get()).unwrap())
    });
}

#[test]
fn sns() {
    assert_conforms(include_str!("../pkg-tests/fixtures/conformance/sns.jsonl"), 800, &[ErrorKind::Policy], |case| {
        if case.is_on_body() { Selector::sns_body(case.condition.get()) } else { Selector::sns(case.condition.get()) }
    });
}

#[test]
fn eventbridge() {
    let lines = include_str!("../pkg-tests/fixtures/conformance/eventbridge.jsonl");
    assert_conforms(lines, 1020, &[ErrorKind::Pattern], |case| Selector::event_pattern(case.condition.get()));
}

#[test]
fn topics() {
    assert_conforms(
        include_str!("../pkg-tests/fixtures/conformance/topics.jsonl"),
        500,
        &[ErrorKind::Pattern],
        |case| Selector::topic(case.protocol.unwrap(), &serde_json::from_str::<String>(case.condition.get()).unwrap()),
    );
}

#[test]
fn amqp() {
    assert_conforms(include_str!("../pkg-tests/fixtures/conformance/amqp.jsonl"), 400, &[ErrorKind::Binding], |case| {
        Selector::amqp(case.condition.get())
    });
}
