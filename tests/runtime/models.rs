//! Reading models, and their nodes in a scene.

use crate::support::gltf::{Gltf, png};
use crate::support::{Folder, MAIN, assert_has, scene};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::assets::shape::bounds_of;

use cuelight_runtime::glam::Vec3;

use crate::runtime::pictures::picture;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::files::Files;
use cuelight_runtime::schema::AssetKind;
use serde_json::json;

const ROBOT: &str = r#"(id: "r", name: "R", components: [Model(id: "m", source: "m.glb")])"#;

fn points(folder: &Folder, path: &str) -> Vec<Vec3> {
    let model = Assets::new(folder.project().files.clone()).model(path);
    assert_eq!(model.problems, [], "{path}");
    model.collision_mesh(None).0
}

#[test]
fn data_may_be_external_embedded_percent_encoded_interleaved_or_sparse() {
    use base64::Engine;
    let tile = Gltf::tile();
    let mut packed = Gltf::tile();
    let folder = Folder::with_scene("")
        .with("m.glb", tile.glb())
        .with("a/b c 三.bin", &tile.data)
        .with("a/m.gltf", tile.text("b%20c%20%E4%B8%89.bin"));
    folder.write(
        "e.gltf",
        tile.text(&format!(
            "data:application/octet-stream;base64,{}",
            base64::prelude::BASE64_STANDARD.encode(&tile.data)
        )),
    );
    let wanted = points(&folder, "m.glb");
    assert_eq!((wanted.len(), wanted[3]), (4, Vec3::new(0.5, 0.5, 0.0)));
    assert!(points(&folder, "a/m.gltf") == wanted && points(&folder, "e.gltf") == wanted);

    let spaced: Vec<f32> = wanted.iter().flat_map(|it| [it.x, it.y, it.z, 9.0]).collect();
    let accessor = packed.floats("VEC4", &spaced);
    let value = packed.floats("VEC3", &[7.0; 3]);
    let index = packed.view(&[2]);
    packed.json["accessors"][accessor]["type"] = "VEC3".into();
    packed.json["bufferViews"][accessor]["byteStride"] = 16.into();
    packed.json["accessors"][accessor]["sparse"] =
        json!({"count": 1, "indices": {"bufferView": index, "componentType": 5121}, "values": {"bufferView": value}});
    packed.primitive()["attributes"]["POSITION"] = accessor.into();
    assert_eq!(
        points(&folder.with("p.glb", packed.glb()), "p.glb"),
        [wanted[0], wanted[1], Vec3::splat(7.0), wanted[3]]
    );
}

