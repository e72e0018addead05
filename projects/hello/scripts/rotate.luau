--!strict
-- Turns its entity about Y.
local Rotate = {
    properties = {
        speed = Property.number(1, { tooltip = "Radians a second" }),
    },
}

type Rotate = { entity: Entity, speed: number }

function Rotate.onUpdate(self: Rotate, dt: number)
    self.entity.transform:rotate(0, math.deg(self.speed * dt), 0)
end

return Rotate
