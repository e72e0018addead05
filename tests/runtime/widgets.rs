//! The game's UI, in a window of 1280 by 720 unless a test resizes it.

use crate::runtime::pictures::{night, picture, shows};
use crate::support::gltf::png;
use crate::support::{DT, Folder, Played, assert_has, press, script};
use cuelight_runtime::engine::FrameInput;
use cuelight_runtime::glam::Vec2;
use cuelight_runtime::systems::input::Event;

const LISTEN: &str = "function S:onAwake()
    for _, kind in { 'Button', 'Checkbox', 'Slider', 'Dropdown', 'TextEntry', 'Scroll' } do
        local control = self.entity:getComponent(kind)
        local function hear(signal, mark) signal:connect(self, function(value) print(self.entity.name .. mark .. tostring(value or '')) end) end
        if control then hear(if kind == 'Button' then control.clicked else control.changed, ' ') end
        if control and kind == 'TextEntry' then hear(control.submitted, '! ') end
    end
end";

/// Controls of 200 by 40 in a column at the top left, with no gaps.
fn menu(controls: &[(&str, &str)]) -> Folder {
    let one = |(name, control): &(&str, &str)| {
        format!(
            r#"(name: "{name}", components: [{control}, Rect(width: 200, height: 40), Script(source: "listen.luau")]),"#
        )
    };
    let children: String = controls.iter().map(one).collect();
    Folder::with_scene(&format!(
        r#"(name: "Menu", components: [Layout(gap: 0), Rect(horizontal: Left, vertical: Top)], children: [{children}])"#
    ))
    .with("listen.luau", script(LISTEN))
}

impl Played {
    fn click(&mut self, x: f32, y: f32) -> &mut Self {
        self.send(&[Event::Pointer(Vec2::new(x, y)), press("MouseLeft", true), press("MouseLeft", false)])
    }

    fn keys(&mut self, names: &str) -> &mut Self {
        self.send(&names.split(' ').flat_map(|name| [press(name, true), press(name, false)]).collect::<Vec<_>>())
    }
}

/// Where each entity named `It` is, as x, y, width and height.
fn places(entities: &str, view: [f32; 2]) -> String {
    let show = "function S:onUpdate() for _, it in Scene.getGroup('it') do local r = it:getComponent('Rect') \
        print(string.format('%.0f %.0f %.0f %.0f', r.screenPosition.x, r.screenPosition.y, r.screenSize.x, r.screenSize.y)) end end";
    let folder = Folder::with_scene(&format!(
        "{}, (components: [Script(source: \"s.luau\")])",
        entities.replace("(It,", "(groups: [\"it\"],")
    ));
    let folder = folder.with("s.luau", script(show)).with("wide.png", png(&[[255; 4]; 4]));
    folder.start().step(&FrameInput { view_size: Some(view.into()), ..FrameInput::lasting(DT) }).said()
}

#[test]
fn anchors_hold_and_everything_scales_with_the_window() {
    let entities = r#"(It, components: [Rect(horizontal: Right, vertical: Bottom, x: -10, width: 100, height: 50, margin: 5)]),
        (It, components: [Rect(horizontal: Stretch, vertical: Top, height: 20)], children: [(It, components: [Image(source: "wide.png"), Rect(height: 10)])])"#;
    assert_eq!(places(entities, [1280.0, 720.0]), "1165 665 100 50, 0 0 1280 20, 620 5 40 10");
    assert_eq!(places(entities, [3000.0, 1440.0]), "2770 1330 200 100, 0 0 3000 40, 1460 10 80 20");
}

#[test]
fn rows_columns_and_grids_fit_their_children_and_share_what_is_left() {
    let cell = |more: &str| format!("(It, components: [Rect(width: 40, height: 20, {more})]),");
    let laid = |layout: &str, size: &str, children: String| {
        places(
            &format!(
                "(It, components: [Layout({layout}, gap: 10, padding: 5), Rect(horizontal: Left, vertical: Top, {size})], children: [{children}])"
            ),
            [1280.0, 720.0],
        )
    };
    assert_eq!(
        laid("kind: Column", "", cell("").repeat(2) + "(active: false, components: [Button()])"),
        "0 0 50 60, 5 5 40 20, 5 35 40 20"
    );
    assert_eq!(
        laid("kind: Row", "width: 200, height: 50", cell("vertical: Top") + &cell("horizontal: Stretch")),
        "0 0 200 50, 5 5 40 20, 55 15 140 20"
    );
    assert_eq!(laid("kind: Grid(columns: 2)", "", cell("").repeat(3)), "0 0 100 60, 5 5 40 20, 55 5 40 20, 5 35 40 20");
    let wrapped =
        r#"(components: [Text(text: "one two three", size: 20), Rect(horizontal: Stretch)]),"#.to_owned() + &cell("");
    assert_eq!(laid("kind: Column", "width: 70", wrapped), "0 0 70 118, 15 93 40 20");
}

