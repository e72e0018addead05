//! Finding and rewriting the paths that one file has of others.

use super::{AssetKind, folder_of, is_within, join, relative};
use crate::scripts::lexer::{Token, tokens};
use cuelight_runtime::art::relink;
use cuelight_runtime::files::{Files, normalize, write_atomically};
use cuelight_runtime::format::{PROJECT_FILE, Project, Settings, string_literals};
use cuelight_runtime::problem::Problem;
use std::collections::BTreeMap;
use std::path::Path;

/// Old paths of files, and their new ones.
pub type Moves = BTreeMap<String, String>;

/// Gives a path's replacement, if it has one.
pub type Rewrite<'a> = &'a mut dyn FnMut(&str) -> Option<String>;

/// Fields whose text is never a path, however much it looks like one.
pub const PLAIN_FIELDS: [&str; 5] = ["name", "id", "node", "text", "clip"];

pub fn rewrite_ron(text: &str, rewrite: Rewrite) -> String {
    let (mut out, mut done) = (String::new(), 0);
    for (range, literal) in string_literals(text) {
        let key = text[..range.start]
            .trim_end()
            .strip_suffix(':')
            .and_then(|it| it.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next());
        let path = normalize(&literal)
            .ok()
            .filter(|path| path.contains('.') && key.is_none_or(|key| !PLAIN_FIELDS.contains(&key)));
        if let Some(new) = path.and_then(|path| rewrite(&path)) {
            out += &format!("{}{new:?}", &text[done..range.start]);
            done = range.end;
        }
    }
    out + &text[done..]
}

/// A file's new bytes, if any of its references change when it goes to `new_path`.
fn rewritten(files: &Files, path: &str, new_path: &str, rewrite: Rewrite) -> Option<Vec<u8>> {
    match AssetKind::of(path) {
        AssetKind::Scene | AssetKind::Material => {
            let text = files.read_text(path).ok()?;
            let mut new = rewrite_ron(&text, rewrite);
            // A main scene that has the default path is not written.
            if let Some(project) =
                (path == PROJECT_FILE).then(|| Project::parse(files.clone(), new.clone()).ok()).flatten()
                && let Some(main_scene) = rewrite(&project.settings.main_scene)
            {
                new = project.with_settings(&Settings { main_scene, ..project.settings.clone() }).ok()?.text().into();
            }
            (new != text).then(|| new.into_bytes())
        }
        AssetKind::Model => relink(&files.read(path).ok()?, |link| {
            let old = normalize(&join(folder_of(path), link)).ok()?;
            let new = rewrite(&old).or_else(|| (folder_of(path) != folder_of(new_path)).then_some(old))?;
            Some(relative(new_path, &new))
        }),
        _ => None,
    }
}

/// For each path that is named, the files that name it.
pub fn index(files: &Files) -> BTreeMap<String, Vec<String>> {
    let mut users: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for user in files.list() {
        rewritten(files, &user, &user, &mut |path| {
            let known = users.entry(path.to_owned()).or_default();
            known.extend((known.last() != Some(&user)).then(|| user.clone()));
            None
        });
    }
    users
}

/// The strings in scripts that name something at or in `place`, or that lead out of a script there. Only a person can
/// tell what they mean.
pub fn script_strings(files: &Files, place: &str, is_moving: bool) -> Vec<Problem> {
    let mut found = Vec::new();
    for (script, text) in
        files.read_changed(files.list().into_iter().filter(|it| AssetKind::of(it) == AssetKind::Script))
    {
        for (_, range) in tokens(&text).filter(|(token, _)| *token == Token::Text) {
            let string = text[range.clone()].trim_matches(['"', '\'', '`']);
            let is_affected = match normalize(&join(folder_of(&script), string))
                .ok()
                .filter(|_| string.starts_with("./") || string.starts_with("../"))
            {
                Some(module) => {
                    let (is_named, is_inside) =
                        (is_within(&module, place) || module + ".luau" == place, is_within(&script, place));
                    is_named != is_inside && (is_named || is_moving)
                }
                // It may be the first part of a path that the script puts together.
                None => {
                    is_within(string, place) && string.contains(['/', '.'])
                        || string.contains('/')
                            && place.starts_with(string.split('{').next().unwrap_or(string))
                            && !string.starts_with('{')
                }
            };
            let line = text[..range.start].matches('\n').count() as u32 + 1;
            found.extend(is_affected.then(|| Problem::error(&script, &text[range]).at_line(Some(line)).into_warning()));
        }
    }
    found
}

/// Rewrites references in the files that pass `is_included`, and then does `finish`. If anything fails, every file is
/// put back. Gives the files that have changed, by their old paths.
pub fn rewrite_all(
    files: &Files,
    moves: &Moves,
    is_included: impl Fn(&str) -> bool,
    finish: impl FnOnce() -> std::io::Result<()>,
) -> Result<Vec<String>, String> {
    let root = files.root().unwrap_or(Path::new("."));
    let mut written: Vec<(String, Vec<u8>)> = Vec::new();
    let write = |path: String| {
        let Some(new) = rewritten(files, &path, moves.get(&path).unwrap_or(&path), &mut |old| moves.get(old).cloned())
        else {
            return Ok(());
        };
        let old = files.read(&path).map_err(|error| error.to_string())?;
        write_atomically(&root.join(&path), &new).map_err(|error| format!("`{path}` cannot be written: {error}"))?;
        written.push((path, old));
        Ok(())
    };
    let outcome = files
        .list()
        .into_iter()
        .filter(|path| is_included(path))
        .try_for_each(write)
        .and_then(|()| finish().map_err(|error| error.to_string()));
    let Err(error) = outcome else { return Ok(written.into_iter().map(|it| it.0).collect()) };
    let stuck: Vec<&str> = written
        .iter()
        .filter(|(path, old)| write_atomically(&root.join(path), old).is_err())
        .map(|it| &*it.0)
        .collect();
    Err(if stuck.is_empty() {
        format!("{error}, so nothing was changed")
    } else {
        format!("{error}, and {} could not be put back", stuck.join(", "))
    })
}
