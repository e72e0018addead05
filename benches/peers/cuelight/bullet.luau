--!strict
-- Flies for twenty frames.
local Bullet = { properties = { age = 0 } }

type Bullet = { entity: Entity, age: number }

function Bullet.onAwake(self: Bullet)
    assert(self.entity:getComponent("RigidBody")).velocity = vector.create(0, 0, 30)
end

function Bullet.onUpdate(self: Bullet)
    self.age += 1
    if self.age == 20 then
        self.entity:destroy()
    end
end

return Bullet
