//! Values as rows that unfold.

use crate::base::Selection;
use crate::play::Run;
use crate::play::travel::{Query, Root};
use crate::ui::commands::{Queue, Tab, WindowCommand};
use crate::ui::kit::theme::{self, PADDING};
use crate::ui::kit::widgets::{self, paint_text, text_width};
use crate::ui::shared::values;
use cuelight_runtime::engine::debug::Variable;
use eframe::egui::accesskit::Role;
use eframe::egui::{Color32, CursorIcon, Rect, Response, Sense, Ui};
use rustc_hash::FxHashSet;

/// The values that have been unfolded or folded from how they start out. They stay so from stop to stop.
pub(super) type Toggled = FxHashSet<(Root, Vec<String>)>;

pub(super) struct Tree<'a> {
    pub run: &'a Run,
    pub queue: &'a mut Queue,
    pub toggled: &'a mut Toggled,
}

/// A row with a name and the words after it. Returns the row, whether its arrow was clicked, and the words' place.
fn row(
    ui: &mut Ui,
    name: &str,
    text: &str,
    color: Color32,
    depth: usize,
    is_open: Option<bool>,
) -> (Response, bool, Rect) {
    let row = widgets::row(ui, &format!("{name} = {text}"), false, Sense::CLICK);
    let arrow = widgets::disclosure_arrow(ui, &row, depth, is_open, name);
    let room = row.rect.with_min_x(arrow.right + 2.0).with_max_x(row.rect.right() - PADDING - 14.0);
    let name_end = paint_text(ui, room.with_max_x(room.left() + room.width() * 0.6), name, theme::code(), theme::TEXT);
    let words = room.with_min_x(name_end + 10.0);
    let end = paint_text(ui, words, text, theme::code(), color);
    let is_cut_short = row.hovered() && text_width(ui, text, theme::code()) > words.width();
    let row = if is_cut_short { row.on_hover_text(text) } else { row };
    (row, arrow.is_clicked, words.with_max_x(end))
}

impl Tree<'_> {
    /// The value that a query asks for, under a name. Returns the place of its first row.
    pub fn root(&mut self, ui: &mut Ui, name: &str, query: &Query) -> Rect {
        match values::answer(self.run, self.queue, query) {
            Some(Ok(value)) => self.value(ui, name, value, query, 0),
            Some(Err(error)) => {
                let rect = row(ui, name, "", theme::ERROR, 0, None).0.rect;
                widgets::padded(ui, |ui| widgets::prose(ui, error.message(), theme::small(), theme::ERROR));
                rect
            }
            None => row(ui, name, "…", theme::FAINT, 0, None).0.rect,
        }
    }

    pub fn value(&mut self, ui: &mut Ui, name: &str, value: &Variable, query: &Query, depth: usize) -> Rect {
        let key = (query.root.clone(), query.path.clone());
        let starts_open = query.root == Root::Variables && query.path == ["self"];
        let is_open = value.has_children.then(|| starts_open != self.toggled.contains(&key));
        let (row, is_arrow_clicked, words) = row(ui, name, &value.text, values::color_of(value), depth, is_open);
        if let Some(entity) = &value.entity {
            let link =
                ui.interact(words, row.id.with("entity"), Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand);
            widgets::name(&link, Role::Link, &value.text);
            if link.clicked() {
                self.queue.select(Selection::of(entity));
                self.queue.push(WindowCommand::Show(Tab::Hierarchy));
            }
        }
        if (is_arrow_clicked || row.clicked()) && !self.toggled.remove(&key) {
            self.toggled.insert(key);
        }
        if is_open == Some(true) {
            self.children(ui, value, query, depth + 1);
        }
        row.rect
    }

    fn children(&mut self, ui: &mut Ui, value: &Variable, query: &Query, depth: usize) {
        let read =
            if value.children.is_empty() { values::answer(self.run, self.queue, query) } else { Some(Ok(value)) };
        match read {
            Some(Ok(value)) => {
                for child in &value.children {
                    self.value(ui, &child.name, child, &query.child(&child.name), depth);
                }
            }
            Some(Err(error)) => _ = row(ui, "", error.message(), theme::ERROR, depth, None),
            None => _ = row(ui, "", "…", theme::FAINT, depth, None),
        }
    }
}
