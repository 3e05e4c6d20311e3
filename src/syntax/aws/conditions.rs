//! The list of conditions under one key. Every clause made here has the span of the whole entry.

use super::{Dialect, fixes};
use crate::definition::Coercion;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::input::{Cast, Field, InputId};
use crate::ir::{Clause, Constant, Key, Kind, Relation, Test};
use crate::json::{Data, Json, Member};
use crate::number::Number;
use crate::pattern::Pattern;
use crate::syntax::Reader;
use crate::text::{Text, excerpt, is_word, lower_case};

pub const OPERATORS: [&str; 9] =
    ["prefix", "suffix", "wildcard", "equals-ignore-case", "cidr", "numeric", "anything-but", "exists", "exactly"];

pub struct List<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub dialect: Dialect,
    path: &'r [u16],
    pub span: Span,
    pub input: InputId,
    /// The stars in each wildcard so far.
    pub stars: Vec<usize>,
    // Its conditions, sorted by how they are tested.
    texts: Vec<Text>,
    numbers: Vec<Number>,
    lowered: Vec<Text>,
    /// Other tests on one value.
    pub others: Vec<Clause>,
    /// Other tests on one value in lower case.
    pub on_lowered: Vec<Clause>,
    takes_any: bool,
    may_be_absent: bool,
}

impl<'r, 'a> List<'r, 'a> {
    pub fn new(
        reader: &'r mut Reader<'a>,
        dialect: Dialect,
        path: &'r [u16],
        span: Span,
        coerce: Option<Coercion>,
    ) -> Self {
        let input =
            reader.inputs.intern(Field::scalars(dialect.source(), path.to_vec()).cast(coerce.map(Coercion::cast)));
        let (stars, texts, numbers, lowered, others, on_lowered) = Default::default();
        let (takes_any, may_be_absent) = (false, false);
        Self {
            reader,
            dialect,
            path,
            span,
            input,
            stars,
            texts,
            numbers,
            lowered,
            others,
            on_lowered,
            takes_any,
            may_be_absent,
        }
    }

    #[inline(never)]
    pub fn compile(&mut self, conditions: &[Json]) -> Result<(Clause, Key)> {
        conditions.iter().try_for_each(|condition| self.gather(condition))?;
        self.warn_of_exclusions(conditions);
        let (input, span) = (self.input, self.span);
        let (mut others, mut on_lowered) = (std::mem::take(&mut self.others), std::mem::take(&mut self.on_lowered));
        let [texts, lowered] = [&mut self.texts, &mut self.lowered].map(std::mem::take);
        let numbers = std::mem::take(&mut self.numbers);
        others.extend((!texts.is_empty()).then(|| self.test(Test::InTexts(texts))));
        others.extend((!numbers.is_empty()).then(|| self.test(Test::InNumbers(numbers))));
        on_lowered.extend((!lowered.is_empty()).then(|| self.test_in_lower_case(Test::InTexts(lowered))));

        let mut ways = Vec::new();
        if self.takes_any {
            ways.push(self.has_value(input));
        } else {
            ways.extend((!others.is_empty()).then(|| Clause::any(others, span).for_some(input)));
            ways.extend((!on_lowered.is_empty()).then(|| Clause::any(on_lowered, span).for_some(self.lowered_input())));
        }
        let key = Key { span, input, tests: ways.len() as u32, may_be_absent: self.may_be_absent, shared_names: 0 };
        ways.extend(self.may_be_absent.then(|| self.absence()));
        Ok((Clause::any(ways, span), key))
    }

    #[inline(never)]
    pub fn test(&self, test: Test) -> Clause {
        Clause { kind: Kind::Test(self.input, test), span: self.span }
    }

    fn lowered_input(&mut self) -> InputId {
        self.reader.inputs.with_cast(self.input, Cast::Folded)
    }

    pub fn test_in_lower_case(&mut self, test: Test) -> Clause {
        Clause { kind: Kind::Test(self.lowered_input(), test), span: self.span }
    }

    #[inline(never)]
    pub fn fault(&self, at: &Json, problem: &str, help: &str) -> Box<Diagnostic> {
        self.dialect.fault(at.span, self.path, problem, help)
    }

    pub fn name(&self) -> String {
        excerpt(self.path)
    }

    fn has_value(&self, input: InputId) -> Clause {
        Clause::all(Vec::new(), self.span).for_some(input)
    }

    /// `exists: false`, which SNS does not apply to a message with no attributes at all.
    fn absence(&mut self) -> Clause {
        let mut parts = vec![self.has_value(self.input).negated(self.span)];
        if self.dialect == Dialect::SnsAttributes {
            let any_header = self.reader.inputs.intern(Field::any_header().cast(None));
            parts.push(self.has_value(any_header));
        }
        Clause::all(parts, self.span)
    }

