//! The project's setting of which collider a model comes with. It is made for a file or for a folder.

use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::files::{ModelCollider, Settings};

/// The setting of the file or folder itself, or else of the nearest folder above that has one.
pub fn collider_of(settings: &Settings, path: &ProjectPath) -> ModelCollider {
    let places = settings.model_colliders.iter().filter_map(|(place, &it)| Some((ProjectPath::new(place).ok()?, it)));
    let around = places.filter(|(place, _)| path.is_within(place));
    around.max_by_key(|(place, _)| place.len()).map_or(ModelCollider::Off, |(_, collider)| collider)
}

/// Stores nothing if the folder above already says the same.
pub fn set_collider(settings: &mut Settings, path: &ProjectPath, collider: ModelCollider) {
    settings.model_colliders.retain(|place, _| ProjectPath::new(place).ok().as_ref() != Some(path));
    if collider_of(settings, path) != collider {
        settings.model_colliders.insert(path.to_string(), collider);
    }
}

/// The settings after a file or a folder has moved, if that changes them.
pub fn after_move(settings: &Settings, from: &ProjectPath, to: &ProjectPath) -> Option<Settings> {
    let mut moved = settings.clone();
    for (place, &collider) in &settings.model_colliders {
        if let Ok(old) = ProjectPath::new(place)
            && old.is_within(from)
            && let Ok(new) = to.join(&from.path_to(&old))
        {
            moved.model_colliders.remove(place);
            moved.model_colliders.insert(new.into(), collider);
        }
    }
    (moved != *settings).then_some(moved)
}
