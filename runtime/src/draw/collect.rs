//! Makes a draw list from entities' components.

use super::detail::{Deformable, Detail};
use super::draw_list::{Batch, BatchFlags, CameraItem, EffectItem, Instance, InteriorItem, LightItem, MeshItem};
use super::figures::Figures;
use super::tube::{TubePoint, tube};
use super::{DrawList, Presentation, View};
use crate::assets::{Assets, Card, Shape, Surface};
use crate::base::math::pose_of;
use crate::components::{
    Block, Component, DEFAULT_LAYER, Line, Mesh, ModelPart, Parameters, Particles, Primitive, ScreenEffect, Trail,
};
use crate::schema::Color;
use crate::world::{ComponentKey, EntityKey, World};
use glam::{Affine3A, Quat, Vec3, Vec4};
use rustc_hash::FxHashMap;
use std::sync::Arc;

struct Collector<'a, S> {
    list: DrawList,
    batches: Vec<Batch>,
    world: &'a World,
    assets: &'a Assets,
    presentation: &'a S,
    /// The index of each batch, by its shape, its surface, its layer and its flags.
    batch_of: FxHashMap<(u64, u64, &'a str, BatchFlags), usize>,
    figures: Figures<'a>,
    /// The last colour that was converted to linear. Neighbours often share a colour, and converting one is slow.
    last_tint: (Color, [f32; 4]),
}

impl DrawList {
    pub fn collect(world: &World, assets: &Assets, presentation: &impl Presentation) -> Self {
        Self::of(world.all(), world, assets, presentation)
    }

    pub(crate) fn of(
        keys: impl Iterator<Item = EntityKey>,
        world: &World,
        assets: &Assets,
        presentation: &impl Presentation,
    ) -> Self {
        let mut collector = Collector {
            list: Self::default(),
            world,
            assets,
            presentation,
            batches: Vec::new(),
            batch_of: FxHashMap::default(),
            figures: Figures::new(world, assets),
            last_tint: (Color::WHITE, [1.0; 4]),
        };
        for key in keys {
            let components = world[key].components();
            if !world[key].in_play() || components.is_empty() || !presentation.shows(key) {
                continue;
            }
            for &component in components {
                if !world[component].destroyed && world[component].data.is_enabled() {
                    collector.add(key, component);
                }
            }
        }
        for batch in &collector.batches {
            collector.list.grow_bounds(batch.bounds);
        }
        collector.list.cameras.sort_by(|a, b| a.order.total_cmp(&b.order));
        Self { batches: collector.batches.into_iter().map(Arc::new).collect(), ..collector.list }
    }
}

/// One mesh, before it has been put in a batch.
struct MeshToAdd<'a, 'b> {
    shape: &'b Arc<Shape>,
    surface: &'b Arc<Surface>,
    layer: &'a str,
    /// Linear RGB, and alpha.
    tint: [f32; 4],
    matrix: Affine3A,
    is_mirrored: bool,
    casts_shadows: bool,
    detail: Option<Arc<Detail>>,
    deformable: Option<Deformable>,
}

impl<'a, 'b> MeshToAdd<'a, 'b> {
    fn new(shape: &'b Arc<Shape>, surface: &'b Arc<Surface>, layer: &'a str, tint: [f32; 4], matrix: Affine3A) -> Self {
        Self {
            shape,
            surface,
            layer,
            tint,
            matrix,
            is_mirrored: false,
            casts_shadows: true,
            detail: None,
            deformable: None,
        }
    }

    /// Makes it show its front even under a negative scale, and gives it an entity's own values.
    fn solid(self, casts_shadows: bool, values: Vec<Vec4>) -> Self {
        let is_mirrored = self.matrix.matrix3.determinant() < 0.0;
        Self { is_mirrored, casts_shadows, detail: Detail::new(None, Vec::new(), values), ..self }
    }
}

