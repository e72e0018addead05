//! The command palette: every enabled command, scene and script, found by typing.

use crate::ui::commands;
use crate::ui::commands::{Command, FileCommand};
use crate::ui::kit::picker::{Choice, NO_MATCH, Search};
use crate::workspace::Workspace;
use eframe::egui::{self, Align2, vec2};
use lucide_icons::Icon;

pub enum PaletteAnswer {
    Chosen(Command),
    Dismissed,
}

pub fn show(ctx: &egui::Context, work: &Workspace, search: &mut Search) -> Option<PaletteAnswer> {
    let scenes = work.catalog().scenes.iter().map(|path| FileCommand::OpenScene(path.to_string()).into());
    let enabled = commands::in_palette().into_iter().chain(scenes).filter(|command| command.is_enabled(work));
    let commands = enabled.map(|command| {
        let spec = command.spec();
        Choice::new(command, &*spec.label).icon(spec.icon).remark(spec.shortcut_text(ctx))
    });
    let scripts = work.catalog().scripts.keys().map(|path| {
        Choice::new(FileCommand::OpenSource(path.to_string(), None).into(), format!("Open {path}")).icon(Icon::FileCode)
    });
    let id = egui::Id::unique("palette");
    let area = egui::Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 90.0));
    let shown = egui::Modal::new(id).area(area).show(ctx, |ui| {
        ui.set_width(460.0);
        let if_empty = format!("{NO_MATCH}\nA command that is greyed out in the menus is not listed.");
        search.show(ui, "Type a command", &if_empty, commands.chain(scripts))
    });
    match shown.inner {
        Some(command) => Some(PaletteAnswer::Chosen(command)),
        None if shown.should_close() => Some(PaletteAnswer::Dismissed),
        None => None,
    }
}
