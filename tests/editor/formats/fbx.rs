use super::{FLAG, assert_outlasts_damage, assets, complaint, halves, sound_model};
use crate::support::gltf::png;
use crate::support::{Folder, MAIN, assert_has, scene};
use base64::Engine;
use cuelight::base::tasks::{Progress, Task};
use cuelight::project::import::Import;
use cuelight_runtime::assets::material::Alpha;
use cuelight_runtime::assets::{ModelFile, Surface};
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::glam::{Vec2, Vec3};
use image::ImageFormat;
use std::sync::Arc;

pub const SIGN: &str = "mtllib old name.mtl\no Board\nv -1 0 0\nv 1 0 0\nv 1 1 0\nv -1 1 0\nv 0 2 0\n\
    vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl Paint\nf 1/1 2/2 3/3 4/4\nusemtl Glass\nf -2 -3 -1\n";
pub const SIGN_MATERIALS: &str =
    "newmtl Paint\nKd 0.8 0.8 0.8\nmap_Kd C:\\Art\\paint.tga\nnewmtl Glass\nKd 0 0.5 1\nNs 250\nd 0.25\n";

pub fn flag_with_embedded_picture() -> String {
    let content = base64::prelude::BASE64_STANDARD.encode(halves(ImageFormat::Tga));
    FLAG.replace("; Content", &format!("Content: , \"{content}\""))
}

fn surfaces(model: &ModelFile) -> Vec<Arc<Surface>> {
    model.nodes.iter().flat_map(|node| node.pieces.iter()).map(|piece| piece.surface.clone()).collect()
}

fn picture_width(model: &ModelFile) -> f32 {
    surfaces(model)[0].maps[0].as_ref().unwrap().image.size().x
}

#[test]
fn an_fbx_comes_in_metres_with_y_up_and_with_its_embedded_picture() {
    let model = sound_model(&Folder::with_scene("").with("flag.FBX", flag_with_embedded_picture()), "flag.FBX");
    assert!(model.nodes.iter().all(|node| node.rest.scale == Vec3::ONE));
    assert!(model.node("Pole").unwrap().rest.position.abs_diff_eq(Vec3::Y, 1e-6));
    let (points, triangles) = model.collision_mesh(None);
    let vertices = &model.node("Cloth").unwrap().pieces[0].shape.vertices;
    assert_eq!((points.len(), triangles.len()), (4, 2));
    for (point, vertex) in points.iter().zip(vertices) {
        let Vec2 { x, y } = vertex.uvs[0];
        assert!(point.abs_diff_eq(Vec3::new(x - 0.5, 1.0 - y, 0.0), 1e-6), "{point} at {x}, {y}");
    }
    let [a, b, c] = triangles[0].map(|corner| points[corner as usize]);
    assert!((b - a).cross(c - a).z > 0.99);
    assert_eq!((picture_width(&model), surfaces(&model)[0].color.to_array()), (8.0, [1.0; 4]));
}

