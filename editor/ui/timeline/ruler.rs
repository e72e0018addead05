//! The scale of frames, with the playhead.

use super::{Scope, Timeline};
use crate::timeline::Log;
use crate::ui::theme;
use crate::ui::widgets::{self, Look, grouped, icon_button};
use eframe::egui::accesskit::Role;
use eframe::egui::{Align2, Rangef, Rect, Response, Sense, Ui, pos2, vec2};
use lucide_icons::Icon;

/// From time in frames to a place across the panel.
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
        let step = (0..10)
            .flat_map(|power| [1, 2, 5].map(|it| it * 10u64.pow(power)))
            .find(|&it| it as f64 >= least)
            .unwrap_or(1 << 32);
        (self.from.max(0.0) as u64 / step..=self.to.max(0.0) as u64 / step).map(move |index| (index * step) as u32)
    }

    /// The playhead stands at the end of its frame, since it shows what that frame left.
    pub fn playhead(&self, scope: &Scope) -> f32 {
        self.x(f64::from(scope.run.shown_frame()) + 1.0)
    }
}

/// How much the wheel or a pinch asks to zoom.
pub(super) fn zoom_asked(ui: &Ui, response: &Response, takes_wheel: bool) -> Option<(f64, f64)> {
    let pointer = ui.ctx().pointer_latest_pos().filter(|_| ui.rect_contains_pointer(response.rect))?;
    let factor =
        ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.006 * f32::from(takes_wheel)).exp());
    (factor != 1.0).then(|| (factor.into(), ((pointer.x - response.rect.left()) / response.rect.width()).into()))
}

impl Timeline {
    pub(super) fn ruler(&mut self, ui: &Ui, scope: &mut Scope, rect: Rect, axis: Axis) -> Response {
        let (painter, response) =
            (ui.painter_at(rect), ui.interact(rect, ui.make_persistent_id("ruler"), Sense::CLICK | Sense::DRAG));
        widgets::name(&response, Role::Canvas, "Playhead");
        painter.rect_filled(rect, 0, theme::BAR);
        for frame in axis.ticks() {
            let x = axis.x(frame.into());
            painter.vline(x, rect.center().y..=rect.bottom(), (1.0, theme::FAINT));
            let (label, playhead) = (grouped(frame.into()), axis.playhead(scope));
            let right = x + 4.0 + widgets::text_width(ui, &label, theme::small());
            let flag = scope.run.difference.as_ref().map(|it| axis.x(f64::from(it.0) + 0.5));
            let is_covered = flag.into_iter().chain([playhead]).any(|it| (x - 18.0..right + 18.0).contains(&it));
            if right < rect.right() && !is_covered && frame != scope.run.shown_frame() {
                painter.text(
                    pos2(x + 4.0, rect.center().y),
                    Align2::LEFT_CENTER,
                    label,
                    theme::small(),
                    theme::SUBDUED,
                );
            }
        }
        // The stretch that the history holds. Frames before it are reached by replaying.
        let held = axis.x(scope.run.history.first_frame().unwrap_or(0).into())..=axis.x(scope.log.frames.len() as f64);
        painter.hline(held, rect.bottom() - 1.0, (2.0, theme::PRESSED));
        if let Some((frame, _)) = scope.run.difference {
            let centre = pos2(axis.x(f64::from(frame) + 0.5), rect.center().y);
            painter.circle_filled(centre, 9.0, theme::WARNING);
            painter.text(
                centre,
                Align2::CENTER_CENTER,
                Icon::GitCompareArrows.unicode(),
                theme::icons(12.0),
                theme::PANEL,
            );
            let flag = ui.interact(
                Rect::from_center_size(centre, vec2(18.0, 18.0)),
                response.id.with("difference"),
                Sense::CLICK,
            );
            widgets::name(&flag, Role::Button, &format!("First difference, frame {frame}"));
            if flag.on_hover_text(format!("The run first differs in frame {frame}")).clicked() {
                self.enter_frame(frame);
            }
        }
        let (text, x) = (grouped(scope.run.shown_frame().into()), axis.playhead(scope));
        let half = widgets::text_width(ui, &text, theme::small()) / 2.0 + 6.0;
        if rect.x_range().expand(2.0).contains(x) && rect.width() > half * 2.0 {
            let centre = pos2(x.clamp(rect.left() + half, rect.right() - half), rect.center().y);
            painter.vline(x, rect.center().y..=rect.bottom(), (1.5, theme::ACCENT_TEXT));
            painter.rect_filled(Rect::from_center_size(centre, vec2(half * 2.0, 16.0)), theme::RADIUS, theme::ACCENT);
            painter.text(centre, Align2::CENTER_CENTER, text, theme::small(), theme::STRONG);
        }
        if let Some(pointer) = response.interact_pointer_pos() {
            let frame = axis.time(pointer.x).max(0.0) as u32;
            self.frame = None;
            scope.queue.later(move |work| work.run.iter_mut().for_each(|run| run.scrub_to(frame)));
        }
        if scope.run.past.is_some() {
            response
        } else {
            response.on_hover_text_at_pointer("Drag to rewind. Scroll to zoom.")
        }
    }

    /// The header of the views of one frame: which it is, and a ruler of the whole run.
    pub(super) fn frame_header(&mut self, ui: &mut Ui, scope: &mut Scope, rect: Rect) {
        let (frame, last) = (self.shown_frame(scope), scope.log.frames.len() as u32 - 1);
        ui.painter().rect_filled(rect, 0, theme::BAR);
        let (left, right) = rect.split_left_right_at_x(rect.left() + 180.0f32.min(rect.width()));
        let bar = &mut widgets::from_left(ui, left.shrink(2.0));
        for (icon, label, to) in [
            (Icon::ChevronLeft, "Previous frame", frame.saturating_sub(1)),
            (Icon::ChevronRight, "Next frame", (frame + 1).min(last)),
        ] {
            if icon_button(bar, icon, label, Look::Plain).clicked() {
                (self.frame, self.window) = (Some(to), None);
            }
        }
        bar.colored_label(theme::STRONG, format!("Frame {}", grouped(frame.into())));
        let axis = Axis { from: 0.0, to: f64::from(last + 1), across: right.x_range() };
        self.ruler(ui, scope, right, axis);
        ui.painter().hline(
            Rangef::new(axis.x(frame.into()), axis.x(f64::from(frame + 1))).expand(1.0),
            right.bottom() - 1.5,
            (3.0, theme::STRONG),
        );
    }
}
