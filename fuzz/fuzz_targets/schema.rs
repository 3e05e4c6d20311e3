//! Any text as a JSON Schema, of headers and of events. One that is read must serve for warnings and for a check.
#![no_main]

use message_selector::check::{Options, check};
use message_selector::{Schema, Selector};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let readings = [
        (Schema::from_json(text), Selector::jms("a > 1 OR b LIKE 'x%'").unwrap()),
        (Schema::of_events(text), Selector::nested("a.b > 1 OR 'x' IN b[*].a").unwrap()),
    ];
    for (schema, selector) in readings {
        let Ok(schema) = schema else { continue };
        selector.warnings(Some(&schema));
        let options = Options::default().with_schema(schema).with_max_steps(100_000).with_max_findings(3);
        let Ok(report) = check([((), &selector)], &options) else { continue };
        assert!(report.gaps.iter().all(|gap| !selector.matches(&gap.witness)));
    }
});
