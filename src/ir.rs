//! The condition: the one form that every syntax compiles to, and that every later stage reads.
//!
//! Lists are flat (a 20,000-term OR is one node), so a tree is only as deep as its source nests, and the
//! depth limit makes recursion over it safe.

use crate::cidr::Block;
use crate::diagnostic::{Span, Warnings};
use crate::input::{Input, InputId};
use crate::json::Json;
use crate::number::{Arithmetic, Number};
use crate::pattern::Pattern;
use crate::text::Text;
use crate::topic::TopicPattern;
use std::cmp::Ordering;

/// A compiled selector, before it becomes bytecode.
#[derive(Debug)]
pub struct Condition {
    /// The whole of it.
    pub root: Clause,
    /// What it reads, in order of first mention. A [`InputId`] is a position here.
    pub inputs: Vec<Input>,
    /// What is suspect in its source.
    pub warnings: Warnings,
}

/// Something that is TRUE, FALSE or UNKNOWN, with the source it came from.
#[derive(Clone, Debug)]
pub struct Clause {
    /// What it tests.
    pub kind: Kind,
    /// Where it was written. The parts of `BETWEEN`, `NOT IN` and the like share the span of the whole.
    pub span: Span,
}

/// The kinds of clause.
#[derive(Clone, Debug)]
pub enum Kind {
    /// Always this.
    Constant(bool),
    /// AND, of one clause or more.
    All(Vec<Clause>),
    /// OR, of one clause or more.
    Any(Vec<Clause>),
    /// NOT, which keeps UNKNOWN.
    Not(Box<Clause>),
    /// One input against constants: the kind that can be indexed.
    Test(InputId, Test),
    /// A test of a value that is no input.
    TestOf(Box<Expr>, Test),
    /// Any other comparison.
    Compare(Relation, Box<[Expr; 2]>),
    /// As `Compare`, but a string that meets a number or a boolean is converted first, as ActiveMQ can do.
    Converting(Relation, Box<[Expr; 2]>),
    /// A quantifier: whether some value of the input passes the inner clause. That clause is its scope: there the
    /// input stands for one value at a time, no other is tested, and an UNKNOWN test is FALSE. An absent input has no
    /// values. UNKNOWN only if the input is in a body that is not JSON.
    Some(InputId, Box<Clause>),
    /// ANY or EVERY.
    Quantified(Box<Quantifier>),
    /// Keys on a loose source, which one item must meet of any array that they share.
    Together(Box<Together>),
}

/// A pattern with several keys under one name. `vm::together` has the rules.
#[derive(Clone, Debug)]
pub struct Together {
    /// The brackets of its source.
    pub brackets: InputId,
    /// What it comes to where no array holds objects: ANDs and ORs of its keys.
    pub body: Clause,
    /// In the order of the source.
    pub keys: Vec<Key>,
    /// Each way to match, as positions in `keys`, in the order of their paths.
    pub alternatives: Vec<Vec<u32>>,
}

/// One path with its list of conditions. Its clause is an OR of some [`Kind::Some`], and last perhaps of the NOT of one.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    /// That of its clause, and of every part of that.
    pub span: Span,
    /// What it reads, or some cast of that.
    pub input: InputId,
    /// How many of those parts come before the NOT.
    pub tests: u32,
    /// Whether there is the NOT: `exists: false`.
    pub may_be_absent: bool,
    /// The most names above it that are also above another key of one alternative.
    pub shared_names: u32,
}

/// The OR, or the AND, of a clause over some items. UNKNOWN if they are not in an array.
#[derive(Clone, Debug)]
pub struct Quantifier {
    /// What it goes through.
    pub over: Items,
    /// Whether it is the AND.
    pub is_every: bool,
    /// Its inputs in an item have the level of `over.items`.
    pub body: Clause,
    /// Whether something in it reads outside its own item. The work is then not bounded by the size of the message, so
    /// it is counted, and what is cut short is UNKNOWN.
    pub multiplies: bool,
}

/// The items of an array, or of the arrays within its items.
#[derive(Clone, Copy, Debug)]
pub struct Items {
    /// The outermost array.
    pub array: InputId,
    /// The items.
    pub items: InputId,
}

