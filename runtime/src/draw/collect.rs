//! Makes a draw list from entities' components.

use super::draw_list::{Batch, Eye, Instance, Lamp, Placed};
use super::{DrawList, Staging, View};
use crate::assets::{Assets, Card, Shape, Surface};
use crate::base::math::pose_of;
use crate::components::{Component, DEFAULT_LAYER, Mesh, Model, ModelPart, Primitive};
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
    staging: &'a S,
    batch_of: FxHashMap<(u64, u64, &'a str, bool), usize>,
    /// Neighbours often share a colour, and converting it is dear.
    last_tint: (Color, [f32; 4]),
}

impl DrawList {
    pub fn collect(world: &World, assets: &Assets, staging: &impl Staging) -> Self {
        Self::of(world.all(), world, assets, staging)
    }

    pub(crate) fn of(
        keys: impl Iterator<Item = EntityKey>,
        world: &World,
        assets: &Assets,
        staging: &impl Staging,
    ) -> Self {
        let mut collector = Collector {
            list: Self::default(),
            world,
            assets,
            staging,
            batches: Vec::new(),
            batch_of: FxHashMap::default(),
            last_tint: (Color::WHITE, [1.0; 4]),
        };
        for key in keys.filter(|&key| world[key].in_play() && !world[key].components().is_empty() && staging.shows(key))
        {
            let components =
                world[key].components().iter().filter(|&&it| !world[it].destroyed && world[it].data.is_enabled());
            components.for_each(|&component| collector.add(key, component));
        }
        collector.list.cameras.sort_by(|a, b| a.order.total_cmp(&b.order));
        Self { batches: collector.batches.into_iter().map(Arc::new).collect(), ..collector.list }
    }
}

/// One thing to draw.
struct Item<'a, 'b> {
    shape: &'b Arc<Shape>,
    surface: &'b Arc<Surface>,
    layer: &'a str,
    /// Linear.
    tint: [f32; 4],
    matrix: Affine3A,
    is_mirrored: bool,
}

impl<'a, S: Staging> Collector<'a, S> {
    fn add(&mut self, key: EntityKey, component: ComponentKey) {
        match &self.world[component].data {
            Component::Sprite(it) => self.add_card(
                key,
                &self.assets.picture_card(&it.source, it.faces_camera),
                it.height,
                it.tint,
                &it.layer,
            ),
            Component::Label3D(it) => self.add_card(
                key,
                &self.assets.text_card(&it.text, &it.font, it.faces_camera),
                it.size,
                it.color,
                &it.layer,
            ),
            Component::Particles(fields) => {
                let card = self.assets.picture_card(&fields.image, true);
                for it in self
                    .staging
                    .emission(component)
                    .or(self.world.emissions.get(component))
                    .iter()
                    .flat_map(|it| it.particles(fields))
                {
                    let matrix = Affine3A::from_scale_rotation_translation(
                        (card.size * it.size).extend(1.0),
                        Quat::IDENTITY,
                        it.position,
                    );
                    self.place(
                        key,
                        Item {
                            shape: Card::shape(),
                            surface: &card.surface,
                            layer: &fields.layer,
                            tint: it.color.into(),
                            matrix,
                            is_mirrored: false,
                        },
                    );
                }
            }
            Component::Mesh(Mesh { shape, color, material, layer, .. }) => match self.surface_of(material) {
                Some(surface) => self.add_primitive(key, *shape, &surface, layer, Color::WHITE),
                None => self.add_primitive(key, *shape, Surface::plain(color.0[3] < 1.0), layer, *color),
            },
            Component::Model(model) if !model.source.is_empty() && self.assets.model(&model.source).is_missing => {
                self.add_primitive(key, Primitive::Cube, Surface::placeholder(), &model.layer, Color::WHITE);
            }
            Component::ModelPart(part) if !part.source.is_empty() => self.add_part(key, part),
            Component::Light(light) => {
                let (_, rotation, position) = pose_of(self.staging.matrix(key));
                self.list.lamps.push(Lamp { light: light.clone(), position, direction: rotation * Vec3::NEG_Z });
            }
            Component::Camera(camera) => {
                let view = View::new(camera, self.staging.matrix(key));
                self.list.cameras.push(Eye { view, layers: camera.layers.clone(), order: camera.order });
            }
            Component::Environment(environment) => self.list.environment = environment.clone(),
            _ => {}
        }
    }

