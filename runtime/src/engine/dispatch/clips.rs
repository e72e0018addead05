//! Advances the clips, and does what they ask that may run a script.

use super::machines;
use crate::assets::clip::ClipFile;
use crate::base::{Error, Problem, Result};
use crate::components::{Animator, ComponentType};
use crate::engine::Engine;
use crate::engine::luau::convert::{to_field, to_lua};
use crate::engine::luau::emit_signal;
use crate::engine::scripts::Scripts;
use crate::schema::{EntityRef, Field, Kind, Record, Value};
use crate::systems::animation::{CharacterMove, Context, FieldPlace, FieldWrite, Notice, NoticeKind, find_target};
use crate::systems::physics::MoveTime;
use crate::trace::NoteKind;
use crate::world::{ComponentKey, EntityKey, Part, World};
use rustc_hash::FxHashMap;

pub fn deliver(engine: &Engine) {
    let properties = |_: &World, script, name: &str| property(&engine.scripts, script, name);
    let tick = engine.tick();
    let is_watched = |entity| engine.log.watch.borrow().as_ref().is_some_and(|watch| watch.wants_states_of(entity));
    let physics = engine.systems.physics.borrow();
    let context = Context {
        assets: &engine.assets,
        assets_revision: engine.assets.revision(),
        properties: &properties,
        physics: &physics,
        gravity: engine.project.settings.physics.gravity,
        delta: tick.delta,
        is_watched: &is_watched,
    };
    let outcome = engine.systems.animation.borrow_mut().advance(&mut engine.world.borrow_mut(), &tick, &context);
    drop(physics);
    engine.witness(|watch, game| watch.note_machines(game, &outcome));
    for problem in outcome.problems {
        engine.report(problem);
    }
    move_characters(engine, &outcome.moves, tick.delta);
    for notice in outcome.notices.iter().filter(|notice| matches!(notice.kind, NoticeKind::Started)) {
        log_notice(engine, notice, "started");
    }
    for change in &outcome.changes {
        machines::announce(engine, change);
    }
    for write in &outcome.writes {
        write_field(engine, write);
    }
    let mut ended: FxHashMap<EntityKey, Vec<&str>> = FxHashMap::default();
    for notice in &outcome.notices {
        // An earlier action or handler may have destroyed the Animator.
        if engine.world().is_component_destroyed(notice.animator) {
            continue;
        }
        match &notice.kind {
            NoticeKind::Event(file, index) => run_event(engine, notice.animator, file, *index),
            NoticeKind::Ended => {
                log_notice(engine, notice, "ended");
                ended.entry(engine.world()[notice.animator].entity).or_default().push(&notice.clip);
                emit(engine, notice.animator, "ended", &[&notice.clip]);
            }
            NoticeKind::Started => {}
        }
    }
    if !ended.is_empty() {
        engine.tell_rules_of_clips(&ended);
    }
}

fn run_event(engine: &Engine, key: ComponentKey, file: &ClipFile, index: usize) {
    let mut event = file.clip.events[index].clone();
    let world = engine.world();
    let Some(animator) = Animator::of(&world[key].data) else { return };
    event.map_references(&mut |reference| match reference {
        EntityRef::Address(name) => find_target(&world, world[key].entity, animator, name).map(EntityRef::Live),
        EntityRef::Live(_) => None,
    });
    drop(world);
    engine.run_actions(key, &format!("event key at {} s of {}", event.time, file.path()), &event.actions);
}

fn move_characters(engine: &Engine, moves: &[CharacterMove], seconds: f64) {
    for &CharacterMove { controller, displacement } in moves {
        engine.sync_physics();
        let time = MoveTime { dt: seconds, frame: seconds };
        let mut world = engine.world.borrow_mut();
        let moved = engine.systems.physics.borrow_mut().move_character(&mut world, controller, displacement, time);
        let problem = moved.err().map(|error| world.problem_at(controller, Part::Whole, error.code(), &error));
        drop(world);
        if let Some(problem) = problem {
            engine.report(problem.into_warning());
        }
    }
}

/// Emits one of an Animator's signals.
pub(super) fn emit(engine: &Engine, animator: ComponentKey, name: &str, arguments: &[&str]) {
    if let Some(signal) = engine.scripts.control_signal(animator, name) {
        let label = format!("{}.{name}", owner_name(engine, animator));
        let text = |text: &&str| to_lua(&engine.scripts.vm, &Kind::Text, &Value::Text((*text).to_owned())).ok();
        emit_signal(engine, &signal, &label, arguments.iter().filter_map(text).collect());
    }
}

fn owner_name(engine: &Engine, animator: ComponentKey) -> String {
    let world = engine.world();
    world[world[animator].entity].name.to_string()
}

fn log_notice(engine: &Engine, notice: &Notice, what: &str) {
    if engine.recorder().is_on() {
        let text = format!("{}'s clip `{}` {what}", owner_name(engine, notice.animator), notice.clip);
        engine.log_note(None, NoteKind::Clip(text));
    }
}

/// A declared property, with its present value as the default.
fn property(scripts: &Scripts, script: ComponentKey, name: &str) -> Option<Field> {
    let mut field = Field::find(&scripts.class_of(script)?.properties, name).ok()?.clone();
    if let Ok(value) = to_field(&field, &scripts.table(script)?.raw_get(name).ok()?) {
        field.default = value;
    }
    Some(field)
}

fn write_field(engine: &Engine, write: &FieldWrite) {
    if write.place.is_gone(&engine.world()) {
        return;
    }
    let site = || match &write.track {
        Some((file, track)) => file.site_of(*track),
        None => format!("the Animator of {}", engine.world().get(write.owner).map_or("", |owner| &owner.name)),
    };
    if let Err(error) = engine.acting_from(site, || set(engine, &write.place, write.value.clone())) {
        engine.report(match &write.track {
            Some((file, track)) => file.track_problem(*track, &error),
            None => Problem::in_file(engine.scene_path(), &error).into_warning(),
        });
    }
}

fn set(engine: &Engine, place: &FieldPlace, value: Value) -> Result {
    let field = place.describe(&engine.world(), &|_, script, name| property(&engine.scripts, script, name))?;
    let Some(whole) = place.replace_in(field.default.clone(), value).filter(|whole| *whole != field.default) else {
        return Ok(());
    };
    let Some(key) = place.component else { return engine.set_entity_field(place.entity, &place.field, whole) };
    let is_property = place.is_property(&engine.world());
    match engine.scripts.table(key) {
        Some(table) if is_property => to_lua(&engine.scripts.vm, &field.kind, &whole)
            .and_then(|value| table.raw_set(&*place.field, value))
            .map_err(|_| Error::from("the script has frozen its `self`, so a clip cannot set its properties")),
        _ => engine.set_field(key, &place.field, whole),
    }
}
