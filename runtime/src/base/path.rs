//! The paths by which a project's files name each other.

use super::{Result, refuse};
use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use relative_path::{RelativePath, RelativePathBuf};
use std::borrow::{Borrow, Cow};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Bound;
use std::path::{Path, PathBuf};

const NFC: ComposingNormalizerBorrowed = ComposingNormalizerBorrowed::new_nfc();
const NFD: DecomposingNormalizerBorrowed = DecomposingNormalizerBorrowed::new_nfd();
/// macOS finds a file by both spellings of each name in its path, and they must not multiply.
const MAX_SPELLINGS: usize = 4;

/// The one spelling of a file or a folder inside a project: relative, with `/` between its parts, and with no `.` or
/// `..`. Its accents are [composed](compose_accents). The default is the project's own folder.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProjectPath(String);

impl ProjectPath {
    /// Resolves `.`, `..` and backslashes, and refuses a path that leaves the project.
    pub fn new(path: &str) -> Result<Self> {
        let normal = RelativePath::new(&path.replace('\\', "/")).normalize();
        if path.starts_with(['/', '\\']) || path.contains(':') || normal.starts_with("..") {
            refuse!(InvalidPath: "`{path}` is outside the project; use a path relative to the project's folder");
        }
        Ok(Self(compose_accents(normal.into_string())))
    }

    /// The path of a file on disk, if it lies under `root` and its name is one that a project path can spell.
    pub fn of_file(root: &Path, file: &Path) -> Option<Self> {
        let relative = RelativePathBuf::from_path(file.strip_prefix(root).ok()?).ok()?;
        Self::new(relative.as_str()).ok().filter(|path| path.0 == compose_accents(relative.into_string()))
    }

    /// Where the file is, or else would be. Each name in the path may have its accents decomposed on disk.
    pub fn on_disk(&self, root: &Path) -> PathBuf {
        if self.0.is_ascii() {
            return self.relative().to_path(root);
        }
        // A folder can be there twice, once in each spelling.
        let mut places = vec![root.to_owned()];
        for name in self.relative().iter() {
            let mut spellings = vec![Cow::from(name)];
            if NFC.is_normalized(name) && !NFD.is_normalized(name) {
                spellings.push(NFD.normalize(name));
            }
            let candidates = places.iter().flat_map(|folder| spellings.iter().map(|it| folder.join(&**it)));
            let found: Vec<_> = candidates.filter(|it| it.symlink_metadata().is_ok()).take(MAX_SPELLINGS).collect();
            places = if found.is_empty() { vec![places[0].join(name)] } else { found };
        }
        places.swap_remove(0)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn file_name(&self) -> &str {
        self.relative().file_name().unwrap_or_default()
    }

    /// The folder that holds this path.
    pub fn folder(&self) -> Self {
        Self(self.relative().parent().map(RelativePath::to_string).unwrap_or_default())
    }

    /// Follows a relative path from this folder.
    pub fn join(&self, path: &str) -> Result<Self> {
        Self::new(self.relative().join(path).as_str())
    }

    /// Whether this is `other`, or lies in the folder `other`.
    pub fn is_within(&self, other: &str) -> bool {
        self.relative().starts_with(other)
    }

    /// The way from this folder to `other`, with `..` where it has to go up.
    pub fn path_to(&self, other: &Self) -> String {
        self.relative().relative(other.relative()).into_string()
    }

    /// Whether its name, or the name of a folder above it, begins with a dot.
    pub fn is_hidden(&self) -> bool {
        self.relative().iter().any(|part| part.starts_with('.'))
    }

    fn relative(&self) -> &RelativePath {
        RelativePath::new(&self.0)
    }
}

/// Turns each name in a path that is in NFD, as macOS writes `é`, into NFC, as keyboards type it.
///
/// A name that is in neither form stays as it is. So a name has at most two spellings on disk, and finding a file never
/// takes a search of its folder.
pub fn compose_accents(path: String) -> String {
    if path.is_ascii() {
        return path;
    }
    let names = path.split('/').map(|name| if NFD.is_normalized(name) { NFC.normalize(name) } else { name.into() });
    names.collect::<Vec<_>>().join("/")
}

/// Whether two texts differ at most in how their accents are encoded.
pub(crate) fn look_the_same(a: &str, b: &str) -> bool {
    NFC.normalize(a) == NFC.normalize(b)
}

/// The entries of a map by path that are `place`, or lie in the folder `place`.
pub(crate) fn entries_within<'a, K: Borrow<str> + Ord, V>(
    map: &'a BTreeMap<K, V>,
    place: &ProjectPath,
) -> impl Iterator<Item = (&'a K, &'a V)> {
    let prefix = if place.is_empty() { String::new() } else { format!("{place}/") };
    let following = map.range::<str, _>((Bound::Excluded(&*prefix), Bound::Unbounded));
    let inside = following.take_while(move |(path, _)| (*path).borrow().starts_with(&prefix));
    map.get_key_value(place.as_str()).into_iter().chain(inside)
}

/// Matches in any letter case. An extension may have several parts, as `material.ron` does.
pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let path = path.to_lowercase();
    extensions.iter().any(|extension| path.strip_suffix(extension).is_some_and(|stem| stem.ends_with('.')))
}

impl std::ops::Deref for ProjectPath {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for ProjectPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl From<ProjectPath> for String {
    fn from(path: ProjectPath) -> Self {
        path.0
    }
}

impl PartialEq<str> for ProjectPath {
    fn eq(&self, other: &str) -> bool {
        self.0 == other
    }
}

impl PartialEq<&str> for ProjectPath {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl fmt::Display for ProjectPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for ProjectPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(text: &str) -> ProjectPath {
        ProjectPath::new(text).unwrap()
    }

    #[test]
    fn every_spelling_of_a_path_is_the_same_path() {
        for spelling in ["a/b.ron", "./a//b.ron", r"a\b.ron", "a/c/../b.ron", "a/b.ron/"] {
            assert_eq!(path(spelling), "a/b.ron");
        }
    }

    #[test]
    fn a_path_cannot_leave_the_project() {
        for outside in ["../a", "a/../../a", "/a", r"\a", r"C:\a", r"..\a"] {
            assert!(ProjectPath::new(outside).is_err(), "{outside}");
        }
        assert!(path("a").join("../../b").is_err());
        assert_eq!(path("..a/b"), "..a/b");
    }

    #[test]
    fn folders_are_compared_by_whole_names() {
        assert!(path("art/a.png").is_within("art") && path("art").is_within("art"));
        assert!(!path("artist/a.png").is_within("art"));
        assert_eq!(path("kit/models/m.gltf").folder().path_to(&path("kit/t.png")), "../t.png");
        assert_eq!(path("m.gltf").folder().join("t.png").unwrap(), "t.png");
    }
}
