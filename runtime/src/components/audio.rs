//! Playing sounds.

use super::component;
use crate::schema::{AssetPath, NameList, asset};

/// The bus that every project has, and that every other bus plays through.
pub const MASTER_BUS: &str = "Master";

component! {
    /// Plays a sound for as long as its entity is active.
    AudioSource: Indexed {
        /// The WAV, FLAC, Ogg Vorbis or MP3 file to play.
        source: AssetPath<asset::Sound> = AssetPath::NONE;
        /// Whether the sound is playing. A sound that does not loop turns this off at its end.
        playing: bool = true;
        /// Starts the sound again when it ends.
        looping: bool = false;
        /// The volume. 1 is as loud as the file.
        volume: f64 = 1.0, range(0.0, 4.0);
        /// The playback speed. 2 is twice as fast, and an octave higher.
        pitch: f64 = 1.0, range(0.05, 8.0);
        /// The bus that the sound plays on: "Master", or one of the project's buses.
        bus: String = MASTER_BUS.to_owned(), one_of(NameList::Buses);
        /// Makes the sound come from the entity's position, as heard by the camera that is drawn last.
        positional: bool = false;
        /// The distance in metres at which a positional sound has faded away.
        range: f64 = 30.0, at_least(0.01), only_with("positional");
        /// The position in the sound, in seconds.
        time: f64 = 0.0, at_least(0.0);
    }
}
