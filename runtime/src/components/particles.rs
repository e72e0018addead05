//! Particle emitters.

use super::{DEFAULT_LAYER, component};
use crate::schema::{AssetPath, Color, NameList, asset, variants};
use glam::Vec3;

component! {
    /// Emits sparks, smoke or dust. Particles stay where they are in the world when the entity moves on.
    Particles: Indexed {
        /// Whether new particles are born. Turning it off lets the living ones finish.
        emitting: bool = true;
        /// How many particles are born each second.
        rate: f64 = 20.0, range(0.0, 10000.0);
        /// How many particles are born at once when emitting starts.
        burst: u32 = 0, range(0.0, 10000.0);
        /// Seconds until the burst repeats. With 0, it never does.
        burst_interval: f64 = 0.0, at_least(0.0), only_with("burst");
        /// Where particles start, and which way they go.
        shape: EmitterShape = EmitterShape::Cone { angle: 40.0, radius: 0.0 };
        /// How long a particle lives, in seconds.
        lifetime: f64 = 1.0, at_least(0.01);
        /// A particle's speed at birth, in metres a second.
        speed: f64 = 2.0;
        /// The fraction by which each particle's speed and lifetime may fall short, at random.
        variation: f64 = 0.3, range(0.0, 1.0);
        /// The acceleration of the particles in metres a second squared, in the world's space.
        gravity: Vec3 = Vec3::ZERO;
        /// A particle's colour at birth.
        start_color: Color = Color::WHITE;
        /// A particle's colour at the end of its life.
        end_color: Color = Color::from_bytes([255, 255, 255, 0]);
        /// A particle's size at birth, in metres.
        start_size: f64 = 0.2, at_least(0.0);
        /// A particle's size at the end of its life, in metres.
        end_size: f64 = 0.2, at_least(0.0);
        /// Multiplies the particles' brightness. Above 1.3, they bloom.
        glow: f64 = 1.0, range(0.0, 20.0);
        /// A picture for each particle. If it is empty, a soft disc is drawn.
        image: AssetPath<asset::Picture> = AssetPath::NONE;
        /// Destroys the entity once its last particle has died.
        destroy_when_done: bool = false;
        /// The project layer that this is drawn on. Each camera chooses the layers that it sees.
        layer: String = DEFAULT_LAYER.to_owned(), one_of(NameList::Layers);
    }
}

variants! {
    EmitterShape {
        /// Particles leave along the entity's +Y.
        Cone {
            /// How widely the particles spread, in degrees.
            angle: f64 = 40.0, range(0.0, 360.0);
            /// The radius of the disc that particles start on, in metres.
            radius: f64 = 0.0, at_least(0.0);
        },
        /// Particles leave outwards from the centre.
        Sphere {
            /// The radius of the sphere, in metres.
            radius: f64 = 0.1, at_least(0.0);
        },
        /// Particles start anywhere in the box, and leave along the entity's +Y.
        Box {
            /// The width, height and depth of the box, in metres.
            size: Vec3 = Vec3::ONE;
        },
    }
}
