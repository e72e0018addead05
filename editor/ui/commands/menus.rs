//! The one list of commands. The menu bar shows it, and the shortcuts and the palette are made from it.

use super::{
    AppCommand, BuildCommand, Command, EditCommand, FileCommand, RunCommand, Side, Tab, Tool, ViewCommand,
    WindowCommand,
};
use crate::documents::scene::{PRESET_GROUPS, PRESETS};

/// The commands of a menu, which shows a separator between one group and the next.
pub type Groups = Vec<Vec<Command>>;

/// One group of a menu, from commands of any families.
macro_rules! group {
    ($($command:expr),* $(,)?) => {
        vec![$($crate::ui::commands::Command::from($command)),*]
    };
}
pub(crate) use group;

#[derive(Clone, Copy, PartialEq)]
pub enum PresetKind {
    World,
    Ui,
}

/// A command for each preset of one kind. `command` makes it from the preset's index.
pub fn preset_groups(kind: PresetKind, command: fn(usize) -> EditCommand) -> Groups {
    let wants_ui = kind == PresetKind::Ui;
    let indices: Vec<usize> = (0..PRESETS.len()).filter(|&index| PRESETS[index].is_ui() == wants_ui).collect();
    indices
        .chunk_by(|_, next| !PRESET_GROUPS.contains(next))
        .map(|indices| indices.iter().map(|&index| command(index).into()).collect())
        .collect()
}

fn file_menu() -> Groups {
    use {AppCommand::*, FileCommand::*};
    vec![
        group![NewScene, NewScript, Import],
        group![Save, SaveAll],
        group![NewProject, OpenProject, CloseProject],
        group![WindowCommand::Show(Tab::Settings), ChooseEditor, Export],
        group![Quit],
    ]
}

fn edit_menu() -> Groups {
    use EditCommand::*;
    vec![
        group![Undo, Redo],
        group![Cut, Copy, Paste, Duplicate, Delete],
        group![SelectAll, Rename, Group],
        group![MakePrefab, Unpack],
        group![ToggleActive, ToggleHidden, ToggleLocked],
    ]
}

fn build_menu() -> Groups {
    use BuildCommand::*;
    vec![
        Tool::BUILDING.into_iter().map(ViewCommand::UseTool).map(Command::from).collect(),
        group![TurnLeft, TurnRight, PickPiece, ToggleErasing, RaiseGrid, LowerGrid],
        group![DropToFloor, Replace, UseGridMaterial],
        BuildCommand::alignments().map(Command::from).collect(),
        (0..3).map(Distribute).map(Command::from).collect(),
    ]
}

fn view_menu() -> Groups {
    use {ViewCommand::*, WindowCommand::*};
    vec![
        group![Palette, AppCommand::Shortcuts],
        Tool::TRANSFORMING.into_iter().map(UseTool).map(Command::from).collect(),
        [Focus, Isolate, AlignWithView].into_iter().chain(Side::ALL.map(LookFrom)).map(Command::from).collect(),
        group![ScaleUp, ScaleDown, ResetScale],
        group![Fold, Maximize, ResetLayout],
    ]
}

fn run_menu() -> Groups {
    use RunCommand::*;
    vec![
        group![Play, PlayFromHere, PlayMainScene, PlayInBrowser, Pause, Stop, ToggleRepeatable],
        RunCommand::STEPS.into_iter().chain(RunCommand::LINE_STEPS).map(Command::from).collect(),
        RunCommand::STEPS_BACK.map(Command::from).into(),
        group![ResumeFromHere, ReplayWithChanges, BackToPresent],
        group![OpenRecording, SaveRecording, SaveTrace, SaveChromeTrace],
        group![RunTests, SaveAsTest],
    ]
}

/// Each menu of the menu bar, with its title.
pub fn menus() -> [(&'static str, Groups); 7] {
    [
        ("File", file_menu()),
        ("Edit", edit_menu()),
        ("Add", preset_groups(PresetKind::World, EditCommand::Add)),
        ("UI", preset_groups(PresetKind::Ui, EditCommand::Add)),
        ("Build", build_menu()),
        ("View", view_menu()),
        ("Run", run_menu()),
    ]
}

pub fn in_menus() -> impl Iterator<Item = Command> {
    menus().into_iter().flat_map(|(_, groups)| groups).flatten()
}

/// The commands of the menus, and one to show each panel.
pub fn in_palette() -> Vec<Command> {
    let mut commands: Vec<Command> = in_menus().filter(|command| *command != WindowCommand::Palette.into()).collect();
    for &tab in Tab::ALL {
        let show = WindowCommand::Show(tab).into();
        if !commands.contains(&show) {
            commands.push(show);
        }
    }
    commands
}
