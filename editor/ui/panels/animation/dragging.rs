//! Selecting keys, and dragging them, their handles and the ends of the selection. Both views share it.

use super::rows::{target_label, track_label};
use super::ruler::{Axis, Snap};
use super::{Scope, seconds};
use crate::documents::clip::{ClipEdits, HandleRef, KeyRef, KeySelection, Lane};
use crate::documents::{Action, Gesture};
use crate::ui::kit::{theme, widgets};
use cuelight_runtime::assets::clip::{Clip, Form};
use cuelight_runtime::schema::Kind;
use eframe::egui::accesskit::Role;
use eframe::egui::{
    Color32, CursorIcon, Key, Painter, PointerButton, Pos2, Rect, Response, Sense, Shape, StrokeKind, Ui, vec2,
};
use std::rc::Rc;

/// How near the pointer must be to a mark, in points.
const REACH: f32 = 8.0;
/// At most this many marks are named for screen readers.
const MAX_NAMED: usize = 300;

/// What a view has drawn that can be grabbed.
pub(super) struct Chart {
    pub time: Axis,
    /// Only curves have an axis of values.
    pub values: Option<Axis>,
    pub marks: Vec<Mark>,
    pub grips: Vec<Grip>,
    /// The rows of the dope sheet.
    pub bands: Vec<(Rect, Vec<Lane>)>,
}

/// One key, or in an entity's row all its keys at one time.
pub(super) struct Mark {
    pub keys: Vec<KeyRef>,
    pub position: Pos2,
    /// Which of the key's numbers a curve's mark stands for.
    pub channel: Option<usize>,
    pub is_summary: bool,
}

/// A Bézier handle.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    pub handle: HandleRef,
    pub position: Pos2,
}

impl Mark {
    pub fn is_selected(&self, selection: &KeySelection) -> bool {
        self.keys.iter().all(|key| selection.contains(key))
    }
}

/// A bar at one end of the selection, which stretches it.
struct End {
    rect: Rect,
    time: f64,
    /// The time at the other end, which stays.
    pivot: f64,
}

impl Chart {
    pub fn new(time: Axis) -> Self {
        Self { time, values: None, marks: Vec::new(), grips: Vec::new(), bands: Vec::new() }
    }

    /// The nearest mark. Of several at one place, a selected one is taken.
    fn mark_at(&self, pointer: Pos2, selection: &KeySelection) -> Option<&Mark> {
        let distance =
            |mark: &Mark| mark.position.distance(pointer) - if mark.is_selected(selection) { 0.5 } else { 0.0 };
        self.marks.iter().filter(|mark| distance(mark) <= REACH).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn grip_at(&self, pointer: Pos2) -> Option<Grip> {
        let near = self.grips.iter().filter(|grip| grip.position.distance(pointer) <= REACH);
        near.min_by(|a, b| a.position.distance(pointer).total_cmp(&b.position.distance(pointer))).copied()
    }

    /// There are none unless the selected keys are at different times.
    fn ends(&self, selection: &KeySelection) -> Vec<End> {
        let first = selection.iter().map(|key| key.time()).fold(f64::INFINITY, f64::min);
        let last = selection.iter().map(|key| key.time()).fold(0.0, f64::max);
        let marks = self.marks.iter().filter(|mark| mark.is_selected(selection));
        let around =
            marks.fold(Rect::NOTHING, |rect, mark| rect.union(Rect::from_center_size(mark.position, vec2(18.0, 18.0))));
        if first >= last || !around.is_positive() {
            return Vec::new();
        }
        let end = |time: f64, pivot: f64, offset: f32| {
            let x = self.time.point(time) + offset;
            End { rect: Rect::from_x_y_ranges(x - 4.0..=x + 4.0, around.y_range()), time, pivot }
        };
        vec![end(first, last, -14.0), end(last, first, 14.0)]
    }
}

pub(super) fn paint_diamond(painter: &Painter, centre: Pos2, radius: f32, color: Color32) {
    let corners = [vec2(0.0, -radius), vec2(radius, 0.0), vec2(0.0, radius), vec2(-radius, 0.0)];
    painter.add(Shape::convex_polygon(corners.map(|corner| centre + corner).into(), color, (1.0, theme::PANEL)));
}

#[derive(Clone, Copy)]
enum Grabbed {
    Box,
    Keys { key: KeyRef, channel: Option<usize> },
    End { time: f64, pivot: f64 },
    Handle(Grip),
}

/// Each frame of a drag starts from the clip as it was, so that passing over other keys does not remove them.
struct Drag {
    grabbed: Grabbed,
    /// Where the pointer was pressed: a point of the window, and the time there.
    pressed_at: (Pos2, f64),
    clip: Rc<Clip>,
    keys: KeySelection,
    /// The pointer, and whether Shift was held, when the clip was last changed.
    followed: Option<(Pos2, bool)>,
}

#[derive(Default)]
pub(super) struct Dragging(Option<Drag>);

impl Dragging {
    pub fn is_active(&self) -> bool {
        self.0.is_some()
    }

