//! NavAgents, as scripts drive them.

use super::{check, check_at};

#[test]
fn an_agent_walks_round_a_wall_at_its_speed_facing_its_way_at_any_frame_rate() {
    for rate in [30.0, 144.0] {
        check_at(
            rate,
            "sweep({ { 2, 12 }, { O, v(3000, 50, -3000) } }, function(speed, origin)
                K.origin = origin level(20) wall(0, 2, 0.5, 10)
                local it = agent('A', v(-5, 0, 0), { speed = speed, acceleration = speed * 8 })
                local shortest = length(findPath(origin + v(-5, 0, 0), origin + v(5, 0, 0)))
                same(it.status, 'Idle') it:goTo(origin + v(5, 0, 0)) task.wait(0.04)
                same(it.status, 'Walking') near(it.remainingDistance, shortest, 0.3)
                near(it.path[#it.path], it.destination, 0.03)
                near(arrive({ it }, 9), shortest / speed + 0.1, 0.25)
                task.wait(0.3)
                near(at(it), v(5, 0, 0), 0.12) same(heard(), 'A arrived') same(it.path, {}) same(it.destination, nil)
                near(it.entity.transform.forward, vector.normalize(v(4.3, 0, 3.5)), 0.2)
            end)",
        );
    }
}

#[test]
fn an_agent_climbs_to_the_floor_above_and_comes_down_again() {
    check(
        "sweep({ { 'Stairs', 'Wedge' } }, function(kind)
            level(24) block(v(0, 2.9, 0), v(8, 0.2, 8))
            K.make('Up', v(0, 0, 6.5), 'Block', { shape = { kind = kind }, size = v(2, 3, 5) },
                'Collider', { shape = { kind = 'Mesh' } })
            local it = agent('A', O, { speed = 6 })
            for _, goal in { v(0, 3, 0), O } do
                it:goTo(goal) arrive({ it }, 6) near(at(it), goal, 0.15)
            end
            same(heard(), 'A arrived, A arrived')
        end)",
    );
}

#[test]
fn a_blocked_agent_says_so_once_goes_as_near_as_it_can_and_goes_on_when_the_door_opens() {
    check(
        "level(16)
        local door = K.make('Door', v(0, 1, 0), 'NavObstacle', { size = v(0.2, 2, 18) })
        local it = agent('A', v(-5, 0, 0))
        it:goTo(v(5, 0, 2)) task.wait(2.5)
        same(heard(), 'A blocked: no walkable way leads there') same(it.status, 'Blocked')
        near(at(it), v(-0.7, 0, 2), 0.2)
        door:setActive(false) arrive({ it }, 3) same(heard(), 'A arrived') same(it.blockedBy, nil)
        it:goTo(v(-5, 0, 2)) task.wait(0.3) door:setActive(true) task.wait(2)
        same(heard(), 'A blocked: no walkable way leads there') assert(at(it).x > 0.5)",
    );
}

#[test]
fn an_agent_says_why_it_cannot_arrive() {
    check(
        "local it = agent('A', O)
        local function because(words) frames(20) same(heard(), `A blocked: {words}`) same(it.blockedBy, words) end
        block(v(0, -0.5, 0), v(16, 1, 16))
        it:goTo(v(3, 0, 0)) because('it has no NavMesh to walk on')
        make('Surface', O, 'NavMesh', {}) arrive({ it }, 3) heard()
        it:goTo(v(30, 0, 0)) because('its goal is too far from the walkable surface')
        local goal = make('Goal', v(-6, 0, 0)) it:follow(goal) goal:destroy() because('its goal is destroyed or inactive')
        wall(0, 0, 1, 18):addComponent('RigidBody', { kind = 'Kinematic' })
        it:goTo(v(-6, 0, 0)) task.wait(4) because('something that the surface does not show is in its way')
        it.entity.transform.position = v(50, 0, 0) because('it is too far from the walkable surface')
        it.entity:getComponent('CharacterController').enabled = false because('it has no CharacterController that is enabled')
        it:stop() frames(2) same(it.status, 'Idle')",
    );
}

#[test]
fn an_agent_follows_a_character_round_a_wall_and_stops_short_of_it() {
    check(
        "level(24) wall(0, 0, 0.3, 8)
        local leader = agent('Leader', v(1, 0, 0), { speed = 5 })
        local it = agent('A', v(-1, 0, 0), { stopDistance = 1.5, target = leader.entity })
        assert(arrive({ it }, 5) > 1.5, 'a wall between them is not near')
        task.wait(0.5) near(vector.magnitude(at(it) - at(leader)), 2.5, 0.1) same(heard(), 'A arrived')
        leader:goTo(v(9, 0, 0)) arrive({ leader }, 4) task.wait(2)
        near(vector.magnitude(at(it) - at(leader)), 2.75, 0.3) same(it.status, 'Arrived')
        it.entity.transform.position = v(-9, 0, 0) frames(2) same(it.status, 'Walking')
        it.target = nil task.wait(0.5) same(it.status, 'Idle')
        local place = at(it) task.wait(0.2) near(at(it), place)",
    );
}

