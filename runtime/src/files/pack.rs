//! A project's files, appended to the player's executable.
//!
//! After the player come the entries (path length, path, data length, data), then the entries' total length, the
//! format's version and a mark. Numbers are 64-bit little-endian.

use super::{Contents, Files};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

const MARK: &[u8; 8] = b"CUELIGHT";
const VERSION: u64 = 1;
const TRAILER_BYTES: u64 = 24;

/// The path of the licence notices in a pack. A project's own hidden files are never packed, so it cannot clash.
pub const NOTICES: &str = ".notices";

/// Every player holds this, so that its version can be read without running it.
pub(crate) static PLAYER_MARK: &str = concat!("\0cuelight player ", env!("CARGO_PKG_VERSION"), "\0");

pub fn player_version(program: &[u8]) -> Option<&str> {
    // The mark is put together at run time, or the editor's own executable would hold it and pass for a player.
    let lead = &["\0cuelight ", std::hint::black_box("player ")].concat().into_bytes();
    let rest = &program[memchr::memmem::find(program, lead)? + lead.len()..];
    std::ffi::CStr::from_bytes_until_nul(rest).ok()?.to_str().ok()
}

pub fn append(player: &mut Vec<u8>, files: &Contents) {
    let start = player.len();
    for chunk in files.iter().flat_map(|(path, data)| [path.as_bytes(), data]) {
        player.extend((chunk.len() as u64).to_le_bytes());
        player.extend(chunk);
    }
    player.extend(((player.len() - start) as u64).to_le_bytes());
    player.extend(VERSION.to_le_bytes());
    player.extend(MARK);
}

/// Whether the file is an exported game.
pub fn is_packed(executable: &Path) -> bool {
    File::open(executable).and_then(|mut file| trailer(&mut file)).is_ok_and(|trailer| trailer.is_some())
}

/// The files packed into an executable, if it has any.
pub fn read(executable: &Path) -> io::Result<Option<Files>> {
    let mut file = File::open(executable)?;
    let Some((length, version)) = trailer(&mut file)? else { return Ok(None) };
    if version > VERSION {
        return Err(io::Error::other("the game was packed by a newer Cuelight than its player; export it again"));
    }
    let damaged = || io::Error::other("the game's data is damaged; download or export it again");
    let start = (file.metadata()?.len() - TRAILER_BYTES).checked_sub(length).ok_or_else(damaged)?;
    file.seek(SeekFrom::Start(start))?;
    let mut entries = vec![0; length as usize];
    file.read_exact(&mut entries)?;
    Ok(Some(Files::Packed(Arc::new(unpack(&entries).ok_or_else(damaged)?))))
}

/// The entries' length and the version.
fn trailer(file: &mut File) -> io::Result<Option<(u64, u64)>> {
    let Some(start) = file.metadata()?.len().checked_sub(TRAILER_BYTES) else { return Ok(None) };
    file.seek(SeekFrom::Start(start))?;
    let mut words = [[0; 8]; 3];
    file.read_exact(words.as_flattened_mut())?;
    Ok((&words[2] == MARK).then(|| (u64::from_le_bytes(words[0]), u64::from_le_bytes(words[1]))))
}

fn unpack(mut entries: &[u8]) -> Option<Contents> {
    fn chunk(rest: &mut &[u8]) -> Option<Vec<u8>> {
        let length = u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?);
        rest.split_off(..usize::try_from(length).ok()?).map(<[u8]>::to_vec)
    }
    let mut files = Contents::new();
    while !entries.is_empty() {
        files.insert(String::from_utf8(chunk(&mut entries)?).ok()?, chunk(&mut entries)?);
    }
    Some(files)
}
