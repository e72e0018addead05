--!strict
-- Adds copies of a prefab from time to time. It sends the event "spawned" to its entity for each, and "cleared" once it
-- has made its total and all of them have been destroyed.
local Spawner = {
    properties = {
        prefab = Property.asset(nil, { tooltip = "The prefab to add copies of." }),
        interval = Property.number(2, { min = 0, tooltip = "The seconds between copies. With 0, only a call of spawn makes one." }),
        maxAlive = Property.integer(10, { min = 1, tooltip = "It waits while this many of its copies are in the scene." }),
        total = Property.integer(0, { min = 0, tooltip = "It stops after this many. With 0, it never does." }),
        radius = Property.number(0, { min = 0, tooltip = "Each copy is put at random within this many metres, at the same height." }),
    },
}

type Spawner = {
    entity: Entity,
    prefab: string?,
    interval: number,
    maxAlive: number,
    total: number,
    radius: number,
    alive: { Entity },
    made: number,
    timeLeft: number,
}

function Spawner.onInit(self: Spawner)
    self.alive, self.made, self.timeLeft = {}, 0, 0
end

local function isSpent(self: Spawner): boolean
    return self.total > 0 and self.made >= self.total
end

local function forgetDestroyed(self: Spawner)
    local alive = self.alive
    for index = #alive, 1, -1 do
        if alive[index].isDestroyed then
            alive[index] = alive[#alive]
            alive[#alive] = nil
            if #alive == 0 and isSpent(self) then
                self.entity:sendEvent("cleared")
            end
        end
    end
end

-- Makes a copy now, unless there are enough. Returns whether it has.
function Spawner.spawn(self: Spawner): boolean
    if #self.alive >= self.maxAlive then
        forgetDestroyed(self)
    end
    if isSpent(self) or #self.alive >= self.maxAlive then
        return false
    end
    if not self.prefab then
        error(`{self.entity.name} has no prefab to spawn; choose one`, 0)
    end
    local transform = self.entity.transform
    local angle, distance = math.random() * 2 * math.pi, math.sqrt(math.random()) * self.radius
    local position = transform.worldPosition + vector.create(math.cos(angle), 0, math.sin(angle)) * distance
    local copy = Scene.spawn(self.prefab, { position = position, rotation = transform.worldRotation })
    table.insert(self.alive, copy)
    self.made += 1
    self.entity:sendEvent("spawned", copy)
    return true
end

function Spawner.onUpdate(self: Spawner, dt: number)
    if isSpent(self) then
        forgetDestroyed(self)
    elseif self.interval > 0 then
        self.timeLeft -= dt
        while self.timeLeft <= 0 do
            self.timeLeft += self.interval
            if not Spawner.spawn(self) then
                self.timeLeft = self.interval
            end
        end
    end
end

return Spawner
