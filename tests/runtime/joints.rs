//! Sliders, balls, limits, motors, rest poses and breaking.

use crate::support::{Folder, Played, assert_has, luau, scene, script};
use cuelight_runtime::check::check;
use cuelight_runtime::engine::why::{Question, Subject};
use cuelight_runtime::engine::{FrameInput, Game, Setup};
use cuelight_runtime::trace::Event;
use cuelight_runtime::{BrokenJoint, Callback, Context, Properties, Result, Script};

/// `hung` gives a cube in a lane of its own, its joint and its body.
const KIT: &str = r#"
    local X, Y, Z, lane = v(1, 0, 0), v(0, 1, 0), v(0, 0, 1), 0
    local function hinge(axis) return { kind = "Hinge", axis = axis } end
    local function slider(axis) return { kind = "Slider", axis = axis } end
    local function range(min, max) return { kind = "Range", min = min, max = max } end
    local function hung(joint, body, at)
        lane += if at then 0 else 20
        local it = make("Weight", at or Z * lane, "RigidBody", body or {}, "Collider", {}, "Joint", joint)
        return it, it:getComponent("Joint"), it:getComponent("RigidBody")
    end
"#;

/// Plays a test's body at several rates of physics.
#[track_caller]
fn at_each_rate(body: &str) {
    for rate in [30, 60, 144] {
        let settings = format!("Project(version: 1, physics: (steps_per_second: {rate}))");
        Folder::luau(&format!("local RATE = {rate} {}{body}", KIT.replace('\n', " ")))
            .with("project.ron", settings)
            .passes();
    }
}

#[test]
fn each_kind_frees_what_it_should_and_stops_at_its_limits() {
    at_each_rate(
        r#"
        local ball, _, ballBody = hung({ kind = { kind = "Ball" }, anchor = v(-1, 0, -1) })
        local pivot = ball.transform.position + v(-1, 0, -1)
        local drop, dropJoint = hung({ kind = slider(v(1, -1, 0)), limits = range(-1, 2) })
        local free, freeJoint = hung({ kind = slider(Y) })
        local flap, flapJoint = hung({ kind = hinge(Z), anchor = -X * 2, limits = range(-30, 10) }, { mass = 50 })
        local _, wideJoint = hung({ kind = hinge(Y), limits = range(-10, 270) }, { angularVelocity = Y * 400 })
        ballBody:applyTorqueImpulse(v(1, 0, 1) * 0.2)
        task.wait(0.5)
        near(vector.magnitude(ball.transform.position - pivot), math.sqrt(2), 0.01)
        assert(ball.transform.position.y < -0.5)
        task.wait(1.5)
        near(dropJoint.position, 2, 0.01) near(drop.transform.position, v(2 ^ 0.5, -2 ^ 0.5, 40), 0.01)
        near(drop.transform.rotation, O, 0.1)
        near(freeJoint.position, free.transform.position.y) assert(freeJoint.position < -15)
        near(flapJoint.angle, -30, 0.5) near(flap.transform.rotation, Z * -30, 0.5)
        assert(wideJoint.angle > 200 and wideJoint.angle < 271, `{wideJoint.angle}`)
        same({ flapJoint.position, dropJoint.angle }, { 0, 0 })
        -- New limits count from the same rest pose.
        flapJoint.limits, dropJoint.limits = range(-60, 10), range(0, 3)
        task.wait(2)
        near(flap.transform.rotation, Z * -60, 0.5) near(dropJoint.position, 3, 0.01)
    "#,
    );
}