/// A test of one input. All but `IsNull` are UNKNOWN when the input is NULL.
#[derive(Clone, Debug)]
pub enum Test {
    /// Absent or null.
    IsNull,
    /// FALSE if the types differ. A name used as a condition is `= TRUE`.
    Compare(Relation, Constant),
    /// UNKNOWN unless the value is a string.
    InTexts(Vec<Text>),
    /// UNKNOWN unless the value is a number.
    InNumbers(Vec<Number>),
    /// FALSE unless the value is a string.
    Like(Pattern),
    /// FALSE unless the value is a string that holds an IP address in the block.
    Cidr(Block),
    /// The value is this array. The input is cast to an array key.
    SameArray(Box<Array>),
    /// UNKNOWN unless the value is a string.
    Topic(TopicPattern),
}

/// An array that is written in a selector.
#[derive(Clone, Debug)]
pub struct Array {
    /// As it was read.
    pub json: Json,
    /// Its array key.
    pub key: Text,
}

/// A value written in the selector.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Constant {
    Boolean(bool),
    Number(Number),
    Text(Text),
}

/// An operand of a comparison.
#[derive(Clone, Debug)]
pub enum Expr {
    /// The value of an input.
    Input(InputId),
    /// A literal, or arithmetic on literals.
    Constant(Constant),
    /// Unary plus or minus: either makes NULL of what is not a number.
    Signed {
        /// Minus.
        negative: bool,
        /// What the sign stands before.
        operand: Box<Expr>,
    },
    /// A first operand and the steps applied to it, left to right.
    Chain(Box<Expr>, Vec<(Arithmetic, Expr)>),
    /// A condition used as a boolean; UNKNOWN is NULL.
    Clause(Box<Clause>),
    /// How many items there are; NULL if they are not in an array.
    Count(Items),
    /// What a function or a cast makes of a value that it never takes.
    Null,
}

/// A comparison operator. Its number is the set of outcomes that it accepts: less 1, equal 2, greater 4, NaN 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Relation {
    Less = 1,
    Equal = 2,
    LessOrEqual = 3,
    Greater = 4,
    GreaterOrEqual = 6,
    NotEqual = 13,
}

impl Relation {
    /// The operator with this number.
    pub fn from_bits(bits: u32) -> Self {
        match bits {
            1 => Self::Less,
            2 => Self::Equal,
            3 => Self::LessOrEqual,
            4 => Self::Greater,
            6 => Self::GreaterOrEqual,
            13 => Self::NotEqual,
            _ => unreachable!("only an operator's number is emitted"),
        }
    }

    /// Whether it holds of two values that compare as `ordering`.
    pub fn accepts(self, ordering: Option<Ordering>) -> bool {
        let outcome = ordering.map_or(8, |ordering| 1 << (ordering as i32 + 1));
        self as u32 & outcome != 0
    }

    /// The operator that says the same with its operands swapped.
    pub fn flipped(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            Self::Equal | Self::NotEqual => self,
        }
    }

    /// The operator that holds of two ordered values just when this one does not.
    pub fn opposite(self) -> Self {
        match self {
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
        }
    }

    /// False for `=` and `<>`.
    pub fn is_ordering(self) -> bool {
        !matches!(self, Self::Equal | Self::NotEqual)
    }

    /// As a selector spells it.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::Equal => "=",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::NotEqual => "<>",
        }
    }
}

impl Clause {
    /// `left relation right`, as a [`Kind::Test`] where that can say it.
    pub fn compare(left: Expr, relation: Relation, right: Expr, span: Span) -> Self {
        let kind = match (left, right) {
            (Expr::Input(input), Expr::Constant(value)) => Kind::Test(input, Test::Compare(relation, value)),
            (Expr::Constant(value), Expr::Input(input)) => Kind::Test(input, Test::Compare(relation.flipped(), value)),
            (left, right) => Kind::Compare(relation, Box::new([left, right])),
        };
        Self { kind, span }
    }

