//! Pictures of models, prefabs, materials and textures, for tiles and for the Inspector.

use crate::ui::kit::theme;
use crate::ui::kit::viewport::{RenderParams, SharedRenderer, Viewport};
use crate::workspace::Workspace;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::math::euler_to_quat;
use cuelight_runtime::components::{Camera, Component, EntityProps, Environment, Mesh, Primitive};
use cuelight_runtime::draw::{DrawList, View};
use cuelight_runtime::glam::{Affine3A, Vec2, Vec3};
use cuelight_runtime::scene::{Blueprint, Library};
use cuelight_runtime::schema::AssetKind;
use cuelight_runtime::world::World;
use eframe::egui::{self, ColorImage, Rect, TextureHandle, Ui};

/// A scene whose file is larger than this gets no preview.
const MAX_SCENE_BYTES: u64 = 300_000;
/// The pitch and the yaw from which a 3D preview is first seen, in degrees.
pub const FIRST_ANGLES: Vec2 = Vec2::new(-25.0, 30.0);

/// What a background task makes of a file.
pub enum Prepared {
    Image(ColorImage),
    Scene(Box<DrawList>),
}

pub enum Preview {
    Image(TextureHandle),
    Scene(Box<DrawList>, Box<Viewport>),
}

fn add_entity(world: &mut World, component: Component) {
    let key = world.create(world.scene, None, &EntityProps::default());
    world.attach(key, None, component, None);
}

/// Gives `None` for a file that cannot be shown. A picture is reduced to at most `side` pixels.
pub fn prepare(assets: &Assets, path: &str, side: u32) -> Option<Prepared> {
    let mut world = World::default();
    let top = world.scene;
    match AssetKind::of(path)? {
        AssetKind::Picture => {
            let small = assets.image(path).ok()?.reduced(side);
            let size = [small.width() as usize, small.height() as usize];
            return Some(Prepared::Image(ColorImage::from_rgba_unmultiplied(size, &small)));
        }
        AssetKind::Material => {
            let ball = Mesh { shape: Primitive::Sphere, material: path.into(), ..Mesh::default() };
            add_entity(&mut world, Component::Mesh(ball));
        }
        AssetKind::Model => {
            Blueprint::of_model(&assets.model(path), path).instantiate(&mut world, top, false);
        }
        AssetKind::Scene if assets.files().size(path)? < MAX_SCENE_BYTES => {
            Library::new(assets.clone()).blueprint(path).ok()?.instantiate(&mut world, top, false);
        }
        _ => return None,
    }
    let list = in_studio(world, assets);
    list.bounds.is_some().then(|| Prepared::Scene(Box::new(list)))
}

/// Lights a world evenly against a plain backdrop.
fn in_studio(mut world: World, assets: &Assets) -> DrawList {
    let backdrop = theme::THUMBNAIL_BACKDROP;
    let environment = Environment {
        sky: backdrop,
        horizon: backdrop,
        ground: backdrop,
        ambient: 0.0,
        bloom: 0.0,
        ..Environment::default()
    };
    add_entity(&mut world, Component::Environment(environment.into()));
    let mut list = DrawList::collect(&world, assets, &world);
    list.use_studio_lights();
    list
}

fn view_of([min, max]: [Vec3; 2], angles: Vec2) -> View {
    let rotation = euler_to_quat(angles.extend(0.0));
    let distance = f64::from(min.distance(max)) * 1.95;
    let eye = Affine3A::from_rotation_translation(rotation, (min + max) / 2.0 + rotation * Vec3::Z * distance as f32);
    View::new(&Camera { fov: 30.0, near: distance / 10.0, far: distance * 2.0, ..Camera::default() }, eye)
}

/// Where and how a preview is shown.
pub struct Showing {
    pub rect: Rect,
    pub angles: Vec2,
    /// Differs whenever the preview does.
    pub revision: u64,
}

impl Preview {
    pub fn new(ctx: &egui::Context, path: &str, prepared: Prepared) -> Self {
        match prepared {
            Prepared::Image(image) => Self::Image(ctx.load_texture(path, image, Default::default())),
            Prepared::Scene(list) => Self::Scene(list, Box::default()),
        }
    }

    pub fn show(&mut self, ui: &Ui, work: &Workspace, renderer: Option<&mut SharedRenderer>, showing: Showing) {
        let Showing { rect, angles, revision } = showing;
        match self {
            Self::Image(texture) => {
                let size = texture.size_vec2() * (rect.size() / texture.size_vec2()).min_elem();
                egui::Image::new(&*texture).paint_at(ui, Rect::from_center_size(rect.center(), size));
            }
            Self::Scene(list, viewport) => {
                let view = list.bounds.map(|bounds| view_of(bounds, angles));
                let params = RenderParams { revision, view, grid: false, msaa: work.project().settings.render.msaa };
                viewport.show(ui, renderer, rect, list, params);
            }
        }
    }
}