    pub fn interact(&mut self, ui: &Ui, scope: &mut Scope, response: &Response, chart: &Chart, snap: Snap) {
        name_marks(ui, scope, response, chart);
        let ends = chart.ends(&scope.session.keys);
        for (end, name) in ends.iter().zip(["Start of the selection", "End of the selection"]) {
            let bar = ui.interact(end.rect, response.id.with(name), Sense::hover());
            widgets::name(&bar, Role::Image, name);
            ui.painter_at(response.rect).rect_filled(
                end.rect.shrink2(vec2(2.5, 0.0)),
                1,
                theme::OUTLINE.gamma_multiply(0.7),
            );
            if bar.contains_pointer() {
                ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
            }
        }
        if (response.clicked() || response.secondary_clicked())
            && let Some(pointer) = response.interact_pointer_pos()
        {
            click(ui, scope, response, chart, pointer, snap);
        }
        if response.drag_started_by(PointerButton::Primary)
            && !ui.input(|input| input.modifiers.alt)
            && let Some(pointer) = ui.input(|input| input.pointer.press_origin())
        {
            self.0 = Some(Drag::begin(ui, scope, chart, &ends, pointer));
        }
        if ui.input(|input| input.key_pressed(Key::Escape))
            && let Some(drag) = self.0.take()
        {
            scope.select(drag.keys);
        }
        if let Some(drag) = &mut self.0
            && let Some(pointer) = response.interact_pointer_pos()
        {
            drag.follow(ui, scope, response, chart, pointer, snap);
        }
        if !response.dragged_by(PointerButton::Primary) {
            self.0 = None;
        }
    }
}

fn name_marks(ui: &Ui, scope: &Scope, response: &Response, chart: &Chart) {
    let place = |position: Pos2| Rect::from_center_size(position, vec2(10.0, 10.0));
    let title = |track: usize| format!("{} › {}", target_label(scope, track), track_label(&scope.clip.tracks[track]));
    let number = |channel: usize| format!(", number {}", channel + 1);
    for (index, mark) in chart.marks.iter().enumerate().take(MAX_NAMED) {
        let owner = match mark.keys[0].lane {
            Lane::Events => "Event key".to_owned(),
            Lane::Track(track) if mark.is_summary => format!("Keys of {}", target_label(scope, track)),
            Lane::Track(track) => format!("Key of {}", title(track)),
        };
        let name =
            format!("{owner} at {} s{}", seconds(mark.keys[0].time()), mark.channel.map(number).unwrap_or_default());
        widgets::name(&ui.interact(place(mark.position), response.id.with(index), Sense::hover()), Role::Image, &name);
    }
    for (index, grip) in chart.grips.iter().enumerate().take(MAX_NAMED) {
        let HandleRef { track, channel, is_out, .. } = grip.handle;
        let name = format!("Handle {} of {}{}", if is_out { "out" } else { "in" }, title(track), number(channel));
        let handle = ui.interact(place(grip.position), response.id.with(("handle", index)), Sense::hover());
        widgets::name(&handle, Role::Image, &name);
    }
}

fn is_adding(ui: &Ui) -> bool {
    ui.input(|input| input.modifiers.shift || input.modifiers.command)
}

/// A click selects. A double click on a key goes to it, and anywhere else in a row adds one.
fn click(ui: &Ui, scope: &mut Scope, response: &Response, chart: &Chart, pointer: Pos2, snap: Snap) {
    let mut selection = scope.session.keys.clone();
    let mark = chart.mark_at(pointer, &selection);
    match mark {
        Some(mark) if response.double_clicked() && !is_adding(ui) => {
            scope.scrub(mark.keys[0].time());
            selection = mark.keys.iter().copied().collect();
        }
        Some(mark) if mark.is_selected(&selection) && response.secondary_clicked() => return,
        Some(mark) if mark.is_selected(&selection) && is_adding(ui) => selection.retain(|key| !mark.keys.contains(key)),
        Some(mark) if is_adding(ui) => selection.extend(&mark.keys),
        Some(mark) => selection = mark.keys.iter().copied().collect(),
        None if response.double_clicked() => return add_key(scope, chart, pointer, snap),
        None if response.secondary_clicked() || is_adding(ui) || chart.grip_at(pointer).is_some() => return,
        None => selection.clear(),
    }
    scope.select(selection);
}

fn add_key(scope: &mut Scope, chart: &Chart, pointer: Pos2, snap: Snap) {
    let time = snap.apply(chart.time.value(pointer.x));
    let mut lanes = chart.bands.iter().find(|(band, _)| band.contains(pointer)).map(|(_, lanes)| lanes.clone());
    if let Some(values) = chart.values {
        let is_on_curve = |lane: &Lane| {
            let &Lane::Track(track) = lane else { return false };
            let Some(curve) = scope.open.curve(track) else { return false };
            let numbers = curve.sample(chart.time.value(pointer.x)).to_array();
            numbers[..curve.form.width()].iter().any(|&number| (values.point(number) - pointer.y).abs() <= REACH)
        };
        lanes = chart.marks.iter().map(|mark| mark.keys[0].lane).find(is_on_curve).map(|lane| vec![lane]);
    }
    scope.edit("Set key", move |editor| {
        editor.keys.clear();
        for lane in lanes.unwrap_or_default() {
            editor.add_key(lane, time);
        }
    });
}

impl Drag {
    fn begin(ui: &Ui, scope: &Scope, chart: &Chart, ends: &[End], pointer: Pos2) -> Self {
        let mut keys = scope.session.keys.clone();
        let grabbed = if let Some(mark) = chart.mark_at(pointer, &keys) {
            if !mark.is_selected(&keys) && !is_adding(ui) {
                keys.clear();
            }
            keys.extend(&mark.keys);
            Grabbed::Keys { key: mark.keys[0], channel: mark.channel }
        } else if let Some(grip) = chart.grip_at(pointer) {
            Grabbed::Handle(grip)
        } else if let Some(end) = ends.iter().find(|end| end.rect.contains(pointer)) {
            Grabbed::End { time: end.time, pivot: end.pivot }
        } else {
            if !is_adding(ui) {
                keys.clear();
            }
            Grabbed::Box
        };
        let pressed_at = (pointer, chart.time.value(pointer.x));
        Self { grabbed, pressed_at, clip: Rc::new(scope.clip.clone()), keys, followed: None }
    }

