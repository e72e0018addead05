//! Lines and trails.

use super::{DEFAULT_LAYER, component};
use crate::schema::{Color, NameList};
use glam::Vec3;

component! {
    /// A line through points, such as a laser or a rope. It ignores light.
    Line: Plain {
        /// The points that the line goes through, in order.
        points: Vec<Vec3> = vec![Vec3::ZERO, Vec3::NEG_Z];
        /// Takes the points as places in the world. If this is off, they are in the entity's own space.
        world_space: bool = false;
        /// Joins the last point to the first.
        closed: bool = false;
        /// The line's width, in metres.
        width: f64 = 0.05, at_least(0.0);
        /// The line's colour. It may be see-through.
        color: Color = Color::WHITE;
        /// Multiplies the line's brightness. Above 1.3, it blooms.
        glow: f64 = 1.0, range(0.0, 20.0);
        /// The project layer that this is drawn on. Each camera chooses the layers that it sees.
        layer: String = DEFAULT_LAYER.to_owned(), one_of(NameList::Layers);
    }

    /// A fading line behind an entity that moves. It ignores light.
    Trail: Indexed {
        /// Whether the trail grows. Turning it off lets what is there fade.
        emitting: bool = true;
        /// How long each part of the trail lasts, in seconds.
        lifetime: f64 = 0.5, at_least(0.01);
        /// The trail's width at the entity, in metres.
        start_width: f64 = 0.2, at_least(0.0);
        /// The trail's width at its tail, in metres.
        end_width: f64 = 0.0, at_least(0.0);
        /// The trail's colour at the entity.
        start_color: Color = Color::WHITE;
        /// The trail's colour at its tail.
        end_color: Color = Color::from_bytes([255, 255, 255, 0]);
        /// Multiplies the trail's brightness. Above 1.3, it blooms.
        glow: f64 = 1.0, range(0.0, 20.0);
        /// How far the entity moves before the trail gets another point, in metres.
        spacing: f64 = 0.05, at_least(0.001);
        /// The project layer that this is drawn on. Each camera chooses the layers that it sees.
        layer: String = DEFAULT_LAYER.to_owned(), one_of(NameList::Layers);
    }
}
