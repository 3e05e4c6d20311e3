//! Any bytes as a stored selector. What is read must be written again as the same selector.
#![no_main]

use message_selector::Definition;
use message_selector_fuzz::pipeline::compile_and_run;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(definition) = serde_json::from_slice::<Definition>(bytes) else { return };
    let written = serde_json::to_string(&definition).unwrap();
    let again: Definition = serde_json::from_str(&written).unwrap();
    assert_eq!(serde_json::to_string(&again).unwrap(), written);
    assert_eq!(compile_and_run(&again).is_ok(), compile_and_run(&definition).is_ok());
});
