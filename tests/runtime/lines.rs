//! Lines, trails, and what scripts draw with `Debug`.

use crate::runtime::pictures::{night, shows};
use crate::support::{Folder, Played, assert_has, script};
use cuelight_runtime::engine::{FrameInput, Setup};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::systems::debug::DebugFigure;

fn debugging(text: &str) -> Played {
    Played::start(Setup { draws_debug: true, ..Setup::new(Folder::with_script(text).project()) })
}

#[test]
fn a_debug_shape_lasts_for_a_frame_or_for_its_time_and_does_not_flicker_between_physics_steps() {
    let mut played = debugging(
        "function S:onStart()
            Debug.ray(vector.one, vector.create(0, 2, 0), '#ff0000')
            Debug.box(vector.zero, vector.one, '#00ff00', 0.05)
            Debug.text(vector.zero, 12.5, nil, 0.1)
        end
        function S:onPhysicsUpdate() Debug.sphere(vector.zero, 2) end",
    );
    let mut counts = Vec::new();
    for frame in 0..13 {
        let shapes = played.step(&FrameInput::lasting(1.0 / 120.0)).game.debug_shapes();
        if frame == 0 {
            assert_eq!(shapes[0].figure, DebugFigure::Arrow { from: Vec3::ONE, to: Vec3::new(1.0, 3.0, 1.0) });
            assert_eq!(shapes[1].color.0, [0.0, 1.0, 0.0, 1.0]);
            assert_eq!(shapes[2].figure, DebugFigure::Text { position: Vec3::ZERO, text: "12.5".into() });
        }
        counts.push(shapes.len());
    }
    assert_eq!((counts, played.said()), (vec![3, 3, 3, 3, 3, 3, 2, 2, 2, 2, 2, 2, 1], String::new()));
}

#[test]
fn a_wrong_debug_call_warns_in_the_editor_and_changes_nothing_anywhere() {
    let text = "function S:onStart() Debug.line('here') Debug.line(vector.zero, vector.one) print('went on') end";
    let mut editor = debugging(text);
    assert_has(&editor.frames(1).complaints(), "hero.luau:2: warning: nothing is drawn: `line` needs a vector");
    assert_eq!((editor.said(), editor.game.debug_shapes().len()), ("went on".into(), 1));
    let mut export = Folder::with_script(text).start();
    assert_eq!((export.frames(1).said(), export.game.debug_shapes().len()), ("went on".into(), 0));
}

/// The least and greatest X of all that is drawn.
fn extent(played: &Played) -> Option<[i32; 2]> {
    Some(played.game.draw_list().bounds?.map(|corner| (corner.x * 10.0).round() as i32))
}

#[test]
fn a_trail_is_as_long_as_its_lifetime_at_any_frame_rate_and_fades_when_its_entity_stops() {
    let entity = r#"(components: [Trail(lifetime: 0.5), Script(source: "fly.luau")])"#;
    let text = "function S:onUpdate(_, time) self.entity.transform:setPosition(math.min(time, 1) * 10, 0, 0) end";
    for rate in [20, 144] {
        let mut played = Folder::with_scene(entity).with("fly.luau", script(text)).start();
        let mut after_quarters = |count: u32| {
            for _ in 0..rate * count / 4 {
                played.step(&FrameInput::lasting(1.0 / f64::from(rate)));
            }
            extent(&played)
        };
        assert_eq!([after_quarters(4), after_quarters(1), after_quarters(2)], [Some([50, 100]), Some([75, 100]), None]);
    }
}

#[test]
fn a_trail_is_not_joined_across_a_clear_or_a_time_out_of_play() {
    for jump in ["trail:clear()", "trail.enabled = false task.wait() trail.enabled = true"] {
        let text = format!(
            "function S:onStart() task.spawn(self, function()
                local trail = self.entity:getComponent('Trail')
                task.wait() self.entity.transform:translate(1, 0, 0) task.wait()
                {jump} self.entity.transform:translate(8, 0, 0) task.wait()
                self.entity.transform:translate(1, 0, 0)
            end) end"
        );
        let folder =
            Folder::with_scene(r#"(components: [Trail(), Script(source: "s.luau")])"#).with("s.luau", script(&text));
        assert_eq!(extent(folder.start().frames(8)), Some([90, 100]), "{jump}");
    }
}

#[test]
fn a_line_is_drawn_through_its_points() {
    const RED: [u8; 3] = [241, 33, 33];
    let square = "points: [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], width: 0.2, color: \"#f00\"";
    let entities = |more| format!("(position: (-1, -1, 0), scale: (2, 2, 2), components: [Line({square}, {more})]),");
    let dark = [0; 3];
    shows(&night(&entities("")), &[(0.0, -1.0, RED), (1.05, 1.05, RED), (0.0, -1.15, dark), (-1.0, 0.0, dark)]);
    shows(&night(&entities("closed: true")), &[(-1.0, 0.0, RED), (0.0, 0.0, dark)]);
    shows(&night(&entities("world_space: true")), &[(0.5, 0.0, RED), (0.0, -1.0, dark)]);
}