    fn gather(&mut self, condition: &Json) -> Result<()> {
        match (&condition.data, condition.members()) {
            (Data::Text(text), _) => self.texts.push(text.clone()),
            (Data::Number(_), _) => {
                let number = self.number(condition)?;
                self.numbers.push(number);
            }
            (Data::Boolean(value), _) => {
                self.others.push(self.test(Test::Compare(Relation::Equal, Constant::Boolean(*value))))
            }
            (Data::Null, _) => self.others.push(self.test(Test::IsNull)),
            (_, [operator]) => self.operator(operator)?,
            (Data::Array(_), _) => {
                let fault = self.fault(condition, "has a list inside its list", "make one flat list");
                return Err(fault.fixed_by(fixes::unlisted(self.reader.source, condition)));
            }
            _ => {
                let help = "give each operator an object of its own in the list";
                return Err(self.fault(condition, "has a condition without exactly one operator", help));
            }
        }
        Ok(())
    }

    fn operator(&mut self, operator: &Member) -> Result<()> {
        let Member { key, value, .. } = operator;
        let clause = match OPERATORS.into_iter().find(|name| is_word(key, name)) {
            Some("exactly") => return self.string(key, value).map(|text| self.texts.push(text.to_vec())),
            Some("equals-ignore-case") if self.dialect.is_sns() => {
                return self.string(key, value).map(|text| self.lowered.push(lower_case(text)));
            }
            Some("anything-but") => return self.exclusion(value),
            Some("exists") => return self.exists(value),
            Some("numeric") => self.numeric(value)?,
            Some("cidr") => {
                let block = self.block(key, value)?;
                self.test(Test::Cidr(block))
            }
            Some(_) => {
                let pattern = self.affix_in_either_case(operator)?.map_or_else(|| self.pattern(key, value), Ok)?;
                self.test(Test::Like(pattern))
            }
            None => return Err(self.unknown_operator(operator)),
        };
        self.others.push(clause);
        Ok(())
    }

    /// For `{"prefix": {"equals-ignore-case": "a"}}`, and the same with `suffix`.
    fn affix_in_either_case(&mut self, Member { key, value, .. }: &Member) -> Result<Option<Pattern>> {
        match value.members() {
            [inner]
                if is_word(&inner.key, "equals-ignore-case") && (is_word(key, "prefix") || is_word(key, "suffix")) =>
            {
                Ok(Some(self.pattern(key, &inner.value)?.in_either_case()))
            }
            _ => Ok(None),
        }
    }

    fn exists(&mut self, value: &Json) -> Result<()> {
        let is_null = self.test(Test::IsNull);
        match (&value.data, self.dialect) {
            (Data::Boolean(false), _) => self.may_be_absent = true,
            (Data::Boolean(true), Dialect::EventBridge) => self.takes_any = true,
            (Data::Boolean(true), Dialect::SnsBody) => self.others.push(is_null.negated(self.span)),
            (Data::Boolean(true), Dialect::SnsAttributes) => {
                let is_empty = self.test(Test::InTexts(vec![Text::new()]));
                self.others.push(Clause::any(vec![is_null, is_empty], self.span).negated(self.span));
            }
            _ => {
                let fault =
                    self.fault(value, "has an `exists` that is not a boolean", "write true or false, without quotes");
                return Err(fault.fixed_by(fixes::unquoted(value, |data| matches!(data, Data::Boolean(_)))));
            }
        }
        Ok(())
    }

    pub fn unknown_operator(&self, operator: &Member) -> Box<Diagnostic> {
        let meant = fixes::meant_operator(operator).filter(|_| !is_word(self.path, "$or"));
        let help = match meant {
            Some(meant) => &format!("write `\"{meant}\"`"),
            None if is_word(self.path, "$or") => "as an operator, `$or` takes two policies or more",
            None if is_word(&operator.key, "Pattern") => {
                "these are Lambda's filter criteria: compile each `Pattern`, and join them with `or`"
            }
            None if matches!(operator.value.data, Data::Array(_)) && self.dialect != Dialect::SnsAttributes => {
                "to test the objects in an array, leave out the brackets around them"
            }
            None => {
                "the operators are prefix, suffix, wildcard, equals-ignore-case, cidr, numeric, anything-but and exists"
            }
        };
        let problem = format!("has the unknown operator `{}`", excerpt(&operator.key));
        self.dialect
            .fault(operator.key_span, self.path, &problem, help)
            .fixed_by(meant.map(|meant| fixes::respelt(operator, meant)))
    }
}
