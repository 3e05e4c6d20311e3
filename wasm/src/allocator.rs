//! The standard allocator, which also notes a failure, so that the host can tell that trap from any other.
//! In a workshop it grows a large memory by a share, and not page by page.

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use wasm_bindgen::prelude::wasm_bindgen;

pub(crate) const PAGE: usize = 1 << 16;

/// Past this size V8 answers nearly every growth with a full garbage collection, so growth must be by a share.
pub(crate) const LARGE_MEMORY: usize = 640 * PAGE;

struct Noting;

#[global_allocator]
static ALLOCATOR: Noting = Noting;

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

/// The pages past which the memory is next grown ahead of need. The runner plans its own growth, and never gets there.
static GROW_AHEAD_AT: AtomicUsize = AtomicUsize::new(usize::MAX);

fn note(block: *mut u8) -> *mut u8 {
    if memory_size(0) > GROW_AHEAD_AT.load(Ordering::Relaxed) {
        grow_ahead();
    }
    HAS_FAILED.store(block.is_null(), Ordering::Relaxed);
    block
}

/// The allocator keeps what is freed. If there is no room for this, there may still be for smaller blocks.
#[cold]
fn grow_ahead() {
    GROW_AHEAD_AT.store(usize::MAX, Ordering::Relaxed);
    let mut spare = Vec::<u8>::new();
    drop(spare.try_reserve_exact(memory_size(0) / 8 * PAGE));
    drop(black_box(spare));
    GROW_AHEAD_AT.store(memory_size(0), Ordering::Relaxed);
}

/// Makes this instance a workshop.
#[wasm_bindgen]
pub fn grow_by_shares() {
    GROW_AHEAD_AT.store(LARGE_MEMORY / PAGE, Ordering::Relaxed);
}

#[allow(unsafe_code, reason = "each method passes its arguments, and so its contract, on to `System`")]
unsafe impl GlobalAlloc for Noting {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(unsafe { System.alloc(layout) })
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(unsafe { System.realloc(block, layout, size) })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

/// Whether the last allocation failed.
#[wasm_bindgen]
pub fn has_run_out() -> bool {
    HAS_FAILED.load(Ordering::Relaxed)
}
