//! The scene that is playing.

use super::call::{Call, Outcome, done, nothing};
use super::{Form, Section, field, function};
use crate::engine::lifecycle::{SpawnOptions, Work};
use crate::engine::luau::Handle;
use crate::engine::luau::convert::{integer_of, number_of};
use glam::Vec3;
use mlua::Value;

pub(super) static SCENE: Section = Section {
    name: "Scene",
    form: Form::Library,
    about: "The scene that is playing, together with the autoloads.",
    members: &[
        field("path", "string", "The path of the scene's file. Change it with `Scene.change`.", |c| {
            c.give(c.scene_path())
        }),
        field("children", "{ Entity }", "The top-level entities, autoloads first.", |c| {
            c.give_entities(c.world().top_level())
        }),
        field("camera", "Camera?", "The camera that is drawn last, over any others, or nil if there is none.", |c| {
            c.give(c.world().cameras().pop().map(Handle::Component))
        }),
        field(
            "paused",
            "boolean",
            "Stops physics. It also stops input, updates and tasks, except on entities that run when paused.",
            |c| c.give(c.tick().is_paused),
        )
        .set(|c| nothing(c.set_paused(c.flag()?))),
        field(
            "isClosing",
            "boolean",
            "True while the scene's entities are being destroyed, as the scene changes or the game ends.",
            |c| c.give(c.lifecycle.scene.borrow().is_closing),
        ),
        function("create", "(name: string) -> Entity", "Adds an empty top-level entity.", |c| {
            c.give(Handle::Entity(c.create(&c.text()?, None)?))
        }),
        function(
            "spawn",
            "(prefab: string, options: SpawnOptions?) -> Entity",
            "Adds a copy of a prefab, and returns its top entity. The options apply before `onInit`.",
            |c| c.give(Handle::Entity(c.spawn(&c.text()?, spawn_options(c)?)?)),
        ),
        function("findByName", "(name: string) -> Entity?", "The first entity with this name, in tree order.", |c| {
            c.give(c.world().find_by_name(c.world().root, &c.text()?).map(Handle::Entity))
        }),
        function("findByPath", "(path: string) -> Entity?", "The entity that has this `path`, or nil.", |c| {
            c.give(c.world().find_path(&c.text()?).map(Handle::Entity))
        }),
        function(
            "getGroup",
            "(group: string) -> { Entity }",
            "A group's members in tree order, including the inactive ones.",
            |c| c.give_entities(c.world().group(&c.text()?)),
        ),
        function(
            "callGroup",
            "(group: string, method: string, ...any) -> ()",
            "Calls a method on each script of a group's members that has it. An error ends only that one call.",
            call_group,
        ),
        function("change", "(scene: string) -> ()", "Goes to another scene at the end of the frame.", |c| {
            done(c.change_scene(&c.text()?))
        }),
        function("reload", "() -> ()", "Starts this scene again at the end of the frame.", |c| {
            let path = c.scene_path();
            done(c.change_scene(&path))
        }),
        function(
            "quit",
            "(status: number?) -> ()",
            "Ends the game after this frame. The program exits with `status`, from 0 to 255. If that is 0 or left out, \
             a run that had an error exits with 1.",
            quit,
        ),
        function(
            "saveRecording",
            "() -> ()",
            "Saves the run so far as a file, after this frame, if the project [keeps a recording](recordings.md). In \
             the editor, in a replay and without a window it does nothing.",
            |c| {
                c.log.is_recording_wanted.set(true);
                Ok(mlua::Value::Nil)
            },
        ),
    ],
};

pub(super) fn spawn_options(c: &Call) -> Outcome<SpawnOptions> {
    let [parent, position, rotation, scale, active, properties] =
        c.options(["parent", "position", "rotation", "scale", "active", "properties"])?;
    Ok(SpawnOptions {
        parent: parent.maybe(Call::entity_argument)?,
        position: position.maybe(Call::vector)?,
        rotation: rotation.maybe(Call::vector)?,
        scale: scale.maybe(scale_of)?,
        active: active.maybe(Call::flag)?,
        properties: properties.entries()?,
    })
}

/// A vector, or one number for all three axes.
fn scale_of(c: &Call) -> Outcome<Vec3> {
    if c.peek().is_vector() { c.vector() } else { Ok(Vec3::splat(c.number()? as f32)) }
}

fn quit(c: &Call) -> Outcome {
    // As a signal's handler, this is given whatever the signal is emitted with.
    if number_of(c.peek()).is_none() {
        return nothing(c.quit(0));
    }
    let status = c.expect("a whole number from 0 to 255", integer_of)?;
    nothing(c.quit(status))
}

fn call_group(c: &Call) -> Outcome {
    let members = c.world().group(&c.text()?);
    let method = c.text()?;
    c.lifecycle.check_nesting(&c.world())?;
    for script in members.into_iter().flat_map(|key| c.scripts_on(key)) {
        if !c.scripts.may_run(&c.world(), script) {
            continue;
        }
        let Some(table) = c.scripts.table(script) else { continue };
        c.run(Work::Handler(script), c.responsible_call(), || match table.get(method.as_str())? {
            Value::Function(method) => c.vm().call(&method, (&table, c.rest())),
            _ => Ok(()),
        });
    }
    nothing(())
}
