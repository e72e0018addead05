//! Playing clips.

use super::component;
use crate::schema::{AssetPath, EntityRef, asset};
use std::collections::BTreeMap;

component! {
    /// Plays clips: those of this entity's Model, and clip files, which can animate any field.
    Animator: Indexed {
        /// The name of the clip to play. If it is empty, the first clip plays.
        clip: String = String::new();
        /// Whether the clip is advancing. A clip that does not loop turns this off at its end.
        playing: bool = true;
        /// Starts the clip again when it ends.
        looping: bool = true;
        /// The playback speed. 1 is normal, and below 0 plays backwards.
        speed: f64 = 1.0;
        /// The position in the clip, in seconds.
        time: f64 = 0.0, at_least(0.0);
        /// The clip files that it can play, besides the clips of the Model.
        clip_files: Vec<AssetPath<asset::Clip>> = Vec::new();
        /// The entities that the clips mean by these names. A name that is not here is a path under this entity.
        targets: BTreeMap<String, Option<EntityRef>> = BTreeMap::new();
    }
}
