//! Errors and warnings as a Rust program sees them, with spans in bytes.

use crate::diagnostic::{self, Diagnostic, Span};
use crate::text::{EXCERPT, printable};
use std::fmt;
use std::ops::Range;

/// Why a selector or a schema is refused. Its `Display` shows the place with a caret.
///
/// ```
/// use message_selector::{ErrorKind, Selector};
///
/// let error = Selector::jms("region = NULL").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Syntax);
/// assert_eq!(error.span(), Some(9..13));
/// assert_eq!(error.help(), "write `region IS NULL`");
/// assert_eq!(error.fix().unwrap().apply("region = NULL"), "region IS NULL");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<(Warning, String)>);

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Text does not follow its grammar.
    Syntax,
    /// An operand can never have the type that its operator needs.
    Type,
    /// The source is too long or too deep.
    Limit,
    /// An SNS policy is malformed.
    Policy,
    /// A RabbitMQ binding is malformed.
    Binding,
    /// A schema is malformed, or allows no message.
    Schema,
    /// An EventBridge pattern or a topic pattern is malformed.
    Pattern,
    /// The selector is sound, but the syntax or the database that it was to be written for cannot say it.
    Untranslatable,
}

/// Something that compiles, but may not be meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The stable name of this kind of problem, such as `unknown-name`.
    pub code: &'static str,
    /// What is suspect.
    pub message: String,
    /// The bytes of the selector's source that it is about.
    pub span: Option<Range<usize>>,
    /// What to write instead.
    pub help: String,
    /// An edit that mends it, where there is one clear edit.
    pub fix: Option<Fix>,
}

/// An edit of a source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The bytes to replace.
    pub span: Range<usize>,
    /// What to put there.
    pub text: String,
}

impl Fix {
    /// The source with this edit made. One that the span does not fit is left as it is.
    pub fn apply(&self, source: &str) -> String {
        match (source.get(..self.span.start), source.get(self.span.end..)) {
            (Some(before), Some(after)) => [before, &self.text, after].concat(),
            _ => source.into(),
        }
    }
}

/// Turns spans in UTF-16 units into spans in the bytes of the same text.
pub(crate) struct Offsets(Vec<u32>);

impl Offsets {
    pub(crate) fn new(source: &str) -> Self {
        let starts = source.char_indices().flat_map(|(at, c)| std::iter::repeat_n(at, c.len_utf16()));
        Self(starts.chain([source.len()]).map(|at| at as u32).collect())
    }

    /// Nothing for [`Span::NOWHERE`].
    pub(crate) fn bytes(&self, Span { start, end }: Span) -> Option<Range<usize>> {
        Some(*self.0.get(start as usize)? as usize..*self.0.get(end as usize)? as usize)
    }

    pub(crate) fn warning(&self, Diagnostic { code, message, span, help, fix }: Diagnostic) -> Warning {
        let in_bytes =
            |fix: diagnostic::Fix| Some(Fix { span: self.bytes(fix.span)?, text: String::from_utf16(&fix.text).ok()? });
        Warning { code, message, span: self.bytes(span), help, fix: fix.and_then(in_bytes) }
    }
}

impl Error {
    pub(crate) fn new(diagnostic: Diagnostic, source: &[u16]) -> Self {
        let source = String::from_utf16_lossy(source);
        Self(Box::new((Offsets::new(&source).warning(diagnostic), source)))
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> ErrorKind {
        match self.0.0.code {
            "syntax" => ErrorKind::Syntax,
            "type" => ErrorKind::Type,
            "limit" => ErrorKind::Limit,
            "policy" => ErrorKind::Policy,
            "binding" => ErrorKind::Binding,
            "schema" => ErrorKind::Schema,
            "pattern" => ErrorKind::Pattern,
            "untranslatable" => ErrorKind::Untranslatable,
            code => unreachable!("no error has the code {code}"),
        }
    }

    /// What is wrong, in one sentence.
    pub fn message(&self) -> &str {
        &self.0.0.message
    }

    /// The bytes of the source that are at fault, if the fault has a place.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.0.span.clone()
    }

    /// What to write instead.
    pub fn help(&self) -> &str {
        &self.0.0.help
    }

    /// An edit that mends it, where there is one clear edit.
    pub fn fix(&self) -> Option<&Fix> {
        self.0.0.fix.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (Warning { code, message, span, help, .. }, source) = &*self.0;
        let subject = match self.kind() {
            ErrorKind::Syntax | ErrorKind::Type | ErrorKind::Limit => "invalid selector".into(),
            ErrorKind::Untranslatable => "untranslatable selector".into(),
            _ => format!("invalid {code}"),
        };
        let Some(span) = span else { return write!(out, "{subject}: {message}\nhelp: {help}") };
        let (before, rest) = source.split_at(span.start);
        let (line, line_start) = (before.matches('\n').count() + 1, before.rsplit('\n').next().unwrap_or(before));
        let column = line_start.chars().count();
        let left: String = line_start.chars().skip(column.saturating_sub(EXCERPT)).map(printable).collect();
        let right = || rest.char_indices().take_while(|&(_, c)| c != '\n').take(EXCERPT);
        let shown: String = right().map(|(_, c)| printable(c)).collect();
        let carets = "^".repeat(right().filter(|&(at, _)| at < span.len()).count().max(1));
        writeln!(out, "{subject} at {line}:{}: {message}", column + 1)?;
        write!(out, "  {left}{shown}\n  {}{carets}\nhelp: {help}", " ".repeat(left.chars().count()))
    }
}

impl std::error::Error for Error {}
