//! Leaving out what walls hide, and simplifying what is far away. Neither may change the picture much.

use super::lighting::with_render;
use super::pictures::{drawn, with_renderer};
use crate::support::Folder;
use cuelight_runtime::glam::UVec2;
use image::RgbaImage;

const VIEW: &str = "(components: [Camera()]), (rotation: (-30, 20, 0), components: [Light(shadows: false)]),";

/// The picture, and how many triangles it took.
fn draw(folder: Folder, render: &str) -> (RgbaImage, usize) {
    let mut played = with_render(folder, render).start();
    let list = played.frames(1).game.draw_list();
    assert_eq!(played.said(), "");
    with_renderer(|renderer| {
        let mut target = renderer.target(UVec2::splat(128));
        (drawn(renderer, &mut target, &list), renderer.work.triangles)
    })
}

fn differing_pixels(first: &RgbaImage, second: &RgbaImage) -> usize {
    let differs = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| (0..3).any(|it| a[it].abs_diff(b[it]) > 24);
    first.pixels().zip(second.pixels()).filter(differs).count()
}

#[test]
fn only_what_is_solid_and_faces_the_camera_hides_a_mesh() {
    let cases = [
        ("scale: (9, 9, 0.1), components: [Mesh()]", true),
        ("scale: (-9, 9, 0.1), components: [Mesh()]", true),
        ("rotation: (0, 50, 0), scale: (400, 400, 0.1), components: [Mesh()]", true),
        ("rotation: (90, 0, 0), scale: (9, 1, 9), components: [Mesh(shape: Plane)]", true),
        ("rotation: (-90, 0, 0), scale: (9, 1, 9), components: [Mesh(shape: Plane)]", false),
        (r##"scale: (9, 9, 0.1), components: [Mesh(color: "#ffffff80")]"##, false),
        (r#"scale: (9, 9, 0.1), components: [Mesh(material: "cut.material.ron")]"#, false),
        ("scale: (0.1, 9, 0.1), components: [Mesh()]", false),
    ];
    for (wall, hides) in cases {
        let entities = format!("{VIEW} (position: (0, 0, -3), {wall}), (position: (0, 0, -8), components: [Mesh()])");
        let folder = || Folder::with_scene(&entities).with("cut.material.ron", "Material(alpha: Mask(cutoff: 0.5))");
        let (whole, all) = draw(folder(), "");
        let (culled, fewer) = draw(folder(), "occlusion_culling: true");
        assert_eq!((all - fewer, differing_pixels(&whole, &culled)), (if hides { 12 } else { 0 }, 0), "{wall}");
    }
}

#[test]
fn a_random_clutter_looks_the_same_with_far_fewer_triangles() {
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut three = |least: f32, span: f32| [(); 3].map(|()| least + random.f32() * span);
        let mut entities =
            VIEW.replace("Camera()", ["Camera()", "Camera(projection: Orthographic(height: 12))"][seed as usize % 2]);
        for index in 0..400 {
            let [x, y, z] = three(-12.0, 24.0);
            let [pitch, yaw, roll] = three(0.0, 360.0);
            let [width, height, depth] = three(0.2, if index % 8 == 0 { 7.0 } else { 1.0 });
            let [red, green, _] = three(0.0, 255.0).map(|it| it as u8);
            entities += &format!(
                r##"(position: ({x}, {y}, {}), rotation: ({pitch}, {yaw}, {roll}), scale: ({width}, {height}, {depth}),
                components: [Mesh(color: "#{red:02x}{green:02x}80")]),"##,
                z - 11.0
            );
        }
        let (whole, all) = draw(Folder::with_scene(&entities), "msaa: 1");
        let (culled, fewer) = draw(Folder::with_scene(&entities), "msaa: 1, occlusion_culling: true");
        assert!(fewer < all * 9 / 10, "seed {seed}: {fewer} of {all}");
        assert!(differing_pixels(&whole, &culled) <= 4, "seed {seed}");
    }
}

#[test]
fn a_mesh_is_simplified_by_how_large_it_looks() {
    let share_kept = |distance: f32, scale: f32| {
        let ball = format!(
            "{VIEW} (position: (0, 0, -{distance}), scale: ({scale}, {scale}, {scale}), components: [Mesh(shape: Sphere)])"
        );
        let (whole, all) = draw(Folder::with_scene(&ball), "");
        let (simple, fewer) = draw(Folder::with_scene(&ball), "simplify_meshes: true");
        assert!(differing_pixels(&whole, &simple) < 30, "{distance} m away");
        fewer as f32 / all as f32
    };
    assert_eq!([share_kept(0.7, 1.0), share_kept(70.0, 100.0)], [1.0; 2]);
    assert!(share_kept(15.0, 1.0) < 0.3);
}

#[test]
fn a_simplified_mesh_does_not_shade_itself_and_its_shadow_stays_round() {
    let under_a_lamp = "(components: [Camera()]),
        (position: (0, 0, -7), components: [Light(kind: Point, intensity: 1, range: 10)]),
        (position: (0.5, 0, -9), scale: (3, 3, 3), components: [Mesh(shape: Sphere)])";
    let under_a_low_sun = "(position: (0, 18, 0), rotation: (-90, 0, 0), components: [Camera()]),
        (rotation: (-10, 0, 0), components: [Light(intensity: 9)]), (scale: (400, 1, 400), components: [Mesh(shape: Plane)]),
        (position: (0, 17.6, 100), scale: (4, 4, 4), components: [Mesh(shape: Sphere)])";
    for entities in [under_a_lamp, under_a_low_sun] {
        let (whole, _) = draw(Folder::with_scene(entities), "lamp_shadows: 1");
        let (simple, _) = draw(Folder::with_scene(entities), "lamp_shadows: 1, simplify_meshes: true");
        let differing = differing_pixels(&whole, &simple);
        assert!(differing < 8, "{differing} pixels of {entities}");
    }
}

#[test]
fn drawing_depths_first_leaves_the_holes_that_a_shader_cuts() {
    for camera in ["Camera()", "Camera(projection: Orthographic(height: 8))"] {
        let entities = format!(
            r#"(components: [{camera}]), (position: (0, 90, 0), components: [Light(kind: Point)]),
            (position: (2, 0, -4), scale: (3, 3, 3), components: [Mesh(shape: Sphere, material: "a.material.ron")])"#
        );
        let shader = "fn surface(s: Surface) -> Surface { if dot(s.normal, s.to_eye) > 0.8 { discard; } return s; }";
        let folder = || {
            Folder::with_scene(&entities).with("a.material.ron", r#"Material(shader: "a.wgsl")"#).with("a.wgsl", shader)
        };
        let [plain, depths_first] = ["", "lamp_shadows: 1"].map(|render| draw(folder(), render));
        assert_eq!((depths_first.1 / plain.1, differing_pixels(&plain.0, &depths_first.0)), (2, 0), "{camera}");
    }
}
