//! One way to read a project, whether it is a folder or is packed into an exported game.

use super::PROJECT_FILE;
use crate::base::{Code, Error, ProjectPath, Result, nearest, refuse};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const MAX_FILE_BYTES: u64 = 1 << 30;

/// Files' bytes, by their project paths.
pub type Contents = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug)]
pub enum Files {
    /// The path is canonical, so that links out of the folder can be told from files in it.
    Folder(PathBuf),
    Packed(Arc<Contents>),
    /// What an export is about to pack. The project that it came from explains why a file is not in it.
    Staged {
        contents: Arc<Contents>,
        project: Box<Files>,
    },
    /// Keeps what each read gave, so that a run can be played again after the files have changed.
    Remembering(Arc<Remembered>),
}

#[derive(Debug)]
pub struct Remembered {
    files: Files,
    reads: Mutex<BTreeMap<ProjectPath, Result<Vec<u8>>>>,
}

impl Remembered {
    fn reads(&self) -> MutexGuard<'_, BTreeMap<ProjectPath, Result<Vec<u8>>>> {
        self.reads.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files {
    pub fn folder(path: &Path) -> io::Result<Self> {
        path.canonicalize().map(Self::Folder)
    }

    /// The same files, each of which stays as it is when it is first read.
    pub fn remembering(&self) -> Self {
        Self::Remembering(Arc::new(Remembered { files: self.clone(), reads: Mutex::default() }))
    }

    pub fn root(&self) -> Option<&Path> {
        match self {
            Self::Folder(root) => Some(root),
            Self::Packed(_) | Self::Staged { .. } => None,
            Self::Remembering(inner) => inner.files.root(),
        }
    }

    /// Every file that can be read by its path, sorted. Caches, such as the folder that Cargo builds in, are skipped.
    pub fn list(&self) -> Vec<ProjectPath> {
        match self {
            Self::Folder(root) => list_folder(root),
            Self::Packed(contents) | Self::Staged { contents, .. } => {
                contents.keys().filter_map(|path| ProjectPath::new(path).ok()).collect()
            }
            Self::Remembering(inner) => inner.files.list(),
        }
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let path = ProjectPath::new(path)?;
        match self {
            Self::Folder(root) => self.read_from_disk(root, &path),
            Self::Packed(contents) => contents.get(path.as_str()).cloned().ok_or_else(|| self.missing(&path)),
            Self::Staged { contents, project } => {
                if let Some(bytes) = contents.get(path.as_str()) {
                    return Ok(bytes.clone());
                }
                project.read(&path)?;
                refuse!(ExcludedFile: "this needs `{path}`, which is left out of the game; change `exclude` in {PROJECT_FILE}")
            }
            Self::Remembering(inner) => {
                inner.reads().entry(path).or_insert_with_key(|path| inner.files.read(path)).clone()
            }
        }
    }

    fn read_from_disk(&self, root: &Path, path: &ProjectPath) -> Result<Vec<u8>> {
        if path.is_hidden() {
            refuse!(InvalidPath:
                "`{path}` is hidden, so no exported game would have it; remove the dot that begins its name or its folder's"
            );
        }
        let unreadable = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => self.missing(path),
            _ => Error::coded(Code::UnreadableFile, format!("cannot read `{path}`: {error}")),
        };
        let real = path.on_disk(root).canonicalize().map_err(unreadable)?;
        if !real.starts_with(root) {
            refuse!(InvalidPath: "`{path}` is a link to something outside the project; copy the file into the project instead");
        }
        // Windows and macOS find a file in any case, and the game would then break on Linux.
        if let Some(spelling) = ProjectPath::of_file(root, &real)
            && spelling != *path
            && spelling.to_lowercase() == path.to_lowercase()
        {
            return Err(self.missing(path));
        }
        let metadata = real.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            refuse!(InvalidPath: "`{path}` is not a file; give the path of a file in the project");
        }
        if metadata.len() > MAX_FILE_BYTES {
            refuse!(LimitExceeded: "`{path}` is larger than 1 GiB; split it into smaller files");
        }
        let bytes = std::fs::read(real).map_err(unreadable)?;
        if bytes.starts_with(b"version https://git-lfs") {
            refuse!(UnreadableFile: "`{path}` is only a Git LFS pointer; run `git lfs pull`");
        }
        Ok(bytes)
    }

    /// A file's length in bytes, found without reading it.
    pub fn size(&self, path: &str) -> Option<u64> {
        let path = ProjectPath::new(path).ok()?;
        match self {
            Self::Folder(root) => Some(path.on_disk(root).metadata().ok()?.len()),
            Self::Packed(contents) | Self::Staged { contents, .. } => Some(contents.get(path.as_str())?.len() as u64),
            Self::Remembering(inner) => inner.files.size(&path),
        }
    }

    /// The file that a path leads to, once links have been followed.
    pub fn resolve_links(&self, path: &ProjectPath) -> Option<ProjectPath> {
        let root = self.root()?;
        ProjectPath::of_file(root, &path.on_disk(root).canonicalize().ok()?)
    }

    pub fn read_text(&self, path: &str) -> Result<String> {
        match decode(&self.read(path)?) {
            Some(text) => Ok(text),
            None => refuse!(UnreadableFile: "`{path}` is not UTF-8 text; save it again as UTF-8"),
        }
    }

    /// Makes a remembered file read as `text` from now on.
    pub fn remember(&self, path: &str, text: &str) {
        if let Self::Remembering(inner) = self
            && let Ok(path) = ProjectPath::new(path)
        {
            inner.reads().insert(path, Ok(text.into()));
        }
    }

    /// The path and text of each script and RON file among `paths`. A running game takes up changes to these.
    pub fn read_reloadable(&self, paths: impl IntoIterator<Item: Into<String>>) -> Vec<(String, String)> {
        let paths = paths.into_iter().map(Into::<String>::into);
        let reloadable = paths.filter(|path| path.ends_with(".luau") || path.ends_with(".ron"));
        reloadable.filter_map(|path| self.read_text(&path).ok().map(|text| (path, text))).collect()
    }

    fn missing(&self, path: &ProjectPath) -> Error {
        let files = self.list();
        let moved = || files.iter().find(|file| file.file_name() == path.file_name()).map(ProjectPath::as_str);
        let remedy = match nearest(path, files.iter().map(ProjectPath::as_str)).or_else(moved) {
            Some(other) => format!("did you mean `{other}`?"),
            None => "create it or correct the path".to_owned(),
        };
        Error::coded(Code::MissingFile, format!("there is no file `{path}` in the project; {remedy}"))
    }
}

fn list_folder(root: &Path) -> Vec<ProjectPath> {
    let is_listed = |entry: &walkdir::DirEntry| {
        let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
        let leads_out = || !entry.path().canonicalize().is_ok_and(|target| target.starts_with(root));
        let is_cache = || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        !(is_hidden || entry.path_is_symlink() && leads_out() || is_cache())
    };
    let entries = walkdir::WalkDir::new(root).min_depth(1).follow_links(true).into_iter().filter_entry(is_listed);
    let files = entries.flatten().filter(|entry| entry.file_type().is_file());
    let mut paths: Vec<ProjectPath> = files.filter_map(|entry| ProjectPath::of_file(root, entry.path())).collect();
    paths.sort();
    paths
}

/// Text in UTF-8, or in the encoding that its byte-order mark names.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (!malformed).then(|| text.into_owned())
}
