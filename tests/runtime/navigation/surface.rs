//! What the surface covers, and the ways over it.

use super::check;

#[test]
fn a_way_over_open_ground_is_straight_on_every_kind_of_floor_and_far_from_the_origin() {
    check(
        "sweep({ K.FLOORS, { O, v(5000, -300, -7000) } }, function(kind, origin)
            K.origin = origin K.floor(kind, 26) K.make('Surface', O, 'NavMesh', {})
            local reach = if kind == 'tiles' then 2.5 else 8
            local from, to = origin + v(-reach, 0, -reach), origin + v(reach, 0, reach / 2)
            local path = findPath(from, to + v(0, 1, 0))
            same(#path, 2) near(path[1], from, 0.03) near(path[2], to, 0.03)
            same(findPath(from, origin + v(40, 0, 0)), nil)
        end)",
    );
}

#[test]
fn a_way_goes_round_a_wall_by_its_nearer_end_and_keeps_the_radius_from_it() {
    check(
        "sweep({ { 1, -1 }, { 0.25, 0.5, 1 } }, function(mirror, radius)
            level(24, { radius = radius }) wall(0, 2, 0.5, 10).transform.scale *= v(mirror, 1, 1)
            local path = findPath(v(-5, 0, 0), v(5, 0, 0))
            local shortest = 2 * math.sqrt(4.75 ^ 2 + 3 ^ 2) + 0.5
            assert(length(path) > shortest and length(path) < shortest + 2.5 * radius, length(path))
            for index = 2, #path do
                local lift = v(0, 1.5, 0)
                same(Physics.overlapCapsule(path[index - 1] + lift, path[index] + lift, radius * 0.65), {})
            end
        end)",
    );
}

