//! Any text as an EventBridge pattern.
#![no_main]

use message_selector::Definition;
use message_selector_fuzz::pipeline::try_source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| try_source(Definition::event_pattern(""), bytes));