/// Nothing, if the entity leaves its surface as it is.
#[inline]
fn own_values(surface: &Surface, parameters: &Parameters, glow: Vec3) -> Vec<Vec4> {
    if parameters.0.is_empty() && glow == Vec3::ZERO { Vec::new() } else { surface.values(parameters, glow) }
}

impl<'a, S: Presentation> Collector<'a, S> {
    fn add(&mut self, key: EntityKey, component: ComponentKey) {
        match &self.world[component].data {
            Component::Sprite(it) => self.add_card(
                key,
                &self.assets.filtered_card(&it.source, it.faces_camera, it.filter),
                it.height,
                it.tint,
                &it.layer,
            ),
            Component::Label3D(it) => {
                let font = self.assets.font(&it.font).with_weight(it.weight);
                let (paragraph, tint) = font.lay_out(&it.text, None, 0.5).in_color(it.color);
                self.add_card(key, &self.assets.text_card(&paragraph, it.faces_camera), it.size, tint, &it.layer);
            }
            Component::Particles(fields) => self.add_particles(key, component, fields),
            Component::Line(line) => self.add_line(key, line),
            Component::Trail(trail) => self.add_trail(key, component, trail),
            Component::Mesh(mesh) => self.add_primitive(key, mesh),
            Component::Block(block) => self.add_block(key, block),
            Component::Model(model) if !model.source.is_empty() && self.assets.model(&model.source).is_missing => {
                let matrix = self.presentation.matrix(key);
                let cube =
                    MeshToAdd::new(Primitive::Cube.shape(), Surface::placeholder(), &model.layer, [1.0; 4], matrix);
                self.add_mesh(key, cube.solid(true, Vec::new()));
            }
            Component::ModelPart(part) => self.add_part(key, part),
            Component::Light(light) => {
                let (_, rotation, position) = pose_of(self.presentation.matrix(key));
                self.list.lights.push(LightItem { light: light.clone(), position, direction: rotation * Vec3::NEG_Z });
            }
            Component::Camera(camera) => {
                let view = View::new(camera, self.presentation.matrix(key));
                let effects = self.effects_of(key);
                self.list.cameras.push(CameraItem {
                    view,
                    layers: camera.layers.clone(),
                    order: camera.order,
                    effects,
                });
            }
            Component::Environment(environment) => {
                let picture = &environment.sky_picture;
                self.list.sky_picture = (!picture.is_empty()).then(|| self.assets.picture(picture));
                self.list.environment = (**environment).clone();
            }
            Component::Interior(it) => {
                self.list.interiors.push(InteriorItem { interior: it.clone(), matrix: self.presentation.matrix(key) });
            }
            _ => {}
        }
    }

    fn effects_of(&self, camera: EntityKey) -> Vec<EffectItem> {
        let item = |(_, effect): (_, &ScreenEffect)| {
            if !effect.enabled || effect.shader.is_empty() {
                return None;
            }
            let shader = self.assets.shader(&effect.shader).shader.clone().filter(|shader| shader.is_effect)?;
            Some(EffectItem { values: shader.values(&effect.parameters), shader })
        };
        self.world.components_of::<ScreenEffect>(camera).filter_map(item).collect()
    }

    fn add_particles(&mut self, key: EntityKey, component: ComponentKey, fields: &'a Particles) {
        let Some(emission) = self.presentation.emission(component) else { return };
        let card = self.assets.picture_card(&fields.image, true);
        for particle in emission.particles(fields) {
            let scale = (card.size * particle.size).extend(1.0);
            let matrix = Affine3A::from_scale_rotation_translation(scale, Quat::IDENTITY, particle.position);
            let tint = particle.color.into();
            self.add_mesh(key, MeshToAdd::new(Card::shape(), &card.surface, &fields.layer, tint, matrix));
        }
    }

