--!strict
-- `cuelight test` and the Tests panel run these.

local function halfWidth(platform: Entity): number
    return if string.find(platform.name, "Raft") then 1.5 else 2
end

-- How far two points are apart along X or along Z, whichever is more.
local function apart(a: vector, b: vector): number
    return math.max(math.abs(a.x - b.x), math.abs(a.z - b.z))
end

-- How far a point is outside a platform, seen from above.
local function outside(point: vector, platform: Entity): number
    return apart(point, platform.transform.worldPosition) - halfWidth(platform)
end

local function hold(t: Test, action: string, isWanted: boolean)
    if isWanted and not Input.isDown(action) then
        t:press(action)
    elseif Input.isDown(action) and not isWanted then
        t:release(action)
    end
end

-- Steers for one frame: to the middle of each platform, and on to the next once that is in reach.
local function steer(t: Test, goal: number): number
    local hero = assert(Scene.findByName("Hero")).transform.worldPosition
    local platforms = assert(Scene.findByName("Course")).children
    local jumps = false
    for index, platform in platforms do
        local middle = platform.transform.worldPosition
        if outside(hero, platform) < 0.2 and math.abs(hero.y - middle.y) < 0.12 then
            if index ~= goal - 1 then
                local after: Entity? = platforms[index + 1]
                local isInReach = after ~= nil
                    and outside(middle, after) - halfWidth(platform) < 2.1
                    and math.abs(after.transform.worldPosition.y - hero.y) < 1
                goal = if isInReach and apart(hero, middle) < 0.3 then index + 1 else index
            end
            jumps = index < goal and outside(hero, platform) > -0.4
            break
        end
    end
    local way = platforms[goal].transform.worldPosition - hero
    local across = math.abs(way.x) > math.max(0.15, math.abs(way.z) * 0.4)
    local along = math.abs(way.z) > math.max(0.15, math.abs(way.x) * 0.4)
    hold(t, "left", across and way.x < 0)
    hold(t, "right", across and way.x > 0)
    hold(t, "forward", along and way.z < 0)
    hold(t, "back", along and way.z > 0)
    hold(t, "jump", jumps)
    return goal
end

local function isShown(name: string): boolean
    return assert(Scene.findByName(name)).isActiveInHierarchy
end

local function finishLevel(t: Test)
    local level = Scene.path
    local goal = 1
    t:waitUntil(function()
        if Scene.path ~= level or isShown("Results") then
            return true
        end
        goal = steer(t, goal)
        return false
    end, 60)
end

return {
    ["both levels can be run to the end"] = function(t: Test)
        t:load("scenes/meadow.ron")
        finishLevel(t)
        assert(Scene.path == "scenes/dusk.ron")
        finishLevel(t)
        assert(isShown("Results") and Save.get("best"))
    end,

    ["the settings change the window and the key that jumps"] = function(t: Test)
        t:load("scenes/meadow.ron")
        t:press("pause")
        t:frames(1)
        t:click(assert(Scene.findByName("Fullscreen")))
        t:click(assert(Scene.findByName("Rebind jump")))
        t:press("KeyJ")
        t:frames(1)
        assert(Window.fullscreen and Save.get("fullscreen"))
        assert(table.concat(Input.getBindings("jump"), " ") == "KeyJ GamepadSouth")
    end,

    ["the pause menu holds the game, and quits it"] = function(t: Test)
        t:load("scenes/meadow.ron")
        t:press("pause")
        t:frames(1)
        assert(Scene.paused and isShown("Pause menu"))
        t:click(assert(Scene.findByName("Quit")))
        assert(t:hasQuit())
    end,
}
