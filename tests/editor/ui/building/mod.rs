//! Building levels in the Scene view, with a small kit whose cells are 4 m.

mod arranging;
mod blockout;
mod handles;
mod painting;
mod placing;
mod room;
mod viewing;

use super::*;
use crate::support::gltf::Gltf;
use crate::support::scene;
use cuelight_runtime::components::ComponentType;
use cuelight_runtime::glam::vec3;
use eframe::egui::{MouseWheelSource, MouseWheelUnit, TouchPhase, vec2};

/// The floor is bumpy, as real ones are.
const FLOOR_TOP: f32 = 0.0328;

fn with_kit(entities: &str) -> Folder {
    let model = |boxes: &[[[f32; 3]; 2]]| Gltf::boxes(&[("Part", boxes)]).glb();
    let doorway = [
        [[-2.0, 0.0, -0.5], [-1.0, 4.0, 0.5]],
        [[1.0, 0.0, -0.5], [2.0, 4.0, 0.5]],
        [[-1.0, 3.0, -0.5], [1.0, 4.0, 0.5]],
    ];
    let lamp = r#"(id: "lamp", name: "Lamp", rotation: (0, 30, 0), scale: (2, 2, 2), components: [Mesh(id: "m")])"#;
    Folder::with_scene(entities)
        .with("kit/floor.glb", model(&[[[-2.0, -0.1, -2.0], [2.0, FLOOR_TOP, 2.0]]]))
        .with("kit/grate.glb", model(&[[[-2.0, -1.0, -2.0], [2.0, 0.05, 2.0]]]))
        .with("kit/wall.glb", model(&[[[-2.0, 0.0, -0.5], [2.0, 4.0, 0.5]]]))
        .with("kit/doorway.glb", model(&doorway))
        .with("kit/torch.glb", model(&[[[-0.25, -0.4, 0.0], [0.25, 0.7, 0.6]]]))
        .with("kit/barrel.glb", model(&[[[-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]]]))
        .with("kit/crate.glb", model(&[[[-0.6, 0.0, -0.6], [0.6, 1.2, 0.6]]]))
        .with("other/slab.glb", model(&[[[0.0, -0.1, -3.0], [3.0, 0.0, 0.0]]]))
        .with("other/fence.glb", model(&[[[-0.1, 0.0, 0.0], [0.1, 1.0, 3.0]]]))
        .with("lamp.ron", scene(lamp))
}

fn piece(name: &str, model: &str, position: &str) -> String {
    format!(r#"(name: "{name}", position: {position}, components: [Model(source: "kit/{model}.glb")]),"#)
}

fn ground(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

impl App {
    /// Turns the wheel over the Scene view until it shows so many times as much.
    fn zoom_out(&mut self, factor: f32) {
        self.send(Event::PointerMoved(self.rect(Role::Canvas, "Scene view").center()));
        self.send(Event::MouseWheel {
            unit: MouseWheelUnit::Point,
            delta: vec2(0.0, factor.ln() / -0.003),
            phase: TouchPhase::Move,
            source: MouseWheelSource::Unknown,
            modifiers: Modifiers::NONE,
        });
        for _ in 0..8 {
            self.step();
        }
    }

    fn select_asset(&mut self, path: &str) {
        let tile = self.asset(path);
        self.click_at(tile, PointerButton::Primary);
    }

    fn click_point(&mut self, point: Vec3) {
        self.click_at(self.on_screen(point), PointerButton::Primary);
    }

    fn point_at(&mut self, point: Vec3) {
        self.send(Event::PointerMoved(self.on_screen(point)));
        self.step();
    }

    fn drag_between(&mut self, from: Vec3, to: Vec3) {
        self.drag(self.on_screen(from), self.on_screen(to));
    }

    /// Drags a dot by as far as one point of the world appears from another.
    #[track_caller]
    fn pull(&mut self, handle: &str, from: Vec3, to: Vec3) {
        let label = format!("{handle} handle");
        let dots = self.nodes(None).filter(|node| text_of(node) == label).map(|node| node.rect().center());
        let near = self.on_screen(from);
        let dot = dots.min_by(|a, b| a.distance(near).total_cmp(&b.distance(near)));
        let dot = dot.unwrap_or_else(|| panic!("no {label} among {:?}", self.texts(Role::Image)));
        self.drag(dot, dot + (self.on_screen(to) - near));
    }

    /// The top-level entities whose names begin so.
    fn all_named(&self, stem: &str) -> Vec<EntityProps> {
        let world = self.work().world();
        world.top_level().map(|key| world.props(key)).filter(|props| props.name.starts_with(stem)).collect()
    }

    /// The X, the Z and the degrees about Y of each of those, in order.
    fn layout_of(&self, stem: &str) -> Vec<[f32; 3]> {
        let place = |it: &EntityProps| [it.position.x, it.position.z, it.rotation.y.rem_euclid(360.0) + 0.0];
        let mut places: Vec<[f32; 3]> = self.all_named(stem).iter().map(place).collect();
        places.sort_by(|a, b| a.partial_cmp(b).unwrap());
        places
    }

    fn components<T: ComponentType + Clone>(&self, path: &str) -> Vec<T> {
        let world = self.work().world();
        let key = world.find_path(path).unwrap_or_else(|| panic!("no {path} in {:?}", self.paths()));
        world.components_of::<T>(key).map(|(_, it)| it.clone()).collect()
    }

    fn select_all_of(&mut self, names: &[&str]) {
        self.select(names[0]);
        self.holding(CTRL, |app| {
            for name in &names[1..] {
                app.select(name);
            }
        });
    }
}
