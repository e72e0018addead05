//! The script API, through real scripts.

use crate::support::{Folder, MAIN, luau, scene, script, scripted};

#[test]
fn entities_form_a_tree() {
    luau(
        r#"
        local root = Scene.create("Root")
        local a, b = root:createChild("A"), root:createChild("B")
        local deep = a:createChild("Deep")
        same({ deep.name, deep.path, deep.parent }, { "Deep", "Root/A/Deep", a })
        same(root.parent, nil)
        assert(a.id ~= b.id)
        same({ root:getChild(2), root:findByName("Deep"), root:findByPath("A/Deep") }, { b, deep, deep })
        same({ Scene.findByName("B"), Scene.findByPath("Root/A") }, { b, a })
        same({ root:getChild(3), root:findByName("Root") }, {})
        fails("start at 1", function() root:getChild(0) end)
        table.clear(root.children)
        b:setSiblingIndex(1)
        same(root.children, { b, a })
        same(Scene.children, { self.entity, root })
        fails("under itself", function() root:setParent(deep) end)
        a.name = "Renamed"
        same(deep.path, "Root/Renamed/Deep")
        root.isActive = false
        same({ deep.isActive, deep.isActiveInHierarchy }, { true, false })
        root:setActive(true)
        assert(deep.isActiveInHierarchy)
        a:destroy()
        same({ a.isDestroyed, deep.isDestroyed, #root.children, a.name }, { true, true, 1, "Renamed" })
    "#,
    );
}

#[test]
fn transforms_work_in_the_parent_and_in_the_world() {
    luau(
        r#"
        local parent = make("Parent", v(10, 0, 0))
        parent.transform:setRotation(0, 90, 0)
        parent.transform.scale = v(2, 2, 2)
        local child = parent:createChild("Child")
        local t = child.transform
        same(t.entity, child)
        t:setPosition(0, 0, -1)
        near(t.worldPosition, v(8, 0, 0)) near(t.worldRotation, v(0, 90, 0)) near(t.visualPosition, v(8, 0, 0))
        near(t.forward, v(-1, 0, 0)) near(t.right, v(0, 0, -1)) near(t.up, v(0, 1, 0))
        t.rotation = v(0, 450, 0)
        same(t.rotation, v(0, 450, 0))
        t:translate(0, 0, -1)
        near(t.position, v(-1, 0, -1))
        t:rotate(v(0, -90, 0))
        near(t.rotation, O)
        t.worldPosition = O
        t:lookAt(0, 0, 5)
        near(t.forward, v(0, 0, 1))
        child:setParent(nil)
        near(t.position, O) near(t.scale, v(2, 2, 2))
        child:setParent(parent, false)
        near(t.worldPosition, v(10, 0, 0))
    "#,
    );
}

#[test]
fn components_are_added_found_and_destroyed() {
    let body = r##"
        local e, Counter = Scene.create("E"), require("./counter")
        local mesh = e:addComponent("Mesh", { shape = "Sphere", color = "#ff0000" })
        same({ mesh.entity, mesh.shape, mesh.color.r, mesh.color.g, mesh.enabled }, { e, "Sphere", 1, 0, true })
        local first, second = e:addComponent(Counter, { count = 2 }), e:addComponent("counter.luau")
        same({ first.count, second.count, first.entity }, { 2, 7, e })
        assert(e:getComponent(Counter) == first and e:getComponents("counter.luau")[2] == second)
        same(e:getComponent("Camera"), nil)
        first.enabled = false
        same({ first.enabled, second.enabled }, { false, true })
        first:destroy()
        mesh:destroy()
        assert(first.isDestroyed and mesh.isDestroyed and e:getComponent(Counter) == second)
        same(e:getComponent("Mesh"), nil)
    "##;
    Folder::luau(body).with("counter.luau", "return { properties = { count = 7 } }").passes();
}

#[test]
fn order_comes_before_the_tree_in_a_pass() {
    let says = |order, word| {
        script(&format!("S.order = {order} function S:onUpdate() print(self.entity.name .. '{word}') end"))
    };
    let both =
        r#"components: [Script(source: "late.luau"), Script(source: "plain.luau"), Script(source: "early.luau")]"#;
    let folder = Folder::with_scene(&format!(r#"(name: "A", {both}), (name: "B", {both})"#));
    let folder =
        folder.with("late.luau", says(5, "3")).with("plain.luau", says(0, "2")).with("early.luau", says(-1, "1"));
    assert_eq!(folder.start().frames(1).said(), "A1, B1, A2, B2, A3, B3");
}

#[test]
fn every_kind_of_property_has_its_default_and_takes_a_value() {
    let text = script(
        r##"
        S.properties = {
            n = Property.number(1.5, { min = 0, max = 9, tooltip = "N" }), i = Property.integer(2), b = Property.boolean(true),
            s = Property.string("a"), v = Property.vector(1, 2, 3), c = Property.color("#000000"),
            pick = Property.choice({ "Easy", "Hard" }), e = Property.entity(), file = Property.asset(),
            all = Property.list(Property.entity()),
        }
        function S:onInit()
            print(self.n, self.i, self.b, self.s, self.v, self.c.r, self.pick, self.e and self.e.name, self.file, #self.all)
        end"##,
    );
    let set = r##"(id: "x", name: "Set", components: [Script(source: "hero.luau", properties: {"n": 3, "i": 4, "b": false, "s": "z",
        "v": (4, 5, 6), "c": "#ff0000", "pick": "Hard", "e": Entity(["x"]), "file": Asset("hero.luau"), "all": [Entity(["x"])]})])"##;
    let folder = Folder::with_scene(&(scripted("Plain", "hero.luau") + set)).with("hero.luau", text);
    assert_eq!(
        folder.start().said().replace('\t', " "),
        "1.5 2 true a 1, 2, 3 0 Easy nil nil 0, 3 4 false z 4, 5, 6 1 Hard Set hero.luau 1"
    );
}

#[test]
fn references_resolve_inside_each_spawned_or_cloned_copy() {
    let body = r#"
        local holder = Scene.create("Holder")
        local a = Scene.spawn("gun.ron", { parent = holder, position = v(1, 2, 3), rotation = v(0, 90, 0), properties = { ammo = 9 } })
        local b = Scene.spawn("gun.ron", { active = false })
        local gun = a:getComponent("gun.luau")
        same({ a.parent, gun.atInit, gun.ammo, a.transform.rotation, b.isActive }, { holder, v(1, 2, 3), 9, v(0, 90, 0), false })
        gun.ammo, gun.target = 5, holder
        local c = a:clone({ position = O })
        for _, copy in { a, b, c } do same(copy:getComponent("gun.luau").muzzle, copy:getChild(1)) end
        same({ c.parent, c:getComponent("gun.luau").ammo, c:getComponent("gun.luau").target }, { holder, 5, holder })
        fails("did you mean `ammo`", function() Scene.spawn("gun.ron", { properties = { amo = 1 } }) end)
    "#;
    let gun = "S.properties = { ammo = 1, muzzle = Property.entity(), target = Property.entity() }
               function S:onInit() self.atInit = self.entity.transform.position end";
    let prefab =
        r#"(components: [Script(source: "gun.luau", properties: {"muzzle": Entity(["m"])})], children: [(id: "m")])"#;
    Folder::luau(body).with("gun.luau", script(gun)).with("gun.ron", scene(prefab)).passes();
}

#[test]
fn groups_are_in_tree_order_and_can_be_called() {
    let body = r#"
        local a, b = make("A", O, "foe.luau", nil), make("B", O, "foe.luau", nil)
        b:addToGroup("foes") a:addToGroup("foes") a:addToGroup("foes")
        same(Scene.getGroup("foes"), { a, b })
        Scene.callGroup("foes", "hurt", 3)
        a:removeFromGroup("foes")
        Scene.callGroup("foes", "hurt", 4)
        same({ a:isInGroup("foes"), b:isInGroup("foes") }, { false, true })
        same({ a:getComponent("foe.luau").harm, b:getComponent("foe.luau").harm }, { 3, 7 })
    "#;
    Folder::luau(body).with("foe.luau", script("function S:hurt(by) self.harm = (self.harm or 0) + by end")).passes();
}

#[test]
fn signals_call_in_order_until_disconnected_or_the_owner_is_gone() {
    luau(
        r#"
        local signal, got, owner = Signal.new(), {}, spy(Scene.create("Owner"), "")
        local function hear(word) return function(a, b) table.insert(got, `{word}{a}{b}`) end end
        local second = hear("b")
        local first = signal:connect(self, hear("a"))
        signal:connect(self, second)
        signal:connect(owner, hear("c"))
        signal:emit(1, 2)
        first:disconnect()
        signal:emit(3, 4)
        signal:disconnect(second)
        owner.entity:destroy()
        signal:emit(5, 6)
        same(table.concat(got, " "), "a12 b12 c12 b34 c34")
    "#,
    );
}

#[test]
fn tasks_wait_and_end_with_their_owner() {
    luau(
        r#"
        local began = Time.frame
        near(task.wait(0.5), 0.5)
        same(Time.frame - began, 30)
        local owner, ran = spy(Scene.create("Owner"), ""), {}
        task.delay(self, 0.05, function(word) ran[word] = true end, "delayed")
        task.cancel(task.delay(self, 0.05, function() ran.cancelled = true end))
        task.spawn(owner, function() ran.begun = true task.wait(0.05) ran.outlived = true end)
        same(ran, { begun = true })
        owner.enabled = false
        owner.enabled = true
        frames(10)
        same(ran, { begun = true, delayed = true })
    "#,
    );
}

#[test]
fn time_scales_updates_physics_and_tasks() {
    luau(
        r#"
        same(Time.frame, 1)
        local steps = 0
        spy(self.entity, "", { onPhysicsUpdate = function() steps += 1 end })
        Time.scale = 0.5
        frames(1)
        local total, clock = Time.total, os.clock()
        steps = 0
        frames(120)
        near(Time.delta, 1 / 120) near(Time.unscaledDelta, 1 / 60) near(Time.total - total, 1) near(os.clock() - clock, 2)
        same({ steps, os.time() }, { 60, 2 })
    "#,
    );
}

#[test]
fn pausing_spares_what_runs_when_paused() {
    luau(
        r#"
        self.entity.runsWhenPaused = true
        local ball = make("Ball", O, "RigidBody", {})
        spy(ball, "^onUpdate Physics Disable")
        spy(self.entity:createChild("Menu"), "^onUpdate Physics")
        Scene.paused = true
        frames(2)
        same(heard(), "Menu.onUpdate, Menu.onUpdate")
        same(ball.transform.position, O)
        Scene.paused = false
        frames(1)
        same(heard(), "Menu.onPhysicsUpdate, Ball.onPhysicsUpdate, Menu.onUpdate, Ball.onUpdate")
    "#,
    );
}

#[test]
fn scenes_change_and_reload_while_autoloads_and_modules_last() {
    let music = script(
        r#"
        function S:onUpdate()
            print(Scene.path, Scene.children[1].name, Scene.children[2].name)
            if Time.frame == 1 then Scene.change("two.ron") elseif Time.frame == 2 then Scene.reload() else Scene.quit() end
        end"#,
    );
    let level = script(
        "local n = 0 function S:onInit() n += 1 print('in', n) end function S:onDestroy() print('out', Scene.isClosing) end",
    );
    let folder =
        Folder::with_scene(&scripted("One", "level.luau")).with("two.ron", scene(&scripted("Two", "level.luau")));
    let folder =
        folder.with("project.ron", r#"Project(version: 1, autoload: ["music.ron"])"#).with("level.luau", level);
    let folder = folder.with("music.ron", scene(&scripted("Music", "music.luau"))).with("music.luau", music);
    assert_eq!(
        folder.cuelight("run game --headless").succeeds().replace('\t', " ").replace('\n', ", "),
        format!(
            "in 1, {MAIN} Music One, out true, in 2, two.ron Music Two, out true, in 3, two.ron Music Two, out true, "
        )
    );
}

#[test]
fn the_saved_game_lasts_between_runs_only_with_a_file() {
    let folder = Folder::with_script(
        r#"
        function S:onStart()
            local old = Save.get("state", { runs = 0, at = vector.zero, list = {} })
            print(old.runs, old.at, #old.list, Save.get("gone"))
            Save.set("state", { runs = old.runs + 1, at = vector.one, list = { "a", true } })
            Save.set("gone", 1)
            Save.delete("gone")
        end"#,
    );
    let run = |flag| folder.cuelight(&format!("run game --headless --frames 1 {flag}")).succeeds();
    let fresh = "0\t0, 0, 0\t0\tnil\n";
    assert_eq!([run("--save s.ron"), run("--save s.ron"), run("")], [fresh, "1\t1, 1, 1\t2\tnil\n", fresh]);
    assert!(!folder.beside("data").exists());
    std::fs::write(folder.beside("s.ron"), "Save(version: 1, values: {").unwrap();
    folder.cuelight("run game --headless --frames 1 --save s.ron").fails_with(&["s.ron:1:", "saves nothing"]);
    assert_eq!(std::fs::read_to_string(folder.beside("s.ron")).unwrap(), "Save(version: 1, values: {");
}

#[test]
fn a_camera_maps_between_pixels_and_the_world() {
    luau(
        r#"
        local camera = make("Eye", v(0, 0, 10), "Camera", { fov = 90 }):getComponent("Camera")
        near(camera:worldToScreen(0, 10, 0), v(640, 0, 10))
        local ray = camera:screenToRay(640, 0)
        near(ray.origin, v(0, 0, 10)) near(ray.direction, vector.normalize(v(0, 1, -1)))
    "#,
    );
}

#[test]
fn the_same_run_is_the_same_in_two_processes() {
    let text = r#"
        function S:onStart()
            self.weights = {}
            for index = 1, 200 do
                local body = Scene.create(`Body {index}`)
                body.transform:setPosition(math.random() * 4, 1 + index * 0.2, math.random() * 4)
                body:addComponent("RigidBody") body:addComponent("Collider") body:addComponent("bump.luau")
                self.weights[body] = math.random()
            end
            task.spawn(self, function()
                while task.wait(math.random() / 10) do
                    for body, weight in self.weights do
                        body:getComponent("RigidBody"):applyImpulse(math.random() * weight, 0, 0)
                    end
                end
            end)
        end
        function S:onDisable()
            for body in self.weights do print(body.name, body.transform.position, body.transform.rotation, {}) end
        end"#;
    let floor = r#"(name: "Floor", scale: (50, 1, 50), components: [Collider()])"#;
    let folder = Folder::with_scene(&(scripted("Hero", "hero.luau") + floor)).with("hero.luau", script(text));
    let folder = folder.with("bump.luau", script("function S:onCollisionEnter() end"));
    let run = |seed| {
        let out = folder.cuelight(&format!("run game --headless --frames 60 --seed {seed} --trace trace")).succeeds();
        (out, std::fs::read_to_string(folder.beside("trace")).unwrap())
    };
    let first = run(1);
    assert!(first.0.lines().count() == 200 && first.1.matches("onCollisionEnter").count() > 200);
    assert!(first == run(1));
    assert!(first.0 != run(2).0);
}
