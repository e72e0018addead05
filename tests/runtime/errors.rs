//! Mistakes in scripts: each is reported with its place and a remedy, and the rest goes on.

use crate::support::{Folder, assert_has, luau, script, scripted};

#[test]
fn a_misspelt_callback_gets_did_you_mean() {
    for (wrong, right) in [
        ("onUpdat", "onUpdate"),
        ("_process", "onUpdate"),
        ("Update", "onUpdate"),
        ("onBeforeRender", "onBeforeCameraRender"),
    ] {
        let said = Folder::with_script(&format!("function S:{wrong}() end")).start().complaints();
        assert_has(&said, &format!("hero.luau:2: warning: `{wrong}` is not a callback"));
        assert_has(&said, &format!("did you mean `{right}`?"));
    }
    assert_eq!(Folder::with_script("function S:update() end function S:onHit() end").start().complaints(), "");
}

#[test]
fn a_mistake_names_its_line_and_its_remedy() {
    for (mistake, remedy) in [
        ("self.entity:addComponent('Mesh').colour = '#fff'", "did you mean `color`?"),
        ("Input.isDown('jmup')", "did you mean `jump`?"),
        ("Input.isDown('W')", "did you mean `KeyW`?"),
        ("self.entity.transform.rotation.y += 1", "transform.rotation += vector.create(0, 1, 0)"),
        ("self.entity.transform.position = vector.create(0 / 0, 0, 0)", "finite"),
        ("self.entity.transform:translate(math.huge, 0, 0)", "finite"),
        ("self.entity:addComponent('RigidBody').velocity = vector.create(0, 0 / 0, 0)", "finite"),
        ("print(self.entity.position)", "transform.position"),
        ("self.entity.destroy()", "colon"),
        ("self.entity:addComponent('Colider')", "did you mean `Collider`?"),
        ("self.entity:addComponent('Collider', { layer = 'Nope' })", "there is no layer `Nope`"),
        ("Scene.spawn('nope.ron')", "there is no file `nope.ron`"),
        ("task.wait(1)", "only inside a task"),
        ("warn('careful')", "warning: careful"),
    ] {
        let folder = Folder::with_script(&format!("function S:onStart()\n{mistake}\nend"));
        let said = folder
            .with("project.ron", r#"Project(version: 1, actions: {"jump": ["Space"]})"#)
            .start()
            .frames(1)
            .complaints();
        assert_has(&said, "hero.luau:3: ");
        assert_has(&said, remedy);
    }
}

#[test]
fn using_a_destroyed_entity_names_it_and_the_frame() {
    luau(
        r#"
        local coin = make("Coin", O, "Mesh", {})
        local mesh, transform = coin:getComponent("Mesh"), coin.transform
        frames(3)
        local message = `Coin\` was destroyed in frame {Time.frame}`
        coin:destroy()
        frames(2)
        assert(coin.isDestroyed)
        for _, use in { function() return coin.name end, function() return transform.position end, function() return mesh.color end } do
            fails(message, use)
        end
    "#,
    );
}

#[test]
fn an_error_ends_one_call_and_repeats_are_counted() {
    let folder = Folder::with_scene(&(scripted("Bad", "bad.luau") + &scripted("Good", "good.luau")))
        .with(
            "bad.luau",
            script("local function inner() error('oops') end\nfunction S:onUpdate() inner() return 1 end"),
        )
        .with("good.luau", script("function S:onUpdate() print(Time.frame) end"));
    let ran =
        folder.cuelight("run game --headless --frames 3").fails_with(&["bad.luau:2: oops", "bad.luau:3", "3 times"]);
    assert_eq!((&*ran.out, ran.err.matches("oops").count()), ("1\n2\n3\n", 1));
}

#[test]
fn an_endless_loop_is_stopped_with_its_line() {
    for endless in [
        "function S:onUpdate()\nwhile true do end\nend",
        "function S:onStart()\nwhile true do pcall(function() while true do end end) end\nend",
        "function S:onStart() task.spawn(self, function()\nwhile true do end\nend) end",
        "\nwhile true do end",
    ] {
        let folder = Folder::with_scene(&(scripted("Bad", "bad.luau") + &scripted("Good", "good.luau")));
        let folder =
            folder.with("bad.luau", script(endless)).with("good.luau", script("function S:onUpdate() print('on') end"));
        let ran = folder.cuelight("run game --headless --frames 3").fails_with(&["bad.luau:3: ", "endless loop"]);
        assert_eq!((&*ran.out, ran.err.matches("endless").count()), ("on\non\non\n", 1));
    }
}

#[test]
fn runaway_recursion_and_memory_are_stopped() {
    for (runaway, parts) in [
        (
            "local function f(n) return 1 + f(n + 1) end function S:onStart() f(1) end",
            ["hero.luau:2: ", "calls itself"],
        ),
        (
            "function S:onEnable() self.entity.isActive = false end function S:onDisable() self.entity.isActive = true end",
            ["hero.luau:2: ", "more than 64 callbacks are nested"],
        ),
        (
            "function S:onEnable() self.entity:setActive(false) end function S:onDisable() self.entity:setActive(true) end",
            ["hero.luau:2: ", "more than 64 callbacks are nested"],
        ),
        ("function S:onAwake() self.entity:clone() end", ["hero.luau:2: ", "more than 64 callbacks are nested"]),
        (
            "local all = {} function S:onUpdate() table.insert(all, buffer.create(2 ^ 24)) end",
            ["hero.luau", "out of memory in Hero.onUpdate"],
        ),
    ] {
        Folder::with_script(runaway).cuelight("run game --headless --frames 99").fails_with(&parts);
    }
}

#[test]
fn a_wrong_use_of_a_transform_is_refused_and_changes_nothing() {
    crate::support::luau(
        r#"
        local transform = Scene.create("Thing").transform
        transform.position = vector.create(3e38, 0, 0)
        fails("cannot go there", function() transform:translate(3e38, 0, 0) end)
        fails("finite", function() transform:rotate(0, 0 / 0, 0) end)
        fails("finite", function() transform:rotate(0, "9", 0) end)
        fails("finite", function() transform:rotate(0, 9) end)
        fails("finite", function() transform.scale = 2 end)
        fails("finite", function() transform.rotation = vector.one * math.huge end)
        fails("can only be read", function() transform.up = vector.one end)
        fails("can only be read", function() transform.rotate = vector.one end)
        fails("transform.rotate", function() transform.entity:rotate(0, 9, 0) end)
        fails("a transform has no", function() return transform.transform end)
        fails("did you mean", function() transform:rotat(0, 9, 0) end)
        fails("test.luau:15: `position` is a field", function() transform:position(0, 9, 0) end)
        fails("only named fields", function() return transform[1] end)
        same({ transform.position, transform.rotation, transform.scale }, { vector.create(3e38, 0, 0), vector.zero, vector.one })
    "#,
    );
}

#[test]
fn scripts_reach_nothing_outside_the_project() {
    let folder = Folder::luau(
        r#"
        same({ io, loadstring, getfenv, setfenv, collectgarbage, gcinfo, package, dofile, loadfile }, {})
        fails("os has no", function() return os.execute end)
        fails("outside the project", function() require("../secret") end)
        fails("starts with ./", function() require("/secret") end)
        fails("outside the project", function() Scene.spawn("../secret.ron") end)
        fails("readonly", function() math.random = nil end)
        fails("a.luau → b.luau → a.luau", function() require("./a") end)
        assert(require("./lib/shared") == require("./lib/../lib/shared"))
    "#,
    );
    std::fs::write(folder.beside("secret.luau"), "return 1").unwrap();
    folder
        .with("a.luau", "return require('./b')")
        .with("b.luau", "return require('./a')")
        .with("lib/shared.luau", "return {}")
        .passes();
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_project() {
    let folder = Folder::luau("fails('outside the project', function() require('./link') end)");
    std::fs::write(folder.beside("secret.luau"), "return 1").unwrap();
    std::os::unix::fs::symlink(folder.beside("secret.luau"), folder.root().join("link.luau")).unwrap();
    folder.passes();
}
