//! The dope sheet: a row of marks for each track.

use super::Scope;
use super::dragging::{Chart, Mark, paint_diamond};
use super::rows::Row;
use super::ruler::Axis;
use crate::documents::clip::{ClipEdits, KeyRef};
use crate::ui::kit::theme::{self, ROW};
use cuelight_runtime::assets::clip::{Ease, Form};
use cuelight_runtime::schema::{Kind, Value};
use eframe::egui::{Align2, Color32, Painter, Rect, Response, Ui, pos2, vec2};
use lucide_icons::Icon;

pub(super) fn show(ui: &Ui, scope: &Scope, response: &Response, axis: Axis, rows: &[Row], scroll: f32) -> Chart {
    let rect = response.rect;
    let painter = &ui.painter_at(rect);
    let mut chart = Chart::new(axis);
    for (index, row) in rows.iter().enumerate().skip((scroll / ROW) as usize).take((rect.height() / ROW) as usize + 2) {
        let band = Rect::from_min_size(rect.min + vec2(0.0, index as f32 * ROW - scroll), vec2(rect.width(), ROW));
        painter.hline(band.x_range(), band.bottom() - 0.5, (1.0, theme::SEPARATOR.gamma_multiply(0.6)));
        if let Row::Track(track) = row {
            paint_changes(painter, scope, *track, band, axis);
        }
        let lanes = row.lanes();
        let mut keys: Vec<KeyRef> = lanes.iter().flat_map(|&lane| scope.clip.keys_of(lane)).collect();
        keys.retain(|key| band.x_range().expand(8.0).contains(axis.point(key.time())));
        keys.sort_by(|a, b| a.time().total_cmp(&b.time()));
        let mut last_painted = f32::NEG_INFINITY;
        for together in keys.chunk_by(|a, b| a.time() == b.time()) {
            let mark = Mark {
                keys: together.to_vec(),
                position: pos2(axis.point(together[0].time()), band.center().y),
                channel: None,
                is_summary: matches!(row, Row::Target(_)),
            };
            // Marks that would cover one another are drawn once.
            if mark.position.x - last_painted >= 2.0 {
                last_painted = mark.position.x;
                paint_mark(painter, scope, row, &mark);
            }
            chart.marks.push(mark);
        }
        chart.bands.push((band, lanes));
    }
    if scope.clip.tracks.is_empty() && rect.height() > ROW * 3.0 {
        let text = "While Record is on, each change makes a key. So does the key button beside a field.";
        let galley = painter.layout(text.to_owned(), theme::body(), theme::SUBDUED, (rect.width() - 40.0).max(20.0));
        let area = Rect::from_center_size(rect.center(), galley.size());
        painter.rect_filled(area.expand(6.0), 0, theme::PANEL);
        painter.galley(area.min, galley, theme::SUBDUED);
    }
    chart
}

fn paint_mark(painter: &Painter, scope: &Scope, row: &Row, mark: &Mark) {
    let is_selected = mark.is_selected(&scope.session.keys);
    let color = |plain| if is_selected { theme::OUTLINE } else { plain };
    match *row {
        Row::Events => {
            painter.circle_filled(mark.position, 8.0, color(theme::MARK_SIGNAL));
            painter.text(mark.position, Align2::CENTER_CENTER, Icon::Zap.unicode(), theme::icons(10.0), theme::PANEL);
        }
        Row::Target(_) => paint_diamond(painter, mark.position, 4.5, color(theme::SUBDUED)),
        Row::Track(index) => {
            let track = &scope.clip.tracks[index];
            let plain = if scope.open.bindings[index].is_ok() { theme::TEXT } else { theme::FAINT };
            if scope.open.curve(index).is_none() || track.keys[track.key_at(mark.keys[0].time())].ease == Ease::Step {
                painter.rect_filled(Rect::from_center_size(mark.position, vec2(9.0, 9.0)), 1, color(plain));
            } else {
                paint_diamond(painter, mark.position, 6.0, color(plain));
            }
        }
    }
}

/// A colour's track shows its colours, a switch where it is on, and any other where its value is changing.
fn paint_changes(painter: &Painter, scope: &Scope, index: usize, band: Rect, axis: Axis) {
    let keys = &scope.clip.tracks[index].keys;
    let bar = |from: f32, to: f32, height: f32| {
        Rect::from_x_y_ranges(from..=to, band.center().y - height / 2.0..=band.center().y + height / 2.0)
    };
    if let Some(curve) = scope.open.curve(index).filter(|curve| curve.form == Form::Color) {
        let from = axis.point(keys[0].time).max(band.left());
        let to = axis.point(keys[keys.len() - 1].time).min(band.right());
        for x in (from as i32..to as i32).step_by(3).map(|x| x as f32) {
            if let Value::Color(color) = Form::Color.join(curve.sample(axis.value(x)), &Kind::Color) {
                painter.rect_filled(bar(x, (x + 3.5).min(to), 6.0), 0, theme::of_color(color));
            }
        }
        return;
    }
    let end = axis.point(scope.open.file.length);
    for (place, key) in keys.iter().enumerate() {
        let next = keys.get(place + 1);
        let color = match key.value {
            Value::Bool(true) => theme::LIFE_LIVE,
            _ if scope.open.curve(index).is_none() || key.ease == Ease::Step => continue,
            _ if next.is_some_and(|next| next.value != key.value) => theme::PRESSED,
            _ => Color32::TRANSPARENT,
        };
        let bar = bar(axis.point(key.time), next.map_or(end, |next| axis.point(next.time)), 4.0);
        if bar.width() > 6.0 && bar.intersects(band) {
            painter.rect_filled(bar, 0, color);
        }
    }
}
