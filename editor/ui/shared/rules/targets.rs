//! The row in which an action's entity is chosen, or dropped.

use super::RuleEditor;
use super::names::name_box;
use super::rows::field_row;
use crate::ui::kit::drag::DraggedEntities;
use crate::ui::kit::picker::{self, Choice, dropdown_button};
use crate::ui::kit::widgets::from_left;
use crate::ui::kit::{icons, theme};
use cuelight_runtime::components::{ActionTarget, ModelPart};
use cuelight_runtime::schema::{EntityRef, Id};
use eframe::egui::{StrokeKind, Ui};
use lucide_icons::Icon;

const THIS: &str = "This entity";
const OTHER: &str = "The other entity";
const NAMED: &str = "An entity by name";
const GROUP: &str = "All of a group";

fn chosen(id: Id) -> ActionTarget {
    ActionTarget::Chosen { entity: Some(EntityRef::Address(id)) }
}

impl RuleEditor<'_> {
    pub(super) fn target_rows(&self, ui: &mut Ui, owner: &str, label: &str, tooltip: &str, target: &mut ActionTarget) {
        let world = self.work.world();
        let (rect, name) = field_row(ui, owner, label, tooltip);
        let current = match &*target {
            ActionTarget::This => THIS,
            ActionTarget::Other => OTHER,
            ActionTarget::Named { .. } => NAMED,
            ActionTarget::Group { .. } => GROUP,
            ActionTarget::Chosen { entity: None } => "None",
            ActionTarget::Chosen { .. } => self.entity_of(target).map_or("Missing", |key| &world[key].name),
        };
        let button = dropdown_button(&mut from_left(ui, rect), &name, Some(current), rect.width());
        if button.dnd_hover_payload::<DraggedEntities>().is_some() {
            ui.painter().rect_stroke(button.rect, theme::RADIUS, (1.0, theme::ACCENT_TEXT), StrokeKind::Inside);
        }
        let dropped = button.dnd_release_payload::<DraggedEntities>().and_then(|dragged| dragged.0.first().cloned());
        let choices = || {
            let general = [
                Some(Choice::new(ActionTarget::This, THIS).icon(Icon::Crosshair)),
                self.has_other.then(|| Choice::new(ActionTarget::Other, OTHER).icon(Icon::ArrowLeftRight)),
                Some(Choice::new(ActionTarget::Named { name: String::new() }, NAMED).icon(Icon::Search)),
                Some(Choice::new(ActionTarget::Group { group: String::new() }, GROUP).icon(Icon::Users)),
            ];
            // A model's many parts would bury the rest. One can still be dropped here.
            let entities = world.all().filter(|&key| world.components_of::<ModelPart>(key).next().is_none());
            general.into_iter().flatten().chain(entities.map(|key| {
                let parent = world.visible_parent(key).map_or("", |parent| &world[parent].name);
                let choice = Choice::new(chosen(world[key].id.clone()), &*world[key].name);
                choice.remark(parent).icon(icons::of_entity(world, key))
            }))
        };
        if let Some(new) = picker::popup(&button, 240.0, choices).or(dropped.map(chosen)) {
            *target = new;
        }

        let (kind, label, text) = match target {
            ActionTarget::Named { name } => ("name", "Name", name),
            ActionTarget::Group { group } => ("group", "Group", group),
            _ => return,
        };
        let (rect, name) = field_row(ui, &name, label, tooltip);
        if let Some(typed) = name_box(ui, rect, &name, text, "", || self.known_names(kind, &ActionTarget::This)) {
            *text = typed;
        }
    }
}
