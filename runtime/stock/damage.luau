--!strict
-- Hurts whatever has a Health and touches it, or is in its trigger. It sends the event "hit" to its entity.
local Damage = {
    properties = {
        amount = Property.number(25, { min = 0, tooltip = "The health that a hit takes." }),
        group = Property.string("", { tooltip = "Only members of this group are hurt. If it is empty, anyone is." }),
        interval = Property.number(1, { min = 0, tooltip = "The seconds between hits on one who stays. With 0, each touch is one hit." }),
        destroyOnHit = Property.boolean(false, { tooltip = "Destroys this entity at its first hit, as a bullet." }),
    },
}

type Damage = {
    entity: Entity,
    amount: number,
    group: string,
    interval: number,
    destroyOnHit: boolean,
    -- For each entity that it touches, the time of the next hit.
    nextHits: { [Entity]: number },
}

local function hasMethod(script: any, name: string): boolean
    return type(script[name]) == "function"
end

function Damage.onEnable(self: Damage)
    self.nextHits = {}
end

local function hit(self: Damage, other: Entity)
    self.nextHits[other] = if self.interval > 0 then Time.total + self.interval else math.huge
    if other.isDestroyed or self.group ~= "" and not other:isInGroup(self.group) then
        return
    end
    for _, script in other:getComponents("Script") do
        if hasMethod(script, "damage") then
            script:damage(self.amount, self.entity)
            self.entity:sendEvent("hit", other)
            if self.destroyOnHit then
                self.entity:destroy()
            end
            return
        end
    end
end

local function stay(self: Damage, other: Entity)
    if Time.total >= (self.nextHits[other] or 0) then
        hit(self, other)
    end
end

local function leave(self: Damage, other: Entity)
    self.nextHits[other] = nil
end

Damage.onTriggerEnter, Damage.onTriggerStay, Damage.onTriggerExit = hit, stay, leave
Damage.onCollisionEnter, Damage.onCollisionStay, Damage.onCollisionExit = hit, stay, leave

return Damage
