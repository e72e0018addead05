//! `cuelight who`.

use crate::support::{Folder, assert_has, script, scripted};
use cuelight_runtime::engine::Edit;
use cuelight_runtime::replay::Recording;
use cuelight_runtime::schema::Value;

fn who(folder: &Folder, arguments: &str) -> Vec<String> {
    folder.cuelight(&format!("who game {arguments}")).succeeds().lines().map(String::from).collect()
}

const GUN: &str = "local Rules = require('./rules')
function S:onAwake()
    self.ammo = { { reserve = 5 }, { reserve = 30, loaded = 6 } }
    self.fired = Signal.new()
    self.fired:connect(self, function() self.ammo[2].reserve -= 2 end)
end
function S:onUpdate()
    local ammo = self.ammo[2]
    ammo.loaded -= 1
    if Time.frame == 1 then
        ammo.reserve = Rules.half(ammo.reserve)
        Rules.spend(ammo)
        self.fired:emit()
    elseif Time.frame == 2 then
        for _ = 1, 2 do rawset(ammo, 'reserve', ammo.reserve + 1) end
        task.spawn(self, function()
            ammo.reserve = task.wait() and 0
        end)
    elseif Time.frame == 4 then
        table.remove(self.ammo, 1)
    end
    print('noise')
end";

const RULES: &str = "local Rules = {}
function Rules.half(number)
    local half = number / 2
    return half
end
function Rules.spend(ammo)
    ammo.reserve -= 1
end
return Rules";

fn gun() -> Folder {
    Folder::with_scene(&scripted("Hero", "parts/gun.luau"))
        .with("parts/gun.luau", script(GUN))
        .with("parts/rules.luau", RULES)
}

#[test]
fn each_change_deep_in_a_table_is_credited_to_the_line_that_made_it() {
    assert_eq!(
        who(&gun(), "Hero gun.ammo[2].reserve --frames 4"),
        [
            "frame 0  nil → 30  parts/gun.luau:4 in Hero.onAwake",
            "frame 1  30 → 15  parts/gun.luau:12 in Hero.onUpdate",
            "frame 1  15 → 14  parts/rules.luau:7 in Hero.onUpdate",
            "frame 1  14 → 12  parts/gun.luau:6 in a handler of Hero",
            "frame 2  12 → 13  parts/gun.luau:16 in Hero.onUpdate",
            "frame 2  13 → 14  parts/gun.luau:16 in Hero.onUpdate",
            "frame 3  14 → 0  parts/gun.luau:18 in a task of Hero",
            "frame 4  0 → nil  parts/gun.luau:21 in Hero.onUpdate",
        ]
    );
}

#[test]
fn a_change_inside_a_table_names_the_entry() {
    let lines = who(&gun(), "Hero gun.ammo --frames 1");
    assert_has(&lines[0], "nil → { { reserve = 5 }, { loaded = 6, reserve = 30 } }");
    assert_eq!(lines[1], "frame 1  [2].loaded: 6 → 5  parts/gun.luau:10 in Hero.onUpdate");
    assert_eq!(who(&gun(), "Hero gun['ammo'][1][\"reserve\"] --frames 1").len(), 1);
}

const LAMP: &str = r#"(id: "lamp", name: "Lamp", components: [Light(intensity: 1), Script(source: "lamp.luau"),
    Animator(clip_files: ["dim.clip.ron"], enabled: false, looping: false), Variables(variables: [(name: "hits")]),
    Actions(rules: [(actions: [SetField(component: "Light", field: "intensity", value: 2),
        TweenField(component: "Light", field: "intensity", value: 3, seconds: 0.001)])])]),
    (name: "Ball", components: [Collider(), RigidBody()]),"#;

const DIM: &str = r#"Clip(version: 1, tracks: [
    (component: "Light", field: "intensity", keys: [(value: 6)]), (field: "position", keys: [(value: (0, 2, 0))])])"#;

const LAMP_SCRIPT: &str = "function S:onUpdate()
    local light = self.entity:getComponent('Light')
    if Time.frame == 2 then light.intensity = 4 self.entity.transform:translate(1, 0, 0) end
    if Time.frame == 3 then Tween.to(light, { intensity = 5 }, 0) end
    if Time.frame == 4 then self.entity:getComponent('Animator').enabled = true end
end";

#[test]
fn actions_tweens_clips_physics_and_live_edits_are_named() {
    let folder = Folder::with_scene(LAMP).with("lamp.luau", script(LAMP_SCRIPT)).with("dim.clip.ron", DIM);
    folder.cuelight("run game --headless --frames 6 --record tape").succeeds();
    let (mut recording, _) = Recording::open(&folder.beside("tape")).unwrap();
    let edit =
        Edit { entity: "lamp".into(), component: Some(0), path: vec!["intensity".into()], value: Value::Number(7.0) };
    recording.frames[6].edits.push((None, edit));
    folder.write("../tape", recording.to_bytes().unwrap());

    let lines = who(&folder, "Lamp Light.intensity --replay tape");
    let expected = [
        "frame 1  1 → 2  action 1 of Lamp's rule 1",
        "frame 1  2 → 3  a tween started by an action",
        "frame 2  3 → 4  lamp.luau:4 in Lamp.onUpdate",
        "frame 3  4 → 5  a tween started at lamp.luau:5",
        "frame 4  5 → 6  a clip (the Animator of Lamp)",
        "frame 6  6 → 7  a live edit",
    ];
    assert_eq!(lines.len(), expected.len(), "{lines:#?}");
    for (line, expected) in lines.iter().zip(expected) {
        assert_has(line, expected);
    }
    assert_eq!(
        who(&folder, "Lamp position.x --replay tape"),
        ["frame 2  0 → 1  lamp.luau:4 in Lamp.onUpdate", "frame 4  1 → 0  a clip (the Animator of Lamp)"]
    );
    let falling = who(&folder, "Ball position --frames 6");
    assert!(falling.len() >= 5 && falling.iter().all(|line| line.ends_with("  physics")), "{falling:#?}");
    assert_has(&folder.cuelight("who game Lamp isActive --frames 1").err, "It is true.");
    let ran = folder.cuelight("who game Lamp Variables.hits --frames 2");
    assert_eq!((&*ran.out, &*ran.err), ("", "Nothing changed `Variables.hits` up to frame 2. It is 0.\n"));
}

