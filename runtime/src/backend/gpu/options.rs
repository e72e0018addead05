//! What is left of a project's render settings under its quality preset.

use crate::files::{Quality, RenderSettings};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Options {
    pub samples: u32,
    /// The widths of the shadow maps, in texels.
    pub sun_map_size: u32,
    pub lamp_map_size: u32,
    pub lamp_shadows: usize,
    /// With none, there is no ambient occlusion.
    pub occlusion_samples: u32,
    pub anisotropy: u16,
    pub model_glass: bool,
}

impl Options {
    pub fn new(settings: &RenderSettings, samples: u32, is_software: bool) -> Self {
        let high = Self {
            samples,
            sun_map_size: 2048,
            lamp_map_size: 512,
            lamp_shadows: settings.lamp_shadows.min(16) as usize,
            occlusion_samples: 16,
            anisotropy: settings.anisotropy.clamp(1, 16) as u16,
            model_glass: settings.model_glass,
        };
        let medium = Self {
            lamp_shadows: high.lamp_shadows.min(4),
            occlusion_samples: 8,
            anisotropy: high.anisotropy.min(4),
            ..high
        };
        let low = Self {
            samples: 1,
            sun_map_size: 1024,
            lamp_map_size: 256,
            lamp_shadows: high.lamp_shadows.min(2),
            occlusion_samples: 0,
            anisotropy: 1,
            ..high
        };
        match settings.quality {
            Quality::Low => low,
            Quality::Auto if is_software => low,
            Quality::Medium => medium,
            Quality::High | Quality::Auto => high,
        }
    }
}
