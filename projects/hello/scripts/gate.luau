--!strict
-- Lights up while something passes through its trigger.
local Gate = {
    properties = {
        lamp = Property.entity({ tooltip = "The mesh that lights up" }),
        lit = Property.color("#6fe3a1"),
    },
}

type Gate = { entity: Entity, lamp: Entity?, lit: Color, unlit: Color }

local function meshOf(self: Gate): Mesh
    return (assert((self.lamp or self.entity):getComponent("Mesh")))
end

function Gate.onTriggerEnter(self: Gate, other: Entity)
    print(`{other.name} entered the gate`)
    self.unlit = meshOf(self).color :: Color
    meshOf(self).color = self.lit
end

function Gate.onTriggerExit(self: Gate, other: Entity)
    print(`{other.name} left the gate`)
    meshOf(self).color = self.unlit
end

return Gate
