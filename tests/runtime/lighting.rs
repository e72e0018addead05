//! Lamps and their shadows, the sky's light, glass, tone curves and quality presets, pixel by pixel.

use super::pictures::{BLACK, CAMERA, GREEN, NIGHT, RED, at, drawn, night, picture, shows, with_renderer};
use crate::support::gltf::{Gltf, png};
use crate::support::{Folder, luau, script};
use cuelight_runtime::backend::gpu::{Gpu, Renderer};
use cuelight_runtime::glam::UVec2;
use eframe::wgpu;
use image::RgbaImage;
use serde_json::json;

const FLOOR: &str = "(position: (0, 0, -0.5), scale: (8, 8, 1), components: [Mesh()]),";

pub fn with_render(folder: Folder, render: &str) -> Folder {
    folder.with("project.ron", format!("Project(window: (width: 128, height: 128), render: ({render}))"))
}

fn under(environment: &str, entities: &str) -> Folder {
    night(&format!("(components: [Environment(bloom: 0, {environment})]), {entities}"))
}

/// A sky that is white all round.
fn overcast(more: &str, entities: &str) -> Folder {
    under(&format!(r##"sky: "#fff", horizon: "#fff", ground: "#fff", {more}"##), entities)
}

fn level(picture: &RgbaImage, x: f32, y: f32) -> u8 {
    at(picture, x, y)[1]
}

#[test]
fn a_wall_between_a_lamp_and_a_floor_leaves_it_dark() {
    for light in ["kind: Point", "kind: Spot, angle: 110", "kind: Spot, angle: 170"] {
        let levels = |render, wall, more| {
            let entities = format!(
                "{FLOOR}(position: (0, 0, 1.5), components: [Light({light}, intensity: 3, {more})]),
                (position: (0.5, 0, 0.5), scale: (0.1, 4, 1), components: [Mesh({wall})])"
            );
            let picture = picture(&with_render(night(&entities), render), 1);
            [-1.0, 0.2, 1.0].map(|x| level(&picture, x, 0.1))
        };
        let open = levels("", "", "");
        assert!(open[2] > 100, "{open:?}");
        assert_eq!(levels("lamp_shadows: 1", "", ""), [open[0], open[1], 0], "{light}");
        assert_eq!(levels("lamp_shadows: 1", "casts_shadows: false", ""), open);
        assert_eq!(levels("lamp_shadows: 1", "", "shadows: false"), open);
    }
}

#[test]
fn a_point_light_casts_its_shadows_the_right_way_in_all_six_directions() {
    for turn in ["0, 0, 0", "0, 90, 0", "0, 180, 0", "0, 270, 0", "90, 0, 0", "270, 0, 0", "40, 50, 60"] {
        let entities = format!(
            "{NIGHT}(rotation: ({turn}), children: [{CAMERA}{FLOOR}
            (position: (0, 0, 2), components: [Light(kind: Point, intensity: 4)]),
            (position: (0.5, 0.25, 1), scale: (0.3, 0.3, 0.01), components: [Mesh()])])"
        );
        let picture = picture(&with_render(Folder::with_scene(&entities), "lamp_shadows: 1"), 1);
        let levels = [(1.0, 0.5), (-1.0, 0.5), (1.0, -0.5), (-0.5, -1.0)].map(|(x, y)| level(&picture, x, y));
        assert!(levels[0] == 0 && levels[1..].iter().all(|&it| it > 120), "{turn}: {levels:?}");
    }
}

#[test]
fn the_brighter_lamp_gets_the_one_shadow() {
    for (red, blue) in [(4, 2), (2, 4)] {
        let entities = format!(
            r##"{FLOOR}(position: (0, 0, 1), scale: (0.1, 4, 2), components: [Mesh()]),
            (position: (-1, 0, 1), components: [Light(kind: Point, color: "#f00", intensity: {red}e-1)]),
            (position: (1, 0, 1), components: [Light(kind: Point, color: "#00f", intensity: {blue}e-1)])"##
        );
        let picture = picture(&with_render(night(&entities), "lamp_shadows: 1"), 1);
        assert_eq!([at(&picture, 0.5, 0.0)[0] == 0, at(&picture, -0.5, 0.0)[2] == 0], [red > blue, blue > red]);
    }
}

