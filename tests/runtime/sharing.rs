//! What assets cost: equal content is kept once, and nothing is decoded before it is drawn or heard.

use crate::runtime::pictures::{night, picture};
use crate::support::gltf::{Gltf, png};
use crate::support::{Folder, assert_has};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::assets::texture::Image;
use cuelight_runtime::backend::gpu::{Gpu, Renderer};
use cuelight_runtime::glam::UVec2;
use serde_json::json;
use std::sync::Arc;

/// Pictures are shared by all the tests that run at once, so each test has colours of its own.
fn tile_holding(picture: &[u8]) -> Gltf {
    let mut tile = Gltf::tile().with_picture("");
    tile.json["images"] = json!([{"bufferView": tile.view(picture)}]);
    tile
}

fn picture_of(assets: &Assets, path: &str) -> Arc<Image> {
    assets.model(path).node("Tile").unwrap().pieces[0].surface.maps[0].clone().unwrap().image
}

#[test]
fn equal_pictures_and_meshes_are_kept_once_and_only_while_they_are_used() {
    let mut other = tile_holding(&png(&[[71, 2, 4, 255]]));
    other.attribute("COLOR_0", "VEC3", &[0.5; 12]);
    let picture = png(&[[71, 2, 3, 255]]);
    let folder = Folder::with_scene("")
        .with("a.glb", tile_holding(&picture).glb())
        .with("b.glb", Gltf::animated().with_picture("p.png").glb())
        .with("p.png", &picture)
        .with("other.glb", other.glb());
    let assets = Assets::new(folder.project().files.clone());
    let shape_of = |path| assets.model(path).node("Tile").unwrap().pieces[0].shape.clone();
    for (path, is_equal) in [("b.glb", true), ("other.glb", false)] {
        assert_eq!(Arc::ptr_eq(&picture_of(&assets, "a.glb"), &picture_of(&assets, path)), is_equal);
        assert_eq!(Arc::ptr_eq(&shape_of("a.glb"), &shape_of(path)), is_equal);
    }
    let picture = Arc::downgrade(&assets.picture("p.png"));
    drop(assets);
    assert!(picture.upgrade().is_none());
}

#[test]
fn a_run_decodes_no_picture_and_drawing_decodes_only_those_in_view() {
    let folder = night(
        r#"(components: [Model(source: "seen.glb")]), (position: (50, 0, 0), components: [Model(source: "far.glb")]),
        (components: [Sprite(source: "p.png")])"#,
    )
    .with("seen.glb", tile_holding(&png(&[[72, 1, 1, 255]])).glb())
    .with("far.glb", tile_holding(&png(&[[72, 2, 2, 255]])).glb())
    .with("p.png", png(&[[72, 3, 3, 255]]));
    let assets = Assets::new(folder.project().files.clone());
    let pictures = [picture_of(&assets, "seen.glb"), picture_of(&assets, "far.glb"), assets.picture("p.png")];
    folder.start().frames(3).game.draw_list();
    assert_eq!(pictures.each_ref().map(|it| it.has_been_decoded()), [false; 3]);
    picture(&folder, 1);
    assert_eq!(pictures.each_ref().map(|it| it.has_been_decoded()), [true, false, true]);
}

#[test]
fn a_run_reports_a_png_that_is_cut_short_or_changed_but_not_one_that_only_lacks_its_end() {
    let whole = png(&[[73, 1, 1, 255]; 40]);
    let mut changed = whole.clone();
    changed[45] ^= 0xff;
    let played =
        |bytes: &[u8]| Folder::with_scene(r#"(components: [Sprite(source: "p.png")])"#).with("p.png", bytes).start();
    for bytes in [&whole[..48], &changed] {
        assert_has(&played(bytes).complaints(), "p.png: this texture is shown as pink squares");
    }
    assert_eq!(played(&whole[..whole.len() - 4]).complaints(), "");
}

#[test]
fn a_large_picture_can_be_decoded_while_frames_go_on() {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let large = image::RgbaImage::from_pixel(300, 300, image::Rgba([255, 0, 1, 255]));
    large.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    let folder = night(r#"(components: [Model(source: "m.glb")])"#).with("m.glb", tile_holding(bytes.get_ref()).glb());
    let list = folder.start().frames(1).game.draw_list();
    let mut gpu = Gpu::headless().unwrap();
    let (wake, woken) = std::sync::mpsc::channel();
    gpu.decode_in_background(move || _ = wake.send(()));
    let mut renderer = Renderer::new(gpu.clone(), 1);
    let mut target = renderer.target(UVec2::splat(32));
    let mut middle = || {
        renderer.draw(&mut target, &list);
        image::load_from_memory(&target.to_png(&gpu).unwrap()).unwrap().into_rgb8()[(16, 16)].0
    };
    let [red, green, blue] = middle();
    assert!(gpu.awaits_pictures() && red == green && green == blue && red > 100, "{red} {green} {blue}");
    woken.recv().unwrap();
    assert_eq!((gpu.receive_pictures(), gpu.awaits_pictures()), (1, false));
    assert!(matches!(middle(), [230..=255, 0..50, 0..50]));
    gpu.check().unwrap();
}
