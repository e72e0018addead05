//! Finding text in all of the project's scripts and scenes.

use super::Helper;
use crate::play::log::short_place;
use crate::ui::commands::FileCommand;
use crate::ui::kit::format::grouped;
use crate::ui::kit::widgets::{Look, from_left, from_right, icon_button};
use crate::ui::kit::{theme, widgets};
use crate::workspace::Lookup;
use eframe::egui::{self, Key, ScrollArea, Ui};
use lucide_icons::Icon;

#[derive(Default)]
pub(super) struct ProjectSearch {
    /// `None` while the search is closed.
    query: Option<String>,
    wants_keyboard: bool,
    ticket: u64,
    /// The revision of the project's files that was searched.
    revision: u64,
}

impl ProjectSearch {
    /// Selected text within one line becomes the query.
    pub fn open(&mut self, selected: &str) {
        let query = self.query.get_or_insert_default();
        if !selected.is_empty() && !selected.contains('\n') {
            *query = selected.to_owned();
        }
        self.wants_keyboard = true;
    }

    pub fn ui(&mut self, ui: &mut Ui, helper: &mut Helper) {
        if self.query.is_some() {
            let panel = egui::Panel::bottom("project search").resizable(false).exact_size(ui.available_height() * 0.4);
            panel.frame(egui::Frame::new().fill(theme::BAR)).show(ui, |ui| self.contents(ui, helper));
        }
    }

    fn contents(&mut self, ui: &mut Ui, helper: &mut Helper) {
        let Some(query) = &mut self.query else { return };
        let work = helper.work;
        let rect = widgets::toolbar(ui);
        let bar = &mut from_left(ui, rect);
        let field = widgets::search_box(bar, query, Icon::FolderSearch, "Find in scripts and scenes", 240.0);
        let has_opened = std::mem::take(&mut self.wants_keyboard);
        if has_opened {
            widgets::focus_and_select(&field, query);
        }
        if has_opened || field.changed() || self.revision != work.index().revision() {
            self.revision = work.index().revision();
            self.ticket = helper.look_up(|_| Lookup::Text(query.clone()));
        }
        if let Some(matches) = work.script_help().matches.answer_to(self.ticket)
            && !query.is_empty()
        {
            let count = grouped(matches.lines.len() as u64);
            bar.weak(if matches.has_more { format!("The first {count} lines") } else { format!("{count} found") });
            widgets::rows(ui, ScrollArea::vertical().id_salt("matches"), matches.lines.len(), |ui, index| {
                let found = &matches.lines[index];
                let place = format!("{}:{}", short_place(&found.path), found.line);
                if widgets::item(ui, None, &found.excerpt, &place, false).on_hover_text(found.path.as_str()).clicked() {
                    helper.queue.push(FileCommand::OpenSource(found.path.to_string(), Some(found.line)));
                }
            });
        }
        let is_escaped = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape));
        if icon_button(&mut from_right(ui, rect), Icon::X, "Close the search", Look::Plain).clicked() || is_escaped {
            self.query = None;
        }
    }
}
