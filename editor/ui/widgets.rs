//! The few widgets that every panel is made of. Each has a name for screen readers and tests.

use super::theme::{self, CONTROL, INDENT, PADDING, RADIUS, ROW};
use eframe::egui::accesskit::Role;
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    self, Align, Align2, Color32, FontId, Key, Layout, Pos2, Rect, Response, RichText, Sense, TextEdit, Ui, UiBuilder,
    WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;

pub fn name(response: &Response, role: Role, label: &str) {
    response.widget_info(|| WidgetInfo::labeled(role, response.enabled(), label));
}

pub fn paint_icon(ui: &Ui, centre: Pos2, icon: Icon, color: Color32) {
    // The font sets its icons a point above the middle of their line.
    ui.painter().text(centre + vec2(0.0, 1.0), Align2::CENTER_CENTER, icon.unicode(), theme::icons(14.0), color);
}

/// One line from the left of `rect`, cut short with an ellipsis. Returns where it ends.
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

/// A row of widgets inside a rectangle that has been allocated already.
pub fn within(ui: &mut Ui, rect: Rect, layout: Layout) -> Ui {
    let mut child = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    child.shrink_clip_rect(rect.expand(1.0));
    child.spacing_mut().item_spacing.x = 4.0;
    child
}

pub fn from_left(ui: &mut Ui, rect: Rect) -> Ui {
    within(ui, rect, Layout::left_to_right(Align::Center))
}

pub fn from_right(ui: &mut Ui, rect: Rect) -> Ui {
    within(ui, rect, Layout::right_to_left(Align::Center))
}

/// Takes the top of a panel, and gives the rectangle for its controls.
pub fn toolbar(ui: &mut Ui) -> Rect {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::TOOLBAR));
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, theme::SEPARATOR));
    rect.shrink2(vec2(6.0, 2.0))
}

pub fn divider(ui: &mut Ui) {
    let (_, rect) = ui.allocate_space(vec2(7.0, 16.0));
    ui.painter().vline(rect.center().x, rect.y_range(), (1.0, theme::PRESSED));
}

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// No fill until it is hovered.
    Plain,
    Filled,
    /// Leads somewhere else.
    Link,
    Primary,
    Toggle(bool),
}

fn paint_button(ui: &Ui, response: &Response, look: Look, label: &str) -> Color32 {
    let is_hot = response.hovered() || response.has_focus();
    let (fill, color) = match look {
        Look::Primary => {
            (if is_hot { theme::ACCENT.lerp_to_gamma(theme::STRONG, 0.12) } else { theme::ACCENT }, theme::STRONG)
        }
        Look::Toggle(true) => (theme::SELECTED, theme::STRONG),
        _ if is_hot => (theme::PRESSED, theme::STRONG),
        Look::Link => (Color32::TRANSPARENT, theme::ACCENT_TEXT),
        Look::Filled => (theme::HOVER, theme::TEXT),
        _ => (Color32::TRANSPARENT, theme::TEXT),
    };
    ui.painter().rect_filled(response.rect, RADIUS, fill);
    match look {
        Look::Toggle(on) => response.widget_info(|| WidgetInfo::selected(Role::Button, response.enabled(), on, label)),
        _ => name(response, Role::Button, label),
    }
    color
}

/// A square button. Its label is its tooltip.
pub fn icon_button(ui: &mut Ui, icon: Icon, label: &str, look: Look) -> Response {
    let response =
        ui.allocate_response(egui::Vec2::splat(ROW.min(ui.max_rect().height().max(CONTROL))), Sense::click());
    paint_icon(ui, response.rect.center(), icon, paint_button(ui, &response, look, label));
    response.on_hover_text(label).on_disabled_hover_text(label)
}

pub fn button(ui: &mut Ui, icon: Option<Icon>, label: &str, look: Look) -> Response {
    let lead = if icon.is_some() { 27.0 } else { 10.0 };
    let size = vec2(lead + text_width(ui, label, theme::body()) + 10.0, ROW.min(ui.max_rect().height().max(CONTROL)));
    let response = ui.allocate_response(size, Sense::click());
    let (rect, color) = (response.rect, paint_button(ui, &response, look, label));
    icon.into_iter().for_each(|icon| paint_icon(ui, rect.left_center() + vec2(15.0, 0.0), icon, color));
    paint_text(ui, rect.with_min_x(rect.left() + lead), label, theme::body(), color);
    response
}

