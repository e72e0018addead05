//! Each built-in component's fields, with the words that the Inspector and the reference show.

use super::parts::*;
use super::{ComponentInfo, ComponentType, DEFAULT_LAYER, components};
use crate::art::{font, material, model};
use crate::audio;
use crate::schema::{Color, EntityRef, Fields, Record, record};
use glam::Vec3;

components! {
    /// Draws a simple shape.
    Mesh {
        /// One metre across before scaling.
        shape: Primitive = Primitive::Cube;
        /// The colour of the surface, if it has no material. Below full alpha, it is see-through.
        color: Color = Color::from_bytes([204, 204, 204, 255]);
        /// A material's file, which other meshes may share.
        material: String = String::new(), path(material::EXTENSION);
        /// One of the project's layers, for cameras to choose by.
        layer: String = DEFAULT_LAYER.to_owned();
    }

    /// Draws a glTF or GLB file. Its nodes are children of this entity.
    Model {
        /// The model's file.
        source: String = String::new(), path(model::EXTENSIONS);
        /// A material's file, to use in place of all the model's own.
        material: String = String::new(), path(material::EXTENSION);
        /// Multiplies its colours.
        tint: Color = Color::WHITE;
        /// One of the project's layers, for cameras to choose by.
        layer: String = DEFAULT_LAYER.to_owned();
    }

    /// One node of a Model above it. The Model adds these.
    ModelPart {
        /// The model's file.
        source: String = String::new(), path(model::EXTENSIONS);
        /// The node's name in it.
        node: String = String::new();
        /// How much of each morph target is applied.
        weights: Vec<f64> = Vec::new();
    }

    /// Plays the clips of this entity's Model.
    Animator {
        /// With no name, the first.
        clip: String = String::new();
        /// A clip that does not loop turns this off at its end.
        playing: bool = true;
        /// Starts again at the end.
        looping: bool = true;
        /// Below 0, it plays backwards.
        speed: f64 = 1.0;
        /// Seconds into the clip.
        time: f64 = 0.0, at_least(0.0);
    }
    /// Shows the game from here, looking along -Z. Several are drawn by their order, each over the last.
    Camera {
        /// The vertical field of view in degrees.
        fov: f64 = 60.0, range(1.0, 179.0);
        /// Nothing closer than this is drawn.
        near: f64 = 0.1, at_least(0.001);
        /// Nothing farther than this is drawn.
        far: f64 = 1000.0, at_least(0.01);
        /// In an orthographic view, things do not shrink with distance.
        projection: Projection = Projection::Perspective;
        /// Higher ones are drawn later. Equal ones go in tree order.
        order: f64 = 0.0;
        /// Its part of the window, from the top left.
        viewport: Viewport = Viewport::default();
        /// The layers that it sees. With none, it sees all.
        layers: Vec<String> = Vec::new();
    }

    /// The sky, and how light becomes a picture. Of several, the last in the tree counts.
    Environment {
        /// Straight up.
        sky: Color = Color::from_bytes([88, 142, 214, 255]);
        /// Where the sky meets the ground.
        horizon: Color = Color::from_bytes([205, 222, 236, 255]);
        /// Below the horizon.
        ground: Color = Color::from_bytes([92, 103, 120, 255]);
        /// How much the sky lights what no lamp reaches.
        ambient: f64 = 0.6, range(0.0, 4.0);
        /// The share of the view that fog takes away in each metre.
        fog: f64 = 0.0, range(0.0, 0.5);
        /// What distant things fade to.
        fog_color: Color = Color::from_bytes([205, 222, 236, 255]);
        /// Multiplies all light.
        exposure: f64 = 1.0, range(0.0, 8.0);
        /// The glow around what is brighter than sunlit white.
        bloom: f64 = 0.4, range(0.0, 2.0);
    }
    /// Lights the scene. Directional and spot lights shine along -Z.
    Light {
        /// A directional light is a sun: only its direction matters.
        kind: LightKind = LightKind::Directional;
        /// The colour of the light.
        color: Color = Color::WHITE;
        /// 1 lights a white surface fully; for a point or spot light, at one metre.
        intensity: f64 = 1.0, at_least(0.0);
        /// How far a point or spot light reaches, in metres.
        range: f64 = 10.0, at_least(0.01);
        /// The width of a spot light's cone in degrees.
        angle: f64 = 45.0, range(1.0, 179.0);
        /// The first directional light that has this on casts shadows.
        shadows: bool = true;
    }
    /// Lets physics move this entity, with the colliders on it and under it.
    RigidBody {
        /// Physics moves a dynamic body. Scripts move a kinematic one, and it pushes what it meets.
        kind: BodyKind = BodyKind::Dynamic;
        /// Kilograms, spread over the solid colliders.
        mass: f64 = 1.0, at_least(0.0001);
        /// Multiplies gravity.
        gravity_scale: f64 = 1.0;
        /// Slows movement, like air.
        linear_damping: f64 = 0.0, at_least(0.0);
        /// Slows spinning.
        angular_damping: f64 = 0.05, at_least(0.0);
        /// Physics does not move the body along these axes.
        lock_position: Axes = Axes::default();
        /// Physics does not turn the body about these axes.
        lock_rotation: Axes = Axes::default();
        /// Sweeps a fast body along its path, so that it misses nothing.
        continuous: bool = false;
        /// A body at rest sleeps, and costs nothing until it is disturbed.
        can_sleep: bool = true;
        /// Metres a second, in the world's space.
        velocity: Vec3 = Vec3::ZERO;
        /// Degrees a second, about the world's axes.
        angular_velocity: Vec3 = Vec3::ZERO;
    }
    /// A shape that touches others. With no body on it or above it, it is static.
    Collider {
        /// Scaled with the entity. Convex and Mesh take their form from the entity's Mesh or Model.
        shape: Shape = Shape::Box { size: Vec3::ONE };
        /// The shape's centre, in the entity's space.
        offset: Vec3 = Vec3::ZERO;
        /// A trigger reports what overlaps it, and stops nothing.
        trigger: bool = false;
        /// 0 is ice; 1 is rubber.
        friction: f64 = 0.5, at_least(0.0);
        /// The share of speed that is kept in a bounce. The bouncier of two surfaces decides.
        bounce: f64 = 0.0, range(0.0, 1.0);
        /// One of the project's physics layers.
        layer: String = DEFAULT_LAYER.to_owned();
        /// Whether the pointer can hit it.
        pickable: bool = true;
    }
    /// An upright capsule that a script walks through the world with `move`.
    CharacterController {
        /// In metres.
        radius: f64 = 0.5, at_least(0.01);
        /// From tip to tip.
        height: f64 = 2.0, at_least(0.02);
        /// How far its centre is above the entity. Half the height suits a model that stands on its origin.
        center_height: f64 = 0.0;
        /// The steepest slope that it climbs, in degrees.
        max_slope: f64 = 45.0, range(0.0, 89.0);
        /// The highest step that it walks up, in metres.
        step_height: f64 = 0.3, at_least(0.0);
        /// Kilograms, for pushing bodies.
        mass: f64 = 70.0, at_least(0.0);
        /// One of the project's physics layers.
        layer: String = DEFAULT_LAYER.to_owned();
    }
    /// Ties this entity's body to another body, or to the world.
    Joint {
        /// How the two may move against each other.
        kind: JointKind = JointKind::Fixed;
        /// The entity of the other body. With none, the joint holds on to the world.
        connected: Option<EntityRef> = None;
        /// Where it is attached, in this entity's space.
        anchor: Vec3 = Vec3::ZERO;
    }
    /// A picture in the world. It ignores light.
    Sprite {
        /// A PNG or a JPEG.
        source: String = String::new(), path(material::PICTURES);
        /// Multiplies its colours.
        tint: Color = Color::WHITE;
        /// In metres. Its width follows the picture's.
        height: f64 = 1.0, at_least(0.0);
        /// Otherwise it faces the entity's +Z.
        faces_camera: bool = true;
        /// One of the project's layers, for cameras to choose by.
        layer: String = DEFAULT_LAYER.to_owned();
    }

    /// Text in the world. It ignores light.
    Label3D {
        /// It may have several lines.
        text: String = "Label".to_owned();
        /// With none, the project's.
        font: String = String::new(), path(font::EXTENSIONS);
        /// Of the letters, in metres.
        size: f64 = 0.5, at_least(0.0);
        /// The colour of the letters.
        color: Color = Color::WHITE;
        /// Otherwise it faces the entity's +Z.
        faces_camera: bool = true;
        /// One of the project's layers, for cameras to choose by.
        layer: String = DEFAULT_LAYER.to_owned();
    }

    /// Sparks, smoke or dust. They stay in the world when the entity moves on.
    Particles in Box {
        /// Turning it off lets those that are alive finish.
        emitting: bool = true;
        /// How many a second.
        rate: f64 = 20.0, range(0.0, 10000.0);
        /// How many at once, when it starts emitting.
        burst: u32 = 0, range(0.0, 10000.0);
        /// Seconds until the burst comes again. With 0, it never does.
        burst_interval: f64 = 0.0, at_least(0.0);
        /// Where they start, and which way they go.
        shape: EmitterShape = EmitterShape::Cone { angle: 40.0, radius: 0.0 };
        /// In seconds.
        lifetime: f64 = 1.0, at_least(0.01);
        /// Metres a second, at birth.
        speed: f64 = 2.0;
        /// The share by which each one's speed and lifetime may fall short.
        variation: f64 = 0.3, range(0.0, 1.0);
        /// Metres a second, each second, in the world's space.
        gravity: Vec3 = Vec3::ZERO;
        /// At birth.
        start_color: Color = Color::WHITE;
        /// At death.
        end_color: Color = Color::from_bytes([255, 255, 255, 0]);
        /// In metres.
        start_size: f64 = 0.2, at_least(0.0);
        /// In metres.
        end_size: f64 = 0.2, at_least(0.0);
        /// Multiplies their light. Above 1.3, they bloom.
        glow: f64 = 1.0, range(0.0, 20.0);
        /// With none, a soft disc.
        image: String = String::new(), path(material::PICTURES);
        /// Destroys the entity once the last has died.
        destroy_when_done: bool = false;
        /// One of the project's layers, for cameras to choose by.
        layer: String = DEFAULT_LAYER.to_owned();
    }

    /// Plays a sound for as long as its entity is active.
    AudioSource {
        /// A WAV, Ogg Vorbis or MP3 file.
        source: String = String::new(), path(audio::EXTENSIONS);
        /// A sound that does not loop turns this off at its end.
        playing: bool = true;
        /// Starts again at the end.
        looping: bool = false;
        /// 1 is as loud as the file.
        volume: f64 = 1.0, range(0.0, 4.0);
        /// 2 is twice as fast, and an octave up.
        pitch: f64 = 1.0, range(0.05, 8.0);
        /// "Master", or one of the project's buses.
        bus: String = audio::MASTER_BUS.to_owned();
        /// Comes from the entity's place, as the last camera hears it.
        positional: bool = false;
        /// The distance in metres at which a positional sound has faded away.
        range: f64 = 30.0, at_least(0.01);
        /// Seconds into the file.
        time: f64 = 0.0, at_least(0.0);
    }

    /// Places a UI element in its parent, or in its cell of a Layout. Without one, it is centred.
    Rect {
        /// The side that it keeps to.
        horizontal: Horizontal = Horizontal::Center;
        /// The side that it keeps to.
        vertical: Vertical = Vertical::Middle;
        /// Pixels to the right of there.
        x: f64 = 0.0;
        /// Pixels down from there.
        y: f64 = 0.0;
        /// In pixels. With 0, it fits what it holds.
        width: f64 = 0.0, at_least(0.0);
        /// In pixels. With 0, it fits what it holds.
        height: f64 = 0.0, at_least(0.0);
        /// Pixels that are kept free all round it.
        margin: f64 = 0.0, at_least(0.0);
        /// Fades it and all that is under it.
        opacity: f64 = 1.0, range(0.0, 1.0);
        /// Its control takes the keyboard and the gamepad whenever it appears.
        autofocus: bool = false;
    }

    /// Arranges the UI elements under this one.
    Layout {
        /// Children that stretch share the room that is left.
        kind: Arrangement = Arrangement::Column;
        /// Pixels between them.
        gap: f64 = 12.0, at_least(0.0);
        /// Pixels around them.
        padding: f64 = 0.0, at_least(0.0);
    }

    /// The look of the UI elements at and under this entity.
    Theme {
        /// With none, the one from above, or else the project's.
        font: String = String::new(), path(font::EXTENSIONS);
        /// In pixels. Controls are sized by it.
        text_size: f64 = 22.0, range(4.0, 300.0);
        /// Of the text on controls.
        text_color: Color = Color::WHITE;
        /// Of controls at rest.
        control_color: Color = Color::from_bytes([58, 66, 84, 255]);
        /// Of what is chosen, and of primary buttons.
        accent: Color = Color::from_bytes([47, 124, 232, 255]);
        /// Of controls' corners, in pixels.
        radius: f64 = 8.0, at_least(0.0);
    }

    /// A coloured rectangle of the UI.
    Panel {
        /// It may be see-through.
        color: Color = Color::from_bytes([20, 24, 34, 230]);
        /// Of its corners, in pixels.
        radius: f64 = 14.0, at_least(0.0);
        /// Whether it stops the pointer.
        pickable: bool = true;
    }

    /// Text in the UI. It wraps at its Rect's width.
    Text {
        /// It may have several lines.
        text: String = "Text".to_owned();
        /// In pixels. With 0, the Theme's.
        size: f64 = 0.0, range(0.0, 300.0);
        /// The colour of the letters.
        color: Color = Color::WHITE;
        /// Of its lines.
        align: TextAlign = TextAlign::Left;
        /// Whether it stops the pointer.
        pickable: bool = false;
    }

    /// A picture in the UI. Given only a width or a height, it keeps its shape.
    Image {
        /// A PNG or a JPEG.
        source: String = String::new(), path(material::PICTURES);
        /// Multiplies its colours.
        tint: Color = Color::WHITE;
        /// Whether it stops the pointer.
        pickable: bool = false;
    }

    /// A button of the UI.
    Button {
        /// What it says.
        text: String = "Button".to_owned();
        /// Draws it in the Theme's accent.
        primary: bool = false;
    }

    /// A box of the UI that is ticked or not.
    Checkbox {
        /// Beside the box.
        text: String = "Checkbox".to_owned();
        /// Whether it is ticked.
        checked: bool = false;
    }

    /// A number of the UI that is dragged between two ends.
    Slider {
        /// Where its knob is.
        value: f64 = 0.5;
        /// At the left.
        min: f64 = 0.0;
        /// At the right.
        max: f64 = 1.0;
        /// With 0, it is smooth.
        step: f64 = 0.0, at_least(0.0);
    }

    /// One of several choices, in the UI.
    Dropdown {
        /// What it lists.
        options: Vec<String> = Vec::new();
        /// Counted from 1.
        selected: u32 = 1, at_least(1.0);
    }

    /// One line of the UI that the player types.
    TextEntry {
        /// What has been typed.
        text: String = String::new();
        /// Shown while it is empty.
        placeholder: String = String::new();
        /// In letters.
        max_length: u32 = 100, range(1.0, 10000.0);
    }

    /// Shows the part of the UI under it that fits its height, and scrolls to the rest.
    Scroll {
        /// Pixels from the top.
        offset: f64 = 0.0, at_least(0.0);
    }

    /// Runs a Luau file, or a Rust script that the player has registered.
    Script {
        /// The Luau file.
        source: String = String::new(), path("luau");
        /// The name of a Rust script, in place of a file.
        native: String = String::new();
        /// Values that replace the script's defaults.
        properties: Fields = Fields::new();
    }
}
