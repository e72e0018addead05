--!strict
-- Brings the entity back to its last Checkpoint, or to its start, when it dies or falls out of the world. It then sends
-- the event "respawned" to its entity.
local Respawn = {
    properties = {
        fallHeight = Property.number(-20, { tooltip = "Below this height in the world, it has fallen out." }),
    },
}

type Respawn = { entity: Entity, fallHeight: number, checkpoint: Entity?, position: vector, rotation: vector }

local function hasMethod(script: any, name: string): boolean
    return type(script[name]) == "function"
end

function Respawn.onAwake(self: Respawn)
    self.position, self.rotation = self.entity.transform.worldPosition, self.entity.transform.worldRotation
end

function Respawn.setCheckpoint(self: Respawn, place: Entity)
    self.checkpoint = place
    self.position = place.transform.worldPosition
    self.rotation = vector.create(0, place.transform.worldRotation.y, 0)
    -- A character comes back with its feet on the place, wherever its own origin is.
    local controller: CharacterController? = self.entity:getComponent("CharacterController")
    if controller then
        local drop = (controller.height / 2 - controller.centerHeight) * self.entity.transform.scale.y
        self.position += vector.create(0, drop, 0)
    end
end

function Respawn.respawn(self: Respawn)
    local entity = self.entity
    entity.transform.worldPosition, entity.transform.worldRotation = self.position, self.rotation
    local body: RigidBody? = entity:getComponent("RigidBody")
    if body then
        body.velocity, body.angularVelocity = vector.zero, vector.zero
    end
    for _, script in entity:getComponents("Script") do
        if hasMethod(script, "heal") then
            script:heal()
        end
    end
    entity:sendEvent("respawned")
end

function Respawn.onPhysicsUpdate(self: Respawn)
    if self.entity.transform.worldPosition.y < self.fallHeight then
        Respawn.respawn(self)
    end
end

return Respawn
