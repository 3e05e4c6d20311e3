//! A condition as its writer sees it, for `explain` and for warnings.
//!
//! AND, OR, NOT, ANY and EVERY have parts. Anything else is a *leaf*, and so is a clause whose parts all share its span, such as
//! BETWEEN or the list under an SNS key, since those parts were never written. A leaf has *uses*: what it asks of
//! each input.

use crate::input::InputId;
use crate::ir::{Clause, Constant, Expr, Items, Kind, Relation, Test};
use crate::number::Number;
use crate::row::Scalar;

/// One thing that a leaf asks of one input.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub input: InputId,
    pub ask: Ask<'a>,
    /// Under a NOT that is part of the leaf, as in NOT IN.
    pub negated: bool,
    /// The items that it is asked of, where the leaf goes through some.
    pub over: Option<Items>,
}

#[derive(Clone, Copy)]
pub enum Ask<'a> {
    Test(&'a Test),
    /// That it has any value.
    Present,
    /// It is the whole right side of `=` or `<>`, and this other input is the left: `service = express`.
    Against(InputId),
    /// It is an operand, whose strings are converted to the type of the other side.
    Converted,
    /// It is what ANY, EVERY or IN goes through.
    Array,
    /// It is the items that LENGTH counts.
    Count,
    /// It is any other operand.
    Operand,
}

/// The types of value that a test can tell from all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    String,
    Number,
    Boolean,
    Array,
}

impl Type {
    pub fn of(value: Scalar) -> Option<Self> {
        match value {
            Scalar::Text(_) => Some(Self::String),
            Scalar::Number(_) => Some(Self::Number),
            Scalar::Boolean(_) => Some(Self::Boolean),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Array => "array",
        }
    }
}

/// The parts of a clause; none if it is a leaf.
pub fn parts(clause: &Clause) -> &[Clause] {
    let parts = match &clause.kind {
        Kind::All(parts) | Kind::Any(parts) => parts.as_slice(),
        Kind::Not(inner) => std::slice::from_ref(&**inner),
        Kind::Quantified(quantifier) => std::slice::from_ref(&quantifier.body),
        Kind::Together(together) => parts(&together.body),
        _ => &[],
    };
    if parts.iter().any(|part| part.span != clause.span) { parts } else { &[] }
}

/// The leaves and the quantifiers of a clause, in the order of the source.
pub fn tests(clause: &Clause) -> Vec<&Clause> {
    let (mut tests, mut pending) = (Vec::new(), vec![clause]);
    while let Some(clause) = pending.pop() {
        if parts(clause).is_empty() || matches!(clause.kind, Kind::Quantified(_)) {
            tests.push(clause);
        }
        pending.extend(parts(clause).iter().rev());
    }
    tests
}

/// The uses of a leaf or a quantifier, in the order of the source.
pub fn uses(leaf: &Clause) -> Vec<Use<'_>> {
    let mut found = Vec::new();
    gather(leaf, false, &mut found);
    found
}

fn gather<'a>(clause: &'a Clause, negated: bool, found: &mut Vec<Use<'a>>) {
    match &clause.kind {
        Kind::All(parts) | Kind::Any(parts) => parts.iter().for_each(|part| gather(part, negated, found)),
        Kind::Not(inner) => gather(inner, !negated, found),
        Kind::Some(input, inner) if matches!(inner.kind, Kind::Constant(_)) => {
            found.push(Use { input: *input, ask: Ask::Present, negated, over: None });
        }
        Kind::Some(_, inner) => gather(inner, negated, found),
        Kind::Together(together) => gather(&together.body, negated, found),
        Kind::Quantified(quantifier) => {
            let over = Some(quantifier.over).filter(|_| parts(clause).is_empty());
            let first = found.len();
            if over.is_some() {
                gather(&quantifier.body, negated, found);
            }
            // In `x IN path` the item is on the left.
            found.get_mut(first).into_iter().for_each(|item| item.over = over);
            found.push(Use { input: quantifier.over.array, ask: Ask::Array, negated, over: None });
        }
        Kind::Test(input, test) => found.push(Use { input: *input, ask: Ask::Test(test), negated, over: None }),
        Kind::TestOf(value, _) => gather_operand(value, clause, negated, found),
        Kind::Compare(_, sides) | Kind::Converting(_, sides) => {
            sides.iter().for_each(|side| gather_operand(side, clause, negated, found));
        }
        Kind::Constant(_) => {}
    }
}

