//! Turning keys into commands, and carrying commands out.

use super::Editor;
use super::commands::{self, Command};
use super::dialogs::{Dialog, Leaving};
use super::dock::{Layout, Tab};
use super::path_dialog::Purpose;
use crate::assets::AssetKind;
use crate::document::{Destination, PRESETS};
use crate::field_edit::FieldEdit;
use crate::outside;
use crate::play::Pace;
use crate::workspace::Workspace;
use cuelight_runtime::components::Component;
use cuelight_runtime::schema::{Id, Value};
use eframe::egui::{self, Event, ViewportCommand};
use rustc_hash::FxHashSet;

/// Adds the entities to a set, or takes them out if all are in it.
fn toggle_all(set: &mut FxHashSet<Id>, ids: &[Id]) {
    if ids.iter().all(|id| set.contains(id)) {
        ids.iter().for_each(|id| _ = set.remove(id));
    } else {
        set.extend(ids.iter().cloned());
    }
}

impl Editor {
    pub(super) fn read_shortcuts(&mut self, ctx: &egui::Context) {
        if self.dialog.is_some() || ctx.memory(|memory| memory.top_modal_layer().is_some()) {
            return;
        }
        // A command waits while the typing before it arrives, and again while that is committed.
        let is_still_typing = self.panels.script.has_keyboard(ctx) && self.panels.script.is_catching_up();
        if !self.held.is_empty() && !is_still_typing {
            if !self.panels.script.has_keyboard(ctx) {
                ctx.memory_mut(|memory| memory.stop_text_input());
            }
            self.deferred.append(&mut self.held);
        }
        let is_typing = ctx.text_edit_focused();
        let is_taken = is_typing
            || egui::Popup::is_any_open(ctx)
            || self.panels.game.has_keyboard()
            || ctx.input(|input| input.pointer.any_down());
        let offered = commands::all().filter(|command| !(is_taken && command.yields_keyboard()));
        let mut keys: Vec<_> =
            offered.flat_map(|it| it.shortcuts().into_iter().map(move |key| (key, it.clone()))).collect();
        // egui lets Ctrl+Z match Ctrl+Shift+Z, so the longer ones go first.
        keys.sort_by_key(|(key, _)| !key.modifiers.shift);
        for (_, command) in keys.into_iter().filter(|(key, _)| ctx.input_mut(|input| input.consume_shortcut(key))) {
            if is_typing {
                self.held.push(command);
            } else {
                self.queue.commands.push(command);
            }
        }
        for event in ctx.input(|input| input.events.clone()).into_iter().filter(|_| !is_taken) {
            match event {
                Event::Copy => self.queue.commands.push(Command::Copy),
                Event::Cut => self.queue.commands.push(Command::Cut),
                Event::Paste(text) => self.queue.edit(move |document| document.paste(&text)),
                _ => {}
            }
        }
    }

    pub(super) fn perform(&mut self, ctx: &egui::Context, command: Command) {
        let command = match (command, self.panels.assets.in_focus()) {
            (Command::Delete, Some(path)) => Command::DeleteAsset(path),
            (Command::Rename, Some(path)) => Command::MoveAsset(path),
            (command, _) => command,
        };
        if let Some(work) = self.workspace.as_mut().filter(|work| !command.is_enabled(work)) {
            if !work.is_editing()
                && matches!(command, Command::Undo | Command::Redo | Command::Duplicate | Command::Delete)
            {
                work.tell(format!(
                    "{} works on the scene, so press Stop first. Stop lets you choose which edits from Play to keep.",
                    command.label()
                ));
            }
            return;
        }
        match command {
            Command::NewProject => self.dialog = Some(Dialog::new_project(None)),
            Command::OpenProject => self.dialog = Some(Dialog::path(Purpose::OpenProject, String::new())),
            Command::CloseProject => self.leave(ctx, Leaving::Project(None)),
            Command::CloseScene(path) => self.leave(ctx, Leaving::Scene(path)),
            Command::CloseScript(path) => self.leave(ctx, Leaving::Script(path)),
            Command::ChooseEditor => {
                self.dialog = Some(Dialog::path(Purpose::Editor, self.preferences.script_editor.clone()))
            }
            Command::Quit => self.leave(ctx, Leaving::Editor),
            Command::ResetLayout => self.layout = Layout::default(),
            Command::Fold => self.layout.toggle_folded(),
            Command::Maximize => self.layout.toggle_maximized(ctx.pointer_hover_pos()),
            Command::Show(tab) => self.layout.show(tab),
            Command::Scale(tenths) => {
                let scale = if tenths == 0 { 1.0 } else { self.preferences.ui_scale + f32::from(tenths) / 10.0 };
                self.set_ui_scale(ctx, scale);
                self.remember();
            }
            _ => {
                if let Some(mut work) = self.workspace.take() {
                    self.perform_in(ctx, &mut work, command);
                    self.workspace = Some(work);
                }
            }
        }
    }

