//! One-shot sounds, buses, and the AudioSource component.

use super::call::{Call, Outcome, done, nothing};
use super::{Form, Section, field, function};
use crate::components::{AudioSource, ComponentType};
use crate::schema::{Record, Value};

const MAX_VOLUME: f64 = 4.0;

pub(super) static SOUND: Section = Section {
    name: "Sound",
    form: Form::Library,
    about: "Plays sounds that belong to no entity, and sets the volume of buses. A bus is \
            `\"Master\"`, which all sound \
            goes through, or one of the `buses` in `project.ron`.",
    members: &[
        function(
            "play",
            "(path: string, options: SoundOptions?) -> ()",
            "Plays a file once, to its end, even if the entity is destroyed or the scene changes.",
            play,
        ),
        function("getVolume", "(bus: string) -> number", "The volume of a bus. It is 1 until it is set.", |c| {
            let bus = c.text()?;
            c.project.settings.check_bus(&bus)?;
            c.give(c.systems.sounds.borrow().bus_volume(&bus))
        }),
        function(
            "setVolume",
            "(bus: string, volume: number) -> ()",
            "Sets the volume of a bus, from 0 to 4. The volume lasts across scenes.",
            |c| {
                let bus = c.text()?;
                let volume = c.not_negative()?.min(MAX_VOLUME);
                c.project.settings.check_bus(&bus)?;
                nothing(c.systems.sounds.borrow_mut().set_bus_volume(bus, volume))
            },
        ),
    ],
};

pub(super) static AUDIO_SOURCE: Section = Section::component(
    "AudioSource",
    &[
        function("restart", "() -> ()", "Plays the sound from its beginning.", |c| {
            c.set_field(c.component, "time", Value::Number(0.0))?;
            done(c.set_field(c.component, "playing", Value::Bool(true)))
        }),
        field("length", "number", "The length of the sound's file, in seconds.", |c| {
            let file = AudioSource::of(&c.world()[c.component].data).and_then(|it| c.assets.sound(&it.source).ok());
            c.give(file.map_or(0.0, |file| file.length()))
        }),
    ],
);

fn play(c: &Call) -> Outcome {
    let mut fields = AudioSource { source: c.text()?.into(), ..AudioSource::default() };
    let [volume, pitch, range, bus, position] = c.options(["volume", "pitch", "range", "bus", "position"])?;
    for option in [volume, pitch, range] {
        if let Some(number) = option.maybe(Call::number)? {
            fields.set(option.name, Value::Number(number))?;
        }
    }
    if let Some(bus) = bus.maybe(Call::text)? {
        fields.bus = bus;
    }
    let position = position.maybe(Call::vector)?;
    c.project.settings.check_bus(&fields.bus)?;
    if let Err(problem) = c.assets.sound(&fields.source) {
        return nothing(c.report(problem));
    }
    let world = c.world();
    let caller = c.lifecycle.running_script().and_then(|script| world.component(script));
    let runs_when_paused = caller.is_some_and(|script| world.runs_when_paused(script.entity));
    nothing(c.systems.sounds.borrow_mut().play_one_shot(&world, fields, position, runs_when_paused))
}