/// `None` is a mix of ticked and unticked.
pub fn tick_box(ui: &mut Ui, is_ticked: Option<bool>, label: &str, shows_label: bool) -> Response {
    let extra = if shows_label { text_width(ui, label, theme::body()) + 8.0 } else { 0.0 };
    let response =
        ui.allocate_response(vec2((16.0 + extra).min(ui.available_width().max(16.0)), CONTROL), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, response.enabled(), is_ticked == Some(true), label));
    let (rect, is_hot) = (response.rect, response.hovered() || response.has_focus());
    let square = Rect::from_center_size(rect.left_center() + vec2(7.0, 0.0), vec2(14.0, 14.0));
    let fill =
        if is_ticked == Some(false) { if is_hot { theme::FAINT } else { theme::PRESSED } } else { theme::ACCENT };
    ui.painter().rect_filled(square, 3, fill);
    if is_ticked != Some(false) {
        let icon = if is_ticked.is_some() { Icon::Check } else { Icon::Minus };
        ui.painter().text(square.center(), Align2::CENTER_CENTER, icon.unicode(), theme::icons(12.0), theme::STRONG);
    }
    paint_text(
        ui,
        rect.with_min_x(rect.left() + 21.0),
        label,
        theme::body(),
        if is_hot { theme::STRONG } else { theme::TEXT },
    );
    response
}

fn line_edit(text: &mut String, width: f32) -> TextEdit<'_> {
    TextEdit::singleline(text).desired_width(width).margin(egui::Margin::symmetric(6, 3)).align(Align2::LEFT_CENTER)
}

/// Text that is used as it is typed.
pub fn search_box(ui: &mut Ui, text: &mut String, icon: Icon, label: &str, width: f32) -> Response {
    let prefix = RichText::new(icon.unicode()).font(theme::icons(12.0)).color(theme::SUBDUED);
    let mut response = ui.add(line_edit(text, width).prefix(prefix).hint_text(label.to_owned())).accessible_name(label);
    if !text.is_empty() {
        let clear = ui.interact(
            response.rect.with_min_x(response.rect.right() - CONTROL).shrink(2.0),
            response.id.with("clear"),
            Sense::CLICK,
        );
        name(&clear, Role::Button, &format!("Clear {label}"));
        ui.painter().rect_filled(clear.rect, RADIUS, theme::RAISED);
        paint_icon(ui, clear.rect.center(), Icon::X, if clear.hovered() { theme::STRONG } else { theme::SUBDUED });
        if clear.clicked() {
            text.clear();
            response.mark_changed();
        }
    }
    response
}

pub fn text_box(ui: &mut Ui, text: &mut String, label: &str, width: f32) -> Response {
    ui.add(line_edit(text, width)).accessible_name(label)
}

/// Gives the new text when Enter or a click elsewhere ends the typing. Escape gives it up.
pub fn text_field(ui: &mut Ui, text: &str, label: &str, hint: &str, width: f32) -> (Response, Option<String>) {
    let id = ui.make_persistent_id(label);
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| text.to_owned());
    let response = ui.add(line_edit(&mut typed, width).id(id).hint_text(hint.to_owned())).accessible_name(label);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let is_done = response.lost_focus() && typed != text && !ui.input(|input| input.key_pressed(Key::Escape));
    (response, is_done.then_some(typed))
}

/// Gives a text box the keyboard, with all its text selected.
pub fn focus_and_select(response: &Response, text: &str) {
    focus_on_part(response, text, 0..text.len());
}

pub fn focus_on_part(response: &Response, text: &str, bytes: std::ops::Range<usize>) {
    response.request_focus();
    let mut state = TextEdit::load_state(&response.ctx, response.id).unwrap_or_default();
    let ends = [bytes.start, bytes.end].map(|it| egui::text::CCursor::new(text[..it].chars().count()));
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
    state.store(&response.ctx, response.id);
}

/// A row of a tree or a list, as wide as its panel.
pub fn row(ui: &mut Ui, label: &str, is_selected: bool, sense: Sense) -> Response {
    let response = ui.allocate_response(vec2(ui.available_width(), ROW), sense);
    response.widget_info(|| WidgetInfo::selected(Role::ListItem, response.enabled(), is_selected, label));
    if is_selected || sense.senses_click() && (response.contains_pointer() || response.has_focus()) {
        ui.painter().rect_filled(response.rect, 0, if is_selected { theme::SELECTED } else { theme::RAISED });
    }
    response
}

/// A row with an icon, its text, and a remark at the right.
pub fn item(ui: &mut Ui, icon: Option<(Icon, Color32)>, text: &str, remark: &str, is_selected: bool) -> Response {
    linked_item(ui, icon, text, remark, "", is_selected).0
}

