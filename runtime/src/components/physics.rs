//! Bodies, colliders, characters and joints.

use super::{DEFAULT_LAYER, component};
use crate::schema::{EntityRef, NameList, record, variants};
use glam::Vec3;

component! {
    /// Lets physics move this entity, with the colliders on it and under it.
    RigidBody: Physical {
        /// Physics moves a dynamic body. Scripts move a kinematic one, and it pushes what it meets. Made Kinematic, it stops.
        kind: BodyKind = BodyKind::Dynamic;
        /// The mass in kilograms, spread over the body's solid colliders.
        mass: f64 = 1.0, at_least(0.0001), only_when("kind", &["Dynamic"]);
        /// Multiplies gravity for this body.
        gravity_scale: f64 = 1.0, only_when("kind", &["Dynamic"]);
        /// Slows the body's movement, as air does.
        linear_damping: f64 = 0.0, at_least(0.0);
        /// Slows the body's spinning.
        angular_damping: f64 = 0.05, at_least(0.0);
        /// Physics does not move the body along these axes.
        lock_position: Axes = Axes::default();
        /// Physics does not turn the body about these axes.
        lock_rotation: Axes = Axes::default();
        /// Sweeps a fast body along its path, so that it does not pass through things.
        continuous: bool = false;
        /// Lets the body sleep at rest, so that it costs nothing until it is disturbed.
        can_sleep: bool = true;
        /// The velocity in metres a second, in the world's space.
        velocity: Vec3 = Vec3::ZERO;
        /// The rate of spin in degrees a second, about the world's axes.
        angular_velocity: Vec3 = Vec3::ZERO;
    }

    /// A shape that collides with others. With no body on its entity or an ancestor, it is static.
    Collider: Physical {
        /// The shape, which scales with the entity. Convex and Mesh take their form from the entity's Mesh, Block or Model.
        shape: Shape = Shape::Box { size: Vec3::ONE };
        /// The shape's centre, in the entity's space.
        offset: Vec3 = Vec3::ZERO;
        /// A trigger reports what overlaps it, and stops nothing.
        trigger: bool = false;
        /// How much the surface grips. 0 is ice against anything, and 1 is rubber.
        friction: f64 = 0.5, at_least(0.0), only_without("trigger");
        /// How the frictions of two surfaces are combined. If their rules differ, the later in this list is used.
        friction_combine: FrictionCombine = FrictionCombine::Average, only_without("trigger");
        /// The fraction of speed that is kept in a bounce. The bouncier of two surfaces decides.
        bounce: f64 = 0.0, range(0.0, 1.0), only_without("trigger");
        /// The physics layer. The project's settings say which layers ignore each other.
        layer: String = DEFAULT_LAYER.to_owned(), one_of(NameList::Layers);
        /// Whether the pointer can hit this collider.
        pickable: bool = true;
    }

    /// An upright capsule that a script walks through the world with `move`.
    CharacterController: Physical {
        /// The radius of the capsule, in metres.
        radius: f64 = 0.5, at_least(0.01);
        /// The height of the capsule from tip to tip, in metres.
        height: f64 = 2.0, at_least(0.02);
        /// How far the capsule's centre is above the entity. Half the height suits a model that stands on its origin.
        center_height: f64 = 0.0;
        /// The steepest slope that the character climbs, in degrees.
        max_slope: f64 = 45.0, range(0.0, 89.0);
        /// The highest step that the character walks up, in metres.
        step_height: f64 = 0.3, at_least(0.0);
        /// The mass in kilograms with which the character pushes bodies.
        mass: f64 = 70.0, at_least(0.0);
        /// The physics layer. The project's settings say which layers ignore each other.
        layer: String = DEFAULT_LAYER.to_owned(), one_of(NameList::Layers);
    }

    /// Ties this entity's body to another body, or to the world.
    Joint: Physical {
        /// How the two bodies may move against each other.
        kind: JointKind = JointKind::Fixed;
        /// The entity of the other body. With none, the joint holds on to the world.
        connected: Option<EntityRef> = None;
        /// The point where the joint is attached, in this entity's space.
        anchor: Vec3 = Vec3::ZERO;
        /// How far a Hinge may turn, or a Slider move, from where it stood when the joint was made.
        limits: JointLimits = JointLimits::Free, only_when("kind", &["Hinge", "Slider"]);
        /// Drives a Hinge or a Slider at a speed, or to a target.
        motor: Motor = Motor::Off, only_when("kind", &["Hinge", "Slider"]);
        /// The force in newtons above which the joint breaks, and is disabled. With 0, it never breaks.
        break_force: f64 = 0.0, at_least(0.0);
        /// Lets the two bodies collide with each other. Those of a Spring always do.
        collide_connected: bool = false, only_when("kind", &["Fixed", "Hinge", "Slider", "Ball"]);
    }
}

