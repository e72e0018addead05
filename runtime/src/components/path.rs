//! Paths for things to move along.

use super::component;
use glam::Vec3;

component! {
    /// A way through points, for a platform, a patrol or a camera. It is drawn only in the editor.
    Path: Indexed {
        /// The points that the path goes through, in the entity's own space.
        points: Vec<Vec3> = vec![Vec3::ZERO];
        /// Curves through the points. If this is off, the path is straight between them.
        smooth: bool = false;
        /// Joins the last point to the first.
        closed: bool = false;
    }
}
