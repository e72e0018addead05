//! Skins and morph targets, as the GPU bends them.

use super::pictures::{BLACK, at, drawn, night, picture, picture_of, with_renderer};
use crate::support::gltf::Gltf;
use crate::support::{Folder, script};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::draw::{Gatherer, Presentation};
use cuelight_runtime::glam::{Affine3A, UVec2, Vec3};
use cuelight_runtime::world::{EntityKey, World};
use serde_json::json;
use std::cell::Cell;

/// A tile whose lower edge follows Arm, and whose upper edge follows Base by three quarters. In one second, `stretch`
/// lifts Base by 4, and `slide` morphs the whole tile by 2 along X.
pub fn figure() -> Gltf {
    let mut model = Gltf::tile().with_material(json!({"extensions": {"KHR_materials_unlit": {}}}));
    let joints = model.view(&[[0; 4], [0; 4], [0, 0, 1, 0], [0, 0, 1, 0]].concat());
    model.primitive()["attributes"]["JOINTS_0"] =
        model.add("accessors", json!({"bufferView": joints, "componentType": 5121, "type": "VEC4", "count": 4})).into();
    let weights = [[1.0, 0.0, 0.0, 0.0].repeat(2), [0.25, 0.0, 0.75, 0.0].repeat(2)].concat();
    model.attribute("WEIGHTS_0", "VEC4", &weights);
    let targets = [[0.0, 9.0, 0.0], [2.0, 0.0, 0.0]].map(|it| json!({"POSITION": model.floats("VEC3", &it.repeat(4))}));
    model.primitive()["targets"] = json!(targets);
    model.json["nodes"][0]["skin"] = model.add("skins", json!({"joints": [2, 1]})).into();
    model.clip("stretch", 1, "translation", "LINEAR", &[0.0, 0.0, 0.0, 0.0, 4.0, 0.0]);
    model.clip("slide", 0, "weights", "LINEAR", &[0.0, 0.0, 0.0, 1.0]);
    model
}

fn with_figure(entities: &str) -> Folder {
    night(entities).with("m.glb", figure().glb())
}

#[test]
fn each_figure_is_drawn_and_picked_in_its_own_pose_even_when_mirrored() {
    let folder = with_figure(
        r#"(position: (-1.2, -1, 0), components: [Model(source: "m.glb"), Animator(clip: "stretch")]),
        (position: (0, 1, 0), components: [Model(source: "m.glb"), Animator(clip: "slide")]),
        (position: (1.2, -1, 0), scale: (-1, 1, 1), components: [Model(source: "m.glb"), Animator(clip: "slide")])"#,
    );
    let list = folder.start().frames(30).game.draw_list();
    let picture = picture_of(&list);
    let covered = [(-1.2, -1.4), (-1.2, 0.9), (0.6, 1.0), (1.4, 1.0), (-0.2, -1.0), (0.6, -1.0)];
    let bare = [(-1.2, -1.6), (-1.2, 1.1), (0.4, 1.0), (1.6, 1.0), (-0.4, -1.0), (0.8, -1.0)];
    for (places, is_covered) in [(covered, true), (bare, false)] {
        for (x, y) in places {
            let is_picked = list.pick(Vec3::new(x, y, 5.0), Vec3::NEG_Z, |_| true).is_some();
            assert_eq!([at(&picture, x, y) != BLACK, is_picked], [is_covered; 2], "{x}, {y}");
        }
    }
}

#[test]
fn a_figure_casts_the_shadow_of_its_pose() {
    let folder = with_figure(
        r#"(rotation: (0, 45, 0), components: [Light()]), (position: (0, 0, -0.5), scale: (8, 8, 1), components: [Mesh()]),
        (position: (1, -1, 2), components: [Model(source: "m.glb"), Animator(clip: "stretch")])"#,
    );
    let picture = picture(&folder, 30);
    assert_eq!([0.8, 1.2].map(|y| at(&picture, -1.0, y) == BLACK), [true, false]);
}

#[test]
fn a_still_figure_follows_a_joint_that_a_script_moves_and_one_out_of_view_is_not_uploaded() {
    let moves = "function S:onUpdate()
        if Time.frame == 3 then self.entity:findByName('Base').transform:translate(0, 1, 0) end
        if Time.frame == 4 then self.entity.transform:translate(50, 0, 0) end
    end";
    let folder = with_figure(r#"(components: [Model(source: "m.glb"), Script(source: "s.luau")])"#);
    let mut played = folder.with("s.luau", script(moves)).start();
    let frames = with_renderer(|renderer| {
        let mut target = renderer.target(UVec2::splat(128));
        [(); 4].map(|()| {
            let picture = drawn(renderer, &mut target, &played.frames(1).game.draw_list());
            (at(&picture, 0.0, 1.0) != BLACK, renderer.work.table_rows)
        })
    });
    assert_eq!(played.said(), "");
    assert_eq!(frames, [(false, 7), (false, 7), (true, 7), (false, 0)]);
}

#[test]
fn a_figure_that_stands_still_is_not_visited_again() {
    struct Counting<'a>(&'a World, Cell<usize>);
    impl Presentation for Counting<'_> {
        fn matrix(&self, key: EntityKey) -> Affine3A {
            self.1.set(self.1.get() + 1);
            self.0.matrix(key)
        }
    }
    let folder = Folder::with_scene(r#"(components: [Model(source: "m.glb")])"#).with("m.glb", figure().glb());
    let assets = Assets::new(folder.project().files.clone());
    let mut played = folder.start();
    let mut gatherer = Gatherer::default();
    let reads = [(); 2].map(|()| {
        let world = played.frames(1).game.world();
        let counting = Counting(&world, Cell::new(0));
        assert!(gatherer.gather(&world, &assets, &counting).bounds.is_some());
        counting.1.get()
    });
    assert_eq!(reads, [3, 0]);
}
