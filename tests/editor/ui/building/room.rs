//! The measure of the level-building tools: how much work one room is.

use super::*;
use crate::support::script;

const MAX_ACTIONS: usize = 60;
const WALKER: &str = r#"function S:onPhysicsUpdate(dt)
    self.entity:getComponent("CharacterController"):move(vector.create(0, -5, -8) * dt)
end"#;

/// Works the editor, and counts each click, drag, key and turn of the wheel.
struct Designer {
    app: App,
    actions: usize,
}

impl Designer {
    fn does(&mut self, action: impl FnOnce(&mut App)) {
        self.actions += 1;
        action(&mut self.app);
    }

    fn clicks(&mut self, label: &str) {
        self.app.wait_for_text(label);
        self.does(|app| app.click(label));
    }
}

#[test]
fn a_furnished_walkable_room_takes_under_sixty_clicks_drags_and_keys() {
    let outside = r#"(name: "Porch", position: (2, -0.5, 22), scale: (4, 1, 4), components: [Collider()]),
        (name: "Player", position: (2, 0.05, 23), components: [CharacterController(center_height: 1), Script(source: "walk.luau")])"#;
    let folder = with_kit(outside).with("walk.luau", script(WALKER));
    let mut designer = Designer { app: App::open(&folder), actions: 0 };

    designer.does(|app| app.click_at(app.rect(None, "Asset kit").center(), PointerButton::Secondary));
    designer.clicks("Place with a mesh collider");
    // A double click opens the folder.
    designer.actions += 1;
    designer.does(|app| {
        let pos = app.rect(None, "Asset kit").center();
        for pressed in [true, false, true, false] {
            let click =
                Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
            app.harness.input_mut().events.extend([Event::PointerMoved(pos), click]);
        }
        app.settle();
    });
    designer.does(|app| app.zoom_out(5.0));

    designer.clicks("Asset kit/floor.glb");
    designer.does(|app| app.key(Key::B));
    designer.clicks("Paint a rectangle");
    designer.does(|app| app.drag_between(ground(-18.0, -18.0), ground(18.0, 18.0)));
    designer.clicks("Asset kit/wall.glb");
    designer.does(|app| app.drag_between(ground(-18.0, -18.0), ground(18.0, 18.0)));
    designer.clicks("Asset kit/doorway.glb");
    designer.does(|app| app.click_point(vec3(2.0, 2.0, 20.5)));

    designer.does(|app| app.key(Key::C));
    designer.clicks("Draw stairs");
    designer.does(|app| app.drag_between(ground(0.5, 4.0), ground(3.5, 0.0)));

    designer.clicks("Asset kit/torch.glb");
    designer.does(|app| app.key(Key::B));
    designer.clicks("Scatter on surfaces");
    for point in [vec3(-10.0, 2.5, -19.5), vec3(10.0, 2.5, -19.5), vec3(-19.5, 2.5, -10.0), vec3(-19.5, 2.5, 10.0)] {
        designer.does(|app| app.click_point(point));
    }
    designer.clicks("Asset kit/barrel.glb");
    designer.actions += 1;
    designer.does(|app| app.holding(CTRL, |app| app.click("Asset kit/crate.glb")));
    designer.does(|app| app.drag_between(ground(-14.0, -16.0), ground(-14.0, 8.0)));
    designer.does(|app| app.drag_between(ground(10.0, -16.0), ground(10.0, 4.0)));
    designer.does(|app| app.chord(CTRL, Key::S));

    let Designer { app, actions } = designer;
    println!("the room took {actions} actions");
    assert!(actions < MAX_ACTIONS, "{actions}");
    let count = |stem| app.all_named(stem).len();
    assert_eq!(["Floor", "Wall", "Doorway", "Stairs", "Torch"].map(count), [100, 39, 1, 1, 4]);
    assert!(count("Barrel") > 0 && count("Crate") > 0 && count("Barrel") + count("Crate") >= 10);
    assert_eq!(app.layout_of("Torch").iter().map(|it| it[2]).collect::<Vec<_>>(), [90.0, 90.0, 0.0, 0.0]);
    assert_eq!(cuelight_runtime::check::check(&folder.project()), []);

    // The player comes in by the doorway, goes up and off the stairs, and is stopped by the far wall.
    let mut played = folder.start();
    let mut path = Vec::new();
    for _ in 0..400 {
        let world = played.frames(1).game.world();
        path.push(world.world_position(world.find_path("Player").unwrap()));
    }
    assert!(path.iter().any(|point| point.y > 1.95), "{path:?}");
    assert!(path[399].abs_diff_eq(vec3(2.0, FLOOR_TOP, -19.0), 0.05), "{}", path[399]);
    assert_eq!(played.said(), "");
}
