//! Any `where` or JMS text, written in each syntax and as SQL. It is refused, or its text compiles to what was judged.
#![no_main]

use message_selector::translate::{Dialect, Options, SqlOptions, Target, Verdict, to_sql, translate};
use message_selector::{Limits, Selector};
use message_selector_fuzz::dice::Dice;

const TARGETS: [Target; 7] =
    [Target::Jms, Target::Where, Target::Sns, Target::SnsBody, Target::EventBridge, Target::PubSub, Target::Amqp];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(selector) = Selector::jms(text).or_else(|_| Selector::nested(text)) else { return };
    for dialect in [Dialect::Postgres, Dialect::Sqlite] {
        _ = to_sql(&selector, &SqlOptions::new(dialect, "event"));
    }
    let target = Dice::seeded(&text.encode_utf16().collect::<Vec<_>>()).pick(&TARGETS);
    let Ok(translation) = translate(&selector, target, &Options::default()) else { return };
    let written = Selector::compile(translation.selector.definition().clone(), Limits::default()).unwrap();
    // A witness is as the source reads it, so only one that stays in the headers suits both.
    if let Verdict::Different(witness) = &translation.verdict
        && selector.paths().is_empty()
        && written.paths().is_empty()
    {
        assert_ne!(selector.matches(witness), written.matches(witness), "{}", written.source());
    }
});
