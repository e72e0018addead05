//! Small pictures of models, prefabs, materials and textures. They are prepared on a thread, one at a time.

use crate::assets::AssetKind;
use crate::job::Job;
use crate::ui::kit::viewport::{RenderParams, SharedRenderer, Viewport};
use crate::ui::kit::{repaint_waker, theme};
use crate::workspace::Workspace;
use cuelight_runtime::art::Art;
use cuelight_runtime::components::{Camera, Component, EntityProps, Environment, Mesh, Primitive};
use cuelight_runtime::format::{Blueprint, Library};
use cuelight_runtime::glam::{Affine3A, Vec3};
use cuelight_runtime::problem::Problem;
use cuelight_runtime::render::{DrawList, View};
use cuelight_runtime::world::{World, euler_to_quat};
use eframe::egui::{self, ColorImage, Rect, TextureHandle, Ui};
use rustc_hash::FxHashMap;

/// A scene whose file is larger than this gets no thumbnail.
const MAX_SCENE_BYTES: u64 = 300_000;
const MAX_CACHED: usize = 400;

/// A small 3D scene, with a view that frames it.
struct Preview {
    list: DrawList,
    view: View,
}

/// What the thread makes of a file.
enum Prepared {
    Image(ColorImage),
    Preview(Box<Preview>),
}

enum Thumbnail {
    Image(TextureHandle),
    Preview(Box<Preview>, Box<Viewport>),
}

/// Something made from a file, which is `None` if the file cannot be shown.
struct Versioned<T> {
    /// The revision of the workspace in which the file was read.
    revision: u64,
    content: Option<T>,
}

#[derive(Default)]
pub(super) struct Thumbnails {
    /// By path. A thumbnail that is out of date stays until its successor is ready.
    cache: FxHashMap<String, Versioned<Thumbnail>>,
    job: Option<Job<(String, Versioned<Prepared>)>>,
}

fn add_entity(world: &mut World, component: Component) {
    let key = world.create(world.scene, None, &EntityProps::default());
    world.attach(key, None, component, None);
}

fn prepare(art: &Art, path: &str) -> Option<Prepared> {
    let mut world = World::default();
    match AssetKind::of(path) {
        AssetKind::Picture => {
            let small = art.image(path).ok()?.reduced(160);
            let size = [small.width() as usize, small.height() as usize];
            return Some(Prepared::Image(ColorImage::from_rgba_unmultiplied(size, &small)));
        }
        AssetKind::Material => {
            let ball = Mesh { shape: Primitive::Sphere, material: path.into(), ..Mesh::default() };
            add_entity(&mut world, Component::Mesh(ball));
        }
        AssetKind::Model => {
            world.instantiate(&Blueprint::of_model(&art.model(path), path), world.scene, false);
        }
        AssetKind::Scene if art.files().size(path)? < MAX_SCENE_BYTES => {
            let blueprint = Library::new(art.clone()).blueprint(path, |error| Problem::error(path, error)).ok()?;
            world.instantiate(&blueprint, world.scene, false);
        }
        _ => return None,
    }
    Some(Prepared::Preview(Box::new(preview_of(world, art)?)))
}

/// Lights a world evenly against a plain backdrop, and looks at it from above and to one side.
fn preview_of(mut world: World, art: &Art) -> Option<Preview> {
    let backdrop = theme::THUMBNAIL_BACKDROP;
    let environment = Environment {
        sky: backdrop,
        horizon: backdrop,
        ground: backdrop,
        ambient: 0.0,
        bloom: 0.0,
        ..Environment::default()
    };
    add_entity(&mut world, Component::Environment(environment));
    let mut list = DrawList::collect(&world, art, &world);
    list.light_from_all_sides();
    let [min, max] = list.bounds?;
    let rotation = euler_to_quat(Vec3::new(-25.0, 30.0, 0.0));
    let distance = f64::from(min.distance(max)) * 1.95;
    let eye = Affine3A::from_rotation_translation(rotation, (min + max) / 2.0 + rotation * Vec3::Z * distance as f32);
    let camera = Camera { fov: 30.0, near: distance / 10.0, far: distance * 2.0, ..Camera::default() };
    Some(Preview { list, view: View::new(&camera, eye) })
}

impl Thumbnails {
    /// Shows a file's thumbnail, and starts making it if needed. Returns whether there was one to show.
    pub fn show(
        &mut self,
        ui: &Ui,
        work: &Workspace,
        renderer: Option<&mut SharedRenderer>,
        rect: Rect,
        path: &str,
    ) -> bool {
        self.collect_finished(ui.ctx());
        if self.job.is_none() && self.cache.get(path).is_none_or(|cached| cached.revision != work.revision) {
            self.start(ui.ctx(), work, path.to_owned());
        }
        let Some(Versioned { revision, content: Some(thumbnail) }) = self.cache.get_mut(path) else { return false };
        match thumbnail {
            Thumbnail::Image(texture) => {
                let size = texture.size_vec2() * (rect.size() / texture.size_vec2()).min_elem();
                egui::Image::new(&*texture).paint_at(ui, Rect::from_center_size(rect.center(), size));
            }
            Thumbnail::Preview(preview, viewport) => {
                let msaa = work.project.settings.render.msaa;
                let params = RenderParams { revision: *revision, view: Some(preview.view), grid: false, msaa };
                viewport.show(ui, renderer, rect, &preview.list, params);
            }
        }
        true
    }

    fn start(&mut self, ctx: &egui::Context, work: &Workspace, path: String) {
        let art = work.art.clone();
        let revision = work.revision;
        self.job = Some(Job::start("Thumbnail", &repaint_waker(ctx), move |_| {
            let content = prepare(&art, &path);
            (path, Versioned { revision, content })
        }));
    }

    fn collect_finished(&mut self, ctx: &egui::Context) {
        let Some((path, Versioned { revision, content })) = Job::finished(&mut self.job) else { return };
        let content = content.map(|prepared| match prepared {
            Prepared::Image(image) => Thumbnail::Image(ctx.load_texture(&path, image, Default::default())),
            Prepared::Preview(preview) => Thumbnail::Preview(preview, Box::default()),
        });
        if self.cache.len() > MAX_CACHED {
            self.cache.clear();
        }
        self.cache.insert(path, Versioned { revision, content });
        ctx.request_repaint();
    }
}
