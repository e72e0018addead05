//! Dialogs that a command opens, and what is done with their answers.

mod accept_path;
mod confirm;
mod palette;
mod path;
mod purpose;
mod shortcuts;

pub(super) use confirm::DeleteDialog;
pub(super) use path::PathDialog;
pub(super) use purpose::Purpose;

use crate::ui::kit::picker::Search;
use crate::ui::shell::Editor;
use crate::ui::shell::closing::CloseRequest;
use crate::ui::shell::shortcuts::Shortcuts;
use confirm::{DeleteAnswer, SaveAnswer};
use eframe::egui;
use palette::PaletteAnswer;
use path::{NativeDialog, PathAnswer};
use std::ops::ControlFlow::{self, Break, Continue};

pub(super) enum Dialog {
    Path(PathDialog),
    Unsaved(CloseRequest),
    Delete(DeleteDialog),
    Palette(Search),
    Shortcuts(shortcuts::ShortcutsDialog),
}

impl From<PathDialog> for Dialog {
    fn from(dialog: PathDialog) -> Self {
        Self::Path(dialog)
    }
}

impl Editor {
    pub(super) fn show_dialog(&mut self, ctx: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        // Each of these shows its dialog for one frame, and breaks once the dialog is done with.
        let flow = match &mut dialog {
            Dialog::Path(dialog) => self.ask_for_path(ctx, dialog),
            Dialog::Unsaved(request) => self.ask_to_save(ctx, request),
            Dialog::Delete(dialog) => self.ask_to_delete(ctx, dialog),
            Dialog::Palette(search) => self.ask_for_command(ctx, search),
            Dialog::Shortcuts(dialog) => self.edit_shortcuts(ctx, dialog),
        };
        match flow {
            Continue(()) => self.dialog = Some(dialog),
            Break(()) => ctx.request_repaint(),
        }
    }

    fn ask_for_path(&mut self, ctx: &egui::Context, dialog: &mut PathDialog) -> ControlFlow<()> {
        match dialog.show(ctx, &self.tasks) {
            None => return Continue(()),
            Some(PathAnswer::Cancel) => {}
            Some(PathAnswer::Accept) => {
                if let Err(error) = self.accept_path(ctx, dialog) {
                    dialog.reject(error.to_string());
                    return Continue(());
                }
            }
        }
        // A file that is chosen after this must not turn up in the next dialog.
        self.tasks.forget::<NativeDialog>();
        Break(())
    }

    fn ask_to_save(&mut self, ctx: &egui::Context, request: &CloseRequest) -> ControlFlow<()> {
        let Some(work) = &mut self.workspace else { return Break(()) };
        let unsaved = request.unsaved(work);
        let Some(answer) = confirm::ask_to_save(ctx, &unsaved) else { return Continue(()) };
        let may_close = match answer {
            SaveAnswer::Save => work.save(&unsaved),
            SaveAnswer::Discard => true,
            SaveAnswer::Cancel => false,
        };
        if may_close {
            self.close(ctx, request.clone());
        }
        Break(())
    }

    fn ask_to_delete(&mut self, ctx: &egui::Context, dialog: &DeleteDialog) -> ControlFlow<()> {
        let Some(answer) = dialog.show(ctx) else { return Continue(()) };
        if answer == DeleteAnswer::Trash
            && let Some(work) = &mut self.workspace
        {
            for path in &dialog.paths {
                work.actions().delete_asset(path);
            }
        }
        Break(())
    }

    fn edit_shortcuts(&mut self, ctx: &egui::Context, dialog: &mut shortcuts::ShortcutsDialog) -> ControlFlow<()> {
        let mut keymap = self.shortcuts.keymap().clone();
        let flow = dialog.show(ctx, &mut keymap);
        if keymap != *self.shortcuts.keymap() {
            self.user.preferences.shortcuts = keymap.to_saved();
            self.user.save();
            self.shortcuts = Shortcuts::new(keymap);
            ctx.request_repaint();
        }
        flow
    }

    fn ask_for_command(&mut self, ctx: &egui::Context, search: &mut Search) -> ControlFlow<()> {
        let Some(work) = &self.workspace else { return Break(()) };
        let Some(answer) = palette::show(ctx, work, search) else { return Continue(()) };
        if let PaletteAnswer::Chosen(command) = answer {
            self.queue.push(command);
        }
        Break(())
    }
}
