//! Makes a draw list from entities' components.

use super::draw_list::{Batch, CameraItem, Instance, LightItem, MeshItem};
use super::tube::{TubePoint, tube};
use super::{DrawList, Presentation, View};
use crate::assets::{Assets, Card, Shape, Surface};
use crate::base::math::pose_of;
use crate::components::{Block, Component, DEFAULT_LAYER, Line, Mesh, Model, ModelPart, Particles, Primitive, Trail};
use crate::schema::Color;
use crate::systems::animation::entities_of;
use crate::world::{ComponentKey, EntityKey, World};
use glam::{Affine3A, Mat4, Quat, Vec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;

struct Collector<'a, S> {
    list: DrawList,
    batches: Vec<Batch>,
    world: &'a World,
    assets: &'a Assets,
    presentation: &'a S,
    /// The index of each batch, by its shape, its surface, its layer and whether it is mirrored.
    batch_of: FxHashMap<(u64, u64, &'a str, bool), usize>,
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
}

impl<'a, S: Presentation> Collector<'a, S> {
    fn add(&mut self, key: EntityKey, component: ComponentKey) {
        match &self.world[component].data {
            Component::Sprite(it) => self.add_card(
                key,
                &self.assets.picture_card(&it.source, it.faces_camera),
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
            Component::Mesh(Mesh { shape, color, material, layer, .. }) => match self.surface_of(material) {
                Some(surface) => self.add_primitive(key, *shape, &surface, layer, Color::WHITE),
                None => self.add_primitive(key, *shape, Surface::plain(color.0[3] < 1.0), layer, *color),
            },
            Component::Block(block) => self.add_block(key, block),
            Component::Model(model) if !model.source.is_empty() && self.assets.model(&model.source).is_missing => {
                self.add_primitive(key, Primitive::Cube, Surface::placeholder(), &model.layer, Color::WHITE);
            }
            Component::ModelPart(part) if !part.source.is_empty() => self.add_part(key, part),
            Component::Light(light) => {
                let (_, rotation, position) = pose_of(self.presentation.matrix(key));
                self.list.lights.push(LightItem { light: light.clone(), position, direction: rotation * Vec3::NEG_Z });
            }
            Component::Camera(camera) => {
                let view = View::new(camera, self.presentation.matrix(key));
                self.list.cameras.push(CameraItem { view, layers: camera.layers.clone(), order: camera.order });
            }
            Component::Environment(environment) => self.list.environment = environment.clone(),
            _ => {}
        }
    }

    fn add_particles(&mut self, key: EntityKey, component: ComponentKey, fields: &'a Particles) {
        let Some(emission) = self.presentation.emission(component) else { return };
        let card = self.assets.picture_card(&fields.image, true);
        for particle in emission.particles(fields) {
            let scale = (card.size * particle.size).extend(1.0);
            let matrix = Affine3A::from_scale_rotation_translation(scale, Quat::IDENTITY, particle.position);
            let tint = particle.color.into();
            self.add_mesh(
                key,
                MeshToAdd {
                    shape: Card::shape(),
                    surface: &card.surface,
                    layer: &fields.layer,
                    tint,
                    matrix,
                    is_mirrored: false,
                },
            );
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
        let shape = &Arc::new(shape);
        let surface = Surface::unlit();
        self.add_mesh(
            key,
            MeshToAdd { shape, surface, layer, tint: [1.0; 4], matrix: Affine3A::IDENTITY, is_mirrored: false },
        );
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
        self.add_mesh(
            key,
            MeshToAdd { shape: Card::shape(), surface: &card.surface, layer, tint, matrix, is_mirrored: false },
        );
    }

    fn surface_of(&self, material: &str) -> Option<Arc<Surface>> {
        if material.is_empty() { None } else { Some(self.assets.material(material).surface.clone()) }
    }

    fn add_primitive(&mut self, key: EntityKey, shape: Primitive, surface: &Arc<Surface>, layer: &'a str, tint: Color) {
        let matrix = self.presentation.matrix(key);
        let tint = self.linear(tint);
        self.add_mesh(
            key,
            MeshToAdd {
                shape: shape.shape(),
                surface,
                layer,
                tint,
                matrix,
                is_mirrored: matrix.matrix3.determinant() < 0.0,
            },
        );
    }

    fn add_block(&mut self, key: EntityKey, block: &'a Block) {
        let (shape, to_entity) = &block.drawn_shape();
        let matrix = self.presentation.matrix(key) * *to_entity;
        let (surface, color) = &match self.surface_of(&block.material) {
            Some(surface) => (surface, Color::WHITE),
            None => (Surface::grid(block.color.0[3] < 1.0).clone(), block.color),
        };
        let tint = self.linear(*color);
        let is_mirrored = matrix.matrix3.determinant() < 0.0;
        self.add_mesh(key, MeshToAdd { shape, surface, layer: &block.layer, tint, matrix, is_mirrored });
    }

    fn add_part(&mut self, key: EntityKey, part: &ModelPart) {
        let world = self.world;
        let file = self.assets.model(&part.source);
        // The nearest entity above that has this part's Model, and that Model.
        let owner = world.lineage(key).find_map(|entity| {
            let (_, model) = world.components_of::<Model>(entity).find(|(_, model)| model.source == part.source)?;
            Some((entity, model))
        });
        let Some(node) = file.node(&part.node) else { return };
        if node.pieces.is_empty() || owner.is_some_and(|(_, model)| !model.enabled) {
            return;
        }
        let entities = match owner {
            Some((entity, _)) if !node.skin.is_empty() => entities_of(world, entity, &file),
            _ => Vec::new(),
        };
        let own = self.presentation.matrix(key);
        let joint = |&(node, inverse_bind): &(Option<usize>, Mat4)| {
            node.and_then(|it| *entities.get(it)?).map_or(own.into(), |it| self.presentation.matrix(it) * inverse_bind)
        };
        let joints: Vec<Mat4> = node.skin.iter().map(joint).collect();
        let weights =
            self.presentation.weights(key).unwrap_or_else(|| part.weights.iter().map(|&it| it as f32).collect());
        let (layer, tint) = owner.map_or((DEFAULT_LAYER, Color::WHITE), |(_, model)| (&model.layer, model.tint));
        let tint = self.linear(tint);
        let replacement = owner.and_then(|(_, model)| self.surface_of(&model.material));
        for piece in node.pieces.iter() {
            let shape = &piece.deformed(&weights, &joints).map_or_else(|| piece.shape.clone(), Arc::new);
            // Skinning gives positions in the world, so a skinned shape needs no matrix of its own.
            let first_joint = if piece.is_skinned() { joints.first() } else { None };
            let is_mirrored = first_joint.map_or(own.matrix3.determinant(), Mat4::determinant) < 0.0;
            let matrix = if first_joint.is_some() { Affine3A::IDENTITY } else { own };
            self.add_mesh(
                key,
                MeshToAdd {
                    shape,
                    surface: replacement.as_ref().unwrap_or(&piece.surface),
                    layer,
                    tint,
                    matrix,
                    is_mirrored,
                },
            );
        }
    }

    fn add_mesh(
        &mut self,
        entity: EntityKey,
        MeshToAdd { shape, surface, layer, tint, matrix, is_mirrored }: MeshToAdd<'a, '_>,
    ) {
        let (centre, half_extents) = shape.box_under(&matrix);
        let half_extents = if surface.faces_camera { Vec3::splat(half_extents.length()) } else { half_extents };
        if !(centre + half_extents).is_finite() {
            return;
        }
        let batches = &mut self.batches;
        let index = *self.batch_of.entry((shape.id, surface.id, layer, is_mirrored)).or_insert_with(|| {
            batches.push(Batch::new(shape, surface, layer, is_mirrored));
            batches.len() - 1
        });
        let instance = Instance { matrix: matrix.to_cols_array(), tint };
        batches[index].push(MeshItem { instance, centre, half_extents, entity });
    }
}
