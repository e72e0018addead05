use super::compressed::packed_tile;
use super::fbx::{SIGN, SIGN_MATERIALS, flag_with_embedded_picture};
use super::pictures::tile_with;
use super::{DRACO, ETC1S, assets, every_picture, halves};
use crate::runtime::pictures::night;
use crate::support::{Folder, Ran, assert_has};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::files::pack;
use image::ImageFormat;
use std::path::Path;

const PLAYER: &str = env!("CARGO_BIN_EXE_cuelight-player");

/// A model and a sprite in each format, and a ball that rolls off the flag's pole as it rises.
fn gallery() -> Folder {
    let models = [
        ("flag.fbx", flag_with_embedded_picture().into_bytes()),
        ("sign.obj", SIGN.into()),
        ("draco.glb", DRACO.into()),
        ("meshopt.glb", packed_tile().glb()),
        ("webp.glb", tile_with("EXT_texture_webp", &halves(ImageFormat::WebP)).glb()),
        ("ktx2.glb", tile_with("KHR_texture_basisu", ETC1S).glb()),
    ];
    let mut entities = String::from("(components: [Light()]),");
    for (index, ((model, _), (picture, _))) in models.iter().zip(every_picture()).enumerate() {
        let x = index as f32 * 0.6 - 1.5;
        let animator = if index == 0 { "Animator()" } else { "" };
        entities += &format!(
            "(position: ({x}, 0, 0), scale: (0.4, 0.4, 0.4), components: [Model(source: {model:?}), Collider(shape: Mesh), {animator}]),
            (position: ({x}, -1, 0), components: [Sprite(source: {picture:?}, height: 0.25)]),"
        );
    }
    entities += "(position: (-0.8, 1.5, 0.1), components: [Collider(), RigidBody()])";
    let folder = night(&entities).with("sign.mtl", SIGN_MATERIALS).with("art/Paint.tga", halves(ImageFormat::Tga));
    for (path, bytes) in models.into_iter().chain(every_picture()) {
        folder.write(path, bytes);
    }
    folder
}

#[test]
fn an_exported_game_plays_replays_and_looks_as_its_project_does() {
    let folder = gallery();
    folder.cuelight("run game --headless --frames 40 --record run.cuerec --screenshot project.png").succeeds();
    let exported = folder.cuelight("export game --out out");
    assert_eq!(exported.err, "");
    let game = folder.beside(exported.succeeds().trim());
    let replayed = Ran::of(&mut folder.command(&game, "--headless --replay run.cuerec --screenshot game.png"));
    assert_eq!((replayed.status, &*replayed.err), (0, ""));
    let [project, exported] = ["project.png", "game.png"].map(|name| image::open(folder.beside(name)).unwrap());
    assert!(project == exported);
    let green = project.to_rgb8().pixels().filter(|it| it[1] > 200 && it[0] < 60).count();
    assert!(green > 500, "{green}");

    let packed = Assets::new(pack::read(&game).unwrap().unwrap());
    assert!(packed.picture("p.exr").is_hdr());
    assert!(packed.picture("p.exr").floats() == assets(&folder).picture("p.exr").floats());

    // Only the file that has changed is blamed, and none for having been converted.
    folder.replace("scenes/main.ron", "-0.8, 1.5", "-0.8, 2.5");
    folder.cuelight("export game --out out").succeeds();
    let drifted = Ran::of(&mut folder.command(&game, "--headless --replay run.cuerec"));
    drifted.fails_with(&["a change to scenes/main.ron since it was recorded"]);
}

#[test]
fn the_player_has_none_of_the_decoders_and_says_what_to_do() {
    let ran = Ran::of(&mut gallery().command(Path::new(PLAYER), "game --headless --frames 1"));
    for path in ["flag.fbx", "sign.obj", "draco.glb", "meshopt.glb", "p.webp", "p.TGA", "p.hdr", "p.exr", "uastc.ktx2"]
    {
        let line = ran.err.lines().find(|line| line.contains(path)).unwrap_or(path);
        assert_has(line, "only once Export has converted it; export the game, or use `cuelight run`");
    }
    let [player, editor] = [PLAYER, env!("CARGO_BIN_EXE_cuelight")].map(|path| std::fs::read(path).unwrap());
    // Each is in a message or a table of one decoder.
    for text in ["Kaydara FBX Binary", "non-deep rgb channels", "Invalid WebP signature", "Radiance HDR signature"] {
        let holds = |program: &[u8]| memchr::memmem::find(program, text.as_bytes()).is_some();
        assert_eq!((holds(&player), holds(&editor)), (false, true), "{text}");
    }
}

#[test]
fn export_stops_at_a_damaged_file_that_a_scene_uses_and_warns_of_any_other() {
    let folder = Folder::with_scene("").with("m.fbx", "Kaydara FBX Binary  \0\x1a\0");
    let exported = folder.cuelight("export game --out out");
    assert_has(&exported.err, "no game can use this");
    exported.succeeds();
    folder.replace("scenes/main.ron", "[\n", r#"[(components: [Model(source: "m.fbx")])"#);
    folder.cuelight("export game --out out").fails_with(&["m.fbx: this model is shown as a pink cube"]);
}