#[test]
fn the_radius_the_height_the_step_and_the_slope_each_decide_what_can_be_passed() {
    check(
        "local function passes(to) return findPath(v(-4, 0, 0), to or v(4, 0, 0)) ~= nil end
        sweep({ { 0.95, 1.35 }, { 0, 0.04, 0.09 } }, function(gap, shift)
            level(12) wall(0, shift + gap / 2 + 5, 0.3, 10) wall(0, shift - gap / 2 - 5, 0.3, 10)
            same(passes(), gap > 1)
        end)
        sweep({ { 1.9, 2.05 } }, function(headroom)
            level(12) block(v(0, headroom + 1, 0), v(1, 2, 14))
            same(passes(), headroom > 2)
        end)
        sweep({ { 0.3, 0.35 } }, function(step)
            level(12) block(v(4, step / 2, 0), v(4, step, 12))
            same(passes(v(4, step, 0)), step <= 0.3)
        end)
        sweep({ { 20, 45, 50 } }, function(degrees)
            level(12) K.slope(degrees).transform.scale *= v(0.4, 1, 0.2)
            local path = findPath(v(-4, 0, 0), v(3, 3 * math.tan(math.rad(degrees)), 0))
            same(path ~= nil and path[#path].y > 1, degrees <= 45)
        end)",
    );
}

#[test]
fn floors_above_each_other_are_joined_only_by_their_stairs() {
    check(
        "level(30) block(v(0, 2.9, 0), v(10, 0.2, 10))
        same(findPath(O, v(0, 3, 0)), nil)
        near(Navigation.nearestPoint(v(0, 2.4, 0)), v(0, 3, 0), 0.03)
        for step = 1, 12 do block(v(5 + (12.5 - step) * 0.3, step / 8, 0), v(0.3, step / 4, 2)) end
        local path = findPath(v(0, 1, 0), v(0, 4, 0))
        near(path[1], O, 0.03) near(path[#path], v(0, 3, 0), 0.03)
        assert(length(path) > 17 and length(path) < 21, length(path))
        near(Navigation.nearestPoint(v(6.8, 1.6, 0)).y, 1.6, 0.25)",
    );
}

#[test]
fn the_inside_of_a_solid_is_not_walkable_and_a_way_to_one_ends_beside_it() {
    check(
        "sweep({ { 'Box', 'Cylinder', 'Convex' }, { 0.7, 4 } }, function(kind, height)
            level(16) block(v(3, height / 2, 0), v(2, height, 2), nil, kind)
            local path = findPath(v(-4, 0, 0), v(3, 0, 0))
            near(path[#path].y, 0, 0.03) near(vector.magnitude(path[#path] - v(3, 0, 0)), 1.55, 0.25)
        end)
        level(16) block(v(0, 3, 0), v(8, 6, 8))
        same(Navigation.nearestPoint(O, 3), nil)",
    );
}

#[test]
fn only_static_solids_that_the_layer_meets_count_and_each_change_is_seen_at_once() {
    check(
        "local surface = level(12)
        local barrier = wall(0, 0, 1, 14)
        local collider = barrier:getComponent('Collider')
        local function isOpen() return findPath(v(-4, 0, 0), v(4, 0, 0)) ~= nil end
        local function opens(change, undo) assert(not isOpen()) change() assert(isOpen()) undo() assert(not isOpen()) end
        local function toggling(object, field, value)
            local old = object[field]
            return function() object[field] = value end, function() object[field] = old end
        end
        opens(toggling(collider, 'trigger', true))
        opens(toggling(collider, 'enabled', false))
        opens(toggling(barrier.transform, 'position', v(0, 1.5, 5)))
        opens(function() barrier:setActive(false) end, function() barrier:setActive(true) end)
        collider.layer = 'Wall'
        opens(toggling(surface, 'layer', 'Ghost'))
        local parent = make('Parent', O) barrier:setParent(parent)
        opens(toggling(parent.transform, 'position', v(0, 0, 5)))
        local body
        opens(function() body = parent:addComponent('RigidBody', { kind = 'Kinematic' }) end, function() body:destroy() end)
        parent:destroy() assert(isOpen())
        frames(2) assert(isOpen())",
    );
}

#[test]
fn an_obstacle_cuts_while_it_is_enabled_however_thin_or_turned_and_spares_the_floor_above() {
    check(
        "sweep({ { 0, 30, 45 } }, function(degrees)
            level(10) block(v(0, 2.9, 0), v(10, 0.2, 10))
            local door = block(v(0, 1.5, 0), v(0.01, 3, 20), v(0, degrees, 0))
            local obstacle = door:addComponent('NavObstacle')
            same(findPath(v(-4, 0, 0), v(4, 0, 0)), nil)
            same(#findPath(v(-4, 3, 0), v(4, 3, 0)), 2)
            obstacle.enabled = false
            same(#findPath(v(-4, 0, 0), v(4, 0, 0)), 2)
        end)",
    );
}

#[test]
fn a_link_crosses_a_gap_one_way_or_both_while_it_is_enabled() {
    check(
        "level(8) block(v(11, -0.5, 0), v(8, 1, 8))
        local function there() return findPath(O, v(11, 0, 0)) end
        local function back() return findPath(v(11, 0, 0), O) end
        same(there(), nil)
        local link = make('Link', v(3, 0, 2), 'NavLink', { finish = v(5, 0, 0) }):getComponent('NavLink')
        same(#there(), 4) near(there()[2], v(3, 0, 2), 0.03) near(there()[3], v(8, 0, 2), 0.03) same(#back(), 4)
        link.bothWays = false assert(there() and not back())
        link.enabled = false assert(not there())",
    );
}

#[test]
fn random_points_are_even_walkable_and_within_reach() {
    check(
        "level(20) wall(4, 0, 1, 22)
        local left, far = 0, 0
        for index = 1, 300 do
            local point = Navigation.randomPoint()
            near(Navigation.nearestPoint(point), point, 0.01)
            left += if point.x < 4 then 1 else 0
            local close = Navigation.randomPoint(v(2, 0, 0), 5)
            assert(close.x < 3.1 and vector.magnitude(close - v(2, 0, 0)) <= 5.01, tostring(close))
            far += if close.x < -1 then 1 else 0
            if index % 30 == 0 then task.wait() end
        end
        near(left / 300, 12.5 / 17, 0.08) near(far / 300, 0.23, 0.08)
        same(Navigation.randomPoint(v(90, 0, 0), 5), nil)
        near(Navigation.randomPoint(v(2, 0, 0), 0), v(2, 0, 0), 0.03)",
    );
}

#[test]
fn each_nav_mesh_has_its_own_surface_and_its_own_extent() {
    check(
        "fails('the scene has no NavMesh', function() findPath(O, O) end)
        local wide = level(12, { radius = 1 }).entity
        wall(0, 5.75, 0.3, 10) wall(0, -5.75, 0.3, 10)
        local slim = make('Slim', O, 'NavMesh', { radius = 0.3, extent = { kind = 'Box', size = v(9, 4, 4) } })
        local from, to = v(-4, 0, 0), v(4, 0, 0)
        assert(not findPath(from, to) and not findPath(from, to, wide) and findPath(from, to, slim))
        near(Navigation.nearestPoint(v(4, 0, 5), nil, slim).z, 2, 0.11)
        fails('Test has no NavMesh', function() findPath(O, O, self.entity) end)",
    );
}
