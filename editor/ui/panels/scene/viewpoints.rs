//! The Scene view's cameras, as they are remembered between runs.

use super::SceneView;
use super::camera::OrbitCamera;
use cuelight_runtime::base::ProjectPath;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
pub struct Viewpoint {
    pivot: [f32; 3],
    /// Pitch and yaw, in degrees.
    angles: [f32; 2],
    distance: f32,
    is_axis_view: bool,
}

impl SceneView {
    /// Each scene's camera, by the scene's path.
    pub fn viewpoints(&self) -> BTreeMap<String, Viewpoint> {
        let viewpoint = |&OrbitCamera { pivot, angles, distance, is_axis_view }| Viewpoint {
            pivot: pivot.into(),
            angles: angles.into(),
            distance,
            is_axis_view,
        };
        self.cameras.iter().map(|(path, camera)| (path.to_string(), viewpoint(camera))).collect()
    }

    pub fn set_viewpoints(&mut self, viewpoints: BTreeMap<String, Viewpoint>) {
        for (path, Viewpoint { pivot, angles, distance, is_axis_view }) in viewpoints {
            if let Ok(path) = ProjectPath::new(&path)
                && pivot.iter().chain(&angles).all(|number| number.is_finite())
                && (0.1..=1e5).contains(&distance)
            {
                self.cameras
                    .insert(path, OrbitCamera { pivot: pivot.into(), angles: angles.into(), distance, is_axis_view });
            }
        }
    }
}
