//! Writing and removing the user's files with care.

use cuelight_runtime::files::write_atomically;
use std::io;
use std::path::{Path, PathBuf};

/// What the user can do about a write that has failed.
pub fn remedy_for(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::PermissionDenied => "make the file and its folder writable",
        io::ErrorKind::NotADirectory | io::ErrorKind::AlreadyExists => {
            "move the file that is where its folder should be"
        }
        _ => "check that the disk has room and the folder can be written to",
    }
}

/// [`write_atomically`], in the encoding that the old file's byte-order mark names.
pub fn write_text(path: &Path, text: &str) -> io::Result<()> {
    let mut start = Vec::new();
    if let Ok(old) = std::fs::File::open(path) {
        io::copy(&mut io::Read::take(old, 3), &mut start)?;
    }
    write_atomically(path, &encoded_like(&start, text))
}

/// `text`, with the byte-order mark of `old` and in that mark's encoding. With no mark, it is plain UTF-8.
pub fn encoded_like(old: &[u8], text: &str) -> Vec<u8> {
    let marked = || format!("\u{feff}{text}");
    match old {
        [0xef, 0xbb, 0xbf, ..] => marked().into_bytes(),
        [0xff, 0xfe, ..] => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    }
}

pub fn with_unix_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// `text`, with CRLF if `old` has any line that ends in it.
pub fn with_line_ends_of(old: &str, text: String) -> String {
    if old.contains("\r\n") { with_unix_line_ends(&text).replace('\n', "\r\n") } else { text }
}

/// FNV-1a. The standard hashers may change between releases, and these hashes are kept in files.
pub fn stable_hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// Where the files go that the editor removes from a project.
#[derive(Clone, Debug)]
pub enum Trash {
    System,
    /// Each file or folder goes into a new folder inside this one.
    Folder(PathBuf),
}

impl Trash {
    pub fn put(&self, path: &Path) -> io::Result<()> {
        match self {
            Self::System => trash::delete(path).map_err(io::Error::other),
            Self::Folder(folder) => {
                std::fs::create_dir_all(folder)?;
                let slot = tempfile::Builder::new().prefix("item-").tempdir_in(folder)?.keep();
                std::fs::rename(path, slot.join(path.file_name().unwrap_or_default()))
            }
        }
    }
}

/// A claim on a file that other processes can see. It ends when it is dropped, or when the process dies.
pub struct Lock(std::fs::File);

impl Lock {
    /// Gives nothing if someone else has the lock. A file system that has no locks lets everyone have it.
    pub fn try_take(file: std::fs::File) -> Option<Self> {
        match file.try_lock() {
            Err(std::fs::TryLockError::WouldBlock) => None,
            Ok(()) | Err(std::fs::TryLockError::Error(_)) => Some(Self(file)),
        }
    }

    /// On Windows, a locked file can be read only through this handle.
    pub fn file(&self) -> &std::fs::File {
        &self.0
    }
}

impl Drop for Lock {
    /// Closing the file is not enough while a child process that is just starting has a copy of its handle.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}
