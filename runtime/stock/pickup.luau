--!strict
-- Adds to a variable when its trigger is entered, and goes. It sends the event "collected" to its entity first.
local Pickup = {
    properties = {
        variable = Property.string("coins", { tooltip = "The variable to add to: the collector's, or the game's. It may be empty." }),
        amount = Property.number(1, { tooltip = "What to add." }),
        group = Property.string("player", { tooltip = "Only members of this group can collect it. If it is empty, anyone can." }),
        sound = Property.asset(nil, { tooltip = "A sound to play." }),
        effect = Property.asset(nil, { tooltip = "A prefab to leave in its place, such as a burst of particles." }),
    },
}

type Pickup = { entity: Entity, variable: string, amount: number, group: string, sound: string?, effect: string? }

function Pickup.onTriggerEnter(self: Pickup, other: Entity)
    if self.group ~= "" and not other:isInGroup(self.group) then
        return
    end
    if self.variable ~= "" then
        other:setVariable(self.variable, other:getVariable(self.variable) + self.amount)
    end
    if self.sound then
        Sound.play(self.sound)
    end
    if self.effect then
        Scene.spawn(self.effect, { position = self.entity.transform.worldPosition })
    end
    self.entity:sendEvent("collected", other)
    self.entity:destroy()
end

return Pickup
