//! State machines, and the blends in their states.

use super::*;
use crate::support::{assert_has, script};
use cuelight_runtime::assets::machine::{BlendPoint, State, StateMachine};
use cuelight_runtime::base::Source;
use cuelight_runtime::glam::DVec2;
use cuelight_runtime::systems::animation::blend_weights;

const RUNS: &str = "machine = 'a.machine.ron'";
const GREETS: &str = r#"Actions(rules: [(when: Timer(seconds: 0.1), actions: [SetParameter(parameter: "greet")])])"#;

#[test]
fn the_sample_file_is_written_as_it_was_read() {
    assert_eq!(StateMachine::parse(&Source::new("a.machine.ron", MACHINE)).unwrap().to_ron(""), MACHINE);
}

#[test]
fn a_blend_mixes_its_clips_by_one_number_or_two_and_keeps_them_in_step() {
    figure(
        RUNS,
        "a:setParameter('speed', 2) frames(9)
        -- Half of a walk of 1 s and half of a run of 0.5 s take 0.75 s, and both are at the same share of it.
        near(leg.position, v(1.5, -1, 0.2))
        a:setParameter('speed', 9) frames(6) near(leg.position, v(2, -1, 0.4)) near(hand.position.y, 1)
        a:setParameter('speed', 0) a:setParameter('side', 0.25) frames(6) near(leg.position, v(1, -1, 0.5))
        near(hand.position.y, 0)",
    )
    .passes();
}

#[test]
fn weights_add_up_to_one_change_smoothly_and_are_whole_at_each_clip() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut number = || random.f64() * 8.0 - 4.0;
    for count in 1..12 {
        let point = |index: i32| BlendPoint { x: f64::from(index) - 4.0, y: number(), ..BlendPoint::default() };
        let state = State { blend_y: "y".into(), blend: (0..count).map(point).collect(), ..State::default() };
        for (index, point) in state.blend.iter().enumerate() {
            assert!((blend_weights(&state, DVec2::new(point.x, point.y))[index] - 1.0).abs() < 1e-9);
            let at = DVec2::new(number(), number()) * 3.0;
            let (here, near) = (blend_weights(&state, at), blend_weights(&state, at + 1e-4));
            assert!((here.iter().sum::<f64>() - 1.0).abs() < 1e-9 && here.iter().all(|&it| it >= 0.0));
            assert!(here.iter().zip(&near).all(|(a, b)| (a - b).abs() < 1e-2));
        }
    }
}

#[test]
fn transitions_follow_triggers_conditions_and_ends_with_their_fades() {
    figure(
        RUNS,
        "local log = {} a.stateChanged:connect(self, function(to, from) table.insert(log, `{from}>{to}`) end)
        frames(1) a:setParameter('greet') frames(1) same(a.state, 'wave') same(a:getParameter('greet'), false)
        frames(14) near(hand.position.y, 3)
        a:setParameter('greet') frames(15) near(hand.position.y, 3)
        frames(14) same(a.state, 'wave') frames(16) same(a.state, 'move') near(hand.position.y, 2, 0.15)

        a:setParameter('speed', 1) a:setParameter('armed', true) frames(15) same(a.state, 'move')
        local share = a.time a:setParameter('speed', 0) frames(3) same(a.state, 'guard') near(leg.position.z, share + 0.1)
        same(log, { '>move', 'move>wave', 'wave>wave', 'wave>move', 'move>guard' })

        -- A trigger that nothing uses goes off by itself.
        a:setParameter('greet') frames(20) a:setParameter('armed', false) frames(2) same(a.state, 'guard')
        a:play('move', 0.1) same(a.state, 'move') frames(9) a.state = 'guard' frames(1) near(leg.position.x, 4)
        fails('did you mean `speed`', function() a:setParameter('sped', 1) end)
        fails('holds a number', function() a:setParameter('speed') end)
        fails('its source is Speed', function() a:setParameter('pace', 1) end)
        fails('no state `walk`', function() a:play('walk') end)",
    )
    .passes();
}

