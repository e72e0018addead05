//! What `cuelight check` finds in scripts without running them.

use crate::support::{Folder, assert_has};

const SETTINGS: &str = r#"Project(actions: {"jump": ["Space"]}, buses: ["Music"], physics: (layers: ["Enemy"]))"#;

/// A line that ends in `--> text` must get one warning, which has that text. No other line may get any.
#[track_caller]
fn assert_warnings(files: &[(&str, &str)]) {
    let folder = Folder::with_scene("").with("project.ron", SETTINGS);
    let mut expected = Vec::new();
    for (path, text) in files {
        folder.write(path, text);
        for (number, line) in (1..).zip(text.lines()) {
            expected.extend(line.split_once("--> ").map(|(_, part)| (format!("{path}:{number}:"), part.trim())));
        }
    }
    let ran = folder.cuelight("check game");
    assert_eq!((ran.status, ran.err.lines().count()), (0, expected.len()), "{}", ran.err);
    for (place, part) in expected {
        let is_wanted = |line: &str| line.starts_with(&place) && line.contains("warning: ") && line.contains(part);
        assert!(ran.err.lines().any(is_wanted), "no {place} {part} in\n{}", ran.err);
    }
}

#[test]
fn unknown_globals_and_members_of_the_api_are_found_in_every_script() {
    let script = r#"local Util = require("./lib/util")
local S = { properties = { target = Property.entity(), tint = Property.color() } }
function S:onStart()
    self.body = self.entity:getComponent("RigidBody")
    Scene.chnage("scenes/main.ron") --> did you mean `change`?
    print(self.entity.transfrom) --> Entity has no `transfrom`; did you mean `transform`?
    self.entity.transform.positon = vector.zero --> did you mean `position`?
    prnit(1) --> `prnit` is not defined; did you mean `print`?
    local speed = 1
    print("é", sped) --> 10:16: warning: `sped` is not defined; did you mean `speed`?
    print(math.flor(speed)) --> did you mean `floor`?
    self.target:destory() --> did you mean `destroy`?
    self.entity:getComponent("Light").intensty = 2 --> Light has no `intensty`
    Util.owner().nmae = "x" --> did you mean `name`?
    for _, child in self.entity.children do
        child.health = 3 --> Entity has no `health`
    end
    local hit = Physics.raycast(vector.zero, vector.one)
    if hit then print(hit.entiy) end --> did you mean `entity`?
end
function S:onTriggerEnter(other)
    print(other.nam) --> did you mean `name`?
    self.body:aplyImpulse(vector.one) --> did you mean `applyImpulse`?
end
function S.onInput(self, event)
    print(event.presed, self.entity.name) --> did you mean `pressed`?
end
return S"#;
    let literal =
        "--!nonstrict\r\nreturn {\r\n onUpdate = function(self, dt)\r\n self.entity:destroi() --> `destroy`\r\n end }";
    let test = "return { walks = function(t)\n t:frame(1) --> did you mean `frames`?\n end }";
    let util = "return { owner = function() return Scene.create('a') end }";
    assert_warnings(&[("a.luau", script), ("b.luau", literal), ("c.test.luau", test), ("lib/util.luau", util)]);
}

#[test]
fn names_in_strings_are_checked() {
    let script = r#"local S = {}
function S:onStart()
    Scene.change("scenes/mian.ron") --> did you mean `scenes/main.ron`?
    Scene.spawn 'bullet.ron' --> bullet.ron
    Sound.play("hit.wav") --> hit.wav
    self.music = "sounds/theme.ogg" --> sounds/theme.ogg
    require("./missing") --> missing.luau
    Input.isDown("jmup") --> did you mean `jump`?
    Input.axis("KeyA", "keyd") --> did you mean `KeyD`?
    Input.setBindings("jump", { "Space", "Entr" }) --> did you mean `Enter`?
    Input.getBindings("Space") --> there is no action `Space`
    self.entity:getComponent("Rigidbody") --> did you mean `RigidBody`?
    self.entity:addComponent("scripts/gone.luau") --> scripts/gone.luau
    Physics.raycast(vector.zero, vector.one, 1, { layers = { "Default", "Enemie" } }) --> did you mean `Enemy`?
    Physics.overlapSphere(vector.zero, 1, { layers = "Water" }) --> there is no layer `Water`
    self.entity:addComponent("Collider", { layer = "enemy" }) --> did you mean `Enemy`?
    self.entity:addComponent("RigidBody", { lockRotation = true, mas = 2 }) --> did you mean `mass`?
    Sound.setVolume("Musik", 1) --> did you mean `Music`?
    self.entity:addComponent("AudioSource").bus = "music" --> did you mean `Music`?

    Scene.change("scenes/" .. self.next .. ".ron")
    Scene.change(`scenes/{self.next}.ron`)
    Scene.change(string.format("scenes/level%d.ron", 2))
    Scene.change("scenes/main.ron")
    print({ layer = "background", bus = "number 9" }, "https://example.com/logo.png")
    print(Input.isDown("jump"), Input.isDown("KeyW")) -- Input.isDown("nothing")
end
return S"#;
    assert_warnings(&[("a.luau", script)]);
}

