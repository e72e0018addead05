--!strict
-- Glows while anything stands in its trigger.
local Pad = {}

type Pad = { entity: Entity, inside: number }

local function count(self: Pad, change: number)
    self.inside += change
    assert(self.entity:getComponent("Mesh")).color = if self.inside > 0 then "#6fe3a1" else "#3d6b57"
end

function Pad.onInit(self: Pad)
    self.inside = 0
end

function Pad.onTriggerEnter(self: Pad)
    count(self, 1)
end

function Pad.onTriggerExit(self: Pad)
    count(self, -1)
end

return Pad
