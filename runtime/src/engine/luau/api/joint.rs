//! The Joint component.

use super::{Section, field};

pub(super) static JOINT: Section = Section::component(
    "Joint",
    &[
        field(
            "angle",
            "number",
            "How far a Hinge has turned from its rest pose, in degrees, within half a turn of the middle of its limits.",
            |c| c.give(c.systems.physics.borrow().joint_angle(&c.world(), c.component)),
        ),
        field("position", "number", "How far a Slider has moved from its rest pose, in metres.", |c| {
            c.give(c.systems.physics.borrow().joint_position(&c.world(), c.component))
        }),
        field(
            "force",
            "number?",
            "The force that the joint bore in the last physics step, in newtons. It is nil unless the joint holds and \
             has a break force.",
            |c| c.give(c.systems.physics.borrow().joint_force(&c.world(), c.component)),
        ),
    ],
);
