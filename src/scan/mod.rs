//! Checks JSON text and lists the values that a tree of columns leads to, in one pass that builds no tree of its own.
//!
//! A value with no column is only checked, which [`syntax`] does sixteen bytes at a time in strings. Keys are compared
//! as the UTF-8 that they are, and a string or a number is decoded only if it is listed. The pass never stops early:
//! bad JSON must not pass, and a later repeat of a key wins, as it does for `JSON.parse`.
//!
//! A value that has two columns, such as the first item of an array under both `a[0]` and `a[*]`, is scanned once for
//! each. Nothing recurses, so text may nest to any depth.

mod decode;
mod error;
mod lines;
mod repeats;
mod syntax;

pub use error::JsonError;
pub use lines::line_end;

use crate::collections::{Buffer, Id};
use crate::input::{Source, Step};
use crate::message::{Column, Columns, Document, Node, Refusal};
use crate::room::{Fits, Room};
use crate::row::{Cell, bracket, tag};
use crate::text::Text;
use error::Fault;
use repeats::Repeats;
use std::ops::Range;
use syntax::{Member, Scanned, Stop, byte_at, fail, skip_blanks};

/// Scans text into its own cells, in memory that is kept from one text to the next.
#[derive(Default)]
pub struct Scanner {
    /// What has been listed.
    pub cells: Buffer<Cell>,
    /// The characters of those cells, after any that the caller has put there.
    pub text: Text,
    /// The containers around the one that a pass is in.
    outer: Buffer<Container>,
    /// Values that are to be scanned for another column.
    again: Buffer<Again>,
    /// The closing brackets of what is being skipped.
    closers: Buffer<u8>,
    repeats: Repeats,
    key: decode::Key,
}

/// An object or an array that has a column.
#[derive(Clone, Copy, Default)]
struct Container {
    /// None for the outermost object, which has one for each source.
    column: Column,
    /// Its closing bracket; 0 around the whole text.
    closer: u8,
    /// How many items it has had; for an object, only whether it has had a member.
    count: u32,
    /// For an object, what [`Repeats::enter`] gave. For an array, the cell that is to have its length.
    mark: u32,
}

const NO_CELL: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Again {
    column: Column,
    at: usize,
    depth: usize,
}

/// What stays the same through a pass.
#[derive(Clone, Copy)]
struct Task<'a> {
    text: &'a [u8],
    columns: &'a Columns,
    /// The columns that start at the outermost value: those of the headers and the event, and then the loose ones.
    roots: [Column; 4],
    /// Whether any of those has its [brackets](bracket) listed.
    has_brackets: bool,
}

impl Scanner {
    /// Adds the cells of a document. After a refusal it has added none.
    #[inline(always)]
    pub fn scan(&mut self, document: Document, columns: &Columns, room: &mut dyn Room) -> Result<(), Refusal> {
        let Document { bytes, sources } = document;
        let start = skip_blanks(bytes, if let [0xef, 0xbb, 0xbf, ..] = bytes { 3 } else { 0 });
        if byte_at(bytes, start) != b'{' && sources & Source::Headers.bit() != 0 {
            return Err(Refusal::NotJson(JsonError::new(Fault::NotAnObject, start, bytes)));
        }
        let any_header = columns.root_among(Source::AnyHeader, sources);
        if any_header != Column::NONE && byte_at(bytes, skip_blanks(bytes, start + 1)) != b'}' {
            self.list(any_header, Cell::boolean(true), room)?;
        }
        let root = |source| columns.root_among(source, sources);
        let (body, loose_event) = (root(Source::Body), root(Source::LooseEvent));
        let wants_brackets = |root: Column| root != Column::NONE && columns[root].brackets != Column::NONE;
        let task = Task {
            text: bytes,
            columns,
            roots: [root(Source::Headers), root(Source::Event), body, loose_event],
            has_brackets: wants_brackets(body) || wants_brackets(loose_event),
        };
        let (first_cell, mut is_careful) = (self.cells.count(), false);
        loop {
            self.repeats.start(is_careful, columns, room)?;
            let Err(stop) = self.pass(&task, start, room) else { return Ok(()) };
            self.cells.truncate(first_cell);
            match stop {
                Stop::Repeat => is_careful = true,
                Stop::NoRoom => return Err(Refusal::NoRoom),
                Stop::At(fault, offset) => return Err(Refusal::NotJson(JsonError::new(fault, offset, bytes))),
            }
        }
    }

