//! The stored format, through serde.
#![allow(clippy::indexing_slicing, clippy::unwrap_used, reason = "a panic fails the test")]

use message_selector::{Coercion, Definition, ErrorKind, Limits, Selector, WithBody};
use serde_json::{Value, json};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn read(stored: &Value) -> serde_json::Result<Definition> {
    serde_json::from_str(&stored.to_string())
}

#[test]
fn each_format_is_read_and_written_back_as_it_was() {
    let fixtures = [
        include_str!("../pkg-tests/fixtures/selectors-v1.json"),
        include_str!("../pkg-tests/fixtures/selectors-v2.json"),
    ];
    let entries: Vec<Value> =
        fixtures.iter().flat_map(|text| serde_json::from_str::<Vec<Value>>(text).unwrap()).collect();
    assert!(entries.len() >= 12);
    for entry in entries {
        let selector = Selector::compile(read(&entry["stored"]).unwrap(), Limits::default()).unwrap();
        let truth = |headers| match entry.get("body") {
            Some(body) => selector.evaluate(&WithBody { headers: &entry[headers], body }),
            None => selector.evaluate(&entry[headers]),
        };
        assert_eq!([truth("matches"), truth("misses")], [Some(true), Some(false)], "{selector}");
        assert_eq!(json!(selector.definition()), entry["stored"]);
    }
}

#[test]
fn every_kind_comes_back_equal() {
    let coerced = Definition::jms_with_coercion("n > 1", [("n", Coercion::Number), ("b", Coercion::Boolean)]);
    let leaves =
        [coerced, Definition::sns(r#"{"a": [1]}"#), Definition::sns_body(r#"{"a": [1]}"#), Definition::amqp("{}")];
    let leaves = leaves.map(|leaf| Selector::compile(leaf, Limits::default()).unwrap());
    let joined = Selector::not(&Selector::or([&Selector::and(&leaves).unwrap()]).unwrap()).unwrap();
    for selector in leaves.iter().chain([&joined]) {
        assert_eq!(&read(&json!(selector.definition())).unwrap(), selector.definition());
    }
}

#[test]
fn unknown_keys_are_ignored() {
    let stored = json!({"version": 1, "kind": "jms", "source": "a", "note": [{}], "limits": {"maxDepth": 1000}});
    assert_eq!(read(&stored).unwrap(), Definition::jms("a"));
}

#[test]
fn damage_is_refused_in_words() {
    for (stored, words) in [
        (json!("a = 1"), "an object"),
        (json!({"kind": "jms", "source": "a"}), "no version"),
        (json!({"version": 3, "kind": "jms", "source": "a"}), "upgrade"),
        (json!({"version": 1, "kind": "sql", "source": "a"}), "`sql`"),
        (json!({"version": 1, "kind": "jms"}), "needs a source"),
        (json!({"version": 1, "kind": "jms", "source": 1}), "a string"),
        (json!({"version": 1, "kind": "jms", "source": "a", "coerce": {"a": "date"}}), "`date`"),
        (json!({"version": 1, "kind": "jms", "source": "a", "coerce": [["a", "number"]]}), "names and types"),
        (json!({"version": 1, "kind": "sns", "source": "{}"}), "needs a scope"),
        (json!({"version": 1, "kind": "topic", "source": "a", "header": "topic"}), "needs a protocol"),
        (json!({"version": 1, "kind": "topic", "source": "a", "protocol": "stomp"}), "`stomp`"),
        (json!({"version": 1, "kind": "and"}), "list of parts"),
        (json!({"version": 1, "kind": "not", "parts": []}), "one part"),
    ] {
        let error = read(&stored).unwrap_err().to_string();
        assert!(error.contains(words), "{stored}: {error}");
    }
}

#[test]
fn limits_come_from_the_reader() {
    let deep = Definition::jms(&format!("{}a", "NOT ".repeat(300)));
    let stored = json!(Selector::compile(deep, Limits::WIDEST).unwrap().definition());
    assert_eq!(Selector::compile(read(&stored).unwrap(), Limits::default()).unwrap_err().kind(), ErrorKind::Limit);
}
