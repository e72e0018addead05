//! The everyday helpers of the script API.

use crate::support::{Folder, assert_has, luau, press, scene, script, scripted};
use cuelight_runtime::trace::JsonlWriter;

#[test]
fn points_and_directions_go_between_spaces_under_a_turned_and_mirrored_parent() {
    luau(
        "local parent = make('Parent', v(10, 0, 0))
        parent.transform.rotation, parent.transform.scale = v(0, 90, 0), v(-2, 3, 4)
        local child = parent:createChild('Child')
        for _, point in { v(1, 0, 0), v(0, 1, 0), v(0, 0, -1), v(1, 2, 3) } do
            child.transform.position = point
            local world = child.transform.worldPosition
            near(parent.transform:transformPoint(point), world)
            near(parent.transform:inverseTransformPoint(world), point)
            local direction = parent.transform:transformDirection(point)
            near(vector.magnitude(direction), vector.magnitude(point))
            near(parent.transform:inverseTransformDirection(direction), point)
        end
        near(parent.transform:transformDirection(1, 0, 0), v(0, 0, 1))
        near(parent.transform:transformDirection(0, 0, -1), v(-1, 0, 0))
        parent.transform.scale = O
        fails('scale of 0', function() parent.transform:inverseTransformPoint(O) end)",
    );
}

#[test]
fn an_entity_turns_about_a_point_and_towards_a_target() {
    luau(
        "local moon = make('Moon', v(3, 1, 0)).transform
        moon:rotateAround(v(1, 0, 0), v(0, 5, 0), 90)
        near(moon.position, v(1, 1, -2)) near(moon.rotation, v(0, 90, 0))
        fails('axis', function() moon:rotateAround(O, O, 1) end)

        local guard = make('Guard', O).transform
        same(guard:rotateTowards(v(5, 0, 0), 60), false) near(guard.rotation, v(0, -60, 0))
        same(guard:rotateTowards(v(5, 0, 0), 60), true) near(guard.forward, v(1, 0, 0))",
    );
}

#[test]
fn angles_and_rotations_blend_the_shortest_way() {
    luau(
        "same(Math.deltaAngle(350, 10), 20) same(Math.deltaAngle(-710, 350), -20) same(Math.deltaAngle(0, 180), 180)
        same(Math.lerpAngle(350, 10, 0.25), 355)
        near(Math.lerpRotation(v(0, 350, 0), v(0, 30, 0), 0.5), v(0, 10, 0))
        near(Math.rotateTowards(v(0, 170, 0), v(0, -170, 0), 5), v(0, 175, 0))
        same(Math.rotateTowards(v(0, 170, 0), v(0, 190, 0), 25), v(0, 190, 0))
        near(Math.rotateTowards(O, v(0, 1, 0), 0.01).y, 0.01, 1e-5)

        local guard = make('Guard', O).transform
        for _, turn in { { 200, 220 }, { 170, -170 }, { -10, 10 } } do
            guard.worldRotation = v(0, turn[1], 0)
            local tween, turned = Tween.to(guard, { worldRotation = v(0, turn[2], 0) }, 0.1), 0
            repeat
                local last = guard.forward
                task.wait()
                turned += math.deg(vector.angle(last, guard.forward))
            until tween.isDone
            near(turned, 20, 0.1)
        end",
    );
}

#[test]
fn values_move_towards_a_target_and_ease_alike_at_any_frame_rate() {
    luau(
        "same(Math.moveTowards(1, 5, 3), 4) same(Math.moveTowards(1, -0.1, 3), -0.1)
        near(Math.moveTowards(O, v(3, 4, 0), 2.5), v(1.5, 2, 0))
        fails('vectors', function() Math.moveTowards(O, 1, 1) end)
        for _, rate in { 10, 60, 144 } do
            local value, velocity, point, speed = 0, nil, O, nil
            for _ = 1, rate / 2 do
                value, velocity = Math.smoothDamp(value, 10, velocity, 0.5, 1 / rate)
                point, speed = Math.smoothDamp(point, v(0, 10, 0), speed, 0.5, 1 / rate)
            end
            near(value, 10 * (1 - 3 * math.exp(-2)), 0.01) near(point.y, value)
        end
        near((Math.smoothDamp(0, 10, 0, 0, 1)), 10) same((Math.smoothDamp(3, 10, 0, 1, 0)), 3)",
    );
}

