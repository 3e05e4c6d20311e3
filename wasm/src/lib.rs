//! The functions that JavaScript calls. Nothing here calls code that a user wrote.
//!
//! The package starts this module twice. One instance is the *workshop*: it parses, explains and checks, and keeps
//! nothing between calls, so the host can throw it away when a call runs out of memory or stack. Those cold calls
//! cross typed, through serde. The other is the *runner*, which holds sets and queues and runs bytecode. Its hot calls
//! pass only numbers: the host writes a message into the [`frame`] and names the place. It asks [`memory`] before it
//! grows, and so never has to be thrown away.
#![cfg(target_arch = "wasm32")]

mod allocator;
#[cfg(feature = "check")]
pub mod check;
#[cfg(feature = "engine")]
pub mod compiler;
#[cfg(feature = "engine")]
pub mod constants;
mod crossing;
#[cfg(feature = "engine")]
pub mod frame;
#[cfg(feature = "engine")]
mod global;
#[cfg(feature = "engine")]
mod handles;
#[cfg(feature = "engine")]
pub mod listing;
#[cfg(feature = "engine")]
pub mod logic;
#[cfg(feature = "engine")]
pub mod memory;
#[cfg(feature = "engine")]
pub mod output;
#[cfg(feature = "engine")]
mod plan;
#[cfg(feature = "engine")]
pub mod queue;
#[cfg(feature = "engine")]
pub mod run;
#[cfg(feature = "engine")]
pub mod set;
#[cfg(feature = "engine")]
pub mod solo;
#[cfg(feature = "check")]
pub mod translate;

use wasm_bindgen::prelude::wasm_bindgen;

/// A panic is a fault of ours. Without this it would show only as a bare trap.
#[wasm_bindgen]
pub fn install_panic_hook() {
    console_error_panic_hook::set_once();
}
