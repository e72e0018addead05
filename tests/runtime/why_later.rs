//! A question that is asked after the run gets the answer that it would have got had it been asked before.

use crate::support::{Folder, assert_has, press, script};
use cuelight_runtime::Callback;
use cuelight_runtime::engine::why::{Question, Subject};
use cuelight_runtime::engine::{FrameInput, Game, Setup};
use cuelight_runtime::glam::vec2;
use cuelight_runtime::systems::input::Event;

/// Player walks through Key, Ghost and Door, past Far, and shoots a ray at Key. Lid hides Key from the pointer.
fn level() -> Folder {
    let ears = ["TriggerEnter", "CollisionEnter", "PointerDown", "Input", "UnhandledInput", "JointBreak"];
    let walk = "function S:onTriggerEnter(other) if other.name == 'Coin' then other:destroy() end end
        function S:onInput(event) event:consume() end
        function S:onPhysicsUpdate()
            self.entity.transform.position += vector.create(0.4, 0, 0)
            Physics.raycast(vector.create(0, -5, 0), vector.create(0, 1, 0), 9)
        end";
    Folder::with_scene(
        &r#"(name: "Key", components: [EARS, Collider(), Joint(break_force: 1000), RigidBody(gravity_scale: 0)]),
        (name: "Ghost", position: (2, 0, 0), components: [EARS, Collider(trigger: true, layer: "Ghost")]),
        (name: "Far", position: (0, 4, 0), components: [EARS, Collider(trigger: true)]),
        (name: "Coin", position: (-2, 0, 0), components: [EARS, Collider(trigger: true)]),
        (name: "Door", position: (4, 0, 0), components: [Collider(trigger: true), Variables(variables: [(name: "keys")]),
            Actions(rules: [
                (when: TriggerEntered(), only_if: [(target: This, variable: "keys")]),
                (when: Start, actions: [SendEventTo(target: This, event: "opne")]),
                (when: Event(event: "open")),
            ])]),
        (name: "Lid", position: (0, 0, 3), components: [Collider()]),
        (name: "Player", position: (-4, 0, 0),
            components: [Script(source: "walk.luau"), RigidBody(kind: Kinematic), Collider()]),
        (name: "Eye", position: (0, 0, 9), components: [Camera()])"#
            .replace("EARS", r#"Script(source: "ears.luau")"#),
    )
    .with("project.ron", r#"Project(version: 1, physics: (layers: ["Ghost"], ignore: {"Ghost": ["Default"]}))"#)
    .with("ears.luau", script(&ears.map(|name| format!("function S:on{name}() end\n")).concat()))
    .with("walk.luau", script(walk))
}

fn played(folder: &Folder, prepare: impl FnOnce(&Game)) -> Game {
    let game = Game::new(Setup::new(folder.project())).unwrap();
    prepare(&game);
    game.load().unwrap();
    for frame in 1..=25 {
        let events = match frame {
            2 => vec![Event::Pointer(vec2(640.0, 360.0))],
            3 => vec![press("MouseLeft", true)],
            _ => Vec::new(),
        };
        game.step(&FrameInput { events, ..FrameInput::lasting(1.0 / 60.0) });
    }
    assert!(!game.had_error(), "{:?}", game.take_output());
    game
}

fn about(game: &Game, name: &str, callback: Callback) -> Question {
    let world = game.world();
    let key = world.all().find(|&key| &*world[key].name == name).unwrap();
    Question { entity: Subject::Serial(world[key].serial), callback, other: None, rule: None, state: None }
}

/// Checks each question, and gives all the answers.
fn recalled(folder: &Folder, questions: impl FnOnce(&Game) -> Vec<Question>) -> String {
    let start = Game::new(Setup::new(folder.project())).unwrap();
    start.load().unwrap();
    let noted = played(folder, Game::keep_notes);
    let check = |question: Question| {
        let answer = noted.recall(&question).unwrap_or_else(|| panic!("{question:?}")).unwrap();
        assert_eq!(answer, played(folder, |game| game.ask(question.clone())).answer().unwrap(), "{question:?}");
        format!("{answer}\n")
    };
    questions(&start).into_iter().map(check).collect()
}

#[test]
fn callbacks_pairs_and_rules() {
    let answers = recalled(&level(), |game| {
        let mut questions = Vec::from_iter(Callback::ALL.iter().map(|&callback| about(game, "Key", callback)));
        let player = about(game, "Player", Callback::Start).entity;
        for name in ["Key", "Ghost", "Far", "Coin", "Door", "Lid"] {
            for callback in [Callback::TriggerEnter, Callback::CollisionEnter, Callback::PointerDown] {
                questions.push(about(game, name, callback));
                questions.push(Question { other: Some(player.clone()), ..about(game, name, callback) });
            }
        }
        questions.extend((0..3).map(|rule| Question { rule: Some(rule), ..about(game, "Door", Callback::Start) }));
        questions
    });
    for part in [
        "Far and Player never touched. They came closest in frame",
        "Player overlapped Ghost in frame",
        "Coin was destroyed",
        "but `keys` was 0",
        "but `opne` has",
        "blocked by the collider of Lid",
        "was consumed by Player.onInput",
        "Physics.raycast found Key",
        "The Joint on Key broke in frame",
    ] {
        assert_has(&answers, part);
    }
}

#[test]
fn states() {
    let folder = Folder::sample("vault");
    folder.replace("project.ron", "scenes/title.ron", "scenes/vault.ron");
    let answers = recalled(&folder, |game| {
        let ask = |state: &str| Question { state: Some(state.into()), ..about(game, "Guard", Callback::Start) };
        vec![ask("patrol"), ask("startle")]
    });
    assert_has(&answers, "is in `patrol`");
    assert_has(&answers, "was held back in frame");
}

#[test]
fn what_was_not_noted_is_not_answered() {
    let late = "function S:onUpdate()
        if Time.frame == 20 then Scene.findByName('Lid'):addComponent('ears.luau') end
    end";
    let folder = level().with("late.luau", script(late));
    folder.replace("scenes/main.ron", "[Camera()]", r#"[Camera(), Script(source: "late.luau")]"#);
    let game = played(&folder, Game::keep_notes);
    assert!(game.recall(&about(&game, "Lid", Callback::CollisionEnter)).is_none());
    let wall = Some(about(&game, "Lid", Callback::Start).entity);
    assert!(game.recall(&Question { other: wall, ..about(&game, "Key", Callback::CollisionEnter) }).is_none());
    assert!(game.recall(&about(&game, "Lid", Callback::Update)).is_some());
}