    #[inline(never)]
    fn pass(&mut self, task: &Task, mut at: usize, room: &mut dyn Room) -> Scanned<()> {
        let (bytes, columns) = (task.text, task.columns);
        self.outer.truncate(0);
        self.again.truncate(0);
        let mut container = Container { count: 1, ..Container::default() };
        let mut column = task.first_column(byte_at(bytes, at));
        if let (b'[', [.., body, loose_event]) = (byte_at(bytes, at), task.roots)
            && body != Column::NONE
        {
            self.scan_again(loose_event, at, room)?;
        }
        // The container's node, where that alone says which keys have a column.
        let mut holder = None;
        loop {
            // A value starts here, for `column` if that is any.
            let byte = byte_at(bytes, at);
            if byte | 0x20 != b'{' {
                let (end, is_plain) = syntax::scalar_end(bytes, at)?;
                if column != Column::NONE {
                    self.scalar(task, column, at..end, is_plain, room)?;
                }
                at = end;
            } else if column != Column::NONE && self.enters(columns, column, at, byte, room)? {
                if task.has_brackets && (byte == b'{') == (container.closer == b']') {
                    self.bracket(columns, column, if byte == b'{' { bracket::ITEM } else { bracket::ARRAY }, room)?;
                }
                self.outer.push(container, room)?;
                container = self.opened(&columns[column], column, byte + 2);
                if self.outer.count() == 1 && byte == b'{' && task.has_several_roots() {
                    container.column = Column::NONE;
                }
                holder = container.column.some().map(|column| &columns[column]);
                at += 1;
            } else {
                at = syntax::container_end(bytes, at, &mut self.closers, room)?;
            }

            // Then on to the next value.
            column = loop {
                if self.again.count() > 0
                    && let Some(again) = self.take_again()
                {
                    at = again.at;
                    break again.column;
                }
                at = skip_blanks(bytes, at);
                let byte = byte_at(bytes, at);
                if container.closer == 0 {
                    return if at == bytes.len() { Ok(()) } else { fail(Fault::AfterTheEnd, at) };
                } else if byte == container.closer {
                    self.close(container);
                    container = self.outer.pop().unwrap_or_default();
                    if task.has_brackets && byte == b'}' && container.closer == b']' {
                        self.bracket(columns, container.column, bracket::END, room)?;
                    }
                    holder = container.column.some().map(|column| &columns[column]);
                    at += 1;
                    continue;
                } else if container.count > 0 {
                    if byte != b',' {
                        return fail(Fault::after_value(container.closer), at);
                    }
                    at = skip_blanks(bytes, at + 1);
                }
                container.count += 1;
                if container.closer == b']' {
                    break self.item(columns, container, at, room)?;
                }
                let sketches = match holder {
                    Some(&Node { is_loose: false, sketches, .. }) => sketches,
                    _ => u64::MAX,
                };
                let Member { key, is_plain, value } =
                    match syntax::next_member(bytes, at, sketches, &mut self.closers, room)? {
                        Ok(member) => member,
                        Err(end) => {
                            at = end;
                            continue;
                        }
                    };
                at = value;
                let member = match (holder, bytes.get(key.clone())) {
                    (Some(node), Some(key)) if is_plain => columns.member_of(node, container.column, key),
                    _ => self.unusual_member(task, container.column, key, at, room)?,
                };
                if member != Column::NONE {
                    self.repeats.note(member, container.mark, self.cells.count(), room)?;
                }
                break member;
            };
        }
    }

    /// For a key that is not plain, or is in an object with several columns.
    #[inline(never)]
    fn unusual_member(
        &mut self,
        task: &Task,
        object: Column,
        key: Range<usize>,
        value: usize,
        room: &mut dyn Room,
    ) -> Fits<Column> {
        let Task { text, columns, roots, .. } = *task;
        let key = self.key.unescape(text, key, room)?;
        if object != Column::NONE {
            return Ok(columns.member(object, key));
        }
        let mut first = Column::NONE;
        for root in roots {
            let column = if root == Column::NONE { root } else { columns.member(root, key) };
            if first == Column::NONE {
                first = column;
            } else if column != Column::NONE {
                self.again.push(Again { column, at: value, depth: 1 }, room)?;
            }
        }
        Ok(first)
    }