    fn follow(&mut self, ui: &Ui, scope: &mut Scope, response: &Response, chart: &Chart, pointer: Pos2, snap: Snap) {
        let (pressed, pressed_time) = self.pressed_at;
        let has_shift = ui.input(|input| input.modifiers.shift);
        let has_moved = self.followed.replace((pointer, has_shift)) != Some((pointer, has_shift));
        let elapsed = chart.time.value(pointer.x) - pressed_time;
        let painter = &ui.painter_at(response.rect);
        let readout = match self.grabbed {
            Grabbed::Box => {
                let area = Rect::from_two_pos(pressed, pointer);
                painter.rect(
                    area,
                    0,
                    theme::ACCENT.gamma_multiply(0.15),
                    (1.0, theme::ACCENT_TEXT),
                    StrokeKind::Inside,
                );
                let inside = chart.marks.iter().filter(|mark| area.contains(mark.position)).flat_map(|mark| &mark.keys);
                return scope.select(self.keys.iter().chain(inside).copied().collect());
            }
            Grabbed::Keys { key, channel } => {
                // With Shift, a drag among curves changes only the time or only the value.
                let is_upright = (pointer.y - pressed.y).abs() > (pointer.x - pressed.x).abs();
                let keeps_time = channel.is_some() && has_shift && is_upright || (pointer.x - pressed.x).abs() < 3.0;
                let earliest = self.keys.iter().map(|key| key.time()).fold(f64::INFINITY, f64::min);
                let shift =
                    if keeps_time { 0.0 } else { (snap.apply(key.time() + elapsed) - key.time()).max(-earliest) };
                let values = if !has_shift || is_upright { chart.values } else { None };
                let rise = values.map_or(0.0, |values| values.value(pointer.y) - values.value(pressed.y));
                if has_moved {
                    let lift = if rise == 0.0 { None } else { channel.map(|channel| (channel, rise)) };
                    self.move_keys(scope, key, shift, lift);
                }
                let raised = if values.is_some() { format!(", {rise:+.3}") } else { String::new() };
                format!("{} s{raised}", seconds(key.time() + shift))
            }
            Grabbed::End { time, pivot } => {
                // The keys keep their order, and some room between them.
                let factor = ((snap.apply(time + elapsed) - pivot) / (time - pivot)).max(0.02);
                if has_moved {
                    self.edit(scope, "Scale keys", move |clip, keys| {
                        clip.retime(keys, |time| pivot + (time - pivot) * factor)
                    });
                }
                format!("× {factor:.2}")
            }
            Grabbed::Handle(grip) => {
                if has_moved && let Some(values) = chart.values {
                    let to = (chart.time.value(pointer.x), values.value(pointer.y));
                    self.edit(scope, "Move handle", move |clip, keys| {
                        clip.move_handle(grip.handle, to, !has_shift);
                        keys.clone()
                    });
                }
                return;
            }
        };
        widgets::chip(painter, pointer + vec2(14.0, 10.0), &readout);
    }

