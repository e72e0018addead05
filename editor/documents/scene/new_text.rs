//! How a new Text starts out. The fields' own defaults, white at the Theme's size, are lost against the usual sky.

use super::Scene;
use cuelight_runtime::base::EntityKey;
use cuelight_runtime::components::{Environment, Panel, Text, Theme};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::Color;

const SIZE: f64 = 32.0;
/// White has a contrast of less than 3 to 1 against anything brighter.
const BRIGHT: f32 = 0.3;

impl Scene {
    /// A Text that stands out from the nearest Panel at or above `place`, or else from the sky.
    pub(super) fn readable_text(&self, place: Option<EntityKey>) -> Text {
        let world = self.world();
        let lineage = || place.into_iter().flat_map(|key| world.lineage(key));
        let panel = lineage().find_map(|key| world.components_of::<Panel>(key).next());
        let sky = || {
            let last = world.all().filter_map(|key| world.components_of::<Environment>(key).last()).last();
            last.map_or(Environment::default().horizon, |(_, environment)| environment.horizon)
        };
        let behind = panel.map_or_else(sky, |(_, panel)| panel.color);
        let is_bright = behind.to_linear().dot(Vec3::new(0.2126, 0.7152, 0.0722)) > BRIGHT;
        let theme = lineage().find_map(|key| world.components_of::<Theme>(key).next());
        Text {
            size: theme.map_or(SIZE, |(_, theme)| theme.text_size),
            color: if is_bright { Color::from_bytes([20, 24, 34, 255]) } else { Color::WHITE },
            ..Text::default()
        }
    }
}
