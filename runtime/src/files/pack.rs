//! A project's files, appended to the player's executable, or for the web in a file of their own.
//!
//! After the player come the entries (path length, path, data length, data), then the entries' total length, the
//! format's version and a mark. Numbers are 64-bit little-endian. Anything may follow, as a signature does.

use super::{Contents, Files};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

const MARK: &[u8; 8] = b"CUELIGHT";
const VERSION: u64 = 1;
const TRAILER_BYTES: u64 = 24;
const SEARCH_BLOCK_BYTES: u64 = 1 << 18;
/// How programs begin on Linux, Windows and macOS.
const PROGRAM_MAGIC: [&[u8]; 4] = [b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

/// The path of the licence notices in a pack. A project's own hidden files are never packed, so it cannot clash.
pub const NOTICES: &str = ".notices";
/// The path of the walkable surfaces that were built for the game.
pub const NAVIGATION: &str = ".navigation";

/// The entry that holds the fingerprint of a converted file's original. With its colon, it is no file's path.
pub fn fingerprint_entry(path: &str) -> String {
    format!(".fingerprint:{path}")
}

/// Every player holds this, so that its version can be read without running it.
pub static PLAYER_MARK: &str = concat!("\0cuelight player ", env!("CARGO_PKG_VERSION"), "\0");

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
    let has_pack = || -> io::Result<bool> {
        let mut file = File::open(executable)?;
        // An archive that holds a game is no game, so only programs are searched.
        Ok(final_trailer(&mut file)?.is_some() || is_program(&mut file)? && last_whole_trailer(&mut file)?.is_some())
    };
    has_pack().unwrap_or(false)
}

/// The files packed into an executable, if it has any.
pub fn read(executable: &Path) -> io::Result<Option<Files>> {
    let mut file = File::open(executable)?;
    // With no whole pack in the file, a trailer at its very end tells that one is damaged or of a newer kind.
    let Some(trailer) = last_whole_trailer(&mut file)?.or(final_trailer(&mut file)?) else { return Ok(None) };
    let start = trailer.start()?;
    let mut entries = vec![0; trailer.entry_bytes as usize];
    read_at(&mut file, start, &mut entries)?;
    files_in(&entries).map(Some)
}

/// The files of a pack that has no player before it.
pub fn from_bytes(bytes: &[u8]) -> io::Result<Files> {
    let trailer = trailer_ending_at(&mut io::Cursor::new(bytes), bytes.len() as u64)?.ok_or_else(damaged)?;
    files_in(&bytes[trailer.start()? as usize..trailer.offset as usize])
}

fn files_in(entries: &[u8]) -> io::Result<Files> {
    Ok(Files::Packed(Arc::new(unpack(entries).ok_or_else(damaged)?.into_iter().collect())))
}

fn damaged() -> io::Error {
    io::Error::other("the game's data is damaged; download or export it again")
}

struct Trailer {
    offset: u64,
    entry_bytes: u64,
    version: u64,
}

impl Trailer {
    /// Where the entries begin.
    fn start(&self) -> io::Result<u64> {
        if self.version > VERSION {
            return Err(io::Error::other("the game was packed by a newer Cuelight than its player; export it again"));
        }
        self.offset.checked_sub(self.entry_bytes).ok_or_else(damaged)
    }
}

fn read_at(file: &mut (impl Read + Seek), offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(bytes)
}

fn is_program(file: &mut File) -> io::Result<bool> {
    let mut start = [0; 4];
    read_at(file, 0, &mut start)?;
    Ok(PROGRAM_MAGIC.iter().any(|magic| start.starts_with(magic)))
}

fn trailer_ending_at(file: &mut (impl Read + Seek), end: u64) -> io::Result<Option<Trailer>> {
    let Some(offset) = end.checked_sub(TRAILER_BYTES) else { return Ok(None) };
    let mut words = [[0; 8]; 3];
    read_at(file, offset, words.as_flattened_mut())?;
    let [entry_bytes, version, _] = words.map(u64::from_le_bytes);
    Ok((&words[2] == MARK).then_some(Trailer { offset, entry_bytes, version }))
}

fn final_trailer(file: &mut File) -> io::Result<Option<Trailer>> {
    trailer_ending_at(file, file.metadata()?.len())
}

/// The last trailer that has its entries before it, whatever comes after it.
fn last_whole_trailer(file: &mut File) -> io::Result<Option<Trailer>> {
    let mark_bytes = MARK.len() as u64;
    let mut end = file.metadata()?.len();
    let mut block = Vec::new();
    while end >= TRAILER_BYTES {
        let start = end.saturating_sub(SEARCH_BLOCK_BYTES);
        block.resize((end - start) as usize, 0);
        read_at(file, start, &mut block)?;
        // Searching forwards is several times faster.
        let marks: Vec<usize> = memchr::memmem::find_iter(&block, MARK).collect();
        for mark in marks.into_iter().rev() {
            if let Some(trailer) = trailer_ending_at(file, start + mark as u64 + mark_bytes)?
                && follows_entries(file, &trailer)?
            {
                return Ok(Some(trailer));
            }
        }
        // Blocks overlap, since a mark may lie across two.
        end = start + mark_bytes - 1;
    }
    Ok(None)
}

/// Whether a trailer's entries lead up to it exactly. Every player holds the mark too, in the code that looks for it.
fn follows_entries(file: &mut File, trailer: &Trailer) -> io::Result<bool> {
    let Some(mut at) = trailer.offset.checked_sub(trailer.entry_bytes) else { return Ok(false) };
    let mut is_path = true;
    while at < trailer.offset {
        let mut word = [0; 8];
        read_at(file, at, &mut word)?;
        let length = u64::from_le_bytes(word);
        if is_path && length == 0 {
            return Ok(false);
        }
        at = at.saturating_add(length).saturating_add(8);
        is_path = !is_path;
    }
    Ok(at == trailer.offset && is_path && trailer.entry_bytes > 0)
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
