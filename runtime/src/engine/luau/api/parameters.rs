//! The parameters of shaders and materials, on the components that have them.

use super::call::{Call, Outcome, done};
use super::{Member, Section, function};
use crate::base::Result;
use crate::components::Parameters;
use crate::engine::Engine;
use crate::engine::luau::convert::{describe, field_named, named_entries, to_field, to_lua};
use crate::schema::Field;
use crate::systems::tweens::Track;
use crate::world::ComponentKey;
use mlua::Table;

const MEMBERS: &[Member] = &[
    function(
        "getParameter",
        "(name: string) -> any",
        "The value that applies to this entity: its own, or else the material's or the shader's.",
        |c| {
            let field = find(c, c.component, &c.text()?)?;
            Ok(to_lua(c.vm(), &field.kind, &field.default)?)
        },
    ),
    function(
        "setParameter",
        "(name: string, value: any) -> ()",
        "Sets one of `parameters`, for this entity alone. `nil` goes back to the material's or the shader's value.",
        |c| {
            let field = find(c, c.component, &c.text()?)?;
            let value = if c.peek().is_nil() { None } else { Some(to_field(&field, c.take())?) };
            done(c.set_parameter(c.component, &field.name, value))
        },
    ),
];

pub(super) static MESH: Section = Section::component("Mesh", MEMBERS);
pub(super) static BLOCK: Section = Section::component("Block", MEMBERS);
pub(super) static MODEL: Section = Section::component("Model", MEMBERS);
pub(super) static SCREEN_EFFECT: Section = Section::component("ScreenEffect", MEMBERS);

/// Scripts may write a name in camel case, as they do a component's fields.
fn find(engine: &Engine, key: ComponentKey, name: &str) -> Result<Field> {
    let fields = engine.assets.parameters_of(&engine.world().readable_component(key)?.data);
    let known = field_named(&fields.of_material, name).or_else(|| field_named(&fields.of_shader, name));
    engine.parameter(key, known.map_or(name, |field| &field.name))
}

/// A track for each parameter, so that a tween of one leaves those of the others running.
pub(super) fn tracks(c: &Call, key: ComponentKey, goals: &Table) -> Outcome<Vec<Track>> {
    let mut tracks = Vec::new();
    for (name, goal) in named_entries(goals)? {
        let field = find(c, key, &name)?;
        let track = Track {
            field: format!("{}.{}", Parameters::FIELD, field.name),
            to: to_field(&field, &goal)?,
            kind: field.kind,
            from: field.default,
            is_orientation: false,
        };
        if track.at(1.0).is_none() {
            crate::base::refuse!("`{name}` cannot go smoothly to {}; set it with `setParameter`", describe(&goal));
        }
        tracks.push(track);
    }
    Ok(tracks)
}
