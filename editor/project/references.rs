//! Finding and rewriting the paths by which the project's files name each other.

use crate::base::disk::{encoded_like, with_line_ends_of};
use cuelight_runtime::assets::relink;
use cuelight_runtime::base::{Code, Problem, ProjectPath, has_extension};
use cuelight_runtime::engine::luau::lexer::{Token, tokens};
use cuelight_runtime::files::{Files, PROJECT_FILE, Project, Settings, decode};
use cuelight_runtime::scene::paths::{Rewrite, rewrite_ron};
use cuelight_runtime::schema::AssetKind;
use std::collections::{BTreeMap, BTreeSet};

/// The new paths of files, by their old ones.
pub type Moves = BTreeMap<ProjectPath, ProjectPath>;

/// The text of the file at `path`, with the paths in it rewritten. Scripts are never rewritten.
pub fn rewrite_text(path: &ProjectPath, text: &str, rewrite: Rewrite) -> String {
    if has_ron_text(path) { rewrite_ron(path, text, rewrite) } else { text.to_owned() }
}

fn has_ron_text(path: &ProjectPath) -> bool {
    has_extension(path, &["ron"])
}

/// Whether this kind of file holds references that can be rewritten.
pub(super) fn may_name_files(path: &ProjectPath) -> bool {
    has_ron_text(path) || has_extension(path, &["glb", "gltf"])
}

/// A file in an unknown encoding still shows most of the paths that it names.
pub(super) fn lossy_text(bytes: &[u8]) -> String {
    decode(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes).into_owned())
}

/// Shows `visit` each path that the text of the file at `path` names.
pub fn visit_text(path: &ProjectPath, text: &str, mut visit: impl FnMut(&ProjectPath)) {
    rewrite_text(path, text, &mut |named| {
        visit(named);
        None
    });
}

/// Whether the text of the file at `path` names any file that passes `is_meant`.
pub fn text_names(path: &ProjectPath, text: &str, is_meant: impl Fn(&ProjectPath) -> bool) -> bool {
    let mut is_named = false;
    visit_text(path, text, |named| is_named |= is_meant(named));
    is_named
}

/// A file's new bytes, if any of its references change when it goes to `new_path`.
pub(super) fn rewritten(
    files: &Files,
    path: &ProjectPath,
    bytes: &[u8],
    new_path: &ProjectPath,
    rewrite: Rewrite,
) -> Option<Vec<u8>> {
    if AssetKind::of(path) == Some(AssetKind::Model) {
        return rewritten_model(bytes, &path.folder(), &new_path.folder(), rewrite);
    }
    let text = decode(bytes)?;
    let mut new = rewrite_text(path, &text, rewrite);
    if *path == PROJECT_FILE
        && let Some(with_main_scene) = with_main_scene_rewritten(files, &new, rewrite)
    {
        new = with_line_ends_of(&text, with_main_scene);
    }
    (new != text).then(|| encoded_like(bytes, &new))
}

/// Shows `visit` each path that a file on disk names.
pub fn visit_references(files: &Files, user: &ProjectPath, mut visit: impl FnMut(&ProjectPath)) {
    if may_name_files(user)
        && let Ok(mut bytes) = files.read(user)
    {
        if has_ron_text(user) {
            bytes = lossy_text(&bytes).into_bytes();
        }
        rewritten(files, user, &bytes, user, &mut |path| {
            visit(path);
            None
        });
    }
}

/// A model's links are relative to its folder, so they also change when the model itself moves.
fn rewritten_model(bytes: &[u8], folder: &ProjectPath, new_folder: &ProjectPath, rewrite: Rewrite) -> Option<Vec<u8>> {
    relink(bytes, |link| {
        let old = folder.join(link).ok()?;
        match rewrite(&old) {
            Some(new) => Some(new_folder.path_to(&new)),
            None if folder != new_folder => Some(new_folder.path_to(&old)),
            None => None,
        }
    })
}

/// The settings leave out a main scene that has the default path, so rewriting their text misses it.
fn with_main_scene_rewritten(files: &Files, text: &str, rewrite: Rewrite) -> Option<String> {
    let project = Project::parse(files.clone(), text.to_owned()).ok()?;
    let main_scene = rewrite(&ProjectPath::new(&project.settings.main_scene).ok()?)?.into();
    Some(project.with_settings(&Settings { main_scene, ..project.settings.clone() }).ok()?.text().into())
}

