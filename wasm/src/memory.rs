//! The runner's [`Room`]: it keeps enough memory free that nothing which has been accepted can fail later.
//!
//! ```text
//! | in use | floor | owed to held messages | to drain them | the caller's own share | may be taken |
//!                                          ^ upkeep may take from here              ^ intake only from here
//! ```
//!
//! *Intake* is a new message or selector. *Upkeep* is matching, receiving and reading, which must go on when intake has
//! been refused. A caller's own share grows with what it holds, so the largest is refused first and the small go on.
//!
//! WebAssembly cannot say how much it could still grow. So the memory is *probed*: allocated, and freed again. The
//! allocator keeps what is freed, and estimates are counted off that until it is time for another probe.

use crate::allocator::{LARGE_MEMORY, PAGE};
use crate::global::Global;
use message_selector::internals::room::{Fits, NoRoom, Room};
use std::arch::wasm32::memory_size;
use std::hint::black_box;

/// In place of an id or a count: the call was refused, and nothing has changed.
pub const NO_ROOM: u32 = u32::MAX - 1;

/// For the VM's stack and other small things that are freed at once.
const FLOOR: usize = 4 * PAGE;

/// To put a held message in one more view, as the first receive from a full queue does.
const DRAIN_BYTES: usize = 80;

const SHARE_FOR_AN_ITEM: usize = 256;
const LARGEST_SHARE: usize = 16 * PAGE;

/// A block up to this size fits in whatever pieces a probe has found. A larger one is tried by itself.
const SMALL_BLOCK: usize = 320;

/// A probe counts pieces this large in full, and the floor must be made of them.
const LARGE_PIECE: usize = PAGE / 2;
const SMALLEST_PIECE: usize = 2 * SMALL_BLOCK;

/// What the allocator adds to a block.
const BLOCK_OVERHEAD: usize = 16;

struct Account {
    /// Known to be free, beyond the floor and what is owed.
    spare: usize,
    owed: usize,
    messages: usize,
}

static ACCOUNT: Global<Account> = Global::new(Account { spare: 0, owed: 0, messages: 0 });

/// What a queue holds, and what it is owed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Claim {
    pub messages: usize,
    pub owed: usize,
}

/// Puts one queue's claim in the place of its last.
#[inline]
pub(crate) fn update(before: Claim, after: Claim) {
    ACCOUNT.with(|account| {
        account.messages = account.messages + after.messages - before.messages;
        account.owed = account.owed + after.owed - before.owed;
    });
}

/// For a set or a queue that holds this many items.
pub(crate) struct Intake(pub usize);

pub(crate) struct Upkeep;

impl Room for Intake {
    fn take(&mut self, bytes: usize) -> Fits {
        let share = self.0.saturating_mul(SHARE_FOR_AN_ITEM).min(LARGEST_SHARE);
        ACCOUNT.with(|account| account.take(bytes, share + DRAIN_BYTES * account.messages))
    }
}

impl Room for Upkeep {
    fn take(&mut self, bytes: usize) -> Fits {
        ACCOUNT.with(|account| account.take(bytes, 0))
    }
}

impl Account {
    #[inline]
    fn take(&mut self, bytes: usize, kept: usize) -> Fits {
        let cost = bytes.saturating_add(BLOCK_OVERHEAD);
        if bytes > SMALL_BLOCK || self.spare < cost.saturating_add(kept) {
            self.make_sure(cost, kept)?;
        }
        self.spare -= cost;
        Ok(())
    }

    #[cold]
    fn make_sure(&mut self, cost: usize, kept: usize) -> Fits {
        let block = allocate(cost).ok_or(NoRoom)?;
        let wanted = cost.saturating_add(kept);
        if self.spare < wanted {
            let promised = FLOOR + self.owed;
            self.spare = (cost + probe(promised.saturating_add(kept))).saturating_sub(promised);
        }
        drop(block);
        if self.spare < wanted { Err(NoRoom) } else { Ok(()) }
    }
}

fn allocate(bytes: usize) -> Option<Vec<u8>> {
    let mut block = Vec::new();
    block.try_reserve_exact(bytes).ok()?;
    Some(black_box(block))
}

/// A block that holds the one before it, so that a probe needs no list.
#[derive(Default)]
struct Piece(Vec<Piece>);

/// How much can be allocated, up to `least` and a step more.
fn probe(least: usize) -> usize {
    let size = memory_size(0).saturating_mul(PAGE);
    let step = if size < LARGE_MEMORY { 4 * PAGE } else { size / 32 };
    let (mut bytes, mut last, mut found) = (step.max(least / 16), Piece::default(), 0);
    while found < least.saturating_add(step) && bytes >= if found < FLOOR { LARGE_PIECE } else { SMALLEST_PIECE } {
        let mut block = Vec::new();
        if block.try_reserve_exact(bytes / size_of::<Piece>()).is_err() {
            bytes /= 2;
            continue;
        }
        block.push(last);
        last = black_box(Piece(block));
        // The end of a small piece may be too short to use.
        found += if bytes >= LARGE_PIECE { bytes } else { bytes - SMALL_BLOCK };
    }
    while let Some(earlier) = last.0.pop() {
        last = earlier;
    }
    found
}

/// A count or an id for the host, or [`NO_ROOM`].
pub(crate) fn or_refusal(outcome: Fits<u32>) -> u32 {
    outcome.unwrap_or(NO_ROOM)
}