    /// `rise` is added to one number of each selected key that is of the same form as the grabbed one.
    fn move_keys(&self, scope: &mut Scope, grabbed: KeyRef, shift: f64, rise: Option<(usize, f64)>) {
        let kind_of = |track: usize| scope.open.bindings[track].as_ref().map_or(Kind::Any, |it| it.kind.clone());
        let kinds: Vec<Kind> = (0..scope.clip.tracks.len()).map(kind_of).collect();
        let grabbed_form =
            if let Lane::Track(track) = grabbed.lane { scope.open.curve(track).map(|it| it.form) } else { None };
        self.edit(scope, "Move keys", move |clip, keys| {
            clip.edit_keys(keys, |track, key| {
                if let Some((channel, rise)) = rise
                    && let Some((form, mut numbers)) = Form::split(&key.value)
                    && let Some(kind) = kinds.get(track).filter(|kind| **kind != Kind::Text)
                    && Some(form) == grabbed_form
                {
                    numbers[channel] = ((numbers[channel] + rise) * 1e3).round() / 1e3;
                    key.value = form.join(numbers, kind);
                }
            });
            clip.retime(keys, |time| time + shift)
        });
    }

    /// `edit` changes the clip as it was before the drag, and returns the new selection.
    fn edit(
        &self,
        scope: &mut Scope,
        label: &str,
        edit: impl FnOnce(&mut Clip, &KeySelection) -> KeySelection + 'static,
    ) {
        let original = self.clip.clone();
        let keys = self.keys.clone();
        scope.edit(Action::in_gesture(label, Gesture::AssetValue), move |editor| {
            editor.clip = Clip::clone(&original);
            editor.keys = edit(&mut editor.clip, &keys);
        });
    }
}
