//! One value against constants.

use super::clauses::Leaf;
use super::node::{Node, Type};
use super::operand::{Operand, Typed};
use super::spelling::{all, any, json_array, json_string, truth, unless};
use super::{Dialect, Writer};
use crate::diagnostic::Result;
use crate::input::{Input, InputId, Segment};
use crate::ir::{Constant, Relation, Test};
use crate::json::{Data, Json};
use crate::number::Number;
use crate::text::Text;

/// A longer list is one parameter, as Cloudflare allows only a hundred.
const MOST_LISTED: usize = 10;

fn is_small(number: Number) -> bool {
    number.to_double().abs() < 2f64.powi(53)
}

impl Writer<'_> {
    #[inline(never)]
    pub fn test_of_input(&mut self, input: InputId, test: &Test) -> Result<Leaf> {
        if let Test::SameArray(array) = test {
            return Ok(Leaf::never_unknown(self.is_same(&self.node(input)?, &array.json)?));
        }
        let operand = self.input(input)?;
        let leaf = self.test(&operand, test)?;
        let Input { field, casts } = input.of(self.inputs);
        let is_name = |segment: &Segment| matches!(segment, Segment::Member(_) | Segment::Sent(_));
        if self.dialect != Dialect::Postgres || !casts.is_empty() || !field.path.iter().all(is_name) {
            return Ok(leaf);
        }
        // These are the forms that PostgreSQL's indexes serve.
        let holds = match test {
            Test::Compare(Relation::Equal, Constant::Boolean(value)) => {
                self.contains(&field.path, value.to_string())?
            }
            Test::Compare(Relation::Equal, Constant::Text(text)) => {
                self.contains_one_of(&field.path, std::slice::from_ref(text))?
            }
            Test::InTexts(texts) if texts.len() <= MOST_LISTED => self.contains_one_of(&field.path, texts)?,
            Test::Compare(Relation::Equal, Constant::Number(number)) if is_small(*number) => {
                let neighbours = [number.to_double().next_down(), number.to_double().next_up()];
                let [below, above] = neighbours.map(|neighbour| self.bind_json(Number::Double(neighbour).to_string()));
                all([format!("{} BETWEEN {below} AND {above}", self.node(input)?.value), leaf.holds])
            }
            _ => leaf.holds,
        };
        Ok(Leaf { holds, is_known: leaf.is_known })
    }

    fn contains_one_of(&mut self, path: &[Segment], texts: &[Text]) -> Result<String> {
        Ok(any(texts
            .iter()
            .map(|text| self.contains(path, json_string(&self.storable(text)?)))
            .collect::<Result<Vec<_>>>()?))
    }

    fn contains(&mut self, path: &[Segment], mut json: String) -> Result<String> {
        for segment in path.iter().rev() {
            let (Segment::Member(name) | Segment::Sent(name)) = segment else { unreachable!("it is all names") };
            json = format!("{{{}: {json}}}", json_string(&self.storable(name)?));
        }
        Ok(format!("{} @> {}", self.column.clone(), self.bind_json(json)))
    }

    #[inline(never)]
    pub fn test(&mut self, operand: &Operand, test: &Test) -> Result<Leaf> {
        let (is_present, text) = (operand.is_present.clone(), operand.text.as_ref());
        let is_text = text.map_or(truth(false), |text| text.is.clone());
        let (holds, is_known) = match (test, text) {
            (Test::IsNull, _) => (unless(&is_present), truth(true)),
            (Test::Compare(relation, constant), _) => {
                let constant = self.constant(constant)?;
                return self.compare(operand, *relation, &constant);
            }
            (Test::InNumbers(numbers), _) => return self.in_numbers(operand, numbers),
            (Test::InTexts(texts), _) => (self.in_texts(operand, texts)?, is_text),
            (Test::Like(pattern), _) => (self.like(operand, pattern)?, is_present),
            (Test::Cidr(block), Some(text)) => (all([is_text, self.in_block(&text.value, block)?]), is_present),
            (Test::Topic(pattern), Some(text)) => {
                (all([is_text.clone(), self.fits_topic(&text.value, pattern)?]), is_text)
            }
            _ => unreachable!("those are tests of an input as it is"),
        };
        Ok(Leaf { holds, is_known })
    }

    fn in_texts(&mut self, operand: &Operand, texts: &[Text]) -> Result<String> {
        let texts = texts.iter().map(|text| self.storable(text)).collect::<Result<Vec<_>>>()?;
        let Some(Typed { is, value }) = self.recased(operand, &texts.concat(), false)? else { return Ok(truth(false)) };
        let list = if texts.len() > MOST_LISTED {
            let json = self.bind_json(json_array(texts.iter().map(|text| json_string(text))));
            format!("SELECT {} FROM {}", self.dialect.pick("value #>> '{}'", "value"), self.dialect.items(&json))
        } else {
            texts.into_iter().map(|text| self.bind_text(text)).collect::<Vec<_>>().join(", ")
        };
        Ok(all([is, format!("{value} IN ({list})")]))
    }

    fn in_numbers(&mut self, operand: &Operand, numbers: &[Number]) -> Result<Leaf> {
        let Some(own) = &operand.number else { return Ok(Leaf { holds: truth(false), is_known: truth(false) }) };
        let (small, large): (Vec<Number>, Vec<Number>) = numbers.iter().partition(|&&number| is_small(number));
        self.check_size(large.len().saturating_mul(own.double.len()))?;
        let mut ways: Vec<String> =
            large.into_iter().map(|number| own.compare(Relation::Equal, &self.number(number))).collect();
        let list = if small.len() > MOST_LISTED {
            let json = self.bind_json(json_array(small.iter().map(Number::to_string)));
            format!("SELECT {} FROM {}", self.dialect.pick("value::float8", "value"), self.dialect.items(&json))
        } else {
            small.iter().map(|&number| self.number(number).double).collect::<Vec<_>>().join(", ")
        };
        ways.extend((!small.is_empty()).then(|| all([own.is.clone(), format!("{} IN ({list})", own.beside_small())])));
        Ok(Leaf { holds: any(ways), is_known: own.is.clone() })
    }

    /// For a binding's array, and the values in it.
    fn is_same(&mut self, node: &Node, json: &Json) -> Result<String> {
        match (&json.data, json.as_constant()) {
            (Data::Number(number), _) if !is_small(*number) => {
                Err(self.refuse("a database cannot compare arrays that hold numbers past 2^53"))
            }
            (_, Some(constant)) => {
                Ok(self.test(&Operand::of_node(self.dialect, node), &Test::Compare(Relation::Equal, constant))?.holds)
            }
            (Data::Array(items), _) => {
                let mut parts =
                    vec![format!("{} = {}", self.dialect.array_length(&node.only_if(Type::Array)), items.len())];
                let mut bytes = 0;
                self.depth += 1;
                for (index, item) in (0..).zip(items) {
                    self.check_size(bytes)?;
                    let part = self.is_same(&node.index(index), item)?;
                    bytes += part.len();
                    parts.push(part);
                }
                self.depth -= 1;
                Ok(all(parts))
            }
            _ => Ok(node.is(Type::Null)),
        }
    }
}
