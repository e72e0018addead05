//! New projects: the template, or a copy of a sample.

use cuelight_runtime::base::{Code, Problem, Source};
use cuelight_runtime::engine::luau::reference;
use cuelight_runtime::files::{PROJECT_FILE, Settings};
use cuelight_runtime::scene::{read_scene, write_scene};
use include_dir::{Dir, DirEntry, include_dir};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/template");
static PROJECTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/projects");

/// The name and the description of each sample.
pub const SAMPLES: &[(&str, &str)] = &[
    ("coin-run", "A whole game: two levels, an animated hero, menus, music and a best time."),
    ("hello", "A cube turned by a script, and a ball that falls through a trigger."),
    ("callback-order", "A small tree that prints the order in which it enters, is ready and exits."),
    ("playground", "A character, coins, a lift, and boxes to push and drag."),
    ("find-the-bug", "Five planted faults to track down with the timeline."),
];

const TYPES_FILE: &str = "cuelight.d.luau";
const LSP_SETTINGS: &str = r#"{
    "luau-lsp.platform.type": "standard",
    "luau-lsp.sourcemap.enabled": false,
    "luau-lsp.types.definitionFiles": { "@cuelight": "cuelight.d.luau" }
}
"#;

/// The bytes of a new project's files, by their paths in it.
type NewFiles = BTreeMap<PathBuf, Vec<u8>>;

fn collect(folder: &Dir, base: &Path, files: &mut NewFiles) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => collect(inner, base, files),
            DirEntry::File(file) => {
                if let Ok(path) = file.path().strip_prefix(base) {
                    files.insert(path.to_owned(), file.contents().to_vec());
                }
            }
        }
    }
}

pub fn create(folder: &Path, sample: Option<&str>) -> Result<(), Problem> {
    let failed = |code, message: &str| Problem::error(code, folder.display(), message);
    // A fresh clone has a `.git` and nothing else.
    if std::fs::read_dir(folder).is_ok_and(|entries| entries.flatten().any(|entry| entry.file_name() != ".git")) {
        return Err(failed(Code::InvalidArgument, "this folder is not empty; choose a new or an empty one"));
    }
    let mut files = NewFiles::from([
        (TYPES_FILE.into(), reference::type_definitions().into()),
        (".vscode/settings.json".into(), LSP_SETTINGS.into()),
    ]);
    match sample {
        Some(name) => {
            let unknown = || failed(Code::InvalidArgument, &format!("there is no sample `{name}`"));
            collect(PROJECTS.get_dir(name).ok_or_else(unknown)?, Path::new(name), &mut files);
        }
        None => add_template(folder, &mut files)?,
    }
    write_all(folder, &files).map_err(|error| {
        failed(
            Code::UnwritableFile,
            &format!("cannot make the project: {error}; choose a folder that you can write to"),
        )
    })
}

/// The project is named after its folder, and its main scene gets ids of its own.
fn add_template(folder: &Path, files: &mut NewFiles) -> Result<(), Problem> {
    collect(&TEMPLATE, Path::new(""), files);
    let mut settings = Settings::default();
    if let Ok(folder) = std::path::absolute(folder)
        && let Some(name) = folder.file_name()
    {
        settings.name = name.to_string_lossy().into_owned();
    }
    if let Some(bytes) = files.get_mut(Path::new(settings.main_scene.as_str())) {
        let mut scene = read_scene(Source::new(&settings.main_scene, String::from_utf8_lossy(bytes)))?;
        scene.add_missing_ids();
        *bytes = write_scene(&scene).into();
    }
    files.insert(PROJECT_FILE.into(), settings.to_ron().into());
    Ok(())
}

/// The folder is empty, so there is nothing that an atomic write could protect.
fn write_all(folder: &Path, files: &NewFiles) -> io::Result<()> {
    for (path, bytes) in files {
        let file = folder.join(path);
        std::fs::create_dir_all(file.parent().unwrap_or(folder))?;
        std::fs::write(file, bytes)?;
    }
    Ok(())
}