#[test]
fn a_lamps_map_is_drawn_again_only_when_something_in_it_changes() {
    let entities = format!(
        r#"{FLOOR}(position: (0, 0, 2), components: [Light(kind: Point, intensity: 4)]),
        (position: (0.5, 0, 1), scale: (0.3, 0.3, 0.01), components: [Mesh(), Script(source: "s.luau")])"#
    );
    let moves = "function S:onUpdate() if Time.frame == 3 then self.entity.transform:translate(-1, 0, 0) end end";
    let mut played = with_render(night(&entities), "lamp_shadows: 1").with("s.luau", script(moves)).start();
    let frames = with_renderer(|renderer| {
        let mut target = renderer.target(UVec2::splat(128));
        [(); 4].map(|()| {
            let picture = drawn(renderer, &mut target, &played.frames(1).game.draw_list());
            (renderer.work.lamp_maps, level(&picture, 1.0, 0.0) == 0, level(&picture, -1.0, 0.0) == 0)
        })
    });
    assert_eq!(played.said(), "");
    assert_eq!(frames, [(6, true, false), (0, true, false), (1, false, true), (0, false, true)]);
}

#[test]
fn each_of_four_hundred_lamps_lights_its_own_patch() {
    let places = || (0..400).map(|index| [index % 20, index / 20].map(|it| it as f32 * 0.1875 - 1.796875));
    let lamp = |[x, y]: [f32; 2]| {
        format!("(position: ({x}, {y}, 0.1), components: [Light(kind: Point, intensity: 0.02, range: 0.13)]),")
    };
    let picture = picture(&night(&(FLOOR.to_owned() + &places().map(lamp).collect::<String>())), 1);
    let alone = super::pictures::picture(&night(&(FLOOR.to_owned() + &lamp([0.078125; 2]))), 1);
    let wanted = level(&alone, 0.078125, 0.078125);
    assert!(wanted > 100);
    for [x, y] in places() {
        assert!(level(&picture, x, y).abs_diff(wanted) <= 2 && level(&picture, x + 0.09, y + 0.09) == 0, "{x}, {y}");
    }
}

#[test]
fn tone_curves_contrast_and_saturation_change_the_picture() {
    let entities = r##"(position: (-1, 0, 0), components: [Mesh(color: "#000", emission: "#767676")]),
        (position: (1, 0, 0), components: [Mesh(color: "#000", emission: "#f00", emission_strength: 4)])"##;
    let colors = |environment: &str| {
        let picture = picture(&under(&format!("ambient: 0, {environment}"), entities), 1);
        (level(&picture, -1.0, 0.0), at(&picture, 1.0, 0.0))
    };
    // Middle grey, by each curve's formula.
    for (curve, grey) in [("Classic", 118), ("Neutral", 105), ("AgX", 128), ("ACES", 120)] {
        let (found, [red, green, _]) = colors(&format!("tone_curve: {curve}"));
        assert!(found.abs_diff(grey) <= 2 && red > 230 && (30..200).contains(&green), "{curve}: {found} {red} {green}");
    }
    let (grey, [red, green, blue]) = colors("saturation: 0");
    assert!(grey == 118 && red == green && green == blue);
    let [plain, stark] = ["exposure: 0.25", "exposure: 0.25, contrast: 2"].map(|it| colors(it).0);
    assert!(plain.abs_diff(60) <= 1 && stark.abs_diff(28) <= 1, "{plain} {stark}");
}

#[test]
fn ambient_occlusion_darkens_the_floor_beside_a_box_and_nowhere_else() {
    let entities = format!("{FLOOR}(position: (0, 0, 0.2), scale: (1, 1, 0.4), components: [Mesh()])");
    let levels = |environment, render| {
        let picture = picture(&with_render(overcast(environment, &entities), render), 1);
        [0.0, 0.6, 1.8].map(|x| level(&picture, x, 0.0))
    };
    let plain = levels("", "");
    let [top, beside, away] = levels("ambient_occlusion: 1", "");
    assert!(top == plain[0] && away == plain[2] && beside < plain[1] - 20, "{top} {beside} {away} from {plain:?}");
    assert_eq!(levels("ambient_occlusion: 1", "quality: Low"), plain);
}

