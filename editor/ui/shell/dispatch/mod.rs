//! Carries commands out. Every match on a command here is exhaustive, so one without a handler does not compile.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod build;
mod edit;
mod file;
mod run;
mod view;

use crate::ui::commands::{AppCommand, Command, EditCommand, FileCommand, WindowCommand};
use crate::ui::shell::closing::CloseRequest;
use crate::ui::shell::dialogs::{Dialog, PathDialog, Purpose};
use crate::ui::shell::layout::Layout;
use crate::ui::shell::{Editor, Panels};
use crate::workspace::Workspace;
use eframe::egui;

const SCALE_STEP: f32 = 0.1;

/// What the commands on an open project can reach.
struct ProjectContext<'a> {
    ctx: &'a egui::Context,
    work: &'a mut Workspace,
    panels: &'a mut Panels,
    layout: &'a mut Layout,
    dialog: &'a mut Option<Dialog>,
    /// The command line of the user's own script editor. It is empty for the built-in one.
    script_editor: &'a str,
}

impl ProjectContext<'_> {
    fn ask_for_path(&mut self, purpose: Purpose, suggestion: String) {
        *self.dialog = Some(PathDialog::new(purpose, suggestion).into());
    }

    fn ask_for_path_beside_project(&mut self, purpose: Purpose, suffix: &str) {
        *self.dialog = Some(PathDialog::beside_project(purpose, self.work, suffix).into());
    }
}

impl Editor {
    pub(super) fn perform(&mut self, ctx: &egui::Context, command: Command) {
        if let Some(work) = &mut self.workspace
            && (self.panels.animation.take_command(ctx, work, &command)
                || self.panels.states.take_command(ctx, work, &command))
        {
            return;
        }
        let command = self.redirect_to_assets(command);
        if let Some(work) = &mut self.workspace
            && !command.is_enabled(work)
        {
            return explain_refusal(work, &command);
        }
        match command {
            Command::App(command) => self.perform_app(ctx, command),
            Command::Window(command) => self.perform_window(ctx, command),
            Command::File(command) => self.in_project(ctx, |project| file::perform(project, command)),
            Command::Edit(command) => self.in_project(ctx, |project| edit::perform(project, command)),
            Command::Build(command) => self.in_project(ctx, |project| build::perform(project, command)),
            Command::View(command) => self.in_project(ctx, |project| view::perform(project, command)),
            Command::Run(command) => self.in_project(ctx, |project| run::perform(project, command)),
        }
    }

    /// While the Assets panel has the focus, Delete and Rename mean its selected file.
    fn redirect_to_assets(&self, command: Command) -> Command {
        let selected = self.workspace.as_ref().and_then(|work| work.selected_assets().last());
        match (command, selected.filter(|_| self.panels.assets.has_focus())) {
            (Command::Edit(EditCommand::Delete), Some(path)) => FileCommand::DeleteAsset(path.clone()).into(),
            (Command::Edit(EditCommand::Rename), Some(path)) => FileCommand::MoveAsset(path.clone()).into(),
            (command, _) => command,
        }
    }

    /// Calls `handler` if a project is open.
    fn in_project(&mut self, ctx: &egui::Context, handler: impl FnOnce(&mut ProjectContext)) {
        let Self { workspace: Some(work), panels, layout, dialog, user, .. } = self else { return };
        let script_editor = user.preferences.script_editor.trim();
        handler(&mut ProjectContext { ctx, work, panels, layout, dialog, script_editor });
    }

    fn perform_app(&mut self, ctx: &egui::Context, command: AppCommand) {
        match command {
            AppCommand::NewProject => self.dialog = Some(PathDialog::new_project(None).into()),
            AppCommand::OpenProject => self.dialog = Some(PathDialog::new(Purpose::OpenProject, String::new()).into()),
            AppCommand::CloseProject => self.request_close(ctx, CloseRequest::Project { then_open: None }),
            AppCommand::CloseScene(path) => self.request_close(ctx, CloseRequest::Scene(path)),
            AppCommand::CloseScript(path) => self.request_close(ctx, CloseRequest::Script(path)),
            AppCommand::ChooseEditor => {
                let current = self.user.preferences.script_editor.clone();
                self.dialog = Some(PathDialog::new(Purpose::ScriptEditor, current).into());
            }
            AppCommand::Shortcuts => self.dialog = Some(Dialog::Shortcuts(Default::default())),
            AppCommand::Quit => self.request_close(ctx, CloseRequest::Editor),
        }
    }

    fn perform_window(&mut self, ctx: &egui::Context, command: WindowCommand) {
        let scale = self.user.preferences.ui_scale;
        match command {
            WindowCommand::Show(tab) => self.layout.show(tab),
            WindowCommand::Fold => self.layout.toggle_folded(),
            WindowCommand::Maximize => self.layout.toggle_maximized(ctx.pointer_hover_pos()),
            WindowCommand::ResetLayout => self.layout = Layout::default(),
            WindowCommand::ScaleUp => self.change_scale(ctx, scale + SCALE_STEP),
            WindowCommand::ScaleDown => self.change_scale(ctx, scale - SCALE_STEP),
            WindowCommand::ResetScale => self.change_scale(ctx, 1.0),
            WindowCommand::Palette => {
                self.in_project(ctx, |project| *project.dialog = Some(Dialog::Palette(Default::default())));
            }
        }
    }

    fn change_scale(&mut self, ctx: &egui::Context, scale: f32) {
        self.user.set_ui_scale(ctx, scale);
        self.save_user_settings();
    }
}

/// Tells the user why one of the usual editing keys does nothing during Play.
fn explain_refusal(work: &mut Workspace, command: &Command) {
    use EditCommand::{Delete, Duplicate, Redo, Undo};
    let label = command.spec().label;
    let text = if work.is_editing() {
        return;
    } else if matches!(command, Command::Edit(Duplicate | Delete)) {
        format!("{label} works on the scene, so press Stop first. Stop lets you choose which edits from Play to keep.")
    } else if !matches!(command, Command::Edit(Undo | Redo)) {
        return;
    } else if work.is_in_past() {
        format!("{label} does not work in an earlier frame. Choose Resume from here, or Back to the present.")
    } else {
        format!("This run has no edit to {}. For the scene's own, press Stop first.", label.to_lowercase())
    };
    work.notices_mut().tell(text);
}
