//! Rows, toolbars and headings that other widgets are placed in.

use super::{name, paint_icon, paint_text};
use crate::ui::kit::theme;
use crate::ui::kit::theme::PADDING;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Align, Layout, Rect, Response, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

fn row_within(ui: &mut Ui, rect: Rect, layout: Layout) -> Ui {
    let mut child = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    child.shrink_clip_rect(rect.expand(1.0));
    child.spacing_mut().item_spacing.x = 4.0;
    child
}

/// A row of widgets that fills an already allocated rectangle from the left.
pub fn from_left(ui: &mut Ui, rect: Rect) -> Ui {
    row_within(ui, rect, Layout::left_to_right(Align::Center))
}

/// A row of widgets that fills an already allocated rectangle from the right.
pub fn from_right(ui: &mut Ui, rect: Rect) -> Ui {
    row_within(ui, rect, Layout::right_to_left(Align::Center))
}

/// A column of widgets in one part of a panel.
pub fn pane(ui: &mut Ui, rect: Rect, name: &str) -> Ui {
    let mut child = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect).layout(Layout::top_down(Align::Min)));
    child.shrink_clip_rect(rect);
    child
}

/// Allocates a toolbar at the top of a panel, and returns the rectangle for its controls.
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

pub fn padded<T>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> T) -> T {
    let frame = egui::Frame::new().inner_margin(egui::Margin::symmetric(PADDING as i8, 5));
    let inner = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        content(ui)
    };
    frame.show(ui, inner).inner
}

/// The place for a button at the right end of a section's heading.
pub struct Section {
    pub button: Ui,
}

/// A heading across the panel.
pub fn section(ui: &mut Ui, icon: Icon, title: &str) -> Section {
    ui.add_space(6.0);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 26.0));
    ui.add_space(4.0);
    ui.painter().rect_filled(rect, 0, theme::BAR);
    paint_icon(ui, rect.left_center() + vec2(PADDING + 7.0, 0.0), icon, theme::TEXT);
    let title_rect = rect.with_min_x(rect.left() + PADDING + 21.0).with_max_x(rect.right() - 50.0);
    paint_text(ui, title_rect, title, theme::bold(12.0), theme::STRONG);
    Section { button: from_right(ui, rect.shrink(3.0)) }
}

pub struct FoldingSection {
    /// The whole heading. A click on it asks to fold or unfold the section.
    pub heading: Response,
    /// The place for controls, which fills from the right.
    pub controls: Ui,
}

/// A heading across the panel, with an arrow that shows whether what is under it is folded away.
pub fn folding_section(ui: &mut Ui, icon: Icon, title: &str, is_folded: bool, controls_width: f32) -> FoldingSection {
    ui.add_space(6.0);
    let heading = ui.allocate_response(vec2(ui.available_width(), 26.0), Sense::click());
    name(&heading, Role::Button, &format!("{} {title}", if is_folded { "Unfold" } else { "Fold" }));
    ui.add_space(if is_folded { -5.0 } else { 4.0 });
    let rect = heading.rect;
    let is_highlighted = super::is_highlighted(&heading);
    ui.painter().rect_filled(rect, 0, if is_highlighted { theme::RAISED } else { theme::BAR });
    let arrow = if is_folded { Icon::ChevronRight } else { Icon::ChevronDown };
    paint_icon(ui, rect.left_center() + vec2(12.0, 0.0), arrow, theme::SUBDUED);
    paint_icon(ui, rect.left_center() + vec2(30.0, 0.0), icon, theme::TEXT);
    let title_rect = rect.with_min_x(rect.left() + 44.0).with_max_x(rect.right() - controls_width - 6.0);
    paint_text(ui, title_rect, title, theme::bold(12.0), theme::STRONG);
    FoldingSection { heading, controls: from_right(ui, rect.shrink(3.0)) }
}