#[test]
fn an_fbx_plays_its_takes_on_its_skin_and_its_blend_shapes() {
    let folder = Folder::with_scene("").with("flag.fbx", flag_with_embedded_picture());
    let model = sound_model(&folder, "flag.fbx");
    assert_eq!(Vec::from_iter(model.clips.iter().map(|it| (&*it.name, it.length))), [("Raise", 1.0), ("Swell", 1.0)]);
    for (clip, corner) in [("Raise", Vec3::new(0.5, 2.0, 0.0)), ("Swell", Vec3::new(0.5, 1.0, 1.0))] {
        folder.write(MAIN, scene(&format!(r#"(components: [Model(source: "flag.fbx"), Animator(clip: "{clip}")])"#)));
        let [least, greatest] = folder.start().frames(30).game.draw_list().bounds.unwrap();
        assert!(greatest.abs_diff_eq(corner, 1e-3) && least.y.abs() < 1e-3, "{clip}: {least} to {greatest}");
    }
}

#[test]
fn a_texture_is_found_by_its_name_and_the_nearest_wins() {
    let folder = Folder::with_scene("").with("kit/models/fbx/flag.fbx", FLAG);
    let assets = assets(&folder);
    let missing = assets.model("kit/models/fbx/flag.fbx").problems[0].to_string();
    assert_has(&missing, "there is no file `kit/models/fbx/Paint.tga`");
    let places = ["other/paint.PNG", "kit/Textures/Paint.png", "kit/models/fbx/Paint.tga", "kit/Source/Paint.tga"];
    for (index, path) in places.into_iter().enumerate() {
        folder.write(path, png(&vec![[9; 4]; index + 1]));
        assert_eq!(picture_width(&sound_model(&folder, "kit/models/fbx/flag.fbx")), index as f32 + 1.0, "{path}");
    }
    assets.invalidate("kit/Source/Paint.tga");
    assert_eq!(picture_width(&assets.model("kit/models/fbx/flag.fbx")), 4.0);
}

#[test]
fn an_obj_has_its_materials_however_its_text_is_saved() {
    let utf16 = |text: &str| [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    type Save<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [Save; 5] = [
        &|text| text.into(),
        &|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| [b"# caf\xe9\n", text.as_bytes()].concat(),
        &utf16,
    ];
    for (number, form) in forms.into_iter().enumerate() {
        let folder = Folder::with_scene("")
            .with("sign.obj", form(SIGN))
            .with(if number == 1 { "sign.mtl" } else { "Old Name.mtl" }, form(SIGN_MATERIALS))
            .with("paint.tga", halves(ImageFormat::Tga));
        let model = sound_model(&folder, "sign.obj");
        let (points, triangles) = model.collision_mesh(Some("Board"));
        assert!(triangles.len() == 3 && points.contains(&Vec3::new(0.0, 2.0, 0.0)), "form {number}");
        let glass = &surfaces(&model)[1];
        assert_eq!((glass.color.to_array(), glass.alpha, glass.roughness), ([0.0, 0.5, 1.0, 0.25], Alpha::Blend, 0.5));
        assert_eq!(picture_width(&model), 8.0);
    }
}

#[test]
fn a_file_that_cannot_be_used_says_what_to_do() {
    let chain = (0..200).map(|it| format!("C: \"OO\",{},{}\n", 1001 + it, if it == 0 { 0 } else { 1000 + it }));
    let links = (0..200).map(|it| format!("Model: {}, \"Model::Link\", \"Null\" {{\n}}\n", 1001 + it));
    let deep = FLAG
        .replace("Objects: {\n", &format!("Objects: {{\n{}", String::from_iter(links)))
        .replace("Connections: {\n", &format!("Connections: {{\n{}", String::from_iter(chain)));
    let cases = [
        ("m.blend", "BLENDER-v402", "m.blend: this model is shown as a pink cube: only Blender reads its own files"),
        ("m.blend", "BLENDER-v402", "File > Export > glTF 2.0"),
        ("m.fbx", "Some words, and no more of a model than that.", "it is not an FBX file"),
        ("m.fbx", &FLAG[..1500], "it is damaged"),
        ("m.fbx", &deep, "more than 128 deep"),
        ("m.obj", "Some words.", "it is not an OBJ file"),
        ("m.obj", "v 0 0 0\nf 1 2 3\n", "it is damaged"),
        ("m.obj", SIGN, "it is shown without the materials of `old name.mtl`: there is no file"),
    ];
    for (path, text, wanted) in cases {
        assert_has(&complaint(path, text), wanted);
    }
}

#[test]
fn a_binary_fbx_that_claims_a_vast_array_is_refused() {
    let node = |name: &str, start: usize, count: u32, properties: &[u8], children: &[u8]| {
        let end = (start + 13 + name.len() + properties.len() + children.len()) as u32;
        let lengths = [end, count, properties.len() as u32].map(u32::to_le_bytes);
        [lengths.as_flattened(), &[name.len() as u8], name.as_bytes(), properties, children].concat()
    };
    let array = [&b"d"[..], [900_000_000u32, 1, 2].map(u32::to_le_bytes).as_flattened(), b"\x78\x9c"].concat();
    let vertices = node("Vertices", 68, 1, &array, &[]);
    let objects = node("Objects", 27, 0, &[], &node("Geometry", 47, 0, &[], &vertices));
    let file = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &7400u32.to_le_bytes(), &objects, &[0; 200]].concat();
    assert_has(&complaint("m.fbx", file), "claims more data than a model may have");
}

#[test]
fn no_damage_to_an_fbx_or_an_obj_panics() {
    assert_outlasts_damage("m.fbx", flag_with_embedded_picture().as_bytes(), Folder::with_scene(""));
    assert_outlasts_damage("m.obj", SIGN.as_bytes(), Folder::with_scene("").with("m.mtl", SIGN_MATERIALS));
}

#[test]
fn importing_brings_the_materials_and_the_textures_along() {
    let kit = Folder::empty()
        .with("obj/sign.obj", SIGN)
        .with("obj/old name.mtl", SIGN_MATERIALS)
        .with("fbx/flag.fbx", FLAG)
        .with("textures/paint.tga", halves(ImageFormat::Tga));
    for name in ["obj/sign.obj", "fbx/flag.fbx"] {
        let folder = Folder::with_scene("");
        let root = folder.root().canonicalize().unwrap();
        let import = Import { root, sources: vec![kit.root().join(name)], folder: ProjectPath::default() };
        let imported = import.run(&Progress::default());
        assert_eq!(imported.problems, [], "{name}");
        assert_eq!(picture_width(&sound_model(&folder, &imported.paths[0])), 8.0);
        assert!(folder.has("models/paint.tga"));
    }
}
