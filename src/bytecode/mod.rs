//! The bytecode: its layout, and the ways into and out of it.
//!
//! A program is one array of 32-bit words, so JavaScript can own it and an index can keep it in one allocation:
//!
//! ```text
//! [ offset of the first instruction | constants ... | instructions of six words ... ]
//! ```
//!
//! Most instructions test one input against a constant and branch on the result, so AND, OR and NOT leave no
//! trace but jump targets. Arithmetic, and conditions used as values, run on a stack that ends in one such
//! branch. Every jump goes forward, so a program runs each instruction at most once, or inside a quantifier once
//! for each item.

mod disassemble;
mod emit;
mod inputs;
mod needs;

pub use disassemble::disassemble;
pub use emit::{MOST_STEPS, emit, emit_each};
pub use inputs::{read_inputs, write_inputs};
pub use needs::{Need, needs};

use crate::ir::{Key, Relation};

/// The jump target that ends a run with a match.
pub const ACCEPT: u32 = REJECT + 1;
/// The jump target that ends a run without one.
pub const REJECT: u32 = 0x7fff_fff0;
/// In place of a jump target: the result goes on the stack, and the next instruction runs.
pub const PUSH: u32 = 0x7fff_ffe0;

/// The words in an instruction.
pub const WIDTH: u32 = 6;

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident = $number:literal $mnemonic:literal,)*) => {
        /// What an instruction does. `a` and `b` are its operand words.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Op { $($(#[$doc])* $name = $number,)* }

        impl Op {
            #[inline(always)]
            fn from_byte(byte: u8) -> Self {
                match byte { $($number => Self::$name,)* _ => unreachable!("no such operation is emitted") }
            }

            fn mnemonic(self) -> &'static str {
                match self { $(Self::$name => $mnemonic,)* }
            }
        }
    };
}

operations! {
    /// The input against the double in `a` and `b`.
    Number = 0 "number",
    /// The input `=` or `<>` the string at `b`, whose symbol is `a`.
    Text = 1 "text",
    /// The input `=` or `<>` the boolean `a`.
    Boolean = 2 "boolean",
    /// The input is among `b` sorted strings: at `a` are their symbols, then their offsets.
    InTexts = 3 "in.texts",
    /// The input is among the numbers at `a`: `b` sorted doubles, then a count and that many sorted longs.
    InNumbers = 4 "in.numbers",
    /// The input matches the `b` words of pattern at `a`.
    Like = 5 "like",
    /// The input is absent or null.
    IsNull = 6 "is.null",
    /// The boolean `a`.
    Always = 7 "always",
    /// Pushes the input.
    PushInput = 8 "push.input",
    /// Pushes the double in `a` and `b`.
    PushDouble = 9 "push.double",
    /// Pushes the long in `a` and `b`.
    PushLong = 10 "push.long",
    /// Pushes the string at `b`.
    PushText = 11 "push.text",
    /// Unary minus if `a` is 1, else unary plus.
    Sign = 12 "sign",
    /// Pops two numbers and applies operator `a`.
    Arithmetic = 13 "arithmetic",
    /// Pops two values and compares them.
    Compare = 14 "compare",
    /// Pops two truths and gives their AND.
    All = 15 "all",
    /// Pops two truths and gives their OR.
    Any = 16 "any",
    /// Pops a truth and gives its NOT.
    Not = 17 "not",
    /// As `Compare`, converting a string that meets a number or a boolean.
    Converting = 18 "converting",
    /// The input is an address in the block whose words are at `a`.
    Cidr = 19 "cidr",
    /// Whether the next `a` instructions accept some value of the input, which they see as input 0.
    Some = 20 "some",
    /// Pops a number and applies operator `a` to it and the input.
    ArithmeticInput = 21 "arithmetic",
    /// Pushes the top value again.
    Copy = 22 "copy",
    /// Exchanges the top two values.
    Swap = 23 "swap",
    /// The OR of the next `a` instructions over the items that are the input, in the array that is input `b`. In place
    /// of a relation it has the logarithm of the steps that it may take, or 0.
    AnyItem = 24 "any.item",
    /// Likewise the AND.
    EveryItem = 25 "every.item",
    /// Pushes how many items the input has, in the array that is input `b`.
    PushCount = 26 "push.count",
    /// Pushes NULL.
    PushNull = 27 "push.null",
    /// The input is a topic that fits the pattern at `b`, of protocol `a`.
    Topic = 28 "topic",
    /// The next `a` instructions, with one item meeting the keys under each array. The input is the brackets, and at
    /// `b` is a count of alternatives, each a count of [`KeyCode`]s and then those.
    Together = 29 "together",
}

