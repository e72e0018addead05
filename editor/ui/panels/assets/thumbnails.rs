//! Small pictures of models, prefabs, materials and textures. They are prepared in the background, one at a time.

use crate::base::tasks::{Progress, Task};
use crate::ui::kit::theme;
use crate::ui::kit::viewport::{RenderParams, SharedRenderer, Viewport};
use crate::workspace::Workspace;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::base::math::euler_to_quat;
use cuelight_runtime::components::{Camera, Component, EntityProps, Environment, Mesh, Primitive};
use cuelight_runtime::draw::{DrawList, View};
use cuelight_runtime::glam::{Affine3A, Vec3};
use cuelight_runtime::scene::{Blueprint, Library};
use cuelight_runtime::schema::AssetKind;
use cuelight_runtime::world::World;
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

/// What the task makes of a file.
enum Prepared {
    Image(ColorImage),
    Preview(Box<Preview>),
}

enum Thumbnail {
    Image(TextureHandle),
    Preview(Box<Preview>, Box<Viewport>),
}

#[derive(Default)]
struct Entry {
    /// The project's revision when a thumbnail was last asked for. A task that fails waits for the next revision.
    requested: u64,
    /// The thumbnail, and the revision that it shows. One that is out of date stays until its successor is ready.
    shown: Option<(Thumbnail, u64)>,
}

#[derive(Default)]
pub(super) struct Thumbnails {
    cache: FxHashMap<ProjectPath, Entry>,
}

struct MakeThumbnail {
    assets: Assets,
    path: ProjectPath,
}

impl Task for MakeThumbnail {
    /// A file that cannot be shown gives `None`.
    type Output = (ProjectPath, Option<Prepared>);

    fn label(&self) -> String {
        format!("Making the thumbnail of {}", self.path)
    }

    fn run(self, _: &Progress) -> Self::Output {
        let prepared = prepare(&self.assets, &self.path);
        (self.path, prepared)
    }
}

fn add_entity(world: &mut World, component: Component) {
    let key = world.create(world.scene, None, &EntityProps::default());
    world.attach(key, None, component, None);
}

fn prepare(assets: &Assets, path: &str) -> Option<Prepared> {
    let mut world = World::default();
    let top = world.scene;
    match AssetKind::of(path)? {
        AssetKind::Picture => {
            let small = assets.image(path).ok()?.reduced(160);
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
    Some(Prepared::Preview(Box::new(preview_of(world, assets)?)))
}

/// Lights a world evenly against a plain backdrop, and looks at it from above and to one side.
fn preview_of(mut world: World, assets: &Assets) -> Option<Preview> {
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
    let mut list = DrawList::collect(&world, assets, &world);
    list.use_studio_lights();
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
        path: &ProjectPath,
    ) -> bool {
        self.collect_finished(ui.ctx(), work);
        let is_current = self.cache.get(path).is_some_and(|entry| entry.requested == work.index().revision());
        if !is_current && !work.tasks().is_running::<MakeThumbnail>() {
            self.start(work, path);
        }
        let Some(Entry { shown: Some((thumbnail, revision)), .. }) = self.cache.get_mut(path) else { return false };
        match thumbnail {
            Thumbnail::Image(texture) => {
                let size = texture.size_vec2() * (rect.size() / texture.size_vec2()).min_elem();
                egui::Image::new(&*texture).paint_at(ui, Rect::from_center_size(rect.center(), size));
            }
            Thumbnail::Preview(preview, viewport) => {
                let msaa = work.project().settings.render.msaa;
                let params = RenderParams { revision: *revision, view: Some(preview.view), grid: false, msaa };
                viewport.show(ui, renderer, rect, &preview.list, params);
            }
        }
        true
    }

    fn start(&mut self, work: &Workspace, path: &ProjectPath) {
        if self.cache.len() > MAX_CACHED {
            self.cache.clear();
        }
        self.cache.entry(path.clone()).or_default().requested = work.index().revision();
        work.tasks().start(MakeThumbnail { assets: work.assets().clone(), path: path.clone() });
    }

    fn collect_finished(&mut self, ctx: &egui::Context, work: &Workspace) {
        let Some((path, prepared)) = work.tasks().take_output::<MakeThumbnail>() else { return };
        let Some(entry) = self.cache.get_mut(&path) else { return };
        let thumbnail = prepared.map(|prepared| match prepared {
            Prepared::Image(image) => Thumbnail::Image(ctx.load_texture(path, image, Default::default())),
            Prepared::Preview(preview) => Thumbnail::Preview(preview, Box::default()),
        });
        entry.shown = thumbnail.map(|thumbnail| (thumbnail, entry.requested));
        ctx.request_repaint();
    }
}
