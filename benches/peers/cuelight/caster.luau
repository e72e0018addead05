--!strict
-- Casts a fan of fifty rays in each physics step, and keeps the last step's hits and their total length.
local Caster = { properties = { count = 0, metres = 0 } }

type Caster = { entity: Entity, count: number, metres: number }

function Caster.onPhysicsUpdate(self: Caster)
    local origin = self.entity.transform.position
    self.count, self.metres = 0, 0
    for index = 0, 49 do
        local direction = vector.create(math.cos(index), (index % 5 - 2) * 0.08, math.sin(index))
        local hit = Physics.raycast(origin, direction, 20)
        if hit then
            self.count += 1
            self.metres += vector.magnitude(hit.point - origin)
        end
    end
end

return Caster
