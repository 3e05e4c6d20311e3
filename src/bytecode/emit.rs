//! From the IR to bytecode.

use super::{ACCEPT, Instruction, KeyCode, Need, Op, PUSH, REJECT, WIDTH, halves, push_text};
use super::{LEVEL_SHIFT, NEGATED, OWN_LEVEL_SHIFT, POPS, QUANTIFIED, SOURCES_SHIFT};
use crate::collections::Id;
use crate::diagnostic::Span;
use crate::input::InputId;
use crate::ir::{Clause, Constant, Expr, Items, Kind, Quantifier, Relation, Test, Together};
use crate::number::{Number, ordered_bits};
use crate::pattern;
use crate::sort::sort_distinct;
use crate::text::Text;

/// The steps that a selector's quantifiers which multiply may take in one run. Each has an equal share.
pub const MOST_STEPS: u32 = 1 << 22;

/// Compiles `root`. The program finds each input at its id in a row.
pub fn emit(root: &Clause, needs: &[Need]) -> Vec<u32> {
    let mut emitter = Emitter::new(needs);
    emitter.branch(root, TO_END);
    let sharers = emitter.multiplying.len();
    emitter.finish(sharers)
}

/// Compiles `root`, and then some of its clauses to run alone, all in one program. Gives that, and where each starts.
pub fn emit_each(root: &Clause, clauses: &[&Clause], needs: &[Need]) -> (Vec<u32>, Vec<u32>) {
    let mut emitter = Emitter::new(needs);
    emitter.branch(root, TO_END);
    let (sharers, mut starts) = (emitter.multiplying.len(), Vec::new());
    for clause in clauses {
        starts.push(emitter.code.len() as u32 * WIDTH);
        emitter.branch(clause, TO_END);
    }
    starts.iter_mut().for_each(|start| *start += emitter.here());
    (emitter.finish(sharers), starts)
}

/// Where control goes after a clause. A target is a label until `finish`.
#[derive(Clone, Copy)]
struct Exit {
    on_true: u32,
    on_false: u32,
    negated: bool,
}

/// Enough for the whole of most programs.
const USUAL_WORDS: usize = 32;

const TO_END: Exit = Exit { on_true: ACCEPT, on_false: REJECT, negated: false };
const TO_STACK: Exit = Exit { on_true: PUSH, on_false: PUSH, negated: false };

struct Emitter<'a> {
    needs: &'a [Need<'a>],
    /// The offset of each symbol's string, by input.
    offsets: Vec<Vec<u32>>,
    constants: Vec<u32>,
    code: Vec<Instruction>,
    /// The instruction that each label stands before.
    labels: Vec<u32>,
    /// Set inside a [`Kind::Some`].
    per_value: bool,
    /// Set inside a [`Kind::Quantified`].
    per_item: bool,
    /// The outermost quantifiers that multiply.
    multiplying: Vec<usize>,
    /// Since the last [`Kind::Together`] began: where each [`Kind::Some`] starts in the source, and in the code.
    somes: Vec<u64>,
}

