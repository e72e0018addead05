//! One way to read a project, whether it is a folder or is packed into an exported game.

pub mod pack;
pub mod watch;

use crate::problem::{Error, Result, nearest, refuse};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

const MAX_FILE_BYTES: u64 = 1 << 30;

type Remembered = BTreeMap<String, Result<Vec<u8>>>;

#[derive(Clone, Debug)]
pub enum Files {
    /// The path is canonical, so that links out of the folder can be told from files in it.
    Folder(PathBuf),
    Packed(Arc<BTreeMap<String, Vec<u8>>>),
    /// Keeps what each read gave, so that a run can be played again after the files have changed.
    Remembering(Arc<(Files, Mutex<Remembered>)>),
}

impl Files {
    pub fn folder(path: &Path) -> io::Result<Self> {
        path.canonicalize().map(Self::Folder)
    }

    pub fn root(&self) -> Option<&Path> {
        match self {
            Self::Folder(root) => Some(root),
            Self::Packed(_) => None,
            Self::Remembering(inner) => inner.0.root(),
        }
    }

    /// Every file that can be read by its path, sorted. Caches, such as the folder that Cargo builds in, are skipped.
    pub fn list(&self) -> Vec<String> {
        match self {
            Self::Packed(files) => files.keys().cloned().collect(),
            Self::Remembering(inner) => inner.0.list(),
            Self::Folder(root) => {
                let mut paths: Vec<String> = (walkdir::WalkDir::new(root).min_depth(1).follow_links(true).into_iter())
                    .filter_entry(|entry| {
                        let hidden = entry.file_name().to_string_lossy().starts_with('.');
                        let leads_out = || !entry.path().canonicalize().is_ok_and(|target| target.starts_with(root));
                        let is_cache = || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
                        !(hidden || entry.path_is_symlink() && leads_out() || is_cache())
                    })
                    .flatten()
                    .filter(|entry| entry.file_type().is_file())
                    .filter_map(|entry| relative_path(root, entry.path()))
                    .filter(|path| normalize(path).as_ref() == Ok(path))
                    .collect();
                paths.sort();
                paths
            }
        }
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let path = normalize(path)?;
        let root = match self {
            Self::Packed(files) => return files.get(&path).cloned().ok_or_else(|| self.missing(&path)),
            Self::Remembering(inner) => {
                let mut seen = inner.1.lock().unwrap_or_else(PoisonError::into_inner);
                return seen.entry(path).or_insert_with_key(|path| inner.0.read(path)).clone();
            }
            Self::Folder(root) => root,
        };
        if path.split('/').any(|part| part.starts_with('.')) {
            refuse!(
                "`{path}` is hidden, so no exported game would have it; remove the dot that begins its name or its folder's"
            );
        }
        let unreadable = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => self.missing(&path),
            _ => Error(format!("cannot read `{path}`: {error}")),
        };
        let real = root.join(&path).canonicalize().map_err(unreadable)?;
        let Some(spelling) = relative_path(root, &real) else {
            refuse!("`{path}` is a link to something outside the project; copy the file into the project instead");
        };
        // Windows and macOS find a file in any case, and the game would then break on Linux.
        if spelling != path && spelling.to_lowercase() == path.to_lowercase() {
            return Err(self.missing(&path));
        }
        let metadata = real.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            refuse!("`{path}` is not a file; give the path of a file in the project");
        }
        if metadata.len() > MAX_FILE_BYTES {
            refuse!("`{path}` is larger than 1 GiB; split it into smaller files");
        }
        let bytes = std::fs::read(real).map_err(unreadable)?;
        if bytes.starts_with(b"version https://git-lfs") {
            refuse!("`{path}` is only a Git LFS pointer; run `git lfs pull`");
        }
        Ok(bytes)
    }

    /// In bytes, without reading it.
    pub fn size(&self, path: &str) -> Option<u64> {
        match self {
            Self::Folder(root) => Some(root.join(normalize(path).ok()?).metadata().ok()?.len()),
            Self::Packed(files) => Some(files.get(path)?.len() as u64),
            Self::Remembering(inner) => inner.0.size(path),
        }
    }

    pub fn read_text(&self, path: &str) -> Result<String> {
        decode(&self.read(path)?).ok_or_else(|| Error(format!("`{path}` is not UTF-8 text; save it again as UTF-8")))
    }

    /// Makes a remembered file read as `text` from now on.
    pub fn remember(&self, path: &str, text: &str) {
        if let Self::Remembering(inner) = self {
            inner.1.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), Ok(text.into()));
        }
    }

    /// The new text of those changed files that a running game takes up.
    pub fn read_changed(&self, paths: impl IntoIterator<Item = String>) -> Vec<(String, String)> {
        let relevant = paths.into_iter().filter(|path| path.ends_with(".luau") || path.ends_with(".ron"));
        relevant.filter_map(|path| self.read_text(&path).ok().map(|text| (path, text))).collect()
    }

    fn missing(&self, path: &str) -> Error {
        let files = self.list();
        let name = path.rsplit('/').next();
        let moved = || files.iter().map(String::as_str).find(|file| file.rsplit('/').next() == name);
        Error(match nearest(path, files.iter().map(String::as_str)).or_else(moved) {
            Some(other) => format!("there is no file `{path}` in the project; did you mean `{other}`?"),
            None => format!("there is no file `{path}` in the project; create it or correct the path"),
        })
    }
}

/// The project path of a file under `root`.
pub fn relative_path(root: &Path, file: &Path) -> Option<String> {
    let parts: Option<Vec<&str>> = file.strip_prefix(root).ok()?.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}

/// `extensions` are parted by `|`, and match in any case.
pub fn has_extension(path: &str, extensions: &str) -> bool {
    let path = path.to_lowercase();
    extensions.split('|').any(|it| path.strip_suffix(it).is_some_and(|stem| stem.ends_with('.')))
}

/// Resolves `.`, `..` and backslashes, and refuses a path that leaves the project.
pub fn normalize(path: &str) -> Result<String> {
    let outside = || Error(format!("`{path}` is outside the project; use a path relative to the project's folder"));
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return Err(outside());
    }
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop().ok_or_else(outside)?,
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

/// Text in UTF-8, or in the encoding that its byte-order mark names.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (!malformed).then(|| text.into_owned())
}

/// Replaces a file so that a crash or a full disk leaves either the old one or the new one whole.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_file(path, bytes, 0o666)
}

/// [`write_atomically`], with the Unix permissions that a new file gets.
pub fn replace_file(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    // Writing through a link keeps the link.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let builder = &mut tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    let _ = mode;
    let mut file = builder.tempfile_in(folder)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
