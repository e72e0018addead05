//! Prints, warnings and errors.

use super::commands::Command;
use super::queue::Queue;
use super::theme;
use super::widgets::{self, Look, from_left, from_right, grouped};
use crate::console::{Level, Line};
use crate::timeline::file_name;
use crate::workspace::Workspace;
use eframe::egui::{self, Color32, ScrollArea, Ui};
use lucide_icons::Icon;

#[derive(Default)]
pub struct ConsolePanel {
    search: String,
    hidden: Vec<Level>,
    /// The text that is shown in full.
    opened: Option<String>,
}

pub fn look_of(level: Level) -> (Icon, Color32) {
    match level {
        Level::Print => (Icon::MessageSquareText, theme::SUBDUED),
        Level::Warning => (Icon::TriangleAlert, theme::WARNING),
        Level::Error => (Icon::CircleX, theme::ERROR),
    }
}

impl ConsolePanel {
    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let rect = widgets::toolbar(ui);
        let bar = &mut from_left(ui, rect);
        widgets::search_box(bar, &mut self.search, Icon::Search, "Filter messages", 200.0);
        for (level, noun) in [(Level::Print, "Prints"), (Level::Warning, "Warnings"), (Level::Error, "Errors")] {
            let (is_shown, label) =
                (!self.hidden.contains(&level), format!("{noun} {}", grouped(work.console.count(level) as u64)));
            bar.add_space(6.0);
            if widgets::tick_box(bar, Some(is_shown), &label, true).clicked() {
                self.hidden.retain(|&other| other != level);
                self.hidden.extend(is_shown.then_some(level));
            }
        }
        if widgets::icon_button(&mut from_right(ui, rect), Icon::Trash, "Clear the console", Look::Plain).clicked() {
            queue.later(|work| (work.console, work.notice) = Default::default());
        }
        let query = self.search.to_lowercase();
        let passes = |line: &&Line| {
            !self.hidden.contains(&line.level) && (query.is_empty() || line.text.to_lowercase().contains(&query))
        };
        let lines: Vec<&Line> = work.console.lines.iter().filter(passes).collect();
        if lines.is_empty() {
            return widgets::empty_state(ui, Icon::Terminal, "What scripts print, and what goes wrong, appears here.");
        }
        if let Some(text) = self.opened.take().filter(|text| lines.iter().any(|line| line.text == *text)) {
            egui::Panel::bottom("message").resizable(false).frame(egui::Frame::new().fill(theme::BAR)).show(ui, |ui| {
                let label = egui::Label::new(egui::RichText::new(&text).monospace()).selectable(true).wrap();
                ScrollArea::vertical()
                    .max_height(110.0)
                    .auto_shrink([false, true])
                    .show(ui, |ui| widgets::padded(ui, |ui| ui.add(label)));
            });
            self.opened = Some(text);
        }
        widgets::rows(ui, ScrollArea::vertical().stick_to_bottom(true), lines.len(), |ui, index| {
            let line = lines[index];
            let times = if line.count > 1 { format!("{} times, from ", grouped(line.count)) } else { String::new() };
            let remark = line.frame.map(|frame| format!("{times}frame {frame}")).unwrap_or_default();
            let is_open = self.opened.as_ref() == Some(&line.text);
            let place =
                line.place.as_ref().map(|(file, number)| format!("{}:{number}", file_name(file))).unwrap_or_default();
            let (row, is_followed) =
                widgets::linked_item(ui, Some(look_of(line.level)), &line.text, &remark, &place, is_open);
            if let Some((file, number)) = line.place.clone().filter(|_| is_followed || row.double_clicked() && is_open)
            {
                queue.commands.push(Command::OpenSource(file, Some(number)));
            } else if row.clicked() {
                self.opened = (!is_open).then(|| line.text.clone());
            }
        });
    }
}