#[test]
fn a_motor_keeps_its_speed_and_its_target_under_load_up_to_its_force() {
    at_each_rate(
        r#"
        local function speed(speed, maxForce) return { kind = "Speed", speed = speed, maxForce = maxForce } end
        local _, arm = hung({ kind = hinge(Z), anchor = -X * 2, motor = speed(20) }, { mass = 10 })
        local _, slow = hung({ kind = hinge(Y), motor = speed(1) })
        local _, weak = hung({ kind = slider(Y), motor = speed(1, 9) })
        local _, strong = hung({ kind = slider(Y), motor = speed(1, 11) })
        local _, servo, servoBody = hung({ kind = hinge(Z), anchor = -X, motor = { kind = "Target", target = 40 } }, { mass = 5 })
        local deck, lift = hung({ kind = slider(Y), limits = range(0, 3), motor = speed(0.5, 5000) }, { mass = 5 })
        make("Load", deck.transform.position + Y, "RigidBody", { mass = 100 }, "Collider", {})
        local boom, crane = hung({ kind = hinge(Z), anchor = -X, motor = { kind = "Target", target = 30, maxForce = 1e4 } }, { mass = 5 })
        local _, _, payload = hung({ connected = boom }, { mass = 30 }, boom.transform.position + X)
        task.wait(4)
        near(crane.angle, 30, 150 / RATE) near(payload.velocity, O, 6 / RATE)
        near(arm.angle, 80, 1) near(slow.angle, 4, 0.1) near(lift.position, 2, 0.1) near(servo.angle, 40, 0.5)
        near(weak.position, -0.81 * 8, 0.3) near(strong.position, 4 - 0.5 / 1.19, 0.1)
        assert(servoBody.isSleeping)
        servo.motor = { kind = "Target", target = -20 }
        for _ = 1, 240 do
            arm.motor = speed(-20 + math.random() * 0.01)
            frames(1)
        end
        near(arm.angle, 0, 1) near(lift.position, 3, 0.02) near(servo.angle, -20, 0.5)
    "#,
    );
}

#[test]
fn a_mirrored_door_opens_the_other_way_and_keeps_its_rest_pose_while_switched_off() {
    luau(&format!(
        r#"{KIT}
        for _, mirror in {{ 1, -1 }} do for _, switched in {{ "room", "body", "joint" }} do
            local room = make("Room", O)
            room.transform.scale = v(mirror, 1, 1)
            local motor = {{ kind = "Target", target = 90, speed = 360 }}
            local door, joint, body = hung({{ kind = hinge(Y), anchor = -X, limits = range(0, 60), motor = motor }}, nil, X)
            door:setParent(room, false)
            frames(30)
            for _, state in {{ false, true }} do
                if switched == "room" then room:setActive(state) else joint.enabled = state end
                if switched ~= "room" then body.gravityScale = 0 end
                if switched == "body" then body.enabled = state end
                frames(10)
            end
            near(joint.angle, 60, 0.5)
            near(door.transform.worldPosition, v(0.5 * mirror, 0, -0.866), 0.02)
            room:destroy()
        end end
    "#
    ));
}

#[test]
fn a_jointed_prefab_hangs_where_it_is_put() {
    let sign = r#"(name: "Sign", children: [(name: "Board", position: (0, -1, 0),
        components: [RigidBody(), Collider(), Joint(kind: Hinge(axis: (1, 0, 0)), anchor: (0, 1, 0))])])"#;
    let body = r#"
        for index, meanwhile in {
            function() Physics.raycast(v(0, 9, 0), v(0, -1, 0)) end,
            function(board) board:getComponent("RigidBody"):applyImpulse(O) end,
            function() frames(90) end,
        } do
            local sign = Scene.spawn("sign.ron")
            meanwhile(sign:getChild(1))
            sign.transform.position, sign.transform.rotation = v(index * 10, 5, 0), v(0, 70, 0)
            sign.transform.scale *= index
            frames(30)
            near(sign:getChild(1).transform.worldPosition, v(index * 10, 5 - index, 0), 0.01)
            sign.transform.position = v(index * 10, 9, 0)
            frames(30)
            near(sign:getChild(1).transform.worldPosition, v(index * 10, 9 - index, 0), 0.01)
        end
    "#;
    Folder::luau(body).with("sign.ron", scene(sign)).passes();
}

