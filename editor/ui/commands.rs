//! Every command, once: the menus, the buttons, the shortcuts and the palette all come from here.

use super::dock::Tab;
use super::icons;
use super::scene::{Side, Tool};
use crate::document::{PRESET_GROUPS, PRESETS};
use crate::play::{Pace, Stride};
use crate::workspace::Workspace;
use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};
use lucide_icons::Icon;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    NewProject,
    OpenProject,
    CloseProject,
    NewScene,
    OpenScene(String),
    CloseScene(String),
    NewScript,
    /// The same, and adds it to the selection.
    AttachNewScript,
    NewFolder,
    Import,
    /// A script, at a line.
    OpenSource(String, Option<u32>),
    CloseScript(String),
    OpenOutside(String),
    ChooseEditor,
    PlaceAsset(String),
    CopyPath(String),
    MoveAsset(String),
    DeleteAsset(String),
    MakePrefab,
    Unpack,
    Save,
    SaveAll,
    Export,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    Rename,
    Group,
    SelectAll,
    ToggleActive,
    Hide,
    Lock,
    /// An index into the presets.
    Add(usize),
    /// The same, under the selected entity.
    AddChild(usize),
    Play,
    Pause,
    Stop,
    Step(Stride),
    ToggleRepeatable,
    ResumeFromHere,
    ReplayWithChanges,
    BackToPresent,
    OpenRecording,
    SaveRecording,
    SaveTrace,
    SaveChromeTrace,
    UseTool(Tool),
    Focus,
    AlignWithView,
    LookFrom(Side),
    Show(Tab),
    Fold,
    Maximize,
    ResetLayout,
    /// By this many tenths; 0 resets it.
    Scale(i8),
    Palette,
}

use Command::*;

/// The presets for the world, or those for the UI, in groups.
pub fn additions(command: fn(usize) -> Command, is_ui: bool) -> Vec<Vec<Command>> {
    let indices: Vec<usize> = (0..PRESETS.len()).filter(|&index| PRESETS[index].is_ui() == is_ui).collect();
    indices
        .chunk_by(|_, next| !PRESET_GROUPS.contains(next))
        .map(|group| group.iter().copied().map(command).collect())
        .collect()
}

