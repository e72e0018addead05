//! What a Rust script can do to the game.

use super::Entity;
use crate::base::{Result, refuse};
use crate::engine::Engine;
use crate::engine::lifecycle::SpawnOptions;
use crate::schema::Value;

use crate::world::{ComponentKey, EntityKey, World};
use glam::Vec3;

/// The running game, as one Rust script sees it. Each method does what Luau's of the same name does.
pub struct Context<'a> {
    pub(super) engine: &'a Engine,
    pub(super) script: ComponentKey,
}

impl<'a> Context<'a> {
    pub(super) fn new(engine: &'a Engine, script: ComponentKey) -> Self {
        Self { engine, script }
    }

    fn read<T>(&self, Entity(key): Entity, read: impl FnOnce(&World, EntityKey) -> T) -> Result<T> {
        let world = self.engine.world();
        world.readable(key)?;
        Ok(read(&world, key))
    }

    fn checked(&self, entity: Entity, vector: [f32; 3]) -> Result<Vec3> {
        self.engine.world().readable(entity.0)?;
        if !Vec3::from(vector).is_finite() {
            refuse!("a vector must hold finite numbers, not {vector:?}");
        }
        Ok(vector.into())
    }

    /// The entity that the script is on.
    pub fn entity(&self) -> Entity {
        Entity(self.engine.world()[self.script].entity)
    }

    /// The number of this frame. It is 0 while the first scene loads.
    pub fn frame(&self) -> u32 {
        self.engine.clock().frame
    }

    /// Writes a line to standard output, and to the timeline.
    pub fn print(&self, text: impl std::fmt::Display) {
        self.engine.print(text.to_string());
    }

    /// Enables or disables this script.
    pub fn set_enabled(&self, enabled: bool) -> Result {
        self.engine.set_enabled(self.script, enabled)
    }

    /// An entity's name.
    pub fn name(&self, entity: Entity) -> Result<String> {
        self.read(entity, |world, key| world[key].name.to_string())
    }

    /// An entity's parent, or `None` at the top level.
    pub fn parent(&self, entity: Entity) -> Result<Option<Entity>> {
        self.read(entity, |world, key| world.visible_parent(key).map(Entity))
    }

    /// An entity's children, in order.
    pub fn children(&self, entity: Entity) -> Result<Vec<Entity>> {
        self.read(entity, |world, key| world.children(key).map(Entity).collect())
    }

    /// The first entity with this name, in tree order.
    pub fn find_by_name(&self, name: &str) -> Option<Entity> {
        let world = self.engine.world();
        world.find_by_name(world.root, name).map(Entity)
    }

    /// An entity's position in its parent's space.
    pub fn position(&self, entity: Entity) -> Result<[f32; 3]> {
        self.read(entity, |world, key| world.transform(key).position().into())
    }

    /// An entity's rotation in degrees, in its parent's space.
    pub fn rotation(&self, entity: Entity) -> Result<[f32; 3]> {
        self.read(entity, |world, key| world.transform(key).euler().into())
    }

    /// Sets an entity's position in its parent's space.
    pub fn set_position(&self, entity: Entity, position: [f32; 3]) -> Result {
        self.engine.set_entity_field(entity.0, "position", Value::Vector(position.into()))
    }

    /// Sets an entity's rotation in degrees, in its parent's space.
    pub fn set_rotation(&self, entity: Entity, degrees: [f32; 3]) -> Result {
        self.engine.set_entity_field(entity.0, "rotation", Value::Vector(degrees.into()))
    }

    /// Moves an entity along its own axes.
    pub fn translate(&self, entity: Entity, offset: [f32; 3]) -> Result {
        let offset = self.checked(entity, offset)?;
        self.engine.world.borrow_mut().translate(entity.0, offset)
    }

    /// Turns an entity about its own axes.
    pub fn rotate(&self, entity: Entity, degrees: [f32; 3]) -> Result {
        let degrees = self.checked(entity, degrees)?;
        self.engine.world.borrow_mut().rotate(entity.0, degrees);
        Ok(())
    }

    /// Activates or deactivates an entity. The callbacks that this causes run before it returns.
    pub fn set_active(&self, entity: Entity, active: bool) -> Result {
        self.engine.set_active(entity.0, active)
    }

    /// Makes an entity the last child of `parent`, or of the scene, and keeps it where it is in the world.
    pub fn set_parent(&self, entity: Entity, parent: Option<Entity>) -> Result {
        self.engine.set_parent(entity.0, parent.map(|parent| parent.0), true)
    }

    /// Adds a copy of a prefab.
    pub fn spawn(&self, prefab: &str, parent: Option<Entity>) -> Result<Entity> {
        self.engine
            .spawn(prefab, SpawnOptions { parent: parent.map(|parent| parent.0), ..SpawnOptions::default() })
            .map(Entity)
    }

    /// Destroys an entity and all that is under it.
    pub fn destroy(&self, entity: Entity) -> Result {
        self.engine.destroy(entity.0)
    }

    /// True as soon as the entity or one of its ancestors is destroyed.
    pub fn is_destroyed(&self, entity: Entity) -> bool {
        self.engine.world().is_destroyed(entity.0)
    }

    /// Whether an action, a key or a button is held.
    pub fn is_down(&self, name: &str) -> Result<bool> {
        let input = self.engine.systems.input.borrow();
        Ok(input.is_down(&input.binding(name)?))
    }

    /// Whether an action, a key or a button went down in this frame; in a physics step, since the last step.
    pub fn was_pressed(&self, name: &str) -> Result<bool> {
        let input = self.engine.systems.input.borrow();
        Ok(input.was_pressed(&input.binding(name)?))
    }

    /// Goes to another scene at the end of the frame.
    pub fn change_scene(&self, path: &str) -> Result {
        self.engine.change_scene(path)
    }

    /// Ends the game after this frame.
    pub fn quit(&self) {
        self.quit_with(0);
    }

    /// Ends the game after this frame, with an exit status for the program.
    pub fn quit_with(&self, status: u8) {
        self.engine.quit(status);
    }
}
