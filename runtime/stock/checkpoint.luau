--!strict
-- Becomes the place where whoever enters its trigger will respawn. It then sends the event "reached" to its entity.
local Checkpoint = {
    properties = {
        place = Property.entity({ tooltip = "Where to come back. With none, it is at this entity." }),
    },
}

type Checkpoint = { entity: Entity, place: Entity? }

local function hasMethod(script: any, name: string): boolean
    return type(script[name]) == "function"
end

function Checkpoint.onTriggerEnter(self: Checkpoint, other: Entity)
    local place = self.place or self.entity
    for _, script in other:getComponents("Script") do
        if hasMethod(script, "setCheckpoint") and script.checkpoint ~= place then
            script:setCheckpoint(place)
            self.entity:sendEvent("reached", other)
        end
    end
end

return Checkpoint