#[test]
fn a_layers_machine_shares_the_parameters_and_both_see_a_trigger() {
    let arms = machine(
        r#"parameters: [(name: "greet", source: Trigger)], states: [(name: "free"), (name: "busy", clip: "run")],
        transitions: [(from: "free", to: "busy", only_if: [(parameter: "greet")], fade: 0)]"#,
    );
    let body = "frames(2) a:setParameter('greet') frames(2)
        same({ a.state, a.layers[1].state }, { 'wave', 'busy' }) near(hand.position.y, 1) near(leg.position.x, 9)";
    figure(&format!("{RUNS}, layers = {{ {{ name = 'arms', mask = {{ 'Arm' }}, machine = 'b.machine.ron' }} }}"), body)
        .with("b.machine.ron", arms)
        .passes();
}

#[test]
fn speeds_are_measured_steadily_from_a_character_that_moves_in_physics_steps() {
    let text = "function S:onPhysicsUpdate(dt) if Time.frame < 60 then self.entity:getComponent('CharacterController'):move(0, 0, -3 * dt) end end
        function S:onLateUpdate() print(self.entity:getComponent('Animator'):getParameter('pace')) end";
    let folder = scene_with(r#"Animator(machine: "a.machine.ron"), CharacterController(), Script(source: "s.luau")"#);
    let folder = folder.with("s.luau", script(text));
    let mut played = folder.start();
    for _ in 0..90 {
        played.step(&cuelight_runtime::engine::FrameInput::lasting(1.0 / 144.0));
    }
    played.prints.dedup();
    assert_eq!(played.said(), "0, 3, 0");
}

#[test]
fn a_machine_serves_keyframe_clips_and_follows_a_variable_with_no_script() {
    let glow = |value: f64| {
        format!(
            r#"Clip(version: 1, length: 1, tracks: [(component: "Light", field: "intensity", keys: [(value: {value})])])"#
        )
    };
    let lamp = machine(
        r#"parameters: [(name: "power", source: Variable), (name: "on", value: false)],
        states: [(name: "off"), (name: "lit", blend_x: "power", blend: [(clip: "dim"), (clip: "bright", x: 4)])],
        transitions: [(from: "off", to: "lit", only_if: [(parameter: "on")], fade: 0.5)]"#,
    );
    let folder = Folder::with_scene(
        r#"(name: "Lamp", components: [Light(intensity: 0), Variables(variables: [(name: "power", value: 1)]),
        Animator(clip_files: ["dim.clip.ron", "bright.clip.ron"], machine: "lamp.machine.ron"),
        Actions(rules: [(when: Timer(seconds: 0.5), actions: [SetParameter(parameter: "on")])])])"#,
    );
    let folder =
        folder.with("dim.clip.ron", glow(2.0)).with("bright.clip.ron", glow(10.0)).with("lamp.machine.ron", &lamp);
    assert_eq!(folder.cuelight("check game").err, "");
    let mut played = folder.start();
    let intensity = |played: &mut crate::support::Played| {
        assert_eq!(played.said(), "");
        let world = played.game.world();
        let lamp = world.find_by_name(world.root, "Lamp").unwrap();
        world.components_of::<cuelight_runtime::components::Light>(lamp).next().unwrap().1.intensity
    };
    assert_eq!(intensity(played.frames(29)), 0.0);
    assert!((intensity(played.frames(15)) - 2.0).abs() < 1e-6);
    assert_eq!(intensity(played.frames(30)), 4.0);
    // A file that is changed in a run takes effect, and the machine stays in its state.
    assert_eq!(intensity(played.reload("lamp.machine.ron", &lamp.replace("x: 4", "x: 2"))), 6.0);
}