#[test]
fn agents_pass_each_other_head_on_in_a_corridor_and_through_the_middle_of_a_ring() {
    check(
        "local function leastGap(agents)
            local least = math.huge
            for index, it in agents do
                for other = 1, index - 1 do least = math.min(least, vector.magnitude(at(it) - at(agents[other])) - 1) end
            end
            return least
        end
        sweep({ { 2.6, 12 } }, function(width)
            level(20) wall(0, width / 2 + 0.5, 22, 1) wall(0, -width / 2 - 0.5, 22, 1)
            local pair, least = { agent('A', v(-5, 0, 0)), agent('B', v(5, 0, 0)) }, math.huge
            pair[1]:goTo(v(5, 0, 0)) pair[2]:goTo(v(-5, 0, 0))
            arrive(pair, 4, function() least = math.min(least, leastGap(pair)) end)
            assert(least > 0.02, `they touched: {least}`)
        end)
        level(24)
        local ring = {}
        for index = 1, 12 do
            ring[index] = agent(`R{index}`, K.heading(index * 30) * 6)
            ring[index]:goTo(K.heading(index * 30) * -6)
        end
        arrive(ring, 9)
        for index, it in ring do near(at(it), K.heading(index * 30) * -6, 0.3) end",
    );
}

#[test]
fn an_agent_goes_round_a_character_that_stands_in_its_way_unless_it_is_told_not_to() {
    check(
        "sweep({ { true, false } }, function(avoids)
            level(16) K.walker(O)
            local it, hasHit = agent('A', v(-5, 0, 0), { avoids = avoids }), false
            it:goTo(v(5, 0, 0))
            for _ = 1, 220 do task.wait() hasHit = hasHit or it.entity:getComponent('CharacterController').hitWall end
            same(hasHit, not avoids) assert(not avoids or it.status == 'Arrived')
        end)",
    );
}

#[test]
fn a_crowd_goes_through_a_door_and_gathers_round_one_goal_without_falling_off() {
    check(
        "level(16) wall(0, 5, 0.5, 8) wall(0, -5, 0.5, 8)
        local crowd = {}
        for index = 1, 12 do
            crowd[index] = agent(`A{index}`, v(-7 + index % 3 * 1.5, 0, index // 3 * 1.5 - 3))
            crowd[index]:goTo(v(7, 0, 7))
        end
        arrive(crowd, 14)
        for _, it in crowd do near(at(it).y, 0, 0.05) near(at(it), v(7, 0, 7), 5) end",
    );
}

#[test]
fn an_agent_jumps_a_link_across_a_gap_and_up_and_down_a_ledge() {
    check(
        "sweep({ { { 3, 0 }, { 0, 2.5 }, { 2, -3 } } }, function(case)
            local gap, rise = case[1], case[2]
            level(8) block(v(8 + gap, rise - 3, 0), v(8, 6, 8))
            K.make('Link', v(4, 0, 0), 'NavLink', { start = v(-0.6, 0, 0), finish = v(gap + 0.6, rise, 0) })
            local it = agent('A', v(0, 0, 2))
            for _, goal in { v(8 + gap, rise, 2), v(0, 0, 2) } do
                local top = -math.huge
                it:goTo(goal)
                arrive({ it }, 6, function() top = if it.isJumping then math.max(top, at(it).y) else top end)
                near(at(it), goal, 0.15) near(top, math.max(rise, 0) + 0.6, 0.1)
                same(heard(), 'A jumped, A arrived')
            end
        end)",
    );
}

#[test]
fn a_handler_may_send_the_agent_on_or_destroy_it_and_a_pause_holds_it() {
    check(
        "level(16)
        local it, other = agent('A', O), agent('B', v(0, 0, 4))
        it.arrived:once(self, function() it:goTo(v(-2, 0, 0)) other.entity:destroy() end)
        it:goTo(v(2, 0, 0)) other:goTo(v(2, 0, 4)) task.wait(0.2)
        self.entity.runsWhenPaused = true Scene.paused = true
        local place = at(it) frames(10) same(at(it), place) Scene.paused = false
        task.wait(2.5) near(at(it), v(-2, 0, 0), 0.12) same(heard(), 'A arrived, A arrived')
        fails('needs a vector', function() it:goTo('there') end)",
    );
}

#[test]
fn absurd_numbers_leave_an_agent_somewhere_real() {
    check(
        "sweep({ { 'radius', 'height', 'stepHeight', 'cellSize', 'speed', 'acceleration', 'stopDistance', 'turnSpeed' }, { 0.1, 1e30 } },
            function(field, value)
                local surface = level(8, { radius = 1 })
                K.make('Link', O, 'NavLink', { finish = v(value, 0, 0), jumpHeight = value }, 'NavObstacle', { offset = v(value, 9, 0) })
                local it, other = agent('A', v(-2, 0, 0)), agent('B', O)
                local isAgents = pcall(function() return it[field] end);
                (if isAgents then it else surface)[field] = value
                it:goTo(v(2, 0, 0)) other:goTo(v(value, 0, value)) frames(5)
                near(at(it), O, 6) near(at(other), O, 6)
                Navigation.randomPoint(O, value) Navigation.nearestPoint(v(value, value, -value), value)
            end)",
    );
}
