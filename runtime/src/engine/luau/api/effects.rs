//! Sound and particles.

use super::call::{Call, done, nothing};
use super::{Form, Section, field, function};
use crate::components::AudioSource;
use crate::schema::{Record, Value};

pub(super) static SOUND: Section = Section {
    name: "Sound",
    form: Form::Library,
    about: "A bus is `\"Master\"`, which all sound goes through, or one of the `buses` in `project.ron`.",
    members: &[
        function(
            "play",
            "(path: string, options: SoundOptions?) -> ()",
            "Plays a file once, to its end, whatever becomes of the entity or the scene.",
            |c| {
                let mut fields = AudioSource { source: c.text()?.into(), ..AudioSource::default() };
                let [volume, pitch, range, bus, position] =
                    c.options(["volume", "pitch", "range", "bus", "position"])?;
                for option in [volume, pitch, range] {
                    option.maybe(Call::number)?.map_or(Ok(()), |it| fields.set(option.name, Value::Number(it)))?;
                }
                fields.bus = bus.maybe(Call::text)?.unwrap_or(fields.bus);
                done(c.play_sound(fields, position.maybe(Call::vector)?))
            },
        ),
        function("getVolume", "(bus: string) -> number", "1 unless it has been set.", |c| {
            c.give(c.bus_volume(&c.text()?, None)?)
        }),
        function("setVolume", "(bus: string, volume: number) -> ()", "From 0 to 4. It lasts across scenes.", |c| {
            done(c.bus_volume(&c.text()?, Some(c.not_negative()?.min(4.0))))
        }),
    ],
};

pub(super) static AUDIO_SOURCE: Section = Section {
    name: "AudioSource",
    form: Form::Type,
    about: "",
    members: &[
        function("restart", "() -> ()", "Plays it from its beginning.", |c| {
            c.set_field(c.component, "time", Value::Number(0.0))?;
            done(c.set_field(c.component, "playing", Value::Bool(true)))
        }),
        field("length", "number", "Of the file, in seconds.", |c| {
            let path = c.world()[c.component].data.record().get("source");
            c.give(
                path.as_ref()
                    .and_then(Value::as_text)
                    .and_then(|it| c.assets.sound(it).ok())
                    .map_or(0.0, |it| it.length()),
            )
        }),
    ],
};

pub(super) static PARTICLES: Section = Section {
    name: "Particles",
    form: Form::Type,
    about: "",
    members: &[
        function("emit", "(count: number) -> ()", "A burst now, whether or not it is emitting.", |c| {
            let (count, world) = (c.not_negative()? as u32, &mut *c.world.borrow_mut());
            let matrix = world.matrix(c.key);
            nothing(world.emission_mut(c.component).into_iter().for_each(|it| it.emit(count, matrix)))
        }),
        field("count", "number", "How many were born less than `lifetime` ago.", |c| {
            c.give(c.world().emissions.get(c.component).map_or(0, |it| it.count()))
        }),
    ],
};
