//! Writes, as JMS text, a condition on one header that holds in a given class and only in allowed ones.

use super::classes::{Class, Classes};
use super::cuts::{Aspect, Reading};
use super::numbers::spell_double;
use super::runs::{Junction, Runs};
use crate::json::Data;
use crate::pattern::{Pattern, RUN, steps};
use crate::syntax::jms::{quoted, spell_like, spell_name};
use crate::text::{Text, push_str, utf16};

/// The condition with the classes in which it holds; none if JMS has no way to say it.
pub fn region(name: &[u16], classes: &Classes, at: usize, allowed: &Runs) -> Option<(Runs, Text)> {
    let mut writer = Writer { name: spell_name(name), text: Text::new() };
    let class = classes.list.get(at).expect("it is one of these classes");
    let present = Runs::those(&classes.list, |_, class| !class.is_null());
    let region = match class.value().map(|value| &value.data) {
        _ if !class.is_null() && present.within(allowed) => {
            writer.add(" IS NOT NULL", &[]);
            present
        }
        _ if class.is_null() => {
            writer.add(" IS NULL", &[]);
            Runs::those(&classes.list, |_, class| class.is_null())
        }
        Some(&Data::Boolean(value)) => {
            writer.add(if value { " = TRUE" } else { " = FALSE" }, &[]);
            let is_same = |data: &Data| matches!(data, &Data::Boolean(other) if other == value);
            Runs::those(&classes.list, |_, class| class.value().is_some_and(|value| is_same(&value.data)))
        }
        Some(Data::Number(_)) => numbers(&mut writer, classes, at, allowed)?,
        Some(Data::Text(text)) => strings(&mut writer, classes, text, allowed)?,
        _ => return None,
    };
    region.within(allowed).then_some((region, writer.text))
}

struct Writer {
    name: Text,
    text: Text,
}

impl Writer {
    fn add(&mut self, operator: &str, operand: &[u16]) {
        let separator = if self.text.is_empty() { "" } else { " AND " };
        push_str(&mut self.text, separator);
        self.text.extend_from_slice(&self.name);
        push_str(&mut self.text, operator);
        self.text.extend_from_slice(operand);
    }

    fn number(&mut self, operator: &str, number: f64) {
        self.add(operator, &utf16(&spell_double(number)));
    }

    fn list(&mut self, one: &str, several: &str, texts: &[&[u16]]) {
        let items: Vec<Text> = texts.iter().map(|text| quoted(text, b'\'')).collect();
        match items.as_slice() {
            [] => {}
            [only] => self.add(one, only),
            _ => self.add(several, &[utf16("("), items.join(utf16(", ").as_slice()), utf16(")")].concat()),
        }
    }
}

/// The longest run of allowed numbers around class `at`.
fn numbers(writer: &mut Writer, classes: &Classes, at: usize, allowed: &Runs) -> Option<Runs> {
    let cuts = &classes.number_cuts;
    if !classes.numbers.contains(&at) || classes.cuts.has_large_long() || cuts.iter().any(|cut| cut.is_infinite()) {
        return None;
    }
    let first = (0..at).rfind(|&class| !allowed.has(class)).map_or(0, |class| class + 1);
    let end = (at..classes.numbers.end).find(|&class| !allowed.has(class)).unwrap_or(classes.numbers.end);
    let (low, high) = (classes.list.get(first)?.double()?, classes.list.get(end - 1)?.double()?);
    let below = cuts.iter().rfind(|&&cut| cut <= low).filter(|_| first > 0);
    let above = cuts.iter().find(|&&cut| cut >= high).filter(|_| end < classes.numbers.end);
    let is_point = low == high && cuts.contains(&low);
    if is_point {
        writer.number(" = ", low);
    } else if below.is_none() && above.is_none() {
        // Any number but NaN.
        writer.add(" <= 1 / 0", &[]);
    } else {
        below.into_iter().for_each(|&cut| writer.number(if cut == low { " >= " } else { " > " }, cut));
        above.into_iter().for_each(|&cut| writer.number(if cut == high { " <= " } else { " < " }, cut));
    }
    // The condition takes longs too, and with a remainder it takes more doubles than those of the run.
    let takes = |number: f64| {
        if is_point {
            return number == low;
        }
        below.is_none_or(|&cut| number > cut || number == cut && cut == low)
            && above.is_none_or(|&cut| number < cut || number == cut && cut == high)
    };
    let number = |class: &Class| Some(class.value()?.as_number()?.to_double()).filter(|number| !number.is_nan());
    Some(Runs::those(&classes.list, |_, class| number(class).is_some_and(takes)))
}

/// The allowed constants if `text` is one, and otherwise the strings that the tests treat as they do `text`.
fn strings(writer: &mut Writer, classes: &Classes, text: &[u16], allowed: &Runs) -> Option<Runs> {
    let cuts = &classes.cuts;
    // JMS has no words for letter case, for addresses or for topics.
    let is_like = |pattern: &Pattern| pattern.0.iter().all(|&piece| piece <= RUN);
    if !(cuts.is_constant(text)
        || cuts.lowered.is_empty() && cuts.blocks.is_empty() && cuts.patterns.iter().all(is_like))
    {
        return None;
    }
    let texts_of = |bits: &Runs| {
        bits.classes().filter_map(|class| classes.list.get(class).and_then(Class::text)).collect::<Vec<_>>()
    };
    let those = |test: &dyn Fn(usize, &[u16]) -> bool| {
        Runs::those(&classes.list, |at, class| class.text().is_some_and(|text| test(at, text)))
    };
    if cuts.is_constant(text) || cuts.has(Reading::Coerced) || !classes.follows(Aspect::Patterns) {
        let region = those(&|at, other| allowed.has(at) && (other == text || cuts.is_constant(other)));
        writer.list(" = ", " IN ", &texts_of(&region));
        return Some(region);
    }

    let encode = |pattern| {
        let mut encoded = Vec::new();
        steps::encode(pattern, &mut encoded);
        encoded
    };
    let patterns: Vec<Vec<u32>> = cuts.patterns.iter().map(encode).collect();
    let matched = |text: &[u16]| patterns.iter().map(|pattern| steps::matches(pattern, text)).collect::<Vec<_>>();
    let wanted = matched(text);
    let rank = cuts.ordered.partition_point(|constant| constant.as_slice() < text);
    let (below, above) = (cuts.ordered.get(rank.wrapping_sub(1)), cuts.ordered.get(rank));
    let in_order = |other: &[u16]| below.is_none_or(|below| other > below) && above.is_none_or(|above| other < above);
    let mut region = those(&|_, other| in_order(other) && matched(other) == wanted);
    let excluded = those(&|at, _| region.has(at) && !allowed.has(at));
    region = Runs::join(region.size(), &[&region, allowed], Junction::All);

    below.into_iter().for_each(|below| writer.add(" > ", &quoted(below, b'\'')));
    above.into_iter().for_each(|above| writer.add(" < ", &quoted(above, b'\'')));
    writer.list(" <> ", " NOT IN ", &texts_of(&excluded));
    // NOT LIKE alone would take numbers and the like too.
    let has_others = classes.list.iter().any(|class| !class.is_null() && class.text().is_none());
    if writer.text.is_empty() && !wanted.contains(&true) && (has_others || wanted.is_empty()) {
        writer.add(" LIKE '%'", &[]);
    }
    for (pattern, matches) in cuts.patterns.iter().zip(wanted) {
        writer.add(if matches { " LIKE " } else { " NOT LIKE " }, &spell_like(pattern));
    }
    Some(region)
}