#[test]
fn a_bad_model_or_texture_is_one_message_and_the_scene_plays() {
    let edited = |edit: fn(&mut serde_json::Value)| {
        let mut tile = Gltf::tile();
        edit(&mut tile.json);
        tile.glb()
    };
    let mut vast = png(&[[0; 4]]);
    vast[16..24].copy_from_slice(&[0, 15, 0, 0, 0, 15, 0, 0]);
    let checksum = crc32fast::hash(&vast[12..29]);
    vast[29..33].copy_from_slice(&checksum.to_be_bytes());
    let cases = [
        (None, "m.glb: this model is shown as a pink cube: there is no file `m.glb`"),
        (Some(Gltf::tile().glb()[..90].to_vec()), "not as long as its header says"),
        (Some(b"version https://git-lfs.github.com/spec/v1".into()), "git lfs pull"),
        (Some(edited(|it| it["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]))), "EXT_mesh_gpu_instancing"),
        (Some(edited(|it| it["accessors"][0]["count"] = (1u64 << 60).into())), "claims more data"),
        (Some(edited(|it| it["nodes"][0]["children"] = json!([2]))), "two parents"),
        (Some(Gltf::tile().with_picture("gone.png").glb()), "gone.png: this texture is shown as pink squares"),
        (
            Some(Gltf::tile().with_picture("vast.png").glb()),
            "vast.png: this texture is shown as pink squares: Image size exceeds limit",
        ),
    ];
    for (bytes, wanted) in cases {
        let user = r#"(components: [Model(source: "m.glb"), Animator(), Collider(shape: Mesh)], overrides: [(target: ["Arm"], field: "active", value: true)]),"#;
        let is_readable = wanted.contains("texture");
        let folder =
            Folder::with_scene(&user.replace("Animator(),", if is_readable { "" } else { "Animator()," }).repeat(2))
                .with("vast.png", &vast);
        if let Some(bytes) = bytes {
            folder.write("m.glb", bytes);
        }
        let mut played = folder.start();
        assert_eq!(played.frames(2).problems.len(), 1, "{:?}", played.problems);
        assert_has(&played.complaints(), wanted);
        assert!(played.game.draw_list().bounds.is_some());
    }
}

#[test]
fn no_damage_to_a_model_panics() {
    let whole = Gltf::animated().with_picture("t.png").glb();
    let mut refused = 0;
    let folder = Folder::with_scene(r#"(components: [Model(source: "m.glb"), Animator(), Collider(shape: Convex)])"#)
        .with("t.png", png(&[[9; 4]]));
    for seed in 0..300 {
        let mut bytes = whole.clone();
        let mut random = fastrand::Rng::with_seed(seed);
        // Digits are changed to digits, so that most of the files are still JSON.
        for _ in 0..8 {
            let byte = &mut bytes[random.usize(20..whole.len())];
            *byte = if byte.is_ascii_digit() {
                random.u8(b'0'..=b'9')
            } else if byte.is_ascii_graphic() {
                *byte
            } else {
                random.u8(..)
            };
        }
        folder.write("m.glb", bytes);
        let mut played = folder.start();
        played.frames(2).game.draw_list();
        refused += usize::from(!played.problems.is_empty());
    }
    assert!((20..280).contains(&refused), "{refused}");
}

#[test]
fn an_instance_or_a_script_can_swap_the_model() {
    let mut other = Gltf::tile();
    other.json["nodes"][2]["name"] = "Leg".into();
    let overrides = r#"(target: ["r", "Leg"], field: "name", value: "Limb"), (target: [], component: "m", field: "source", value: "o.glb")"#;
    let folder = Folder::luau(
        "local e = Scene.spawn('swapped.ron') same(e:getChild(1).name, 'Limb') same(#e.children, 2)
        e:getComponent('Model').source = 'm.glb' same(e:getChild(1).name, 'Arm') same(#e.children, 2)
        same(#e:clone().children, 2)
        e:getComponent('Model'):destroy() same(#e.children, 0)
        e:addComponent('Model', { source = 'o.glb' }) e:addComponent('Collider', { shape = { kind = 'Mesh' } })
        assert(e:findByPath('Leg/Tile')) near(Physics.raycast(v(0.4, 0, 3), v(0, 0, -1)).distance, 3)",
    );
    folder.write("swapped.ron", scene(&format!(r#"(prefab: "robot.ron", overrides: [{overrides}])"#)));
    folder.with("m.glb", Gltf::tile().glb()).with("o.glb", other.glb()).with("robot.ron", scene(ROBOT)).passes();
}

#[test]
fn skins_and_morph_targets_bend_what_is_drawn() {
    let mut model = Gltf::tile();
    let joints = model.view(&[[0; 4], [0; 4], [1, 0, 0, 0], [1, 0, 0, 0]].concat());
    let lift = model.floats("VEC3", &[0.0, 0.0, 2.0].repeat(4));
    model.primitive()["attributes"]["JOINTS_0"] =
        model.add("accessors", json!({"bufferView": joints, "componentType": 5121, "type": "VEC4", "count": 4})).into();
    model.attribute("WEIGHTS_0", "VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(4));
    model.primitive()["targets"] = json!([{"POSITION": lift}]);
    model.json["nodes"][0]["skin"] = model.add("skins", json!({"joints": [2, 1]})).into();
    model.clip("stretch", 1, "translation", "LINEAR", &[0.0, 0.0, 0.0, 0.0, 4.0, 0.0]);
    model.clip("swell", 0, "weights", "LINEAR", &[0.0, 1.0]);
    for (clip, corner) in [("stretch", Vec3::new(0.5, 2.5, 0.0)), ("swell", Vec3::new(0.5, 0.5, 1.0))] {
        let folder =
            Folder::with_scene(&format!(r#"(components: [Model(source: "m.glb"), Animator(clip: "{clip}")])"#))
                .with("m.glb", model.glb());
        let [least, greatest] = folder.start().frames(30).game.draw_list().bounds.unwrap();
        assert!(greatest.abs_diff_eq(corner, 1e-4) && least.y == -0.5, "{clip}: {least} to {greatest}");
    }
}

#[test]
fn the_samples_models_load_with_their_sizes_and_clips() {
    let folder = Folder::sample("coin-run");
    let assets = Assets::new(folder.project().files.clone());
    let models = models_in(&assets);
    assert!(models.len() >= 4 && models.iter().all(|path| !points(&folder, path).is_empty()), "{models:?}");
    let [least, greatest] = bounds_of(points(&folder, "models/hero.glb")).unwrap();
    assert!(least.y.abs() < 0.01 && (1.0..2.0).contains(&greatest.y), "the hero stands from {least} to {greatest}");
    let clips = Vec::from_iter(assets.model("models/hero.glb").clips.iter().map(|it| it.name.clone()));
    assert_eq!(clips, ["idle", "run", "jump"]);
    assert_moves_on_screen(&folder, "models/hero.glb");
}

fn models_in(assets: &Assets) -> Vec<ProjectPath> {
    assets.files().list().into_iter().filter(|path| AssetKind::of(path) == Some(AssetKind::Model)).collect()
}

#[track_caller]
fn assert_moves_on_screen(folder: &Folder, path: &str) {
    let camera = "(position: (0, 0, 5), components: [Camera()])";
    let model = format!("(rotation: (0, 40, 0), components: [Model(source: {path:?}), Animator()])");
    folder.write(MAIN, scene(&format!("{camera}, {model}")));
    assert!(picture(folder, 1) != picture(folder, 70), "{path} stands still");
}

#[test]
#[ignore = "needs Khronos's and Kenney's sample models, in the folder that CUELIGHT_GLTF_SAMPLES names"]
fn other_peoples_models_load_with_the_sizes_and_clips_that_their_makers_give() {
    let root = std::env::var("CUELIGHT_GLTF_SAMPLES").expect("CUELIGHT_GLTF_SAMPLES names a folder");
    let samples = Files::folder(root.as_ref()).unwrap();
    let folder = Folder::with_scene("");
    for path in samples.list() {
        folder.write(&path, samples.read(&path).unwrap());
    }
    let assets = Assets::new(folder.project().files.clone());
    let models = models_in(&assets);
    assert!(models.len() >= 15 && models.iter().all(|path| !points(&folder, path).is_empty()));
    let [least, greatest] = bounds_of(points(&folder, "kenney/platform.glb")).unwrap();
    assert!((greatest - least).abs_diff_eq(Vec3::new(2.0, 0.55, 2.0), 0.01));
    assert!(
        assets.model("kenney/character.glb").clips.iter().map(|it| &it.name).eq(["static", "idle", "walk", "jump"])
    );
    assert_eq!(assets.model("khronos/InterpolationTest.glb").clips.len(), 9);
    for path in ["khronos/RiggedSimple.glb", "khronos/AnimatedMorphCube.glb", "khronos/AnimatedCube/AnimatedCube.gltf"]
    {
        assert_moves_on_screen(&folder, path);
    }
}
