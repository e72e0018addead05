//! New projects: the template, or a copy of a sample.

use cuelight_runtime::format::{PROJECT_FILE, Settings, read_scene, write_scene};
use cuelight_runtime::problem::{Problem, Source};
use cuelight_runtime::script::reference;
use include_dir::{Dir, DirEntry, include_dir};
use std::path::{Path, PathBuf};

static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/template");
static PROJECTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/projects");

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

fn collect(folder: &Dir, base: &Path, files: &mut Vec<(PathBuf, Vec<u8>)>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => collect(inner, base, files),
            DirEntry::File(file) => {
                files.extend(file.path().strip_prefix(base).map(|path| (path.to_owned(), file.contents().to_vec())))
            }
        }
    }
}

pub fn create(folder: &Path, sample: Option<&str>) -> Result<(), Problem> {
    let failed = |message: String| Problem::error(folder.display(), message);
    // A fresh clone has a `.git` and nothing else.
    if std::fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| entry.file_name() != ".git") {
        return Err(failed("this folder is not empty; choose a new or an empty one".into()));
    }
    let mut files = vec![
        (TYPES_FILE.into(), reference::type_definitions().into()),
        (".vscode/settings.json".into(), LSP_SETTINGS.into()),
    ];
    match sample {
        Some(name) => collect(
            PROJECTS.get_dir(name).ok_or_else(|| failed(format!("there is no sample `{name}`")))?,
            Path::new(name),
            &mut files,
        ),
        None => {
            collect(&TEMPLATE, Path::new(""), &mut files);
            let name = std::path::absolute(folder)
                .ok()
                .and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
            let settings = Settings { name: name.unwrap_or(Settings::default().name), ..Settings::default() };
            for (_, bytes) in files.iter_mut().filter(|(path, _)| *path == Path::new(&settings.main_scene)) {
                let mut scene = read_scene(Source::new(&settings.main_scene, String::from_utf8_lossy(bytes)))?;
                scene.add_missing_ids();
                *bytes = write_scene(&scene).into();
            }
            files.push((PROJECT_FILE.into(), settings.to_ron().into()));
        }
    }
    let write = |(path, bytes): &(PathBuf, Vec<u8>)| {
        let file = folder.join(path);
        file.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(file, bytes))
    };
    files
        .iter()
        .try_for_each(write)
        .map_err(|error| failed(format!("cannot make the project: {error}; choose a folder that you can write to")))
}
