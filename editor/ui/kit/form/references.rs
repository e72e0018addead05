//! Fields that refer to a file or an entity, which is chosen from a list or dropped on the field.

use super::Slot;
use crate::ui::kit::drag::{DraggedAsset, DraggedEntities};
use crate::ui::kit::picker::{Choice, dropdown_button};
use crate::ui::kit::{drag, icons, picker, theme};
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::base::has_extension;
use cuelight_runtime::schema::AssetKind;
use cuelight_runtime::schema::{EntityRef, Value};
use cuelight_runtime::world::World;
use eframe::egui::{Response, StrokeKind, Ui};
use lucide_icons::Icon;

fn highlight_drop_target(ui: &Ui, button: &Response) {
    ui.painter().rect_stroke(button.rect, theme::RADIUS, (1.0, theme::ACCENT_TEXT), StrokeKind::Inside);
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
        && fits(&asset.0)
        && files.contains(&asset.0)
    {
        highlight_drop_target(ui, &button);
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
    if button.dnd_hover_payload::<DraggedEntities>().is_some() {
        highlight_drop_target(ui, &button);
    }
    let dropped = button.dnd_release_payload::<DraggedEntities>().map(|dragged| dragged.0.first().cloned());
    let choices = || [Choice::new(None, "None").icon(Icon::Ban)].into_iter().chain(picker::entities(world));
    let chosen = picker::popup(&button, 240.0, choices).or(dropped)?;
    Some(chosen.map_or(Value::None, |id| Value::Entity(EntityRef::Address(id))))
}
