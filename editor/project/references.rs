//! Finding and rewriting the paths by which the project's files name each other.

use super::root_of;
use cuelight_runtime::assets::relink;
use cuelight_runtime::base::{Code, Error, Problem, ProjectPath, Result, has_extension};
use cuelight_runtime::engine::luau::lexer::{Token, tokens};
use cuelight_runtime::files::{Files, PROJECT_FILE, Project, Settings, write_atomically};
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

/// A file's new bytes, if any of its references change when it goes to `new_path`.
fn rewritten(files: &Files, path: &ProjectPath, new_path: &ProjectPath, rewrite: Rewrite) -> Option<Vec<u8>> {
    if AssetKind::of(path) == Some(AssetKind::Model) {
        return rewritten_model(&files.read(path).ok()?, &path.folder(), &new_path.folder(), rewrite);
    }
    if !has_ron_text(path) {
        return None;
    }
    let text = files.read_text(path).ok()?;
    let mut new = rewrite_text(path, &text, rewrite);
    if *path == PROJECT_FILE
        && let Some(with_main_scene) = with_main_scene_rewritten(files, &new, rewrite)
    {
        new = with_main_scene;
    }
    (new != text).then(|| new.into_bytes())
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
        rewritten(files, &user, &user, &mut |path| {
            users.entry(path.clone()).or_default().insert(user.clone());
            None
        });
    }
    users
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
    for script in files.list().into_iter().filter(|path| AssetKind::of(path) == Some(AssetKind::Script)) {
        let Ok(text) = files.read_text(&script) else { continue };
        for (_, range) in tokens(&text).filter(|(token, _)| *token == Token::Text) {
            let literal = &text[range.clone()];
            if may_break(literal.trim_matches(['"', '\'', '`']), &script, place, fate) {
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

/// Rewrites references in the files that pass `is_included`, and then does `finish`. If anything fails, every file is
/// put back. Gives the files that have changed, by their old paths.
pub fn rewrite_all(
    files: &Files,
    moves: &Moves,
    is_included: impl Fn(&ProjectPath) -> bool,
    finish: impl FnOnce() -> std::io::Result<()>,
) -> Result<Vec<ProjectPath>> {
    let root = root_of(files);
    let mut originals: Vec<(ProjectPath, Vec<u8>)> = Vec::new();
    let write_all = || -> Result<(), String> {
        for path in files.list().into_iter().filter(is_included) {
            let new_path = moves.get(&path).unwrap_or(&path);
            let Some(new) = rewritten(files, &path, new_path, &mut |old| moves.get(old).cloned()) else { continue };
            let old = files.read(&path).map_err(|error| error.to_string())?;
            write_atomically(&path.on_disk(root), &new)
                .map_err(|error| format!("`{path}` cannot be written: {error}"))?;
            originals.push((path, old));
        }
        finish().map_err(|error| error.to_string())
    };
    let Err(error) = write_all() else { return Ok(originals.into_iter().map(|(path, _)| path).collect()) };
    let mut stuck = Vec::new();
    for (path, old) in &originals {
        if write_atomically(&path.on_disk(root), old).is_err() {
            stuck.push(path.as_str());
        }
    }
    let message = if stuck.is_empty() {
        format!("{error}, so nothing was changed")
    } else {
        format!("{error}, and {} could not be put back", stuck.join(", "))
    };
    Err(Error::coded(Code::UnwritableFile, message))
}
