//! Carries out the commands for laying out a level.

use super::ProjectContext;
use crate::ui::commands::{BuildCommand, Tool};
use crate::ui::panels::scene::arrange;

pub(super) fn perform(project: &mut ProjectContext, command: BuildCommand) {
    let work = &mut *project.work;
    let scene = &mut project.panels.scene;
    match command {
        BuildCommand::TurnLeft | BuildCommand::TurnRight => {
            let quarters = if command == BuildCommand::TurnLeft { 1 } else { -1 };
            if scene.tool == Tool::Paint {
                scene.brush().turn(quarters);
            } else if work.selection().primary().is_some() {
                work.set_fields("Turn", arrange::turn(work, quarters as f32 * 90.0));
            }
        }
        BuildCommand::PickPiece => scene.pick_piece(work),
        BuildCommand::ToggleErasing => {
            let was_erasing = scene.tool == Tool::Paint && scene.brush().is_erasing;
            scene.brush().is_erasing = !was_erasing;
            scene.tool = Tool::Paint;
        }
        BuildCommand::RaiseGrid => scene.brush().raise(1.0),
        BuildCommand::LowerGrid => scene.brush().raise(-1.0),
        BuildCommand::DropToFloor => {
            let edits = arrange::drop_to_floor(work, scene.current_draw_list(work));
            work.set_fields("Drop to floor", edits);
        }
        BuildCommand::Align(axis, extreme) => work.set_fields("Align", arrange::align(work, axis, extreme)),
        BuildCommand::Distribute(axis) => work.set_fields("Distribute", arrange::distribute(work, axis)),
        BuildCommand::Replace => {
            if let Some(path) = work.selected_assets().last().cloned() {
                work.replace_selection(&path);
            }
        }
        BuildCommand::UseGridMaterial => work.actions().use_grid_material(),
    }
}
