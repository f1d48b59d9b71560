//! Words and tables that can be shown in a terminal or in HTML. Whatever text goes in stays text.

use std::{fmt::Debug, sync::Arc};

use askama::Template;
use comfy_table::{CellAlignment, presets};

/// Something that HTML can show.
pub trait Picture: Debug + Send + Sync {
    /// As an SVG element, with any text in it escaped.
    fn to_svg(&self) -> String;
}

/// A result, put into words and tables.
#[derive(Debug, Clone, Default, Template)]
#[template(path = "document.html")]
pub struct Document {
    blocks: Vec<Block>,
}

#[derive(Debug, Clone)]
enum Block {
    Heading(String),
    Paragraph(String),
    /// Something that must not be missed.
    Alert(String),
    /// Lines to copy, which are never wrapped.
    Code(Vec<String>),
    Facts(Vec<(String, String)>),
    Table(Table),
    Notes(Vec<String>),
    /// A plot, which only HTML shows.
    Plot(Arc<dyn Picture>),
}

#[derive(Debug, Clone, Default)]
pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Row>,
}

#[derive(Debug, Clone)]
struct Column {
    title: String,
    numeric: bool,
}

#[derive(Debug, Clone)]
struct Row {
    cells: Vec<String>,
    chosen: bool,
}

impl Table {
    /// A title that starts with `>` heads a column of numbers.
    pub fn new(titles: &[&str]) -> Self {
        let column = |title: &&str| Column {
            title: title.trim_start_matches('>').to_owned(),
            numeric: title.starts_with('>'),
        };
        Self {
            columns: titles.iter().map(column).collect(),
            rows: Vec::new(),
        }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.marked_row(false, cells);
    }

    /// A row that stands out if it is the `chosen` one.
    pub fn marked_row(&mut self, chosen: bool, cells: impl IntoIterator<Item = String>) {
        self.rows.push(Row {
            cells: cells.into_iter().map(|cell| printable(&cell)).collect(),
            chosen,
        });
    }

    /// Drops the columns in which no row has anything.
    fn without_empty_columns(mut self) -> Self {
        for at in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| row.cells[at].is_empty()) {
                self.columns.remove(at);
                self.rows
                    .iter_mut()
                    .for_each(|row| drop(row.cells.remove(at)));
            }
        }
        self
    }

    /// As a grid if it fits; otherwise each row becomes a short paragraph.
    fn to_text(&self, width: Option<usize>) -> String {
        let mut grid = comfy_table::Table::new();
        grid.load_style(presets::NOTHING)
            .set_header(self.columns.iter().map(|column| &column.title));
        grid.add_rows(self.rows.iter().map(|row| &row.cells));
        for (drawn, column) in grid.column_iter_mut().zip(&self.columns) {
            drawn
                .set_padding((2, 0))
                .set_cell_alignment(if column.numeric {
                    CellAlignment::Right
                } else {
                    CellAlignment::Left
                });
        }
        let text = grid.trim_fmt();
        if width.is_none_or(|width| text.lines().all(|line| line.chars().count() <= width)) {
            return text;
        }
        let paragraph = |row: &Row| {
            let cells = self
                .columns
                .iter()
                .zip(&row.cells)
                .skip(1)
                .filter(|(_, cell)| !cell.is_empty());
            let cells: Vec<String> = cells
                .map(|(column, cell)| format!("{} {cell}", column.title.to_lowercase()))
                .collect();
            wrapped(
                &format!("{}: {}", row.cells[0].trim_start(), cells.join("; ")),
                width,
                "  ",
                "    ",
            )
        };
        self.rows
            .iter()
            .map(paragraph)
            .collect::<Vec<_>>()
            .join("\n")
    }
}

impl Document {
    pub(crate) fn heading(&mut self, text: impl AsRef<str>) {
        self.blocks.push(Block::Heading(printable(text.as_ref())));
    }

    pub(crate) fn paragraph(&mut self, text: impl AsRef<str>) {
        self.blocks.push(Block::Paragraph(printable(text.as_ref())));
    }

