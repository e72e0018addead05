use super::call::{Call, Outcome, done, nothing};
use super::scene::spawn_options;
use super::{Form, Section, component, field, function};
use crate::engine::luau::Handle;
use crate::schema::Value as Field;

pub(super) static ENTITY: Section = Section {
    name: "Entity",
    form: Form::Type,
    about: "A node of the scene. A destroyed one can be read until its `onDestroy` has run.",
    members: &[
        field("id", "string", "Its id in the scene's file, or `#` and a number if it has none there.", |c| {
            c.give(&*c.world()[c.key].id)
        }),
        field("name", "string", "Need not be unique.", |c| c.give(&*c.world()[c.key].name))
            .set(|c| done(c.set_entity_field(c.key, "name", Field::Text(c.text()?)))),
        field("path", "string", "The names from the top level down, joined by `/`.", |c| c.give(c.world().path(c.key))),
        field("parent", "Entity?", "Nil at the top level. Change it with `setParent`.", |c| {
            c.give(c.world().visible_parent(c.key).map(Handle::Entity))
        }),
        field("children", "{ Entity }", "A copy of the list.", |c| c.give_entities(c.world().children(c.key))),
        field("transform", "Transform", "Its position, rotation and scale.", |c| Ok(Handle::Transform(c.key).value())),
        field("isActive", "boolean", "Its own switch.", |c| c.give(c.world()[c.key].is_active()))
            .set(set_active)
            .outlives(),
        field("isActiveInHierarchy", "boolean", "Whether it and all its ancestors are active.", |c| {
            c.give(c.world()[c.key].in_play())
        }),
        field("runsWhenPaused", "boolean", "Keeps it and all that is under it running while `Scene.paused`.", |c| {
            c.give(c.world()[c.key].runs_when_paused)
        })
        .set(|c| done(c.set_entity_field(c.key, "runs_when_paused", Field::Bool(c.flag()?)))),
        field("isDestroyed", "boolean", "True as soon as `destroy` is called.", |c| {
            c.give(c.world().is_destroyed(c.key))
        })
        .outlives(),
        function("setActive", "(active: boolean) -> ()", "Its callbacks run before this returns.", set_active)
            .outlives(),
        function("destroy", "() -> ()", "Destroys it and all that is under it.", |c| done(c.destroy(c.key))).outlives(),
        function(
            "clone",
            "(options: SpawnOptions?) -> Entity",
            "Copies it as it is now, under the same parent. References inside it point to the copies.",
            |c| c.give(Handle::Entity(c.clone_entity(c.key, spawn_options(c)?)?)),
        ),
        function("createChild", "(name: string) -> Entity", "Adds an empty last child.", |c| {
            c.give(Handle::Entity(c.create(&c.text()?, Some(c.key))?))
        }),
        function(
            "setParent",
            "(parent: Entity?, keepWorld: boolean?) -> ()",
            "Makes it the last child. It stays where it is in the world unless `keepWorld` is false.",
            |c| done(c.set_parent(c.key, c.maybe(Call::entity)?, c.maybe(Call::flag)?.unwrap_or(true))),
        ),
        function("setSiblingIndex", "(index: number) -> ()", "Moves it among its siblings; 1 is first.", |c| {
            done(c.set_sibling_index(c.key, c.index()?))
        }),
        function("getChild", "(index: number) -> Entity?", "1 is the first.", |c| {
            c.give(c.world().children(c.key).nth(c.index()?).map(Handle::Entity))
        }),
        function(
            "findByName",
            "(name: string) -> Entity?",
            "The first descendant with this name, in tree order.",
            |c| c.give(c.world().find_by_name(c.key, &c.text()?).map(Handle::Entity)),
        ),
        function("findByPath", "(path: string) -> Entity?", "A descendant, by a path such as `\"Arm/Hand\"`.", |c| {
            c.give(c.world().find_by_path(c.key, &c.text()?).map(Handle::Entity))
        }),
        function(
            "addComponent",
            "(kind: any, fields: { [string]: any }?) -> any",
            "`kind` is a component's name, a script's path or a script's class. `fields` are its fields or properties.",
            component::add,
        ),
        function("getComponent", "(kind: any) -> any", "The first of this kind, or nil.", |c| {
            Ok(component::matching(c)?.into_iter().next().unwrap_or_default())
        }),
        function(
            "getComponents",
            "(kind: any) -> { any }",
            "All of this kind. `\"Script\"` gives every script.",
            |c| c.give(component::matching(c)?),
        ),
        function("addToGroup", "(group: string) -> ()", "Adding it twice changes nothing.", |c| set_in_group(c, true)),
        function("removeFromGroup", "(group: string) -> ()", "Does nothing if it is not a member.", |c| {
            set_in_group(c, false)
        }),
        function("isInGroup", "(group: string) -> boolean", "Whether it is a member.", |c| {
            c.give(c.world()[c.key].groups().contains(&c.text()?))
        }),
    ],
};

fn set_active(c: &Call) -> Outcome {
    done(c.set_active(c.key, c.flag()?))
}

fn set_in_group(c: &Call, member: bool) -> Outcome {
    let group = c.text()?;
    nothing(c.world.borrow_mut().set_in_group(c.key, &group, member))
}
