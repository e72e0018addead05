//! The list of tracks, grouped by entity.

use super::{Scope, menus};
use crate::base::Selection;
use crate::documents::Action;
use crate::documents::clip::{ClipEdits, KeySelection, Lane};
use crate::project::naming::capitalized;
use crate::ui::kit::drag::DraggedEntities;
use crate::ui::kit::format::sentence_case;
use crate::ui::kit::theme::{self, ROW};
use crate::ui::kit::widgets::{self, Look, paint_icon, paint_text};
use crate::ui::kit::{icons, picker};
use cuelight_runtime::assets::clip::Track;
use cuelight_runtime::schema::Id;
use eframe::egui::{Color32, Rect, Response, ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub(super) enum Row {
    Events,
    /// A target, with its tracks. There is at least one.
    Target(Vec<usize>),
    Track(usize),
}

impl Row {
    pub fn lanes(&self) -> Vec<Lane> {
        match self {
            Self::Events => vec![Lane::Events],
            Self::Target(tracks) => tracks.iter().copied().map(Lane::Track).collect(),
            Self::Track(track) => vec![Lane::Track(*track)],
        }
    }
}

#[derive(Default)]
pub(super) struct TrackList {
    /// The tracks that have been clicked. The curves are theirs.
    pub chosen: BTreeSet<usize>,
    /// How many tracks there were when those were chosen. Removing one gives the others new indices.
    track_count: usize,
    folded: BTreeSet<String>,
    scroll: f32,
    asked_scroll: Option<f32>,
}

/// A track's field in words, such as "Light color" or "Position Y".
pub(super) fn track_label(track: &Track) -> String {
    let component = track.component.rsplit('/').next().unwrap_or_default();
    let number = if track.nth > 1 { format!(" {}", track.nth) } else { String::new() };
    let word = |part: &str| if part.len() == 1 { part.to_uppercase() } else { sentence_case(part).to_lowercase() };
    let field = Vec::from_iter(track.field.split('.').map(word)).join(" ");
    if component.is_empty() { capitalized(&field) } else { format!("{component}{number} {field}") }
}

/// A track's entity by its present name, or else by what the clip calls it.
pub(super) fn target_label<'a>(scope: &Scope<'a>, track: usize) -> &'a str {
    let world = scope.world;
    let clip = scope.clip;
    scope.open.targets[track].map_or(clip.tracks[track].target.as_str(), |key| &*world[key].name)
}

impl TrackList {
    pub fn scroll(&self) -> f32 {
        self.scroll
    }

    pub fn scroll_by(&mut self, points: f32) {
        if points != 0.0 {
            self.asked_scroll = Some((self.scroll + points).max(0.0));
        }
    }

