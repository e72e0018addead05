//! What a path can be asked for, and how the dialog is worded for each purpose.

use crate::project::export::Platform;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    NewProject {
        /// The index of the chosen starting point.
        start: usize,
    },
    OpenSample(&'static str),
    OpenProject,
    NewScene,
    NewScript {
        attaches_to_selection: bool,
    },
    NewFolder,
    Import,
    Move,
    /// Asks for a command line, not a path.
    ScriptEditor,
    Export(Platform),
    OpenRecording,
    SaveRecording,
    SaveTrace,
    SaveChromeTrace,
    SaveAsTest,
}

/// A kind of native file dialog.
#[derive(Clone, Copy)]
pub enum Browse {
    Folder,
    File,
    Recording,
    SaveAs,
}

pub struct Wording {
    pub title: &'static str,
    pub explanation: &'static str,
    pub field_label: &'static str,
    pub accept_label: &'static str,
}

impl Purpose {
    pub fn wording(self) -> Wording {
        let wording =
            |title, explanation, field_label, accept_label| Wording { title, explanation, field_label, accept_label };
        match self {
            Self::NewProject { .. } => {
                wording("New project", "Choose a folder, and what to start with.", "Folder", "Create")
            }
            Self::OpenSample(_) => {
                wording("Open a sample", "You get a copy of your own, in a new folder.", "Folder", "Create")
            }
            Self::OpenProject => {
                wording("Open project", "Choose the folder that holds its project.ron.", "Folder", "Open")
            }
            Self::NewScene => {
                wording("New scene", "Its path inside the project. The file is made when you save.", "File", "Create")
            }
            Self::NewScript { .. } => {
                wording("New script", "Its path inside the project. It begins as a small template.", "File", "Create")
            }
            Self::NewFolder => wording("New folder", "Its path inside the project.", "Folder", "Create"),
            Self::Import => wording(
                "Import",
                "Copies a file or a folder into the folder that Assets shows. At the top, a lone file goes to the folder for its kind. Models bring their textures.",
                "File or folder",
                "Import",
            ),
            Self::Move => wording(
                "Rename or move",
                "Scenes, prefabs, materials and models that use it are updated.",
                "New path",
                "Move",
            ),
            Self::ScriptEditor => wording(
                "Choose my editor",
                "The command that opens scripts, such as code -g {file}:{line}. Leave it empty for the built-in editor.",
                "Command",
                "Use it",
            ),
            Self::Export(Platform::Web) => wording(
                "Export game",
                "Saves your scenes, and writes a page that plays the game on any web host.",
                "Folder",
                "Export",
            ),
            Self::Export(_) => wording(
                "Export game",
                "Saves your scenes, and writes the whole game as one executable.",
                "Folder",
                "Export",
            ),
            Self::OpenRecording => wording(
                "Open recording",
                "It is replayed onto the timeline, and left paused at its end.",
                "File",
                "Open",
            ),
            Self::SaveRecording => wording(
                "Save recording",
                "All that is needed to play this run again, here or with --replay.",
                "File",
                "Write",
            ),
            Self::SaveTrace => {
                wording("Save trace", "One line of JSON for each callback, as --trace writes it.", "File", "Write")
            }
            Self::SaveAsTest => wording(
                "Save as test",
                "A gameplay test that gives this run's input again. Add your own checks at its end.",
                "File",
                "Create",
            ),
            Self::SaveChromeTrace => wording(
                "Save Chrome trace",
                "For Perfetto. Calls have real lengths if Profile was on.",
                "File",
                "Write",
            ),
        }
    }

    /// The buttons that open a native file dialog, from right to left. A path inside the project has none.
    pub fn browse_buttons(self) -> &'static [(&'static str, Browse)] {
        match self {
            Self::NewProject { .. } | Self::OpenSample(_) | Self::OpenProject | Self::Export(_) => {
                &[("Browse…", Browse::Folder)]
            }
            Self::Import => &[("Folder…", Browse::Folder), ("File…", Browse::File)],
            Self::OpenRecording => &[("Browse…", Browse::Recording)],
            Self::SaveRecording | Self::SaveTrace | Self::SaveChromeTrace => &[("Browse…", Browse::SaveAs)],
            Self::NewScene
            | Self::NewScript { .. }
            | Self::NewFolder
            | Self::Move
            | Self::ScriptEditor
            | Self::SaveAsTest => &[],
        }
    }

    pub fn is_inside_project(self) -> bool {
        matches!(self, Self::NewScene | Self::NewScript { .. } | Self::NewFolder | Self::Move | Self::SaveAsTest)
    }

    /// Whether a file that is already at the path is replaced.
    pub fn overwrites(self) -> bool {
        matches!(self, Self::SaveRecording | Self::SaveTrace | Self::SaveChromeTrace)
    }
}
