//! JSON and CSV files, which hold a game's own data.

use super::Files;
use crate::base::{Code, Error, Result, refuse};
use csv_core::{ReadFieldResult, ReaderBuilder};
use serde_json::{Map, Number, Value};

/// A larger file would not fit in the scripts' memory once it has become tables.
const MAX_BYTES: u64 = 64 << 20;

fn read(files: &Files, path: &str) -> Result<String> {
    if files.size(path).is_some_and(|size| size > MAX_BYTES) {
        refuse!(LimitExceeded: "`{path}` is larger than {} MB; split it into smaller files", MAX_BYTES >> 20);
    }
    files.read_text(path)
}

pub fn read_json(files: &Files, path: &str) -> Result<Value> {
    serde_json::from_str(&read(files, path)?).map_err(|error| {
        let remedy = "JSON has double quotes around names and text, no comments, and no comma after a last item";
        Error::coded(Code::Syntax, format!("`{path}` is not valid JSON: {error}; {remedy}"))
    })
}

/// A list of objects, one for each row after the first.
pub fn read_csv(files: &Files, path: &str) -> Result<Value> {
    let text = read(files, path)?;
    let (separator, table) = match text.strip_prefix("sep=") {
        // Excel reads the separator from such a first line.
        Some(rest) if rest.starts_with(|mark: char| mark.is_ascii()) => (rest.as_bytes()[0], &rest[1..]),
        _ => (separator_of(&text), &*text),
    };
    let rows = rows_of(table, separator);
    let Some((names, rows)) = rows.split_first() else { return Ok(Value::Array(Vec::new())) };
    check_names(path, names, rows)?;

    let mut objects = vec![Map::new(); rows.len()];
    for (column, name) in names.cells.iter().enumerate() {
        let read_all = |read: &dyn Fn(&str) -> Option<Value>| -> Option<Vec<(usize, Value)>> {
            let cells = rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.filled(column)?)));
            cells.map(|(index, cell)| Some((index, read(cell)?))).collect()
        };
        let values = read_all(&|cell| cell.to_ascii_lowercase().parse().ok().map(Value::Bool))
            .or_else(|| read_all(&|cell| number_in(cell, separator).map(Value::Number)))
            .or_else(|| read_all(&|cell| Some(Value::String(cell.replace("\r\n", "\n")))));
        for (index, value) in values.unwrap_or_default() {
            objects[index].insert(name.clone(), value);
        }
    }
    Ok(objects.into_iter().map(Value::Object).collect())
}

#[derive(Default)]
struct Row {
    line: u64,
    cells: Vec<String>,
}

impl Row {
    fn filled(&self, column: usize) -> Option<&str> {
        self.cells.get(column).map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

/// The rows that are not empty.
fn rows_of(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let mut input = text.as_bytes();
    let mut cell = vec![0; text.len() + 1];
    let mut length = 0;
    let mut rows = Vec::new();
    let mut row = Row::default();
    loop {
        let (result, read, written) = reader.read_field(input, &mut cell[length..]);
        input = &input[read..];
        length += written;
        match result {
            ReadFieldResult::InputEmpty => {}
            ReadFieldResult::Field { record_end } => {
                row.cells.push(String::from_utf8_lossy(&cell[..std::mem::take(&mut length)]).trim().to_owned());
                if !record_end {
                    row.line = reader.line();
                } else if row.cells.iter().any(|cell| !cell.is_empty()) {
                    rows.push(std::mem::take(&mut row));
                } else {
                    row.cells.clear();
                }
            }
            ReadFieldResult::OutputFull | ReadFieldResult::End => return rows,
        }
    }
}

/// Spreadsheets separate cells with semicolons where the comma is the decimal mark, and some with tabs.
fn separator_of(text: &str) -> u8 {
    let first_line = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let unquoted: String = first_line.split('"').step_by(2).collect();
    [b'\t', b';', b','].into_iter().find(|separator| unquoted.as_bytes().contains(separator)).unwrap_or(b',')
}

/// A code such as `007` is no number, so it keeps its zeros.
fn number_in(cell: &str, separator: u8) -> Option<Number> {
    let cell = if separator == b';' { cell.replace(',', ".") } else { cell.to_owned() };
    if matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    Number::from_f64(cell.parse().ok()?)
}

/// Refuses a table in which a cell has no name to go by, or shares its name with another.
fn check_names(path: &str, names: &Row, rows: &[Row]) -> Result {
    let mut seen = rustc_hash::FxHashSet::default();
    if let Some(name) = names.cells.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
        refuse!(InvalidValue: "`{path}` has two columns named `{name}`; rename one of them");
    }
    for row in rows {
        let is_nameless = |&column: &usize| row.filled(column).is_some() && names.filled(column).is_none();
        if let Some(column) = (0..row.cells.len()).find(is_nameless) {
            let line = row.line;
            refuse!(InvalidValue:
                "line {line} of `{path}` has a value in column {}, which has no name; name it in the first row, or \
                 put double quotes around a cell that holds the separator",
                column + 1
            );
        }
    }
    Ok(())
}
