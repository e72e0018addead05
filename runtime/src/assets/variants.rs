//! Copies of a surface, for entities whose own values change how it is drawn, and not only its numbers.

use super::material::{Alpha, Surface};
use super::{Assets, unique_id};
use crate::components::{Filter, Parameters};
use crate::schema::{FieldType, Value};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The fields of a material that take a surface of their own.
pub(super) const VARIANT_FIELDS: [&str; 8] =
    ["filter", "transmission", "ior", "thickness", "alpha", "double_sided", "unlit", "grid"];

/// A tween makes a variant in every frame, and those must not pile up.
const MAX_VARIANTS: usize = 256;

/// By the id of the original, and by the values in words. Entities with equal values share one, and so a batch.
#[derive(Default)]
pub(super) struct Variants {
    surfaces: FxHashMap<(u64, String), Arc<Surface>>,
    /// With this many, the unused ones are dropped. It grows with those in use, so that doing so stays rare.
    sweep_at: usize,
}

impl Surface {
    fn set(&mut self, field: &str, value: Value) {
        let number = value.as_number().unwrap_or_default() as f32;
        let is_on = value == Value::Bool(true);
        match field {
            "filter" => {
                let is_nearest = Filter::from_value(value) == Some(Filter::Nearest);
                for map in self.maps.iter_mut().flatten() {
                    map.sampling.is_nearest = is_nearest;
                }
            }
            "transmission" => {
                self.glass.transmission = number;
                self.glass.is_imported = false;
            }
            "ior" => self.glass.ior = number,
            "thickness" => self.glass.thickness = number,
            "alpha" => self.alpha = Alpha::from_value(value).unwrap_or(self.alpha),
            "double_sided" => self.double_sided = is_on,
            "unlit" => self.unlit = is_on,
            "grid" => self.has_grid = is_on,
            _ => {}
        }
    }
}

impl Assets {
    /// The surface to draw in place of `original`, if an entity's own values call for one.
    pub(crate) fn variant_of(&self, original: &Surface, own: &Parameters) -> Option<Arc<Surface>> {
        let given = VARIANT_FIELDS.into_iter().filter_map(|name| Some((name, original.own_value(own, name)?)));
        let given: Vec<(&str, Value)> = given.collect();
        if given.is_empty() {
            return None;
        }
        let key = (original.id, format!("{given:?}"));
        let variants = &mut self.cache().variants;
        if variants.surfaces.len() >= variants.sweep_at {
            variants.surfaces.retain(|_, surface| Arc::strong_count(surface) > 1);
            variants.sweep_at = MAX_VARIANTS.max(variants.surfaces.len() * 2);
        }
        let make = || {
            let mut variant = Surface { id: unique_id(), ..original.clone() };
            for (field, value) in given {
                variant.set(field, value);
            }
            Arc::new(variant)
        };
        Some(variants.surfaces.entry(key).or_insert_with(make).clone())
    }
}
