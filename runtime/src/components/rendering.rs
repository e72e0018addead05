//! What is drawn in the world, and the cameras and lights that show it.

use super::{DEFAULT_LAYER, FontWeight, Parameters, component};
use crate::schema::{AssetPath, Color, NameList, asset, record, variants};
use glam::Vec3;

component! {
    /// Draws a simple shape.
    Mesh: Plain {
        /// The shape to draw. It is one metre across before scaling.
        shape: Primitive = Primitive::Cube;
        /// The colour of the surface, if it has no material. Below full alpha, it is see-through.
        color: Color = Color::from_bytes([204, 204, 204, 255]), only_without("material");
        /// A material file to draw the shape with. Other meshes may share it.
        material: AssetPath<asset::Material> = AssetPath::NONE;
        /// The project layer that this is drawn on. Each camera chooses the layers that it sees.
        layer: String = DEFAULT_LAYER.to_owned(), one_of(NameList::Layers);
        /// The colour of the light that the surface gives off, if it has no material. It lights nothing else.
        emission: Color = Color::from_bytes([0, 0, 0, 255]), only_without("material");
        /// Multiplies the emission. Above 1, the surface glows.
        emission_strength: f64 = 1.0, range(0.0, 100.0), only_without("material");
        /// Whether it casts shadows. See-through things and glass never do.
        casts_shadows: bool = true;
        /// This entity's own values for the parameters of its material's shader, and for the material's fields,
        /// such as `color`, `roughness` and `alpha`. To change its maps or its shader, choose another material.
        parameters: Parameters = Parameters::NONE;
    }

    /// Draws a glTF, GLB, FBX or OBJ file. Its nodes are children of this entity.
    Model: Plain {
        /// The glTF, GLB, FBX or OBJ file to draw.
        source: AssetPath<asset::Model> = AssetPath::NONE;
        /// A material file to use in place of all the model's own materials.
        material: AssetPath<asset::Material> = AssetPath::NONE;
        /// Multiplies the model's colours.
        tint: Color = Color::WHITE;
        /// Turns the model half a circle about Y. Most glTF figures face +Z, and so walk backwards without this.
        turn_around: bool = false;
        /// Gives its nodes the lights that a glTF file has, as Light components.
        lights: bool = false;
        /// Gives its nodes the cameras that a glTF file has, as Camera components.
        cameras: bool = false;
        /// The project layer that this is drawn on. Each camera chooses the layers that it sees.
        layer: String = DEFAULT_LAYER.to_owned(), one_of(NameList::Layers);
        /// Whether it casts shadows. See-through things and glass never do.
        casts_shadows: bool = true;
        /// This entity's own values for the parameters of its material's shader, and for the material's fields,
        /// such as `color`, `roughness` and `alpha`. To change its maps or its shader, choose another material.
        parameters: Parameters = Parameters::NONE;
    }

    /// One node of a Model on an ancestor. The Model adds these itself.
    ModelPart: Plain {
        /// The model's file that the node is in.
        source: AssetPath<asset::Model> = AssetPath::NONE;
        /// The name of the node in the model's file.
        node: String = String::new();
        /// How much of each morph target is applied.
        weights: Vec<f64> = Vec::new();
    }

    /// Shows the game from here, looking along -Z. Several cameras are drawn by their `order`, each over the last.
    Camera: Indexed {
        /// The vertical field of view in degrees.
        fov: f64 = 60.0, range(1.0, 179.0), only_when("projection", &["Perspective"]);
        /// Nothing closer than this many metres is drawn.
        near: f64 = 0.1, at_least(0.001);
        /// Nothing farther than this many metres is drawn.
        far: f64 = 1000.0, at_least(0.01);
        /// Perspective, or orthographic, in which things do not shrink with distance.
        projection: Projection = Projection::Perspective;
        /// Cameras with a higher order are drawn later. Equal ones go in tree order.
        order: f64 = 0.0;
        /// The part of the window that the camera draws into, in fractions from the top left.
        viewport: Viewport = Viewport::default();
        /// The layers that the camera sees. If the list is empty, it sees them all.
        layers: Vec<String> = Vec::new(), one_of(NameList::Layers);
    }

    /// Runs a shader over all that the Camera on this entity has drawn. Several run in their order on the entity.
    ScreenEffect: Plain {
        /// A WGSL file with an `effect` function.
        shader: AssetPath<asset::Shader> = AssetPath::NONE;
        /// Values for the shader's parameters.
        parameters: Parameters = Parameters::NONE;
    }

    /// The sky, fog, and how light becomes the picture. If a scene has several, the last in the tree is used.
    Environment: Plain {
        /// The colour of the sky straight up.
        sky: Color = Color::from_bytes([88, 142, 214, 255]), only_without("sky_picture");
        /// The colour of the sky at the horizon.
        horizon: Color = Color::from_bytes([205, 222, 236, 255]), only_without("sky_picture");
        /// The colour of the sky below the horizon.
        ground: Color = Color::from_bytes([92, 103, 120, 255]), only_without("sky_picture");
        /// A panorama, twice as wide as it is high, to use as the sky. It lights the scene, and is reflected.
        sky_picture: AssetPath<asset::Picture> = AssetPath::NONE;
        /// Turns the panorama about Y, in degrees.
        sky_rotation: f64 = 0.0, only_with("sky_picture");
        /// Multiplies the panorama's light.
        sky_brightness: f64 = 1.0, at_least(0.0), only_with("sky_picture");
        /// How strongly the sky lights surfaces, including those that no light reaches.
        ambient: f64 = 0.6, range(0.0, 4.0);
        /// The density of the fog: the fraction of the view that it hides in each metre.
        fog: f64 = 0.0, range(0.0, 0.5);
        /// The colour that distant things fade to in fog.
        fog_color: Color = Color::from_bytes([205, 222, 236, 255]), only_with("fog");
        /// Multiplies the brightness of the whole picture.
        exposure: f64 = 1.0, range(0.0, 8.0);
        /// The strength of the glow around anything brighter than sunlit white.
        bloom: f64 = 0.4, range(0.0, 2.0);
        /// How much corners, creases and the ground under things are darkened. 0 turns this off.
        ambient_occlusion: f64 = 0.0, range(0.0, 4.0);
        /// How far ambient occlusion reaches, in metres.
        occlusion_radius: f64 = 0.8, range(0.05, 10.0), only_with("ambient_occlusion");
        /// How light is fitted into what a screen shows. Classic and Neutral keep colours as they were chosen. AgX and
        /// ACES look like film: AgX is soft, and ACES has more contrast.
        tone_curve: ToneCurve = ToneCurve::Classic;
        /// Above 1, what is dark gets darker and what is bright gets brighter.
        contrast: f64 = 1.0, range(0.25, 2.0);
        /// How vivid colours are. 0 gives shades of grey.
        saturation: f64 = 1.0, range(0.0, 2.0);
    }

    /// A box that the sky's light and its reflections are kept out of, such as a room or a cave.
    Interior: Plain {
        /// The width, height and depth of the box in metres, around its entity.
        size: Vec3 = Vec3::splat(10.0);
        /// The colour of the ambient light inside.
        color: Color = Color::WHITE;
        /// The strength of the ambient light inside.
        ambient: f64 = 0.05, range(0.0, 4.0);
        /// Over how many metres outside the box the sky's light comes back.
        fade: f64 = 0.5, at_least(0.01);
    }

    /// Lights the scene. Directional and spot lights shine along -Z.
    Light: Plain {
        /// Directional, point or spot. A directional light is a sun: only its direction matters.
        kind: LightKind = LightKind::Directional;
        /// The colour of the light.
        color: Color = Color::WHITE;
        /// The brightness. 1 lights a white surface fully; for a point or spot light, at one metre.
        intensity: f64 = 1.0, at_least(0.0);
        /// How far a point or spot light reaches, in metres.
        range: f64 = 10.0, at_least(0.01), only_when("kind", &["Point", "Spot"]);
        /// The width of a spot light's cone in degrees.
        angle: f64 = 45.0, range(1.0, 179.0), only_when("kind", &["Spot"]);
        /// Casts shadows. Of the suns that have this on, only the first does so. Of the point and spot lights, as many
        /// do as the project's Lamp shadows setting allows.
        shadows: bool = true;
    }

    /// A picture in the world. It ignores light.
    Sprite: Plain {
        /// The picture to show.
        source: AssetPath<asset::Picture> = AssetPath::NONE;
        /// Multiplies the picture's colours.
        tint: Color = Color::WHITE;
        /// The height in metres. The width follows from the picture's shape.
        height: f64 = 1.0, at_least(0.0);
        /// Nearest shows the picture's pixels as sharp squares, for pixel art.
        filter: Filter = Filter::Smooth;
        /// Turns the picture towards the camera. If this is off, it faces the entity's +Z.
        faces_camera: bool = true;
        /// The project layer that this is drawn on. Each camera chooses the layers that it sees.
        layer: String = DEFAULT_LAYER.to_owned(), one_of(NameList::Layers);
    }

    /// Text in the world. It ignores light.
    Label3D: Plain {
        /// The text to show. It may have several lines.
        text: String = "Label".to_owned();
        /// A font file. If it is empty, the project's font is used.
        font: AssetPath<asset::Font> = AssetPath::NONE;
        /// How bold the letters are. With Default, the font's own weight is used.
        weight: FontWeight = FontWeight::Default;
        /// The height of the letters, in metres.
        size: f64 = 0.5, at_least(0.0);
        /// The colour of the letters.
        color: Color = Color::WHITE;
        /// Turns the text towards the camera. If this is off, it faces the entity's +Z.
        faces_camera: bool = true;
        /// The project layer that this is drawn on. Each camera chooses the layers that it sees.
        layer: String = DEFAULT_LAYER.to_owned(), one_of(NameList::Layers);
    }
}

variants! {
    /// A built-in shape, one metre across. A capsule is two metres high; a plane faces up.
    Primitive { Cube, Sphere, Plane, Cylinder, Capsule, }
}

variants! { ToneCurve { Classic, Neutral, AgX, ACES, } }

variants! {
    /// How a picture is enlarged.
    Filter { Smooth, Nearest, }
}

variants! { LightKind { Directional, Point, Spot, } }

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
        /// The left edge, as a fraction of the window's width.
        x: f64 = 0.0, range(0.0, 1.0);
        /// The top edge, as a fraction of the window's height.
        y: f64 = 0.0, range(0.0, 1.0);
        /// The width, as a fraction of the window's. 1 is the whole window.
        width: f64 = 1.0, range(0.0, 1.0);
        /// The height, as a fraction of the window's. 1 is the whole window.
        height: f64 = 1.0, range(0.0, 1.0);
    }
}
