--!strict
-- Keeps the entity facing another.
local LookAt = {
    properties = {
        target = Property.entity({ tooltip = "What to face. With none, it is the first of the group \"player\"." }),
        turnSpeed = Property.number(0, { min = 0, tooltip = "The fastest that it turns, in degrees a second. With 0, it turns at once." }),
        staysUpright = Property.boolean(false, { tooltip = "Turns only about the vertical." }),
    },
}

type LookAt = { entity: Entity, target: Entity?, turnSpeed: number, staysUpright: boolean }

function LookAt.onLateUpdate(self: LookAt, dt: number)
    local target = self.target or Scene.getGroup("player")[1]
    if not target or target.isDestroyed then
        return
    end
    local transform = self.entity.transform
    local point = target.transform.visualPosition
    if self.staysUpright then
        point = vector.create(point.x, transform.worldPosition.y, point.z)
    end
    if point ~= transform.worldPosition then
        transform:rotateTowards(point, if self.turnSpeed > 0 then self.turnSpeed * dt else 360)
    end
end

return LookAt
