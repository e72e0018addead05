//! What a mesh and its scene use. What they do not use is left out of their shader.

use super::options::Options;
use crate::assets::Surface;
use crate::assets::material::Alpha;
use crate::assets::shader::Needs;
use crate::draw::draw_list::Batch;
use glam::Vec3;

impl Surface {
    pub(super) fn needs(&self) -> Needs {
        self.shader.as_ref().map(|shader| shader.needs).unwrap_or_default()
    }

    fn is_glass(&self, options: &Options) -> bool {
        self.glass.transmission > 0.0 && !self.unlit && (options.model_glass || !self.glass.is_imported)
    }

    pub(super) fn reads_scene_color(&self, options: &Options) -> bool {
        self.is_glass(options) || self.needs().reads_color
    }

    pub(super) fn changes_shape_with_time(&self) -> bool {
        let needs = self.needs();
        needs.reads_time && (needs.moves_vertices || needs.discards || matches!(self.alpha, Alpha::Mask { .. }))
    }

    /// Whether what is drawn stays inside its mesh's box.
    pub(super) fn keeps_its_shape(&self) -> bool {
        !self.faces_camera && !self.needs().moves_vertices
    }

    /// Whether an opaque mesh covers all of its triangles.
    pub(super) fn is_solid(&self) -> bool {
        self.keeps_its_shape() && !self.needs().discards && !matches!(self.alpha, Alpha::Mask { .. })
    }

    /// Whether it is drawn after the opaque things, since it shows or reads them. It then casts no shadow.
    pub(super) fn is_late(&self, options: &Options) -> bool {
        self.alpha == Alpha::Blend || self.reads_scene_color(options) || self.needs().reads_depth
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct MeshFeatures {
    pub is_transparent: bool,
    pub is_double_sided: bool,
    pub is_mirrored: bool,
    pub has_holes: bool,
    has_color_map: bool,
    has_other_maps: bool,
    is_masked: bool,
    is_glass: bool,
    is_late: bool,
    is_deformed: bool,
    has_own_values: bool,
    faces_camera: bool,
    lacks_normals: bool,
    is_unlit: bool,
    is_emissive: bool,
    has_grid: bool,
}

impl MeshFeatures {
    pub fn of(Batch { shape, surface, flags, deformable, .. }: &Batch, options: &Options) -> Self {
        let is_masked = matches!(surface.alpha, Alpha::Mask { .. });
        Self {
            has_color_map: surface.maps[0].is_some(),
            has_other_maps: surface.maps[1..].iter().any(Option::is_some),
            is_masked,
            has_holes: is_masked || surface.needs().discards,
            is_transparent: surface.alpha == Alpha::Blend,
            is_glass: surface.is_glass(options),
            is_late: surface.is_late(options),
            is_double_sided: surface.double_sided,
            is_mirrored: flags.is_mirrored,
            is_deformed: deformable.is_some(),
            has_own_values: flags.has_own_values,
            faces_camera: surface.faces_camera,
            lacks_normals: shape.lacks_normals,
            is_unlit: surface.unlit,
            is_emissive: surface.emission != Vec3::ZERO || flags.has_own_values,
            has_grid: surface.has_grid,
        }
    }

    /// The overrides of `mesh.wgsl` and `surface.wgsl`.
    pub fn overrides(self) -> [(&'static str, bool); 14] {
        [
            ("LACKS_NORMALS", self.lacks_normals),
            ("DOUBLE_SIDED", self.is_double_sided),
            ("UNLIT", self.is_unlit),
            ("EMISSIVE", self.is_emissive),
            ("METRE_GRID", self.has_grid),
            ("COLOR_MAP", self.has_color_map),
            ("OTHER_MAPS", self.has_other_maps),
            ("MASKED", self.is_masked),
            ("TRANSPARENT", self.is_transparent),
            ("GLASS", self.is_glass),
            ("LATE", self.is_late),
            ("DEFORMED", self.is_deformed),
            ("OWN_VALUES", self.has_own_values),
            ("FACES_CAMERA", self.faces_camera),
        ]
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Lighting {
    pub has_no_sun: bool,
    pub has_sun_shadows: bool,
    pub has_lamp_shadows: bool,
    pub has_more_lights: bool,
    pub has_clusters: bool,
    pub has_interiors: bool,
    pub has_occlusion: bool,
    pub has_fog: bool,
    pub has_sky_picture: bool,
    pub is_orthographic: bool,
}

impl Lighting {
    /// Whether lighting a pixel twice costs more than drawing the depths of all that is opaque first.
    pub fn wants_depth_prepass(self) -> bool {
        self.has_lamp_shadows || self.has_clusters
    }

    /// Only what `frame.wgsl` asks about.
    pub fn of_frame(self) -> Self {
        let Self { has_fog, has_sky_picture, is_orthographic, .. } = self;
        Self { has_fog, has_sky_picture, is_orthographic, ..Self::default() }
    }

    /// The overrides of `frame.wgsl` and `lights.wgsl`.
    pub fn overrides(self) -> [(&'static str, bool); 10] {
        [
            ("FOG", self.has_fog),
            ("ORTHOGRAPHIC", self.is_orthographic),
            ("SKY_PICTURE", self.has_sky_picture),
            ("NO_SUN", self.has_no_sun),
            ("SUN_SHADOWS", self.has_sun_shadows),
            ("LAMP_SHADOWS", self.has_lamp_shadows),
            ("MORE_LIGHTS", self.has_more_lights),
            ("CLUSTERS", self.has_clusters),
            ("INTERIORS", self.has_interiors),
            ("AMBIENT_OCCLUSION", self.has_occlusion),
        ]
    }
}