/// Red to the left of -Z, and green to the right.
fn panorama() -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let color = |x, _| image::Rgba(if x < 32 { [255, 0, 0, 255] } else { [0, 255, 0, 255] });
    RgbaImage::from_fn(64, 32, color).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn a_picture_of_the_sky_is_seen_lights_the_scene_and_is_reflected() {
    let entities = r##"(position: (0, 1, 0), scale: (2, 2, 2), components: [Mesh(shape: Sphere, color: "#fff")]),
        (position: (0, -1, 0), scale: (2, 2, 2), components: [Mesh(shape: Sphere, color: "#fff", parameters: {"metallic": 1, "roughness": 0})])"##;
    let sky = |turn| {
        under(&format!(r#"sky_picture: "sky.png", ambient: 1, sky_rotation: {turn}"#), entities)
            .with("sky.png", panorama())
    };
    shows(&sky(0), &[(-1.8, 0.0, RED), (1.8, 0.0, GREEN), (-0.5, -1.0, RED), (0.5, -1.0, GREEN)]);
    shows(&sky(180), &[(-1.8, 0.0, GREEN), (-0.5, -1.0, GREEN)]);
    shows(&sky(90), &[(-1.0, 1.9, GREEN), (1.0, 1.9, GREEN)]);
    // A surface that is turned 30 degrees from the border gets three quarters of its light from one side.
    let [red, green, blue] = at(&picture(&sky(0), 1), -0.5, 1.0);
    assert!(red.abs_diff(228) < 8 && green.abs_diff(137) < 10 && blue < 20, "{red} {green} {blue}");
}

#[test]
fn an_hdr_sky_keeps_what_is_brighter_than_white() {
    cuelight::project::formats::install();
    let mut bytes = Vec::new();
    image::codecs::hdr::HdrEncoder::new(&mut bytes).encode(&[image::Rgb([0.0, 8.0, 0.0]); 8], 4, 2).unwrap();
    let entities = r##"(components: [Mesh(color: "#fff", parameters: {"metallic": 1})])"##;
    let folder = under(r#"sky_picture: "sky.hdr", sky_brightness: 0.125, ambient: 1"#, entities).with("sky.hdr", bytes);
    shows(&folder, &[(0.0, 0.0, GREEN), (1.5, 0.0, GREEN)]);
}

#[test]
fn an_interior_keeps_the_sky_out_but_not_off_its_own_roof() {
    let room = |z: f32| {
        format!(
            r##"{FLOOR}(position: (1, 0, {z}), rotation: (0, 0, 90), components: [Interior(size: (9, 2, 2), color: "#f00", fade: 0.2)])"##
        )
    };
    let inside = picture(&overcast("", &room(1.0)), 1);
    let open = at(&inside, -1.0, 0.0);
    assert!(open[1] > 150 && matches!(at(&inside, 1.0, 1.5), [30..=70, 0, 0]), "{:?}", at(&inside, 1.0, 1.5));
    assert_eq!(at(&picture(&overcast("", &room(-1.0)), 1), 1.0, 0.0), open);
}

const STRIPE: &str =
    r##"(position: (0, 0, -2), scale: (0.5, 4, 1), components: [Mesh(color: "#000", emission: "#bbb")]),"##;

#[test]
fn glass_tints_bends_and_blurs_what_is_behind_it() {
    let through = |material: &str, turn: u32| {
        let pane = format!(
            r#"(rotation: (0, {turn}, 0), scale: (5, 2, 0.01), components: [Mesh(material: "g.material.ron")])"#
        );
        let material = format!("Material(transmission: 1, {material})");
        let picture = picture(&night(&[STRIPE, &pane].concat()).with("g.material.ron", material), 1);
        [0.0, 0.35, 0.6].map(|x| at(&picture, x, 0.0))
    };
    assert_eq!(through(r##"roughness: 0, color: "#f00""##, 0), [[184, 0, 0], BLACK, BLACK]);
    let [middle, _, aside] = through("roughness: 0, thickness: 2", 45);
    assert!(middle == BLACK && aside[0] > 170, "{middle:?} {aside:?}");
    let [middle, near, _] = through("roughness: 1", 0);
    assert!(middle[0] < 180 && near[0] > 60, "{middle:?} {near:?}");
}

#[test]
fn a_models_glass_is_drawn_as_glass_only_if_the_project_asks() {
    let glass = json!({"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0},
        "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}});
    for (render, color) in [("", BLACK), ("model_glass: true", [184; 3])] {
        let folder = night(&[STRIPE, r#"(components: [Model(source: "m.glb")])"#].concat());
        let folder = folder.with("m.glb", Gltf::tile().with_material(glass.clone()).glb());
        shows(&with_render(folder, render), &[(0.0, 0.0, color)]);
    }
}

#[test]
fn nearest_keeps_pixels_sharp_in_materials_sprites_and_the_ui() {
    for component in [
        r#"Mesh(material: "a.material.ron")"#,
        r#"Sprite(source: "t.png", height: 0.5, filter: FILTER)"#,
        r#"Image(source: "t.png", filter: FILTER), Rect(width: 32, height: 32)"#,
    ] {
        let [smooth, nearest] = ["Smooth", "Nearest"].map(|filter| {
            let folder = night(&format!("(components: [{}])", component.replace("FILTER", filter)))
                .with("a.material.ron", format!(r#"Material(color_map: "t.png", unlit: true, filter: {filter})"#))
                .with("t.png", png(&[[0, 0, 0, 255], [0, 200, 0, 255]]));
            let picture = picture(&folder, 1);
            [-0.05, 0.05].map(|x| level(&picture, x, 0.0))
        });
        assert!(nearest == [0, 200] && smooth[0] > 50, "{component}: {smooth:?} {nearest:?}");
    }
}

#[test]
fn anisotropy_keeps_stripes_that_are_seen_at_a_slant() {
    let mut stripes = std::io::Cursor::new(Vec::new());
    let color = |x, _| image::Rgba(if x / 8 % 2 == 0 { [0, 0, 0, 255] } else { [200, 200, 200, 255] });
    RgbaImage::from_fn(128, 128, color).write_to(&mut stripes, image::ImageFormat::Png).unwrap();
    let [blurred, sharp] = [1, 16].map(|anisotropy| {
        let folder = night(r#"(scale: (4, 0.2, 1), components: [Mesh(material: "a.material.ron")])"#)
            .with("a.material.ron", r#"Material(color_map: "t.png", unlit: true)"#)
            .with("t.png", stripes.get_ref());
        let picture = picture(&with_render(folder, &format!("anisotropy: {anisotropy}")), 1);
        level(&picture, 0.125, 0.0).abs_diff(level(&picture, 0.375, 0.0))
    });
    assert!(blurred < 20 && sharp > 120, "{blurred} {sharp}");
}

#[test]
fn a_script_switches_the_quality_while_the_game_is_drawn() {
    luau(
        "same(Window.quality, 'High') Window.quality = 'Medium' same(Window.quality, 'Medium')
        fails('did you mean `Low`', function() Window.quality = 'low' end)",
    );
    let entities = r##"(rotation: (0, 0, 20), components: [Mesh(emission: "#fff"), Script(source: "s.luau")])"##;
    let switches = "function S:onUpdate() Window.quality = if Time.frame == 2 then 'Low' else 'High' end";
    let mut played = night(entities).with("s.luau", script(switches)).start();
    let has_smooth_edges = with_renderer(|renderer| {
        let mut target = renderer.target(UVec2::splat(128));
        [(); 3].map(|()| {
            let picture = drawn(renderer, &mut target, &played.frames(1).game.draw_list());
            picture.pixels().any(|pixel| (1..220).contains(&pixel[0]))
        })
    });
    assert_eq!(has_smooth_edges, [true, false, true]);
}

#[test]
fn every_effect_is_drawn_the_same_by_a_device_with_only_webgl2s_limits() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let (_, adapter) = Gpu::open(&instance, None).unwrap();
    let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
    let request = adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() });
    let (device, queue) = pollster::block_on(request).unwrap();
    let mut renderer = Renderer::new(Gpu::new(device, queue), 4);

    let lamps = String::from_iter(
        (0..40).map(|x| format!("(position: ({x}e-1, 2, 0), components: [Light(kind: Point, intensity: 0.1)]),")),
    );
    let more = format!(
        r#"entities: [{lamps} (position: (0, 2, 0), components: [Interior(), Model(source: "m.glb"), Animator()]),"#
    );
    let folder = Folder::sample("showroom").with("m.glb", super::skins::figure().glb()).with("sky.png", panorama());
    folder.replace("scenes/main.ron", "entities: [", &more);
    folder.replace("scenes/main.ron", "Environment(", r#"Environment(sky_picture: "sky.png","#);
    let mut played = with_render(folder, "lamp_shadows: 16, anisotropy: 16").start();
    let list = played.frames(5).game.draw_list();
    assert_eq!(played.said(), "");
    let mut target = renderer.target(UVec2::splat(128));
    let limited = drawn(&mut renderer, &mut target, &list);
    assert!(renderer.work.lamp_maps == 96 && limited == super::pictures::picture_of(&list));
    assert!(limited.pixels().filter(|pixel| pixel[0] > 20).count() > 8000);
}