#[test]
fn a_seed_gives_its_own_numbers_and_leaves_math_random_alone() {
    luau(
        "-- The first output of SplitMix64 from 0 is 0xe220a8397b1dcdaf.
        near(Random.new(0):number(), 0xe220a839 / 2 ^ 32, 1e-9)
        math.randomseed(5) local expected = math.random() math.randomseed(5)
        local a, b, other = Random.new(7), Random.new(7), Random.new(8)
        local seen, list = {}, { 1, 2, 3, 4, 5, 6, 7, 8 }
        for _ = 1, 200 do
            local drawn = a:integer(-1, 2)
            same(drawn, b:integer(-1, 2))
            seen[drawn] = true
        end
        same(seen, { [-1] = true, [0] = true, [1] = true, [2] = true })
        assert(a:number() ~= other:number() and a:number(5, 6) >= 5 and a:pick({}) == nil and a:pick({ 4 }) == 4)
        near(vector.magnitude(a:direction()), 1)
        a:shuffle(list) assert(table.concat(list) ~= '12345678') table.sort(list) same(table.concat(list), '12345678')
        same(math.random(), expected)",
    );
}

#[test]
fn components_are_found_above_and_below_and_a_copy_takes_a_scale() {
    luau(
        "local top = make('Top', O, 'Light', {})
        local middle = top:createChild('Middle')
        local low = middle:createChild('Low')
        local mesh, lamp = low:addComponent('Mesh'), low:addComponent('Light')
        same(middle:getComponentInParent('Light'), top:getComponent('Light')) same(low:getComponentInParent('Light'), lamp)
        same(top:getComponentInChildren('Mesh'), mesh) same(middle:getComponentInParent('Mesh'), nil)
        same(#top:getComponentsInChildren('Light'), 2)
        low:destroy() same(top:getComponentInChildren('Mesh'), nil)
        same(top:clone({ scale = 2 }).transform.scale, v(2, 2, 2)) same(top:clone({ scale = v(1, 2, 3) }).transform.scale.z, 3)",
    );
}

const GUN: &str = "S.properties = {
    weapon = { maxDamage = 5, tint = Property.color('#ff0000'), aim = { target = Property.entity() } },
    waves = { { count = 1, boss = false } },
}
function S:onAwake() self.weapon.maxDamage += 1 print(self.weapon.maxDamage, self.weapon.aim.target, self.waves) end";

#[test]
fn a_property_can_be_a_table_of_named_fields() {
    let given = r#"{"weapon": (maxDamage: 7, aim: {"target": Entity(["b"])}), "waves": [{"count": 2}, (boss: true)]}"#;
    let entities = format!(
        r#"(name: "A", components: [Script(source: "gun.luau", properties: {given})]),
        (id: "b", name: "B", components: [Script(source: "gun.luau")]),"#
    );
    let folder = Folder::with_scene(&entities).with("gun.luau", script(GUN));
    let first = "8\tB\t{ { boss = false, count = 2 }, { boss = true, count = 1 } }";
    assert_eq!(folder.start().said(), format!("{first}, 6\tnil\t{{ {{ boss = false, count = 1 }} }}"));

    folder.replace("scenes/main.ron", "maxDamage", "maxDamge");
    assert_has(&folder.start().complaints(), "did you mean `maxDamage`?");

    let body = "local gun = Scene.create('G'):addComponent('gun.luau', { weapon = { maxDamage = 20 } })
        same(gun.weapon.tint.r, 1) same(gun.entity:clone():getComponent('gun.luau').weapon.maxDamage, 22)";
    Folder::luau(body).with("gun.luau", script(GUN)).passes();
}