#[test]
fn a_joint_bears_what_statics_says() {
    at_each_rate(
        r#"
        local loads = {}
        local function bears(weight, joint, at)
            joint.breakForce = 1e9
            local it, component = hung(joint, { mass = 10, canSleep = false, linearDamping = 2 }, at)
            table.insert(loads, { component, weight * 9.81 })
            return it
        end
        for _ = 1, 9 do
            bears(10, { anchor = v(1, 2, 3) })
            bears(10, { kind = hinge(Y), anchor = v(1, 0, 1) })
        end
        bears(10, { kind = { kind = "Ball" }, anchor = Y })
        bears(10, { kind = slider(Y), limits = range(0, 1) })
        bears(10, { kind = hinge(Z), anchor = v(-1, 1, 0), limits = range(0, 1) })
        bears(10, { kind = { kind = "Spring", restLength = 0, stiffness = 500, damping = 100 } })
        local last
        for link = 0, 2 do last = bears(30 - link * 10, { kind = hinge(Z), connected = last, anchor = Y }, v(50, -2 * link, 0)) end
        local shelf = bears(35, {})
        make("Crate", shelf.transform.position + Y, "RigidBody", { mass = 25 }, "Collider", {})
        -- A spring that pulls a body against its joint to the world.
        local pulled = bears(20, { kind = hinge(Y), anchor = v(1, 0, 1) })
        local hook = make("Hook", pulled.transform.position - Y * 2)
        pulled:addComponent("Joint", { kind = { kind = "Spring", stiffness = 98.1 }, connected = hook })
        -- Two rods at 30 degrees to the level, each of which bears all of the weight.
        local weight = make("Weight", v(-50, 0, 0), "RigidBody", { mass = 10, canSleep = false })
        for side = -1, 1, 2 do
            local half = v(0.866 * side, 0.5, 0)
            local rod = make("Rod", weight.transform.position + half, "RigidBody", { mass = 5, gravityScale = 0 },
                "Joint", { kind = hinge(Z), anchor = -half, connected = weight })
            table.insert(loads, { rod:addComponent("Joint", { kind = hinge(Z), anchor = half, breakForce = 1e9 }), 98.1 })
        end
        task.wait(3)
        for index, load in loads do
            assert(math.abs(load[1].force / load[2] - 1) < 0.03, `joint {index} bears {load[1].force}, not {load[2]}`)
        end
        same(pulled:getComponents("Joint")[2].force, nil)
    "#,
    );
}

#[test]
fn a_blow_breaks_a_joint_whenever_in_a_step_it_lands_and_carries_on() {
    at_each_rate(
        r#"
        for _, limit in { 0.2, 2 } do
            local joints, hammers = {}, {}
            for offset = 0, 7 do
                local it, joint = hung({ breakForce = 100 * RATE * limit }, { gravityScale = 0, mass = 5 })
                local hammer = make("Hammer", it.transform.position - X * (3 + offset * 1.3 / RATE),
                    "RigidBody", { mass = 10, gravityScale = 0, velocity = X * 10 }, "Collider", { shape = { kind = "Sphere" } })
                table.insert(joints, joint) table.insert(hammers, hammer)
            end
            local _, joint, kicked = hung({ breakForce = 100 * RATE * limit }, { gravityScale = 0 })
            frames(2)
            kicked:applyImpulse(X * 100)
            task.wait(1)
            near(kicked.velocity, if limit < 1 then X * 80 else O, 1)
            same(joint.enabled, limit > 1)
            for index, joint in joints do
                same({ index, joint.enabled, hammers[index]:getComponent("RigidBody").velocity.x > 2 }, { index, limit > 1, limit < 1 })
            end
        end
    "#,
    );
}

#[test]
fn a_break_is_heard_once_after_the_contacts_and_can_be_mended() {
    luau(&format!(
        r#"{KIT}
        local it, joint, body = hung({{ breakForce = 15 }})
        local got
        spy(it, "JointBreak TriggerEnter", {{ onJointBreak = function(_, broken, force) got = {{ broken, broken.enabled, math.round(force) }} end }})
        for _ = 1, 2 do
            frames(120)
            same({{ heard(), body.isSleeping }}, {{ "", true }})
            make("Zone", it.transform.position, "Collider", {{ trigger = true }})
            body.mass = 2
            frames(60)
            same(heard(), "Weight.onTriggerEnter(Zone), Weight.onJointBreak")
            same(got, {{ joint, false, 20 }})
            body.mass, body.velocity, joint.enabled = 1, O, true
        end
    "#
    ));
}

#[test]
fn jointed_bodies_collide_only_if_asked() {
    luau(&format!(
        r#"{KIT}
        local base = make("Base", O, "RigidBody", {{ kind = "Kinematic" }}, "Collider", {{}})
        local _, joint = hung({{ kind = slider(Y), connected = base, collideConnected = true, limits = range(-5, 0) }}, nil, Y * 2)
        frames(180)
        near(joint.position, -1, 0.02)
        joint.collideConnected = false
        frames(90)
        near(joint.position, -5, 0.02)
    "#
    ));
}

struct Snap;

impl Script for Snap {
    const CALLBACKS: &[Callback] = &[Callback::JointBreak];

    fn create(_: &Properties) -> Result<Self> {
        Ok(Self)
    }

