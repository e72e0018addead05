//! The curve editor: each number of each chosen track, drawn against time.

use super::Scope;
use super::dragging::{Chart, Grip, Mark, paint_diamond};
use super::ruler::{Axis, pan_of};
use crate::documents::clip::{HandleRef, KeyRef, KeySelection, Lane};
use crate::ui::kit::theme::{self, CONTROL};
use crate::ui::kit::widgets::{self, Look};
use cuelight_runtime::assets::clip::{Curve, Form, Key};
use eframe::egui::accesskit::Role;
use eframe::egui::{Align2, Color32, Painter, Pos2, Rect, Response, Shape, Ui, pos2, vec2};
use std::collections::BTreeSet;

/// With no track chosen, at most this many are drawn.
const MAX_UNCHOSEN: usize = 16;

#[derive(Default)]
pub(super) struct CurveView {
    /// The least and the greatest value in view.
    range: (f64, f64),
    /// Whether the designer has zoomed or panned the values, so that they are no longer fitted to the curves.
    is_placed: bool,
    shown: Vec<usize>,
    hidden_channels: [bool; 4],
}

fn color_of(form: Form, channel: usize) -> Color32 {
    if form == Form::Number { theme::MARK_INPUT } else { theme::AXES.get(channel).copied().unwrap_or(theme::TEXT) }
}

impl CurveView {
    pub fn fit(&mut self) {
        self.is_placed = false;
    }

    fn channels(&self, curve: &Curve) -> Vec<usize> {
        (0..curve.form.width())
            .filter(|&channel| curve.form == Form::Number || !self.hidden_channels[channel])
            .collect()
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        scope: &Scope,
        response: &Response,
        time: Axis,
        chosen: &BTreeSet<usize>,
        is_dragging: bool,
    ) -> Chart {
        let is_shown = |index: &usize| chosen.is_empty() || chosen.contains(index);
        let tracks = (0..scope.clip.tracks.len()).filter(is_shown);
        let most = if chosen.is_empty() { MAX_UNCHOSEN } else { usize::MAX };
        let curves: Vec<(usize, &Curve)> =
            tracks.filter_map(|index| Some((index, scope.open.curve(index)?))).take(most).collect();
        let shown: Vec<usize> = curves.iter().map(|&(index, _)| index).collect();
        if shown != self.shown {
            self.shown = shown;
            self.fit();
        }
        if !self.is_placed && !is_dragging || self.range.0 >= self.range.1 {
            self.range = self.extent(scope, &curves);
        }
        let rect = response.rect;
        let values = Axis { from: self.range.0, to: self.range.1, ends: [rect.bottom(), rect.top()] };
        let painter = &ui.painter_at(rect);
        paint_value_grid(painter, rect, values);
        let mut chart = Chart::new(time);
        chart.values = Some(values);
        for &(track, curve) in &curves {
            for channel in self.channels(curve) {
                let plot = Plot {
                    keys: &scope.clip.tracks[track].keys,
                    selection: &scope.session.keys,
                    painter,
                    time,
                    values,
                    track,
                    curve,
                    channel,
                };
                plot.paint_line(rect);
                plot.add_keys(rect, &mut chart);
            }
        }
        if curves.is_empty() {
            let text = "Numbers, vectors and colours have curves. Choose such a track.";
            painter.text(rect.center(), Align2::CENTER_CENTER, text, theme::body(), theme::SUBDUED);
        }
        self.channel_buttons(ui, rect, &curves);
        self.navigate(ui, response, values);
        chart
    }

    /// The values that the curves reach, with a margin.
    fn extent(&self, scope: &Scope, curves: &[(usize, &Curve)]) -> (f64, f64) {
        let mut least = f64::INFINITY;
        let mut greatest = f64::NEG_INFINITY;
        for &(track, curve) in curves {
            let keys = &scope.clip.tracks[track].keys;
            let between =
                |pair: &[Key]| [0.2, 0.4, 0.6, 0.8].map(|share| pair[0].time + (pair[1].time - pair[0].time) * share);
            for time in keys.iter().map(|key| key.time).chain(keys.windows(2).flat_map(between)) {
                let numbers = curve.sample(time);
                for channel in self.channels(curve) {
                    least = least.min(numbers[channel]);
                    greatest = greatest.max(numbers[channel]);
                }
            }
        }
        if least > greatest {
            return (-1.0, 1.0);
        }
        let margin = if greatest - least > 1e-4 { (greatest - least) * 0.18 } else { least.abs().max(1.0) };
        (least - margin, greatest + margin)
    }

