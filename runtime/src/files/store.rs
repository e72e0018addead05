//! One way to read a project, whether it is a folder or is packed into an exported game.

use super::PROJECT_FILE;
use super::listing::Listing;
use super::stock::{STOCK, STOCK_FOLDER, StockScript};
use crate::base::{Code, Error, ProjectPath, Result, compose_accents, look_the_same, refuse, suggest};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

const MAX_FILE_BYTES: u64 = 1 << 30;

/// Files' bytes, by their project paths.
pub type Contents = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug)]
pub enum Files {
    Folder(Arc<Folder>),
    Packed(Arc<Pack>),
    /// What an export is about to pack. The project that it came from explains why a file is not in it.
    Staged {
        contents: Arc<Contents>,
        project: Box<Files>,
    },
    /// Keeps what each read gave, so that a run can be played again after the files have changed.
    Remembering(Arc<Remembered>),
}

#[derive(Debug)]
pub struct Folder {
    /// It is canonical, so that links out of the folder can be told from files in it.
    root: PathBuf,
    /// Made when a file is first missed, and dropped when the folder is listed again or is known to have changed.
    listing: Mutex<Option<Listing>>,
}

impl Folder {
    fn listing(&self) -> MutexGuard<'_, Option<Listing>> {
        self.listing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn likeliest_for(&self, wrong: &ProjectPath) -> Option<String> {
        let mut listing = self.listing();
        let is_there = |path: &str| ProjectPath::new(path).is_ok_and(|path| path.on_disk(&self.root).exists());
        if let Some(known) = &*listing {
            let other = known.likeliest_for(wrong)?;
            if is_there(other) {
                return Some(other.to_owned());
            }
        }
        listing.insert(Listing::new(&list_folder(&self.root))).likeliest_for(wrong).map(str::to_owned)
    }
}

#[derive(Debug, Default)]
pub struct Pack {
    contents: Contents,
    listing: OnceLock<Listing>,
}

impl FromIterator<(String, Vec<u8>)> for Pack {
    fn from_iter<I: IntoIterator<Item = (String, Vec<u8>)>>(files: I) -> Self {
        let contents = files.into_iter().map(|(path, bytes)| (compose_accents(path), bytes)).collect();
        Self { contents, listing: OnceLock::new() }
    }
}

type Reads = BTreeMap<ProjectPath, Result<Arc<[u8]>>>;

#[derive(Debug)]
pub struct Remembered {
    files: Files,
    reads: Mutex<Reads>,
    /// The files that have been read for the first time since this list was last taken.
    first_reads: Mutex<Vec<ProjectPath>>,
}

impl Remembered {
    fn reads(&self) -> MutexGuard<'_, Reads> {
        self.reads.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn first_reads(&self) -> MutexGuard<'_, Vec<ProjectPath>> {
        self.first_reads.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self, path: ProjectPath) -> Result<Vec<u8>> {
        let read_first = |path: &ProjectPath| {
            self.first_reads().push(path.clone());
            self.files.read(path).map(Arc::from)
        };
        self.reads().entry(path).or_insert_with_key(read_first).clone().map(|bytes| bytes.to_vec())
    }
}

impl Files {
    pub fn folder(path: &Path) -> io::Result<Self> {
        Ok(Self::Folder(Arc::new(Folder { root: path.canonicalize()?, listing: Mutex::default() })))
    }

    /// The same files, each of which stays as it is when it is first read.
    pub fn remembering(&self) -> Self {
        Self::Remembering(Arc::new(Remembered {
            files: self.clone(),
            reads: Mutex::default(),
            first_reads: Mutex::default(),
        }))
    }

    /// The same files as they are now, whatever has been remembered of them.
    pub fn current(&self) -> &Self {
        if let Self::Remembering(inner) = self { inner.files.current() } else { self }
    }

    pub fn root(&self) -> Option<&Path> {
        match self {
            Self::Folder(folder) => Some(&folder.root),
            Self::Packed(_) | Self::Staged { .. } => None,
            Self::Remembering(inner) => inner.files.root(),
        }
    }

    /// Every file that can be read by its path, sorted. Caches, such as the folder that Cargo builds in, are skipped.
    pub fn list(&self) -> Vec<ProjectPath> {
        let paths_of = |contents: &Contents| contents.keys().filter_map(|path| ProjectPath::new(path).ok()).collect();
        match self {
            Self::Folder(folder) => {
                self.notice_change();
                list_folder(&folder.root)
            }
            Self::Packed(pack) => paths_of(&pack.contents),
            Self::Staged { contents, .. } => paths_of(contents),
            Self::Remembering(inner) => inner.files.list(),
        }
    }

