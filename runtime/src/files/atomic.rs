//! The one way in which a whole file is written.

use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Replaces a file so that a crash or a full disk leaves either the old one or the new one whole. Its folder is made
/// if need be.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_atomically_with(path, |out| out.write_all(bytes))
}

/// [`write_atomically`], for contents that are made piece by piece. If `write` fails, nothing changes.
pub fn write_atomically_with(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    replace(path, 0o666, write)
}

/// [`write_atomically`], for a program.
pub fn write_executable(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, 0o777, |out| out.write_all(bytes))
}

/// A new file gets the Unix permissions `mode`. An existing one keeps its own.
fn replace(path: &Path, mode: u32, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // Writing through a link keeps the link.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    // Renaming over a file takes no notice of its permissions.
    if path.metadata().is_ok_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let builder = &mut tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    let _ = mode;
    let file = builder.tempfile_in(folder)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    let mut out = BufWriter::new(file.as_file());
    write(&mut out)?;
    out.into_inner()?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
