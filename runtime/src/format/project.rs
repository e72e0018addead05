use super::{read_record, write_record};
use crate::components::DEFAULT_LAYER;
use crate::files::Files;
use crate::input::Control;
use crate::problem::{Error, Place, Problem, Result, Source, suggest};
use crate::schema::{FieldType, Record, record};
use glam::Vec3;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub const PROJECT_FILE: &str = "project.ron";
const MAX_LAYERS: usize = 31;

record! {
    PhysicsSettings {
        /// Fixed steps in a second of game time.
        steps_per_second: u32 = 60, range(1.0, 1000.0);
        /// Metres a second, each second.
        gravity: Vec3 = Vec3::new(0.0, -9.81, 0.0);
        /// Names for colliders and meshes to use besides "Default".
        layers: Vec<String> = Vec::new();
        /// For each layer, the layers that it neither hits nor triggers.
        ignore: BTreeMap<String, Vec<String>> = BTreeMap::new();
    }
}

record! {
    WindowSettings {
        /// In pixels.
        width: u32 = 1280, range(1.0, 8192.0);
        /// In pixels.
        height: u32 = 720, range(1.0, 8192.0);
        /// Waits for the display before showing each frame.
        vsync: bool = true;
    }
}

record! {
    RenderSettings {
        /// Samples a pixel: 1 turns smoothing off, and anything more gives 4.
        msaa: u32 = 4, range(1.0, 16.0);
    }
}

record! {
    /// What `project.ron` holds.
    Settings {
        /// The window's title, and the name of the exported game.
        name: String = "Untitled".to_owned();
        /// The scene that the game starts in.
        main_scene: String = "scenes/main.ron".to_owned(), path("ron");
        /// The simulation.
        physics: PhysicsSettings = PhysicsSettings::default();
        /// The game's window.
        window: WindowSettings = WindowSettings::default();
        /// Drawing.
        render: RenderSettings = RenderSettings::default();
        /// For the game's UI and labels. Letters that it lacks come from the built-in font.
        font: String = String::new(), path(crate::art::font::EXTENSIONS);
        /// Names for groups of sounds that have a volume of their own.
        buses: Vec<String> = Vec::new();
        /// For each action, the keys and buttons that perform it.
        actions: BTreeMap<String, Vec<String>> = BTreeMap::new();
        /// Prefabs that load before the first scene and last until the game ends.
        autoload: Vec<String> = Vec::new();
        /// Files and folders to leave out of the exported game, such as drafts or *.blend.
        exclude: Vec<String> = Vec::new();
    }
}

impl WindowSettings {
    pub fn size(&self) -> glam::Vec2 {
        glam::Vec2::new(self.width as f32, self.height as f32)
    }
}

impl Settings {
    pub fn bus_names(&self) -> impl Iterator<Item = &str> {
        [crate::audio::MASTER_BUS].into_iter().chain(self.buses.iter().map(String::as_str))
    }

    pub fn check_bus(&self, name: &str) -> Result {
        let unknown =
            || Error(format!("there is no bus `{name}` in {PROJECT_FILE}; {}", suggest(name, self.bus_names())));
        self.bus_names().find(|it| *it == name).map(drop).ok_or_else(unknown)
    }

    /// The layers and buses that a component names and the project lacks.
    pub fn faults_of(&self, component: &crate::components::Component) -> Vec<Error> {
        let bus = if let crate::components::Component::AudioSource(it) = component {
            self.check_bus(&it.bus).err()
        } else {
            None
        };
        component.layers().iter().filter_map(|it| self.physics.layer_bit(it).err()).chain(bus).collect()
    }

    pub fn to_ron(&self) -> String {
        write_record("Project", Self::schema(), &self.values())
    }

    /// Where the game keeps its saved game and its log.
    pub fn data_folder(&self) -> Option<std::path::PathBuf> {
        Some(dirs::data_dir()?.join("cuelight").join(self.file_name()))
    }

    /// The name, as a file can have it on every system.
    pub fn file_name(&self) -> String {
        let words = self.name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let name = words.collect::<Vec<_>>().join("-");
        match name.to_lowercase().as_bytes() {
            b"" => "game".to_owned(),
            // Windows keeps these for devices.
            b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9'] => {
                name + "-game"
            }
            _ => name.chars().take(60).collect(),
        }
    }
}

