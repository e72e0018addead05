--!strict
-- Keeps the camera at its starting offset from the target, a little behind in time.
local Follow = {
    properties = {
        target = Property.entity(),
        tightness = Property.number(5, { min = 0.5, max = 20 }),
    },
}

type Follow = { entity: Entity, target: Entity, tightness: number, offset: vector }

function Follow.onStart(self: Follow)
    self.offset = self.entity.transform.position - self.target.transform.worldPosition
end

function Follow.onLateUpdate(self: Follow, dt: number)
    local transform = self.entity.transform
    local gap = self.target.transform.visualPosition + self.offset - transform.position
    -- Following a jump closely would shake the picture.
    transform.position += gap * vector.create(1, 0.4, 1) * (1 - math.exp(-self.tightness * dt))
end

return Follow
