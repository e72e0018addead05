//! Custom shaders, their parameters, and entities' own values for a material.

use super::lighting::with_render;
use super::pictures::{BLACK, GREEN, NIGHT, RED, at, drawn, night, picture, picture_of, shows, with_renderer};
use crate::support::{Folder, assert_has, script};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::glam::UVec2;

const GLOW: &str = r##"// The light that it gives off.
parameter glow = "#f00";
parameter amount = 1, range(0, 1); parameter is_on = true;
/* parameter hidden = 1; */ parameter shift = (0, 0, 0);

fn vertex(original: Vertex) -> Vertex {
    var v = original;
    v.position += parameters.shift;
    return v;
}

fn surface(original: Surface) -> Surface {
    var s = original;
    s.emission = parameters.glow.rgb * parameters.amount * f32(parameters.is_on);
    return s;
}
"##;

fn shaded(entities: &str, shader: &str) -> Folder {
    night(entities).with("a.material.ron", r#"Material(shader: "a.wgsl", cull_margin: 9)"#).with("a.wgsl", shader)
}

fn cube(x: f32, y: f32, more: &str) -> String {
    format!(r#"(position: ({x}, {y}, 0), components: [Mesh(material: "a.material.ron", {more})]),"#)
}

#[test]
fn a_parameter_comes_from_the_entity_or_else_the_material_or_else_the_shader() {
    let entities = [
        cube(-1.4, 1.0, ""),
        cube(0.0, 1.0, r##"parameters: {"glow": "#0f0"}"##),
        cube(1.4, 1.0, r#"parameters: {"is_on": false}"#),
        cube(-1.4, -1.0, "").replace("a.material", "b.material"),
        cube(7.0, -1.0, r#"parameters: {"shift": (-7, 0, 0)}"#),
    ];
    let folder = shaded(&entities.concat(), GLOW)
        .with("b.material.ron", r##"Material(shader: "a.wgsl", parameters: {"glow": "#0f0"})"##);
    shows(&folder, &[(-1.4, 1.0, RED), (0.0, 1.0, GREEN), (1.4, 1.0, BLACK), (-1.4, -1.0, GREEN), (0.0, -1.0, RED)]);
    let declared = Assets::new(folder.project().files.clone()).parameters_of_shader("a.wgsl").of_shader;
    assert_eq!((declared.len(), &*declared[0].tooltip), (4, "The light that it gives off."));
}

#[test]
fn scripts_tweens_and_clips_set_parameters_and_a_materials_fields() {
    let entities = r##"(position: (-1.4, 0, 0), components: [Mesh(material: "a.material.ron"), Script(source: "s.luau")]),
        (name: "Plain", components: [Mesh(material: "plain.material.ron")]),
        (position: (1.4, 0, 0), components: [Mesh(material: "a.material.ron", parameters: {"glow": "#00f"}), Animator(clip_files: ["c.clip.ron"])]),
        (position: (0, 1.4, 0), components: [Mesh(material: "plain.material.ron")])"##;
    let code = "function S:onStart()
        local mesh = self.entity:getComponent('Mesh')
        Tween.to(mesh, { parameters = { amount = 0 } }, 1)
        Tween.to(mesh, { parameters = { glow = '#0f0' } }, 0.1)
        local plain = Scene.findByName('Plain'):getComponent('Mesh')
        plain:setParameter('emissionStrength', 1)
    end";
    let clip = r##"Clip(tracks: [(component: "Mesh", field: "parameters.glow", keys: [(value: "#f00"), (time: 1, value: "#0f0")])])"##;
    let folder = shaded(entities, GLOW)
        .with("plain.material.ron", r##"Material(emission: "#f00", emission_strength: 0)"##)
        .with("s.luau", script(code))
        .with("c.clip.ron", clip);
    let mut played = folder.start();
    let picture = picture_of(&played.frames(30).game.draw_list());
    assert_eq!(played.said(), "");
    assert_eq!([at(&picture, 0.0, 0.0), at(&picture, 0.0, 1.4)], [RED, BLACK]);
    let colors = [at(&picture, -1.4, 0.0), at(&picture, 1.4, 0.0)];
    assert!(matches!(colors, [[0, 184..=192, 0], [120..=190, 120..=190, 0]]), "{colors:?}");
}

#[test]
fn an_entity_has_its_own_alpha_glass_and_lighting_and_others_keep_the_materials() {
    let entities = [
        cube(-1.4, 1.0, ""),
        cube(0.0, 1.0, r#"parameters: {"unlit": false}"#),
        cube(1.4, 1.0, r#"parameters: {"alpha": Mask(cutoff: 0.9)}"#),
        cube(-1.4, -1.0, r#"parameters: {"alpha": Mask(cutoff: 0.1)}"#),
        cube(0.0, -1.0, r##"parameters: {"unlit": false, "color": "#fff", "transmission": 1, "roughness": 0}"##),
        cube(1.4, -1.0, r#"), Script(source: "s.luau""#),
        r#"(position: (0, 0, -2), scale: (9, 9, 1), components: [Mesh(material: "wall.material.ron")])"#.into(),
    ];
    let code = "function S:onStart()
        local mesh = self.entity:getComponent('Mesh')
        mesh:setParameter('alpha', 'Blend')
        mesh.parameters = mesh.parameters
        print(mesh:getParameter('doubleSided'), mesh:getParameter('alpha').kind)
        Tween.to(mesh, { parameters = { color = '#ff000000' } }, 0.1)
    end";
    let folder = night(&entities.concat())
        .with("a.material.ron", r##"Material(color: "#ff000080", unlit: true)"##)
        .with("wall.material.ron", r##"Material(color: "#0f0", unlit: true)"##)
        .with("s.luau", script(code));
    let mut played = folder.start();
    let picture = picture_of(&played.frames(30).game.draw_list());
    assert_has(&played.said(), "false\tBlend");
    assert_eq!([-1.4, 0.0, 1.4].map(|x| at(&picture, x, 1.0)), [RED, BLACK, GREEN]);
    let lower = [-1.4, 0.0, 1.4].map(|x| at(&picture, x, -1.0));
    assert!(matches!(lower, [RED, [0..=40, 230..=255, 0..=40], GREEN]), "{lower:?}");
}

#[test]
fn a_script_is_told_what_is_wrong_with_a_parameter() {
    let body = "local mesh = Scene.create('E'):addComponent('Mesh', { material = 'a.material.ron' })
        same(mesh:getParameter('amount'), 1) near(mesh:getParameter('roughness'), 0.25)
        mesh:setParameter('amount', 0.5) same(mesh.parameters.amount, 0.5)
        mesh:setParameter('glow', '#00f') mesh.parameters = mesh.parameters same(mesh:getParameter('glow').b, 1)
        mesh:setParameter('amount', nil) same(mesh:getParameter('amount'), 1)
        fails('did you mean `amount`', function() mesh:setParameter('amont', 1) end)
        fails('did you mean `amount`', function() mesh.parameters = { amont = 1 } end)
        fails('must be from 0 to 1', function() mesh:setParameter('amount', 2) end)
        fails('setParameter', function() Tween.to(mesh, { parameters = { isOn = false } }, 1) end)";
    let material = r#"Material(shader: "a.wgsl", roughness: 0.25)"#;
    Folder::luau(body).with("a.material.ron", material).with("a.wgsl", GLOW).passes();
}

#[test]
fn a_shader_gets_shadows_and_fog_and_its_own_shadow_follows_what_it_cuts_in_time() {
    let shader = "fn surface(s: Surface) -> Surface { if s.local.y > 0.0 && game_time() > 0.04 { discard; } return s; }
        fn light(s: Surface, l: Light) -> vec3f { return vec3f(0.0, 0.5 * l.shadow * sign(l.color.r), 0.0); }";
    let entities = r#"(position: (1, 0, 2), components: [Light(kind: Point)]),
        (position: (0, 0, -0.6), scale: (8, 8, 1), components: [Mesh(material: "b.material.ron")]),
        (position: (0, 0, 1), scale: (0.4, 1, 0.01), components: [Mesh(material: "a.material.ron")])"#;
    let folder = |air: &str| {
        with_render(shaded(&[air, entities].concat(), shader), "lamp_shadows: 1")
            .with("b.material.ron", r#"Material(shader: "b.wgsl")"#)
            .with("b.wgsl", shader.lines().nth(1).unwrap())
    };
    let mut played = folder("").start();
    let frames = with_renderer(|renderer| {
        let mut target = renderer.target(UVec2::splat(128));
        [1, 3].map(|count| {
            let picture = drawn(renderer, &mut target, &played.frames(count).game.draw_list());
            [0.5, -0.5].map(|y| at(&picture, -1.1, y))
        })
    });
    assert_eq!(frames, [[BLACK, BLACK], [[0, 188, 0], BLACK]]);
    let foggy = picture(&folder(r##"(components: [Environment(ambient: 0, fog: 0.5, fog_color: "#008")]),"##), 1);
    assert!(matches!(at(&foggy, 1.5, 0.0), [0, 0..40, 130..=255]));
}

#[test]
fn screen_effects_run_in_order_and_read_depth() {
    let entities = format!(
        r#"{NIGHT}(position: (0, 0, 9), components: [Camera(), ScreenEffect(shader: "near.wgsl", parameters: {{"limit": 7.6}}),
            ScreenEffect(shader: "flip.wgsl"), ScreenEffect(shader: "flip.wgsl", enabled: false)]),
        (position: (-2, 0, 1), components: [Mesh()]), (position: (2, 0, 0.8), components: [Mesh()])"#
    );
    let near = "parameter limit = 0;
        fn effect(p: Pixel) -> vec3f { return p.color + vec3f(f32(scene_depth(p.screen) < parameters.limit), 0.0, 0.0); }";
    let flip = "fn effect(p: Pixel) -> vec3f { return scene_color(vec2f(1.0 - p.screen.x, p.screen.y), 0.0).grb; }";
    let folder = Folder::with_scene(&entities).with("near.wgsl", near).with("flip.wgsl", flip);
    shows(&folder, &[(0.9, 0.0, GREEN), (-0.9, 0.0, BLACK), (0.0, 0.0, BLACK)]);
}

#[test]
fn check_gives_the_line_of_each_kind_of_fault() {
    let faults = [
        ("parameters.amount *", "parameters.amont *", 14, "amont"),
        ("v.position += parameters.shift;", "v.position += ;", 8, "expected"),
        ("v.position += parameters.shift;", "v.position = v.uv;", 8, "type"),
        ("v.position += parameters.shift;", "discard;", 6, "stage"),
        (
            "fn surface(original: Surface) -> Surface {\n    var s = original;",
            "fn surface() -> Surface {\n var s: Surface;",
            12,
            "write this as",
        ),
        ("amount = 1,", "amount = 2,", 3, "from 0 to 1"),
        ("amount = 1,", "amount: f32,", 3, "write a parameter as"),
        ("is_on = true", "glow = true", 3, "already a parameter"),
        ("parameter is_on = true", "parameter is_on = true; parameter loop = 1", 3, "rename the parameter"),
        ("fn vertex", "@group(0) @binding(9) var<uniform> own: f32; fn vertex", 6, "the engine declares"),
        ("fn vertex", "fn effect(p: Pixel) -> vec3f { return p.color; } fn vertex", 12, "write one of them"),
    ];
    for (right, wrong, line, words) in faults {
        for text in
            [GLOW.replace(right, wrong), format!("\u{feff}{}", GLOW.replace(right, wrong).replace('\n', "\r\n"))]
        {
            let problems = cuelight_runtime::check::check(&shaded(&cube(0.0, 0.0, ""), &text).project());
            let [problem] = &problems[..] else { panic!("{wrong}: {problems:?}") };
            assert!(
                problem.file == "a.wgsl" && problem.line == Some(line) && problem.message.contains(words),
                "{problem}"
            );
        }
    }
    let folder = shaded(&cube(0.0, 0.0, r#"parameters: {"amont": 1}"#), GLOW).with("unused.wgsl", "\nfn surface(");
    folder.cuelight("check game").fails_with(&["unused.wgsl:2", "did you mean `amount`"]);
}

#[test]
fn a_damaged_shader_never_panics() {
    let folder = shaded("", "");
    let assets = Assets::new(folder.project().files.clone());
    let mut random = fastrand::Rng::with_seed(5);
    let mut refused = 0;
    for _ in 0..40 {
        let mut letters: Vec<char> = GLOW.chars().collect();
        letters[random.usize(..GLOW.len())] = random.choice("(){};\"/*é@=,. ".chars().collect::<Vec<_>>()).unwrap();
        letters.truncate(random.usize(GLOW.len() / 2..GLOW.len() * 2));
        folder.write("a.wgsl", String::from_iter(letters));
        assets.invalidate("a.wgsl");
        refused += usize::from(assets.shader("a.wgsl").problem.is_some());
    }
    assert!((20..40).contains(&refused), "{refused}");
}

#[test]
fn a_file_may_use_the_engines_own_names() {
    let names = "const PI = 3.0; const frame = 1.0; fn noise(x: f32) -> f32 { return x; } fn unit() {} var<private> material: f32;";
    shows(&shaded(&cube(0.0, 0.0, ""), &[names, GLOW].concat()), &[(0.0, 0.0, RED)]);
}

#[test]
fn a_saved_shader_is_taken_up_and_a_broken_one_leaves_the_last_good_one_running() {
    let folder = shaded(&cube(0.0, 0.0, ""), GLOW);
    let played = folder.start();
    let live = Assets::new(folder.project().files.clone());
    played.game.draw_with(live.clone());
    let green = GLOW.replace("#f00", "#0f0");
    for (text, color, is_broken) in [("fn", RED, true), (&green, GREEN, false), ("", GREEN, true)] {
        folder.write("a.wgsl", text);
        live.invalidate("a.wgsl");
        assert_eq!(at(&picture_of(&played.game.draw_list()), 0.0, 0.0), color);
        assert_eq!(live.material("a.material.ron").problems.len(), usize::from(is_broken));
    }
    let mut never_good = folder.start();
    assert_has(&never_good.complaints(), "a.wgsl:1");
    let [red, green, blue] = at(&picture_of(&never_good.game.draw_list()), 0.05, 0.05);
    assert!(red > 100 && red == blue && green < 50);
}
