//! The graph: a box for each state, and an arrow for each transition.

use super::edges::Edge;
use super::toolbar::new_states;
use super::transition::summary;
use super::{Scope, remove};
use crate::documents::machine::MachineEdits;
use crate::ui::kit::format::count;
use crate::ui::kit::picker::{NO_MATCH, Search};
use crate::ui::kit::{theme, widgets};
use cuelight_runtime::assets::machine::{Item, State};
use cuelight_runtime::systems::animation::Motion;
use eframe::egui::accesskit::Role;
use eframe::egui::{
    Align2, CursorIcon, FontId, Key, PointerButton, Popup, PopupCloseBehavior, Pos2, Rect, Response, Sense, StrokeKind,
    Ui, Vec2, WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;
use rustc_hash::FxHashMap;

const NODE: Vec2 = vec2(140.0, 42.0);
const ANY_STATE: Rect = Rect { min: pos2(-250.0, -14.0), max: pos2(-160.0, 14.0) };
const GRID: f32 = 10.0;
const ZOOMS: std::ops::RangeInclusive<f32> = 0.15..=1.6;
/// How near to an arrow a click must be.
const REACH: f32 = 6.0;

/// Which part of the graph is on the screen.
#[derive(Clone, Copy)]
struct View {
    /// The point of the graph that is in the middle of the canvas.
    centre: Pos2,
    zoom: f32,
    canvas: Rect,
}

impl View {
    fn on_screen(&self, rect: Rect) -> Rect {
        Rect::from_center_size(
            self.canvas.center() + (rect.center() - self.centre) * self.zoom,
            rect.size() * self.zoom,
        )
    }

    fn in_graph(&self, point: Pos2) -> Pos2 {
        self.centre + (point - self.canvas.center()) / self.zoom
    }
}

enum Drag {
    /// A state, and where it is from the pointer.
    Move(usize, Vec2),
    /// A new transition from a state, or from any.
    Connect(Option<usize>),
}

#[derive(Default)]
pub(super) struct Graph {
    view: Option<View>,
    /// Whether the designer has panned, zoomed or moved anything. Until then the view keeps the whole graph in it.
    is_steered: bool,
    drag: Option<Drag>,
    /// Where the canvas's menu was opened, in the graph.
    menu_at: Pos2,
    search: Search,
}

fn box_of(state: &State) -> Rect {
    Rect::from_center_size(pos2(state.x as f32, state.y as f32), NODE)
}

fn place(state: &mut State, at: Pos2) {
    [state.x, state.y] = [at.x, at.y].map(|value| f64::from((value / GRID).round() * GRID));
}

impl Graph {
    pub fn fit(&mut self) {
        self.is_steered = false;
    }

    /// With no place given, the state goes to the free one that is nearest the middle of the view.
    pub fn add_state(&mut self, scope: &mut Scope, mut state: State, at: Option<Pos2>) {
        let taken: Vec<Rect> = scope.machine.states.iter().map(box_of).chain([ANY_STATE]).collect();
        let centre = self.view.map_or(Pos2::ZERO, |view| view.centre);
        let first = taken[0].center();
        let cells = (0..=12).flat_map(|x| (-12..=12).map(move |y| first + vec2(x as f32 * 220.0, y as f32 * 90.0)));
        let is_free =
            |cell: &Pos2| taken.iter().all(|it| !it.expand(20.0).intersects(Rect::from_center_size(*cell, NODE)));
        let distance = |cell: &Pos2| ((*cell - centre) * vec2(0.3, 1.0)).length();
        let free = cells.filter(is_free).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        place(&mut state, at.or(free).unwrap_or(centre));
        scope.selected = Some(Item::State(scope.edit("Add state").add_state(state)));
    }

    pub fn show(&mut self, ui: &mut Ui, scope: &mut Scope) {
        let canvas = ui.interact(ui.max_rect(), ui.make_persistent_id("canvas"), Sense::CLICK | Sense::DRAG);
        widgets::name(&canvas, Role::Canvas, "State graph");
        let view = self.navigate(ui, &canvas, scope);
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.drag = None;
        }
        paint_grid(ui, view);
        let hovered = transitions(ui, scope, &canvas, view);
        if canvas.clicked() || canvas.secondary_clicked() {
            scope.selected = hovered.map(Item::Transition);
            self.menu_at = canvas.interact_pointer_pos().map_or(view.centre, |point| view.in_graph(point));
            self.search = Search::default();
        }
        self.any_state(ui, view);
        let mut removed = None;
        for index in 0..scope.machine.states.len() {
            if self.state(ui, scope, view, index) {
                removed = Some(Item::State(index));
            }
        }
        self.follow_drag(ui, scope, view);
        Popup::context_menu(&canvas).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(240.0);
            if let Some(item @ Item::Transition(_)) = scope.selected {
                if widgets::menu_item(ui, Icon::Trash, "Delete transition", true).clicked() {
                    removed = Some(item);
                    ui.close();
                }
            } else if let Some(state) = self.search.show(ui, "Add a state", NO_MATCH, new_states(scope)) {
                self.add_state(scope, state, Some(self.menu_at));
                ui.close();
            }
        });
        if let Some(item) = removed {
            scope.label = remove(&mut scope.machine, item);
            scope.selected = None;
        }
    }

    fn navigate(&mut self, ui: &Ui, canvas: &Response, scope: &Scope) -> View {
        let mut view = match self.view.filter(|_| self.is_steered) {
            Some(view) => View { canvas: canvas.rect, ..view },
            None => {
                let all = scope.machine.states.iter().map(box_of).fold(ANY_STATE, Rect::union).expand(22.0);
                let zoom = (canvas.rect.size() / all.size()).min_elem().clamp(*ZOOMS.start(), 1.0);
                View { centre: all.center(), zoom, canvas: canvas.rect }
            }
        };
        if canvas.dragged() {
            view.centre -= canvas.drag_delta() / view.zoom;
            self.is_steered = true;
        }
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.002).exp());
        if let Some(pointer) =
            ui.input(|input| input.pointer.hover_pos()).filter(|_| canvas.contains_pointer() && factor != 1.0)
        {
            let under = view.in_graph(pointer);
            view.zoom = (view.zoom * factor).clamp(*ZOOMS.start(), *ZOOMS.end());
            view.centre += under - view.in_graph(pointer);
            self.is_steered = true;
        }
        *self.view.insert(view)
    }

    fn any_state(&mut self, ui: &Ui, view: View) {
        let rect = view.on_screen(ANY_STATE);
        let response = ui.interact(rect, ui.make_persistent_id("any state"), Sense::DRAG);
        widgets::name(&response, Role::Button, "Any state");
        ui.painter().rect(rect, rect.height() / 2.0, theme::BAR, (1.0, theme::FAINT), StrokeKind::Inside);
        let font = FontId::proportional(font_size(12.0, view));
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, "Any state", font, theme::SUBDUED);
        if response.drag_started_by(PointerButton::Primary) {
            self.drag = Some(Drag::Connect(None));
        }
        response
            .on_hover_cursor(CursorIcon::Crosshair)
            .on_hover_text("Drag to a state, for a transition that leaves any other");
    }

    /// Returns whether the state is to be deleted.
    fn state(&mut self, ui: &Ui, scope: &mut Scope, view: View, index: usize) -> bool {
        let state = &scope.machine.states[index];
        let rect = view.on_screen(box_of(state));
        if !rect.intersects(view.canvas) {
            return false;
        }
        let is_current = scope.live().is_some_and(|live| live.layer.state == state.name);
        let response = ui.interact(rect, ui.make_persistent_id(("state", index)), Sense::CLICK | Sense::DRAG);
        let name = format!("State {}{}", state.name, if is_current { ", current" } else { "" });
        let is_selected = scope.selected == Some(Item::State(index));
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, &name));
        paint_state(ui, scope, index, &response, view, is_current);

        let port = Rect::from_center_size(rect.right_center(), Vec2::splat(16.0));
        let port = ui.interact(port, response.id.with("port"), Sense::DRAG);
        widgets::name(&port, Role::Button, &format!("New transition from {}", state.name));
        if is_selected || response.contains_pointer() || port.contains_pointer() {
            let radius = if port.hovered() { 6.0 } else { 4.5 };
            ui.painter().circle(rect.right_center(), radius, theme::ACCENT_TEXT, (2.0, theme::PANEL));
        }
        if port.drag_started_by(PointerButton::Primary) {
            self.drag = Some(Drag::Connect(Some(index)));
        } else if response.drag_started_by(PointerButton::Primary)
            && let Some(pressed) = ui.input(|input| input.pointer.press_origin())
        {
            self.drag = Some(Drag::Move(index, box_of(state).center() - view.in_graph(pressed)));
            self.is_steered = true;
        }
        port.on_hover_cursor(CursorIcon::Crosshair).on_hover_text("Drag to a state to make a transition");
        if response.clicked() || response.secondary_clicked() || response.drag_started() {
            scope.selected = Some(Item::State(index));
        }
        let mut is_removed = false;
        Popup::context_menu(&response).show(|ui| {
            ui.set_width(180.0);
            ui.spacing_mut().item_spacing.y = 0.0;
            if widgets::menu_item(ui, Icon::Flag, "Start here", !scope.is_start(index)).clicked() {
                let machine = scope.edit("Set start state");
                machine.start = machine.states[index].name.clone();
            }
            is_removed = widgets::menu_item(ui, Icon::Trash, "Delete state", true).clicked();
        });
        is_removed
    }

    fn follow_drag(&mut self, ui: &Ui, scope: &mut Scope, view: View) {
        let is_released = !ui.input(|input| input.pointer.primary_down());
        let states = &scope.machine.states;
        match (&self.drag, ui.input(|input| input.pointer.interact_pos())) {
            (&Some(Drag::Move(index, offset)), Some(pointer)) if index < states.len() && !is_released => {
                place(&mut scope.edit("Move state").states[index], view.in_graph(pointer) + offset);
            }
            (&Some(Drag::Connect(from)), Some(pointer)) => {
                let from = from.and_then(|index| states.get(index));
                let from_rect = view.on_screen(from.map_or(ANY_STATE, box_of));
                let to = states.iter().rfind(|state| box_of(state).contains(view.in_graph(pointer)));
                let edge = match to {
                    Some(to) => Edge::between(from_rect, view.on_screen(box_of(to)), 0, view.zoom),
                    None => Edge::towards(from_rect, pointer),
                };
                edge.paint(ui.painter(), theme::ACCENT_TEXT, 2.0, view.zoom);
                if let Some(to) = to.filter(|_| is_released).map(|state| state.name.clone()) {
                    let from = from.map(|state| state.name.clone()).unwrap_or_default();
                    scope.selected = Some(Item::Transition(scope.edit("Add transition").add_transition(&from, &to)));
                }
            }
            _ => {}
        }
        if is_released {
            self.drag = None;
        }
    }
}

