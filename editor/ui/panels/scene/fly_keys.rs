//! The keys that fly the camera. They go by their place, so they lie under one hand in every keyboard layout.

use cuelight_runtime::glam::Vec3;
use eframe::egui::{Event, InputState, Key};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct FlyKeys {
    /// For each place that is held, named as on a US keyboard, the key that the layout has there.
    held: FxHashMap<Key, Key>,
}

impl FlyKeys {
    /// The direction that is asked for, in the camera's own space. Call it in every frame.
    pub fn read(&mut self, input: &InputState) -> Vec3 {
        // The raw events include those that a shortcut has consumed.
        for event in &input.raw.events {
            if let &Event::Key { key, physical_key, pressed, .. } = event {
                let place = physical_key.unwrap_or(key);
                if pressed {
                    self.held.insert(place, key);
                } else {
                    self.held.remove(&place);
                }
            }
        }
        // A key may have been released while the view was hidden.
        self.held.retain(|_, key| input.key_down(*key));
        let axis = |less, more| f32::from(self.held.contains_key(&more)) - f32::from(self.held.contains_key(&less));
        Vec3::new(axis(Key::A, Key::D), axis(Key::Q, Key::E), axis(Key::W, Key::S))
    }
}
