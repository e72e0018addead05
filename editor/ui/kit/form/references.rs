//! Fields that refer to a file or an entity, which is chosen from a list or dropped on the field.

use super::{FieldAction, Form, Slot};
use crate::ui::kit::drag::{DraggedAsset, DraggedEntities};
use crate::ui::kit::picker::{Choice, dropdown_button};
use crate::ui::kit::{drag, icons, picker, theme};
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::base::has_extension;
use cuelight_runtime::schema::AssetKind;
use cuelight_runtime::schema::{EntityRef, Kind, Value};
use cuelight_runtime::world::World;
use eframe::egui::{DragAndDrop, Rect, StrokeKind, Ui};
use lucide_icons::Icon;

fn highlight_drop_target(ui: &Ui, rect: Rect) {
    ui.painter().rect_stroke(rect, theme::RADIUS, (1.0, theme::ACCENT_TEXT), StrokeKind::Inside);
}

impl Form<'_> {
    /// Appends the entities or the file that are dropped on the header of a list of them.
    pub(super) fn dropped_on_list(&self, ui: &Ui, header: Rect, slot: &Slot, kind: &Kind) -> Option<FieldAction> {
        let Kind::List(item) = kind else { return None };
        if !ui.rect_contains_pointer(header) {
            return None;
        }
        let entities = DragAndDrop::payload::<DraggedEntities>(ui.ctx());
        let file = DragAndDrop::payload::<DraggedAsset>(ui.ctx()).filter(|file| self.files.contains(&file.0));
        let added = match (&**item, entities, file) {
            (Kind::Entity, Some(entities), _) => {
                highlight_drop_target(ui, header);
                if !drag::is_released(ui) {
                    return None;
                }
                let mut keys: Vec<_> = entities.0.iter().filter_map(|id| self.world.by_id(id)).collect();
                keys.sort_by(|&a, &b| self.world.tree_order(a, b));
                keys.into_iter().map(|key| Value::Entity(EntityRef::Address(self.world[key].id.clone()))).collect()
            }
            (Kind::Asset, _, Some(file)) => vec![Value::Asset(file.0.to_string())],
            (Kind::Path(kind), _, Some(file)) if has_extension(&file.0, kind.extensions()) => {
                vec![Value::Text(file.0.to_string())]
            }
            _ => return None,
        };
        highlight_drop_target(ui, header);
        drag::is_released(ui).then(|| slot.append(added))
    }
}

/// Offers those of `files` that have an extension of `kind`, or all if there is no kind. An empty path means no file.
pub(super) fn file(
    ui: &mut Ui,
    slot: &Slot,
    files: &[ProjectPath],
    path: &str,
    kind: Option<AssetKind>,
) -> Option<String> {
    let fits = |path: &str| kind.is_none_or(|kind| has_extension(path, kind.extensions()));
    let current = slot.text_unless_mixed(if path.is_empty() { "None" } else { path });
    let button = dropdown_button(ui, &slot.name, Some(current), ui.available_width());
    let mut dropped = None;
    if let Some(asset) = button.dnd_hover_payload::<DraggedAsset>()
        && ui.is_enabled()
        && fits(&asset.0)
        && files.contains(&asset.0)
    {
        highlight_drop_target(ui, button.rect);
        if drag::is_released(ui) {
            dropped = Some(asset.0.to_string());
        }
    }
    let choice =
        |path: &ProjectPath| Choice::new(path.to_string(), path.as_str()).icon(icons::of_file(AssetKind::of(path)));
    let fitting = files.iter().filter(|path| fits(path)).map(choice);
    let choices = || [Choice::new(String::new(), "None").icon(Icon::Ban)].into_iter().chain(fitting);
    picker::popup(&button, 320.0, choices).or(dropped)
}

/// A script's property that holds a file of any kind.
pub(super) fn asset(ui: &mut Ui, slot: &Slot, files: &[ProjectPath]) -> Option<Value> {
    let current = if let Value::Asset(path) = slot.value() { path } else { "" };
    let chosen = file(ui, slot, files, current, None)?;
    Some(if chosen.is_empty() { Value::None } else { Value::Asset(chosen) })
}

pub(super) fn entity(ui: &mut Ui, slot: &Slot, world: &World) -> Option<Value> {
    let current = match slot.value() {
        Value::Entity(EntityRef::Address(id)) => world.by_id(id).map_or("Missing", |key| &world[key].name),
        _ => "None",
    };
    let button = dropdown_button(ui, &slot.name, Some(slot.text_unless_mixed(current)), ui.available_width());
    if !ui.is_enabled() {
        return None;
    }
    if button.dnd_hover_payload::<DraggedEntities>().is_some() {
        highlight_drop_target(ui, button.rect);
    }
    let dropped = button.dnd_release_payload::<DraggedEntities>().map(|dragged| dragged.0.first().cloned());
    let none = Choice::new(None, "None").icon(Icon::Ban);
    let choices = |query: &str| [none].into_iter().chain(picker::entities_matching(world, query));
    let chosen = picker::searched_popup(&button, 280.0, choices).or(dropped)?;
    Some(chosen.map_or(Value::None, |id| Value::Entity(EntityRef::Address(id))))
}