#[test]
fn a_projects_font_is_used_with_the_built_in_one_behind_it_and_chinese_wraps_anywhere() {
    let with_font = Folder::with_scene("").with("icons.ttf", lucide_icons::LUCIDE_FONT_BYTES);
    let assets = cuelight_runtime::assets::Assets::new(with_font.project().files.clone());
    let own = assets.font("icons.ttf");
    let usual = assets.font("");
    let icon = lucide_icons::Icon::Box.unicode().to_string();
    assert_eq!(
        (own.lay_out(&icon, None, 0.0).size.x, own.lay_out("é", None, 0.0).size),
        (1.0, usual.lay_out("é", None, 0.0).size)
    );
    let [one, two] = ["你", "你好"].map(|text| usual.lay_out(text, None, 0.0).size);
    assert_eq!(usual.lay_out("你好世界", Some(two.x + 0.1), 0.0).size, Vec2::new(two.x, one.y * 2.0));
    let folder = Folder::with_scene("(components: [Text()])")
        .with("project.ron", r#"Project(font: "bad.ttf")"#)
        .with("bad.ttf", "no");
    assert_has(&folder.start().complaints(), "bad.ttf: the built-in font is used");
}

const CONTROLS: [(&str, &str); 5] = [
    ("Go", "Button()"),
    ("Tick", "Checkbox()"),
    ("Level", "Slider(max: 10, step: 2, value: 0)"),
    ("Mode", r#"Dropdown(options: ["a", "b", "c"])"#),
    ("Name", "TextEntry(max_length: 4)"),
];

#[test]
fn the_pointer_works_each_control() {
    let folder = menu(&CONTROLS);
    let mut game = folder.start();
    assert_eq!(game.click(50.0, 20.0).click(50.0, 60.0).click(125.0, 100.0).said(), "Go , Tick true, Level 6");
    assert_eq!(game.click(50.0, 140.0).click(50.0, 230.0).said(), "Mode 2");
    let drag = |from: f32, to: [f32; 2]| {
        [
            Event::Pointer([50.0, from].into()),
            press("MouseLeft", true),
            Event::Pointer(to.into()),
            press("MouseLeft", false),
        ]
    };
    assert_eq!(game.send(&drag(20.0, [900.0, 20.0])).send(&drag(100.0, [900.0, 500.0])).said(), "Level 2, Level 10");
    assert_eq!(game.keys("Space Enter").said(), "", "a click must leave the keys to the game");
}

#[test]
fn the_keyboard_and_the_gamepad_work_each_control() {
    for (down, right, accept) in
        [("ArrowDown", "ArrowRight", "Enter"), ("GamepadDPadDown", "GamepadLeftStickRight", "GamepadSouth")]
    {
        let folder = menu(&CONTROLS);
        folder.replace(crate::support::MAIN, "Button(), Rect(", "Button(), Rect(autofocus: true, ");
        let keys = [accept, down, accept, down, right, right, down, accept, down, down, accept, "ArrowUp", "ArrowLeft"]
            .join(" ");
        assert_eq!(folder.start().keys(&keys).said(), "Go , Tick true, Level 2, Level 4, Mode 3, Level 2");
    }
    let folder = menu(&CONTROLS[..2]);
    assert_eq!(
        folder.start().keys("Tab Tab Tab Enter").send(&[press("ShiftLeft", true)]).keys("Tab Space").said(),
        "Go , Tick true"
    );
}

#[test]
fn text_is_typed_through_an_input_file_and_replays() {
    let folder = menu(&CONTROLS[4..]);
    let lines = [
        r#""pointer":[50,20]"#,
        r#""button":"Left","pressed":true"#,
        r#""text":"a箱c""#,
        r#""key":"ArrowLeft","pressed":true"#,
        r#""key":"Backspace","pressed":true"#,
        r#""text":"xyz""#,
        r#""key":"Enter","pressed":true"#,
    ];
    folder.write(
        "../in",
        (1..).zip(lines).map(|(frame, line)| format!("{{\"frame\":{frame},{line}}}\n")).collect::<String>(),
    );
    let said = folder.cuelight("run game --headless --frames 8 --input in --record tape").succeeds();
    assert_eq!(
        said.replace("Name", "").split_whitespace().collect::<Vec<_>>(),
        ["a", "a箱", "a箱c", "ac", "axc", "axyc", "!", "axyc"]
    );
    assert_eq!(folder.cuelight("run game --headless --replay tape").succeeds(), said);
}

#[test]
fn a_scroll_follows_the_wheel_and_the_focus_and_hides_the_rest() {
    let folder = menu(&[("A", "Button()"), ("B", "Button()"), ("C", "Button()"), ("D", "Button()")]);
    folder.replace(
        crate::support::MAIN,
        "Rect(horizontal: Left,",
        "Scroll(), Script(source: \"listen.luau\"), Rect(height: 80, horizontal: Left,",
    );
    let mut game = folder.start();
    assert_eq!(
        game.click(50.0, 100.0).click(50.0, 20.0).send(&[Event::Wheel(-Vec2::Y)]).click(50.0, 20.0).said(),
        "A , Menu 48, B "
    );
    assert_eq!(game.keys("Tab Tab Tab Tab").said(), "Menu 0, Menu 6, Menu 46, Menu 80");
}

#[test]
fn it_takes_input_between_the_two_callbacks_and_shields_the_world() {
    let text = "function S:onInput(e) if e.pressed then print('input') end end function S:onUnhandledInput(e) if e.pressed then print('unhandled') end end
        function S:onUpdate() if Input.wasPressed('MouseLeft') then print('seen') end end function S:onPointerClick() print('wall') end";
    let folder = menu(&CONTROLS[..1])
        .with("s.luau", script(text))
        .with("p.luau", script("function S:onPointerClick(e) print('menu', e.target) end"));
    folder.replace(crate::support::MAIN, "(name: \"Menu\", components: [", r#"(components: [Camera()]), (name: "Wall", position: (0, 0, -60), scale: (900, 900, 1), components: [Collider(), Script(source: "s.luau")]), (name: "Menu", components: [Script(source: "p.luau"), "#);
    let mut game = folder.start();
    assert_eq!(game.click(50.0, 20.0).said(), "input, Go , menu\tGo");
    assert_eq!(game.click(500.0, 20.0).said(), "input, unhandled, wall, seen");
    folder.write("../in", "{\"frame\":1,\"pointer\":[50,20]}\n{\"frame\":2,\"button\":\"Left\",\"pressed\":true}");
    for (callback, wanted) in [
        ("onUnhandledInput", "consumed by the UI element Menu/Go"),
        ("onPointerDown", "blocked by the UI element Menu/Go"),
    ] {
        folder.replace("s.luau", "local S = {}", "local S = { onPointerDown = function() end }\n--local S = {}");
        assert_has(&folder.cuelight(&format!("why game Wall {callback} --frames 2 --input in")).succeeds(), wanted);
    }
}

#[test]
fn scripts_give_the_focus_and_a_paused_control_takes_nothing() {
    let text = "function S:onUpdate() local b = Scene.findByName('Go'):getComponent('Button') if Time.frame == 1 then b.hasFocus = true end Scene.paused = Time.frame > 1 print(b.hasFocus) end";
    let folder = menu(&CONTROLS[..1]).with("s.luau", script(text));
    folder.replace(
        crate::support::MAIN,
        "(name: \"Menu\"",
        r#"(runs_when_paused: true, components: [Script(source: "s.luau")]), (name: "Menu""#,
    );
    assert_eq!(folder.start().frames(1).keys("Enter").click(50.0, 20.0).said(), "true, Go , true, false");
}

#[test]
fn panels_images_text_sprites_and_labels_are_drawn() {
    let entities = r##"(components: [Panel(color: "#f00", radius: 30), Scroll(), Rect(horizontal: Left, vertical: Top, width: 64, height: 64)],
            children: [(components: [Image(source: "t.png"), Rect(vertical: Top, y: 48, width: 16, height: 60, opacity: 0.5)])]),
        (position: (1, 1, 0), rotation: (0, 90, 0), components: [Sprite(source: "t.png")]), (position: (1, -1, 0), rotation: (0, 90, 0), components: [Sprite(source: "t.png", faces_camera: false)])"##;
    let folder = night(entities).with("t.png", png(&[[0, 255, 0, 255]]));
    shows(
        &folder,
        &[
            (-1.0, 1.0, [255, 0, 0]),
            (-1.9, 1.9, [0; 3]),
            (-1.0, 0.3, [128, 128, 0]),
            (-1.0, -0.2, [0; 3]),
            (1.4, 1.4, [33, 241, 33]),
            (1.2, -1.0, [0; 3]),
        ],
    );
    let ink = |entities: &str| picture(&night(entities), 1).pixels().filter(|it| it[0] > 128).count() as f32;
    let flat = ink(r#"(components: [Text(text: "HO", size: 64)])"#);
    let placed = ink(r#"(components: [Label3D(text: "HO", size: 2)])"#);
    assert!(flat > 1000.0 && (placed / flat - 1.0).abs() < 0.2, "{flat} and {placed}");
}
