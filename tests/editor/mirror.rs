//! The editor's copy of a running world, and its history.

use crate::editor::document::describe;
use crate::support::{Folder, Played};
use cuelight::play::history::{BUDGET_BYTES, Differ, Mirror, StateHistory};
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
            let change = differ.diff(&played.game, |_| false);
            mirror.apply(&change);
            history.push(frame, change, (frame % 16 == 0).then(|| Differ::default().diff(&played.game, |_| false)));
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
        mirror.apply(&differ.diff(&played.game, |_| false));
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
        let change = differ.diff(&played.frames(1).game, |_| false);
        let snapshot = (frame % 100 == 0).then(|| Differ::default().diff(&played.game, |_| false));
        roomy.push(frame, change.clone(), snapshot.clone());
        tight.push(frame, change, snapshot);
    }
    assert!(roomy.first_frame() == Some(0) && roomy.bytes() < BUDGET_BYTES / 10);
    assert!(tight.bytes() <= 300_000 && tight.at(100).is_none() && tight.at(3599).is_some());
}
