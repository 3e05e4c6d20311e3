//! The topic patterns of AMQP, MQTT and NATS, from text to the IR. `docs/topics.md` gives the rules.

use super::{Quotes, Reader, Syntax};
use crate::definition::Options;
use crate::diagnostic::{Diagnostic, Fix, Result, Span, Warnings};
use crate::input::Field;
use crate::ir::{Clause, Kind, Test};
use crate::text::{excerpt, is_blank, is_word, utf8_length};
use crate::topic::{Protocol, TopicPattern, Word};

/// The words after a `#` may be tried at every word of a topic. No AMQP key has more than this.
const MOST_SEARCHED_WORDS: usize = 256;

/// Its row in the table.
pub static SYNTAX: Syntax = Syntax {
    kind: "topic",
    takes_coerce: false,
    takes_scope: false,
    takes_topic: true,
    parse,
    label: |leaf| match leaf.options.topic {
        Some((Protocol::Mqtt, _)) => "MQTT TOPIC ",
        Some((Protocol::Nats, _)) => "NATS TOPIC ",
        _ => "AMQP TOPIC ",
    },
    quotes: Quotes::Json,
    wildcard_help: "a wildcard must be a whole word, and one of this protocol's own",
    why_never: None,
    why_absent_passes: None,
};

/// A pattern, and where it stands.
#[derive(Clone, Copy)]
struct Written<'a> {
    protocol: Protocol,
    source: &'a [u16],
    span: Span,
}

fn parse(reader: &mut Reader, span: Span, options: &Options) -> Result<Clause> {
    let (protocol, header) = options.topic.clone().expect("a topic pattern is made with its options");
    let whole = Written { protocol, source: reader.source, span };
    let filter = whole.unshared()?;
    filter.check(&mut reader.warnings)?;
    whole.check_quotas(&mut reader.warnings);

    let pattern = TopicPattern { protocol, text: filter.text().to_vec() };
    let is_literal = pattern.words().all(|word| matches!(word, Word::Literal(_)));
    let test = if is_literal { Test::InTexts(vec![pattern.text]) } else { Test::Topic(pattern) };
    Ok(Clause { kind: Kind::Test(reader.inputs.intern(Field::sent(header).cast(None)), test), span })
}

fn fault(span: Span, message: &str, help: &str) -> Box<Diagnostic> {
    Diagnostic::new("pattern", span, message, help)
}

fn has_sign(word: &[u16], signs: &[u8]) -> bool {
    signs.iter().any(|&sign| word.contains(&sign.into()))
}

