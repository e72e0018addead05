--!strict
-- Rolls along its lane, and stops at the end.
local Ball = {
    properties = {
        speed = Property.number(3, { min = 0, max = 10, tooltip = "Metres a second" }),
    },
}

type Ball = { entity: Entity, speed: number }

function Ball.onUpdate(self: Ball, dt: number)
    if self.entity.transform.position.z > -4.5 then
        self.entity.transform:translate(0, 0, -self.speed * dt)
    end
end

function Ball.onDestroy(self: Ball)
    if not Scene.isClosing then
        print(`{self.entity.name} is home`)
    end
end

return Ball
