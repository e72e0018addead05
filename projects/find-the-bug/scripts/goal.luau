--!strict
-- Turns green when its ball arrives.
local Goal = {}

type Goal = { entity: Entity }

function Goal.onTriggerEnter(self: Goal, other: Entity)
    print(`{other.name} reached {self.entity.name}`)
    assert(self.entity:getComponent("Mesh")).color = "#6fe3a1"
    other:destroy()
end

return Goal
