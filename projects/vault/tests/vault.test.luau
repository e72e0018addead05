--!strict
-- `cuelight test` and the Tests panel run these.

local function find(name: string): Entity
    return assert(Scene.findByName(name), `there is no {name}`)
end

local function place(name: string): vector
    return find(name).transform.worldPosition
end

local function hold(t: Test, action: string, isWanted: boolean)
    if isWanted and not Input.isDown(action) then
        t:press(action)
    elseif Input.isDown(action) and not isWanted then
        t:release(action)
    end
end

-- Holds the keys that lead to a place. Returns whether the player is there.
local function steer(t: Test, x: number, z: number): boolean
    local way = vector.create(x, 0, z) - place("Player")
    hold(t, "left", way.x < -0.3)
    hold(t, "right", way.x > 0.3)
    hold(t, "forward", way.z < -0.3)
    hold(t, "back", way.z > 0.3)
    return math.abs(way.x) <= 0.3 and math.abs(way.z) <= 0.3
end

local function walkTo(t: Test, x: number, z: number)
    t:waitUntil(function()
        return steer(t, x, z)
    end)
end

local function waitFor(t: Test, name: string)
    t:waitUntil(function()
        local entity = Scene.findByName(name)
        return entity and entity.isActiveInHierarchy
    end)
end

local function begin(t: Test)
    t:load("scenes/title.ron")
    t:click(find("Play"))
    waitFor(t, "HUD")
end

local function fetchKeyAndOpenDoor(t: Test)
    walkTo(t, 0, -5)
    walkTo(t, 8.5, -5)
    for _, x in { 13.5, 8.5 } do
        t:waitUntil(function()
            return place("Fireball").z < -8.5
        end)
        walkTo(t, x, -5)
    end
    assert(Game.getVariable("keys") == 1 and Game.getVariable("health") == 100)
    walkTo(t, 0, -5)
    walkTo(t, 0, -13.2)
    assert(Game.getVariable("keys") == 0)
end

local function waitForPlatformAt(t: Test, z: number)
    t:waitUntil(function()
        return math.abs(place("Platform").z - z) > 1
    end, 20)
    t:waitUntil(function()
        return math.abs(place("Platform").z - z) < 0.05
    end, 20)
end

local function guard(): NavAgent
    return assert(find("Guard"):getComponent("NavAgent"))
end

local function guardState(): string?
    return assert(find("Guard"):getComponent("Animator")).state
end

local function waitForGuardAt(t: Test, x: number, z: number)
    t:waitUntil(function()
        return vector.magnitude(place("Guard") - vector.create(x, 0, z)) < 0.4
    end, 20)
end

-- Stands in the guard's doorway until it comes round the screen and looks that way.
local function getSpotted(t: Test)
    begin(t)
    walkTo(t, 0, -5)
    walkTo(t, -6, -5)
    t:waitUntil(function()
        return find("Alarm").isActiveInHierarchy
    end, 20)
    t:frames(2)
    assert(guard().target == find("Player") and guardState() == "startle")
end

return {
    ["the game is played from its title to its ending"] = function(t: Test)
        begin(t)
        fetchKeyAndOpenDoor(t)
        waitForPlatformAt(t, -15.55)
        walkTo(t, 0, -15.5)
        waitForPlatformAt(t, -22.45)
        t:press("forward")
        waitFor(t, "Ending")
        assert(Game.getVariable("coins") >= 1 and Game.getVariable("best") == Game.getVariable("seconds"))
        t:click(find("Back to the title"))
        t:frames(3)
        assert(find("Best").isActiveInHierarchy)
    end,

    ["the door stays shut without the key"] = function(t: Test)
        begin(t)
        t:press("forward")
        waitFor(t, "Hint")
        t:frames(90)
        assert(place("Player").z > -10.2 and find("Hinge").transform.rotation.y == 0)
    end,

    ["the guard walks its round while it sees no one"] = function(t: Test)
        begin(t)
        waitForGuardAt(t, -13, -8)
        waitForGuardAt(t, -8.5, -8)
        waitForGuardAt(t, -8.5, -2)
        waitForGuardAt(t, -13, -2)
        assert(not find("Alarm").isActiveInHierarchy and guardState() == "patrol")
    end,

    ["the guard chases the player round a wall, and hurts"] = function(t: Test)
        getSpotted(t)
        walkTo(t, -4.3, -5)
        local wasHidden = false
        t:waitUntil(function()
            local eye = vector.create(0, 1, 0)
            local hit = Physics.linecast(place("Guard") + eye, place("Player") + eye, { ignore = find("Guard") })
            wasHidden = wasHidden or hit ~= nil and hit.entity.name == "West wall" and #guard().path > 1
            return steer(t, -4.3, -9)
        end)
        assert(wasHidden and guardState() == "chase")
        t:waitUntil(function()
            return Game.getVariable("health") == 75
        end)
        assert(place("Guard").x > -5)
    end,

    ["the guard gives up on a player who gets away, and goes back to its round"] = function(t: Test)
        getSpotted(t)
        t:press("sprint")
        walkTo(t, 7, -5)
        walkTo(t, 7, -1)
        t:waitUntil(function()
            return not find("Alarm").isActiveInHierarchy
        end)
        assert(place("Guard").x > -5 and guard().target == nil and Game.getVariable("health") == 100)
        waitForGuardAt(t, -13, -2)
        assert(guardState() == "patrol")
    end,

    ["the fireball hurts"] = function(t: Test)
        begin(t)
        walkTo(t, 0, -5)
        walkTo(t, 10.5, -5)
        t:waitUntil(function()
            return Game.getVariable("health") == 75
        end)
    end,

    ["the lava sends the player back to the checkpoint"] = function(t: Test)
        begin(t)
        fetchKeyAndOpenDoor(t)
        walkTo(t, 4, -13.2)
        t:press("forward")
        t:waitUntil(function()
            return place("Player").y < -0.5
        end)
        t:release("forward")
        t:frames(60)
        assert(vector.magnitude(place("Player") - place("Checkpoint")) < 1 and Game.getVariable("health") == 100)
    end,
}
