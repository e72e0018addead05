//! RON text: reading it by a schema, writing it canonically, and finding where each part of it stands.

mod lexer;
pub mod outline;
pub(crate) mod read;
mod untyped;
pub(crate) mod write;

pub(crate) use lexer::{comment_lines, comments, skip_blank};
pub(crate) use read::read_record;
pub(crate) use write::write_record;

/// The newest version of projects, scenes and saved games that this build reads, and the one that it writes.
pub const VERSION: i64 = 1;