impl<'a> Written<'a> {
    fn text(self) -> &'a [u16] {
        self.span.of(self.source)
    }

    fn words(self) -> impl Iterator<Item = (Span, &'a [u16])> {
        let mut start = self.span.start as usize;
        self.protocol.words(self.text()).map(move |word| {
            let span = Span::new(start, start + word.len());
            start += word.len() + 1;
            (span, word)
        })
    }

    /// Without the `$share/group/` of an MQTT shared subscription.
    fn unshared(self) -> Result<Self> {
        let mut words = self.words();
        if self.protocol != Protocol::Mqtt || !words.next().is_some_and(|(_, word)| is_word(word, "$share")) {
            return Ok(self);
        }
        match (words.next(), words.next()) {
            (Some((_, group)), Some((first, _)))
                if !group.is_empty() && !has_sign(group, b"+#") && first.start < self.span.end =>
            {
                Ok(Self { span: first.to(self.span), ..self })
            }
            _ => Err(fault(
                self.span,
                "a shared subscription needs a plain name and a filter",
                "write `$share/workers/orders/#`",
            )),
        }
    }

    fn check(self, warnings: &mut Warnings) -> Result<()> {
        let ([separator, one, many], name) = (self.protocol.signs(), self.protocol.name());
        let [separator, one_sign, many_sign] = [separator, one, many].map(char::from);
        if self.text().is_empty() && self.protocol != Protocol::Amqp {
            return Err(fault(
                self.span,
                &format!("{name} has no empty pattern"),
                &format!("write `{many_sign}` for every topic"),
            ));
        }
        let mut searched = None;
        for (span, word) in self.words() {
            searched = searched.map(|count| count + 1);
            match (self.protocol.read(word), self.protocol) {
                (Word::Many, Protocol::Amqp) => searched = Some(0),
                (Word::Many, _) if span.end < self.span.end => {
                    let help = format!("end the pattern there, or write `{one_sign}` for each word between");
                    return Err(fault(span, &format!("in {name}, `{many_sign}` must be the last word"), &help));
                }
                (Word::Literal([]), Protocol::Nats) => {
                    return Err(fault(self.around(span), "a subject has no empty word", "remove the spare dot"));
                }
                (Word::Literal(_), Protocol::Mqtt) if has_sign(word, &[one, many]) => {
                    let help =
                        format!("put `{separator}` around it; to test part of a word, join a selector with LIKE");
                    return Err(fault(span, "in MQTT, a wildcard must be a whole word", &help));
                }
                (Word::Literal(_), _) => self.lint(span, word, warnings),
                _ => {}
            }
            if searched > Some(MOST_SEARCHED_WORDS) {
                let message = format!("over {MOST_SEARCHED_WORDS} words follow one `#`");
                return Err(Diagnostic::new("limit", span, &message, "shorten the pattern"));
            }
        }
        Ok(())
    }

    /// An empty word, with the separators beside it.
    fn around(self, word: Span) -> Span {
        Span { start: word.start.saturating_sub(1).max(self.span.start), end: self.span.end.min(word.end + 1) }
    }

    fn lint(self, span: Span, word: &[u16], warnings: &mut Warnings) {
        let ([separator, one, many], name) = (self.protocol.signs(), self.protocol.name());
        let is_space = |&unit: &u16| char::from_u32(unit.into()).is_some_and(is_blank);
        let meant = match *word {
            [0x2a | 0x2b] => Some(one),
            [0x23 | 0x3e] | [0x2a, 0x2a] => Some(many),
            _ => None,
        };
        let is_wildcard = |piece: &[u16]| matches!(piece, [0x23 | 0x2a | 0x2b | 0x3e]);
        let has_foreign_wildcard = word.split(|unit| matches!(unit, 0x2e | 0x2f)).any(is_wildcard);
        if meant.is_some() || has_foreign_wildcard || has_sign(word, &[b'*', one, many]) {
            let [separator, one, many] = [separator, one, many].map(char::from);
            let message = format!("in {name}, `{}` is an ordinary word, and no wildcard", excerpt(word));
            let help =
                format!("a wildcard is a whole word between `{separator}`: `{one}` for one, or `{many}` for many");
            let can_stand =
                |sign: &u8| char::from(*sign) == one || self.protocol == Protocol::Amqp || span.end == self.span.end;
            let fix = meant.filter(can_stand).map(|sign| Fix { span, text: vec![sign.into()] });
            warnings.push(*Diagnostic::new("literal-wildcard", span, &message, &help).fixed_by(fix));
        } else if word.is_empty() && (self.protocol == Protocol::Amqp || span.start > self.span.start) {
            let help = format!("remove the spare `{}`, unless the topics have it too", char::from(separator));
            warnings.add("empty-word", self.around(span), "this pattern needs an empty word here", &help);
        } else if word.first().is_some_and(is_space) || word.last().is_some_and(is_space) {
            warnings.add("stray-space", span, "this word starts or ends with white space", "remove it");
        } else if self.protocol == Protocol::Nats && word.iter().any(is_space) {
            warnings.add("stray-space", span, "NATS allows no white space in a subject", "remove it");
        }
    }

    fn check_quotas(self, warnings: &mut Warnings) {
        let (bytes, name) = (utf8_length(self.text()), self.protocol.name());
        let most = match self.protocol {
            Protocol::Amqp => 255,
            Protocol::Mqtt => 65_535,
            Protocol::Nats => usize::MAX,
        };
        if bytes > most {
            let message = format!("the pattern has {bytes} bytes, and {name} allows {most}");
            warnings.add("over-quota", self.span, &message, "shorten it");
        }
        if self.protocol == Protocol::Mqtt && self.text().contains(&0) {
            warnings.add("over-quota", self.span, "MQTT allows no U+0000 in a filter", "remove it");
        }
    }
}