    fn perform_in(&mut self, ctx: &egui::Context, work: &mut Workspace, command: Command) {
        let selection = work.selection().clone();
        let (ids, scene) = (selection.ids(), &mut self.panels.scene);
        let mut ask = |purpose: Purpose| self.dialog = Some(Dialog::path(purpose, purpose.suggestion(work)));
        match command {
            Command::NewScene => ask(Purpose::NewScene),
            Command::Export => ask(Purpose::Export(crate::export::Target::HOST)),
            Command::OpenRecording => ask(Purpose::OpenRecording),
            Command::SaveRecording => ask(Purpose::SaveRecording),
            Command::SaveTrace => ask(Purpose::SaveTrace),
            Command::SaveChromeTrace => ask(Purpose::SaveChromeTrace),
            Command::Palette => self.dialog = Some(Dialog::Palette(Default::default())),
            Command::OpenScene(path) => {
                work.open_scene(&path);
                self.layout.show(Tab::Scene);
            }
            Command::Save => _ = work.save(work.current) && work.save_scripts(),
            Command::MakePrefab => work.make_prefab(""),
            Command::Unpack => selection.primary().into_iter().for_each(|id| work.edit(|document| document.unpack(id))),
            Command::SaveAll => _ = work.save_all(),
            Command::Undo => work.undo(),
            Command::Redo => work.redo(),
            Command::Copy | Command::Cut => work.edit(|document| {
                ctx.copy_text(document.copy(ids)?);
                if command == Command::Cut { document.delete(ids) } else { Ok(()) }
            }),
            Command::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::Duplicate => work.edit(|document| document.duplicate(ids)),
            Command::Delete => work.edit(|document| document.delete(ids)),
            Command::Group => work.edit(|document| document.group(ids)),
            Command::Rename => {
                self.layout.show(Tab::Hierarchy);
                self.panels.hierarchy.rename(selection.primary().cloned());
            }
            Command::SelectAll => {
                let world = &work.stage().world;
                work.select(world.all().map(|key| world[key].id.clone()).collect());
            }
            Command::ToggleActive => {
                let world = &work.stage().world;
                let active = ids.iter().filter_map(|id| world.by_id(id)).any(|key| !world[key].is_active());
                let edits = ids.iter().map(|id| FieldEdit::new(id, None, "active", Value::Bool(active)));
                work.set_fields(if active { "Activate" } else { "Deactivate" }, edits.collect());
            }
            Command::Hide => toggle_all(&mut work.document_mut().hidden, ids),
            Command::Lock => toggle_all(&mut work.document_mut().locked, ids),
            Command::Add(index) | Command::AddChild(index) => {
                let world = work.document().world();
                // A UI element goes into the panel or the layout that is selected.
                let is_ui = PRESETS[index].is_ui();
                let holds_ui = |id: &Id| {
                    world.by_id(id).is_some_and(|key| {
                        world[key].components().iter().any(|&it| {
                            matches!(world[it].data, Component::Panel(_) | Component::Layout(_) | Component::Scroll(_))
                        })
                    })
                };
                let parent =
                    selection.primary().filter(|id| matches!(command, Command::AddChild(_)) || is_ui && holds_ui(id));
                let inside = parent.and_then(|id| world.by_id(id)).map(|key| world.world_position(key));
                let position =
                    inside.unwrap_or_else(|| if is_ui { Default::default() } else { scene.place_for(&PRESETS[index]) });
                if is_ui {
                    self.layout.show(Tab::Game);
                }
                work.edit(|document| document.create(&PRESETS[index], &Destination::Under(parent.cloned()), position));
            }
            Command::UseTool(tool) => scene.tool = tool,
            Command::Focus => scene.focus(work),
            Command::AlignWithView => work.set_fields("Align with the view", scene.alignment(work)),
            Command::LookFrom(side) => scene.look_from(work, side),
            _ => self.use_files(ctx, work, command),
        }
    }

