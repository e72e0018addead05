//! A project: its files, and the settings in its `project.ron`.

use super::ron::outline::Node;
use super::ron::{comment_lines, read_record};
use super::{Files, Settings};
use crate::base::{Code, Control, Error, Problem, Result, Source, compose_accents};
use crate::schema::FieldType;
use std::path::Path;
use std::sync::Arc;

pub const PROJECT_FILE: &str = "project.ron";
const MAX_LAYERS: usize = 31;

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
        match Files::folder(&folder) {
            Ok(files) if folder.join(PROJECT_FILE).exists() => Self::load(files),
            _ => {
                let remedy = format!("give a folder that has a {PROJECT_FILE}, or make one with `cuelight new`");
                Err(Problem::error(Code::NotAProject, path.display(), format!("there is no project here; {remedy}")))
            }
        }
    }

    pub fn load(files: Files) -> Result<Self, Problem> {
        let text = files.read_text(PROJECT_FILE).map_err(|error| Problem::in_file(PROJECT_FILE, &error))?;
        Self::parse(files, text)
    }

    /// The project with other settings. Its [`Self::text`] keeps the comments of the old one, at the top.
    pub fn with_settings(&self, settings: &Settings) -> Result<Self, Problem> {
        Self::parse(self.files.clone(), comment_lines(self.text()) + &settings.to_ron())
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
        Self { files: self.files.remembering(), ..self.clone() }
    }

    /// Blames an error on the setting that names a scene. A scene that no setting names is blamed on the first line.
    pub fn problem_with_scene(&self, path: &str, error: &Error) -> Problem {
        let setting =
            if self.settings.autoload.iter().any(|it| it.as_str() == path) { "autoload" } else { "main_scene" };
        self.problem_in(&[setting], path, error)
    }

    /// Blames an error on a text in a setting. `setting` is a path of field names.
    pub(crate) fn problem_in(&self, setting: &[&str], text: &str, error: &Error) -> Problem {
        let file = Node::of_file(&self.source.text);
        let setting = setting.iter().try_fold(&file, |node, name| node.field(name));
        self.source.problem(error.code(), setting.and_then(|node| node.find_text(text)).unwrap_or(0), error)
    }

    /// Tells whether `exclude` matches a path, or a folder that it is in.
    pub fn exclusions(&self) -> Result<impl Fn(&str) -> bool + use<>, Problem> {
        let compile = |pattern: &String| {
            let path = compose_accents(pattern.replace('\\', "/"));
            // As in .gitignore, a bare name matches in every folder.
            let anywhere = if path.trim_end_matches('/').contains('/') { "" } else { "**/" };
            let path = format!("{anywhere}{}", path.trim_start_matches("./").trim_matches('/'));
            let glob = globset::GlobBuilder::new(&path).case_insensitive(true).build();
            glob.map(|it| it.compile_matcher()).map_err(|error| {
                let remedy = "write one such as \"drafts\" or \"*.blend\"";
                let message = format!("{pattern:?} is not a pattern ({}); {remedy}", error.kind());
                self.problem_in(&["exclude"], pattern, &Error::coded(Code::InvalidValue, message))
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
        // Patterns bring in a regex engine, which a page would download for nothing.
        #[cfg(not(target_family = "wasm"))]
        self.exclusions().map(drop)?;
        let physics = &self.settings.physics;
        if let Some(extra) = physics.layer_names().nth(MAX_LAYERS + 1) {
            let message = format!("a project can name {MAX_LAYERS} layers; merge some of them");
            return Err(self.problem_in(&["physics", "layers"], extra, &Error::coded(Code::LimitExceeded, message)));
        }
        for name in physics.ignore.iter().flat_map(|(layer, ignored)| std::iter::once(layer).chain(ignored)) {
            physics.layer_bit(name).map_err(|error| self.problem_in(&["physics", "ignore"], name, &error))?;
        }
        let key = &self.settings.recording.key;
        Control::parse(key).map_err(|error| self.problem_in(&["recording", "key"], key, &error))?;
        for (action, controls) in &self.settings.actions {
            for name in controls {
                Control::parse(name).map_err(|error| self.problem_in(&["actions", action], name, &error))?;
            }
        }
        Ok(())
    }
}