    fn add_line(&mut self, key: EntityKey, line: &'a Line) {
        let matrix = if line.world_space { Affine3A::IDENTITY } else { self.presentation.matrix(key) };
        let closing = if line.closed { line.points.first() } else { None };
        let color = line.color.glowing(line.glow);
        let point = |&at: &Vec3| TubePoint { position: matrix.transform_point3(at), width: line.width as f32, color };
        self.add_tube(key, line.points.iter().chain(closing).map(point).collect(), &line.layer);
    }

    fn add_trail(&mut self, key: EntityKey, component: ComponentKey, trail: &'a Trail) {
        let Some(emission) = self.presentation.emission(component) else { return };
        let [start, end] = [trail.start_color, trail.end_color].map(|color| color.glowing(trail.glow));
        let point = |(position, age): (Vec3, f32)| TubePoint {
            position,
            width: trail.start_width as f32 * (1.0 - age) + trail.end_width as f32 * age,
            color: start.lerp(end, age),
        };
        let path = emission.trail_path(trail, self.presentation.matrix(key).translation.into());
        self.add_tube(key, path.into_iter().map(point).collect(), &trail.layer);
    }

    fn add_tube(&mut self, key: EntityKey, points: Vec<TubePoint>, layer: &'a str) {
        let Some(shape) = tube(points) else { return };
        self.add_mesh(key, MeshToAdd::new(&Arc::new(shape), Surface::unlit(), layer, [1.0; 4], Affine3A::IDENTITY));
    }

    fn linear(&mut self, tint: Color) -> [f32; 4] {
        if self.last_tint.0 != tint {
            self.last_tint = (tint, tint.to_linear().extend(tint.0[3]).into());
        }
        self.last_tint.1
    }

    fn add_card(&mut self, key: EntityKey, card: &Card, size: f64, tint: Color, layer: &'a str) {
        let matrix = self.presentation.matrix(key) * Affine3A::from_scale((card.size * size as f32).extend(1.0));
        let tint = self.linear(tint);
        self.add_mesh(key, MeshToAdd::new(Card::shape(), &card.surface, layer, tint, matrix));
    }

    fn surface_of(&self, material: &str) -> Option<Arc<Surface>> {
        if material.is_empty() { None } else { Some(self.assets.material(material).surface.clone()) }
    }

    #[inline]
    fn variant_of(&self, surface: &Surface, own: &Parameters) -> Option<Arc<Surface>> {
        if own.0.is_empty() { None } else { self.assets.variant_of(surface, own) }
    }

    fn add_primitive(&mut self, key: EntityKey, mesh: &'a Mesh) {
        let material = self.surface_of(&mesh.material);
        let surface = material.as_ref().unwrap_or_else(|| Surface::plain(mesh.color.0[3] < 1.0));
        let variant = self.variant_of(surface, &mesh.parameters);
        let surface = variant.as_ref().unwrap_or(surface);
        let tint = if material.is_some() { [1.0; 4] } else { self.linear(mesh.color) };
        let glows = material.is_none() && mesh.emission.0[..3] != [0.0; 3];
        let glow = if glows { mesh.emission.glowing(mesh.emission_strength).truncate() } else { Vec3::ZERO };
        let plain = MeshToAdd::new(mesh.shape.shape(), surface, &mesh.layer, tint, self.presentation.matrix(key));
        self.add_mesh(key, plain.solid(mesh.casts_shadows, own_values(surface, &mesh.parameters, glow)));
    }

    fn add_block(&mut self, key: EntityKey, block: &'a Block) {
        let (shape, to_entity) = &block.drawn_shape();
        let matrix = self.presentation.matrix(key) * *to_entity;
        let (surface, color) = &match self.surface_of(&block.material) {
            Some(surface) => (surface, Color::WHITE),
            None => (Surface::grid(block.color.0[3] < 1.0).clone(), block.color),
        };
        let variant = self.variant_of(surface, &block.parameters);
        let surface = variant.as_ref().unwrap_or(surface);
        let plain = MeshToAdd::new(shape, surface, &block.layer, self.linear(*color), matrix);
        self.add_mesh(key, plain.solid(block.casts_shadows, own_values(surface, &block.parameters, Vec3::ZERO)));
    }

