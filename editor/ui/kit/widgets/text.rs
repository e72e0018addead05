//! Text and icons that are only read.

use super::padded;
use crate::ui::kit::theme;
use crate::ui::kit::theme::RADIUS;
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    self, Align, Align2, Color32, FontId, Label, Layout, Pos2, Rect, Response, RichText, Ui, UiBuilder, pos2, vec2,
};
use lucide_icons::Icon;

pub fn paint_icon(ui: &Ui, centre: Pos2, icon: Icon, color: Color32) {
    // The font sets its icons a point above the middle of their line.
    ui.painter().text(centre + vec2(0.0, 1.0), Align2::CENTER_CENTER, icon.unicode(), theme::icons(14.0), color);
}

/// Paints the first line of `text` from the left of `rect`, cut short with an ellipsis. Returns the x where it ends.
pub fn paint_text(ui: &Ui, rect: Rect, text: &str, font: FontId, color: Color32) -> f32 {
    if rect.width() < 10.0 {
        return rect.left();
    }
    let line = text.lines().next().unwrap_or_default();
    let mut job =
        LayoutJob::simple_singleline(line[..line.floor_char_boundary(600)].replace('\t', "    "), font, color);
    job.wrap = TextWrapping::truncate_at_width(rect.width());
    let galley = ui.painter().layout_job(job);
    let size = galley.size();
    ui.painter().galley(pos2(rect.left(), rect.center().y - size.y / 2.0), galley, color);
    rect.left() + size.x
}

pub fn text_width(ui: &Ui, text: &str, font: FontId) -> f32 {
    ui.painter().layout_no_wrap(text.to_owned(), font, theme::TEXT).size().x
}

/// Wrapped text with an icon, such as a warning.
pub fn callout(ui: &mut Ui, icon: Icon, color: Color32, text: &str) {
    padded(ui, |ui| {
        ui.horizontal_top(|ui| {
            let (_, rect) = ui.allocate_space(vec2(14.0, 15.0));
            paint_icon(ui, rect.center(), icon, color);
            prose(ui, text, theme::body(), color);
        })
    });
}

pub fn subdued(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(Label::new(RichText::new(text).color(theme::SUBDUED)).wrap())
}

/// Wrapped text. Parts between backticks are shown in the code font.
pub fn prose(ui: &mut Ui, text: &str, font: FontId, color: Color32) {
    let mut job = LayoutJob::default();
    for (index, part) in text.split('`').enumerate() {
        let font_id = if index % 2 == 1 { theme::code() } else { font.clone() };
        job.append(part, 0.0, egui::TextFormat { font_id, color, valign: Align::Center, ..Default::default() });
    }
    ui.add(Label::new(job).wrap());
}

/// Text on a dark background, so that it is readable over any picture.
pub fn chip(painter: &egui::Painter, corner: Pos2, text: &str) {
    let galley = painter.layout_no_wrap(text.to_owned(), theme::small(), theme::STRONG);
    painter.rect_filled(Rect::from_min_size(corner, galley.size() + vec2(10.0, 6.0)), RADIUS, theme::OVERLAY);
    painter.galley(corner + vec2(5.0, 3.0), galley, theme::STRONG);
}

/// The icon and the sentence in the middle of an empty panel, which tell the user how to fill it.
pub fn empty_state(ui: &mut Ui, icon: Icon, text: &str) {
    let rect = ui.available_rect_before_wrap();
    let size = vec2((rect.width() - 24.0).clamp(20.0, 420.0), rect.height().min(70.0));
    let area = Rect::from_center_size(rect.center(), size);
    let mut ui = ui.new_child(UiBuilder::new().max_rect(area).layout(Layout::top_down(Align::Center)));
    let (_, top) = ui.allocate_space(vec2(24.0, 32.0));
    ui.painter().text(top.center_top(), Align2::CENTER_TOP, icon.unicode(), theme::icons(22.0), theme::FAINT);
    subdued(&mut ui, text);
}