/// Whole sizes only, since each size of a font takes room in its atlas.
fn font_size(size: f32, view: View) -> f32 {
    (size * view.zoom).round().max(4.0)
}

fn paint_grid(ui: &Ui, view: View) {
    let step = 40.0 * view.zoom * if view.zoom < 0.5 { 4.0 } else { 1.0 };
    let origin = view.on_screen(Rect::ZERO).min;
    let first = view.canvas.min
        + vec2((origin.x - view.canvas.left()).rem_euclid(step), (origin.y - view.canvas.top()).rem_euclid(step));
    for line in 0..=(view.canvas.width() / step) as usize {
        ui.painter().vline(first.x + line as f32 * step, view.canvas.y_range(), (1.0, theme::BAR));
    }
    for line in 0..=(view.canvas.height() / step) as usize {
        ui.painter().hline(view.canvas.x_range(), first.y + line as f32 * step, (1.0, theme::BAR));
    }
}

/// Draws the arrows, and returns the one that the pointer is on.
fn transitions(ui: &Ui, scope: &mut Scope, canvas: &Response, view: View) -> Option<usize> {
    let machine = &scope.machine;
    let mut boxes: FxHashMap<&str, Rect> = machine.states.iter().rev().map(|it| (&*it.name, box_of(it))).collect();
    boxes.insert("", ANY_STATE);
    let mut counts: FxHashMap<(&str, &str), usize> = FxHashMap::default();
    let mut edges = Vec::new();
    for (index, transition) in machine.transitions.iter().enumerate() {
        let Some((from, to)) = boxes.get(&*transition.from).zip(boxes.get(&*transition.to)) else { continue };
        let nth = counts.entry((&transition.from, &transition.to)).or_default();
        edges.push((index, Edge::between(view.on_screen(*from), view.on_screen(*to), *nth, view.zoom)));
        *nth += 1;
    }
    let distances = canvas
        .hover_pos()
        .into_iter()
        .flat_map(|at| edges.iter().map(move |(index, edge)| (*index, edge.distance_to(at))));
    let hovered = distances.filter(|(_, distance)| *distance < REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0);
    for (index, edge) in &edges {
        let transition = &machine.transitions[*index];
        let (color, width) = match Item::Transition(*index) {
            item if scope.selected == Some(item) => (theme::ACCENT_TEXT, 2.5),
            item if scope.fault_of(item).is_some() => (theme::WARNING, 1.5),
            _ if hovered == Some(*index) => (theme::STRONG, 2.0),
            _ if scope.live().is_some_and(|live| live.layer.state == transition.from) => (theme::TEXT, 1.5),
            _ => (theme::FAINT, 1.5),
        };
        edge.paint(ui.painter(), color, width, view.zoom);
        let marker = Rect::from_center_size(edge.middle(), Vec2::splat(2.0));
        let marker = ui.interact(marker, ui.make_persistent_id(("transition", index)), Sense::empty());
        widgets::name(&marker, Role::Button, &format!("Transition {}", transition.title()));
    }
    if let Some(transition) = hovered.map(|index| &machine.transitions[index]) {
        canvas.clone().on_hover_text_at_pointer(format!("{}\n{}", transition.title(), summary(machine, transition)));
    }
    hovered
}

