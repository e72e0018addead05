--!nocheck
-- Scenery and walkers for the character's tests. Places are measured from `Kit.origin`.
local H = require("./helpers")
local v = vector.create
local Kit = { origin = vector.zero }
local made = {}

function Kit.make(name, at, ...)
    local entity = H.make(name, Kit.origin + at, ...)
    table.insert(made, entity)
    return entity
end

-- A cube with a Box collider, or with the given kind of shape.
function Kit.block(at, size, rotation, kind)
    local entity = Kit.make("Block", at, "Mesh", {}, "Collider", { shape = { kind = kind or "Box" } })
    entity.transform.scale = size
    entity.transform.rotation = rotation or vector.zero
    return entity
end

Kit.FLOORS = { "Box", "Mesh", "plane", "tiles", "hull" }

-- A floor whose top is at height 0.
function Kit.floor(kind, size)
    if kind == "plane" then
        Kit.make("Floor", vector.zero, "Mesh", { shape = "Plane" }, "Collider", { shape = { kind = "Mesh" } }).transform.scale =
            v(size, 1, size)
    elseif kind == "hull" then
        Kit.make("Floor", v(0, -1, 0), "Collider", { shape = { kind = "Cylinder" } }).transform.scale = v(size, 2, size * 2)
    elseif kind == "tiles" then
        for x = -3, 3 do
            for z = -3, 3 do
                Kit.block(v(x, -0.5, z), vector.one)
            end
        end
    else
        Kit.block(v(0, -0.05, 0), v(size, 0.1, size), nil, kind)
    end
end

-- A slab whose top passes through the origin, and rises along X.
function Kit.slope(degrees, kind)
    local angle = math.rad(degrees)
    return Kit.block(v(math.sin(angle), -math.cos(angle), 0) / 2, v(40, 1, 40), v(0, 0, degrees), kind)
end

function Kit.heading(degrees)
    return v(math.cos(math.rad(degrees)), 0, math.sin(math.rad(degrees)))
end

-- A character that stands on its origin.
function Kit.walker(feet, fields)
    fields = table.clone(fields or {})
    fields.centerHeight = (fields.height or 2) / 2
    local entity = Kit.make("Walker", feet, "CharacterController", fields)
    local it = { entity = entity, controller = entity:getComponent("CharacterController"), fall = 0, jump = 0 }

    function it.at()
        return entity.transform.worldPosition - Kit.origin
    end

    function it.step(velocity, dt)
        it.fall = (if it.controller.isGrounded then -it.jump else it.fall) + 20 * dt
        return it.controller:move((velocity - v(0, it.fall, 0)) * dt)
    end

    -- Makes all the moves within this frame. `after` gets each one's result.
    function it.walk(velocity, seconds, rate, after)
        for _ = 1, math.ceil(seconds * rate) do
            local moved = it.step(velocity, 1 / rate)
            if after then
                after(moved)
            end
        end
    end

    -- Makes a move in every call of a callback.
    function it.drive(callback, velocity)
        H.spy(entity, "", { [callback] = function(_, dt)
            it.step(velocity, dt)
        end })
    end

    return it
end

-- Calls `test` with every combination of the lists' values, each time in an empty world.
function Kit.sweep(lists, test, ...)
    local depth = select("#", ...)
    if depth < #lists then
        for _, value in lists[depth + 1] do
            local chosen = { ... }
            table.insert(chosen, value)
            Kit.sweep(lists, test, table.unpack(chosen))
        end
        return
    end
    local succeeded, message = pcall(test, ...)
    if not succeeded then
        local names = {}
        for _, value in { ... } do
            table.insert(names, tostring(value))
        end
        error(`with {table.concat(names, "; ")}: {message}`, 0)
    end
    for _, entity in made do
        entity:destroy()
    end
    table.clear(made)
    Kit.origin = vector.zero
    H.frames(1)
end

return Kit
