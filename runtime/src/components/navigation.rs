//! The walkable surface, and the characters that find their way over it.

use super::{DEFAULT_LAYER, component};
use crate::schema::{EntityRef, NameList, variants};
use glam::Vec3;

component! {
    /// The surface that agents can walk on. It is made from the scene's static colliders, and follows their changes.
    NavMesh: Indexed {
        /// How far the surface keeps from walls and edges, in metres. Make it the radius of the widest agent.
        radius: f64 = 0.5, at_least(0.05);
        /// The headroom that an agent needs, in metres.
        height: f64 = 2.0, at_least(0.1);
        /// The highest step that an agent walks up or down, in metres.
        step_height: f64 = 0.3, at_least(0.0);
        /// The steepest slope that an agent walks on, in degrees.
        max_slope: f64 = 45.0, range(0.0, 89.0);
        /// The size of the surface's details, in metres. Smaller cells fit narrow gaps, and take longer. 0 is a third of the radius.
        cell_size: f64 = 0.0, at_least(0.0);
        /// The physics layer of the agents. Colliders on the layers that it ignores are left out.
        layer: String = DEFAULT_LAYER.to_owned(), one_of(NameList::Layers);
        /// The part of the scene that has a surface.
        extent: NavExtent = NavExtent::Everywhere;
    }

    /// Walks the entity's CharacterController to a place or after an entity, round walls and other characters.
    NavAgent: Indexed {
        /// An entity to keep walking after.
        target: Option<EntityRef> = None;
        /// The greatest speed, in metres a second.
        speed: f64 = 3.5, at_least(0.0);
        /// How quickly the agent speeds up, slows down and swerves, in metres a second squared.
        acceleration: f64 = 20.0, at_least(0.1);
        /// How quickly the entity turns to face the way that it goes, in degrees a second. With 0, it does not turn.
        turn_speed: f64 = 540.0, at_least(0.0);
        /// How far short of its goal the agent stops, in metres. From a character, it is the gap between the two.
        stop_distance: f64 = 0.1, at_least(0.0);
        /// Steers round other characters.
        avoids: bool = true;
        /// The entity that has the NavMesh to walk on. With none, it is the first in the scene.
        nav_mesh: Option<EntityRef> = None;
    }

    /// Cuts a box out of the walkable surface while it is enabled. It takes the place of its entity's own colliders there.
    NavObstacle: Plain {
        /// The whole width, height and depth of the box, in metres. It scales with the entity.
        size: Vec3 = Vec3::ONE;
        /// The box's centre, in the entity's space.
        offset: Vec3 = Vec3::ZERO;
    }

    /// Lets agents jump between two places of the walkable surface, as across a gap or off a ledge.
    NavLink: Plain {
        /// Where the jump begins, in the entity's space.
        start: Vec3 = Vec3::ZERO;
        /// Where the jump ends, in the entity's space.
        finish: Vec3 = Vec3::new(0.0, 0.0, -3.0);
        /// Lets agents jump back too.
        both_ways: bool = true;
        /// How far the jump rises above the higher of its ends, in metres.
        jump_height: f64 = 0.6, at_least(0.0);
    }
}

variants! {
    NavExtent {
        Everywhere,
        /// A box round the entity, along the world's axes.
        Box {
            /// The whole width, height and depth of the box, in metres.
            size: Vec3 = Vec3::new(100.0, 50.0, 100.0);
        },
    }
}
