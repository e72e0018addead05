//! Playing clips.

use super::component;

component! {
    /// Plays the clips of this entity's Model.
    Animator: Indexed {
        /// The name of the clip to play. If it is empty, the model's first clip plays.
        clip: String = String::new();
        /// Whether the clip is advancing. A clip that does not loop turns this off at its end.
        playing: bool = true;
        /// Starts the clip again when it ends.
        looping: bool = true;
        /// The playback speed. 1 is normal, and below 0 plays backwards.
        speed: f64 = 1.0;
        /// The position in the clip, in seconds.
        time: f64 = 0.0, at_least(0.0);
    }
}
