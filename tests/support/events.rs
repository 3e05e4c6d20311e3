//! The JSON scanner held against `serde_json`. The fuzzers use this too.

use message_selector::{JsonEvent, Selector, SelectorSet, WithBody};
use serde::de::IgnoredAny;
use serde_json::Value;

/// Some selectors, alone and in one set.
pub struct Probes {
    selectors: Vec<Selector>,
    set: SelectorSet<usize>,
}

impl Probes {
    pub fn new(selectors: Vec<Selector>) -> Self {
        let mut set = SelectorSet::new();
        selectors.iter().enumerate().for_each(|(key, selector)| _ = set.insert(key, selector));
        Self { selectors, set }
    }

    pub fn of_every_syntax() -> Self {
        let selectors = [
            Selector::nested("a > 0 OR a.b = 'a' OR é ILIKE '%é_'"),
            Selector::nested("1 IN a[*].b OR LENGTH(b) > 1 OR a[1] = b[0]"),
            Selector::nested("ANY x IN a SATISFIES x.a IS NULL AND x <> a[0] END"),
            Selector::jms("a >= b OR \"a.b\" = 0.1"),
            Selector::sns(r#"{"a": [1, {"prefix": "x"}], "c": [{"exists": false}]}"#),
            Selector::sns_body(r#"{"a": {"b": [{"numeric": [">", 0]}, {"anything-but": ["a"]}]}}"#),
            Selector::event_pattern(r#"{"a": {"a": [1, {"exists": false}], "b": [{"anything-but": 0}]}}"#),
            Selector::event_pattern(r#"{"a.b": [{"exists": true}], "a.a": {"$or": [{"a": ["a"]}, {"b": [1]}]}}"#),
            Selector::amqp(r#"{"x-match": "any", "a": true, "b": ["a"], "c": null}"#),
        ];
        Self::new(selectors.into_iter().map(Result::unwrap).collect())
    }

    /// Gives whether the bytes are an event.
    pub fn assert_read_alike(&self, bytes: &[u8]) -> bool {
        let text = str::from_utf8(bytes).map(|text| text.strip_prefix('\u{feff}').unwrap_or(text)).unwrap_or("");
        let is_event = text.trim_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(text).is_ok();
        let matched = self.set.matches_json(bytes);
        assert_eq!([matched.is_ok(), JsonEvent::new(bytes).is_ok()], [is_event; 2], "{text}");
        assert!(matched.as_ref().err().is_none_or(|error| error.offset() <= bytes.len()));
        // `serde_json` checks lone surrogates, overflow and depth only when it builds a value.
        let (Ok(event), Ok(parsed)) = (JsonEvent::new(bytes), serde_json::from_str::<Value>(text)) else {
            return is_event;
        };
        let parsed = WithBody { headers: &parsed, body: &parsed };
        for selector in &self.selectors {
            let expected = selector.evaluate(&parsed);
            assert_eq!(
                [selector.evaluate(&event), selector.explain(&event).result],
                [expected; 2],
                "{selector}: {text}"
            );
            assert_eq!(selector.matches_json(bytes), Ok(expected == Some(true)), "{selector}: {text}");
        }
        let expected = self.selectors.iter().enumerate().filter(|(_, selector)| selector.matches(&parsed));
        assert!(matched.unwrap().into_iter().copied().eq(expected.map(|(key, _)| key)), "{text}");
        is_event
    }
}
