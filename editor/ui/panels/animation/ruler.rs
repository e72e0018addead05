//! The scale of seconds, with the playhead, and zooming and panning along it.

use super::{Scope, seconds};
use crate::documents::clip::tidy_time;
use crate::ui::kit::drag::zoom_gesture;
use crate::ui::kit::{theme, widgets};
use cuelight_runtime::assets::clip::MAX_TIME;
use eframe::egui::accesskit::Role;
use eframe::egui::{Align2, PointerButton, Rangef, Rect, Response, Sense, Ui, Vec2, pos2, vec2};

/// Maps seconds, or a curve's values, to points of the window.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub from: f64,
    pub to: f64,
    /// Where `from` and `to` are. For values, the first is the greater.
    pub ends: [f32; 2],
}

impl Axis {
    fn points_per_unit(self) -> f64 {
        let length = f64::from(self.ends[1] - self.ends[0]);
        length.abs().max(1.0).copysign(length) / (self.to - self.from)
    }

    pub fn point(self, value: f64) -> f32 {
        (f64::from(self.ends[0]) + (value - self.from) * self.points_per_unit()).clamp(-1e5, 1e5) as f32
    }

    pub fn value(self, point: f32) -> f64 {
        self.from + f64::from(point - self.ends[0]) / self.points_per_unit()
    }

    /// Round values that are at least `spacing` points apart.
    pub fn ticks(self, spacing: f64) -> impl Iterator<Item = f64> {
        let least = spacing / self.points_per_unit().abs();
        let power = 10f64.powf(least.log10().floor());
        let step =
            [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= least).unwrap_or(power * 10.0);
        ((self.from / step).floor() as i64..=(self.to / step).floor() as i64)
            .take(200)
            .map(move |index| index as f64 * step)
    }
}

/// The step that dragged times keep to, as a number of steps in a second. With 0, they keep to none.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Snap(u32);

impl Default for Snap {
    fn default() -> Self {
        Self(30)
    }
}

impl Snap {
    pub const ALL: [Self; 5] = [Self(0), Self(60), Self(30), Self(10), Self(4)];

    pub fn label(self) -> &'static str {
        match self.0 {
            60 => "Snap 1/60 s",
            30 => "Snap 1/30 s",
            10 => "Snap 0.1 s",
            4 => "Snap 0.25 s",
            _ => "No snap",
        }
    }

    /// Holding Ctrl turns snapping off, or on.
    pub fn unless_inverted(self, ui: &Ui) -> Self {
        match self {
            _ if !ui.input(|input| input.modifiers.command) => self,
            Self(0) => Self::default(),
            _ => Self(0),
        }
    }

    pub fn apply(self, time: f64) -> f64 {
        let rate = if self.0 == 0 { 1000.0 } else { f64::from(self.0) };
        tidy_time((time * rate).round() / rate)
    }
}

/// The stretch of time that is in view.
pub(super) struct TimeView {
    from: f64,
    to: f64,
}

impl Default for TimeView {
    fn default() -> Self {
        Self::fitting(0.0)
    }
}

impl TimeView {
    /// An empty clip gets a few seconds to put keys in.
    pub fn fitting(length: f64) -> Self {
        let span = if length > 0.0 { length * 1.1 + 0.4 } else { 3.2 };
        Self { from: span * -0.04, to: span }
    }

    pub fn axis(&self, across: Rangef) -> Axis {
        Axis { from: self.from, to: self.to, ends: [across.min, across.max] }
    }

    pub fn navigate(&mut self, ui: &Ui, axis: Axis, ruler: &Response, chart: &Response) {
        let mut pan = pan_of(ui, chart).x;
        if chart.contains_pointer() || ruler.contains_pointer() {
            pan += ui.input(|input| input.smooth_scroll_delta.x);
        }
        let mut span = self.to - self.from;
        let mut from = axis.value(axis.ends[0] - pan);
        if let Some((factor, anchor)) = zoom_gesture(ui, ruler, true).or(zoom_gesture(ui, chart, false)) {
            let zoomed = (span / factor).clamp(0.02, MAX_TIME * 1.2);
            from += (span - zoomed) * anchor;
            span = zoomed;
        }
        self.from = from.clamp(span * -0.25, MAX_TIME);
        self.to = self.from + span;
    }
}

/// How far the chart is being dragged with the middle button, or with Alt.
pub(super) fn pan_of(ui: &Ui, chart: &Response) -> Vec2 {
    let is_panning = chart.dragged_by(PointerButton::Middle) || ui.input(|input| input.modifiers.alt);
    if is_panning { chart.drag_delta() } else { Vec2::ZERO }
}

/// Shows the ruler. Pressing or dragging on it moves the playhead.
pub(super) fn show(ui: &Ui, scope: &mut Scope, rect: Rect, axis: Axis, snap: Snap) -> Response {
    let response = ui.interact(rect, ui.make_persistent_id("ruler"), Sense::CLICK | Sense::DRAG);
    widgets::name(&response, Role::Canvas, "Clip ruler");
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 0, if scope.session.is_recording() { theme::RECORDING_BAR } else { theme::BAR });
    let playhead = axis.point(scope.session.time());
    for time in axis.ticks(64.0).filter(|&time| time >= 0.0) {
        let x = axis.point(time);
        painter.vline(x, rect.center().y..=rect.bottom(), (1.0, theme::FAINT));
        if !(x - 22.0..x + 44.0).contains(&playhead) {
            let at = pos2(x + 4.0, rect.center().y);
            painter.text(at, Align2::LEFT_CENTER, seconds(time), theme::small(), theme::SUBDUED);
        }
    }
    if let Some(pointer) = response.interact_pointer_pos() {
        scope.scrub(snap.apply(axis.value(pointer.x)));
        return response;
    }
    response.on_hover_text_at_pointer("Drag to preview. Scroll to zoom.")
}

/// Lines at round times, and a lighter ground for as long as the clip lasts.
pub(super) fn paint_grid(ui: &Ui, scope: &Scope, chart: Rect, axis: Axis) {
    let painter = ui.painter_at(chart);
    let lasting = Rect::from_x_y_ranges(axis.point(0.0)..=axis.point(scope.open.file.length), chart.y_range());
    painter.rect_filled(lasting, 0, theme::BAR);
    for time in axis.ticks(64.0).filter(|&time| time >= 0.0) {
        painter.vline(axis.point(time), chart.y_range(), (1.0, theme::SEPARATOR));
    }
}

pub(super) fn paint_playhead(ui: &Ui, scope: &Scope, ruler: Rect, chart: Rect, axis: Axis) {
    let painter = ui.painter_at(ruler.union(chart));
    let (line, fill) = match scope.session {
        session if session.is_recording() => (theme::ERROR, theme::RECORDING),
        session if session.is_previewing() => (theme::ACCENT_TEXT, theme::ACCENT),
        _ => (theme::FAINT, theme::PRESSED),
    };
    let x = axis.point(scope.session.time());
    let text = seconds(scope.session.time());
    let size = vec2(widgets::text_width(ui, &text, theme::small()) + 12.0, 16.0);
    painter.vline(x, ruler.center().y..=chart.bottom(), (1.0, line));
    painter.rect_filled(Rect::from_center_size(pos2(x, ruler.center().y), size), theme::RADIUS, fill);
    painter.text(pos2(x, ruler.center().y), Align2::CENTER_CENTER, text, theme::small(), theme::STRONG);
}
