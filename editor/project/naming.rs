//! Names for new files, and for things that are made from files.

use super::root_of;
use cuelight_runtime::base::{Code, Error, ProjectPath, Result, has_extension};
use cuelight_runtime::files::Files;
use cuelight_runtime::schema::AssetKind;

const MAX_STEM_LETTERS: usize = 60;
/// Windows allows none of these in a file's name.
const FORBIDDEN_LETTERS: [char; 6] = ['*', '?', '"', '<', '>', '|'];

/// A file's name before its first dot, and its whole extension after that: `red` and `material.ron`.
pub fn split_name(path: &ProjectPath) -> (&str, &str) {
    path.file_name().split_once('.').unwrap_or((path.file_name(), ""))
}

/// The extension that a new file of a kind gets.
pub fn extension_of(kind: AssetKind) -> &'static str {
    kind.extensions()[0]
}

pub fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}

/// What an entity made from a file is called: "Platform falling" for `platform-falling.glb`.
pub fn title_of(path: &ProjectPath) -> String {
    capitalized(&split_name(path).0.replace(['-', '_'], " "))
}

/// `wanted`, or if that is not usable, the first of `name-2.ext`, `name-3.ext` and so on that is.
pub fn first_usable(wanted: &ProjectPath, is_usable: impl Fn(&ProjectPath) -> bool) -> ProjectPath {
    let (stem, _) = split_name(wanted);
    let ending = &wanted.file_name()[stem.len()..];
    let numbered = (2..).map_while(|number| wanted.folder().join(&format!("{stem}-{number}{ending}")).ok());
    std::iter::once(wanted.clone()).chain(numbered).find(is_usable).unwrap_or_default()
}

/// A path in `folder` that no file has, named after something in the scene.
pub fn free_path(files: &Files, folder: &str, name: &str, kind: AssetKind) -> ProjectPath {
    let words: Vec<&str> = name.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let stem: String = if words.is_empty() {
        "untitled".into()
    } else {
        words.join("-").to_lowercase().chars().take(MAX_STEM_LETTERS).collect()
    };
    let wanted = ProjectPath::new(&format!("{folder}/{stem}.{}", extension_of(kind))).unwrap_or_default();
    first_usable(&wanted, |path| !path.on_disk(root_of(files)).exists())
}

/// Checks a path that the user typed for something new, and adds `extension` if the path lacks it. `unsaved` has the
/// paths of documents that may have no file yet.
pub fn new_path<'a>(
    files: &Files,
    mut unsaved: impl Iterator<Item = &'a ProjectPath>,
    typed: &str,
    extension: &str,
) -> Result<ProjectPath> {
    let mut path = ProjectPath::new(typed.trim())?;
    if !extension.is_empty() && !has_extension(&path, &[extension]) {
        path = ProjectPath::new(&format!("{path}.{extension}"))?;
    }
    if path.is_empty() || path.is_hidden() || path.contains(FORBIDDEN_LETTERS) {
        let message = "choose a name that does not begin with a dot, and has none of * ? \" < > |";
        return Err(Error::coded(Code::InvalidPath, message));
    }
    // Windows and macOS take names that differ only in case for the same file.
    let is_same = |other: &ProjectPath| other.to_lowercase() == path.to_lowercase();
    if path.on_disk(root_of(files)).exists() || files.list().iter().any(is_same) || unsaved.any(is_same) {
        return Err(format!("`{path}` exists already; choose another name").into());
    }
    Ok(path)
}