/// The same with a link at its end. Also returns whether that was clicked.
pub fn linked_item(
    ui: &mut Ui,
    icon: Option<(Icon, Color32)>,
    text: &str,
    remark: &str,
    link: &str,
    is_selected: bool,
) -> (Response, bool) {
    let response = row(ui, text, is_selected, Sense::click());
    let (mut rect, mut is_followed) = (response.rect.shrink2(vec2(PADDING, 0.0)), false);
    if !link.is_empty() {
        let end = rect.with_min_x(rect.right() - (text_width(ui, link, theme::small()) + 1.0).min(rect.width() * 0.4));
        let anchor =
            ui.interact(end, response.id.with("link"), Sense::CLICK).on_hover_cursor(egui::CursorIcon::PointingHand);
        name(&anchor, Role::Link, link);
        paint_text(ui, end, link, theme::small(), if anchor.hovered() { theme::STRONG } else { theme::ACCENT_TEXT });
        (rect.max.x, is_followed) = (end.left() - 12.0, anchor.clicked());
    }
    if let Some((icon, color)) = icon {
        paint_icon(ui, rect.left_center() + vec2(7.0, 0.0), icon, color);
        rect.min.x += 22.0;
    }
    let spare = (rect.width() - text_width(ui, text.lines().next().unwrap_or_default(), theme::body()) - 12.0)
        .max(rect.width() * 0.3);
    let split = rect.right() - text_width(ui, remark, theme::small()).min(spare) - 1.0;
    paint_text(ui, rect.with_min_x(split), remark, theme::small(), theme::SUBDUED);
    paint_text(
        ui,
        rect.with_max_x(split - 6.0),
        text,
        theme::body(),
        if is_selected { theme::STRONG } else { theme::TEXT },
    );
    (response, is_followed)
}

/// The arrow that opens a row of a tree. Returns whether it was clicked, and where the rest of the row begins.
pub fn twisty(ui: &Ui, row: &Response, depth: usize, is_open: Option<bool>, label: &str) -> (bool, f32) {
    let left = row.rect.left() + 4.0 + (depth as f32 * INDENT).min(row.rect.width() * 0.5);
    let rect = Rect::from_x_y_ranges(left..=left + 16.0, row.rect.y_range());
    let clicked = is_open.is_some_and(|is_open| {
        let response = ui.interact(rect, row.id.with("twisty"), Sense::CLICK);
        name(&response, Role::Button, &format!("{} {label}", if is_open { "Collapse" } else { "Expand" }));
        let color = if response.hovered() { theme::STRONG } else { theme::SUBDUED };
        paint_icon(ui, rect.center(), if is_open { Icon::ChevronDown } else { Icon::ChevronRight }, color);
        response.clicked()
    });
    (clicked, rect.right())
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

pub fn padded<T>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> T) -> T {
    let frame = egui::Frame::new().inner_margin(egui::Margin::symmetric(PADDING as i8, 5));
    let inner = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        content(ui)
    };
    frame.show(ui, inner).inner
}

pub fn subdued(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(egui::Label::new(RichText::new(text).color(theme::SUBDUED)).wrap())
}

/// Wrapped text, in which what stands between backticks is set as code.
pub fn prose(ui: &mut Ui, text: &str, font: FontId, color: Color32) {
    let mut job = LayoutJob::default();
    for (index, part) in text.split('`').enumerate() {
        let font_id = if index % 2 == 1 { theme::code() } else { font.clone() };
        job.append(part, 0.0, egui::TextFormat { font_id, color, valign: Align::Center, ..Default::default() });
    }
    ui.add(egui::Label::new(job).wrap());
}

/// Text that is readable over any picture.
pub fn chip(painter: &egui::Painter, corner: Pos2, text: &str) {
    let galley = painter.layout_no_wrap(text.to_owned(), theme::small(), theme::STRONG);
    painter.rect_filled(Rect::from_min_size(corner, galley.size() + vec2(10.0, 6.0)), RADIUS, theme::OVERLAY);
    painter.galley(corner + vec2(5.0, 3.0), galley, theme::STRONG);
}

/// Says why a panel is empty, and what fills it.
pub fn empty_state(ui: &mut Ui, icon: Icon, text: &str) {
    let rect = ui.available_rect_before_wrap();
    let area = Rect::from_center_size(
        rect.center(),
        vec2((rect.width() - 24.0).clamp(20.0, 420.0), 70.0f32.min(rect.height())),
    );
    let mut ui = ui.new_child(UiBuilder::new().max_rect(area).layout(Layout::top_down(Align::Center)));
    let (_, top) = ui.allocate_space(vec2(24.0, 32.0));
    ui.painter().text(top.center_top(), Align2::CENTER_TOP, icon.unicode(), theme::icons(22.0), theme::FAINT);
    subdued(&mut ui, text);
}

/// Rows of one height, of which only the visible ones are laid out.
pub fn rows(ui: &mut Ui, area: egui::ScrollArea, count: usize, mut row: impl FnMut(&mut Ui, usize)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    area.auto_shrink(false)
        .min_scrolled_height(0.0)
        .show_rows(ui, ROW, count, |ui, range| range.for_each(|index| row(ui, index)));
}

/// Such as 12,345.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}

pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `max_slope` and `maxSlope` both give "Max slope".
pub fn sentence_case(name: &str) -> String {
    let name = match name {
        "fov" => "field of view",
        "msaa" => "MSAA",
        name => name,
    };
    let mut text = String::new();
    for (letter, before) in name.chars().zip([' '].into_iter().chain(name.chars())) {
        match letter {
            '_' => text.push(' '),
            _ if text.is_empty() => text.extend(letter.to_uppercase()),
            _ if letter.is_uppercase() && before.is_lowercase() => {
                text.extend([' '].into_iter().chain(letter.to_lowercase()))
            }
            _ => text.push(letter),
        }
    }
    text
}