    fn add_part(&mut self, key: EntityKey, part: &'a ModelPart) {
        let Some(index) = self.figures.drawn_node(part) else { return };
        let file = self.figures.file(part).clone();
        let node = &file.nodes[index];
        let (owner, model) = self.figures.owner(key, part).unzip();
        if model.is_some_and(|model| !model.enabled) {
            return;
        }
        let own = self.presentation.matrix(key);
        let skin = (!node.skin.is_empty()).then(|| self.figures.joints(owner, (&file, node), own, self.presentation));
        let weights =
            self.presentation.weights(key).unwrap_or_else(|| part.weights.iter().map(|&it| it as f32).collect());
        let (layer, tint) = model.map_or((DEFAULT_LAYER, Color::WHITE), |model| (&model.layer, model.tint));
        let tint = self.linear(tint);
        let replacement = model.and_then(|model| self.surface_of(&model.material));
        for (index, piece) in node.pieces.iter().enumerate() {
            let surface = replacement.as_ref().unwrap_or(&piece.surface);
            let variant = model.and_then(|model| self.variant_of(surface, &model.parameters));
            let surface = variant.as_ref().unwrap_or(surface);
            let joints = if piece.is_skinned() { skin.clone() } else { None };
            // Skinning gives positions in the world, so a skinned shape needs no matrix of its own.
            let matrix = if joints.is_some() { Affine3A::IDENTITY } else { own };
            let is_mirrored = joints.as_ref().map_or(&own, |joints| &joints[0]).matrix3.determinant() < 0.0;
            let weights = weights.iter().copied().take(piece.morphs.len()).collect();
            let values = model.map(|model| own_values(surface, &model.parameters, Vec3::ZERO)).unwrap_or_default();
            let is_deformable = piece.is_skinned() || !piece.morphs.is_empty();
            let mesh = MeshToAdd {
                is_mirrored,
                casts_shadows: model.is_none_or(|model| model.casts_shadows),
                detail: Detail::new(joints, weights, values),
                deformable: is_deformable.then(|| Deformable { pieces: node.pieces.clone(), index }),
                ..MeshToAdd::new(&piece.shape, surface, layer, tint, matrix)
            };
            self.add_mesh(key, mesh);
        }
    }

    fn add_mesh(&mut self, entity: EntityKey, mesh: MeshToAdd<'a, '_>) {
        let MeshToAdd { shape, surface, layer, tint, matrix, is_mirrored, casts_shadows, detail, deformable } = mesh;
        let (centre, half_extents) = match (&deformable, &detail) {
            (Some(it), Some(detail)) => {
                it.piece().box_in_pose(&detail.weights, detail.joints.as_deref().unwrap_or_default(), &matrix)
            }
            _ => shape.box_under(&matrix),
        };
        let half_extents = if surface.faces_camera { Vec3::splat(half_extents.length()) } else { half_extents };
        let half_extents = half_extents + surface.cull_margin;
        if !(centre + half_extents).is_finite() {
            return;
        }
        let has_own_values = detail.as_ref().is_some_and(|detail| !detail.values.is_empty());
        let flags = BatchFlags { is_mirrored, casts_shadows, has_own_values };
        let batches = &mut self.batches;
        let index = *self.batch_of.entry((shape.id, surface.id, layer, flags)).or_insert_with(|| {
            batches.push(Batch { deformable, ..Batch::new(shape, surface, layer, flags) });
            batches.len() - 1
        });
        let instance = Instance { matrix: matrix.to_cols_array(), tint };
        batches[index].push(MeshItem { instance, centre, half_extents, entity, detail });
    }
}
