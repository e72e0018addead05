--!nocheck
-- What the sweeps over rigid bodies share.
local Helpers = require("./helpers")
local v, make = vector.create, Helpers.make
local Kit = { wrong = {} }

-- Like `near`, but the sweep goes on, so that one run shows every case that is wrong.
function Kit.expect(what, got, wanted, tolerance)
    local gap = if type(got) == "vector" then vector.magnitude(got - wanted) else math.abs(got - wanted)
    if gap ~= gap or gap > tolerance then
        table.insert(Kit.wrong, `{what}: got {got}, wanted {wanted} within {tolerance}`)
    end
end

function Kit.finish()
    if #Kit.wrong > 0 then
        error(`{#Kit.wrong} cases are wrong:\n{table.concat(Kit.wrong, "\n")}`, 0)
    end
end

function Kit.cuboid(x, y, z)
    return { kind = "Box", size = v(x, y, z) }
end

function Kit.sphere(radius)
    return { kind = "Sphere", radius = radius }
end

-- A static cube, scaled to a size.
function Kit.block(position, size, collider)
    local block = make("Block", position, "Mesh", {}, "Collider", collider or {})
    block.transform.scale = size
    return block
end

-- An entity with a body and a collider, and that body.
function Kit.body(position, body, collider)
    local entity = make("Body", position, "RigidBody", body or {}, "Mesh", {}, "Collider", collider or {})
    return entity, entity:getComponent("RigidBody")
end

function Kit.on(entity, callback, handler)
    Helpers.spy(entity, "", { [callback] = function(_, ...) handler(...) end })
end

return Kit