fn paint_state(ui: &Ui, scope: &Scope, index: usize, response: &Response, view: View, is_current: bool) {
    let state = &scope.machine.states[index];
    let rect = response.rect;
    let zoom = view.zoom;
    let fill = match (is_current, response.hovered()) {
        (true, _) => theme::PLAYING_BAR,
        (false, true) => theme::HOVER,
        (false, false) => theme::RAISED,
    };
    let outline = if is_current { (1.5, theme::PLAYING) } else { (1.0, theme::PRESSED) };
    ui.painter().rect(rect, 6.0 * zoom, fill, outline, StrokeKind::Inside);
    if scope.selected == Some(Item::State(index)) {
        ui.painter().rect_stroke(rect.expand(1.0), 7.0 * zoom, (2.0, theme::ACCENT), StrokeKind::Outside);
    }
    let (icon, color) = match () {
        () if scope.fault_of(Item::State(index)).is_some() => (Icon::TriangleAlert, theme::WARNING),
        () if scope.is_start(index) => (Icon::Flag, theme::ACCENT_TEXT),
        () if !state.blend.is_empty() => (Icon::Blend, theme::SUBDUED),
        () if state.clip.is_empty() => (Icon::CircleDashed, theme::SUBDUED),
        () => (if state.looping { Icon::Repeat } else { Icon::ArrowRightToLine }, theme::SUBDUED),
    };
    let icon_at = rect.left_center() + vec2(16.0 * zoom, 0.0);
    ui.painter().text(icon_at, Align2::CENTER_CENTER, icon.unicode(), theme::icons(font_size(14.0, view)), color);
    let text = rect.with_min_x(rect.left() + 30.0 * zoom).with_max_x(rect.right() - 6.0 * zoom);
    let (top, bottom) = text.shrink2(vec2(0.0, 5.0 * zoom)).split_top_bottom_at_fraction(0.52);
    if zoom < 0.7 {
        // There is room for only one line that can be read.
        widgets::paint_text(ui, text, &state.name, theme::bold(font_size(17.0, view)), theme::STRONG);
    } else {
        let about = match state.blend.len() {
            0 if state.clip.is_empty() => "No clip".to_owned(),
            0 => state.clip.clone(),
            clips => format!("Blend of {}", count(clips as u64, "clip")),
        };
        widgets::paint_text(ui, top, &state.name, theme::bold(font_size(12.0, view)), theme::STRONG);
        widgets::paint_text(ui, bottom, &about, FontId::proportional(font_size(11.0, view)), theme::SUBDUED);
    }
    if let Some((live, clips)) = scope.live().zip(scope.clips.as_ref())
        && is_current
        && let Ok(Some(motion)) = Motion::of_state(clips, state)
        && motion.length() > 0.0
    {
        let share = (live.layer.playhead.time / motion.length()).clamp(0.0, 1.0) as f32;
        let (left, right) = (rect.left() + 6.0 * zoom, rect.right() - 6.0 * zoom);
        ui.painter().hline(left..=left + (right - left) * share, rect.bottom() - 3.5, (2.0, theme::PLAYING));
    }
}
