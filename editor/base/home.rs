//! The editor's own folder, with what it remembers between runs. None of it goes into a project.

use super::disk::Trash;
use cuelight_runtime::files::write_atomically;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MAX_RECENT: usize = 8;

#[derive(Clone, Debug)]
pub struct Home(pub PathBuf);

impl Home {
    pub fn of_user() -> Self {
        let usual = || dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("cuelight-editor");
        Self(std::env::var_os("CUELIGHT_HOME").map_or_else(usual, PathBuf::from))
    }

    /// The user's own home goes with the system's trash. Any other keeps a trash of its own, so that an editor which is
    /// given one leaves nothing elsewhere.
    pub fn trash(&self) -> Trash {
        if self.0 == Self::of_user().0 { Trash::System } else { Trash::Folder(self.0.join("trash")) }
    }

    /// A file that is missing or damaged counts as not there: everything kept here can be made again.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        ron::from_str(&std::fs::read_to_string(self.0.join(name)).ok()?).ok()
    }

    /// A failure is ignored, since it costs only a preference.
    pub fn write(&self, name: &str, value: &impl Serialize) {
        if let Ok(text) = ron::to_string(value) {
            _ = write_atomically(&self.0.join(name), text.as_bytes());
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// Recently opened projects, the latest first.
    pub recent: Vec<PathBuf>,
    pub ui_scale: f32,
    /// The command line of the editor for scripts. If it is empty, they open in the built-in editor.
    pub script_editor: String,
    /// The shortcuts that the user has changed, such as "Ctrl+Shift+K", by their commands' labels.
    pub shortcuts: BTreeMap<String, Vec<String>>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { recent: Vec::new(), ui_scale: 1.0, script_editor: String::new(), shortcuts: BTreeMap::new() }
    }
}

impl Preferences {
    pub const FILE: &str = "preferences.ron";

    pub fn remember(&mut self, project: &Path) {
        self.recent.retain(|other| other != project);
        self.recent.insert(0, project.to_owned());
        self.recent.truncate(MAX_RECENT);
    }
}

/// A folder that does not exist yet, to suggest for a new project.
pub fn fresh_project_folder(name: &str) -> PathBuf {
    let base = dirs::document_dir().or_else(dirs::home_dir).unwrap_or_default().join("Cuelight");
    let numbered = (2..).map(|number| base.join(format!("{name}-{number}")));
    std::iter::once(base.join(name)).chain(numbered).find(|folder| !folder.exists()).unwrap_or(base)
}