#[test]
fn a_subclass_has_its_bases_properties_and_is_found_as_them() {
    let body = "local Base, Middle, Other = require('./base'), require('./middle'), require('./other')
        local boss = Scene.create('Boss'):addComponent('boss.luau', { hp = 50 })
        same({ boss.hp, boss.speed, boss.roar }, { 50, 9, 'loud' })
        for _, kind in { Base, Middle, 'base.luau' } do same(boss.entity:getComponent(kind) == boss, true) end
        same(boss.entity:getComponent(Other), nil)
        same(Scene.create('Plain'):addComponent(Base).entity:getComponent(Middle), nil)";
    Folder::luau(body)
        .with("base.luau", "local B = { properties = { hp = 10, speed = 1 } } B.__index = B return B")
        .with("middle.luau", "return setmetatable({ properties = { speed = 9 } }, require('./base'))")
        .with("boss.luau", "return setmetatable({ properties = { roar = 'loud' } }, { __index = require('./middle') })")
        .with("other.luau", "return {}")
        .passes();
}

#[test]
fn a_csv_file_reads_the_same_however_it_was_saved() {
    let clean = "name,damage,boss,code\n\"Orc, big\",1.5,true,007\nÉlan,,false,12\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [&[u8]; 6] = [
        clean.as_bytes(),
        &utf16,
        "\u{feff}name,damage,boss,code,\r\n\"Orc, big\",1.5,TRUE,007,\r\n,,,,\r\nÉlan,,FALSE,12,".as_bytes(),
        "sep=|\r\nname|damage|boss|code\r\nOrc, big|1.5|true|007\r\nÉlan||false|12".as_bytes(),
        "name;damage;boss;code\nOrc, big;1,5;true;007\nÉlan;;false;12\n".as_bytes(),
        "name\tdamage \tboss\tcode\n\nOrc, big\t 1.5\ttrue\t007\nÉlan\t\tfalse\t12\n".as_bytes(),
    ];
    for variant in variants {
        let folder = Folder::with_script("print(Data.readCsv('foes.csv'))").with("foes.csv", variant);
        let first = r#"{ boss = true, code = "007", damage = 1.5, name = "Orc, big" }"#;
        assert_eq!(folder.start().said(), format!(r#"{{ {first}, {{ boss = false, code = "12", name = "Élan" }} }}"#));
    }
}

#[test]
fn json_is_read_and_a_wrong_data_file_is_named_with_its_line() {
    let body = "same(Data.readJson('a.json'), { list = { 1, 2.5, 'x' }, on = true })
        same(Data.readText('a.json'):find('\\r'), nil)
        fails('`bad.json` is not valid JSON: trailing comma at line 2', function() Data.readJson('bad.json') end)
        fails('did you mean `a.json`?', function() Data.readJson('aa.json') end)
        fails('line 3 of `wide.csv` has a value in column 3', function() Data.readCsv('wide.csv') end)
        fails('two columns named `a`', function() Data.readCsv('twice.csv') end)";
    Folder::luau(body)
        .with("a.json", "\u{feff}{\"list\": [1, 2.5, \"x\"],\r\n\"on\": true, \"off\": null}")
        .with("bad.json", "[1,\n2,]")
        .with("wide.csv", "a,b\n1,2\n1,2,3\n")
        .with("twice.csv", "a,a\n1,2\n")
        .passes();
}

#[test]
fn print_shows_a_table_in_a_fixed_order_and_tostring_does_not() {
    let text = "function S:onStart()
        local t = { 'a\\n', { 2 }, z = 1, ['b c'] = vector.one, [10] = self.entity, [true] = print, [{}] = 2, [{}] = 1 }
        t.own = t
        print(t, {}, Signal.new('died'), setmetatable({}, { __tostring = function() return 'mine' end }), tostring(t))
        print(#string.split(tostring(table.create(9999, 0)), ','))
        print(table.create(9999, 0))
    end";
    let mut played = Folder::with_script(text).start();
    played.frames(1);
    let entries = r#""a\n", { 2 }, [10] = Hero, ["b c"] = (1, 1, 1), own = {…}, z = 1, [true] = function"#;
    let expected = format!("{{ {entries}, [{{…}}] = 1, [{{…}}] = 2 }}\t{{}}\tsignal died\tmine\ttable: #1");
    assert_eq!(played.prints[..2], [expected, "1".into()]);
    assert!(played.prints[2].ends_with("0, … 9499 more }"));
}

#[test]
fn a_task_waits_for_a_signal_and_a_handler_can_run_once() {
    luau(
        "local hit, log = Signal.new(), {}
        hit:once(self, function(amount) table.insert(log, `once {amount}`) hit:emit(0) end)
        local cancelled = task.spawn(self, function() hit:wait() table.insert(log, 'never') end)
        task.cancel(cancelled)
        task.spawn(self, function()
            while true do local amount, by = hit:wait() table.insert(log, `task {amount} {by}`) end
        end)
        frames(2)
        hit:emit(1, 'a') hit:disconnect(self) hit:emit(2, 'b')
        same(log, { 'once 1', 'task 0 nil', 'task 2 b' })
        hit:once(self, function() fails('only inside a task', function() hit:wait() end) end) hit:emit()",
    );
}

#[test]
fn a_paused_task_hears_its_signal_when_the_pause_ends() {
    let text = "function S:onStart()
        local hit = Signal.new()
        task.spawn(self, function() print(hit:wait(), Scene.paused) end)
        Scene.paused = true
        hit:emit('first') hit:emit('second')
    end
    function S:onInput() end";
    let waker = "function S:onUpdate() if Time.frame == 3 then print('unpausing') Scene.paused = false end end";
    let entities = scripted("Hero", "hero.luau")
        + r#"(name: "Waker", runs_when_paused: true, components: [Script(source: "waker.luau")])"#;
    let folder = Folder::with_script(text).with("scenes/main.ron", scene(&entities)).with("waker.luau", script(waker));
    assert_eq!(folder.start().frames(5).said(), "unpausing, first\tfalse");
}

#[test]
fn unscaled_tasks_and_tweens_go_on_while_time_stands_still() {
    luau(
        "Time.scale = 0 task.wait()
        local scaled, unscaled, fired = { x = 0 }, { x = 0 }, {}
        Tween.to(scaled, { x = 1 }, 0.1) Tween.toUnscaled(unscaled, { x = 1 }, 0.1)
        task.delay(self, 0.1, function() fired.scaled = true end)
        task.delayUnscaled(self, 0.1, function() fired.unscaled = true end)
        near(task.waitUnscaled(0.2), 0.2)
        same({ scaled.x, unscaled.x, fired }, { 0, 1, { unscaled = true } })
        local frame = Time.frame
        coroutine.yield()
        same(Time.frame, frame + 1)",
    );
}

#[test]
fn a_task_on_a_destroyed_owner_warns_at_its_line() {
    let text = "function S:onStart()\nself.entity:destroy()\ntask.delay(self, 1, print)\nend";
    let mut played = Folder::with_script(text).start();
    assert_has(&played.frames(1).complaints(), "hero.luau:4: warning: this task's owner has been destroyed");
}

#[test]
fn a_signal_s_name_is_in_the_trace() {
    let mut played = Folder::with_script("function S:onStart() Signal.new('died'):emit() end").start();
    let mut trace = JsonlWriter::new(Vec::new());
    trace.write(&played.frames(1).game.take_trace()).unwrap();
    assert_has(&String::from_utf8(trace.finish().unwrap()).unwrap(), r#""signal":"hero.luau:2","name":"died"}"#);
}

#[test]
fn an_action_with_two_keys_has_one_press_and_one_release() {
    let text = "function S:onInput(event) if event:isAction('charge') then print(event.name, event.pressed) end end
    function S:onUpdate()
        if Input.wasPressed('charge') then print('down') end
        if Input.wasReleased('charge') then print('up') end
    end";
    let settings = r#"Project(version: 1, actions: {"charge": ["KeyA", "MouseLeft"]})"#;
    let mut played = Folder::with_script(text).with("project.ron", settings).start();
    for (name, is_down) in [("KeyA", true), ("MouseLeft", true), ("KeyA", false), ("MouseLeft", false)] {
        played.send(&[press(name, is_down)]);
    }
    assert_eq!(played.said(), "KeyA\ttrue, down, MouseLeft\tfalse, up");
}

#[test]
fn a_script_s_own_globals_hide_the_libraries_that_came_later() {
    let text = "Math = Math or {}
    function Math.double(n) return n * 2 end
    function S:onStart()
        Data = (Data or 0) + 1
        print(Math.double(2), Data, Random.new(1) ~= nil, require('./other'))
    end";
    let folder = Folder::with_script(text).with("other.luau", "return Math.deltaAngle(0, 1)");
    assert_eq!(folder.start().frames(1).said(), "4\t1\ttrue\t1");
}
