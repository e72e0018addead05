//! What each action does.

use super::*;
use crate::support::{MAIN, scene, script};
use cuelight_runtime::components::{Light, Particles, RigidBody};

#[test]
fn fields_of_entities_components_and_scripts_are_set_and_tweened() {
    let actions = r##"SetField(component: "Light", field: "color", value: "#ff0000"),
        SetField(component: "Light", field: "range", value: "{best}"),
        TweenField(component: "lamp", field: "level", value: 8, seconds: 0.5, ease: Linear),
        TweenField(field: "position", value: (0, 4, 0), relative: true, ease: Linear, wait: true), SAY(arrived)"##;
    let lamp = starting("Lamp", r#"Light(), Script(source: "parts/lamp.luau"),"#, actions);
    let code =
        "S.properties = { level = 2 } function S:onLateUpdate() if Time.frame == 15 then print(self.level) end end";
    let folder = folder(&lamp.replace("name:", "position: (1, 1, 0), name:")).with("parts/lamp.luau", script(code));
    let mut played = folder.start();
    assert_eq!(played.frames(30).said(), "5");
    assert!(position(&played, "Lamp").distance(Vec3::new(1.0, 3.0, 0.0)) < 1e-4);
    assert_eq!(played.frames(30).said(), "");
    assert_eq!((played.frames(1).said(), position(&played, "Lamp")), ("arrived".into(), Vec3::new(1.0, 5.0, 0.0)));
    let world = played.game.world();
    let (_, light) = world.components_of::<Light>(world.find_path("Lamp").unwrap()).next().unwrap();
    assert_eq!((light.color.to_string(), light.range), ("#ff0000".into(), 99.0));
}

#[test]
fn the_other_entity_is_teleported_and_arrives_at_rest() {
    let rule = r#"(when: TriggerEntered(), actions: [Teleport(to: Chosen(entity: Entity(["exit"])))])"#;
    let exit = r#"(id: "exit", position: (0, 7, 3), rotation: (0, 90, 0))"#;
    let mut played = folder(&[&ruled("Portal", "Collider(trigger: true),", rule), PLAYER, exit].concat()).start();
    assert_eq!((played.frames(40).said(), position(&played, "Player")), (String::new(), Vec3::new(0.0, 7.0, 3.0)));
    let world = played.game.world();
    let player = world.find_path("Player").unwrap();
    assert_eq!(world.components_of::<RigidBody>(player).next().unwrap().1.velocity, Vec3::ZERO);
    assert!((world.props(player).rotation.y - 90.0).abs() < 0.1);
}

#[test]
fn a_rule_goes_on_after_deactivating_or_destroying_its_own_entity() {
    let actions = r#"Deactivate(), Wait(seconds: 0.5), Activate(), SAY(back), Destroy(), Wait(seconds: 0.5),
        AddToVariable(variable: "gold"), Spawn(prefab: "ash.ron"), SAY({gold})"#;
    let coin = starting("Coin", "", actions).replace("name:", "position: (1, 2, 3), name:");
    let level = format!(r#"(name: "Level", components: [Variables(variables: [(name: "gold")])], children: [{coin}])"#);
    let folder = folder(&level).with("ash.ron", scene(r#"(name: "Ash")"#));
    let mut played = folder.start();
    assert_eq!(played.frames(30).said(), "");
    assert_eq!(played.frames(1).said(), "back");
    assert_eq!((played.frames(30).said(), position(&played, "Ash")), ("1".into(), Vec3::new(1.0, 2.0, 3.0)));
}

#[test]
fn a_wait_ends_with_its_scene_or_when_its_actions_are_disabled_and_holds_in_a_pause() {
    let waiter = starting("Waiter", "", "Wait(seconds: 0.5), SAY(late)");
    let disable = r#"SetField(target: Named(name: "Waiter"), component: "Actions", field: "enabled", value: false)"#;
    for action in [r#"ChangeScene(scene: "next.ron")"#, disable, "Pause"] {
        let folder = folder(&(waiter.clone() + &starting("Other", "", action))).with("next.ron", scene(""));
        assert_eq!(folder.start().frames(60).said(), "", "{action}");
    }
    assert_eq!(folder(&waiter).start().frames(60).said(), "late");
}

#[test]
fn a_group_is_acted_on_member_by_member_and_methods_get_their_argument() {
    let guard = |name| format!(r#"(name: {name:?}, groups: ["guards"], components: [Script(source: "guard.luau")]),"#);
    let actions = r#"CallMethod(target: Group(group: "guards"), method: "hurt", value: 3), Destroy(target: Group(group: "guards"))"#;
    let code = "function S:hurt(by) print(self.entity.name .. by) end function S:onDestroy() print('gone') end";
    let folder =
        folder(&[guard("A"), guard("B"), starting("Bomb", "", actions)].concat()).with("guard.luau", script(code));
    assert_eq!(folder.start().frames(1).said(), "A3, B3, gone, gone");
}

#[test]
fn a_clip_a_sound_and_particles_play_and_the_clips_end_is_heard() {
    let rules = r#"(actions: [PlayClip(clip: "run"), PlaySound(sound: "sounds/coin.wav", volume: 0.5), PlayParticles(count: 7)]),
        (when: ClipEnded(clip: "idle"), actions: [Print(text: "wrong")]), (when: ClipEnded(clip: "run"), actions: [Print(text: "ended")])"#;
    let hero = ruled("Hero", r#"Model(source: "models/hero.glb"), Animator(), Particles(emitting: false),"#, rules);
    let folder = Folder::sample("coin-run").with("project.ron", PROJECT).with(MAIN, scene(&hero));
    let mut played = folder.start();
    assert_eq!((played.frames(2).said(), played.game.voices().len()), (String::new(), 1));
    let key = played.game.world().every::<Particles>()[0].0;
    assert_eq!(played.game.emitters().emission(key).unwrap().count(), 7);
    assert_eq!(played.frames(200).said(), "ended");
}

#[test]
fn the_scene_is_reloaded_with_the_games_variables_kept_and_the_game_quits() {
    let rules = r#"(only_if: [(variable: "keys", is: Below, value: 2)], actions: [AddToVariable(variable: "keys"), ReloadScene]),
        (only_if: [(variable: "keys", value: 2)], actions: [SAY({keys}), Quit])"#;
    let mut played = folder(&ruled("Level", "", rules)).start();
    assert!(!played.frames(2).game.wants_to_end());
    assert!(played.frames(1).game.wants_to_end() && played.said() == "2");
}

#[test]
fn rules_are_written_a_line_for_each_action_and_read_back_the_same() {
    let rule = r#"(when: TriggerEntered(group: "player"), once: true, only_if: [(variable: "keys")], actions: [Destroy(target: Other), Wait(seconds: 2)])"#;
    let folder = folder(&ruled("Door", "Collider(trigger: true),", rule));
    folder.cuelight("fmt game").succeeds();
    let lines: Vec<_> = folder.read(MAIN).lines().map(|line| line.trim().to_owned()).collect();
    let wanted = "(|when: TriggerEntered(group: \"player\"),|only_if: [|(variable: \"keys\"),|],|once: true,|actions: [|\
                  Destroy(target: Other),|Wait(seconds: 2.0),|],|),";
    crate::support::assert_has(&lines.join("|"), wanted);
    assert_eq!(folder.cuelight("fmt game").succeeds() + &folder.cuelight("check game").err, "");
}

#[test]
fn a_replay_notices_a_rule_that_no_longer_runs() {
    let folder = folder(&ruled("Clock", "", "(when: Timer(seconds: 0.1), actions: [])"));
    folder.cuelight("run game --headless --frames 20 --record run.cuerec").succeeds();
    folder.cuelight("run game --headless --replay run.cuerec").succeeds();
    folder.replace(MAIN, "0.1", "0.2");
    folder.cuelight("run game --headless --replay run.cuerec").fails_with(&["frame 6"]);
}
