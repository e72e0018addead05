use super::View;
use crate::animation::entities_of;
use crate::art::{Art, Card, Shape, Surface};
use crate::components::{Component, DEFAULT_LAYER, Environment, Light, Mesh, Model, ModelPart, Primitive};
use crate::particles::Emission;
use crate::schema::Color;
use crate::world::{ComponentKey, EntityKey, World, pose_of};
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Instance {
    /// Three axes and the origin.
    pub matrix: [f32; 12],
    /// Linear.
    pub tint: [f32; 4],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    pub instance: Instance,
    /// Of a box around it in the world.
    pub centre: Vec3,
    pub reach: Vec3,
    entity: EntityKey,
}

/// What can be drawn with one call.
#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub shape: Arc<Shape>,
    pub surface: Arc<Surface>,
    pub layer: String,
    /// Its triangles are wound the other way.
    pub is_mirrored: bool,
    pub placed: Vec<Placed>,
}

#[derive(Clone, Debug)]
pub(super) struct Lamp {
    pub light: Light,
    pub position: Vec3,
    pub direction: Vec3,
}

#[derive(Clone, Debug)]
pub struct Eye {
    pub view: View,
    /// With none, it sees all.
    pub layers: Vec<String>,
    order: f64,
}

/// What a scene looks like at one moment.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    pub(super) batches: Vec<Batch>,
    pub(super) lamps: Vec<Lamp>,
    pub(super) environment: Environment,
    /// The least and greatest corners of a box around every mesh.
    pub bounds: Option<[Vec3; 2]>,
    /// In the order of drawing.
    pub cameras: Vec<Eye>,
    pub ui: Vec<crate::ui::Quad>,
    /// Of the window, in the units of `ui`.
    pub(super) ui_size: Vec2,
}

/// Where things are drawn, which need not be where the world has them.
pub trait Staging {
    fn matrix(&self, key: EntityKey) -> Affine3A;

    fn shows(&self, _: EntityKey) -> bool {
        true
    }

    /// Particles to use in place of the world's own.
    fn emission(&self, _: ComponentKey) -> Option<&Emission> {
        None
    }

    /// Morph weights to use in place of the entity's own.
    fn weights(&self, _: EntityKey) -> Option<Vec<f32>> {
        None
    }
}

impl Staging for World {
    fn matrix(&self, key: EntityKey) -> Affine3A {
        self.matrix(key)
    }
}

struct Collector<'a, S> {
    list: DrawList,
    world: &'a World,
    art: &'a Art,
    staging: &'a S,
    batches: FxHashMap<(u64, u64, &'a str, bool), usize>,
    /// Neighbours often share a colour, and converting it is dear.
    last_tint: (Color, [f32; 4]),
}

impl DrawList {
    pub fn collect(world: &World, art: &Art, staging: &impl Staging) -> Self {
        let mut collector = Collector {
            list: Self::default(),
            world,
            art,
            staging,
            batches: FxHashMap::default(),
            last_tint: (Color::WHITE, [1.0; 4]),
        };
        for key in
            world.all().filter(|&key| world[key].in_play() && !world[key].components().is_empty() && staging.shows(key))
        {
            let components =
                world[key].components().iter().filter(|&&it| !world[it].destroyed && world[it].data.is_enabled());
            components.for_each(|&component| collector.add(key, component));
        }
        collector.list.cameras.sort_by(|a, b| a.order.total_cmp(&b.order));
        collector.list
    }

    pub fn with_ui(self, screen: &crate::ui::Screen, state: &crate::ui::State) -> Self {
        Self { ui: screen.paint(state), ui_size: screen.whole.size, ..self }
    }

    /// Adds a sun if there is no light, as in a prefab by itself.
    pub fn light_if_dark(&mut self) {
        let sun = || Lamp {
            light: Light::default(),
            position: Vec3::ZERO,
            direction: Vec3::new(-0.2, -0.8, -0.55).normalize(),
        };
        self.lamps.extend(self.lamps.is_empty().then(sun));
    }

    /// Replaces the scene's lights with a studio's.
    pub fn light_from_all_sides(&mut self) {
        let lamp = |(direction, intensity): ([f32; 3], f64)| Lamp {
            light: Light { intensity, shadows: false, ..Light::default() },
            position: Vec3::ZERO,
            direction: Vec3::from(direction).normalize(),
        };
        self.lamps = [([0.3, -0.8, -0.6], 0.9), ([-1.0, -0.1, -0.5], 0.45), ([0.4, 0.8, -0.3], 0.25)].map(lamp).into();
    }

    /// The nearest mesh along a ray, and how far away it is.
    pub fn pick(&self, origin: Vec3, direction: Vec3, may_hit: impl Fn(EntityKey) -> bool) -> Option<(EntityKey, f32)> {
        let all = self.batches.iter().flat_map(|batch| batch.placed.iter().map(move |placed| (&batch.shape, placed)));
        let near = all.filter(|(_, it)| {
            (it.centre - origin).cross(direction).length() <= it.reach.length() + 1e-3 && may_hit(it.entity)
        });
        let hits = near.filter_map(|(shape, placed)| {
            let inverse =
                Some(Affine3A::from_cols_array(&placed.instance.matrix).inverse()).filter(Affine3A::is_finite)?;
            Some((placed.entity, shape.cast(inverse.transform_point3(origin), inverse.transform_vector3(direction))?))
        });
        hits.min_by(|a, b| a.1.total_cmp(&b.1))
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
            Component::Sprite(it) => {
                self.add_card(key, &self.art.picture_card(&it.source, it.faces_camera), it.height, it.tint, &it.layer)
            }
            Component::Label3D(it) => self.add_card(
                key,
                &self.art.text_card(&it.text, &it.font, it.faces_camera),
                it.size,
                it.color,
                &it.layer,
            ),
            Component::Particles(fields) => {
                let card = self.art.picture_card(&fields.image, true);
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
            Component::Model(model) if !model.source.is_empty() && self.art.model(&model.source).is_missing => {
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
        (!material.is_empty()).then(|| self.art.material(material).surface.clone())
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
        let (world, file) = (self.world, self.art.model(&part.source));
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
        let list = &mut self.list;
        let [least, greatest] = list.bounds.unwrap_or([centre; 2]);
        list.bounds = Some([least.min(centre - reach), greatest.max(centre + reach)]);
        let index = *self.batches.entry((shape.id, surface.id, layer, is_mirrored)).or_insert_with(|| {
            list.batches.push(Batch {
                shape: shape.clone(),
                surface: surface.clone(),
                layer: layer.into(),
                is_mirrored,
                placed: Vec::new(),
            });
            list.batches.len() - 1
        });
        let instance = Instance { matrix: matrix.to_cols_array(), tint };
        list.batches[index].placed.push(Placed { instance, centre, reach, entity });
    }
}
