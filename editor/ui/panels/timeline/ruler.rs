//! The scale of frames, with the playhead.

use super::{Scope, edit_marks};
use crate::play::Divergence;
use crate::play::Run;
use crate::play::log::Log;
use crate::ui::kit::format::grouped;
use crate::ui::kit::widgets::{Look, icon_button};
use crate::ui::kit::{theme, widgets};
use eframe::egui::accesskit::Role;
use eframe::egui::{Align2, Rangef, Rect, Response, Sense, Ui, pos2, vec2};
use lucide_icons::Icon;

/// Maps time, measured in frames, to an x in the window.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub from: f64,
    pub to: f64,
    pub across: Rangef,
}

impl Axis {
    pub fn x(&self, time: f64) -> f32 {
        let x = f64::from(self.across.min) + (time - self.from) / (self.to - self.from) * f64::from(self.across.span());
        x.clamp(-1e5, 1e5) as f32
    }

    pub fn time(&self, x: f32) -> f64 {
        self.from + f64::from((x - self.across.min) / self.across.span().max(1.0)) * (self.to - self.from)
    }

    pub fn x_of(&self, log: &Log, event: u32) -> f32 {
        self.x(log.time_of(event))
    }

    /// Frames that are far enough apart to be labelled.
    pub fn ticks(self) -> impl Iterator<Item = u32> {
        let least = (self.to - self.from) * 70.0 / f64::from(self.across.span().max(1.0));
        let mut round_steps = (0..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let step = round_steps.find(|&step| step as f64 >= least).unwrap_or(1 << 32);
        (self.from.max(0.0) as u64 / step..=self.to.max(0.0) as u64 / step).map(move |index| (index * step) as u32)
    }

    /// The playhead stands at the end of its frame, since it shows what that frame left.
    pub fn playhead(&self, run: &Run) -> f32 {
        self.x(f64::from(run.shown_frame()) + 1.0)
    }

    pub fn end_of_log(&self, log: &Log) -> f32 {
        self.x(log.frames.len() as f64)
    }

    pub fn middle_of_frame(&self, frame: u32) -> f32 {
        self.x(f64::from(frame) + 0.5)
    }
}

/// Shows the ruler. Pressing or dragging on it rewinds the run.
pub(super) fn show(ui: &Ui, scope: &mut Scope, rect: Rect, axis: Axis) -> Response {
    let run = scope.run;
    let response = ui.interact(rect, ui.make_persistent_id("ruler"), Sense::CLICK | Sense::DRAG);
    widgets::name(&response, Role::Canvas, "Playhead");
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 0, theme::BAR);
    paint_ticks(ui, run, rect, axis);
    // The stretch that the history holds. Frames before it are reached by replaying.
    let in_history = axis.x(run.history().first_frame().unwrap_or(0).into())..=axis.end_of_log(scope.log);
    painter.hline(in_history, rect.bottom() - 1.0, (2.0, theme::PRESSED));
    if let Some(&Divergence { frame, .. }) = run.tape().divergence()
        && difference_flag(ui, &response, axis, frame).clicked()
    {
        scope.view.enter_frame(frame);
    }
    paint_playhead(ui, run, rect, axis);
    let is_over_mark = edit_marks::show(ui, run, &response, axis);
    if let Some(pointer) = response.interact_pointer_pos() {
        scope.view.frame = None;
        scope.rewind_to(axis.time(pointer.x).max(0.0) as u32);
    }
    if run.past_frame().is_some() || is_over_mark {
        response
    } else {
        response.on_hover_text_at_pointer("Drag to rewind. Scroll to zoom.")
    }
}

fn paint_ticks(ui: &Ui, run: &Run, rect: Rect, axis: Axis) {
    let painter = ui.painter_at(rect);
    let playhead = axis.playhead(run);
    let flag = run.tape().divergence().map(|divergence| axis.middle_of_frame(divergence.frame));
    for frame in axis.ticks() {
        let x = axis.x(frame.into());
        painter.vline(x, rect.center().y..=rect.bottom(), (1.0, theme::FAINT));
        let label = grouped(frame.into());
        let right = x + 4.0 + widgets::text_width(ui, &label, theme::small());
        let vicinity = x - 18.0..right + 18.0;
        let is_covered = vicinity.contains(&playhead) || flag.is_some_and(|flag| vicinity.contains(&flag));
        if right < rect.right() && !is_covered && frame != run.shown_frame() {
            painter.text(pos2(x + 4.0, rect.center().y), Align2::LEFT_CENTER, label, theme::small(), theme::SUBDUED);
        }
    }
}

/// Marks the first frame in which a replay differs from its recording.
fn difference_flag(ui: &Ui, ruler: &Response, axis: Axis, frame: u32) -> Response {
    let painter = ui.painter_at(ruler.rect);
    let centre = pos2(axis.middle_of_frame(frame), ruler.rect.center().y);
    painter.circle_filled(centre, 9.0, theme::WARNING);
    painter.text(centre, Align2::CENTER_CENTER, Icon::GitCompareArrows.unicode(), theme::icons(12.0), theme::PANEL);
    let flag = ui.interact(Rect::from_center_size(centre, vec2(18.0, 18.0)), ruler.id.with("difference"), Sense::CLICK);
    widgets::name(&flag, Role::Button, &format!("First difference, frame {frame}"));
    flag.on_hover_text(format!("The run first differs in frame {frame}"))
}

fn paint_playhead(ui: &Ui, run: &Run, rect: Rect, axis: Axis) {
    let text = grouped(run.shown_frame().into());
    let x = axis.playhead(run);
    let half_width = widgets::text_width(ui, &text, theme::small()) / 2.0 + 6.0;
    if rect.x_range().expand(2.0).contains(x) && rect.width() > half_width * 2.0 {
        let painter = ui.painter_at(rect);
        let centre = pos2(x.clamp(rect.left() + half_width, rect.right() - half_width), rect.center().y);
        painter.vline(x, rect.center().y..=rect.bottom(), (1.5, theme::ACCENT_TEXT));
        painter.rect_filled(Rect::from_center_size(centre, vec2(half_width * 2.0, 16.0)), theme::RADIUS, theme::ACCENT);
        painter.text(centre, Align2::CENTER_CENTER, text, theme::small(), theme::STRONG);
    }
}

/// The header over a single frame: its number, buttons for its neighbours, and its place on a ruler of the whole run.
pub(super) fn frame_header(ui: &mut Ui, scope: &mut Scope, rect: Rect) {
    let frame = scope.view.shown_frame(scope.run);
    let last = scope.log.frames.len() as u32 - 1;
    ui.painter().rect_filled(rect, 0, theme::BAR);
    let (left, right) = rect.split_left_right_at_x(rect.left() + rect.width().min(180.0));
    let bar = &mut widgets::from_left(ui, left.shrink(2.0));
    if icon_button(bar, Icon::ChevronLeft, "Previous frame", Look::Plain).clicked() {
        scope.view.go_to_frame(frame.saturating_sub(1));
    }
    if icon_button(bar, Icon::ChevronRight, "Next frame", Look::Plain).clicked() {
        scope.view.go_to_frame((frame + 1).min(last));
    }
    bar.colored_label(theme::STRONG, format!("Frame {}", grouped(frame.into())));
    let axis = Axis { from: 0.0, to: f64::from(last + 1), across: right.x_range() };
    show(ui, scope, right, axis);
    let extent = Rangef::new(axis.x(frame.into()), axis.x(f64::from(frame + 1))).expand(1.0);
    ui.painter().hline(extent, right.bottom() - 1.5, (3.0, theme::STRONG));
}
