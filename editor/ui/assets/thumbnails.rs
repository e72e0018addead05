//! Small pictures of models, prefabs, materials and textures. They are prepared on a thread, one at a time.

use crate::assets::AssetKind;
use crate::job::{Job, Wake};
use crate::ui::canvas::{Canvas, Painter, Shot};
use crate::ui::theme;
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

/// A larger scene keeps its icon.
const MAX_SCENE_BYTES: u64 = 300_000;
const MAX_KEPT: usize = 400;

type Staged = (DrawList, View);

enum Prepared {
    Flat(ColorImage),
    Staged(Box<Staged>),
    Nothing,
}

enum Thumbnail {
    Flat(TextureHandle),
    Staged(Box<Staged>, Box<Canvas>),
    Nothing,
}

#[derive(Default)]
pub(super) struct Thumbnails {
    /// Each with the revision of the workspace that it shows. An old one stays until its successor is ready.
    made: FxHashMap<String, (u64, Thumbnail)>,
    job: Option<Job<(String, u64, Prepared)>>,
}

fn prepare(art: &Art, path: &str) -> Option<Prepared> {
    let mut world = World::default();
    let add = |world: &mut World, component| {
        let key = world.create(world.scene, None, &EntityProps::default());
        world.attach(key, None, component, None);
    };
    let blueprint = match AssetKind::of(path) {
        AssetKind::Picture => {
            let small = art.image(path).ok()?.reduced(160);
            return Some(Prepared::Flat(ColorImage::from_rgba_unmultiplied(
                [small.width() as usize, small.height() as usize],
                &small,
            )));
        }
        AssetKind::Material => {
            add(
                &mut world,
                Component::Mesh(Mesh { shape: Primitive::Sphere, material: path.into(), ..Mesh::default() }),
            );
            Blueprint::default().into()
        }
        AssetKind::Model => Blueprint::of_model(&art.model(path), path).into(),
        AssetKind::Scene if art.files().size(path)? < MAX_SCENE_BYTES => {
            Library::new(art.clone()).blueprint(path, |error| Problem::error(path, error)).ok()?
        }
        _ => return None,
    };
    world.instantiate(&blueprint, world.scene, false);
    let backdrop = theme::THUMBNAIL_BACKDROP;
    add(
        &mut world,
        Component::Environment(Environment {
            sky: backdrop,
            horizon: backdrop,
            ground: backdrop,
            ambient: 0.0,
            bloom: 0.0,
            ..Environment::default()
        }),
    );
    let mut list = DrawList::collect(&world, art, &world);
    list.light_from_all_sides();
    let ([least, greatest], rotation) = (list.bounds?, euler_to_quat(Vec3::new(-25.0, 30.0, 0.0)));
    let distance = f64::from(least.distance(greatest)) * 1.95;
    let eye =
        Affine3A::from_rotation_translation(rotation, (least + greatest) / 2.0 + rotation * Vec3::Z * distance as f32);
    Some(Prepared::Staged(Box::new((
        list,
        View::new(&Camera { fov: 30.0, near: distance / 10.0, far: distance * 2.0, ..Camera::default() }, eye),
    ))))
}

impl Thumbnails {
    /// Returns whether there is a picture.
    pub fn show(&mut self, ui: &Ui, work: &Workspace, painter: Option<&mut Painter>, rect: Rect, path: &str) -> bool {
        if let Some((path, revision, prepared)) = Job::finished(&mut self.job) {
            let thumbnail = match prepared {
                Prepared::Flat(image) => Thumbnail::Flat(ui.ctx().load_texture(&path, image, Default::default())),
                Prepared::Staged(staged) => Thumbnail::Staged(staged, Box::default()),
                Prepared::Nothing => Thumbnail::Nothing,
            };
            if self.made.len() > MAX_KEPT {
                self.made.clear();
            }
            self.made.insert(path, (revision, thumbnail));
            ui.ctx().request_repaint();
        }
        if self.job.is_none() && self.made.get(path).is_none_or(|it| it.0 != work.revision) {
            let (art, path, revision, repainter) = (work.art.clone(), path.to_owned(), work.revision, ui.ctx().clone());
            let wake: Wake = std::sync::Arc::new(move || repainter.request_repaint());
            self.job = Some(Job::start("Thumbnail", &wake, move |_| {
                (path.clone(), revision, prepare(&art, &path).unwrap_or(Prepared::Nothing))
            }));
        }
        match self.made.get_mut(path) {
            Some((_, Thumbnail::Flat(texture))) => {
                let size = texture.size_vec2() * (rect.size() / texture.size_vec2()).min_elem();
                egui::Image::new(&*texture).paint_at(ui, Rect::from_center_size(rect.center(), size));
            }
            Some((revision, Thumbnail::Staged(staged, canvas))) => {
                let (list, view) = &**staged;
                canvas.show(
                    ui,
                    painter,
                    rect,
                    list,
                    Shot {
                        revision: *revision,
                        view: Some(*view),
                        grid: false,
                        msaa: work.project.settings.render.msaa,
                    },
                );
            }
            _ => return false,
        }
        true
    }
}