impl Op {
    fn reads_input(self) -> bool {
        use Op::*;
        let is_test = matches!(self, Number | Text | Boolean | InTexts | InNumbers | Like | IsNull | Cidr | Topic);
        is_test || self.reads_items() || matches!(self, PushInput | Some | Together | ArithmeticInput)
    }

    fn reads_items(self) -> bool {
        matches!(self, Self::AnyItem | Self::EveryItem | Self::PushCount)
    }
}

/// Set when an odd number of NOTs stand over a test, so that TRUE is the result that counts against a match.
const NEGATED: u32 = 1 << 16;
/// Set on a test whose value is popped from the stack, and is no input.
const POPS: u32 = 1 << 17;
/// Set on ANY and EVERY, on all that stands inside them, and on [`Op::Some`] and [`Op::Together`].
const QUANTIFIED: u32 = 1 << 18;

/// Where the head has a bit for each source, and four bits for each level.
const SOURCES_SHIFT: u32 = 19;
const LEVEL_SHIFT: u32 = 24;
const OWN_LEVEL_SHIFT: u32 = 28;

/// One instruction. An UNKNOWN result takes whichever branch the VM is asked to assume.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "`Op` describes the operands")]
pub struct Instruction {
    /// The operation, then a byte for its relation, then flags, sources and levels.
    head: u32,
    pub input: u32,
    pub on_true: u32,
    pub on_false: u32,
    pub a: u32,
    pub b: u32,
}

impl Instruction {
    /// The instruction at word `at`; none at [`ACCEPT`] and [`REJECT`].
    #[inline(always)]
    pub fn fetch(program: &[u32], at: u32) -> Option<Self> {
        let &[head, input, on_true, on_false, a, b] = program.get(at as usize..)?.first_chunk()?;
        Some(Self { head, input, on_true, on_false, a, b })
    }

    /// What it does.
    #[inline(always)]
    pub fn op(self) -> Op {
        Op::from_byte(self.head as u8)
    }

    /// Whether it does `op`. Cheaper than [`Self::op`].
    #[inline(always)]
    pub fn is(self, op: Op) -> bool {
        self.head as u8 == op as u8
    }

    /// The outcomes that its comparison accepts, as in [`Relation`].
    #[inline(always)]
    pub fn outcomes(self) -> u32 {
        self.head >> 8 & 0xff
    }

    /// Its comparison operator.
    pub fn relation(self) -> Relation {
        Relation::from_bits(self.outcomes())
    }

    /// Whether its TRUE counts against a match.
    pub fn is_negated(self) -> bool {
        self.head & NEGATED != 0
    }

    /// Whether it tests the top of the stack.
    pub fn pops(self) -> bool {
        self.head & POPS != 0
    }

    /// Whether it is a quantifier, or stands inside ANY or EVERY.
    #[inline(always)]
    pub fn is_quantified(self) -> bool {
        self.head & QUANTIFIED != 0
    }

    /// Whether the next `a` instructions are its own.
    #[inline(always)]
    pub fn is_quantifier(self) -> bool {
        self.is(Op::Some) || self.is(Op::AnyItem) || self.is(Op::EveryItem) || self.is(Op::Together)
    }

    /// The bits of the sources without which it is UNKNOWN.
    #[inline(always)]
    pub fn sources(self) -> u32 {
        self.head >> SOURCES_SHIFT & 31
    }