    fn on_joint_break(&self, game: &Context, joint: BrokenJoint, force: f64) -> Result {
        game.print(format_args!("{} {} {force:.1}", game.name(joint.connected.unwrap())?, joint.break_force));
        Ok(())
    }
}

/// A lamp of 1 kg that hangs from a hook. `joint` is more fields of its Joint.
fn lamp(script_fields: &str, body: &str, joint: &str) -> Folder {
    Folder::with_scene(&format!(
        r#"(id: "hook", name: "Hook", components: [RigidBody(kind: Kinematic), Collider(), Script(source: "ears.luau")]),
        (name: "Lamp", components: [Script({script_fields}), RigidBody({body}), Collider(), Joint(connected: Entity(["hook"]), {joint})])"#
    ))
    .with("ears.luau", script("function S:onJointBreak() end function S:onCollisionEnter() end"))
}

const EARS: &str = r#"source: "ears.luau""#;

#[test]
fn a_rust_script_hears_a_break_and_the_log_has_its_load() {
    let folder = lamp(r#"native: "Snap""#, "", "break_force: 5");
    let mut setup = Setup { trace: true, ..Setup::new(folder.project()) };
    setup.natives.add::<Snap>("Snap");
    let mut played = Played::start(setup);
    assert_eq!(played.frames(3).said(), "Hook 5 9.8");
    let events = played.game.take_trace().events;
    let is_break = |pair: &[Event]| {
        matches!(pair, [Event::Call { callback: Callback::JointBreak, .. }, Event::Load { break_force: 5.0, .. }])
    };
    assert_eq!(events.windows(2).filter(|pair| is_break(pair)).count(), 1);
}

#[test]
fn why_not_knows_of_joints() {
    for (entity, callback, body, joint, wanted) in [
        (
            "Lamp",
            Callback::JointBreak,
            "",
            "break_force: 50",
            "from Lamp to Hook bore 9.81 N at most, in frame 1, and its break force is 50.0 N",
        ),
        ("Lamp", Callback::JointBreak, "", "", "has no break force"),
        ("Lamp", Callback::JointBreak, "", "break_force: 5", "broke in frame 1, under 9.81 N"),
        ("Lamp", Callback::JointBreak, "", "break_force: 5, enabled: false", "is disabled"),
        ("Lamp", Callback::JointBreak, "kind: Kinematic", "break_force: 5", "neither of its ends is a Dynamic body"),
        ("Lamp", Callback::JointBreak, "enabled: false", "break_force: 5", "the RigidBody of `Lamp` is disabled"),
        ("Hook", Callback::JointBreak, "", "break_force: 5", "the one that holds it is on Lamp"),
        ("Hook", Callback::CollisionEnter, "", "", "The Joint on Lamp ties Hook to Lamp, and turns off their contacts"),
    ] {
        let folder = lamp(EARS, body, joint);
        let game = Game::new(Setup::new(folder.project())).unwrap();
        let other = callback.is_contact().then(|| Subject::Path("Lamp".into()));
        game.ask(Question { entity: Subject::Path(entity.into()), callback, other, rule: None, state: None });
        game.load().unwrap();
        for _ in 0..5 {
            game.step(&FrameInput::lasting(1.0 / 60.0));
        }
        let answer = game.answer().unwrap();
        assert_has(&answer.to_string(), wanted);
        assert_eq!(answer.reasons.len(), 1, "{answer}");
    }
}

#[test]
fn a_joint_that_cannot_work_is_reported_alike_by_check_and_in_a_run() {
    for (body, joint, wanted) in [
        ("enabled: false", "", "holds nothing while the RigidBody of `Lamp` is disabled; enable that"),
        ("", "limits: Range()", "Only a Hinge or a Slider has limits"),
        ("", "kind: Ball, motor: Speed()", "Only a Hinge or a Slider has a motor"),
        ("", "kind: Slider(), limits: Range(min: 2, max: 1)", "swap them"),
        ("", "kind: Hinge(), limits: Range(min: -180, max: 180)", "less than 360 degrees apart"),
    ] {
        let folder = lamp(EARS, body, joint);
        assert_has(&check(&folder.project()).iter().map(ToString::to_string).collect::<String>(), wanted);
        assert_has(&folder.start().frames(2).complaints(), wanted);
    }
    let folder = lamp(EARS, "enabled: false", "enabled: false");
    assert_eq!((check(&folder.project()).len(), folder.start().frames(2).complaints()), (0, String::new()));
}
