//! Finds a script that waits for triggers on an entity that only bumps, or the reverse.
//!
//! A solid hears other entities' triggers, and scripts can change colliders. So each rule speaks only when nothing in
//! the project could make the callback come.

use super::validator::Findings;
use super::{Validator, scene_files, script_files};
use crate::base::{Callback, CallbackSet, Code, Error};
use crate::components::{CharacterController, Collider, RigidBody};
use crate::engine::luau::lexer::{Token, tokens};
use crate::scene::Library;
use crate::world::{EntityKey, Part, World};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};

/// What has been learnt about the whole project. It is looked for only when an entity seems to be at fault.
#[derive(Default)]
pub(super) struct TriggerFacts {
    are_set_by_scripts: OnceCell<bool>,
    /// For a layer, whether a trigger that meets it is on a body in any scene or prefab.
    can_be_reached: RefCell<FxHashMap<String, bool>>,
    /// For a script's file, whether it adds components.
    adds_components: RefCell<FxHashMap<String, bool>>,
}

impl Validator {
    pub(super) fn check_contact_callbacks(&self, found: &mut Findings, source: &str, callbacks: CallbackSet) {
        let mut contacts = callbacks.iter().filter(|callback| callback.is_contact());
        let Some(first) = contacts.next() else { return };
        // A script that has both kinds is ready for either.
        if contacts.any(|other| other.is_collision() != first.is_collision()) {
            return;
        }
        let world = found.world;
        let entity = world[found.component].entity;
        let colliders: Vec<&Collider> = world.components_of::<Collider>(entity).map(|(_, it)| it).collect();
        let is_wrong_kind = |collider: &&Collider| collider.trigger == first.is_collision();
        if colliders.is_empty() || !colliders.iter().all(is_wrong_kind) {
            return;
        }
        let is_deaf = if first.is_collision() {
            !has_solid_part(world, entity)
        } else {
            !is_carried(world, entity) && !colliders.iter().any(|it| self.can_be_reached_by_a_trigger(&it.layer))
        };
        if is_deaf && !self.may_scripts_change_colliders(source) {
            found.warning(Part::Whole, &never_comes(source, first));
        }
    }

    /// Whether a rule may be set off although its collider is of the other kind.
    pub(super) fn may_be_triggered(&self, collider: &Collider, wants_trigger: bool) -> bool {
        wants_trigger && self.can_be_reached_by_a_trigger(&collider.layer) || self.may_scripts_change_colliders("")
    }

    fn may_scripts_change_colliders(&self, source: &str) -> bool {
        let files = &self.project.files;
        let mentions = |path: &str, name| files.read_text(path).is_ok_and(|text| has_name(&text, name));
        let any_sets_trigger = || script_files(&self.project).iter().any(|path| mentions(path, "trigger"));
        let mut adds_components = self.triggers.adds_components.borrow_mut();
        *adds_components.entry(source.to_owned()).or_insert_with(|| mentions(source, "addComponent"))
            || *self.triggers.are_set_by_scripts.get_or_init(any_sets_trigger)
    }

    fn can_be_reached_by_a_trigger(&self, layer: &str) -> bool {
        let mut known = self.triggers.can_be_reached.borrow_mut();
        *known.entry(layer.to_owned()).or_insert_with(|| self.find_moving_trigger(layer))
    }

    fn find_moving_trigger(&self, layer: &str) -> bool {
        let physics = &self.project.settings.physics;
        let mask = physics.layer_mask(layer);
        let meets = |it: &Collider| it.trigger && mask & physics.layer_bit(&it.layer).unwrap_or(1) != 0;
        let mut library = Library::new(self.assets.clone());
        let mut paths = scene_files(&self.project);
        // A bullet's prefab is found without loading the levels.
        paths.sort_by_cached_key(|path| self.project.files.size(path));
        paths.iter().filter_map(|path| library.blueprint(path).ok()).any(|blueprint| {
            let mut world = World::default();
            let top = world.scene;
            blueprint.instantiate(&mut world, top, false).into_iter().any(|key| {
                world.components_of::<Collider>(key).any(|(_, collider)| meets(collider)) && is_carried(&world, key)
            })
        })
    }
}

fn never_comes(source: &str, callback: Callback) -> Error {
    let name = callback.name();
    let message = if callback.is_collision() {
        let instead = name.replace("Collision", "Trigger");
        format!(
            "{source} defines {name}, but this entity's collider is a trigger, so nothing bumps it; untick Trigger, or \
             define {instead} instead"
        )
    } else {
        let instead = name.replace("Trigger", "Collision");
        format!(
            "{source} defines {name}, but this entity's collider is no trigger, and no moving trigger in the project \
             can reach it; tick Trigger, or define {instead} instead"
        )
    };
    Error::coded(Code::InvalidPhysics, message)
}

/// Disabled components count here and below, since scripts may enable them.
fn has_body(world: &World, entity: EntityKey) -> bool {
    world.components_of::<RigidBody>(entity).next().is_some()
        || world.components_of::<CharacterController>(entity).next().is_some()
}

fn is_carried(world: &World, entity: EntityKey) -> bool {
    world.lineage(entity).any(|key| has_body(world, key))
}

/// Whether the entity is a character, or a body with a solid under it.
fn has_solid_part(world: &World, entity: EntityKey) -> bool {
    let is_solid = |key| world.components_of::<Collider>(key).any(|(_, collider)| !collider.trigger);
    world.components_of::<CharacterController>(entity).next().is_some()
        || has_body(world, entity) && world.subtree(entity).any(is_solid)
}

/// Whether a script uses a name outside its comments and strings.
fn has_name(script: &str, name: &str) -> bool {
    script.contains(name)
        && tokens(script).any(|(token, range)| matches!(token, Token::Name | Token::Call) && script[range] == *name)
}
