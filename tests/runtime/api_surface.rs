//! The whole of the script API: each name in the reference is there at run time, and has the type that it is given.

use crate::support::{Folder, MAIN, press, scene};
use cuelight_runtime::base::Code;
use cuelight_runtime::components::COMPONENTS;
use cuelight_runtime::engine::luau::reference;
use cuelight_runtime::schema::{Field, Kind, NameList, Value};

#[test]
fn the_manual_is_what_the_engine_writes() {
    let manual = include_str!("../../docs/api.md");
    assert_eq!(manual.trim_end(), reference::manual_page().trim_end(), "run `cuelight api > docs/api.md`");
}

/// Plays a body of Luau to its end. It may name files that are not there and call `warn`, and must have no other problem.
fn passes_with_missing_files(folder: &Folder) {
    let mut played = folder.start();
    for _ in 0..100 {
        played.send(&[press("KeyW", true)]);
        played.problems.retain(|problem| !matches!(problem.code, Code::MissingFile | Code::ScriptWarning));
        if played.said().ends_with("done") {
            return;
        }
    }
    panic!("the test's task never ended");
}

/// Luau that makes a value of each type that the API has, in the table `of`.
const RECEIVERS: &str = r#"
    local function fresh(kind, fields) return Scene.create(kind):addComponent(kind, fields) end
    local function received(name) while not H.seen[name] do task.wait() end return H.seen[name] end
    -- A captured pointer aims at the floor, but only until this test has added cameras of its own.
    Input.pointerCaptured = true
    received("PointerEvent")
    local of = {
        Entity = function() return Scene.create("E") end,
        Transform = function() return Scene.create("E").transform end,
        Component = function() return fresh("Mesh") end,
        Animator = function() return fresh("Model", { source = "missing.glb" }).entity:addComponent("Animator", { layers = { { name = "arms", machine = "missing.machine.ron" } } }) end,
        Joint = function() return fresh("RigidBody").entity:addComponent("Joint") end,
        ScreenEffect = function() return fresh("ScreenEffect", { shader = "effect.wgsl" }) end,
        Signal = Signal.new,
        Random = Random.new,
        Connection = function() return Signal.new():connect(self, print) end,
        Tween = function() return Tween.to({ x = 0 }, { x = 1 }, 0) end,
        RayHit = function() return Physics.raycast(v(50, 9, 0), v(0, -1, 0)) end,
        InputEvent = function() return received("InputEvent") end,
        PointerEvent = function() return received("PointerEvent") end,
        Contact = function() return received("Contact") end,
    }
    local function receiver(owner) return if of[owner] then of[owner]() else fresh(owner) end
    local LUAU_TYPES = { boolean = "boolean", number = "number", string = "string", vector = "vector",
        Entity = "userdata", Transform = "userdata", Signal = "table", Connection = "table", Tween = "table",
        RayHit = "table", ["()"] = "nil" }
    local function check(name, declared, value)
        local plain = string.gsub(declared, "%?$", "")
        local expected = LUAU_TYPES[plain] or (string.match(plain, "^{.*}$") and "table")
        if value == nil and (plain ~= declared or plain == "any" or plain == "()") then return end
        assert(value ~= nil, `{name} is nil`)
        assert(not expected or type(value) == expected, `{name} is a {type(value)}, and is declared as {declared}`)
    end
"#;

/// A script that keeps the arguments which only callbacks receive.
const LISTENER: &str = "local H = require('./helpers') H.seen = {} return {
    onInput = function(_, event) H.seen.InputEvent = event end,
    onPointerEnter = function(_, event) H.seen.PointerEvent = event end,
    onCollisionEnter = function(_, _, contact) H.seen.Contact = contact end,
}";

const LISTENER_SCENE: &str = r#"
    (name: "Test", components: [Script(source: "test.luau"), NavMesh(radius: 0.1)]),
    (name: "Camera", position: (50.0, 0.0, 5.0), components: [Camera()]),
    (name: "Floor", position: (50.0, 0.0, 0.0), components: [Collider(), Script(source: "listener.luau")]),
    (name: "Box", position: (50.0, 1.0, 0.0), components: [Collider(), RigidBody()]),"#;

