//! Work that takes a quicker way when there is much of it. Each test compares that way with a plain model.

use crate::support::{Folder, luau};
use cuelight_runtime::engine::Setup;

#[test]
fn a_signal_with_many_connections_calls_what_a_plain_list_would() {
    luau(
        "local signal, owners, handlers, model, calls = Signal.new(), {}, {}, {}, {}
        for i = 1, 12 do owners[i] = Scene.create('Owner'):addComponent('spy.luau') end
        for i = 1, 12 do handlers[i] = function() table.insert(calls, i) end end
        local function drop(test)
            for i = #model, 1, -1 do if test(model[i]) then table.remove(model, i) end end
        end
        local stranger = Signal.new():connect(self, print)
        for round = 1, 4000 do
            local o, h, roll = math.random(12), math.random(12), math.random(100)
            local some = model[math.random(math.max(#model, 1))]
            if roll <= 80 or not some then
                table.insert(model, { o = o, h = h, connection = signal:connect(owners[o], handlers[h]) })
            elseif roll == 81 then
                signal:disconnect(owners[o]) drop(function(it) return it.o == o end)
            elseif roll == 82 then
                signal:disconnect(handlers[h]) drop(function(it) return it.h == h end)
            elseif roll == 83 then
                owners[o]:destroy() drop(function(it) return it.o == o end)
                owners[o] = Scene.create('Owner'):addComponent('spy.luau')
            elseif roll <= 92 then
                signal:disconnect(owners[o], handlers[h]) drop(function(it) return it.o == o and it.h == h end)
            elseif roll <= 97 then
                if roll <= 95 then signal:disconnect(some.connection) else some.connection:disconnect() end
                signal:disconnect(stranger) drop(function(it) return it == some end)
            else
                calls = {} signal:emit() same(#calls, #model)
                for i, it in model do same(calls[i], it.h) end
                task.wait()
            end
        end
        assert(stranger.owner == self)",
    );
}

#[test]
fn an_emit_calls_those_connected_when_it_began_while_handlers_change_the_list() {
    luau(
        "local signal, connections, calls = Signal.new(), {}, {}
        for i = 1, 40 do
            connections[i] = signal:connect(self, function(isInner)
                if isInner then return end
                table.insert(calls, i)
                connections[i + 1]:disconnect()
                for _ = 1, 5 do signal:connect(self, function(isInner) assert(isInner) end) end
                signal:emit(true)
            end)
        end
        signal:emit()
        same(#calls, 20)
        for i, called in calls do same(called, i * 2 - 1) end",
    );
}

#[test]
fn the_latest_tween_of_each_field_wins() {
    luau(
        "local targets, model = {}, {}
        for i = 1, 8 do targets[i], model[i] = { a = 0, b = 0 }, { a = 0, b = 0 } end
        for round = 1, 30 do
            for _ = 1, 20 do
                local i, goal, goals = math.random(8), math.random(1000), {}
                for _, field in ({ { 'a' }, { 'b' }, { 'a', 'b' } })[math.random(3)] do
                    goals[field], model[i][field] = goal, goal
                end
                Tween.to(targets[i], goals, math.random(0, 5) / 60)
                if math.random(8) == 1 then task.wait() end
            end
            frames(7)
            for i, target in targets do same(target.a, model[i].a) same(target.b, model[i].b) end
        end",
    );
}

#[test]
fn a_tween_that_has_been_taken_over_ends_while_it_is_paused() {
    luau(
        "local target = Scene.create('Target').transform
        self.entity.runsWhenPaused = true Scene.paused = true
        local first = Tween.to(target, { position = v(1, 0, 0) }, 1)
        local second = Tween.to(target, { position = v(2, 0, 0) }, 1)
        frames(2)
        assert(first.isDone and not second.isDone) same(target.position, O)",
    );
}

#[test]
fn a_delayed_task_keeps_its_arguments_and_ends_only_with_its_owner() {
    luau(
        "local owners, rung, expected, timers = {}, {}, {}, {}
        for i = 1, 4 do owners[i] = Scene.create('Owner'):addComponent('spy.luau') end
        for i = 1, 200 do
            timers[i] = task.delay(owners[i % 4 + 1], 0, function(box, gap, n)
                assert(gap == nil and box[1] == n) table.insert(rung, n)
            end, { i }, nil, i)
        end
        for i = 1, 200 do
            if i % 3 == 0 then task.cancel(timers[i]) elseif i % 4 ~= 1 then table.insert(expected, i) end
        end
        owners[2].enabled = false
        frames(2)
        same(table.concat(rung, ' '), table.concat(expected, ' '))",
    );
}

/// A few changes edit a pass's list, some hundreds are merged into it, and more than that rebuild it.
#[test]
fn a_pass_calls_the_enabled_scripts_in_order_however_many_change() {
    let member = "return { onUpdate = function(self) self.heard(self) end }";
    Folder::luau(
        "local scripts, calls, onFirst = {}, {}, nil
        local function heard(script)
            if #calls == 0 and onFirst then onFirst() end
            table.insert(calls, script)
        end
        for i = 1, 2500 do
            scripts[i] = Scene.create('Member'):addComponent(if i % 7 == 0 then 'other.luau' else 'member.luau')
            scripts[i].heard = heard
            if i % 500 == 0 then task.wait() end
        end
        task.wait()
        local function check()
            calls = {} task.wait()
            local count = 0
            for _, script in scripts do
                if script.enabled then count += 1 assert(calls[count] == script) end
            end
            same(#calls, count)
        end
        for _, changes in { 5, 330, 330, 40, 1500, 300 } do
            for _ = 1, changes do
                local script = scripts[math.random(2, #scripts)]
                script.enabled = not script.enabled
            end
            check()
        end
        onFirst = function() for _ = 1, 200 do scripts[math.random(2, #scripts)].enabled = false end end
        check()",
    )
    .with("member.luau", member)
    .with("other.luau", member)
    .passes();
}

#[test]
fn each_script_of_a_crowded_entity_gets_every_callback_once() {
    let counter = "local S = {}
        function S:onInit() assert(not self.isInitialised) self.isInitialised = true end
        function S:onAwake() assert(self.isInitialised and not self.isAwake) self.isAwake = true end
        function S:onEnable() assert(self.isAwake and not self.isLive) self.isLive = true end
        function S:onDisable() assert(self.isLive) self.isLive = false end
        function S:onEnterTree() assert(not self.isIn) self.isIn = true self.entries = (self.entries or 0) + 1 end
        function S:onExitTree() assert(self.isIn) self.isIn = false end
        function S:onReady() assert(not self.isReady) self.isReady = true end
        return S";
    Folder::luau(
        "local entity, scripts = Scene.create('Crowded'), {}
        for round = 1, 600 do
            local roll, at = math.random(10), math.random(math.max(#scripts, 1))
            if roll <= 4 or #scripts == 0 then
                table.insert(scripts, entity:addComponent('counter.luau', { enabled = roll > 1 }))
            elseif roll <= 6 then
                scripts[at].enabled = not scripts[at].enabled
            elseif roll == 7 then
                entity:setActive(not entity.isActive)
            elseif roll == 8 then
                table.remove(scripts, at):destroy()
            elseif roll == 9 and entity.isActive then
                local entries = scripts[at].entries
                entity:setParent(nil) same(scripts[at].entries, entries + 1)
            else
                task.wait()
            end
            same(#entity:getComponents('Script'), #scripts)
            for _, script in scripts do
                assert(script.isInitialised and (script.isLive == true) == (script.enabled and entity.isActive))
                assert(not entity.isActive or script.isAwake and script.isIn and script.isReady)
            end
        end",
    )
    .with("counter.luau", counter)
    .passes();
}

#[test]
fn the_log_of_a_pass_follows_a_merged_change() {
    let folder = Folder::luau(
        "local entities = {}
        for i = 1, 2400 do
            entities[i] = Scene.create(`E{i}`) entities[i]:addComponent('member.luau')
            if i % 400 == 0 then task.wait() end
        end
        for i = 8, 2400, 8 do entities[i]:setActive(false) end
        frames(2)
        for i = 8, 2400, 8 do entities[i]:setActive(true) end
        frames(2)",
    )
    .with("member.luau", "return { onUpdate = function() end }");
    let mut played = crate::support::Played::start(Setup { trace: true, ..Setup::new(folder.project()) });
    assert_eq!(played.frames(12).said(), "done");
    let mut text = Vec::new();
    let mut writer = cuelight_runtime::trace::JsonlWriter::new(&mut text);
    writer.write(&played.game.take_trace()).unwrap();
    writer.finish().unwrap();
    let rows = String::from_utf8(text).unwrap();
    let rows = rows.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let updates: Vec<_> = rows.filter(|row| row["callback"] == "onUpdate").collect();
    for (frame, skipped) in [(9, 8), (11, usize::MAX)] {
        let called = updates.iter().filter(|row| row["frame"] == frame).map(|row| row["entity"].as_str().unwrap());
        let expected = (1..=2400).filter(|number| number % skipped != 0).map(|number| format!("E{number}"));
        assert_eq!(called.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    }
}

#[test]
fn only_the_contacts_of_what_leaves_are_broken() {
    luau(
        "local zone = make('Zone', O, 'RigidBody', { kind = 'Kinematic' })
        local halves, coins = {}, {}
        for i = 1, 2 do
            halves[i] = zone:createChild('Half')
            halves[i].transform.scale = v(99, 1, 1) halves[i]:addComponent('Collider')
        end
        for i = 1, 6 do coins[i] = make(`C{i}`, v(i * 2, 0, 0), 'Collider', { trigger = true }) end
        local exits = {}
        spy(zone, 'none', {
            onTriggerEnter = function(_, coin) if coin == coins[2] or coin == coins[3] then coin:destroy() end end,
            onTriggerExit = function(_, coin) table.insert(exits, coin.name) end,
        })
        local function exited() frames(2) local text = table.concat(exits, ' ') exits = {} return text end
        same(exited(), 'C2 C3')
        halves[1]:setActive(false) coins[5]:getComponent('Collider').enabled = false
        same(exited(), 'C5')
        coins[6]:setActive(false) halves[2]:destroy()
        same(exited(), 'C6 C1 C4')",
    );
}
