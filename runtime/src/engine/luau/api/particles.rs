//! The Particles component.

use super::call::nothing;
use super::{Section, field, function};

pub(super) static PARTICLES: Section = Section::component(
    "Particles",
    &[
        function("emit", "(count: number) -> ()", "Emits a burst at once, whether or not `emitting` is on.", |c| {
            let count = c.not_negative()? as u32;
            nothing(c.systems.particles.borrow_mut().emit(&c.world(), c.component, count))
        }),
        field("count", "number", "How many particles were born less than `lifetime` ago.", |c| {
            c.give(c.emitters().emission(c.component).map_or(0, |emission| emission.count()))
        }),
    ],
);

pub(super) static TRAIL: Section = Section::component(
    "Trail",
    &[function("clear", "() -> ()", "Removes the trail at once, as after a teleport.", |c| {
        nothing(c.systems.particles.borrow_mut().clear_trail(c.component))
    })],
);