fn gather_operand<'a>(expr: &'a Expr, leaf: &Clause, negated: bool, found: &mut Vec<Use<'a>>) {
    match expr {
        // A long sum mentions its inputs again and again.
        Expr::Input(input) if found.last().is_none_or(|last| last.input != *input || last.test().is_some()) => {
            found.push(Use { input: *input, ask: operand(leaf, *input), negated, over: None });
        }
        Expr::Signed { operand, .. } => gather_operand(operand, leaf, negated, found),
        Expr::Chain(first, steps) => {
            gather_operand(first, leaf, negated, found);
            steps.iter().for_each(|(_, operand)| gather_operand(operand, leaf, negated, found));
        }
        Expr::Count(over) => found.push(Use { input: over.items, ask: Ask::Count, negated, over: Some(*over) }),
        Expr::Clause(inner) => {
            let first = found.len();
            gather(inner, negated, found);
            // What a test inside an operand asks for says nothing of what the leaf wants.
            found.iter_mut().skip(first).for_each(|one| *one = Use { ask: Ask::Operand, negated, ..*one });
        }
        Expr::Input(_) | Expr::Constant(_) | Expr::Null => {}
    }
}

fn operand<'a>(clause: &Clause, input: InputId) -> Ask<'a> {
    match &clause.kind {
        Kind::Converting(..) => Ask::Converted,
        Kind::Compare(relation, sides) if !relation.is_ordering() => match **sides {
            [Expr::Input(left), Expr::Input(right)] if right == input && left != right => Ask::Against(left),
            _ => Ask::Operand,
        },
        _ => Ask::Operand,
    }
}

impl<'a> Use<'a> {
    pub fn test(&self) -> Option<&'a Test> {
        if let Ask::Test(test) = self.ask { Some(test) } else { None }
    }

    /// Its comparison, counting a list as `=`.
    pub fn relation(&self) -> Option<Relation> {
        match self.test()? {
            Test::Compare(relation, _) => Some(*relation),
            Test::InTexts(_) | Test::InNumbers(_) | Test::SameArray(_) => Some(Relation::Equal),
            Test::IsNull | Test::Like(_) | Test::Cidr(_) | Test::Topic(_) => None,
        }
    }

    /// The constants that it compares with.
    pub fn constants(&self) -> impl Iterator<Item = Scalar<'a>> + use<'a> {
        let (only, texts, numbers): (Option<&Constant>, &[_], &[Number]) = match self.test() {
            Some(Test::Compare(_, constant)) => (Some(constant), &[], &[]),
            Some(Test::InTexts(texts)) => (None, texts, &[]),
            Some(Test::InNumbers(numbers)) => (None, &[], numbers),
            _ => (None, &[], &[]),
        };
        let listed = texts.iter().map(|text| Scalar::Text(text)).chain(numbers.iter().copied().map(Scalar::Number));
        only.map(Scalar::from).into_iter().chain(listed)
    }

    /// The type of value that it can be TRUE of, if that is only one.
    pub fn wanted_type(&self) -> Option<Type> {
        if let Ask::Array = self.ask {
            return Some(Type::Array);
        }
        match self.test()? {
            Test::Like(_) | Test::Cidr(_) | Test::Topic(_) => Some(Type::String),
            Test::SameArray(_) => Some(Type::Array),
            _ => Type::of(self.constants().next()?),
        }
    }
}
