//! New projects: a starting point, or a copy of a sample.

use cuelight_runtime::base::{Code, Problem, Source};
use cuelight_runtime::engine::luau::reference;
use cuelight_runtime::files::{Files, PROJECT_FILE, Project, Quality, RenderSettings, Settings};
use cuelight_runtime::scene::{read_scene, write_scene};
use include_dir::{Dir, DirEntry, include_dir};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/template");
static STARTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/starts");
static PROJECTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/projects");

/// What a new project can begin with, besides a sample.
pub struct StartingPoint {
    /// Its name on the command line, and that of its folder in `assets/starts`.
    pub name: &'static str,
    pub title: &'static str,
    pub about: &'static str,
}

/// The first is the template, which a project gets if it asks for no other.
pub const STARTING_POINTS: [StartingPoint; 4] = [
    StartingPoint { name: "empty", title: "Empty", about: "A camera, a sun, a floor and a turning cube." },
    StartingPoint {
        name: "third-person",
        title: "Third person",
        about: "A player that runs and jumps, an orbiting camera, coins and a moving platform.",
    },
    StartingPoint {
        name: "first-person",
        title: "First person",
        about: "A player that looks with the mouse, runs and jumps, coins and a moving platform.",
    },
    StartingPoint {
        name: "top-down",
        title: "Top down",
        about: "A player that is seen from above, a following camera, coins and a patrolling hazard.",
    },
];

/// The name and the description of each sample.
pub const SAMPLES: &[(&str, &str)] = &[
    ("coin-run", "A whole game: two levels, an animated hero, menus, music and a best time."),
    ("vault", "A whole game with no script: a menu, a fly-in, a key, a door, a platform and an ending."),
    ("hello", "A cube turned by a script, and a ball that falls through a trigger."),
    ("callback-order", "A small tree that prints the order in which it enters, is ready and exits."),
    ("playground", "A character, coins, a lift, and boxes to push and drag."),
    ("find-the-bug", "Seven planted faults to track down with the timeline and the debugger."),
    ("showroom", "Lamps with shadows, glass, and four shaders: water, toon, dissolve and a vignette."),
];

/// The folder of `STARTS` that has the files which all its starting points share.
const COMMON: &str = "common";
const TYPES_FILE: &str = "cuelight.d.luau";
const LSP_SETTINGS: &str = r#"{
    "luau-lsp.platform.type": "standard",
    "luau-lsp.sourcemap.enabled": false,
    "luau-lsp.types.definitionFiles": { "@cuelight": "cuelight.d.luau" }
}
"#;

const GIT_ATTRIBUTES: &str = r#"# Merges scenes field by field, once this has been run in the clone:
#   git config merge.cuelight.driver "cuelight merge %O %A %B --name %P"
*.ron merge=cuelight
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

/// `name` is that of a sample or of a starting point.
pub fn create(folder: &Path, name: Option<&str>) -> Result<(), Problem> {
    let failed = |code, message: &str| Problem::error(code, folder.display(), message);
    // A fresh clone has a `.git` and nothing else.
    if std::fs::read_dir(folder).is_ok_and(|entries| entries.flatten().any(|entry| entry.file_name() != ".git")) {
        return Err(failed(Code::InvalidArgument, "this folder is not empty; choose a new or an empty one"));
    }
    let mut files = NewFiles::from([
        (TYPES_FILE.into(), reference::type_definitions().into()),
        (".vscode/settings.json".into(), LSP_SETTINGS.into()),
        (".gitattributes".into(), GIT_ATTRIBUTES.into()),
    ]);
    let name = name.unwrap_or(STARTING_POINTS[0].name);
    if name == STARTING_POINTS[0].name {
        collect(&TEMPLATE, Path::new(""), &mut files);
        let render = RenderSettings {
            quality: Quality::Auto,
            lamp_shadows: 4,
            simplify_meshes: true,
            anisotropy: 8,
            model_glass: true,
            ..Default::default()
        };
        personalise(folder, Settings { render, ..Settings::default() }, &mut files)?;
    } else if let Some(start) = STARTS.get_dir(name) {
        for part in STARTS.get_dir(COMMON).into_iter().chain([start]) {
            collect(part, part.path(), &mut files);
        }
        let pack = files.iter().map(|(path, bytes)| (path.to_string_lossy().into_owned(), bytes.clone())).collect();
        personalise(folder, Project::load(Files::Packed(Arc::new(pack)))?.settings, &mut files)?;
    } else {
        let unknown = || failed(Code::InvalidArgument, &format!("there is no sample `{name}`"));
        collect(PROJECTS.get_dir(name).ok_or_else(unknown)?, Path::new(name), &mut files);
    }
    write_all(folder, &files).map_err(|error| {
        failed(
            Code::UnwritableFile,
            &format!("cannot make the project: {error}; choose a folder that you can write to"),
        )
    })
}

/// The project is named after its folder, and its main scene gets ids of its own.
fn personalise(folder: &Path, mut settings: Settings, files: &mut NewFiles) -> Result<(), Problem> {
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