    /// Buttons that hide an axis, since keys of equal value cover one another.
    fn channel_buttons(&mut self, ui: &mut Ui, rect: Rect, curves: &[(usize, &Curve)]) {
        let has = |form| curves.iter().any(|(_, curve)| curve.form == form);
        let names: &[&str] = match (has(Form::Vector), has(Form::Color)) {
            (true, false) => &["X", "Y", "Z"],
            (false, true) => &["R", "G", "B", "A"],
            (true, true) => &["X R", "Y G", "Z B", "A"],
            (false, false) => return,
        };
        let corner = Rect::from_min_size(rect.min + vec2(0.0, 4.0), vec2(rect.width() - 4.0, CONTROL));
        let bar = &mut widgets::from_right(ui, corner);
        for (channel, name) in names.iter().enumerate().rev() {
            let is_hidden = self.hidden_channels[channel];
            let button = widgets::button(bar, None, name, if is_hidden { Look::Plain } else { Look::Filled });
            widgets::name(&button, Role::Button, &format!("Curves of {name}"));
            if !is_hidden {
                bar.painter().hline(
                    button.rect.x_range().shrink(5.0),
                    button.rect.bottom() - 1.5,
                    (2.0, color_of(Form::Color, channel)),
                );
            }
            if button.on_hover_text("Show or hide these curves").clicked() {
                self.hidden_channels[channel] = !is_hidden;
            }
        }
    }

    /// The wheel zooms the values, and a pan moves them.
    fn navigate(&mut self, ui: &Ui, response: &Response, values: Axis) {
        let pan = pan_of(ui, response).y;
        let wheel = if response.contains_pointer() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
        if pan == 0.0 && wheel == 0.0 {
            return;
        }
        let fixed = values.value(ui.ctx().pointer_latest_pos().unwrap_or(response.rect.center()).y);
        let span = values.to - values.from;
        let factor = (span * f64::from(wheel * -0.006).exp()).clamp(1e-3_f64.max(fixed.abs() * 1e-6), 1e39) / span;
        let from = fixed + (values.value(values.ends[0] - pan) - fixed) * factor;
        self.range = (from, from + span * factor);
        self.is_placed = true;
    }
}

fn paint_value_grid(painter: &Painter, rect: Rect, values: Axis) {
    for value in values.ticks(32.0) {
        let y = values.point(value);
        painter.hline(rect.x_range(), y, (1.0, if value == 0.0 { theme::PRESSED } else { theme::SEPARATOR }));
        if y < rect.top() + 14.0 || y > rect.bottom() {
            continue;
        }
        let text = ((value * 1e6).round() / 1e6 + 0.0).to_string();
        painter.text(pos2(rect.left() + 4.0, y - 1.0), Align2::LEFT_BOTTOM, text, theme::small(), theme::FAINT);
    }
}

/// One number of one track.
struct Plot<'a> {
    keys: &'a [Key],
    selection: &'a KeySelection,
    painter: &'a Painter,
    time: Axis,
    values: Axis,
    track: usize,
    curve: &'a Curve,
    channel: usize,
}

impl Plot<'_> {
    fn at(&self, time: f64, value: f64) -> Pos2 {
        pos2(self.time.point(time), self.values.point(value))
    }

    fn paint_line(&self, rect: Rect) {
        let point =
            |x: i32| pos2(x as f32, self.values.point(self.curve.sample(self.time.value(x as f32))[self.channel]));
        let points = (rect.left() as i32..=rect.right() as i32).map(point).collect();
        self.painter.add(Shape::line(points, (1.5, color_of(self.curve.form, self.channel))));
    }

    fn add_keys(&self, rect: Rect, chart: &mut Chart) {
        for (index, key) in self.keys.iter().enumerate() {
            let position = self.at(key.time, self.curve.key(index)[self.channel]);
            if !rect.expand(8.0).contains(position) {
                continue;
            }
            let keys = vec![KeyRef::new(Lane::Track(self.track), key.time)];
            let mark = Mark { keys, position, channel: Some(self.channel), is_summary: false };
            if mark.is_selected(self.selection) {
                self.add_grips(index, position, chart);
                paint_diamond(self.painter, position, 6.0, theme::OUTLINE);
            } else {
                paint_diamond(self.painter, position, 5.0, color_of(self.curve.form, self.channel));
            }
            chart.marks.push(mark);
        }
    }

    /// The handles on each side of a selected key.
    fn add_grips(&self, key: usize, from: Pos2, chart: &mut Chart) {
        let keys = self.keys;
        let value = self.curve.key(key)[self.channel];
        for (span, is_out) in [(Some(key), true), (key.checked_sub(1), false)] {
            let Some(span) = span else { continue };
            let Some(handles) = self.curve.handles(span, self.channel) else { continue };
            let length = keys[span + 1].time - keys[span].time;
            let position = if is_out {
                self.at(keys[key].time + handles.out_time * length, value + handles.out_value)
            } else {
                self.at(keys[key].time - handles.in_time * length, value + handles.in_value)
            };
            self.painter.line_segment([from, position], (1.0, theme::SUBDUED));
            self.painter.circle(position, 3.5, theme::PANEL, (1.5, color_of(self.curve.form, self.channel)));
            chart
                .grips
                .push(Grip { handle: HandleRef { track: self.track, key, channel: self.channel, is_out }, position });
        }
    }
}
