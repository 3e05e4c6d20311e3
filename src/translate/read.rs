//! From the IR to [`Logic`]. Each place is read as holding one value: the verdict shows where that falls short.

use super::logic::{Logic, Tested, Work};
use super::places::plain;
use super::refusal;
use super::values::numbers::Numbers;
use super::values::texts::{Shape, Texts};
use super::values::{ABSENT, ANY, BOOLEAN, FALSE, Kinds, NULL, NUMBER, TEXT, TRUE, Values};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::input::{Cast, Field, Input, InputId, Segment, Source};
use crate::ir::{Clause, Constant, Kind, Quantifier, Relation, Test};
use crate::outline;
use crate::pattern::{ONE, Pattern, RUN};
use crate::row::Truth;
use crate::text::{Text, from_code_points, lower_case, upper_case};
use crate::topic::{Protocol, TopicPattern, Word};
use std::collections::BTreeSet;

/// A topic pattern with this many `#`s is 16 patterns for LIKE.
const MOST_RUNS: usize = 4;

/// The results of a clause that are to pass.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub truth: bool,
    pub or_unknown: bool,
}

pub struct Reader<'w, 'a, 'c> {
    pub work: &'w mut Work<'a>,
    pub inputs: &'c [Input],
    /// Whether the target is JMS or `where`, which can take a clause of either as it is.
    pub keeps_clauses: bool,
}

impl Wanted {
    pub const TRUE: Self = Self { truth: true, or_unknown: false };
    pub const NOT_TRUE: Self = Self { truth: false, or_unknown: true };

    fn takes(self, truth: Truth) -> bool {
        truth.map_or(self.or_unknown, |truth| truth == self.truth)
    }
}

/// Whether it tests the values of a policy, a binding or a filter, or a topic.
fn is_foreign(clause: &Clause) -> bool {
    match &clause.kind {
        Kind::All(parts) | Kind::Any(parts) => parts.iter().any(is_foreign),
        Kind::Not(inner) => is_foreign(inner),
        kind => matches!(kind, Kind::Some(..) | Kind::Together(_) | Kind::Test(_, Test::Topic(_)) | Kind::Constant(_)),
    }
}

fn constants_only(span: Span) -> Box<Diagnostic> {
    let help = "compute it before sending, and put the result in the message";
    refusal(span, "this syntax only compares one key with constants", help)
}