    pub(crate) fn alert(&mut self, text: impl AsRef<str>) {
        self.blocks.push(Block::Alert(printable(text.as_ref())));
    }

    /// Adds lines to copy.
    pub fn code(&mut self, lines: &str) {
        self.blocks
            .push(Block::Code(lines.lines().map(printable).collect()));
    }

    pub(crate) fn facts<'a>(&mut self, facts: impl IntoIterator<Item = (&'a str, String)>) {
        let facts = facts
            .into_iter()
            .map(|(label, value)| (label.to_owned(), printable(&value)));
        let facts: Vec<(String, String)> = facts.collect();
        self.blocks
            .extend((!facts.is_empty()).then_some(Block::Facts(facts)));
    }

    pub(crate) fn table(&mut self, table: Table) {
        self.blocks
            .extend((!table.rows.is_empty()).then(|| Block::Table(table.without_empty_columns())));
    }

    pub(crate) fn notes(&mut self, notes: impl IntoIterator<Item = impl ToString>) {
        let notes: Vec<String> = notes
            .into_iter()
            .map(|note| printable(&note.to_string()))
            .collect();
        match self.blocks.last_mut() {
            Some(Block::Notes(earlier)) => earlier.extend(notes),
            _ => self
                .blocks
                .extend((!notes.is_empty()).then_some(Block::Notes(notes))),
        }
    }

    /// Adds a picture, which only HTML shows.
    pub fn plot(&mut self, plot: impl Picture + 'static) {
        self.blocks.push(Block::Plot(Arc::new(plot)));
    }

    /// Adds all of another document.
    pub fn append(&mut self, other: Self) {
        self.blocks.extend(other.blocks);
    }

    /// Terminal text, wrapped to `width` if one is given, with headings in bold if `styled`.
    pub fn to_text(&self, width: Option<usize>, styled: bool) -> String {
        let bold = |text: String| {
            if styled {
                format!("\x1b[1m{text}\x1b[0m")
            } else {
                text
            }
        };
        let block = |block: &Block| match block {
            Block::Heading(text) | Block::Alert(text) => bold(wrapped(text, width, "", "")),
            Block::Paragraph(text) => wrapped(text, width, "", ""),
            Block::Table(table) => table.to_text(width),
            Block::Code(lines) => textwrap::indent(&lines.join("\n"), "    "),
            Block::Plot(_) => String::new(),
            Block::Notes(notes) => notes
                .iter()
                .map(|note| wrapped(note, width, "- ", "  "))
                .collect::<Vec<_>>()
                .join("\n"),
            Block::Facts(facts) => {
                let widest = facts
                    .iter()
                    .map(|(label, _)| label.chars().count())
                    .max()
                    .unwrap_or(0);
                let fact = |(label, value): &(String, String)| {
                    wrapped(
                        value,
                        width,
                        &format!("  {label:widest$}  "),
                        &" ".repeat(widest + 4),
                    )
                };
                facts.iter().map(fact).collect::<Vec<_>>().join("\n")
            }
        };
        self.blocks
            .iter()
            .map(block)
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join("\n\n")
            + "\n"
    }

    /// A fragment of HTML.
    pub fn to_html(&self) -> String {
        self.to_string()
    }
}

/// Text with nothing in it that a terminal would act on.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Whether a cell is an address that is safe to link to.
fn is_link(cell: &str) -> bool {
    (cell.starts_with("https://") || cell.starts_with("http://"))
        && !cell.contains(char::is_whitespace)
}

/// An address cut down to its site and the start of its path.
fn link_label(address: &str) -> String {
    address
        .split('/')
        .skip(2)
        .take(3)
        .collect::<Vec<_>>()
        .join("/")
}

/// Lines that are easy to read: as wide as the terminal, up to a point.
fn wrapped(text: &str, width: Option<usize>, first_indent: &str, indent: &str) -> String {
    const WIDEST: usize = 100;
    let options = textwrap::Options::new(width.map_or(usize::MAX, |width| width.min(WIDEST)));
    textwrap::fill(
        text,
        options
            .initial_indent(first_indent)
            .subsequent_indent(indent)
            .word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}
