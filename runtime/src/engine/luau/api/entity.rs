//! Entities.

use super::call::{Call, Outcome, done, nothing};
use super::component::Scope;
use super::scene::spawn_options;
use super::{Form, Section, Use, component, field, function};
use crate::engine::luau::Handle;
use crate::schema::Value;

pub(super) static ENTITY: Section = Section {
    name: "Entity",
    form: Form::Type,
    about: "A node of the scene. A destroyed entity can be read until its `onDestroy` has run.",
    members: &[
        field(
            "id",
            "string",
            "The entity's id in the scene's file, or `#` and a number if it is not from that file.",
            |c| c.give(&*c.world()[c.entity].id),
        ),
        field("name", "string", "The entity's name, which need not be unique.", |c| c.give(&*c.world()[c.entity].name))
            .set(|c| done(c.set_entity_field(c.entity, "name", Value::Text(c.text()?)))),
        field("path", "string", "The names of the entity's ancestors and its own, joined by `/`.", |c| {
            c.give(c.world().path(c.entity))
        }),
        field("parent", "Entity?", "The parent, or nil at the top level. Change it with `setParent`.", |c| {
            c.give(c.world().visible_parent(c.entity).map(Handle::Entity))
        }),
        field("children", "{ Entity }", "A copy of the list of children, in order.", |c| {
            c.give_entities(c.world().children(c.entity))
        }),
        field("transform", "Transform", "The entity's position, rotation and scale.", |c| {
            Ok(Handle::Transform(c.entity).value())
        }),
        field("isActive", "boolean", "Whether the entity itself is active, whatever its ancestors are.", |c| {
            c.give(c.world()[c.entity].is_active())
        })
        .set(set_active)
        .when_freed(Use::Write),
        field("isActiveInHierarchy", "boolean", "Whether the entity and all its ancestors are active.", |c| {
            c.give(c.world()[c.entity].in_play())
        }),
        field(
            "runsWhenPaused",
            "boolean",
            "Keeps the entity and all that is under it running while `Scene.paused` is true.",
            |c| c.give(c.world()[c.entity].runs_when_paused),
        )
        .set(|c| done(c.set_entity_field(c.entity, "runs_when_paused", Value::Bool(c.flag()?)))),
        field("isDestroyed", "boolean", "True as soon as the entity or one of its ancestors is destroyed.", |c| {
            c.give(c.world().is_destroyed(c.entity))
        })
        .when_freed(Use::Read),
        function(
            "setActive",
            "(active: boolean) -> ()",
            "Activates or deactivates the entity. The callbacks that this causes run before it returns.",
            set_active,
        )
        .when_freed(Use::Call),
        function("destroy", "() -> ()", "Destroys the entity and all that is under it.", |c| done(c.destroy(c.entity)))
            .when_freed(Use::Call),
        function(
            "clone",
            "(options: SpawnOptions?) -> Entity",
            "Copies the entity and all that is under it, in their current state, under the same parent. References \
             among them point to the copies.",
            |c| c.give(Handle::Entity(c.clone_entity(c.entity, spawn_options(c)?)?)),
        ),
        function("createChild", "(name: string) -> Entity", "Adds an empty entity as the last child.", |c| {
            c.give(Handle::Entity(c.create(&c.text()?, Some(c.entity))?))
        }),
        function(
            "setParent",
            "(parent: Entity?, keepWorld: boolean?) -> ()",
            "Makes the entity the last child of `parent`, or with nil, of the scene. It stays where it is in the \
             world unless `keepWorld` is false.",
            |c| done(c.set_parent(c.entity, c.maybe(Call::entity_argument)?, c.maybe(Call::flag)?.unwrap_or(true))),
        ),
        function(
            "setSiblingIndex",
            "(index: number) -> ()",
            "Moves the entity to a place among its siblings, counted from 1.",
            |c| done(c.set_sibling_index(c.entity, c.index()?)),
        ),
        function("getChild", "(index: number) -> Entity?", "The child at an index, counted from 1, or nil.", |c| {
            c.give(c.world().child(c.entity, c.index()?).map(Handle::Entity))
        }),
        function(
            "findByName",
            "(name: string) -> Entity?",
            "The first descendant with this name, in tree order.",
            |c| c.give(c.world().find_by_name(c.entity, &c.text()?).map(Handle::Entity)),
        ),
        function(
            "findByPath",
            "(path: string) -> Entity?",
            "The descendant at a path such as `\"Arm/Hand\"`, or nil.",
            |c| c.give(c.world().find_by_path(c.entity, &c.text()?).map(Handle::Entity)),
        ),
        function(
            "addComponent",
            "(kind: any, fields: { [string]: any }?) -> any",
            "Adds a component and returns it. `kind` is a component's name, a script's path or a script's class. \
             `fields` gives values for its fields or properties.",
            component::add,
        ),
        function(
            "getComponent",
            "(kind: any) -> any",
            "The entity's first component of a kind, or nil. `kind` is as for `addComponent`. A script's class also \
             finds the scripts that inherit from it.",
            |c| component::first(c, Scope::Entity),
        ),
        function(
            "getComponentInParent",
            "(kind: any) -> any",
            "The first component of a kind on the entity or else on its nearest ancestor that has one, or nil.",
            |c| component::first(c, Scope::Ancestors),
        ),
        function(
            "getComponentInChildren",
            "(kind: any) -> any",
            "The first component of a kind on the entity or under it, in tree order, or nil.",
            |c| component::first(c, Scope::Descendants),
        ),
        function(
            "getComponentsInChildren",
            "(kind: any) -> { any }",
            "All the components of a kind on the entity and under it, in tree order.",
            |c| component::all(c, Scope::Descendants),
        ),
        function(
            "getComponents",
            "(kind: any) -> { any }",
            "All the entity's components of a kind. `\"Script\"` gives every script.",
            |c| component::all(c, Scope::Entity),
        ),
        function(
            "addToGroup",
            "(group: string) -> ()",
            "Puts the entity in a group, unless it is there already.",
            |c| set_in_group(c, true),
        ),
        function("removeFromGroup", "(group: string) -> ()", "Takes the entity out of a group, if it is there.", |c| {
            set_in_group(c, false)
        }),
        function("isInGroup", "(group: string) -> boolean", "Whether the entity is in a group.", |c| {
            c.give(c.world()[c.entity].groups().contains(&c.text()?))
        }),
        super::variables::GET_VARIABLE,
        super::variables::SET_VARIABLE,
        super::variables::SEND_EVENT,
    ],
};

fn set_active(c: &Call) -> Outcome {
    done(c.set_active(c.entity, c.flag()?))
}

fn set_in_group(c: &Call, member: bool) -> Outcome {
    let group = c.text()?;
    nothing(c.world.borrow_mut().set_in_group(c.entity, &group, member))
}