    /// Makes the remedies for missing files take account of files that have come since.
    pub fn notice_change(&self) {
        match self {
            Self::Folder(folder) => *folder.listing() = None,
            Self::Packed(_) | Self::Staged { .. } => {}
            Self::Remembering(inner) => inner.files.notice_change(),
        }
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let path = ProjectPath::new(path)?;
        if let Some(stock) = StockScript::at(&path) {
            return Ok(stock.text.into());
        }
        match self {
            Self::Folder(folder) => self.read_from_disk(&folder.root, &path),
            Self::Packed(pack) => pack.contents.get(path.as_str()).cloned().ok_or_else(|| self.missing(&path)),
            Self::Staged { contents, project } => {
                if let Some(bytes) = contents.get(path.as_str()) {
                    return Ok(bytes.clone());
                }
                project.read(&path)?;
                refuse!(ExcludedFile: "this needs `{path}`, which is left out of the game; change `exclude` in {PROJECT_FILE}")
            }
            Self::Remembering(inner) => inner.read(path),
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
        if let Some(stock) = StockScript::at(&path) {
            return Some(stock.text.len() as u64);
        }
        match self {
            Self::Folder(folder) => Some(path.on_disk(&folder.root).metadata().ok()?.len()),
            Self::Packed(pack) => Some(pack.contents.get(path.as_str())?.len() as u64),
            Self::Staged { contents, .. } => Some(contents.get(path.as_str())?.len() as u64),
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

    /// For a large text that is kept. A remembered file then shares its memory.
    pub fn read_shared_text(&self, path: &ProjectPath) -> Result<Arc<str>> {
        let text: Arc<str> = self.read_text(path)?.into();
        if let Self::Remembering(inner) = self
            && let Some(Ok(bytes)) = inner.reads().get_mut(path)
            && **bytes == *text.as_bytes()
        {
            *bytes = text.clone().into();
        }
        Ok(text)
    }

    /// The files that have been remembered since the last call, including those that could not be read.
    pub fn take_first_reads(&self) -> Vec<ProjectPath> {
        if let Self::Remembering(inner) = self { std::mem::take(&mut inner.first_reads()) } else { Vec::new() }
    }

    /// Makes a remembered file read as `text` from now on.
    pub fn remember(&self, path: &str, text: &str) {
        if let Self::Remembering(inner) = self
            && let Ok(path) = ProjectPath::new(path)
        {
            inner.reads().insert(path, Ok(text.as_bytes().into()));
        }
    }

    /// The path and text of each script and RON file among `paths`. A running game takes up changes to these.
    pub fn read_reloadable(&self, paths: impl IntoIterator<Item: Into<String>>) -> Vec<(String, String)> {
        let paths = paths.into_iter().map(Into::<String>::into);
        let reloadable = paths.filter(|path| path.ends_with(".luau") || path.ends_with(".ron"));
        reloadable.filter_map(|path| self.read_text(&path).ok().map(|text| (path, text))).collect()
    }

    /// A file of the same name as a missing one, in any folder and any letter case.
    pub fn namesake_of(&self, missing: &ProjectPath) -> Option<ProjectPath> {
        let other = ProjectPath::new(&self.likeliest_for(missing)?).ok()?;
        (other.file_name().to_lowercase() == missing.file_name().to_lowercase()).then_some(other)
    }

    /// The fingerprint that a file had before Export converted it.
    pub(crate) fn original_fingerprint(&self, path: &str) -> Option<u32> {
        match self {
            Self::Packed(pack) => {
                Some(u32::from_le_bytes(*pack.contents.get(&super::pack::fingerprint_entry(path))?.first_chunk()?))
            }
            Self::Remembering(inner) => inner.files.original_fingerprint(path),
            Self::Folder(_) | Self::Staged { .. } => None,
        }
    }

    fn likeliest_for(&self, wrong: &ProjectPath) -> Option<String> {
        match self {
            Self::Folder(folder) => folder.likeliest_for(wrong),
            Self::Packed(pack) => {
                pack.listing.get_or_init(|| Listing::new(&self.list())).likeliest_for(wrong).map(str::to_owned)
            }
            Self::Staged { project, .. } => project.likeliest_for(wrong),
            Self::Remembering(inner) => inner.files.likeliest_for(wrong),
        }
    }

    fn missing(&self, path: &ProjectPath) -> Error {
        if path.is_within(STOCK_FOLDER) {
            let remedy = suggest(path.file_name(), STOCK.iter().filter(|it| it.title.is_some()).map(|it| it.file));
            return Error::coded(Code::MissingFile, format!("there is no stock behaviour `{path}`; {remedy}"));
        }
        let remedy = match self.likeliest_for(path) {
            Some(other) if look_the_same(&other, path) => {
                "one looks the same but encodes its letters in another way, so type both names afresh".to_owned()
            }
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
    // A name can be there with its accents both composed and decomposed.
    paths.dedup();
    paths
}

/// Text in UTF-8, or in the encoding that its byte-order mark names.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        return None;
    }
    // Where lines end in CR alone, a RON comment would run to the end of the file.
    Some(if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") })
}