impl<'a> Emitter<'a> {
    fn new(needs: &'a [Need<'a>]) -> Self {
        let (offsets, code, labels, multiplying, somes) = Default::default();
        let mut constants = Vec::with_capacity(USUAL_WORDS);
        constants.push(0);
        let mut emitter =
            Self { needs, offsets, constants, code, labels, per_value: false, per_item: false, multiplying, somes };
        for need in needs {
            let offsets = need.symbols.iter().map(|text| emitter.store_text(text)).collect();
            emitter.offsets.push(offsets);
        }
        emitter
    }

    fn finish(mut self, sharers: usize) -> Vec<u32> {
        for &at in &self.multiplying {
            let share = MOST_STEPS / sharers as u32;
            self.code.get_mut(at).expect("it was added").head |= share.max(2).ilog2() << 8;
        }
        let start = self.constants.len() as u32;
        let labels = self.labels;
        let resolve = |target: u32| labels.get(target as usize).map_or(target, |at| start + at * WIDTH);
        let mut program = self.constants;
        *program.first_mut().expect("the first word is kept for the entry") = start;
        program.reserve_exact(self.code.len() * WIDTH as usize);
        for &Instruction { head, input, on_true, on_false, a, b } in &self.code {
            program.extend_from_slice(&[head, input, resolve(on_true), resolve(on_false), a, b]);
        }
        program
    }

    fn here(&self) -> u32 {
        self.constants.len() as u32
    }

    fn store_text(&mut self, text: &[u16]) -> u32 {
        let at = self.here();
        push_text(text, &mut self.constants);
        at
    }

    #[inline(never)]
    fn add(&mut self, op: Op, relation: Option<Relation>, input: u32, [a, b]: [u32; 2], exit: Exit) {
        let head = op as u32
            | relation.map_or(0, |relation| relation as u32) << 8
            | if exit.negated && !self.per_value { NEGATED } else { 0 }
            | if self.per_item { QUANTIFIED } else { 0 };
        self.code.push(Instruction { head, input, on_true: exit.on_true, on_false: exit.on_false, a, b });
        if op.reads_input()
            && !self.per_value
            && let Some(&Need { level, source, .. }) = self.needs.get(input as usize)
        {
            self.flag(level << LEVEL_SHIFT | source << SOURCES_SHIFT | if level > 0 { QUANTIFIED } else { 0 });
        }
    }

    /// Sets bits in the head of the last instruction.
    fn flag(&mut self, bits: u32) {
        self.code.last_mut().expect("one was just added").head |= bits;
    }

    /// The level of the items becomes the instruction's own, and it looks for them at that of their array.
    #[inline(never)]
    fn add_over(&mut self, op: Op, Items { array, items }: Items, exit: Exit) {
        self.add(op, None, array.raw(), [0, array.raw()], exit);
        self.code.last_mut().expect("it was just added").input = items.raw();
        self.flag(items.of(self.needs).level << OWN_LEVEL_SHIFT);
    }

    /// Emits the code that the quantifier just added runs.
    fn scope(&mut self, body: &Clause) {
        self.flag(QUANTIFIED);
        let start = self.code.len();
        self.branch(body, TO_END);
        self.code.get_mut(start - 1).expect("it was added").a = (self.code.len() - start) as u32;
    }

    #[inline(never)]
    fn quantifier(&mut self, Quantifier { over, is_every, body, multiplies }: &Quantifier, exit: Exit) {
        if *multiplies && !self.per_item {
            self.multiplying.push(self.code.len());
        }
        self.add_over(if *is_every { Op::EveryItem } else { Op::AnyItem }, *over, exit);
        let was_per_item = std::mem::replace(&mut self.per_item, true);
        self.scope(body);
        self.per_item = was_per_item;
    }

    #[inline(never)]
    fn together(&mut self, Together { brackets, body, keys, alternatives }: &Together, exit: Exit) {
        let start = self.code.len();
        self.add(Op::Together, None, brackets.raw(), [0, 0], exit);
        self.somes.clear();
        self.scope(body);
        sort_distinct(&mut self.somes);
        self.code.get_mut(start).expect("it was added").b = self.here();
        self.constants.push(alternatives.len() as u32);
        for alternative in alternatives {
            self.constants.push(alternative.len() as u32);
            for key in alternative.iter().map(|&key| keys.get(key as usize).expect("it is a key")) {
                let first = self.somes.partition_point(|&some| some < super::wide([0, key.span.start]));
                let at = *self.somes.get(first).expect("every key is in the body") as u32;
                self.constants.push(KeyCode::new(at - start as u32, key).0);
            }
        }
    }

    #[inline(never)]
    fn test_of(&mut self, operand: &Expr, test: &Test, exit: Exit) {
        self.value(operand);
        let mut sources = 0;
        operand.for_each_use(Span::NOWHERE, &mut |input, _, _| sources |= input.of(self.needs).source);
        self.test(InputId::NONE, test, exit);
        self.flag(POPS | sources << SOURCES_SHIFT);
    }

    fn push(&mut self, op: Op, operands: [u32; 2]) {
        self.add(op, None, 0, operands, TO_STACK);
    }

    /// Code that leaves by `exit`, skipping what cannot change the result.
    fn branch(&mut self, clause: &Clause, exit: Exit) {
        match &clause.kind {
            Kind::Not(inner) => {
                self.branch(inner, Exit { on_true: exit.on_false, on_false: exit.on_true, negated: !exit.negated });
            }
            Kind::All(parts) | Kind::Any(parts) if computed_range(parts).is_none() => {
                let (last, others) = parts.split_last().expect("a junction has a part");
                for part in others {
                    let next = self.labels.len() as u32;
                    self.labels.push(0);
                    match clause.kind {
                        Kind::All(_) => self.branch(part, Exit { on_true: next, ..exit }),
                        _ => self.branch(part, Exit { on_false: next, ..exit }),
                    }
                    *self.labels.get_mut(next as usize).expect("it was just added") = self.code.len() as u32;
                }
                self.branch(last, exit);
            }
            _ => self.compute(clause, exit),
        }
    }

    /// Code that finds the clause's exact truth, UNKNOWN included, and leaves by `exit`.
    fn compute(&mut self, clause: &Clause, exit: Exit) {
        match &clause.kind {
            Kind::Constant(value) => self.add(Op::Always, None, 0, [u32::from(*value), 0], exit),
            Kind::Test(input, test) => self.test(*input, test, exit),
            Kind::Some(input, inner) => {
                self.somes.push(super::wide([self.code.len() as u32, clause.span.start]));
                self.add(Op::Some, None, input.raw(), [0, 0], exit);
                self.per_value = true;
                self.scope(inner);
                self.per_value = false;
            }
            Kind::Quantified(quantifier) => self.quantifier(quantifier, exit),
            Kind::Together(together) => self.together(together, exit),
            Kind::TestOf(operand, test) => self.test_of(operand, test, exit),
            Kind::Compare(_, operands) | Kind::Converting(_, operands) => {
                let [left, _] = &**operands;
                self.value(left);
                self.compare_with_right(clause, exit);
            }
            Kind::Not(inner) => {
                self.compute(inner, TO_STACK);
                self.add(Op::Not, None, 0, [0, 0], exit);
            }
            Kind::All(parts) | Kind::Any(parts) => {
                let op = if matches!(clause.kind, Kind::All(_)) { Op::All } else { Op::Any };
                self.junction(op, parts, exit);
            }
        }
    }

    /// Joins the parts two at a time, so that the stack grows with nesting and not with length.
    #[inline(never)]
    fn junction(&mut self, op: Op, parts: &[Clause], exit: Exit) {
        if let Some((subject, low, high)) = computed_range(parts) {
            self.value(subject);
            self.push(Op::Copy, [0, 0]);
            self.compare_with_right(low, TO_STACK);
            self.push(Op::Swap, [0, 0]);
            self.compare_with_right(high, TO_STACK);
            return self.add(op, None, 0, [0, 0], exit);
        }
        let (first, others) = parts.split_first().expect("a junction has a part");
        self.compute(first, if others.is_empty() { exit } else { TO_STACK });
        for (at, part) in others.iter().enumerate() {
            self.compute(part, TO_STACK);
            self.add(op, None, 0, [0, 0], if at + 1 == others.len() { exit } else { TO_STACK });
        }
    }

    /// Finishes a comparison whose left operand is on the stack.
    fn compare_with_right(&mut self, comparison: &Clause, exit: Exit) {
        let (op, relation, operands) = match &comparison.kind {
            Kind::Compare(relation, operands) => (Op::Compare, relation, operands),
            Kind::Converting(relation, operands) => (Op::Converting, relation, operands),
            _ => unreachable!("only a comparison has operands"),
        };
        let [_, right] = &**operands;
        self.value(right);
        self.add(op, Some(*relation), 0, [0, 0], exit);
    }

    fn value(&mut self, expr: &Expr) {
        match expr {
            Expr::Input(input) => self.add(Op::PushInput, None, input.raw(), [0, 0], TO_STACK),
            Expr::Constant(constant) => self.constant(constant),
            Expr::Signed { negative, operand } => {
                self.value(operand);
                self.push(Op::Sign, [u32::from(*negative), 0]);
            }
            Expr::Chain(first, steps) => {
                self.value(first);
                for (operator, operand) in steps {
                    if let Expr::Input(input) = operand {
                        self.add(Op::ArithmeticInput, None, input.raw(), [*operator as u32, 0], TO_STACK);
                    } else {
                        self.value(operand);
                        self.push(Op::Arithmetic, [*operator as u32, 0]);
                    }
                }
            }
            Expr::Clause(clause) => self.compute(clause, TO_STACK),
            Expr::Count(items) => self.add_over(Op::PushCount, *items, TO_STACK),
            Expr::Null => self.push(Op::PushNull, [0, 0]),
        }
    }

    fn constant(&mut self, constant: &Constant) {
        let (op, operands) = match constant {
            Constant::Boolean(value) => (Op::Always, [u32::from(*value), 0]),
            Constant::Number(Number::Long(long)) => (Op::PushLong, halves(*long as u64)),
            Constant::Number(Number::Double(double)) => (Op::PushDouble, halves(double.to_bits())),
            Constant::Text(text) => (Op::PushText, [0, self.store_text(text)]),
        };
        self.push(op, operands);
    }

    #[inline(never)]
    fn test(&mut self, input: InputId, test: &Test, exit: Exit) {
        let place = if self.per_value { 0 } else { input.raw() };
        let (op, operands) = match test {
            Test::IsNull => (Op::IsNull, [0, 0]),
            Test::InTexts(texts) => (Op::InTexts, self.store_texts(input, texts)),
            Test::InNumbers(numbers) => (Op::InNumbers, self.store_numbers(numbers)),
            Test::Cidr(block) => {
                let at = self.here();
                self.constants.extend_from_slice(&block.0);
                (Op::Cidr, [at, self.here() - at])
            }
            Test::Like(pattern) => {
                let at = self.here();
                pattern::steps::encode(pattern, &mut self.constants);
                (Op::Like, [at, self.here() - at])
            }
            Test::Topic(pattern) => (Op::Topic, [pattern.protocol as u32, self.store_text(&pattern.text)]),
            Test::SameArray(array) => {
                return self.add(Op::Text, Some(Relation::Equal), place, self.symbol(input, &array.key), exit);
            }
            Test::Compare(relation, constant) => {
                let (op, operands) = self.fused(input, *relation, constant).unwrap_or_else(|| {
                    self.add(Op::PushInput, None, place, [0, 0], TO_STACK);
                    self.constant(constant);
                    (Op::Compare, [0, 0])
                });
                return self.add(op, Some(*relation), place, operands, exit);
            }
        };
        self.add(op, None, place, operands, exit);
    }

    /// The single instruction for this comparison, if there is one.
    fn fused(&self, input: InputId, relation: Relation, constant: &Constant) -> Option<(Op, [u32; 2])> {
        match constant {
            Constant::Number(number) => Some((Op::Number, halves(number.as_plain_double()?.to_bits()))),
            _ if relation.is_ordering() => None,
            Constant::Boolean(value) => Some((Op::Boolean, [u32::from(*value), 0])),
            Constant::Text(text) => Some((Op::Text, self.symbol(input, text))),
        }
    }

    /// A string's symbol and offset.
    fn symbol(&self, input: InputId, text: &[u16]) -> [u32; 2] {
        let symbol = input.of(self.needs).symbols.binary_search(&text).expect("`needs` lists every string");
        [symbol as u32, *input.of(&self.offsets).get(symbol).expect("every symbol is stored")]
    }

    fn store_texts(&mut self, input: InputId, texts: &[Text]) -> [u32; 2] {
        // Offsets rise with symbols, so one number sorts both.
        let mut pairs: Vec<u64> = Vec::with_capacity(texts.len());
        if input == InputId::NONE {
            let mut sorted: Vec<&[u16]> = texts.iter().map(Vec::as_slice).collect();
            sort_distinct(&mut sorted);
            sorted.iter().for_each(|text| pairs.push(super::wide([0, self.store_text(text)])));
        } else {
            texts.iter().for_each(|text| pairs.push(super::wide(self.symbol(input, text))));
        }
        sort_distinct(&mut pairs);
        let at = self.here();
        for shift in [0, 32] {
            pairs.iter().for_each(|pair| self.constants.push((pair >> shift) as u32));
        }
        [at, pairs.len() as u32]
    }

    fn store_numbers(&mut self, numbers: &[Number]) -> [u32; 2] {
        let (mut doubles, mut longs) = (Vec::new(), Vec::new());
        for &number in numbers {
            match (number.as_plain_double(), number) {
                (None, Number::Long(long)) => longs.push(long as u64 ^ 1 << 63),
                _ => doubles.push(ordered_bits(number.to_double())),
            }
        }
        sort_distinct(&mut doubles);
        sort_distinct(&mut longs);
        let at = self.here();
        doubles.iter().for_each(|&bits| self.constants.extend_from_slice(&halves(bits)));
        self.constants.push(longs.len() as u32);
        longs.iter().for_each(|&bits| self.constants.extend_from_slice(&halves(bits ^ 1 << 63)));
        [at, doubles.len() as u32]
    }
}

/// The subject and the two comparisons of a BETWEEN on arithmetic, which is worked out once for both.
fn computed_range(parts: &[Clause]) -> Option<(&Expr, &Clause, &Clause)> {
    fn subject(part: &Clause) -> Option<&Expr> {
        let (Kind::Compare(_, operands) | Kind::Converting(_, operands)) = &part.kind else { return None };
        operands.first()
    }
    let [low, high] = parts else { return None };
    let (first, second) = (subject(low)?, subject(high)?);
    first.is_same_arithmetic(second).then_some((first, low, high))
}
