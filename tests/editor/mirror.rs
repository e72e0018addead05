//! The editor's copy of a running world, and its history.

use crate::editor::document::describe;
use crate::support::{Folder, Played};
use cuelight::play::history::{BUDGET_BYTES, Differ, Inspected, Mirror, StateHistory};
use cuelight_runtime::engine::Setup;

/// A script that changes the tree at random, from inside callbacks too.
pub const CHAOS: &str = r#"
local all = {}
local function any() local it = all[math.random(#all)] return if it and not it.isDestroyed then it else nil end
function S:onInit() table.insert(all, self.entity) self.age = 0 end
function S:onEnable() if math.random() < 0.2 then pcall(function() any():setActive(true) end) end end
function S:onDisable() end
function S:onDestroy() end
function S:onLateUpdate() self.age += 1 end
function S:onUpdate()
    local roll = math.random(14)
    pcall(function()
        if self.entity.name == "Hero" then
            for _ = 1, 2 do Scene.create(`E{math.random(5)}`):addComponent("hero.luau") end
        elseif roll == 1 then self.entity:destroy()
        elseif roll == 2 then self.entity:setParent(any())
        elseif roll == 3 then self.entity:setSiblingIndex(math.random(4))
        elseif roll == 4 then self.entity:setActive(false)
        elseif roll == 5 then any():setActive(true)
        elseif roll == 6 then self.entity.transform:rotate(5, 6, 7)
        elseif roll == 7 then self.entity:addComponent("Mesh").color = vector.one * math.random()
        elseif roll == 8 then self.entity:getComponent("Mesh"):destroy()
        elseif roll == 9 then self.entity.name = `N{math.random(5)}` end
    end)
end"#;

#[test]
fn the_mirror_and_its_history_match_the_world_in_every_frame() {
    let folder = Folder::with_script(CHAOS);
    for seed in 0..6 {
        let mut played = Played::start(Setup { seed, ..Setup::new(folder.project()) });
        let mut differ = Differ::default();
        let mut mirror = Mirror::default();
        let mut history = StateHistory::new(BUDGET_BYTES);
        let mut truth = Vec::new();
        for frame in 0..50 {
            let change = differ.diff(&played.game, Inspected::These(&[]));
            mirror.apply(&change);
            history.push(
                frame,
                change,
                (frame % 16 == 0).then(|| Differ::default().diff(&played.game, Inspected::These(&[]))),
            );
            truth.push(describe(&played.game.world()));
            assert_eq!(describe(mirror.world()), truth[frame as usize], "seed {seed}, frame {frame}");
            played.frames(1).said();
        }
        assert!(truth[49].len() > 15);
        for frame in (0..50).step_by(3) {
            let past = history.at(frame).unwrap();
            assert_eq!(describe(past.world()), truth[frame as usize], "seed {seed}, frame {frame}");
            let hero = &past.world()[past.world().find_by_name(past.world().root, "Hero").unwrap()];
            assert_eq!(past.script_fields(&hero.id, 0).unwrap()[0].default.as_number(), Some(frame.into()));
        }
    }
}

#[test]
fn the_mirror_follows_a_world_whose_tree_stays_the_same() {
    let folder = Folder::with_script(
        r#"function S:onStart() self.mesh = self.entity:createChild("Child"):addComponent("Mesh") end
        function S:onUpdate()
            local roll, entity = math.random(6), if math.random(2) == 1 then self.entity else self.mesh.entity
            if roll == 1 then entity.transform:translate(1, 0, 0)
            elseif roll == 2 then entity.transform.rotation += vector.create(0, 720, 0)
            elseif roll == 3 then entity.runsWhenPaused = not entity.runsWhenPaused
            elseif roll == 4 then entity:addToGroup(`g{Time.frame}`)
            elseif roll == 5 then self.mesh.color = vector.one * math.random() end
        end"#,
    );
    let mut played = folder.start();
    let mut differ = Differ::default();
    let mut mirror = Mirror::default();
    for frame in 0..60 {
        mirror.apply(&differ.diff(&played.game, Inspected::These(&[])));
        assert_eq!(describe(mirror.world()), describe(&played.game.world()), "frame {frame}");
        played.frames(1).said();
    }
}

#[test]
fn a_minute_of_the_playground_fits_the_budget_and_a_small_budget_drops_the_oldest() {
    let mut played = Folder::sample("playground").start();
    let mut differ = Differ::default();
    let mut roomy = StateHistory::new(BUDGET_BYTES);
    let mut tight = StateHistory::new(300_000);
    for frame in 0..3600 {
        let change = differ.diff(&played.frames(1).game, Inspected::These(&[]));
        let snapshot = (frame % 100 == 0).then(|| Differ::default().diff(&played.game, Inspected::These(&[])));
        roomy.push(frame, change.clone(), snapshot.clone());
        tight.push(frame, change, snapshot);
    }
    assert!(roomy.first_frame() == Some(0) && roomy.bytes() < BUDGET_BYTES / 10);
    assert!(tight.bytes() <= 300_000 && tight.at(100).is_none() && tight.at(3599).is_some());
}

#[test]
fn the_mirror_follows_a_world_that_it_looks_at_only_now_and_then() {
    let folder = Folder::with_script(CHAOS);
    // The longest wait is past what the world's journal keeps.
    for wait in [3, 7, 70] {
        let mut played = folder.start();
        let mut differ = Differ::default();
        let mut mirror = Mirror::default();
        for round in 0..140 / wait {
            mirror.apply(&differ.diff(&played.frames(wait).game, Inspected::These(&[])));
            assert_eq!(describe(mirror.world()), describe(&played.game.world()), "every {wait}, round {round}");
        }
    }
}

#[test]
fn a_change_among_many_scripts_holds_only_what_changed_and_the_inspected_fields() {
    let entities: String =
        (0..300).map(|number| format!(r#"(id: "e{number}", components: [Script(source: "s.luau")]),"#)).collect();
    let text =
        "function S:onUpdate() self.frame = Time.frame if self.entity.id == 'e7' then Scene.create('New') end end";
    let mut played = Folder::with_scene(&entities).with("s.luau", crate::support::script(text)).start();
    let mut differ = Differ::default();
    let whole = differ.diff(&played.game, Inspected::All);
    let mut mirror = Mirror::of(&whole);
    assert!(mirror.has_all_fields());
    let change = differ.diff(&played.frames(2).game, Inspected::These(&["e9".into()]));
    mirror.apply(&change);
    assert!(change.bytes() < whole.bytes() / 50 && !mirror.has_all_fields());
    assert_eq!(describe(mirror.world()), describe(&played.game.world()));
    assert_eq!(mirror.value_of("e9", Some(0), "frame").and_then(|it| it.as_number()), Some(2.0));
    assert_eq!(mirror.value_of("e8", Some(0), "frame"), None);
}