    fn rows(&self, scope: &Scope) -> Vec<Row> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut places: FxHashMap<&str, usize> = FxHashMap::default();
        for (index, track) in scope.clip.tracks.iter().enumerate() {
            let place = *places.entry(track.target.as_str()).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(index);
        }
        let mut rows = vec![Row::Events];
        for tracks in groups {
            let is_folded = self.folded.contains(&scope.clip.tracks[tracks[0]].target);
            rows.push(Row::Target(tracks.clone()));
            if !is_folded {
                rows.extend(tracks.into_iter().map(Row::Track));
            }
        }
        rows
    }

    /// Shows the list, and returns its rows.
    pub fn show(&mut self, ui: &mut Ui, scope: &mut Scope, shows_curves: bool) -> Vec<Row> {
        if scope.clip.tracks.len() < self.track_count {
            self.chosen.clear();
        }
        self.track_count = scope.clip.tracks.len();
        let rows = self.rows(scope);
        let mut area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        if let Some(offset) = self.asked_scroll.take() {
            area = area.vertical_scroll_offset(offset.min(rows.len() as f32 * ROW - ui.available_height()).max(0.0));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let top = ui.max_rect().top();
        area.show_rows(ui, ROW, rows.len(), |ui, visible| {
            self.scroll = top + visible.start as f32 * ROW - ui.max_rect().top();
            for index in visible {
                ui.push_id(index, |ui| self.show_row(ui, scope, &rows[index], shows_curves));
            }
        });
        rows
    }

    fn show_row(&mut self, ui: &mut Ui, scope: &mut Scope, row: &Row, shows_curves: bool) {
        let response = match row {
            Row::Events => {
                let response = widgets::row(ui, "Events", false, Sense::CLICK);
                paint_label(ui, response.rect, response.rect.left() + 20.0, (Icon::Zap, theme::SUBDUED), "Events");
                response
            }
            Row::Target(tracks) => self.target_row(ui, scope, tracks[0]),
            Row::Track(track) => self.track_row(ui, scope, *track),
        };
        menus::row(&response, scope, row);
        if !response.clicked() {
            return;
        }
        let lanes = row.lanes();
        let mut keys = scope.session.keys.clone();
        if !ui.input(|input| input.modifiers.shift || input.modifiers.command) {
            self.chosen.clear();
            keys = KeySelection::new();
        }
        self.chosen
            .extend(lanes.iter().filter_map(|&lane| if let Lane::Track(track) = lane { Some(track) } else { None }));
        // Among curves, a click only chooses what is shown, or every key would sprout handles.
        if !shows_curves {
            keys.extend(lanes.iter().flat_map(|&lane| scope.clip.keys_of(lane)));
        }
        scope.select(keys);
        if let Some(&Lane::Track(track)) = lanes.first()
            && let Some(entity) = scope.open.targets[track]
        {
            scope.queue.select(Selection::of(&scope.world[entity].id));
        }
    }

    fn target_row(&mut self, ui: &mut Ui, scope: &mut Scope, first: usize) -> Response {
        let clip = scope.clip;
        let target = &clip.tracks[first].target;
        let label = target_label(scope, first);
        let response = widgets::row(ui, &format!("Tracks of {label}"), false, Sense::CLICK);
        let arrow = widgets::disclosure_arrow(
            ui,
            &response,
            0,
            Some(!self.folded.contains(target)),
            &format!("tracks of {label}"),
        );
        if arrow.is_clicked && !self.folded.remove(target) {
            self.folded.insert(target.clone());
        }
        let mut chosen =
            response.dnd_release_payload::<DraggedEntities>().and_then(|dragged| dragged.0.first().cloned());
        if let Some(entity) = scope.open.targets[first] {
            paint_label(ui, response.rect, arrow.right, (icons::of_entity(scope.world, entity), theme::TEXT), label);
        } else {
            let (text, end) = response.rect.split_left_right_at_x(response.rect.right() - 34.0);
            paint_label(ui, text, arrow.right, (Icon::TriangleAlert, theme::WARNING), &format!("{label} is missing"));
            let name = format!("Choose an entity for {label}");
            let button =
                widgets::icon_button(&mut widgets::from_left(ui, end.shrink(2.0)), Icon::Locate, &name, Look::Plain);
            chosen = chosen.or(picker::popup(&button, 240.0, || picker::entities(scope.world)).flatten());
        }
        if let Some(entity) = chosen {
            retarget(scope, target.clone(), entity);
        }
        response
    }

    fn track_row(&self, ui: &mut Ui, scope: &Scope, index: usize) -> Response {
        let track = &scope.clip.tracks[index];
        let label = track_label(track);
        let name = format!("{} › {label}", target_label(scope, index));
        let response = widgets::row(ui, &name, self.chosen.contains(&index), Sense::CLICK);
        let left = response.rect.left() + 20.0 + theme::INDENT;
        match &scope.open.bindings[index] {
            Ok(binding) => {
                let icon =
                    binding.place.component.map_or(Icon::Axis3d, |key| icons::of_component(&scope.world[key].data));
                let end = paint_label(ui, response.rect, left, (icon, theme::SUBDUED), &label);
                if track.relative {
                    paint_text(ui, response.rect.with_min_x(end + 6.0), "relative", theme::small(), theme::FAINT);
                }
                response
            }
            Err(error) => {
                paint_label(ui, response.rect, left, (Icon::TriangleAlert, theme::WARNING), &label);
                response.on_hover_text(error.message())
            }
        }
    }
}

fn retarget(scope: &mut Scope, target: String, entity: Id) {
    let owner = scope.open.owner_id.clone();
    scope.queue.edit(move |scene| scene.set_clip_target(Action::new("Choose target"), &owner, &target, &entity));
}

/// Returns the x where the text ends.
fn paint_label(ui: &Ui, rect: Rect, left: f32, (icon, color): (Icon, Color32), text: &str) -> f32 {
    paint_icon(ui, rect.with_min_x(left).left_center() + vec2(8.0, 0.0), icon, color);
    let text_color = if color == theme::WARNING { color } else { theme::TEXT };
    paint_text(ui, rect.with_min_x(left + 21.0).with_max_x(rect.right() - 4.0), text, theme::body(), text_color)
}