#[test]
fn an_agents_steps_are_credited_to_navigation() {
    let folder = Folder::with_scene(
        r#"(name: "Ground", components: [NavMesh()], children: [
            (position: (0, -0.5, 0), scale: (10, 1, 10), components: [Collider()])]),
        (name: "Guard", components: [CharacterController(), NavAgent(), Script(source: "guard.luau")])"#,
    );
    let walk = "function S:onStart() self.entity:getComponent('NavAgent'):goTo(vector.create(3, 0, 0)) end";
    let lines = who(&folder.with("guard.luau", script(walk)), "Guard position.x --frames 20");
    assert!(lines.len() > 10 && lines.iter().all(|line| line.ends_with("  navigation")), "{lines:#?}");
}

#[test]
fn entities_of_one_name_are_told_apart() {
    let folder = Folder::with_script(
        "function S:onUpdate()
            local spark = Scene.create('Spark')
            spark.transform.scale *= Time.frame + 1
            spark:destroy()
        end",
    );
    let lines = who(&folder, "Spark scale.y --frames 30");
    assert_eq!(lines.len(), 30);
    let second = lines[1].split("  ").nth(1).unwrap();
    assert_eq!(
        who(&folder, &format!("{second} scale.y --frames 30")),
        ["frame 2  1 → 3  hero.luau:4 in Hero.onUpdate"]
    );
}

#[test]
fn a_wrong_question_gets_its_remedy() {
    let folder = gun();
    for (arguments, remedy) in [
        ("Hera position", "did you mean `Hero`?"),
        ("Hero positon", "did you mean `position`?"),
        ("Hero gum.ammo", "did you mean `gun`?"),
        ("Hero gun.ammo[2].reserv", "did you mean `reserve`?"),
        ("Hero gun.ammo[2", "is not a field; write one such as"),
        ("Hero gun..é", "is not a field; write one such as"),
    ] {
        folder.cuelight(&format!("who game {arguments} --frames 2")).fails_with(&[remedy]);
    }
    let folder = Folder::with_script("function S:onStart() self.grid = table.create(5000, 0) self.grid[7] = 1 end");
    folder.cuelight("who game Hero hero.grid --frames 2").fails_with(&["over 2000 values; ask about a part"]);
    assert_has(who(&folder, "Hero hero.grid[7] --frames 2").last().unwrap(), "→ 1  hero.luau:2");
}

#[test]
fn watching_a_field_and_logging_a_line_leave_a_run_as_it_was() {
    let folder = Folder::sample("coin-run");
    folder.write(
        "../in",
        "{\"frame\":2,\"key\":\"KeyW\",\"pressed\":true}\n{\"frame\":40,\"key\":\"Space\",\"pressed\":true}",
    );
    folder.cuelight("run game --headless --frames 90 --input in --record plain").succeeds();
    let lines = who(&folder, "Hero position --frames 90 --input in --record watched --log scripts/hero.luau:40");
    assert!(lines.iter().filter(|line| line.contains("→") && line.contains("hero.luau:")).count() > 50, "{lines:#?}");
    let checksums =
        |name| Vec::from_iter(Recording::open(&folder.beside(name)).unwrap().0.frames.iter().map(|it| it.checksum));
    assert_eq!(checksums("plain"), checksums("watched"));
}

#[test]
fn the_faults_on_the_samples_range_are_found_as_its_walk_through_says() {
    let folder = Folder::sample("find-the-bug");
    let shells = "Player gun.ammo[2].reserve --scene scenes/range.ron --frames 200";
    assert_eq!(who(&folder, shells)[1], "frame 177  12 → 8  scripts/gun.luau:30 in a task of Sentry");
    folder.cuelight("run game --headless --replay game/tester.cuerec").succeeds();
    let jam = || who(&folder, "Player gun.isReloading --replay game/tester.cuerec");
    assert_eq!(jam().last().unwrap(), "frame 380  false → true  scripts/gun.luau:24 in a task of Player");

    let gun = "scripts/gun.luau";
    folder.replace(gun, "table.clone(LOADOUT)", "{ table.clone(LOADOUT[1]), table.clone(LOADOUT[2]) }");
    assert_eq!(who(&folder, shells).len(), 1);
    folder.cuelight("run game --headless --replay game/tester.cuerec").succeeds();
    folder.replace(gun, "task.wait(RELOAD_SECONDS)", "task.wait(RELOAD_SECONDS) self.isReloading = false");
    folder
        .cuelight("run game --headless --replay game/tester.cuerec")
        .fails_with(&["in frame 510: the callbacks differ"]);
}