impl<'c> Reader<'_, '_, 'c> {
    pub fn clause(&mut self, clause: &'c Clause, wanted: Wanted) -> Result<Logic<'c>> {
        let is_leaf = outline::parts(clause).is_empty() || matches!(clause.kind, Kind::Quantified(_));
        match &clause.kind {
            Kind::Not(inner) => self.clause(inner, Wanted { truth: !wanted.truth, ..wanted }),
            _ if self.keeps_clauses && is_leaf && !is_foreign(clause) => Ok(self.whole(clause, wanted.truth)),
            Kind::Constant(value) => Ok(Logic::constant(*value == wanted.truth)),
            Kind::All(parts) | Kind::Any(parts) => {
                let mut read = Vec::with_capacity(parts.len());
                for part in parts {
                    read.push(self.clause(part, wanted)?);
                }
                let is_and = matches!(clause.kind, Kind::All(_)) == wanted.truth;
                self.keep_items_apart(&read, parts, is_and)?;
                self.work.join(is_and, read)
            }
            Kind::Together(together) => self.clause(&together.body, wanted),
            Kind::Some(input, inner) => self.some(*input, inner, wanted.truth),
            Kind::Quantified(quantifier) => self.quantifier(quantifier, clause.span, wanted),
            Kind::Test(input, test) => self.test(*input, test, clause.span, wanted),
            Kind::TestOf(..) | Kind::Compare(..) | Kind::Converting(..) => Err(constants_only(clause.span)),
        }
    }

    #[inline(never)]
    fn whole(&mut self, clause: &'c Clause, truth: bool) -> Logic<'c> {
        for one in outline::uses(clause) {
            let place = self.work.places.id_of(&one.input.of(self.inputs).field);
            self.work.places.get_mut(place).mentioned |= one.test().map_or(NUMBER, kinds_tested) & !NULL;
        }
        Logic::Whole(clause, truth)
    }

    /// Two quantifiers over one array may each choose an item, which a pattern cannot say.
    #[inline(never)]
    fn keep_items_apart(&self, read: &[Logic], parts: &[Clause], is_and: bool) -> Result<()> {
        let mut arrays: BTreeSet<Field> = BTreeSet::new();
        for (part, _) in
            parts.iter().zip(read).filter(|(_, logic)| is_and && !self.keeps_clauses && logic.as_constant().is_none())
        {
            let mut own = BTreeSet::new();
            for inner in outline::tests(part) {
                let inner = if let Kind::Not(negated) = &inner.kind { negated } else { inner };
                if let Kind::Quantified(quantifier) = &inner.kind {
                    own.insert(plain(&quantifier.over.array.of(self.inputs).field));
                }
            }
            if !own.is_disjoint(&arrays) {
                let help = "if one item is to pass both, put both tests in one ANY";
                return Err(refusal(
                    part.span,
                    "this syntax cannot let two tests choose different items of an array",
                    help,
                ));
            }
            arrays.extend(own);
        }
        Ok(())
    }

    #[inline(never)]
    fn quantifier(&mut self, quantifier: &'c Quantifier, span: Span, wanted: Wanted) -> Result<Logic<'c>> {
        if quantifier.is_every == wanted.truth || wanted.or_unknown {
            let help = "send a flag that says it, or filter again in the consumer";
            return Err(refusal(span, "this syntax can ask that some item passes, and not that all or none do", help));
        }
        self.clause(&quantifier.body, wanted)
    }

    #[inline(never)]
    fn some(&mut self, input: InputId, inner: &'c Clause, truth: bool) -> Result<Logic<'c>> {
        let field = &input.of(self.inputs).field;
        if field.source == Source::AnyHeader {
            return Ok(Logic::constant(truth));
        }
        let (place, span) = (self.work.places.id_of(field), inner.span);
        self.work.places.get_mut(place).is_wanted_absent |= !truth;
        let presence = Tested { place, values: Values::of_kinds(if truth { ANY ^ ABSENT } else { ABSENT }), span };
        let parts = vec![self.of_value(inner, truth)?, self.work.test(presence)];
        self.work.join(truth, parts)
    }

    /// Inside a [`Kind::Some`], where UNKNOWN is FALSE.
    fn of_value(&mut self, clause: &'c Clause, truth: bool) -> Result<Logic<'c>> {
        match &clause.kind {
            Kind::Not(inner) => self.of_value(inner, !truth),
            Kind::All(parts) | Kind::Any(parts) => {
                let read = parts.iter().map(|part| self.of_value(part, truth)).collect::<Result<_>>()?;
                self.work.join(matches!(clause.kind, Kind::All(_)) == truth, read)
            }
            Kind::Test(input, test) => self.test(*input, test, clause.span, Wanted { truth, or_unknown: !truth }),
            _ => self.clause(clause, Wanted { truth, or_unknown: !truth }),
        }
    }

    #[inline(never)]
    fn test(&mut self, input: InputId, test: &Test, span: Span, wanted: Wanted) -> Result<Logic<'c>> {
        let input = input.of(self.inputs);
        if input.field.path.iter().any(|segment| matches!(segment, Segment::Index(_))) {
            return Err(refusal(
                span,
                "this syntax cannot name one item of an array",
                "test for any item, with IN or ANY",
            ));
        }
        let recase = match input.casts.split_at(usize::from(input.is_coerced())).1 {
            [] => None,
            [Cast::Folded | Cast::Lower] => Some(lower_case as fn(&[u16]) -> Text),
            [Cast::Upper] => Some(upper_case as _),
            [Cast::ArrayKey] => {
                return Err(refusal(span, "only a binding compares whole arrays", "test one of its items"));
            }
            _ => return Err(constants_only(span)),
        };
        // What the test comes to on a value of another type.
        let is_list = matches!(test, Test::InTexts(_) | Test::InNumbers(_) | Test::Topic(_));
        let mistyped = (!is_list && !matches!(input.casts.last(), Some(Cast::Lower | Cast::Upper))).then_some(false);
        let (kinds, is_null_test) = (kinds_tested(test), matches!(test, Test::IsNull));
        let if_taken = |truth, kinds| if wanted.takes(truth) { kinds } else { 0 };
        let of_nulls = if_taken(is_null_test.then_some(true), ABSENT | NULL);
        let mut values = Values::of_kinds(of_nulls | if_taken(mistyped, ANY & !(ABSENT | NULL | kinds)));

        let place = self.work.places.id_of(&input.field);
        let noted = self.work.places.get_mut(place);
        noted.mentioned |= if is_null_test && !wanted.truth { 0 } else { kinds };
        noted.is_wanted_absent |= is_null_test && wanted.truth;
        // The schema describes a value as it is sent, and the test sees it coerced.
        noted.allowed |= if input.is_coerced() { NUMBER | BOOLEAN } else { 0 };
        let own = |set: Numbers| if wanted.truth { set } else { set.complement() };
        match test {
            _ if recase.is_some() && kinds != TEXT => return Err(constants_only(span)),
            Test::IsNull | Test::SameArray(_) => {}
            Test::Compare(relation, Constant::Boolean(value)) => {
                let passes = |other: bool| Some(!relation.is_ordering() && relation.accepts(Some(other.cmp(value))));
                values.others |= if_taken(passes(true), TRUE) | if_taken(passes(false), FALSE);
            }
            Test::Compare(relation, Constant::Number(number)) => {
                values.numbers = own(Numbers::related(*relation, *number))
            }
            Test::InNumbers(numbers) => {
                values.numbers =
                    own(Numbers::union(numbers.iter().map(|&number| Numbers::related(Relation::Equal, number))));
            }
            _ => values.texts = self.texts(test, recase, wanted.truth, span)?,
        }
        self.work.spend(values.size(), span)?;
        Ok(self.work.test(Tested { place, values, span }))
    }

    fn texts(&mut self, test: &Test, recase: Option<fn(&[u16]) -> Text>, truth: bool, span: Span) -> Result<Texts> {
        let (patterns, truth): (Vec<Pattern>, _) = match (test, recase) {
            (Test::Compare(relation, Constant::Text(text)), None) if relation.is_ordering() => {
                return Ok(Texts::shaped(Shape::Order(*relation, text.clone()), truth));
            }
            (Test::Compare(relation, Constant::Text(text)), _) if !relation.is_ordering() => {
                (vec![Pattern::literal(text)], truth == (*relation == Relation::Equal))
            }
            (Test::InTexts(texts), None) => return Ok(Texts::among(texts.clone(), truth)),
            (Test::InTexts(texts), _) => (texts.iter().map(|text| Pattern::literal(text)).collect(), truth),
            (Test::Like(pattern), _) => (vec![pattern.clone()], truth),
            (Test::Cidr(block), _) => return Ok(Texts::shaped(Shape::Block(block.clone()), truth)),
            (Test::Topic(pattern), _) => return self.topic(pattern, truth, span),
            _ => return Err(constants_only(span)),
        };
        let can_match = |pattern: &Pattern| {
            let letters = from_code_points(&pattern.0.iter().copied().filter(|&piece| piece < ONE).collect::<Vec<_>>());
            recase.is_none_or(|recase| recase(&letters) == letters)
        };
        let cased = |pattern: Pattern| if recase.is_some() { pattern.in_either_case() } else { pattern };
        let sets = patterns.into_iter().filter(can_match).map(|pattern| like(cased(pattern), truth)).collect();
        self.joined(sets, !truth, span)
    }

    fn joined(&mut self, sets: Vec<Texts>, is_and: bool, span: Span) -> Result<Texts> {
        let join = if is_and { Texts::intersection } else { Texts::union };
        join(sets, &mut self.work.meter).ok_or_else(|| super::too_large(span))
    }

    /// A run can take separators, so `*` is said by counting them, which works only with no `#`.
    fn topic(&mut self, pattern: &TopicPattern, truth: bool, span: Span) -> Result<Texts> {
        let (words, separator): (Vec<Word>, _) = (pattern.words().collect(), u32::from(pattern.protocol.separator()));
        let runs = words.iter().filter(|&&word| word == Word::Many).count();
        if runs > MOST_RUNS || runs > 0 && words.contains(&Word::One) {
            return Err(refusal(
                span,
                "this syntax has no wildcard for just one word of a topic",
                "send that word as a header",
            ));
        }
        let mut spellings: Vec<Vec<Vec<u32>>> = vec![Vec::new()];
        for word in &words {
            let without =
                if *word == Word::Many && pattern.protocol != Protocol::Nats { spellings.clone() } else { Vec::new() };
            let pieces = if let Word::Literal(text) = word { Pattern::literal(text).0 } else { vec![RUN] };
            spellings.iter_mut().for_each(|spelling| spelling.push(pieces.clone()));
            spellings.splice(..0, without);
        }
        let ways = spellings.iter().map(|words| like(Pattern(words.join(&separator)), truth)).collect();
        let fits = self.joined(ways, !truth, span)?;
        let has_more_words = Pattern(vec![vec![RUN]; words.len() + 1].join(&separator));
        if runs > 0 { Ok(fits) } else { self.joined(vec![fits, like(has_more_words, !truth)], truth, span) }
    }
}

/// The strings that fit a pattern, or all others.
pub fn like(mut pattern: Pattern, wanted: bool) -> Texts {
    pattern.0.dedup_by(|a, b| *a == RUN && *b == RUN);
    match pattern.0.as_slice() {
        [RUN] if wanted => Texts::all(),
        [RUN] => Texts::default(),
        pieces if pieces.iter().all(|&piece| piece < ONE) => Texts::among(vec![from_code_points(pieces)], wanted),
        _ => Texts::shaped(Shape::Like(pattern), wanted),
    }
}

fn kinds_tested(test: &Test) -> Kinds {
    match test {
        Test::IsNull => NULL,
        Test::Compare(_, Constant::Boolean(_)) => BOOLEAN,
        Test::Compare(_, Constant::Number(_)) | Test::InNumbers(_) => NUMBER,
        _ => TEXT,
    }
}