    fn linear(&mut self, tint: Color) -> [f32; 4] {
        if self.last_tint.0 != tint {
            self.last_tint = (tint, tint.to_linear().extend(tint.0[3]).into());
        }
        self.last_tint.1
    }

    fn add_card(&mut self, key: EntityKey, card: &Card, size: f64, tint: Color, layer: &'a str) {
        let (matrix, tint) =
            (self.staging.matrix(key) * Affine3A::from_scale((card.size * size as f32).extend(1.0)), self.linear(tint));
        self.place(key, Item { shape: Card::shape(), surface: &card.surface, layer, tint, matrix, is_mirrored: false });
    }

    fn surface_of(&self, material: &str) -> Option<Arc<Surface>> {
        (!material.is_empty()).then(|| self.assets.material(material).surface.clone())
    }

    fn add_primitive(&mut self, key: EntityKey, shape: Primitive, surface: &Arc<Surface>, layer: &'a str, tint: Color) {
        let (matrix, tint) = (self.staging.matrix(key), self.linear(tint));
        self.place(
            key,
            Item {
                shape: shape.shape(),
                surface,
                layer,
                tint,
                matrix,
                is_mirrored: matrix.matrix3.determinant() < 0.0,
            },
        );
    }

    fn add_part(&mut self, key: EntityKey, part: &ModelPart) {
        let (world, file) = (self.world, self.assets.model(&part.source));
        let owner = world
            .lineage(key)
            .find_map(|it| Some((it, world.components_of::<Model>(it).find(|(_, it)| it.source == part.source)?.1)));
        let Some(node) =
            file.node(&part.node).filter(|it| !it.pieces.is_empty() && owner.is_none_or(|(_, model)| model.enabled))
        else {
            return;
        };
        let entities =
            owner.filter(|_| !node.skin.is_empty()).map(|(it, _)| entities_of(world, it, &file)).unwrap_or_default();
        let own = self.staging.matrix(key);
        let joint = |&(node, unbind): &(Option<usize>, Mat4)| {
            node.and_then(|it| *entities.get(it)?).map_or(own.into(), |it| self.staging.matrix(it) * unbind)
        };
        let joints: Vec<Mat4> = node.skin.iter().map(joint).collect();
        let weights = self.staging.weights(key).unwrap_or_else(|| part.weights.iter().map(|&it| it as f32).collect());
        let (layer, tint) = owner.map_or((DEFAULT_LAYER, Color::WHITE), |(_, model)| (&model.layer, model.tint));
        let tint = self.linear(tint);
        let replacement = owner.and_then(|(_, model)| self.surface_of(&model.material));
        for piece in node.pieces.iter() {
            let shape = &piece.deformed(&weights, &joints).map_or_else(|| piece.shape.clone(), Arc::new);
            // Its joints have put a skinned shape in the world already.
            let first_joint = joints.first().filter(|_| piece.is_skinned());
            let is_mirrored = first_joint.map_or(own.matrix3.determinant(), Mat4::determinant) < 0.0;
            let matrix = if first_joint.is_some() { Affine3A::IDENTITY } else { own };
            self.place(
                key,
                Item {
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

    fn place(&mut self, entity: EntityKey, Item { shape, surface, layer, tint, matrix, is_mirrored }: Item<'a, '_>) {
        let (centre, reach) = shape.box_under(&matrix);
        let reach = if surface.faces_camera { Vec3::splat(reach.length()) } else { reach };
        if !(centre + reach).is_finite() {
            return;
        }
        let (list, batches) = (&mut self.list, &mut self.batches);
        let [least, greatest] = list.bounds.unwrap_or([centre; 2]);
        list.bounds = Some([least.min(centre - reach), greatest.max(centre + reach)]);
        let index = *self.batch_of.entry((shape.id, surface.id, layer, is_mirrored)).or_insert_with(|| {
            batches.push(Batch {
                shape: shape.clone(),
                surface: surface.clone(),
                layer: layer.into(),
                is_mirrored,
                placed: Vec::new(),
            });
            batches.len() - 1
        });
        let instance = Instance { matrix: matrix.to_cols_array(), tint };
        batches[index].placed.push(Placed { instance, centre, reach, entity });
    }
}