impl PhysicsSettings {
    pub fn layer_names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(DEFAULT_LAYER)
            .chain(self.layers.iter().map(String::as_str).filter(|&name| name != DEFAULT_LAYER))
    }

    pub fn layer_bit(&self, name: &str) -> Result<u32> {
        let index = self.layer_names().position(|layer| layer == name).ok_or_else(|| {
            let remedy = suggest(name, self.layer_names());
            Error(format!("there is no layer `{name}` in the physics settings of {PROJECT_FILE}; {remedy}"))
        })?;
        Ok(1 << index)
    }

    /// The layers that a layer touches.
    pub fn layer_mask(&self, name: &str) -> u32 {
        let ignores = |a: &str, b: &str| self.ignore.get(a).is_some_and(|list| list.iter().any(|layer| layer == b));
        let touched =
            self.layer_names().enumerate().filter(|(_, other)| !ignores(name, other) && !ignores(other, name));
        touched.map(|(index, _)| 1 << index).sum()
    }
}

#[derive(Clone, Debug)]
pub struct Project {
    pub files: Files,
    pub settings: Settings,
    source: Arc<Source>,
}

impl Project {
    /// Opens a project's folder, or its `project.ron`.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let folder = match path.parent() {
            Some(parent) if path.ends_with(PROJECT_FILE) => Path::new(".").join(parent),
            _ => path.to_owned(),
        };
        let files = Files::folder(&folder).ok().filter(|_| folder.join(PROJECT_FILE).exists()).ok_or_else(|| {
            let message = format!(
                "there is no project here; give a folder that has a {PROJECT_FILE}, or make one with `cuelight new`"
            );
            Problem::error(path.display(), message)
        })?;
        Self::load(files)
    }

    pub fn load(files: Files) -> Result<Self, Problem> {
        let text = files.read_text(PROJECT_FILE).map_err(|error| Problem::error(PROJECT_FILE, error))?;
        Self::parse(files, text)
    }

    /// The project with other settings. Its [`Self::text`] keeps the comments of the old one, at the top.
    pub fn with_settings(&self, settings: &Settings) -> Result<Self, Problem> {
        Self::parse(self.files.clone(), super::comment_lines(self.text()) + &settings.to_ron())
    }

    /// What `project.ron` holds.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn parse(files: Files, text: String) -> Result<Self, Problem> {
        let source = Source::new(PROJECT_FILE, text);
        let settings = Settings::from_value(read_record(&source, "Project", Settings::schema())?).unwrap_or_default();
        let project = Self { files, settings, source };
        project.check()?;
        Ok(project)
    }

    /// The project, with each file staying as it is when it is first read.
    pub fn remembering(&self) -> Self {
        Self { files: Files::Remembering(Arc::new((self.files.clone(), Default::default()))), ..self.clone() }
    }

    /// A problem with a name or a path that `project.ron` gives.
    pub fn problem_with(&self, word: &str, message: impl std::fmt::Display) -> Problem {
        Place { source: self.source.clone(), offset: 0 }.problem_at(&format!("{word:?}"), message)
    }

    /// Tells whether `exclude` matches a path, or a folder that it is in.
    pub fn exclusions(&self) -> Result<impl Fn(&str) -> bool + use<>, Problem> {
        let compile = |pattern: &String| {
            let path = pattern.replace('\\', "/");
            // As in .gitignore, a bare name matches in every folder.
            let anywhere = if path.trim_end_matches('/').contains('/') { "" } else { "**/" };
            let path = format!("{anywhere}{}", path.trim_start_matches("./").trim_matches('/'));
            let glob = globset::GlobBuilder::new(&path).case_insensitive(true).build();
            glob.map(|it| it.compile_matcher()).map_err(|error| {
                self.problem_with(
                    pattern,
                    format!(
                        "{pattern:?} is not a pattern ({}); write one such as \"drafts\" or \"*.blend\"",
                        error.kind()
                    ),
                )
            })
        };
        let patterns =
            self.settings.exclude.iter().filter(|it| !it.is_empty()).map(compile).collect::<Result<Vec<_>, _>>()?;
        Ok(move |path: &str| {
            path != PROJECT_FILE
                && Path::new(path).ancestors().any(|it| patterns.iter().any(|pattern| pattern.is_match(it)))
        })
    }

    fn check(&self) -> Result<(), Problem> {
        self.exclusions().map(drop)?;
        let physics = &self.settings.physics;
        if let Some(extra) = physics.layer_names().nth(MAX_LAYERS + 1) {
            return Err(self.problem_with(extra, format!("a project can name {MAX_LAYERS} layers; merge some of them")));
        }
        for name in physics.ignore.iter().flat_map(|(layer, ignored)| std::iter::once(layer).chain(ignored)) {
            physics.layer_bit(name).map_err(|error| self.problem_with(name, error))?;
        }
        for name in self.settings.actions.values().flatten() {
            Control::parse(name).map_err(|error| self.problem_with(name, error))?;
        }
        Ok(())
    }
}
