--!strict
-- Keeps the camera behind its target.
local Follow = {
    properties = {
        target = Property.entity(),
        offset = vector.create(0, 6.5, 9),
    },
}

type Follow = { entity: Entity, target: Entity?, offset: vector }

function Follow.onLateUpdate(self: Follow)
    if self.target then
        local focus = self.target.transform.visualPosition
        self.entity.transform.position = focus + self.offset
        self.entity.transform:lookAt(focus)
    end
end

return Follow