/// For each path that is named, the files that name it.
pub fn index(files: &Files) -> BTreeMap<ProjectPath, BTreeSet<ProjectPath>> {
    let mut users: BTreeMap<ProjectPath, BTreeSet<ProjectPath>> = BTreeMap::new();
    for user in files.list() {
        visit_references(files, &user, |path| {
            users.entry(path.clone()).or_default().insert(user.clone());
        });
    }
    users
}

/// How often the file `user` names `file`.
pub fn count_mentions(files: &Files, user: &ProjectPath, file: &ProjectPath) -> usize {
    let mut count = 0;
    visit_references(files, user, |path| count += usize::from(path == file));
    count
}

/// The path and the text of every script on disk.
pub fn script_texts(files: &Files) -> impl Iterator<Item = (ProjectPath, String)> {
    let scripts = files.list().into_iter().filter(|path| AssetKind::of(path) == Some(AssetKind::Script));
    scripts.filter_map(|path| Some((path.clone(), lossy_text(&files.read(&path).ok()?))))
}

/// What is about to happen to a file or a folder.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Moved,
    Deleted,
}

/// The strings in scripts that may break when `place` meets its fate, each as a problem whose message is the string.
/// Only a person can tell whether they are paths.
pub fn suspect_paths(files: &Files, place: &ProjectPath, fate: Fate) -> Vec<Problem> {
    let mut found = Vec::new();
    for (script, text) in script_texts(files) {
        for (_, range) in tokens(&text).filter(|(token, _)| *token == Token::Text) {
            let literal = &text[range.clone()];
            if may_break(unquoted(literal), &script, place, fate) {
                let line = text[..range.start].matches('\n').count() as u32 + 1;
                found.push(Problem::warning(Code::SuspectPath, &script, literal).at_line(Some(line)));
            }
        }
    }
    found
}

fn may_break(string: &str, script: &ProjectPath, place: &ProjectPath, fate: Fate) -> bool {
    if (string.starts_with("./") || string.starts_with("../"))
        && let Ok(module) = script.folder().join(string)
    {
        // A relative `require` breaks if one of its two ends goes and the other stays.
        let module_goes = module.is_within(place) || format!("{module}.luau") == place.as_str();
        let script_goes = script.is_within(place);
        return module_goes != script_goes && (module_goes || fate == Fate::Moved);
    }
    let names_place = string.contains(['/', '.']) && ProjectPath::new(string).is_ok_and(|path| path.is_within(place));
    // The script may put a path together from this beginning.
    let fixed_start = string.split('{').next().unwrap_or(string);
    let may_begin_place = string.contains('/') && !fixed_start.is_empty() && place.starts_with(fixed_start);
    names_place || may_begin_place
}

fn unquoted(literal: &str) -> &str {
    literal.trim_matches(['"', '\'', '`', '[', ']'])
}

/// Whether a string in a script leads to one of `all` files now, and would not once each file is where `new_place`
/// says. That gives `None` for a file that is removed. `all` is sorted.
pub fn breaks_script(
    script: &ProjectPath,
    text: &str,
    all: &[ProjectPath],
    new_place: &impl Fn(&ProjectPath) -> Option<ProjectPath>,
) -> bool {
    let Some(moved_script) = new_place(script) else { return false };
    let breaks = |string: &str| {
        let target = |script: &ProjectPath, ending: &str| {
            let is_relative = string.starts_with("./") || string.starts_with("../");
            let folder = if is_relative { script.folder() } else { ProjectPath::default() };
            folder.join(&format!("{string}{ending}")).ok()
        };
        // `require` leaves the extension out.
        for ending in ["", ".luau"] {
            if let Some(file) = target(script, ending)
                && all.binary_search(&file).is_ok()
            {
                return new_place(&file) != target(&moved_script, ending);
            }
        }
        // A path that the script puts together from this beginning breaks once no file has that beginning.
        let start = string.split('{').next().unwrap_or(string);
        let mut beginning_so = all.iter().filter(|file| file.starts_with(start)).peekable();
        start.contains('/')
            && beginning_so.peek().is_some()
            && beginning_so.all(|file| !new_place(file).is_some_and(|new| new.starts_with(start)))
    };
    let strings = tokens(text).filter(|(token, _)| *token == Token::Text).map(|(_, range)| unquoted(&text[range]));
    strings.filter(|string| string.contains(['/', '.'])).any(breaks)
}
