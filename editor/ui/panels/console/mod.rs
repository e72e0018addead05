//! The Console panel: prints, warnings and errors.

use crate::play::console::{Level, Line};
use crate::play::log::short_place;
use crate::ui::commands::{FileCommand, Queue};
use crate::ui::kit::format::grouped;
use crate::ui::kit::widgets::{Look, from_left, from_right};
use crate::ui::kit::{icons, theme, widgets};
use crate::workspace::Workspace;
use eframe::egui::{self, ScrollArea, Ui};
use lucide_icons::Icon;

#[derive(Default)]
pub struct ConsolePanel {
    search: String,
    hidden_levels: Vec<Level>,
    /// The message that is shown in full under the list.
    expanded: Option<String>,
}

impl ConsolePanel {
    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        self.toolbar(ui, work, queue);
        let query = self.search.to_lowercase();
        let passes = |line: &&Line| {
            !self.hidden_levels.contains(&line.level) && (query.is_empty() || line.text.to_lowercase().contains(&query))
        };
        let lines: Vec<&Line> = work.notices().console().lines().iter().filter(passes).collect();
        if lines.is_empty() {
            return widgets::empty_state(ui, Icon::Terminal, "What scripts print, and what goes wrong, appears here.");
        }
        self.expanded.take_if(|text| lines.iter().all(|line| line.text != *text));
        if let Some(text) = &self.expanded {
            full_message(ui, text);
        }
        widgets::rows(ui, ScrollArea::vertical().stick_to_bottom(true), lines.len(), |ui, index| {
            self.row(ui, queue, lines[index]);
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let rect = widgets::toolbar(ui);
        let bar = &mut from_left(ui, rect.with_max_x(rect.right() - 24.0));
        let is_narrow = rect.width() < 440.0;
        let search_width = (rect.width() - if is_narrow { 190.0 } else { 330.0 }).clamp(60.0, 200.0);
        widgets::search_box(bar, &mut self.search, Icon::Search, "Filter messages", search_width);
        for (level, noun) in [(Level::Print, "Prints"), (Level::Warning, "Warnings"), (Level::Error, "Errors")] {
            let is_shown = !self.hidden_levels.contains(&level);
            let count = grouped(work.notices().console().count(level) as u64);
            let label = format!("{noun} {count}");
            let toggle = if is_narrow {
                let button = widgets::button(bar, Some(icons::of_level(level).0), &count, Look::Toggle(is_shown));
                button.accessible_name(&label).on_hover_text(noun)
            } else {
                bar.add_space(6.0);
                widgets::checkbox(bar, Some(is_shown), &label)
            };
            if toggle.clicked() {
                if is_shown {
                    self.hidden_levels.push(level);
                } else {
                    self.hidden_levels.retain(|&hidden| hidden != level);
                }
            }
        }
        if widgets::icon_button(&mut from_right(ui, rect), Icon::Trash, "Clear the console", Look::Plain).clicked() {
            queue.later(|work| {
                work.notices_mut().console_mut().clear();
                work.notices_mut().clear_status();
            });
        }
    }

    fn row(&mut self, ui: &mut Ui, queue: &mut Queue, line: &Line) {
        let repeats = if line.count > 1 { format!("{} times, from ", grouped(line.count)) } else { String::new() };
        let remark = line.frame.map(|frame| format!("{repeats}frame {frame}")).unwrap_or_default();
        let link =
            line.place.as_ref().map(|(file, number)| format!("{}:{number}", short_place(file))).unwrap_or_default();
        let is_expanded = self.expanded.as_ref() == Some(&line.text);
        let item = widgets::linked_item(ui, Some(icons::of_level(line.level)), &line.text, &remark, &link, is_expanded);
        let wants_source = item.is_link_clicked || item.row.double_clicked() && is_expanded;
        if wants_source && let Some((file, number)) = &line.place {
            queue.push(FileCommand::OpenSource(file.clone(), Some(*number)));
        } else if item.row.clicked() {
            self.expanded = if is_expanded { None } else { Some(line.text.clone()) };
        }
    }
}

fn full_message(ui: &mut Ui, text: &str) {
    egui::Panel::bottom("message").resizable(false).frame(egui::Frame::new().fill(theme::BAR)).show(ui, |ui| {
        let label = egui::Label::new(egui::RichText::new(text).monospace()).selectable(true).wrap();
        let area = ScrollArea::vertical().max_height(110.0).auto_shrink([false, true]);
        area.show(ui, |ui| widgets::padded(ui, |ui| ui.add(label)));
    });
}
