//! Carries out the Scene view's commands.

use super::ProjectContext;
use crate::ui::commands::ViewCommand;

pub(super) fn perform(project: &mut ProjectContext, command: ViewCommand) {
    let work = &mut *project.work;
    let scene = &mut project.panels.scene;
    match command {
        ViewCommand::UseTool(tool) => scene.tool = tool,
        ViewCommand::Focus => scene.focus(work),
        ViewCommand::Isolate => scene.toggle_isolation(work),
        ViewCommand::AlignWithView => work.set_fields("Align with the view", scene.alignment_edits(work)),
        ViewCommand::LookFrom(side) => scene.look_from(work, side),
    }
}
