//! The Animator component.

use super::call::{Call, done};
use super::ui::signal_field;
use super::{Section, field, function};
use crate::components::{Animator, ComponentType};
use crate::systems::animation::Clips;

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
        field("clips", "{ string }", "The names of the clips: the model's, and then those of `clipFiles`.", |c| {
            let (clips, _) = clips_of(c);
            c.give(c.vm().lua.create_sequence_from(clips.all().map(|clip| clip.name().to_owned()))?)
        }),
        field("length", "number", "The length of the current clip, in seconds.", |c| {
            let (clips, current) = clips_of(c);
            c.give(clips.find(&current).ok().flatten().map_or(0.0, |clip| clip.length()))
        }),
        signal_field("ended", "Emitted with the clip's name when a clip that does not loop reaches its end."),
    ],
);

/// The Animator's clips, and the name of the current one.
fn clips_of(c: &Call) -> (Clips, String) {
    let world = c.world();
    let animator = Animator::of(&world[c.component].data).cloned().unwrap_or_default();
    (Clips::of(&world, &c.assets, c.entity, &animator), animator.clip)
}