/// The arguments to call a function with, or `None` if this test does not know the function.
fn arguments(owner: &str, name: &str) -> Option<&'static str> {
    Some(match (owner, name) {
        (_, "destroy") | ("Entity", "clone") | ("AudioSource", "restart") | ("InputEvent", "consume") => "",
        ("Scene", "reload" | "quit" | "saveRecording") | ("Signal", "new" | "emit") | ("Connection" | "os", _) => "",
        ("Tween", "wait" | "cancel") | ("task", "wait") | ("", "print") => "",
        ("Entity", "setActive") => "false",
        ("Animator", "stopLayer" | "setLayerWeight") => "'arms', 0.5",
        ("Animator", "setParameter" | "getParameter") => "'speed', 1",
        ("Entity", "setParent") => "self.entity",
        ("Entity", "setSiblingIndex" | "getChild") | ("Particles", "emit") => "1",
        ("Entity", "addComponent" | "getComponent" | "getComponents") => "'Mesh'",
        ("Entity", "createChild" | "addToGroup" | "removeFromGroup" | "isInGroup") => "'Name'",
        (_, "findByName" | "findByPath") | ("Scene", "create" | "getGroup") | ("Animator", "play") => "'Name'",
        ("Entity", "getComponentInParent" | "getComponentInChildren" | "getComponentsInChildren") => "'Mesh'",
        (_, "getParameter" | "setParameter") => "'roughness', 0.5",
        ("Transform", "rotateTowards") => "v(1, 2, 3), 5",
        ("Transform", "rotateAround") | ("Math", "lerpRotation" | "rotateTowards") => "O, v(0, 1, 0), 5",
        ("Math", _) => "1, 2, 3, 4, 5",
        ("Random", "pick" | "shuffle") => "{ 1, 2 }",
        ("Random", _) => "1, 2",
        ("Debug", _) | ("Trail", "clear") => "",
        ("Data", _) => "'data.json'",
        ("task", "waitUnscaled") => "",
        ("Transform" | "Camera" | "RigidBody" | "CharacterController", _) => "v(1, 2, 3)",
        ("Scene", "spawn") => "'prefab.ron'",
        ("Scene", "callGroup") => "'group', 'method'",
        ("Scene", "change") => "Scene.path",
        ("Input", "axis") => "'KeyS', 'KeyW'",
        ("Input", "getBindings" | "setBindings") => "'jump'",
        ("Input", "rumble") => "0.5, 1",
        ("Input", _) | ("InputEvent", "isAction") => "'KeyW'",
        ("Physics", "raycast" | "raycastAll" | "linecast") => "v(50, 9, 0), v(0, -1, 0)",
        ("Physics", "sphereCast") => "v(50, 9, 0), 1, v(0, -1, 0)",
        ("Physics", "boxCast") => "v(50, 9, 0), vector.one, v(0, -1, 0)",
        ("Physics", "overlapBox") => "O, vector.one",
        ("Physics", "overlapCapsule") => "O, vector.one, 1",
        ("Physics", "overlapSphere") => "O, 1",
        ("Signal", "connect" | "once" | "disconnect") | ("task", "spawn") => "self, tostring",
        ("task", "delay" | "delayUnscaled") => "self, 9, tostring",
        ("task", "cancel") => "task.delay(self, 9, error)",
        ("Tween", "to" | "toUnscaled") => "{ x = 0 }, { x = 1 }, 1",
        ("Sound", "play") => "'missing.wav'",
        ("Sound", _) => "'Master', 0.5",
        ("Entity" | "Game", "getVariable" | "setVariable") => "'coins', 1",
        (_, "sendEvent") => "'opened'",
        ("NavAgent", "goTo" | "follow") => "self.entity",
        ("NavAgent", "stop") | ("Navigation", "randomPoint") => "",
        ("Navigation", "findPath") => "v(50, 0, 0), v(50, 0, 0)",
        ("Navigation", "nearestPoint") => "O",
        ("Path", _) => "1, 2, 3",
        ("Save", _) => "'key', 1",
        ("Property", "choice") => "{ 'Easy' }",
        ("Property", "list") => "1",
        ("Property", _) => "",
        ("", "warn") => "'as it should'",
        _ => return None,
    })
}