variants! { BodyKind { Dynamic, Kinematic, } }

variants! { FrictionCombine { Average, Minimum, Multiply, Maximum, } }

impl RigidBody {
    /// Call this after a field has been set in play. A body that is made Kinematic stops.
    pub(crate) fn follow_change(&mut self, before: &Self) {
        if before.kind == BodyKind::Dynamic && self.kind == BodyKind::Kinematic {
            self.velocity = Vec3::ZERO;
            self.angular_velocity = Vec3::ZERO;
        }
    }
}

variants! {
    Shape {
        Box {
            /// The whole width, height and depth of the box, in metres.
            size: Vec3 = Vec3::ONE;
        },
        Sphere {
            /// The radius of the sphere, in metres.
            radius: f64 = 0.5, at_least(0.001);
        },
        Capsule {
            /// The radius of the capsule, in metres.
            radius: f64 = 0.5, at_least(0.001);
            /// The height of the capsule from tip to tip along Y, in metres.
            height: f64 = 2.0, at_least(0.001);
        },
        Cylinder {
            /// The radius of the cylinder, in metres.
            radius: f64 = 0.5, at_least(0.001);
            /// The height of the cylinder along Y, in metres.
            height: f64 = 1.0, at_least(0.001);
        },
        /// The convex hull of the entity's mesh or model.
        Convex,
        /// The triangles of the entity's mesh or model.
        Mesh,
    }
}

variants! {
    JointKind {
        Fixed,
        Hinge {
            /// The axis that the hinge turns about, in this entity's space.
            axis: Vec3 = Vec3::Y;
        },
        Spring {
            /// The length in metres at which the spring neither pulls nor pushes.
            rest_length: f64 = 1.0, at_least(0.0);
            /// The spring's force in newtons for each metre of stretch.
            stiffness: f64 = 100.0, at_least(0.0);
            /// How quickly the spring's bouncing dies away.
            damping: f64 = 5.0, at_least(0.0);
        },
        Slider {
            /// The axis that the body slides along, in this entity's space.
            axis: Vec3 = Vec3::X;
        },
        /// Turns freely about the anchor.
        Ball,
    }
}

variants! {
    JointLimits {
        Free,
        Range {
            /// The least angle of a Hinge in degrees, or the least position of a Slider in metres.
            min: f64 = -45.0;
            /// The greatest angle of a Hinge in degrees, or the greatest position of a Slider in metres.
            max: f64 = 45.0;
        },
    }
}

variants! {
    Motor {
        Off,
        Speed {
            /// The speed to keep, in degrees a second for a Hinge and metres a second for a Slider. 0 is a brake.
            speed: f64 = 0.0;
            /// The most that the motor exerts, in newton metres for a Hinge and newtons for a Slider.
            max_force: f64 = 1000.0, at_least(0.0);
        },
        Target {
            /// The angle in degrees, or the position in metres, to go to and to hold.
            target: f64 = 0.0;
            /// The greatest speed on the way, in degrees or metres a second.
            speed: f64 = 90.0, at_least(0.0);
            /// The most that the motor exerts, in newton metres for a Hinge and newtons for a Slider.
            max_force: f64 = 1000.0, at_least(0.0);
        },
    }
}

record! {
    Axes {
        /// Applies to the world's X axis.
        x: bool = false;
        /// Applies to the world's Y axis.
        y: bool = false;
        /// Applies to the world's Z axis.
        z: bool = false;
    }
}
