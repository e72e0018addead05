//! Plain shapes to build a level with before it has art.

use super::{DEFAULT_LAYER, Parameters, component};
use crate::schema::{AssetPath, Color, NameList, asset, variants};
use glam::Vec3;

component! {
    /// Draws a box, a wedge, stairs, a cone or a wall, which stands on its entity. A Mesh collider fits it exactly.
    Block: Plain {
        /// The shape that fills the size. A wedge and stairs rise towards -Z.
        shape: BlockShape = BlockShape::Box;
        /// The whole width, height and depth, in metres.
        size: Vec3 = Vec3::ONE;
        /// The colour under the grid of metres, if it has no material. Below full alpha, it is see-through.
        color: Color = Color::from_bytes([176, 182, 192, 255]), only_without("material");
        /// A material file to draw it with, in place of the grid. Its pictures repeat once in each metre.
        material: AssetPath<asset::Material> = AssetPath::NONE;
        /// The project layer that this is drawn on. Each camera chooses the layers that it sees.
        layer: String = DEFAULT_LAYER.to_owned(), one_of(NameList::Layers);
        /// Whether it casts shadows. See-through things and glass never do.
        casts_shadows: bool = true;
        /// This entity's own values for the parameters of its material's shader, and for the material's fields,
        /// such as `color`, `roughness` and `alpha`. To change its maps or its shader, choose another material.
        parameters: Parameters = Parameters::NONE;
    }
}

variants! {
    BlockShape {
        Box,
        Wedge,
        Stairs {
            /// The most that one step rises, in metres. There are as many steps as that takes, up to 256.
            step_height: f64 = 0.2, at_least(0.01);
        },
        Cone,
        /// A wall along X, with a door or a window.
        Wall {
            /// The width of the opening, in metres. With 0, there is none.
            opening_width: f64 = 1.5, at_least(0.0);
            /// The height of the opening, in metres.
            opening_height: f64 = 2.4, at_least(0.0);
            /// How far the opening is above the foot of the wall, in metres. With 0, it is a door.
            sill: f64 = 0.0, at_least(0.0);
            /// How far the opening is from the middle of the wall, in metres along X.
            offset: f64 = 0.0;
        },
    }
}

impl BlockShape {
    pub const STAIRS: Self = Self::Stairs { step_height: 0.2 };
    pub const WALL: Self = Self::Wall { opening_width: 1.5, opening_height: 2.4, sill: 0.0, offset: 0.0 };

    pub fn is_convex(self) -> bool {
        matches!(self, Self::Box | Self::Wedge | Self::Cone)
    }
}
