//! Carries out the commands on the scene's entities.

use super::ProjectContext;
use crate::base::FieldEdit;
use crate::documents::Direction;
use crate::documents::scene::{Destination, PRESETS, Preset};
use crate::ui::commands::{EditCommand, Tab};
use crate::workspace::Workspace;
use cuelight_runtime::components::Component;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::{Id, Value};
use cuelight_runtime::world::World;
use eframe::egui::ViewportCommand;

pub(super) fn perform(project: &mut ProjectContext, command: EditCommand) {
    let ctx = project.ctx;
    let work = &mut *project.work;
    let selection = work.selection().clone();
    let ids = selection.ids();
    match command {
        EditCommand::Undo => work.take_step(Direction::Undo),
        EditCommand::Redo => work.take_step(Direction::Redo),
        EditCommand::Cut => work.edit(|document| {
            ctx.copy_text(document.copy(ids)?);
            document.delete(ids)
        }),
        EditCommand::Copy => work.edit(|document| {
            ctx.copy_text(document.copy(ids)?);
            Ok(())
        }),
        // The clipboard's text comes back as an event in a later frame.
        EditCommand::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
        EditCommand::Duplicate => work.edit(|document| document.duplicate(ids)),
        EditCommand::Delete => work.edit(|document| document.delete(ids)),
        EditCommand::Rename => {
            project.layout.show(Tab::Hierarchy);
            if let Some(id) = selection.primary() {
                project.panels.hierarchy.start_renaming(id.clone());
            }
        }
        EditCommand::Group => work.edit(|document| document.group(ids)),
        EditCommand::SelectAll if project.panels.assets.has_focus() => {
            work.select_assets(project.panels.assets.listed(work));
        }
        EditCommand::SelectAll => {
            let world = work.world();
            work.select(world.all().map(|key| world[key].id.clone()).collect());
        }
        EditCommand::MakePrefab => work.actions().make_prefab(""),
        EditCommand::Unpack => {
            if let Some(id) = selection.primary() {
                work.edit(|document| document.unpack(id));
            }
        }
        EditCommand::ToggleActive => toggle_active(work, ids),
        EditCommand::ToggleHidden => work.documents_mut().scene_mut().toggle_hidden(ids),
        EditCommand::ToggleLocked => work.documents_mut().scene_mut().toggle_locked(ids),
        EditCommand::Add(index) => {
            let preset = &PRESETS[index];
            // A UI element goes into the selected panel or layout. Anything else goes to the top level.
            let parent = selection.primary().filter(|id| preset.is_ui() && is_ui_container(work.scene().world(), id));
            add(project, preset, parent);
        }
        EditCommand::AddChild(index) => add(project, &PRESETS[index], selection.primary()),
    }
}

/// Activates the entities, or deactivates them if all are active.
fn toggle_active(work: &mut Workspace, ids: &[Id]) {
    let world = work.world();
    let active = ids.iter().filter_map(|id| world.by_id(id)).any(|key| !world[key].is_active());
    let edits = ids.iter().map(|id| FieldEdit::new(id, None, "active", Value::Bool(active)));
    work.set_fields(if active { "Activate" } else { "Deactivate" }, edits.collect());
}

fn is_ui_container(world: &World, id: &Id) -> bool {
    let Some(key) = world.by_id(id) else { return false };
    let mut components = world[key].components().iter().map(|&component| &world[component].data);
    components.any(|data| matches!(data, Component::Panel(_) | Component::Layout(_) | Component::Scroll(_)))
}

fn add(project: &mut ProjectContext, preset: &Preset, parent: Option<&Id>) {
    let world = project.work.scene().world();
    let position = match parent.and_then(|id| world.by_id(id)) {
        Some(parent) => world.world_position(parent),
        None if preset.is_ui() => Vec3::ZERO,
        None => project.panels.scene.position_for(preset),
    };
    if preset.is_ui() {
        project.layout.show(Tab::Game);
    }
    project.work.edit(|document| document.create(preset, &Destination::Under(parent.cloned()), position));
}
