//! The Animator component.

use super::call::{Call, Outcome, done, nothing};
use super::ui::signal_field;
use super::{Member, Section, field, function};
use crate::base::refuse;
use crate::components::{Animator, ComponentType};
use crate::engine::lifecycle::Wait;
use crate::engine::luau::Handle;
use crate::engine::luau::convert::{number_of, to_lua};
use crate::schema::{Kind, Value};
use crate::systems::animation::{Clips, Layer, PlayOptions, Ticket, find_parameter, machines_of, parameter_value};

pub(super) static ANIMATOR: Section = Section::component(
    "Animator",
    &[
        function(
            "play",
            "(clip: string, fade: number?, options: { once: boolean?, hold: boolean?, layer: string? }?) -> ()",
            "Starts a clip, cross-fading for `fade` seconds. It does nothing if that clip is already playing. With \
             `once`, the clip does not loop. With `hold`, it plays once and keeps its last pose, however often it is \
             asked for. With a state machine, `clip` names a state.",
            play,
        ),
        function("stopLayer", "(layer: string, fade: number?) -> ()", "Fades out the clip of a layer.", |c| {
            let layer = c.text()?;
            let fade = c.maybe(Call::not_negative)?.unwrap_or(0.0);
            upper_layer(c, &layer)?;
            done(c.play_clip(c.component, &layer, "", PlayOptions { fade, ..PlayOptions::default() }))
        }),
        function(
            "setLayerWeight",
            "(layer: string, weight: number) -> ()",
            "Sets how much of a layer shows, from 0 to 1.",
            |c| {
                let index = upper_layer(c, &c.text()?)?;
                let weight = c.number()?.clamp(0.0, 1.0);
                if let Some(animator) = c.world.borrow_mut().data_mut::<Animator>(c.component) {
                    animator.layers[index].weight = weight;
                }
                nothing(())
            },
        ),
        function(
            "setParameter",
            "(name: string, value: (number | boolean | string)?) -> ()",
            "Sets a parameter of the state machines. Without a value it is set to true, which fires a trigger.",
            |c| {
                let name = c.text()?;
                let value = c.expect("a number, a boolean or a string", |value| match value {
                    mlua::Value::Nil => Some(Value::Bool(true)),
                    mlua::Value::Boolean(flag) => Some(Value::Bool(*flag)),
                    mlua::Value::String(text) => Some(Value::Text(text.to_string_lossy())),
                    _ => number_of(value).map(Value::Number),
                })?;
                done(c.set_machine_parameter(c.component, &name, &value))
            },
        ),
        function("getParameter", "(name: string) -> any", "The value of a parameter of the state machines.", |c| {
            let name = c.text()?;
            let value = read(c, |animator| {
                let machines = machines_of(&c.assets, animator);
                Ok(find_parameter(&machines, &name)?.map_or(Value::None, |it| parameter_value(animator, it)))
            })?;
            Ok(to_lua(c.vm(), &Kind::Any, &value)?)
        }),
        field(
            "clips",
            "{ string }",
            "The names of the clips: the model's, then those of `libraries` and `clipFiles`.",
            |c| {
                let names = read(c, |animator| Ok(Clips::of(&c.world(), &c.assets, c.entity, animator).names()))?;
                c.give(c.vm().lua.create_sequence_from(names)?)
            },
        ),
        field("length", "number", "The length of the current clip, in seconds. It is 0 for a blend.", |c| {
            c.give(read(c, |animator| {
                let clip = Clips::of(&c.world(), &c.assets, c.entity, animator).find(&animator.clip);
                Ok(clip.ok().flatten().map_or(0.0, |clip| clip.length()))
            })?)
        }),
        signal_field("ended", "Emitted with the clip's name when a clip that does not loop reaches its end."),
        signal_field(
            "stateChanged",
            "Emitted when a state machine has entered a state, with its name, the previous state's and the layer's.",
        ),
    ],
);

pub(super) const WAIT_FOR_CLIP: Member = function(
    "waitForClip",
    "(animator: Animator, layer: string?) -> boolean",
    "Waits inside a task until the Animator's clip reaches its end, or the end of a loop, and returns true. It returns \
     false as soon as another clip takes over, or the Animator is destroyed.",
    poll_clip,
)
.wrapped_in("pollWithTicket");

fn read<T>(c: &Call, read: impl FnOnce(&Animator) -> Outcome<T>) -> Outcome<T> {
    match Animator::of(&c.world()[c.component].data) {
        Some(animator) => read(animator),
        None => refuse!("this is not an Animator"),
    }
}

/// The index of a layer in the Animator's list.
fn upper_layer(c: &Call, name: &str) -> Outcome<usize> {
    match read(c, |animator| Ok(Layer::find(animator, name)?))?.checked_sub(1) {
        Some(index) => Ok(index),
        None => refuse!("`{}` needs the name of one of the Animator's layers", c.name),
    }
}

fn play(c: &Call) -> Outcome {
    let clip = c.text()?;
    let fade = c.maybe(Call::not_negative)?.unwrap_or(0.0);
    let [once, hold, layer] = c.options(["once", "hold", "layer"])?;
    let once = once.maybe(Call::flag)?.unwrap_or(false);
    let hold = hold.maybe(Call::flag)?.unwrap_or(false);
    let layer = layer.maybe(Call::text)?.unwrap_or_default();
    done(c.play_clip(c.component, &layer, &clip, PlayOptions { fade, once, hold }))
}

/// Gives how the wait has ended, or else a ticket to ask with in the next frame.
fn poll_clip(c: &Call) -> Outcome {
    let world = c.world();
    let key = c.expect("an Animator", |value| match Handle::of(value)? {
        Handle::Component(key) if world.component(key).is_none_or(|it| Animator::of(&it.data).is_some()) => Some(key),
        _ => None,
    })?;
    let layer = c.maybe(Call::text)?.unwrap_or_default();
    let ticket = c.maybe(|c| c.table().and_then(|it| Ok(Ticket { run: it.raw_get(1)?, ends: it.raw_get(2)? })))?;
    let animator = if world.is_component_destroyed(key) { None } else { Animator::of(&world[key].data) };
    let Some(animator) = animator else { return c.give(false) };
    let polled = c.systems.animation.borrow_mut().poll(key, animator, Layer::find(animator, &layer)?, ticket);
    match polled {
        Ok(has_ended) => c.give(has_ended),
        Err(Ticket { run, ends }) => {
            c.wait(Wait::frames(1))?;
            c.give(c.vm().lua.create_sequence_from([run, ends])?)
        }
    }
}