#[test]
fn a_strict_script_has_its_types_checked_with_self_typed_by_its_properties() {
    let script = r#"--!strict
local Util = require("./util")
local S = { properties = { speed = 2, names = { "a" }, gun = { damage = 5 }, target = Property.entity() } }
function S:hurt(amount: number)
    self.health -= amount
end
function S:onStart()
    self.health = 10
    self.mesh = assert(self.entity:getComponent("Mesh"))
    self:hurt(self.gun.damage * self.speed)
    self:hurt(self.names[1]) --> 'number'
    local label: string = self.speed --> 'string'
    print(self.sped) --> did you mean `speed`?
    print(self.target.name) --> could be nil
    local mesh: Mesh = self.entity:getComponent("Mesh") --> 'Mesh?'
    local maybe: Mesh? = self.entity:getComponent("Mesh")
    local lights: { Light } = self.entity:getComponents("Light")
    Util.double("two") --> 'number'
    self.mesh.enabled = false
end
function S:onUpdate(dt)
    self.entity.name = dt --> 'string'
end
return S"#;
    let util = "--!strict\nreturn { double = function(n: number): number return n * 2 end }";
    assert_warnings(&[("a.luau", script), ("util.luau", util)]);
}

#[test]
fn ordinary_untyped_habits_raise_no_alarm() {
    let base = r#"local Base = { properties = { health = 3 } }
Base.__index = Base
function Base:hurt(amount) self.health -= amount end
function Base:onStart() self.state = nil end
return Base"#;
    let script = r#"local Base = require("./base")
local S = setmetatable({ properties = { target = Property.entity() } }, Base)
score = 0
Random = Random or {}
function Random.between(a, b) return a + math.random() * (b - a) end
function bump() total = (total or 0) + 1 end
local pool = {}
function S:onStart()
    Base.onStart(self)
    self:hurt(1)
    self.target = self.target and self.target:getComponent(Base)
    self.thing = self.entity
    self.a, self.b = 1, "two"
    local found = Scene.findByName("Door")
    found = found:getComponent("base.luau")
    found.health = 1
    local value = 0
    value = { x = 1 }
    pool.later = value.x
    local hit = Physics.raycast(vector.zero, vector.one)
    if hit then hit.age = 0 print(hit.age, hit.point.X) end
    self.entity:getComponent("Camera"):screenToRay(1, 2).length = 3
    print(score, total, Random.between(1, 2), pool.never, self.setElsewhere, os.clock(), unpack({ 1 }))
    print(self.entity:getComponent("Mesh").color.r, ("a"):upper(), self.entity:getComponent(self.kind).anything)
end
function S:onUpdate()
    self.target:hurt(self.b + 1)
    self.thing = { own = true }
    print(self.thing.own)
end
function S:onInput(event) event.consumed = true end
return S"#;
    let unchecked = "--!nocheck\nreturn function() return Scene.nothing end";
    assert_warnings(&[("a.luau", script), ("base.luau", base), ("c.luau", unchecked)]);
}

#[test]
fn warnings_stop_only_a_strict_check() {
    let folder = Folder::with_script("function S:onDestroy() Scene.chnage('scenes/main.ron') end");
    folder.cuelight("check game --strict").fails_with(&["hero.luau:2:30: warning: `Scene` has no `chnage`"]);
    let exported = folder.cuelight("export game --out out");
    assert_has(&exported.err, "did you mean `change`?");
    assert!(folder.beside(exported.succeeds().trim()).exists());
    folder.replace("hero.luau", "chnage", "change");
    folder.cuelight("check game --strict").succeeds();
}

#[cfg(unix)]
#[test]
fn an_analyser_that_crashes_costs_only_the_script_that_it_was_at() {
    use cuelight::analysis::Analyser;
    use cuelight::base::tasks::Progress;

    let folder = Folder::with_script("").with("other.luau", "return {}");
    let problems = Analyser::at("false".into()).check_project(&folder.project(), &Progress::default());
    assert_eq!(problems.iter().map(|problem| &*problem.file).collect::<Vec<_>>(), ["hero.luau", "other.luau"]);
    assert!(problems.iter().all(|problem| !problem.is_error() && problem.message.contains("analyser crashed")));
}
