//! Clips and tweens.

use crate::support::gltf::Gltf;
use crate::support::{Folder, assert_has, luau, script};

/// `a` is an Animator, and `arm` the transform that it moves.
fn animated(body: &str) {
    let setup = "local e = Scene.create('E') e:addComponent('Model', { source = 'm.glb' }) \
        local a, arm = e:addComponent('Animator', { playing = false }), e:findByName('Arm').transform ";
    Folder::luau(&format!("{setup}{body}")).with("m.glb", Gltf::animated().glb()).passes();
}

#[test]
fn step_linear_and_cubic_curves_give_their_values() {
    animated(
        "same(table.concat(a.clips, ' '), 'linear step cubic up') same(a.length, 1)
        for clip, x in { linear = 1, step = 0, cubic = 0.625 } do
            a:play(clip) frames(15) near(arm.position.x, x)
        end",
    );
}

#[test]
fn a_clip_loops_or_stops_and_keeps_to_its_speed() {
    animated(
        "a.speed = 2 a:play('linear') frames(45) near(arm.position.x, 2)
        a:play('linear') near(a.time, 0.5)
        a.looping = false frames(30) near(arm.position.x, 4) same(a.playing, false)
        arm.position = O frames(2) same(arm.position, O)
        a.speed = -1 a:play('linear') frames(15) near(arm.position.x, 3)
        fails('did you mean `linear`', function() a:play('linaer') end)",
    );
}

#[test]
fn a_cross_fade_blends_two_clips_that_both_go_on() {
    animated(
        "a:play('linear') frames(15) a:play('up', 0.5) frames(15) near(arm.position, v(1, 1, 0)) frames(15) near(arm.position, v(0, 2, 0))",
    );
}

#[test]
fn late_update_sees_the_animated_pose_and_update_the_one_before() {
    let report =
        "print(string.format('%.2f %.2f', self.entity:findByName('Arm').transform.position.x * 15, self.glow))";
    let text = format!(
        "function S:onStart() self.glow = 0 Tween.to(self, {{ glow = 60 }}, 1) end function S:onUpdate() {report} end function S:onLateUpdate() {report} end"
    );
    let folder = Folder::with_scene(r#"(components: [Model(source: "m.glb"), Animator(), Script(source: "s.luau")])"#);
    let folder = folder.with("m.glb", Gltf::animated().glb()).with("s.luau", script(&text));
    assert_eq!(folder.start().frames(2).said(), "0.00 0.00, 1.00 1.00, 1.00 1.00, 2.00 2.00");
}

#[test]
fn check_names_a_clip_or_a_layer_that_is_not_there() {
    let folder =
        Folder::with_scene("(components: [Model(source: \"m.glb\", layer: \"Hud\"),\nAnimator(clip: \"stpe\")])")
            .with("m.glb", Gltf::animated().glb());
    let said = folder.cuelight("check game").err;
    for part in
        ["main.ron:3:10: warning: the model has no clip `stpe`; did you mean `step`?", "there is no layer `Hud`"].iter()
    {
        assert_has(&said, part);
    }
}

#[test]
fn a_tween_moves_any_field_and_can_be_waited_for_or_cancelled() {
    luau(
        "local e = Scene.create('E') local light, camera, box = e:addComponent('Light'), e:addComponent('Camera'), e:addComponent('Collider')
        local tween = Tween.to(e.transform, { position = v(4, 0, 0) }, 1, 'quadIn')
        Tween.to(light, { color = '#000000', intensity = 0 }, 1) Tween.to(camera, { viewport = { width = 0.5 } }, 1)
        Tween.to(box, { shape = { size = v(3, 1, 1) } }, 1)
        frames(30) near(e.transform.position.x, 1) near(light.color.r, 0.5) near(camera.viewport.width, 0.75) near(box.shape.size.x, 2)
        same(tween.isDone, false) tween:wait() same(e.transform.position, v(4, 0, 0)) same(light.intensity, 0)
        tween = Tween.to(e.transform, { position = O }, 1) frames(15) tween:cancel() frames(5) near(e.transform.position.x, 3)
        Tween.to(light, { intensity = 1 }, 0.2, 'backIn'):wait() same(light.intensity, 1)
        fails('did you mean `quadOut`', function() Tween.to(light, {}, 1, 'quadout') end)
        fails('cannot go from true to false', function() Tween.to(light, { shadows = false }, 1) end)
        fails('did you mean `intensity`', function() Tween.to(light, { intensty = 1 }, 1) end)",
    );
}

#[test]
fn a_later_tween_takes_over_and_each_pauses_and_ends_with_its_entity() {
    luau(
        "local e = Scene.create('E') self.entity.runsWhenPaused = true
        local first = Tween.to(e.transform, { position = v(9, 0, 0) }, 1)
        local second = Tween.to(e.transform, { position = v(0, 60, 0) }, 1)
        frames(10) near(e.transform.position, v(0, 10, 0)) assert(first.isDone)
        Scene.paused = true frames(10) near(e.transform.position.y, 10) Scene.paused = false
        e:destroy() frames(1) assert(second.isDone)",
    );
}

#[test]
fn particles_keep_to_their_rate_bursts_and_lifetime_and_move_before_late_update() {
    luau(
        "local steady = Scene.create('A'):addComponent('Particles', { rate = 30 })
        local pulse = Scene.create('B'):addComponent('Particles', { rate = 0, burst = 7, burstInterval = 0.4 })
        local once = Scene.create('C'):addComponent('Particles', { rate = 0, burst = 3, lifetime = 0.5, destroyWhenDone = true })
        frames(30) same(steady.count, 15) same(pulse.count, 14) same(once.count, 3)
        frames(60) same(steady.count, 30) assert(once.isDestroyed)
        steady.emitting = false frames(60) same(steady.count, 0) steady:emit(1e9) same(steady.count, 10000)",
    );
    let text =
        "function S:onUpdate() print(self.entity:getComponent('Particles').count) end S.onLateUpdate = S.onUpdate";
    let folder = Folder::with_scene(r#"(components: [Particles(rate: 60), Script(source: "s.luau")])"#)
        .with("s.luau", script(text));
    assert_eq!(folder.start().frames(2).said(), "0, 1, 1, 2");
}

#[test]
fn a_particle_falls_and_changes_colour_and_size_over_its_life() {
    let emitter = r##"(components: [Particles(rate: 0, burst: 1, shape: Cone(angle: 0), speed: 2, variation: 0, gravity: (8, 0, 0),
        start_color: "#f00", end_color: "#0f0", start_size: 0.2, end_size: 1.4, image: "t.png")])"##;
    let folder = crate::runtime::pictures::night(emitter).with("t.png", crate::support::gltf::png(&[[255; 4]]));
    let picture = crate::runtime::pictures::picture(&folder, 31);
    let lit: Vec<_> =
        picture.enumerate_pixels().filter(|it| it.2.0 == [188, 188, 0, 255]).map(|it| (it.0, it.1)).collect();
    assert_eq!((lit.first(), lit.last()), (Some(&(84, 20)), Some(&(107, 43))));
}
