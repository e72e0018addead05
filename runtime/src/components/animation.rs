//! Playing clips, and aiming bones.

use super::component;
use crate::schema::{AssetPath, EntityRef, Value, asset, record, variants};
use glam::Vec3;
use std::collections::BTreeMap;

component! {
    /// Plays clips: those of this entity's Model, and clip files, which can animate any field.
    Animator: Indexed {
        /// The name of the clip to play. If it is empty, the first clip plays.
        clip: String = String::new(), only_without("machine");
        /// Whether the clip is advancing. A clip that does not loop turns this off at its end.
        playing: bool = true;
        /// Starts the clip again when it ends.
        looping: bool = true, only_without("machine");
        /// The playback speed. 1 is normal, and below 0 plays backwards.
        speed: f64 = 1.0;
        /// The position in the clip, in seconds.
        time: f64 = 0.0, at_least(0.0);
        /// The clip files that it can play, besides the clips of the Model.
        clip_files: Vec<AssetPath<asset::Clip>> = Vec::new();
        /// The entities that the clips mean by these names. A name that is not here is a path under this entity.
        targets: BTreeMap<String, Option<EntityRef>> = BTreeMap::new();
        /// Other models whose clips it can play. Their bones are matched with those of the Model by name.
        libraries: Vec<AssetPath<asset::Model>> = Vec::new();
        /// A state machine that chooses the clips.
        machine: AssetPath<asset::Machine> = AssetPath::NONE;
        /// The state that the machine is in. If it is empty, the machine begins in its start state.
        state: String = String::new(), only_with("machine");
        /// The values of the state machines' parameters. One that is not here has the value in its machine's file.
        parameters: BTreeMap<String, Value> = BTreeMap::new();
        /// Clips that play on top, each on some of the bones. A later layer goes over an earlier one.
        layers: Vec<AnimatorLayer> = Vec::new();
        /// Takes the root bone's travel over the ground out of the pose, and gives it to the entity.
        root_motion: RootMotion = RootMotion::Off;
        /// The bone whose travel that is. If it is empty, the skeleton's topmost bone is used.
        root_bone: String = String::new(), only_when("root_motion", &["Move", "MoveAndTurn"]);
        /// Adds gravity to the root motion of a CharacterController. Leave it off if a script applies gravity.
        falls: bool = false, only_when("root_motion", &["Move", "MoveAndTurn"]);
    }

    /// Turns a bone under this entity, such as a head, towards a target, on top of any clip.
    LookAt: Indexed {
        /// The name of the bone that looks.
        bone: String = String::new();
        /// What it looks at. With none, it returns to its pose.
        target: Option<EntityRef> = None;
        /// The point that it looks at, in the target's own space.
        offset: Vec3 = Vec3::ZERO;
        /// How much of the turn is made.
        weight: f64 = 1.0, range(0.0, 1.0);
        /// The most that it turns away from its pose, in degrees.
        max_angle: f64 = 70.0, range(0.0, 180.0);
        /// How many bones share the turn: this one, and then those above it.
        chain: u32 = 1, range(1.0, 8.0);
        /// About how many seconds it takes to catch up with the target.
        smoothing: f64 = 0.1, at_least(0.0);
        /// The way that the figure faces in its model's file. For a bone of no model, it is in the bone's own space.
        forward: Vec3 = Vec3::Z;
    }

    /// Bends an arm or a leg under this entity so that its end reaches a target, on top of any clip.
    Reach: Indexed {
        /// The name of the bone at the limb's end, such as a wrist or a foot. The two bones above it bend.
        bone: String = String::new();
        /// What it reaches for. With none, the limb keeps its pose.
        target: Option<EntityRef> = None;
        /// What the elbow or the knee points towards. With none, it bends the way that it does in its pose.
        pole: Option<EntityRef> = None;
        /// How much of the way to the target it goes.
        weight: f64 = 1.0, range(0.0, 1.0);
        /// How the end turns: along with the limb, not at all, or as the target is turned.
        end_rotation: EndRotation = EndRotation::Follow;
    }
}

variants! { RootMotion { Off, Move, MoveAndTurn, } }

variants! { EndRotation { Follow, Keep, Target, } }

variants! { LayerMode { Override, Add, } }

record! {
    AnimatorLayer {
        /// The name by which scripts and actions know the layer.
        name: String = String::new();
        /// The bones that it moves, each with all those under it. If this is empty, it moves all of them.
        mask: Vec<String> = Vec::new();
        /// Override replaces the pose beneath. Add adds how far the clip has moved since its first frame.
        mode: LayerMode = LayerMode::Override;
        /// How much of the layer shows.
        weight: f64 = 1.0, range(0.0, 1.0);
        /// The name of the clip to play. If it is empty, the layer does nothing.
        clip: String = String::new(), only_without("machine");
        /// Whether the clip is advancing.
        playing: bool = true;
        /// Starts the clip again when it ends. Otherwise the layer lets go of its bones then.
        looping: bool = true, only_without("machine");
        /// The playback speed. 1 is normal, and below 0 plays backwards.
        speed: f64 = 1.0;
        /// The position in the clip, in seconds.
        time: f64 = 0.0, at_least(0.0);
        /// A state machine that chooses the layer's clips. It shares the Animator's parameters.
        machine: AssetPath<asset::Machine> = AssetPath::NONE;
        /// The state that the machine is in. If it is empty, the machine begins in its start state.
        state: String = String::new(), only_with("machine");
    }
}
