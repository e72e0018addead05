//! Positions in the text of a file.

use super::{Code, Problem};
use rustc_hash::FxHashMap;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Characters are counted in blocks of this many bytes, since a whole scene may be on one line.
const BLOCK_BYTES: usize = 1024;
/// A value with fewer parts than this is quick to search again.
const MIN_KEPT_OFFSETS: usize = 64;

/// Where the parts of one value stand, by the names that lead to them.
pub type Offsets = FxHashMap<Vec<String>, usize>;

/// The text of a file, kept so that later checks can name a line in it.
#[derive(Debug, Default)]
pub struct Source {
    pub path: String,
    pub text: Arc<str>,
    /// Most files never have a problem, so this is made on first use.
    positions: OnceLock<Positions>,
    /// The parts of the large values that have had a problem, by the offset of each value.
    large_values: Mutex<FxHashMap<usize, Arc<Offsets>>>,
}

#[derive(Debug)]
struct Positions {
    /// The offset of each line break.
    line_ends: Vec<usize>,
    /// How many characters begin before each block.
    characters_before: Vec<usize>,
}

fn count_characters(utf8: &[u8]) -> usize {
    utf8.iter().filter(|&byte| byte & 0xc0 != 0x80).count()
}

impl Positions {
    fn of(text: &[u8]) -> Self {
        let mut characters_before = vec![0];
        for (index, block) in text.chunks(BLOCK_BYTES).enumerate() {
            characters_before.push(characters_before[index] + count_characters(block));
        }
        Self { line_ends: memchr::memchr_iter(b'\n', text).collect(), characters_before }
    }

    fn character_index(&self, text: &[u8], offset: usize) -> usize {
        let block = offset / BLOCK_BYTES;
        self.characters_before[block] + count_characters(&text[block * BLOCK_BYTES..offset])
    }
}

impl Source {
    pub fn new(path: &str, text: impl AsRef<str>) -> Arc<Self> {
        Self::sharing(path, text.as_ref().into())
    }

    pub fn sharing(path: &str, text: Arc<str>) -> Arc<Self> {
        Arc::new(Self { path: path.to_owned(), text, ..Self::default() })
    }

    /// An error at a byte offset in the text.
    pub fn problem(&self, code: Code, offset: usize, message: impl fmt::Display) -> Problem {
        let offset = self.text.floor_char_boundary(offset);
        let text = self.text.as_bytes();
        let positions = self.positions.get_or_init(|| Positions::of(text));
        let lines_before = positions.line_ends.partition_point(|&end| end < offset);
        let line_start = lines_before.checked_sub(1).map_or(0, |previous| positions.line_ends[previous] + 1);
        let column = positions.character_index(text, offset) - positions.character_index(text, line_start) + 1;
        Problem {
            line: Some(lines_before as u32 + 1),
            column: Some(column as u32),
            ..Problem::error(code, &self.path, message)
        }
    }

    /// What `find` gives for the value at `offset`. It is kept if it is large, since each part may have a problem.
    pub fn offsets_in(&self, offset: usize, find: impl FnOnce() -> Offsets) -> Arc<Offsets> {
        let mut large_values = self.large_values.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = large_values.get(&offset) {
            return known.clone();
        }
        let offsets = Arc::new(find());
        if offsets.len() >= MIN_KEPT_OFFSETS {
            large_values.insert(offset, offsets.clone());
        }
        offsets
    }
}

/// A byte offset in a file.
#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub offset: usize,
}

impl Place {
    pub fn problem(&self, code: Code, message: impl fmt::Display) -> Problem {
        self.source.problem(code, self.offset, message)
    }
}