    /// The AND of `parts`; TRUE if there are none.
    pub fn all(parts: Vec<Clause>, span: Span) -> Self {
        Self { kind: if parts.is_empty() { Kind::Constant(true) } else { Kind::All(parts) }, span }
    }

    /// The OR of `parts`; FALSE if there are none.
    pub fn any(parts: Vec<Clause>, span: Span) -> Self {
        Self { kind: if parts.is_empty() { Kind::Constant(false) } else { Kind::Any(parts) }, span }
    }

    /// NOT of this clause.
    pub fn negated(self, span: Span) -> Self {
        Self { kind: Kind::Not(Box::new(self)), span }
    }

    /// Whether some value of `input` passes this clause.
    pub fn for_some(self, input: InputId) -> Self {
        Self { span: self.span, kind: Kind::Some(input, Box::new(self)) }
    }

    /// Calls `visit` with each use of an input: the test made of it, or `None` as an operand.
    pub fn for_each_use<'a>(&'a self, visit: &mut dyn FnMut(InputId, Option<&'a Test>, Span)) {
        match &self.kind {
            Kind::Constant(_) => {}
            Kind::All(parts) | Kind::Any(parts) => parts.iter().for_each(|part| part.for_each_use(visit)),
            Kind::Some(input, part) if matches!(part.kind, Kind::Constant(_)) => {
                visit(*input, Some(&Test::IsNull), self.span)
            }
            Kind::Not(part) | Kind::Some(_, part) => part.for_each_use(visit),
            Kind::Test(input, test) => visit(*input, Some(test), self.span),
            Kind::TestOf(operand, _) => operand.for_each_use(self.span, visit),
            Kind::Quantified(quantifier) => {
                quantifier.over.for_each_use(self.span, visit);
                quantifier.body.for_each_use(visit);
            }
            Kind::Together(together) => {
                together.body.for_each_use(visit);
                visit(together.brackets, Some(&Test::IsNull), self.span);
            }
            Kind::Compare(_, operands) | Kind::Converting(_, operands) => {
                operands.iter().for_each(|operand| operand.for_each_use(self.span, visit))
            }
        }
    }
}

impl Items {
    /// Like IS NULL, it asks only what kind of value each input has.
    fn for_each_use<'a>(self, span: Span, visit: &mut dyn FnMut(InputId, Option<&'a Test>, Span)) {
        visit(self.array, Some(&Test::IsNull), span);
        visit(self.items, Some(&Test::IsNull), span);
    }
}

impl Expr {
    /// Whether both are the same expression of inputs and constants alone.
    pub fn is_same_arithmetic(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Input(a), Self::Input(b)) => a == b,
            // 0 and -0 are equal, and yet divide differently.
            (
                Self::Constant(Constant::Number(Number::Double(a))),
                Self::Constant(Constant::Number(Number::Double(b))),
            ) => a.to_bits() == b.to_bits(),
            (Self::Constant(a), Self::Constant(b)) => a == b,
            (Self::Signed { negative, operand }, Self::Signed { negative: other_negative, operand: other }) => {
                negative == other_negative && operand.is_same_arithmetic(other)
            }
            (Self::Chain(first, steps), Self::Chain(other_first, other_steps)) => {
                first.is_same_arithmetic(other_first)
                    && steps.len() == other_steps.len()
                    && steps.iter().zip(other_steps).all(|(a, b)| a.0 == b.0 && a.1.is_same_arithmetic(&b.1))
            }
            _ => false,
        }
    }

    /// As [`Clause::for_each_use`], in a clause at `span`.
    pub fn for_each_use<'a>(&'a self, span: Span, visit: &mut dyn FnMut(InputId, Option<&'a Test>, Span)) {
        match self {
            Self::Input(input) => visit(*input, None, span),
            Self::Constant(_) | Self::Null => {}
            Self::Count(items) => items.for_each_use(span, visit),
            Self::Signed { operand, .. } => operand.for_each_use(span, visit),
            Self::Chain(first, steps) => {
                first.for_each_use(span, visit);
                steps.iter().for_each(|(_, operand)| operand.for_each_use(span, visit));
            }
            Self::Clause(clause) => clause.for_each_use(visit),
        }
    }
}
