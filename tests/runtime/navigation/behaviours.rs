//! Patrol, Chase and the actions, and how the timeline explains them.

use super::check;
use crate::support::{Folder, assert_has};
use cuelight::play::log::{Explanation, FrameReader, Log};

#[test]
fn a_patrol_visits_its_points_in_its_order_and_passes_over_one_that_it_cannot_reach() {
    check(
        "local points = { v(3, 0, 0), v(3, 0, 3), v(40, 0, 0), v(0, 0, 3) }
        sweep({ { { 'Loop', '1 2 4 1 2' }, { 'Back and forth', '1 2 4 2 1' } } }, function(case)
            level(12)
            local it, visited = agent('A', O, { speed = 7, acceleration = 60 }), {}
            it.entity:addComponent('Path', { points = points })
            it.arrived:connect(self, function()
                for index, point in points do
                    if vector.magnitude(at(it) - point) < 0.2 then table.insert(visited, index) end
                end
            end)
            local patrol = it.entity:addComponent('@cuelight/patrol.luau', { mode = case[1], waitTime = 0.2 })
            while #visited < 5 do task.wait() end
            same(table.concat(visited, ' '), case[2])
            it:goTo(v(-4, 0, -4)) arrive({ it }, 3) near(at(it), v(-4, 0, -4), 0.2)
            task.wait(0.3) near(it.destination, points[visited[5]], 0.02) same(it.status, 'Walking')
            patrol.enabled = false same(it.status, 'Idle')
        end)",
    );
}

#[test]
fn a_chase_begins_only_with_a_clear_sight_in_range_and_ahead_and_ends_when_the_trail_is_cold() {
    check(
        "level(30) wall(3, -3, 2, 0.3)
        local it = agent('A', O, { speed = 0.5 })
        it.entity:addComponent('@cuelight/chase.luau', { sightRange = 8, speed = 2, giveUpTime = 1 })
        local player = K.walker(v(0, 0, 3)).entity player:addToGroup('player')
        for _, unseen in { v(0, 0, 3), v(0, 0, -9), v(5, 0, -5), v(-5, 0, -2) } do
            player.transform.position = unseen task.wait(0.3) same(it.status, 'Idle')
        end
        player.transform.position = v(-2, 0, -6) task.wait(0.2) same(it.target, player) same(it.speed, 2)
        player.transform.position = v(0, 0, 5) task.wait(1.5) same(it.target, player)
        player.transform.position = v(13, 0, -13) task.wait(0.8) same(it.target, player)
        task.wait(0.4) same(it.status, 'Idle') same(it.speed, 0.5)
        player.transform.position = at(it) + it.entity.transform.forward * 3 task.wait(0.2) same(it.target, player)
        player:destroy() task.wait(0.2) same(it.status, 'Idle') same(it.speed, 0.5)",
    );
}

#[test]
fn rules_send_and_stop_an_agent_and_the_timeline_leads_from_its_arrival_to_the_order() {
    let folder = Folder::with_scene(
        r#"(position: (0, -0.5, 0), scale: (20, 1, 20), components: [Collider(), NavMesh()]),
        (name: "Far", groups: ["posts"], position: (-8, 0, 0)), (name: "Near", groups: ["posts"], position: (2, 0, 0)),
        (name: "Moon", position: (0, 90, 0)),
        (name: "Guard", position: (0, 1, 0), components: [CharacterController(), NavAgent(), Actions(rules: [
            (actions: [GoTo(to: Group(group: "posts"))]),
            (when: Event(event: "arrived"), actions: [Print(text: "arrived"), GoTo(to: Named(name: "Moon"))]),
            (when: Event(event: "blocked"), actions: [
                Print(text: "blocked"), GoTo(to: Named(name: "Far"), follow: true), Wait(seconds: 0.5), StopWalking()]),
        ])])"#,
    );
    let mut played = folder.start();
    let mut log = Log::default();
    log.append(played.frames(200).game.take_trace());
    assert_eq!(played.said(), "arrived, blocked");
    let world = played.game.world();
    let place = world.world_position(world.find_path("Guard").unwrap());
    assert!((0.0..0.6).contains(&place.x), "{place}");

    let mut reader = FrameReader::default();
    let spans = (0..=200).flat_map(|frame| reader.read(&log, frame).spans.clone());
    let story: Vec<String> = spans.filter_map(|span| Some(Explanation::of(&log, span.id, 0.0)?.sentence())).collect();
    let told = |start: &str| story.iter().find(|it| it.starts_with(start)).unwrap_or_else(|| panic!("{story:#?}"));
    assert_has(told("Guard's agent arrived at Near"), "have Guard go to the group posts, frame 1");
    assert_has(told("Guard's agent cannot reach Moon, since its goal is too far"), "Guard's agent arrived at Near");
}

#[test]
fn why_not_says_what_keeps_an_agent_from_arriving() {
    for (agent, more, words) in [
        ("", "", "Guard has no goal."),
        (r#"target: Entity(["goal"]), speed: 1"#, "", "Guard is still on its way, with 3.5 m to go."),
        (
            r#"target: Entity(["goal"])"#,
            "NavObstacle(size: (0.2, 1, 2))",
            "is blocked, since no walkable way leads there.",
        ),
    ] {
        let folder = Folder::with_scene(&format!(
            r#"(position: (0, -0.4, 0), scale: (8, 0.8, 8), components: [Collider(), NavMesh()]),
            (scale: (1, 1, 8), components: [{more}]), (id: "goal", position: (2, 0, 0)),
            (name: "Guard", position: (-2, 1, 0), components: [
                CharacterController(), NavAgent({agent}), Actions(rules: [(when: Event(event: "arrived"))])])"#
        ));
        assert_has(&folder.cuelight("why game Guard rule1 --frames 30").succeeds(), words);
    }
}
