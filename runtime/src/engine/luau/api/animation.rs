//! The Animator component.

use super::call::{Call, done};
use super::{Section, field, function};
use crate::components::{Animator, ComponentType};
use crate::systems::animation::model_of;

pub(super) static ANIMATOR: Section = Section::component(
    "Animator",
    &[
        function(
            "play",
            "(clip: string, fade: number?) -> ()",
            "Starts a clip, cross-fading for `fade` seconds. It does nothing if that clip is already playing.",
            |c| {
                let clip = c.text()?;
                let fade = c.maybe(Call::not_negative)?.unwrap_or(0.0);
                done(c.systems.animation.borrow_mut().play(
                    &mut c.world.borrow_mut(),
                    &c.assets,
                    c.component,
                    &clip,
                    fade,
                ))
            },
        ),
        field("clips", "{ string }", "The names of the model's clips.", |c| {
            let model = model_of(&c.world(), &c.assets, c.entity).unwrap_or_default();
            c.give(c.vm().lua.create_sequence_from(model.clips.iter().map(|clip| &*clip.name))?)
        }),
        field("length", "number", "The length of the current clip, in seconds.", |c| {
            let world = c.world();
            let model = model_of(&world, &c.assets, c.entity).unwrap_or_default();
            let clip = Animator::of(&world[c.component].data).and_then(|animator| model.clip(&animator.clip));
            c.give(clip.map_or(0.0, |clip| clip.length))
        }),
    ],
);
