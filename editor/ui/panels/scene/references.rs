//! Lines from the selection to the entities that its fields and its scripts' properties refer to.

use super::Scope;
use super::toolbar::named_chip;
use crate::ui::kit::theme;
use cuelight_runtime::components::Component;
use cuelight_runtime::schema::{EntityRef, Name, Value};
use cuelight_runtime::world::{EntityKey, World};
use eframe::egui::{Shape, Stroke, Ui, vec2};

const MAX_LINES: usize = 200;
/// With more lines than this, their labels would hide the scene.
const MAX_LABELLED: usize = 12;

/// Each entity that one refers to, with the name of the field.
fn references_of(world: &World, key: EntityKey) -> Vec<(Name, EntityKey)> {
    let mut found = Vec::new();
    for &component in world[key].components() {
        let fields = match &world[component].data {
            Component::Script(script) => script.properties.clone(),
            other => other.record().values(),
        };
        for (name, value) in fields {
            value.visit(&mut |value| {
                if let Value::Entity(EntityRef::Address(address)) = value {
                    found.extend(world.by_id(address).map(|target| (name.clone(), target)));
                }
            });
        }
    }
    found
}

pub(super) fn paint(ui: &Ui, scope: &Scope) {
    let world = scope.work.world();
    let painter = &ui.painter_at(scope.projector.rect);
    let selected = scope.work.selection().ids().iter().rev().take(MAX_LINES).filter_map(|id| world.by_id(id));
    let references = selected.flat_map(|key| references_of(world, key).into_iter().map(move |it| (key, it)));
    let references: Vec<_> = references.take(MAX_LINES).collect();
    for (key, (field, target)) in &references {
        let ends = scope.projector.project_segment(world.world_position(*key), world.world_position(*target));
        let Some([from, to]) = ends.filter(|[from, to]| from.distance(*to) > 20.0) else { continue };
        let along = (to - from).normalized();
        // The arrow stops short of the target's icon.
        let tip = to - along * 13.0;
        let base = tip - along * 9.0;
        painter.line_segment([from, base], (1.5, theme::REFERENCE));
        let head = vec![tip, base + along.rot90() * 4.5, base - along.rot90() * 4.5];
        painter.add(Shape::convex_polygon(head, theme::REFERENCE, Stroke::NONE));
        if references.len() <= MAX_LABELLED {
            named_chip(ui, painter, from.lerp(to, 0.6) + vec2(4.0, 4.0), &format!("{field}: {}", world[*target].name));
        }
    }
}