    /// The column of the item that starts at `at`.
    #[inline(never)]
    fn item(&mut self, columns: &Columns, array: Container, at: usize, room: &mut dyn Room) -> Fits<Column> {
        let node = &columns[array.column];
        let each = if node.is_loose || matches!(node.step, Step::Whole) { array.column } else { node.each };
        let indexed = if node.index_count > 0 {
            columns.child(array.column, Step::Index(array.count - 1), &[])
        } else {
            Column::NONE
        };
        if each == Column::NONE {
            return Ok(indexed);
        }
        self.scan_again(indexed, at, room)?;
        Ok(each)
    }

    #[inline(always)]
    fn scan_again(&mut self, column: Column, at: usize, room: &mut dyn Room) -> Fits {
        if column == Column::NONE { Ok(()) } else { self.put_off(column, at, room) }
    }

    /// For the columns that have the same value as this node.
    #[inline(always)]
    fn scan_for_twins(&mut self, node: &Node, at: usize, room: &mut dyn Room) -> Fits {
        self.scan_again(node.open, at, room)?;
        self.scan_again(node.whole, at, room)?;
        self.scan_again(node.sent, at, room)
    }

    /// Lists a bracket of an array at this column, if it is one that has them. A loose array's items have its column.
    #[inline(never)]
    fn bracket(&mut self, columns: &Columns, array: Column, tag: u32, room: &mut dyn Room) -> Fits {
        columns.brackets_for(&columns[array]).some().map_or(Ok(()), |column| self.list(column, Cell::of(tag), room))
    }

    #[inline(never)]
    fn put_off(&mut self, column: Column, at: usize, room: &mut dyn Room) -> Fits {
        self.again.push(Again { column, at, depth: self.outer.count() }, room)
    }

    /// The value that has just ended, if it has another column.
    #[inline(never)]
    fn take_again(&mut self) -> Option<Again> {
        self.again.last().filter(|again| again.depth == self.outer.count())?;
        self.again.pop()
    }

    #[inline(always)]
    fn scalar(
        &mut self,
        task: &Task,
        column: Column,
        range: Range<usize>,
        is_plain: bool,
        room: &mut dyn Room,
    ) -> Fits {
        let node = &task.columns[column];
        self.scan_for_twins(node, range.start, room)?;
        if node.is_listed {
            let cell = decode::scalar(task.text, range, is_plain, node.reach, &mut self.text, room)?;
            self.list(column, cell, room)?;
        }
        Ok(())
    }

    /// Lists an object or an array, and gives whether anything in it is needed.
    #[inline(always)]
    fn enters(&mut self, columns: &Columns, column: Column, at: usize, bracket: u8, room: &mut dyn Room) -> Fits<bool> {
        let node = &columns[column];
        self.scan_for_twins(node, at, room)?;
        if node.is_listed && !node.is_loose {
            self.list(column, if bracket == b'{' { Cell::of(tag::OTHER) } else { Cell::array(0) }, room)?;
        }
        Ok(bracket == b'[' || node.member_count > 0)
    }

    #[inline(always)]
    fn opened(&mut self, node: &Node, column: Column, closer: u8) -> Container {
        let mark = match closer {
            b'}' => self.repeats.enter(),
            _ if node.is_listed && !node.is_loose => self.cells.count() as u32 - 1,
            _ => NO_CELL,
        };
        Container { column, closer, count: 0, mark }
    }

    #[inline(always)]
    fn close(&mut self, Container { closer, count, mark, .. }: Container) {
        if closer == b'}' {
            self.repeats.leave(mark, &mut self.cells);
        } else if let Some(array) = self.cells.get_mut(mark as usize) {
            array.bits = count.into();
        }
    }

    #[inline(always)]
    fn list(&mut self, column: Column, cell: Cell, room: &mut dyn Room) -> Fits {
        self.cells.push(Cell { column: column.raw(), ..cell }, room)
    }
}

impl Task<'_> {
    /// A column for the outermost value, which starts with `byte`. Only loose ones look into anything but an object.
    #[inline(always)]
    fn first_column(&self, byte: u8) -> Column {
        match self.roots {
            [headers, ..] if byte == b'{' && headers != Column::NONE => headers,
            [_, event, ..] if byte == b'{' && event != Column::NONE => event,
            [.., body, _] if body != Column::NONE => body,
            [.., loose_event] => loose_event,
        }
    }

    #[inline(always)]
    fn has_several_roots(&self) -> bool {
        let [a, b, c, d] = self.roots;
        let count = |root: Column| u8::from(root != Column::NONE);
        count(a) + count(b) + count(c) + count(d) > 1
    }
}
