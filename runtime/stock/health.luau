--!strict
-- Lets the entity be hurt and die. It sends the events "damaged", "healed" and "died" to its entity.
local Health = {
    properties = {
        max = Property.number(100, { min = 0.01, tooltip = "The health that it starts with, and the most that it can have." }),
        variable = Property.string("", { tooltip = "A variable that is kept equal to the health, for a Text to show. It may be empty." }),
        safeTime = Property.number(0.5, { min = 0, max = 10, tooltip = "How long after a hit it cannot be hurt again, in seconds." }),
        destroyOnDeath = Property.boolean(true, { tooltip = "Destroys the entity when it dies, unless it has a Respawn." }),
    },
}

type Health = {
    entity: Entity,
    max: number,
    variable: string,
    safeTime: number,
    destroyOnDeath: boolean,
    current: number,
    safeUntil: number,
    enabled: boolean,
}

local function hasMethod(script: any, name: string): boolean
    return type(script[name]) == "function"
end

local function change(self: Health, health: number)
    self.current = math.clamp(health, 0, self.max)
    if self.variable ~= "" then
        self.entity:setVariable(self.variable, self.current)
    end
end

local function die(self: Health, source: Entity?)
    self.entity:sendEvent("died", source)
    for _, script in self.entity:getComponents("Script") do
        if hasMethod(script, "respawn") and script.enabled then
            script:respawn()
            return
        end
    end
    if self.destroyOnDeath then
        self.entity:destroy()
    end
end

function Health.onInit(self: Health)
    self.current, self.safeUntil = self.max, 0
end

function Health.onStart(self: Health)
    change(self, self.current)
end

-- Takes health away. Rules know `source` as the other entity.
function Health.damage(self: Health, amount: number?, source: Entity?)
    if not self.enabled or self.current <= 0 or Time.total < self.safeUntil then
        return
    end
    self.safeUntil = Time.total + self.safeTime
    change(self, self.current - (amount or 1))
    self.entity:sendEvent("damaged", source)
    if self.current <= 0 then
        die(self, source)
    end
end

-- Gives health back: all of it, if no amount is given.
function Health.heal(self: Health, amount: number?)
    if self.current < self.max then
        change(self, self.current + (amount or self.max))
        self.entity:sendEvent("healed")
    end
end

return Health
