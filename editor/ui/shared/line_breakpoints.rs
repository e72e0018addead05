//! Showing and editing a breakpoint on a line.

use crate::play::LineBreakpoint;
use crate::play::debugger::HitCount;
use crate::play::log::short_place;
use crate::ui::commands::Queue;
use crate::ui::kit::picker::{self, Choice, picker};
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use eframe::egui::{Color32, Painter, Pos2, Response, Shape, Stroke, Ui, vec2};
use lucide_icons::Icon;

/// Such as `gun.luau:40`.
pub fn place_of(point: &LineBreakpoint) -> String {
    format!("{}:{}", short_place(&point.path), point.line)
}

/// Adds a breakpoint, in place of any on its line.
pub fn set(queue: &mut Queue, point: LineBreakpoint) {
    queue.later(|work| work.session_mut().debug_settings_mut().set_line(point));
}

pub fn remove(queue: &mut Queue, point: &LineBreakpoint) {
    let path = point.path.clone();
    let line = point.line;
    queue.later(move |work| work.session_mut().debug_settings_mut().remove_line(&path, line));
}

/// A disc for a breakpoint and a diamond for a log point. One with limits has a bar, and one that is off is hollow.
pub fn paint_marker(painter: &Painter, centre: Pos2, point: &LineBreakpoint) {
    let color = if point.is_log_point() { theme::MARK_SIGNAL } else { theme::ERROR };
    let fill = if point.enabled { color } else { Color32::TRANSPARENT };
    if point.is_log_point() {
        let corners = [vec2(0.0, -5.0), vec2(5.0, 0.0), vec2(0.0, 5.0), vec2(-5.0, 0.0)].map(|offset| centre + offset);
        painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.0, color)));
    } else {
        painter.circle(centre, 4.5, fill, (1.0, color));
    }
    if point.has_limits() && point.enabled {
        painter.hline(centre.x - 2.5..=centre.x + 2.5, centre.y, (1.5, theme::PANEL));
    }
}

/// The boxes that can be given the keyboard.
pub struct Boxes {
    pub condition: Response,
    pub message: Response,
}

/// Fills the rest of a row with a breakpoint's condition, hit count, entity and log message.
pub fn fields(ui: &mut Ui, work: &Workspace, queue: &mut Queue, point: &LineBreakpoint) -> Boxes {
    let place = place_of(point);
    let room = (ui.available_width() - 16.0).max(200.0);
    let mut changed = point.clone();
    let text_field = |ui: &mut Ui, text: &mut String, name: &str, tip: &str, share: f32| {
        let field = widgets::text_field(ui, text, &format!("{name} of {place}"), name, room * share);
        if let Some(committed) = field.committed {
            *text = committed.trim().to_owned();
        }
        field.response.on_hover_text(tip)
    };
    let condition =
        text_field(ui, &mut changed.condition, "Condition", "Only when this is true, such as self.ammo < 0", 0.3);
    let tip = "Only the 5th time that the line runs, from then on, or every 5th time: 5, >=5 or %5";
    text_field(ui, &mut changed.hits, "Hit count", tip, 0.14);

    let world = work.world();
    let name_of = |id| world.by_id(id).map_or(id, |key| &*world[key].name);
    let entities = || [Choice::new(None, "Any entity").icon(Icon::Asterisk)].into_iter().chain(picker::entities(world));
    let chosen =
        ui.push_id(&place, |ui| picker(ui, "Any entity", point.entity.as_deref().map(name_of), room * 0.2, entities));
    if let Some(entity) = chosen.inner {
        changed.entity = entity;
    }
    let tip = "Logs this and does not stop, such as left={self.ammo}. It works on a run that is over, too.";
    let message = text_field(ui, &mut changed.message, "Log message", tip, 0.36);
    match HitCount::parse(&changed.hits) {
        _ if changed == *point => {}
        Ok(_) => set(queue, changed),
        Err(error) => queue.later(|work| work.notices_mut().refuse(error)),
    }
    Boxes { condition, message }
}