/// The menus, in groups.
pub fn menus() -> [(&'static str, Vec<Vec<Command>>); 6] {
    [
        (
            "File",
            vec![
                vec![NewScene, NewScript, Import],
                vec![Save, SaveAll],
                vec![NewProject, OpenProject, CloseProject],
                vec![Show(Tab::Settings), ChooseEditor, Export],
                vec![Quit],
            ],
        ),
        (
            "Edit",
            vec![
                vec![Undo, Redo],
                vec![Cut, Copy, Paste, Duplicate, Delete],
                vec![SelectAll, Rename, Group],
                vec![MakePrefab, Unpack],
                vec![ToggleActive, Hide, Lock],
            ],
        ),
        ("Add", additions(Add, false)),
        ("UI", additions(Add, true)),
        (
            "View",
            vec![
                vec![Palette],
                Tool::ALL.map(UseTool).into(),
                [Focus, AlignWithView].into_iter().chain(Side::ALL.map(LookFrom)).collect(),
                vec![Scale(1), Scale(-1), Scale(0)],
                vec![Fold, Maximize, ResetLayout],
            ],
        ),
        (
            "Run",
            vec![
                vec![Play, Pause, Stop, ToggleRepeatable],
                vec![Step(Stride::Frame), Step(Stride::PhysicsStep), Step(Stride::Callback)],
                vec![ResumeFromHere, ReplayWithChanges, BackToPresent],
                vec![OpenRecording, SaveRecording, SaveTrace, SaveChromeTrace],
            ],
        ),
    ]
}

pub fn all() -> impl Iterator<Item = Command> {
    menus().into_iter().flat_map(|(_, groups)| groups).flatten()
}

impl Command {
    pub fn label(&self) -> String {
        self.describe().0
    }

    pub fn icon(&self) -> Icon {
        self.describe().1
    }

    fn describe(&self) -> (String, Icon) {
        let (label, icon) = match self {
            NewProject => ("New project…", Icon::FolderPlus),
            OpenProject => ("Open project…", Icon::FolderOpen),
            CloseProject => ("Close project", Icon::FolderX),
            NewScene => ("New scene…", Icon::FilePlus),
            OpenScene(path) => return (format!("Open {path}"), Icon::Clapperboard),
            CloseScene(path) => return (format!("Close {path}"), Icon::X),
            NewScript | AttachNewScript => ("New script…", Icon::FileCode),
            NewFolder => ("New folder…", Icon::FolderPlus),
            Import => ("Import…", Icon::Import),
            OpenSource(..) => ("Edit script", Icon::Pencil),
            CloseScript(_) => ("Close this script", Icon::X),
            OpenOutside(_) => ("Open in another program", Icon::ExternalLink),
            ChooseEditor => ("Choose my editor…", Icon::SquareTerminal),
            PlaceAsset(_) => ("Place in the scene", Icon::MapPin),
            CopyPath(_) => ("Copy path", Icon::Copy),
            MoveAsset(_) => ("Rename or move…", Icon::FolderInput),
            DeleteAsset(_) => ("Delete…", Icon::Trash),
            MakePrefab => ("Make prefab", Icon::PackagePlus),
            Unpack => ("Unpack prefab", Icon::PackageOpen),
            Save => ("Save", Icon::Save),
            SaveAll => ("Save all", Icon::SaveAll),
            Export => ("Export game…", Icon::Package),
            Quit => ("Quit", Icon::LogOut),
            Undo => ("Undo", Icon::Undo2),
            Redo => ("Redo", Icon::Redo2),
            Cut => ("Cut", Icon::Scissors),
            Copy => ("Copy", Icon::Copy),
            Paste => ("Paste", Icon::ClipboardPaste),
            Duplicate => ("Duplicate", Icon::CopyPlus),
            Delete => ("Delete", Icon::Trash),
            Rename => ("Rename", Icon::Pencil),
            Group => ("Group", Icon::Group),
            SelectAll => ("Select all", Icon::SquareDashedMousePointer),
            ToggleActive => ("Activate or deactivate", Icon::Power),
            Hide => ("Hide or show", Icon::EyeOff),
            Lock => ("Lock or unlock", Icon::Lock),
            Add(index) | AddChild(index) => {
                let preset = &PRESETS[*index];
                return (
                    format!("Add {}", preset.name.to_lowercase()),
                    icons::of_components((preset.components)().iter()),
                );
            }
            Play => ("Play", Icon::Play),
            Pause => ("Pause", Icon::Pause),
            Stop => ("Stop", Icon::Square),
            Step(Stride::Frame) => ("Step one frame", Icon::SkipForward),
            Step(Stride::PhysicsStep) => ("Step one physics step", Icon::RedoDot),
            Step(Stride::Callback) => ("Step one callback", Icon::ArrowDownToDot),
            ToggleRepeatable => ("Repeatable play", Icon::Repeat),
            ResumeFromHere => ("Resume from here", Icon::StepForward),
            ReplayWithChanges => ("Replay with my changes", Icon::RefreshCw),
            BackToPresent => ("Back to the present", Icon::ArrowRightToLine),
            OpenRecording => ("Open recording…", Icon::FolderOpen),
            SaveRecording => ("Save recording…", Icon::CassetteTape),
            SaveTrace => ("Save trace…", Icon::FileText),
            SaveChromeTrace => ("Save Chrome trace…", Icon::ChartGantt),
            UseTool(Tool::Move) => ("Move tool", Icon::Move),
            UseTool(Tool::Rotate) => ("Rotate tool", Icon::RotateCw),
            UseTool(Tool::Scale) => ("Scale tool", Icon::Scaling),
            Focus => ("Focus on selection", Icon::Focus),
            AlignWithView => ("Align with the view", Icon::ScanEye),
            LookFrom(side) => return (format!("{side:?} view"), Icon::Axis3d),
            Show(Tab::Settings) => ("Project settings", Tab::Settings.icon()),
            Show(tab) => return (format!("Show {}", tab.title()), tab.icon()),
            Fold => ("Fold or unfold bottom panel", Icon::PanelBottom),
            Maximize => ("Maximize or restore panel", Icon::Maximize2),
            ResetLayout => ("Reset layout", Icon::LayoutDashboard),
            Scale(1..) => ("Larger interface", Icon::ZoomIn),
            Scale(0) => ("Usual interface size", Icon::Scan),
            Scale(_) => ("Smaller interface", Icon::ZoomOut),
            Palette => ("Command palette…", Icon::Command),
        };
        (label.to_owned(), icon)
    }

    /// The first is the one that is shown.
    pub fn shortcuts(&self) -> Vec<KeyboardShortcut> {
        const NONE: Modifiers = Modifiers::NONE;
        const CTRL: Modifiers = Modifiers::COMMAND;
        const BOTH: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
        let keys: &[(Modifiers, Key)] = match self {
            NewScene => &[(CTRL, Key::N)],
            OpenProject => &[(CTRL, Key::O)],
            Save => &[(CTRL, Key::S)],
            SaveAll => &[(BOTH, Key::S)],
            Import => &[(CTRL, Key::I)],
            MakePrefab => &[(CTRL, Key::P)],
            Export => &[(CTRL, Key::E)],
            Quit => &[(CTRL, Key::Q)],
            Undo => &[(CTRL, Key::Z)],
            Redo => &[(BOTH, Key::Z), (CTRL, Key::Y)],
            Cut => &[(CTRL, Key::X)],
            Copy => &[(CTRL, Key::C)],
            Paste => &[(CTRL, Key::V)],
            Duplicate => &[(CTRL, Key::D)],
            Delete => &[(NONE, Key::Delete)],
            Rename => &[(NONE, Key::F2)],
            Group => &[(CTRL, Key::G)],
            SelectAll => &[(CTRL, Key::A)],
            Hide => &[(NONE, Key::H)],
            Lock => &[(CTRL, Key::L)],
            Play => &[(NONE, Key::F5)],
            Pause => &[(NONE, Key::F7)],
            Stop => &[(NONE, Key::F8), (Modifiers::SHIFT, Key::F5)],
            Step(Stride::Frame) => &[(NONE, Key::F9)],
            Step(Stride::PhysicsStep) => &[(NONE, Key::F10)],
            Step(Stride::Callback) => &[(NONE, Key::F11)],
            UseTool(Tool::Move) => &[(NONE, Key::W)],
            UseTool(Tool::Rotate) => &[(NONE, Key::E)],
            UseTool(Tool::Scale) => &[(NONE, Key::R)],
            Focus => &[(NONE, Key::F)],
            AlignWithView => &[(BOTH, Key::F)],
            LookFrom(Side::Front) => &[(NONE, Key::Num1)],
            LookFrom(Side::Right) => &[(NONE, Key::Num3)],
            LookFrom(Side::Top) => &[(NONE, Key::Num7)],
            Scale(1..) => &[(CTRL, Key::Plus), (CTRL, Key::Equals)],
            Scale(0) => &[(CTRL, Key::Num0)],
            Scale(_) => &[(CTRL, Key::Minus)],
            Fold => &[(CTRL, Key::J)],
            Maximize => &[(CTRL, Key::M)],
            Palette => &[(CTRL, Key::K), (BOTH, Key::P)],
            _ => &[],
        };
        keys.iter().map(|&(modifiers, key)| KeyboardShortcut::new(modifiers, key)).collect()
    }

    pub fn shortcut_text(&self, ctx: &egui::Context) -> String {
        self.shortcuts().first().map(|shortcut| ctx.format_shortcut(shortcut)).unwrap_or_default()
    }

    /// Whether its key is left to a text box or to the game, when one of those has the keyboard.
    pub fn yields_keyboard(&self) -> bool {
        !matches!(self, Save | SaveAll | Quit | Play | Pause | Stop | Step(_) | Palette | Fold | Maximize | Scale(_))
    }

    pub fn is_enabled(&self, work: &Workspace) -> bool {
        let (has_selection, run) = (work.selection().primary().is_some(), work.run.as_ref());
        let has_frames = run.is_some_and(|run| !run.whole_recording().frames.is_empty());
        let is_steerable = run.is_none_or(|run| !matches!(run.pace, Pace::CatchingUp(_) | Pace::Stopping));
        match self {
            Undo => work.is_editing() && work.next_undo().is_some(),
            Redo => work.is_editing() && work.next_redo().is_some(),
            Cut | Copy | Duplicate | Delete | Group | AddChild(_) | MakePrefab | AttachNewScript => {
                work.is_editing() && has_selection
            }
            Unpack => {
                work.is_editing()
                    && work.selection().primary().and_then(|id| work.document().tree().get(id)?.prefab()).is_some()
            }
            PlaceAsset(_) | MoveAsset(_) | DeleteAsset(_) | Paste | Add(_) | NewScene | OpenScene(_)
            | CloseScene(_) | OpenRecording => work.is_editing(),
            Rename | AlignWithView | ToggleActive | Hide | Lock => has_selection,
            Play => is_steerable && run.is_none_or(|run| run.pace != Pace::Running),
            Pause => is_steerable && work.is_playing(),
            Stop => !work.is_editing(),
            Step(_) => is_steerable,
            ToggleRepeatable => !work.is_playing(),
            ResumeFromHere | BackToPresent => work.is_in_past(),
            ReplayWithChanges | SaveRecording | SaveTrace | SaveChromeTrace => has_frames && is_steerable,
            _ => true,
        }
    }
}
