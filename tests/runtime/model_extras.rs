//! What a glTF file may have besides its meshes: lights, cameras, and materials of the older kind.

use crate::support::gltf::{Gltf, png};
use crate::support::{Folder, scene};
use cuelight_runtime::assets::{Assets, Surface};
use serde_json::{Value, json};
use std::sync::Arc;

/// The arm has a spot light of this many candelas, and the base a camera.
fn lit(candelas: f64) -> Vec<u8> {
    let mut model = Gltf::tile();
    let light = json!({"type": "spot", "color": [1, 0.214, 0], "intensity": candelas, "spot": {"outerConeAngle": 0.5}});
    model.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [light]}});
    model.json["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 1.0, "znear": 0.5}}]);
    model.json["nodes"][2]["extensions"] = json!({"KHR_lights_punctual": {"light": 0}});
    model.json["nodes"][1]["camera"] = 0.into();
    model.glb()
}

#[test]
fn a_script_can_ask_for_a_models_lights_and_cameras_and_give_them_up() {
    let folder = Folder::luau(
        "local e = Scene.create('E') local model = e:addComponent('Model', { source = 'm.glb', cameras = true })
        local arm, camera = e:findByPath('Arm'), e:findByPath('Base'):getComponent('Camera')
        near(camera.fov, math.deg(1)) near(camera.near, 0.5) same(arm:getComponent('Light'), nil)
        model.lights = true
        local light = arm:getComponent('Light')
        same(light.kind, 'Spot') near(light.intensity, 4) near(light.angle, math.deg(1)) near(light.range, 20)
        model.cameras = false
        assert(camera.isDestroyed and not light.isDestroyed)
        model.source = 'blender.glb'
        near(e:findByPath('Arm'):getComponent('Light').intensity, 2)",
    );
    let pi = std::f64::consts::PI;
    folder.with("m.glb", lit(4.0 * pi)).with("blender.glb", lit(2.0 * pi * 683.0)).passes();
}

#[test]
fn an_instance_can_ask_for_a_models_lights_and_change_them() {
    let overrides = r#"(target: ["r", "Arm"], component: "light", field: "intensity", value: 7),
        (target: [], component: "m", field: "lights", value: true)"#;
    Folder::luau(
        "same(Scene.spawn('lamp.ron'):findByPath('Arm'):getComponent('Light'), nil)
        local e = Scene.spawn('lit.ron')
        same(e:findByPath('Arm'):getComponent('Light').intensity, 7) same(e:findByPath('Base'):getComponent('Camera'), nil)
        same(#e:clone():findByPath('Arm'):getComponents('Light'), 1)",
    )
    .with("m.glb", lit(1.0))
    .with("lamp.ron", scene(r#"(id: "r", components: [Model(id: "m", source: "m.glb")])"#))
    .with("lit.ron", scene(&format!(r#"(prefab: "lamp.ron", overrides: [{overrides}])"#)))
    .passes();
}

fn glossy(extension: Value) -> Arc<Surface> {
    let mut model =
        Gltf::tile().with_material(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": extension}}));
    model.json["images"] = json!([{"uri": "diffuse.png"}, {"uri": "specular.png"}]);
    model.json["textures"] = json!([{"source": 0}, {"source": 1}]);
    model.json["extensionsRequired"] = json!(["KHR_materials_pbrSpecularGlossiness"]);
    let folder = Folder::with_scene("")
        .with("m.glb", model.glb())
        .with("diffuse.png", png(&[[200, 0, 0, 255], [0, 0, 0, 128]]))
        .with("specular.png", png(&[[50, 50, 50, 51], [255, 200, 100, 204]]));
    let model = Assets::new(folder.project().files.clone()).model("m.glb");
    assert_eq!(model.problems, []);
    model.node("Tile").unwrap().pieces[0].surface.clone()
}

#[test]
fn specular_and_glossiness_become_paint_and_metal() {
    let paint = glossy(json!({"diffuseFactor": [1, 0, 0, 1], "specularFactor": [0, 0, 0], "glossinessFactor": 0.25}));
    assert_eq!((paint.color.to_array(), paint.metallic, paint.roughness), ([1.0, 0.0, 0.0, 1.0], 0.0, 0.75));
    let gold = glossy(json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.75, 0.25]}));
    assert!(gold.metallic > 0.999 && gold.color.abs_diff_eq([1.0, 0.75, 0.25, 1.0].into(), 1e-3), "{gold:?}");
    let both = glossy(json!({"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}}));
    let pixels = |slot: usize| both.maps[slot].as_ref().unwrap().image.pixels().to_vec();
    assert_eq!(pixels(0), [200, 0, 0, 255, 255, 200, 100, 128]);
    assert_eq!(pixels(2), [255, 204, 0, 255, 255, 51, 255, 255]);
    assert_eq!((both.metallic, both.roughness), (1.0, 1.0));
}