#[test]
fn each_transition_is_in_the_trace_with_its_reason() {
    let folder = scene_with(&format!(r#"Animator(machine: "a.machine.ron"), {GREETS}"#));
    folder.cuelight("run game --headless --frames 60 --trace t.jsonl").succeeds();
    let trace = folder.read_beside("t.jsonl");
    assert_has(
        &trace,
        r#"{"frame":6,"rule":"state move → wave, since `greet` was triggered and `armed` was false","entity":"E"}"#,
    );
    assert_has(&trace, r#"{"frame":36,"rule":"state wave → move, since `wave` had played to its end","entity":"E"}"#);
}

#[test]
fn why_not_names_what_held_a_transition_back() {
    let cases = [
        (
            r#""armed": true, "speed": 2"#,
            "",
            "guard",
            "move → guard was held back in frame 30: `speed` was 2, and it needs less than 0.5.",
        ),
        (
            r#""armed": true"#,
            GREETS,
            "wave",
            "any state → wave was held back in frame 18: `armed` was true, and it needs false.",
        ),
        ("", "", "wave", "`greet` had not been triggered"),
        ("", GREETS, "move", "only 80% of `wave` had played, and it waits for 100%"),
        (r#""armed": true"#, "", "move", "leaves `wave`, and the machine is in `guard`"),
        ("", GREETS, "wave", "E is in `wave`. It entered it in frame 6, since `greet` was triggered"),
    ];
    for (parameters, rules, state, part) in cases {
        let folder =
            scene_with(&format!(r#"Animator(machine: "a.machine.ron", parameters: {{{parameters}}}), {rules}"#));
        assert_has(&folder.cuelight(&format!("why game E state:{state} --frames 30")).succeeds(), part);
    }
    let folder = scene_with(r#"Animator(machine: "a.machine.ron")"#);
    folder.cuelight("why game E state:gaurd --frames 1").fails_with(&["did you mean `guard`?"]);
}

#[test]
fn each_fault_of_a_file_has_its_line_and_the_rest_of_the_machine_runs() {
    let text = machine(
        r#"parameters: [(name: "on", value: true), (name: "on")],
        states: [(name: "a", clip: "wakl"),
            (name: "b", blend_x: "on", blend: [(clip: "run")])],
        transitions: [(from: "a", to: "c"),
            (from: "a", to: "b", only_if: [(parameter: "on", is: Above)]),
            (from: "a", to: "b", only_if: [(parameter: "no")]),
            (from: "a", to: "b", after: 1)]"#,
    );
    let folder = scene_with(r#"Animator(machine: "a.machine.ron")"#).with("a.machine.ron", text);
    let said = folder.cuelight("check game").err;
    for (line, part) in [
        (2, "two parameters"),
        (3, "did you mean `walk`"),
        (4, "no number"),
        (5, "no state `c`"),
        (6, "only be equal"),
        (7, "no parameter `no`"),
    ] {
        assert!(
            said.lines().any(|it| it.contains(&format!("a.machine.ron:{line}:")) && it.contains(part)),
            "{part}: {said}"
        );
    }
    assert_has(&folder.cuelight("why game E state:b --frames 5").succeeds(), "E is in `b`");
}

#[test]
fn a_run_of_acting_characters_replays_exactly() {
    let folder = scene_with(
        r#"Animator(machine: "a.machine.ron", root_motion: Move, libraries: ["more.glb"], parameters: {"speed": 1.7},
            layers: [(name: "arms", mode: Add, clip: "wave")]), CharacterController(),
        Actions(rules: [(when: Timer(seconds: 0.7, repeats: true), actions: [SetParameter(parameter: "greet")])])"#,
    )
    .with("more.glb", Rig::figure());
    folder.cuelight("run game --headless --frames 120 --record a.cuerec --trace a.jsonl").succeeds();
    folder.cuelight("run game --headless --replay a.cuerec --trace b.jsonl").succeeds();
    assert_eq!(folder.read_beside("a.jsonl"), folder.read_beside("b.jsonl"));
    assert_eq!(folder.read_beside("a.jsonl").matches("→ wave").count(), 2);
}
