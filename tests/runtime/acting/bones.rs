//! LookAt and Reach.

use super::*;

#[test]
fn a_head_looks_at_its_target_within_its_limit_and_returns_to_its_pose() {
    for scale in ["v(1, 1, 1)", "v(-2, 2, 2)"] {
        let body = "local head, ball = bone('Head'), make('Ball', O)
            local function facing() return head:transformDirection(0, 0, 1) end
            local look = e:addComponent('LookAt', { bone = 'Head', target = ball, smoothing = 0, chain = 2 })
            ball.transform.position = head.worldPosition + v(1, 0, 1)
            frames(20) near(facing(), vector.normalize(v(1, 0, 1))) near(math.abs(bone('Spine').rotation.y), 22.5, 0.01)
            look.maxAngle = 30 frames(2) near(facing().x, 0.5)
            look.weight, look.maxAngle = 0.5, 90 frames(2) near(facing().x, math.sin(math.rad(22.5)))
            look.smoothing, look.target = 0.25, nil frames(15) near(facing().x, math.sin(math.rad(22.5) / math.exp(1)))
            look.enabled = false frames(1) same(head.rotation, O) same(bone('Spine').rotation, O)";
        figure("", &format!("e.transform.scale = {scale} {body}")).passes();
    }
}

#[test]
fn a_hand_reaches_any_point_in_range_without_stretching_and_the_elbow_follows_its_pole() {
    for scale in ["v(1, 1, 1)", "v(-3, 3, 3)", "v(1, 2, 0.5)"] {
        let body = "local ball, pole, random = make('Ball', O), make('Pole', O), Random.new(1)
            local reach = e:addComponent('Reach', { bone = 'Hand', target = ball, pole = pole })
            local function place(entity, offset) entity.transform.position = e.transform:transformPoint(v(0.25, 1.5, 0) + offset) end
            local function from(name) return e.transform:inverseTransformPoint(bone(name).worldPosition) - v(0.25, 1.5, 0) end
            for _ = 1, 40 do
                local way, side, distance = random:direction(), random:direction(), random:number(0.26, 1)
                place(ball, way * distance) place(pole, side) frames(1)
                near(from('Hand'), way * math.min(distance, 0.75), 2e-3) near(vector.magnitude(from('Forearm')), 0.5)
                if distance < 0.7 then
                    local function across(point) return vector.normalize(point - way * vector.dot(point, way)) end
                    near(across(from('Forearm')), across(side), 0.01)
                end
            end
            place(ball, v(0, 0, 0.75)) reach.weight = 0.5 frames(5) near(from('Hand'), v(0.375, 0, 0.375), 2e-3)
            place(ball, O) reach.weight = 1 frames(1) near(vector.magnitude(from('Forearm')), 0.5)
            ball:destroy() frames(2) near(from('Hand'), v(0.75, 0, 0))";
        figure("", &format!("e.transform.scale = {scale} e.transform.rotation = v(0, 40, 10) {body}")).passes();
    }
}

#[test]
fn the_end_of_a_limb_can_keep_its_rotation_or_take_the_targets() {
    figure(
        "",
        "local ball = make('Ball', v(0.25, 1.5, 0.5)) ball.transform.rotation = v(0, 0, 30)
        local reach = e:addComponent('Reach', { bone = 'Hand', target = ball, endRotation = 'Keep' })
        frames(2) near(hand.worldRotation, O, 0.01)
        reach.endRotation = 'Target' frames(1) near(hand.worldRotation, v(0, 0, 30), 0.01)",
    )
    .passes();
}

#[test]
fn who_changed_a_bone_tells_a_look_from_a_clip() {
    let folder = scene_with(r#"Animator(), LookAt(bone: "Head", target: Entity(["other"]))"#);
    folder.replace(crate::support::MAIN, r#"name: "Other""#, r#"id: "other", position: (5, 2, 5)"#);
    let said = folder.cuelight("who game Head rotation --frames 2").succeeds();
    assert!(said.contains("a LookAt or a Reach") && !said.contains("a clip"), "{said}");
}
