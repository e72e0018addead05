//! Plays the recorded cases through real scripts, and compares both what they saw and the trace.

use crate::support::{Folder, MAIN, Played, scene, script, scripted};
use cuelight_runtime::engine::Setup;
use serde_json::{Value, json};

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn lua(value: &Value) -> String {
    match value {
        Value::Object(map) => {
            format!("{{{}}}", map.iter().map(|(key, it)| format!("[{key:?}] = {},", lua(it))).collect::<String>())
        }
        Value::Array(list) => format!("{{{}}}", list.iter().map(|it| lua(it) + ",").collect::<String>()),
        Value::Null => "false".into(),
        other => other.to_string(),
    }
}

fn entity(spec: &Value) -> String {
    let triple = |value: &Value| {
        format!("{:?}", <(f64, f64, f64)>::from([0, 1, 2].map(|axis| value[axis].as_f64().unwrap_or(0.0))))
    };
    let flag = |name: &str, default| spec[name].as_bool().unwrap_or(default);
    let collider = &spec["collider"];
    let shape = match &collider["sphere"] {
        Value::Null => format!("Box(size: {})", triple(&collider["box"])),
        radius => format!("Sphere(radius: {radius})"),
    };
    let components = [
        flag("camera", false).then(|| "Camera(),".to_owned()),
        spec["body"].as_str().map(|kind| format!("RigidBody(kind: {}{}),", kind[..1].to_uppercase(), &kind[1..])),
        collider.is_object().then(|| format!("Collider(shape: {shape}, trigger: {}),", flag("trigger", false))),
        Some(format!(r#"Script(source: "probe.luau", enabled: {})"#, flag("enabled", true))),
    ];
    format!(
        "(name: {}, active: {}, position: {}, components: [{}], children: [{}]),",
        spec["name"],
        flag("active", true),
        triple(&spec["position"]),
        components.into_iter().flatten().collect::<String>(),
        items(&spec["children"]).map(entity).collect::<String>()
    )
}

fn project(case: &Value) -> Folder {
    let ruled = items(&case["rules"]).map(|rule| &rule["on"]);
    let callbacks: Value = items(&case["watch"]).chain(ruled).cloned().chain([json!("onInit")]).collect();
    let probe = format!(
        "local CALLBACKS = {}\nlocal RULES = {}\n{}",
        lua(&callbacks),
        lua(&case["rules"]),
        include_str!("../data/probe.luau")
    );
    let presses = items(&case["input"])
        .map(|it| format!("{}\n", json!({"frame": it["frame"], "key": it["key"], "pressed": true})));
    let folder = Folder::empty()
        .with(
            "project.ron",
            format!(
                "Project(version: 1, physics: (steps_per_second: {:.0}))",
                1.0 / case["physics_dt"].as_f64().unwrap()
            ),
        )
        .with(MAIN, scene(&items(&case["entities"]).map(entity).collect::<String>()))
        .with("probe.luau", probe)
        .with("input.jsonl", presses.collect::<String>());
    for action in items(&case["rules"]).flat_map(|rule| items(&rule["do"])).filter(|action| action[0] == "spawn") {
        folder.write(&format!("spawn-{}.ron", action[2]["name"].as_str().unwrap()), scene(&entity(&action[2])));
    }
    folder
}

fn words(row: &Value) -> String {
    let word = |it: &Value| it.as_str().map_or(it.to_string(), |text| text.rsplit('/').next().unwrap().to_owned());
    items(row).filter(|it| !it.is_null()).map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_recorded_case_gives_its_order() {
    let cases: Vec<_> =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/lifecycle")).unwrap().collect();
    assert_eq!(cases.len(), 69);
    for file in cases {
        let case: Value = serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        let folder = project(&case);
        let frames = case["frames"].as_u64().unwrap();
        let line =
            format!("run game --headless --frames {frames} --dt {} --input game/input.jsonl --trace trace", case["dt"]);
        let printed: Vec<String> =
            folder.cuelight(&line).succeeds().lines().map(|line| line[2..].trim().to_owned()).collect();
        let trace = std::fs::read_to_string(folder.beside("trace")).unwrap();
        let calls = trace
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .filter(|it| it["callback"].is_string());
        let traced = calls.map(|it| words(&json!([it["frame"], it["entity"], it["callback"], it["other"]]))).collect();
        for mut rows in [printed, traced] {
            rows.retain(|row| {
                let row: Vec<&str> = row.split(' ').collect();
                items(&case["watch"]).any(|it| it == row[2])
                    && (row[0].parse::<u64>().unwrap() <= frames || case["log_shutdown"] == true)
            });
            assert_eq!(rows, items(&case["expect"]).map(words).collect::<Vec<_>>(), "{}", case["id"]);
        }
    }
}

#[test]
fn the_callback_order_sample_prints_the_three_orders() {
    let out = Folder::sample("callback-order").cuelight("run game --headless --frames 1").succeeds();
    let order = |word| out.lines().filter_map(|line| line.strip_prefix(word)).collect::<String>();
    assert_eq!([order("enter "), order("ready "), order("exit ")], ["ACDBEFGH", "CDAFGHEB", "HGFEBDCA"]);
}

/// Two classes in stretches of random lengths, whose scripts come, go, move and fail in the middle of a pass.
const CROWD: &str = r#"
local crowd = require("./crowd")
function S:onInit() self.class = CLASS table.insert(crowd, self) end
function S:onUpdate()
    if self.class ~= CLASS then print(`a script of {self.class} got the function of {CLASS}`) end
    local roll, other = math.random(60), crowd[math.random(#crowd)]
    if roll == 1 then error("planted") end
    pcall(function()
        if roll == 2 then other.entity:destroy()
        elseif roll == 3 then other.enabled = not other.enabled
        elseif roll == 4 then other.entity:setSiblingIndex(math.random(30))
        elseif roll == 5 then Scene.create("New"):addComponent(if math.random(4) == 1 then "b.luau" else "a.luau") end
    end)
end"#;

#[test]
fn each_script_gets_its_own_function_however_its_neighbours_change() {
    let class = |name: &str| script(&CROWD.replace("CLASS", &format!("'{name}'")));
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let entities: String =
            (0..40).map(|_| scripted("Old", if random.u8(..4) == 0 { "b.luau" } else { "a.luau" })).collect();
        let folder = Folder::with_scene(&entities)
            .with("a.luau", class("a"))
            .with("b.luau", class("b"))
            .with("crowd.luau", "return {}");
        let mut played = Played::start(Setup { seed, trace: true, ..Setup::new(folder.project()) });
        played.frames(150);
        assert_eq!(played.prints.first(), None, "seed {seed}");
        assert!(played.problems.iter().all(|it| it.message == "planted") && played.game.calls_begun() > 2000);
    }
}

#[test]
fn a_pass_stays_in_order_however_many_scripts_come_and_go_at_once() {
    let member = "local called = require('./called')
        function S:onUpdate() table.insert(called, `{self.entity.name} CLASS`) end";
    let driver = "local called = require('./called')
        function S:onLateUpdate()
            local children, expected = self.entity.children, {}
            for _, child in children do
                if child.isActive then table.insert(expected, `{child.name} {string.sub(child.name, 1, 1)}`) end
            end
            if Time.frame > 1 then print(table.concat(called, ',') == table.concat(expected, ',')) end
            table.clear(called)
            for _ = 1, Time.frame * 4 do
                local child = children[math.random(#children)]
                child:setActive(not child.isActive)
            end
        end";
    let mut random = fastrand::Rng::with_seed(1);
    let child = |number| {
        let class = if random.u8(..4) == 0 { "b" } else { "a" };
        scripted(&format!("{class}{number}"), &format!("{class}.luau"))
    };
    let children: String = (0..300).map(child).collect();
    let folder =
        Folder::with_scene(&format!(r#"(components: [Script(source: "driver.luau")], children: [{children}])"#))
            .with("a.luau", script(&member.replace("CLASS", "a")))
            .with("b.luau", script(&member.replace("CLASS", "b")))
            .with("driver.luau", script(driver))
            .with("called.luau", "return {}");
    let mut played = folder.start();
    played.frames(50);
    assert_eq!(played.complaints(), "");
    assert!(played.prints.len() >= 48 && played.prints.iter().all(|it| it == "true"), "{:?}", played.prints);
}
