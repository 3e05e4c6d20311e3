//! Lists on their way to the host, which reads them in place before its next call.

use crate::global::Global;

use wasm_bindgen::prelude::wasm_bindgen;

static ADDRESS: Global<usize> = Global::new(0);

/// The most doubles that one call outputs.
pub const MOST_NUMBERS: usize = 8;

static NUMBERS: Global<[f64; MOST_NUMBERS]> = Global::new([0.0; _]);

/// Outputs ids or other 32-bit numbers, and gives how many.
pub(crate) fn give_words<Word>(words: &[Word]) -> u32 {
    const { assert!(size_of::<Word>() == 4) };
    ADDRESS.with(|address| *address = words.as_ptr().expose_provenance());
    words.len() as u32
}

/// Outputs a few doubles.
#[inline(always)]
pub(crate) fn give_numbers<const COUNT: usize>(given: [f64; COUNT]) {
    NUMBERS.with(|numbers| *numbers.first_chunk_mut().expect("they are few") = given);
}

/// Where doubles are output, which never moves.
#[wasm_bindgen]
pub fn numbers_address() -> usize {
    NUMBERS.with(|numbers| numbers.as_ptr().expose_provenance())
}

/// Where the last list is.
#[wasm_bindgen]
pub fn output_address() -> usize {
    ADDRESS.with(|address| *address)
}
