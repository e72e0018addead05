use super::call::{Call, Outcome, done, nothing};
use super::{Form, Section, field, function};
use crate::engine::luau::Handle;
use crate::engine::luau::convert::named_entries;
use crate::engine::{SpawnOptions, Work};
use mlua::Value;

pub(super) static SCENE: Section = Section {
    name: "Scene",
    form: Form::Library,
    about: "The scene that is playing, with the autoloads before it.",
    members: &[
        field("path", "string", "The scene's file. Change it with `Scene.change`.", |c| {
            c.give(c.scene.borrow().path.as_str())
        }),
        field("children", "{ Entity }", "The top-level entities, autoloads first.", |c| {
            c.give_entities(c.world().top_level())
        }),
        field(
            "paused",
            "boolean",
            "Stops physics, input, updates and tasks, but for entities that run when paused.",
            |c| c.give(c.scene.borrow().paused),
        )
        .set(|c| nothing(c.set_paused(c.flag()?))),
        field("isClosing", "boolean", "True while the scene is being taken down.", |c| {
            c.give(c.scene.borrow().closing)
        }),
        function("create", "(name: string) -> Entity", "Adds an empty top-level entity.", |c| {
            c.give(Handle::Entity(c.create(&c.text()?, None)?))
        }),
        function(
            "spawn",
            "(prefab: string, options: SpawnOptions?) -> Entity",
            "Adds a copy of a prefab. The options apply before `onInit`.",
            |c| c.give(Handle::Entity(c.spawn(&c.text()?, spawn_options(c)?)?)),
        ),
        function("findByName", "(name: string) -> Entity?", "The first entity with this name, in tree order.", |c| {
            c.give(c.world().find_by_name(c.world().root, &c.text()?).map(Handle::Entity))
        }),
        function("findByPath", "(path: string) -> Entity?", "An entity by its `path`.", |c| {
            c.give(c.world().find_path(&c.text()?).map(Handle::Entity))
        }),
        function("getGroup", "(group: string) -> { Entity }", "Its members in tree order, inactive ones too.", |c| {
            c.give_entities(c.world().group(&c.text()?))
        }),
        function(
            "callGroup",
            "(group: string, method: string, ...any) -> ()",
            "Calls a method on each member's scripts that have it. An error ends only that call.",
            call_group,
        ),
        function("change", "(scene: string) -> ()", "Goes to another scene at the end of the frame.", |c| {
            done(c.change_scene(&c.text()?))
        }),
        function("reload", "() -> ()", "Starts this scene again at the end of the frame.", |c| {
            let path = c.scene.borrow().path.clone();
            done(c.change_scene(&path))
        }),
        function("quit", "() -> ()", "Ends the game after this frame.", |c| nothing(c.quit())),
    ],
};

pub(super) fn spawn_options(c: &Call) -> Outcome<SpawnOptions> {
    let [parent, position, rotation, active, properties] =
        c.options(["parent", "position", "rotation", "active", "properties"])?;
    Ok(SpawnOptions {
        parent: parent.maybe(Call::entity)?,
        position: position.maybe(Call::vector)?,
        rotation: rotation.maybe(Call::vector)?,
        active: active.maybe(Call::flag)?,
        properties: properties.maybe(Call::table)?.as_ref().map_or(Ok(Vec::new()), named_entries)?,
    })
}

fn call_group(c: &Call) -> Outcome {
    let (members, method) = (c.world().group(&c.text()?), c.text()?);
    c.check_nesting()?;
    for script in members.into_iter().flat_map(|key| c.scripts_on(key)).filter(|&script| c.may_handle(script)) {
        let table = c.scripts.borrow()[script].table.clone();
        c.run(Work::Handler(script), c.acting_seq(), || match table.get(method.as_str())? {
            Value::Function(method) => method.call((&table, c.rest())),
            _ => Ok(()),
        });
    }
    nothing(())
}
