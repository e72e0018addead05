--!strict
-- Flies to the target, and is gone.
local Shot = {}

type Shot = { entity: Entity }

function Shot.onAwake(self: Shot)
    local transform = self.entity.transform
    task.spawn(self, function()
        Tween.to(transform, { position = transform.position + vector.create(0, 0, -7.5) }, 0.4):wait()
        self.entity:destroy()
    end)
end

return Shot