    fn use_files(&mut self, ctx: &egui::Context, work: &mut Workspace, command: Command) {
        let editor = |path: &str| {
            if AssetKind::of(path) == AssetKind::Script { self.preferences.script_editor.trim() } else { "" }
        };
        let name = work
            .selection()
            .primary()
            .and_then(|id| work.stage().world.by_id(id))
            .map_or("new script", |key| &work.stage().world[key].name);
        match command {
            Command::NewScript => {
                self.dialog =
                    Some(Dialog::path(Purpose::NewScript(false), work.free_path("scripts", "new script", "luau")))
            }
            Command::AttachNewScript => {
                self.dialog = Some(Dialog::path(Purpose::NewScript(true), work.free_path("scripts", name, "luau")))
            }
            Command::NewFolder => {
                self.dialog = Some(Dialog::path(
                    Purpose::NewFolder,
                    crate::assets::join(&self.panels.assets.folder, "new-folder"),
                ))
            }
            Command::Import => self.dialog = Some(Dialog::path(Purpose::Import, String::new())),
            Command::MoveAsset(path) => self.dialog = Some(Dialog::path(Purpose::Move, path)),
            Command::DeleteAsset(path) => self.dialog = Some(Dialog::delete(work, path)),
            Command::CopyPath(path) => ctx.copy_text(path),
            Command::PlaceAsset(path) => {
                work.document_mut().end_gesture();
                super::scene::stand(work, &path, self.panels.scene.middle());
                self.layout.show(Tab::Scene);
            }
            Command::OpenSource(path, _) if work.catalog.scenes.contains(&path) => {
                self.queue.commands.push(Command::OpenScene(path))
            }
            Command::OpenSource(path, _)
                if let Err(error) = work.project.files.read_text(&path)
                    && work.scripts.iter().all(|it| it.path != path) =>
            {
                work.refuse(error)
            }
            Command::OpenSource(path, line)
                if AssetKind::of(&path) == AssetKind::Script && editor(&path).is_empty() =>
            {
                work.open_script(&path);
                self.panels.script.go_to(line);
                self.layout.show(Tab::Script);
            }
            Command::OpenSource(path, line) => {
                outside::open(editor(&path), &work.root().join(&path), line).unwrap_or_else(|error| work.refuse(error))
            }
            Command::OpenOutside(path) => {
                work.save_scripts();
                outside::open(editor(&path), &work.root().join(&path), None).unwrap_or_else(|error| work.refuse(error));
            }
            _ => self.steer(work, command),
        }
    }

    fn steer(&mut self, work: &mut Workspace, command: Command) {
        let pace = work.run.as_ref().map_or(Pace::Ended, |run| run.pace);
        match (&command, pace) {
            (Command::Play, Pace::Ended) => work.play(),
            (Command::Play, _) | (Command::Pause, Pace::Paused) => work.set_pace(Pace::Running),
            (Command::Pause, _) => work.set_pace(Pace::Paused),
            (Command::Stop, _) => work.run.iter_mut().for_each(|run| run.stop()),
            (Command::Step(stride), _) => work.step(*stride),
            (Command::ToggleRepeatable, _) => work.is_repeatable ^= true,
            (Command::ResumeFromHere, _) => work.resume_from_playhead(),
            (Command::ReplayWithChanges, _) => work.replay_with_changes(),
            (Command::BackToPresent, _) => work.run.iter_mut().for_each(|run| run.return_to_present()),
            _ => {}
        }
        if command == Command::Play && work.is_playing() {
            if pace == Pace::Ended {
                self.layout.show(Tab::Game);
            }
            self.panels.game.take_keyboard();
        }
    }
}
