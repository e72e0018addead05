//! `project.ron`.

use super::Replacement;
use crate::documents::{Action, Content, DiskFile, Document, Gesture, Saving};
use cuelight_runtime::base::{Error, Problem, ProjectPath, Result};
use cuelight_runtime::files::{PROJECT_FILE, Project, Settings};
use std::sync::Arc;

pub type SettingsDocument = Document<ProjectSettings>;

pub struct ProjectSettings(Arc<Project>);

impl ProjectSettings {
    /// The project, with the settings as they are in the editor.
    pub fn project(&self) -> &Arc<Project> {
        &self.0
    }
}

fn to_error(problem: Problem) -> Error {
    Error::coded(problem.code, problem.message)
}

impl Content for ProjectSettings {
    type Change = Replacement;

    const SAVING: Saving = Saving::AtOnce { is_required: true };

    fn apply(&mut self, change: Replacement) -> Result<Replacement> {
        let text = change.new_text(self.0.text())?;
        self.0 = Arc::new(Project::parse(self.0.files.clone(), text.into()).map_err(to_error)?);
        Ok(change.inverse())
    }

    fn merge(earlier: &mut Replacement, later: Replacement) {
        earlier.merge(later);
    }

    fn parse(&self, _: &ProjectPath, text: String) -> Result<Replacement, Problem> {
        Project::parse(self.0.files.clone(), text.clone())?;
        Ok(Replacement::new(self.0.text(), text))
    }

    fn to_text(&self) -> String {
        self.0.text().to_owned()
    }
}

impl SettingsDocument {
    pub fn of(project: Project) -> Self {
        let path = ProjectPath::new(PROJECT_FILE).unwrap_or_default();
        let file = DiskFile::new(&project.files, path, Some(project.text().to_owned()));
        Self::new(ProjectSettings(Arc::new(project)), file)
    }

    /// Rules about physics layers that no longer exist are dropped.
    pub fn set(&mut self, mut settings: Settings) -> Result {
        let layers: Vec<String> = settings.physics.layer_names().map(str::to_owned).collect();
        settings.physics.ignore.retain(|layer, ignored| {
            ignored.retain(|other| layers.contains(other));
            layers.contains(layer) && !ignored.is_empty()
        });
        if settings == self.project().settings {
            return Ok(());
        }
        let changed = self.project().with_settings(&settings).map_err(to_error)?;
        let change = Replacement::edit(self.project().text(), changed.text().into());
        self.commit(Action::in_gesture("Change settings", Gesture::AssetValue), change)
    }
}
