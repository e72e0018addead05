//! An entity's own fields, and the choices and records that components' fields hold.

use crate::schema::{record, variants};
use glam::Vec3;

record! {
    /// What every entity has.
    EntityProps {
        /// Shown in the Hierarchy and used in paths.
        name: String = "Entity".to_owned();
        /// An inactive entity and all that is under it take no part in the game.
        active: bool = true;
        /// Keeps this entity and all that is under it running while the scene is paused.
        runs_when_paused: bool = false;
        /// Names by which scripts find this entity.
        groups: Vec<String> = Vec::new();
        /// Metres, in the parent's space.
        position: Vec3 = Vec3::ZERO;
        /// Degrees, applied as yaw (Y), then pitch (X), then roll (Z).
        rotation: Vec3 = Vec3::ZERO;
        /// Stretches meshes, colliders and children.
        scale: Vec3 = Vec3::ONE;
    }
}

variants! {
    /// One metre across. A capsule is two metres high; a plane faces up.
    Primitive { Cube, Sphere, Plane, Cylinder, Capsule, }
}

variants! { LightKind { Directional, Point, Spot, } }

variants! { BodyKind { Dynamic, Kinematic, } }

variants! {
    Shape {
        Box {
            /// Whole width, height and depth in metres.
            size: Vec3 = Vec3::ONE;
        },
        Sphere {
            /// In metres.
            radius: f64 = 0.5, at_least(0.001);
        },
        Capsule {
            /// In metres.
            radius: f64 = 0.5, at_least(0.001);
            /// From tip to tip, along Y.
            height: f64 = 2.0, at_least(0.001);
        },
        Cylinder {
            /// In metres.
            radius: f64 = 0.5, at_least(0.001);
            /// Along Y.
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
            /// What it turns about, in this entity's space.
            axis: Vec3 = Vec3::Y;
        },
        Spring {
            /// The length in metres at which it neither pulls nor pushes.
            rest_length: f64 = 1.0, at_least(0.0);
            /// Newtons for each metre of stretch.
            stiffness: f64 = 100.0, at_least(0.0);
            /// Calms the bouncing.
            damping: f64 = 5.0, at_least(0.0);
        },
    }
}

record! {
    Axes {
        /// The world's X axis.
        x: bool = false;
        /// The world's Y axis.
        y: bool = false;
        /// The world's Z axis.
        z: bool = false;
    }
}

variants! {
    Projection {
        Perspective,
        Orthographic {
            /// How many metres are seen from top to bottom.
            height: f64 = 10.0, at_least(0.001);
        },
    }
}

record! {
    Viewport {
        /// Of its left edge.
        x: f64 = 0.0, range(0.0, 1.0);
        /// Of its top edge.
        y: f64 = 0.0, range(0.0, 1.0);
        /// 1 is the whole window.
        width: f64 = 1.0, range(0.0, 1.0);
        /// 1 is the whole window.
        height: f64 = 1.0, range(0.0, 1.0);
    }
}

variants! {
    EmitterShape {
        /// Along the entity's +Y.
        Cone {
            /// How widely they spread, in degrees.
            angle: f64 = 40.0, range(0.0, 360.0);
            /// Of the disc that they start on, in metres.
            radius: f64 = 0.0, at_least(0.0);
        },
        /// Outwards from its centre.
        Sphere {
            /// In metres.
            radius: f64 = 0.1, at_least(0.0);
        },
        /// From anywhere in it, along the entity's +Y.
        Box {
            /// In metres.
            size: Vec3 = Vec3::ONE;
        },
    }
}

variants! { Horizontal { Left, Center, Right, Stretch, } }

variants! { Vertical { Top, Middle, Bottom, Stretch, } }

variants! { TextAlign { Left, Center, Right, } }

variants! {
    Arrangement {
        Column,
        Row,
        Grid {
            /// It has as many rows as it needs.
            columns: u32 = 2, range(1.0, 100.0);
        },
    }
}
