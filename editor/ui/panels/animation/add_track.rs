//! The Add track button, which lists the fields of the selected entity.

use super::Scope;
use super::rows::track_label;
use crate::documents::clip::keyable_parts;
use crate::ui::kit::picker::{self, Choice};
use crate::ui::kit::widgets::{self, Look};
use crate::ui::kit::{icons, theme};
use cuelight_runtime::components::{Component, EntityProps};
use cuelight_runtime::schema::{Field, Value};
use cuelight_runtime::systems::animation::{AXES, FieldPlace};
use cuelight_runtime::world::EntityKey;
use eframe::egui::{Rect, Ui};
use lucide_icons::Icon;

pub(super) fn header(ui: &mut Ui, scope: &mut Scope, rect: Rect) {
    ui.painter().rect_filled(rect, 0, theme::BAR);
    let Scope { work, world, open, .. } = *scope;
    let selected = work.selection().primary().and_then(|id| world.by_id(id));
    let entity = selected.filter(|&key| open.covers(world, key)).unwrap_or(open.owner);
    let button =
        widgets::button(&mut widgets::from_left(ui, rect.shrink(2.0)), Some(Icon::Plus), "Add track", Look::Plain);
    let button = button.on_hover_text(format!("Animate a field of {}", world[entity].name));
    if let Some(place) = picker::popup(&button, 280.0, || choices(scope, entity).into_iter()) {
        scope.edit("Add track", move |editor| {
            editor.keys.clear();
            editor.key_shown(&place);
        });
        scope.queue.later(|work| work.clips_mut().set_previewing(true));
    }
}

/// Each part of each field that has no track yet.
fn choices(scope: &Scope, entity: EntityKey) -> Vec<Choice<FieldPlace>> {
    let Scope { work, world, open, .. } = *scope;
    let mut fields: Vec<(Option<usize>, &Field)> = EntityProps::schema().iter().map(|field| (None, field)).collect();
    // The transform is what is animated most.
    fields.sort_by_key(|(_, field)| !matches!(field.default, Value::Vector(_)));
    for (index, &key) in world[entity].components().iter().enumerate() {
        let mut own = world[key].data.record().fields().iter().collect::<Vec<_>>();
        if let Component::Script(script) = &world[key].data {
            own.truncate(1);
            own.extend(work.catalog().class_of(script).iter().flat_map(|class| &class.properties));
        }
        fields.extend(own.into_iter().map(|field| (Some(index), field)));
    }
    let mut wholes = Vec::new();
    let mut axes = Vec::new();
    for field in fields.into_iter().filter_map(|(index, field)| open.keyable(world, entity, index, &field.name)) {
        let Ok(described) = field.describe(world, &|world, key, name| work.catalog().live_property(world, key, name))
        else {
            continue;
        };
        for part in keyable_parts(&described.default) {
            let place = FieldPlace { part, ..field.clone() };
            if let Some(Value::Vector(_)) = place.part_of(&described.default) {
                let axis =
                    |name: &str| FieldPlace { part: [&place.part[..], &[name.to_owned()]].concat(), ..field.clone() };
                axes.extend(AXES.map(axis));
            }
            wholes.push(place);
        }
    }
    let is_free = |place: &FieldPlace| {
        open.tracks_of(place)
            .all(|(_, it)| !it.place.part.starts_with(&place.part) && !place.part.starts_with(&it.place.part))
    };
    let choice = |place: FieldPlace| {
        let icon = place.component.map_or(Icon::Axis3d, |key| icons::of_component(&world[key].data));
        let label = track_label(&open.new_track(world, &place, String::new()));
        Choice::new(place, label).icon(icon).remark(&*world[entity].name)
    };
    wholes.into_iter().chain(axes).filter(is_free).map(choice).collect()
}