#[test]
fn every_name_of_the_api_can_be_used_and_gives_its_declared_type() {
    let mut uses = Vec::new();
    for entry in reference::entries() {
        let reference::Entry { owner, name, signature, .. } = &entry;
        // Only a gameplay test has a `t`, and these two waits would never end. Other tests use them.
        if *owner == "Test" || matches!((*owner, name.as_str()), ("Signal", "wait") | ("task", "waitForClip")) {
            continue;
        }
        let place = match *owner {
            "" => String::new(),
            _ if entry.is_library => format!("{owner}."),
            _ => format!("receiver({owner:?}){}", if entry.is_function { ':' } else { '.' }),
        };
        let mut declared = signature.as_str();
        let mut usage = format!("{place}{name}");
        if entry.is_function {
            let arguments = arguments(owner, name).unwrap_or_else(|| panic!("give {owner}.{name} its arguments"));
            usage += &format!("({arguments})");
            // A Property's function is declared to return the property's value, so that scripts type-check.
            declared = if *owner == "Property" { "Declaration" } else { signature.rsplit(" -> ").next().unwrap() };
        }
        let line = format!("check(\"{owner}.{name}\", {declared:?}, ({usage}))\n");
        // These end the scene, so they must come after all that waits.
        let is_last = matches!((*owner, name.as_str()), ("Scene", "change" | "reload" | "quit"));
        uses.push((is_last, line));
    }
    uses.sort_by_key(|(is_last, _)| *is_last);
    let body: String = uses.into_iter().map(|(_, line)| line).collect();

    let folder = Folder::luau(&format!("{RECEIVERS}{body}"))
        .with(MAIN, scene(LISTENER_SCENE))
        .with("listener.luau", LISTENER)
        .with("project.ron", r#"Project(version: 1, actions: {"jump": ["Space"]}, variables: [(name: "coins")])"#)
        .with("data.json", "[1]")
        .with("effect.wgsl", "parameter roughness = 1; fn effect(p: Pixel) -> vec3f { return p.color; }")
        .with("prefab.ron", scene(r#"(name: "Prefab"),"#));
    passes_with_missing_files(&folder);
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap().to_owned();
    words.fold(first, |all, word| all + &word[..1].to_uppercase() + &word[1..])
}

fn table_entries(fields: &[Field]) -> String {
    fields.iter().map(|field| format!("{} = {}, ", camel_case(&field.name), other_value(field))).collect()
}

/// Luau for a value that a field may hold, and that is not its default.
fn other_value(field: &Field) -> String {
    let nudged = |step: f64, max: f64| {
        let default = field.default.as_number().unwrap();
        (if default + step <= max { default + step } else { default - step }).to_string()
    };
    match &field.kind {
        Kind::Bool => (field.default != Value::Bool(true)).to_string(),
        Kind::Number { max, .. } => nudged(0.125, *max),
        Kind::Integer { max, .. } => nudged(1.0, *max),
        Kind::Text if field.names_from == Some(NameList::Buses) => "'Music'".into(),
        Kind::Text if field.names_from == Some(NameList::Inputs) => "'KeyE'".into(),
        Kind::Text => "'Wall'".into(),
        Kind::Path(kind) => format!("'missing.{}'", kind.extensions()[0]),
        Kind::Vector => "v(0.25, 0.5, 0.75)".into(),
        Kind::Color => "{ r = 0.25, g = 0.5, b = 0.75, a = 0.5 }".into(),
        Kind::Any => "2.5".into(),
        Kind::Entity => "self.entity".into(),
        Kind::List(item) => {
            let item = Field { kind: (**item).clone(), default: item.blank(), ..field.clone() };
            format!("{{ {} }}", other_value(&item))
        }
        Kind::Map(item) => format!("{{ name = {} }}", other_value(&Field { kind: (**item).clone(), ..field.clone() })),
        Kind::Record(fields) => format!("{{ {} }}", table_entries(fields)),
        Kind::Variant(variants) => {
            let Value::Variant(default, _) = &field.default else { panic!("{field:?}") };
            let other = variants.iter().find(|variant| variant.name != default).unwrap();
            if variants.iter().all(|variant| variant.fields.is_empty()) {
                format!("{:?}", other.name)
            } else {
                format!("{{ kind = {:?}, {} }}", other.name, table_entries(&other.fields))
            }
        }
        kind => panic!("give {kind:?} a value"),
    }
}

#[test]
fn every_field_of_every_component_takes_a_new_value() {
    let mut body = r#"
        local function writes(kind, name, value)
            local component = Scene.create(kind):addComponent(kind)
            assert(not pcall(same, component[name], value), `{kind}.{name} has this value already`)
            component[name] = value
            same({ kind, name, component[name] }, { kind, name, value })
            component.entity:destroy()
        end
    "#
    .to_owned();
    for info in COMPONENTS.iter().filter(|info| info.name != "Script") {
        // The names of parameters come from a shader, so their own tests write them.
        for field in (info.fields)().iter().filter(|field| field.name != "parameters") {
            body += &format!("writes({:?}, {:?}, {})\n", info.name, camel_case(&field.name), other_value(field));
        }
    }
    let settings = r#"Project(version: 1, buses: ["Music"], physics: (layers: ["Wall"]))"#;
    passes_with_missing_files(&Folder::luau(&body).with("project.ron", settings));
}