    /// The level of the quantifier in whose item its input lies, or for one that reads items, their array.
    #[inline(always)]
    pub fn level(self) -> u32 {
        self.head >> LEVEL_SHIFT & 15
    }

    /// A quantifier's own level.
    #[inline(always)]
    pub fn own_level(self) -> u32 {
        self.head >> OWN_LEVEL_SHIFT
    }

    /// `a` and `b` as one number.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        wide([self.a, self.b])
    }
}

/// One key of an [`Op::Together`], as a word.
#[derive(Clone, Copy)]
pub struct KeyCode(pub u32);

impl KeyCode {
    fn new(distance: u32, key: &Key) -> Self {
        debug_assert!(key.tests < 4);
        Self(distance << 3 | key.tests << 1 | u32::from(key.may_be_absent))
    }

    /// How many instructions after the [`Op::Together`] its first [`Op::Some`] is. Its others follow.
    pub fn distance(self) -> u32 {
        self.0 >> 3
    }

    /// How many of those a value can pass it by.
    pub fn tests(self) -> u32 {
        self.0 >> 1 & 3
    }

    /// Whether it also holds with no value.
    pub fn may_be_absent(self) -> bool {
        self.0 & 1 != 0
    }
}

/// Two words as one number, low half first.
#[inline(always)]
pub fn wide([low, high]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// The inverse of [`wide`].
pub fn halves(bits: u64) -> [u32; 2] {
    [bits as u32, (bits >> 32) as u32]
}

/// Where a program starts.
#[inline(always)]
pub fn entry(program: &[u32]) -> u32 {
    *program.first().expect("a program starts with its entry")
}

/// Makes a program look for input `n` at `place_of(n)` in a row.
pub fn relocate(program: &mut [u32], place_of: &dyn Fn(u32) -> u32) {
    let mut at = entry(program);
    while let Some(instruction) = Instruction::fetch(program, at) {
        if instruction.op().reads_input() && !instruction.pops() {
            *program.get_mut(at as usize + 1).expect("it was just fetched") = place_of(instruction.input);
        }
        if instruction.op().reads_items() {
            *program.get_mut(at as usize + 5).expect("it was just fetched") = place_of(instruction.b);
        }
        // This one's scope has a row of its own.
        at += WIDTH * if instruction.is(Op::Some) { 1 + instruction.a } else { 1 };
    }
}

/// The `count` words at `at`.
#[inline(always)]
pub fn words(program: &[u32], at: u32, count: u32) -> &[u32] {
    program.get(at as usize..at.wrapping_add(count) as usize).expect("constants lie in their program")
}

/// The string at `at`: a word for its length, then two units a word.
#[inline(always)]
pub fn text(program: &[u32], at: u32) -> &[u16] {
    let (length, rest) = program.get(at as usize..).and_then(<[u32]>::split_first).expect("a string has a length");
    bytemuck::cast_slice(rest).get(..*length as usize).expect("strings lie in their program")
}

/// Appends a string as [`text`] reads it.
fn push_text(text: &[u16], out: &mut Vec<u32>) {
    out.push(text.len() as u32);
    let start = out.len();
    out.resize(start + text.len().div_ceil(2), 0);
    let units: &mut [u16] = bytemuck::cast_slice_mut(out.split_at_mut(start).1);
    units.split_at_mut(text.len()).0.copy_from_slice(text);
}

/// The lists of an [`Op::InNumbers`]: the ordered bits of its doubles, and its longs that no double stands for.
pub fn number_lists(program: &[u32], instruction: Instruction) -> (&[[u32; 2]], &[[u32; 2]]) {
    let longs_at = instruction.a + 2 * instruction.b;
    let longs = program.get(longs_at as usize).map_or(&[][..], |count| words(program, longs_at + 1, 2 * count));
    (words(program, instruction.a, 2 * instruction.b).as_chunks().0, longs.as_chunks().0)
}
