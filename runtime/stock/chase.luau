--!strict
-- Has the entity's NavAgent chase whom it sees. It sends the events "spotted" and "gaveUp" to its entity.
local Chase = {
    properties = {
        group = Property.string("player", { tooltip = "It chases the nearest member of this group that it sees." }),
        sightRange = Property.number(10, { min = 0, tooltip = "How far it sees, in metres." }),
        sightAngle = Property.number(120, { min = 0, max = 360, tooltip = "The width of its view, in degrees. While it chases, it sees all round." }),
        speed = Property.number(0, { min = 0, tooltip = "Its speed while it chases, in metres a second. With 0, it keeps the NavAgent's." }),
        giveUpTime = Property.number(3, { min = 0, tooltip = "How long it stays on the trail of one whom it has lost sight of, in seconds." }),
    },
}

type Chase = {
    entity: Entity,
    group: string,
    sightRange: number,
    sightAngle: number,
    speed: number,
    giveUpTime: number,
    agent: NavAgent?,
    quarry: Entity?,
    unseenFor: number,
    sinceLook: number,
    -- The agent's own speed, while the chase has replaced it.
    usualSpeed: number?,
}

-- The seconds between two looks.
local LOOK_INTERVAL = 0.1

function Chase.onStart(self: Chase)
    self.unseenFor, self.sinceLook = 0, LOOK_INTERVAL
    self.agent = self.entity:getComponent("NavAgent")
    if not self.agent then
        error(`{self.entity.name} needs a NavAgent to chase; add one`, 0)
    end
end

-- A character sees from, and is seen at, the height of its head.
local function headOf(entity: Entity): vector
    local controller: CharacterController? = entity:getComponent("CharacterController")
    local transform = entity.transform
    if not controller then
        return transform.worldPosition
    end
    return transform:transformPoint(vector.create(0, controller.centerHeight + controller.height * 0.35, 0))
end

local function isUnder(entity: Entity?, top: Entity): boolean
    return entity ~= nil and (entity == top or isUnder(entity.parent, top))
end

-- How far away another is, if it can be seen.
local function distanceSeen(self: Chase, other: Entity, angle: number): number?
    if other == self.entity or other.isDestroyed or not other.isActiveInHierarchy then
        return nil
    end
    local eye = headOf(self.entity)
    local way = headOf(other) - eye
    local distance = vector.magnitude(way)
    local level = vector.create(way.x, 0, way.z)
    local ahead = vector.dot(level, self.entity.transform.forward)
    if distance > self.sightRange or angle < 360 and ahead < vector.magnitude(level) * math.cos(math.rad(angle / 2)) then
        return nil
    end
    for _, hit in Physics.raycastAll(eye, way, distance, { ignore = self.entity }) do
        -- Other characters hide no one, or those at the back of a pack would give up.
        if not isUnder(hit.entity, other) and not hit.entity:getComponent("CharacterController") then
            return nil
        end
    end
    return distance
end

local function nearestSeen(self: Chase): Entity?
    local nearest, least = nil, math.huge
    for _, other in Scene.getGroup(self.group) do
        local distance = distanceSeen(self, other, self.sightAngle)
        if distance and distance < least then
            nearest, least = other, distance
        end
    end
    return nearest
end

-- Chases an entity, whether it is seen or not.
function Chase.chase(self: Chase, quarry: Entity)
    local agent = self.agent
    if not agent or agent.isDestroyed then
        return
    end
    local isNew = quarry ~= self.quarry
    self.quarry, self.unseenFor = quarry, 0
    if self.speed > 0 then
        self.usualSpeed = self.usualSpeed or agent.speed
        agent.speed = self.speed
    end
    agent:follow(quarry)
    if isNew then
        self.entity:sendEvent("spotted", quarry)
    end
end

local function endChase(self: Chase)
    local agent, quarry = self.agent, self.quarry
    if agent and not agent.isDestroyed and quarry then
        agent.speed = self.usualSpeed or agent.speed
        -- Another order that has come since is left alone.
        if agent.target == quarry or agent.status == "Blocked" and not agent.destination then
            agent:stop()
        end
    end
    self.quarry, self.usualSpeed = nil, nil
end

-- Ends the chase, if there is one.
function Chase.giveUp(self: Chase)
    local quarry = self.quarry
    if quarry then
        endChase(self)
        self.entity:sendEvent("gaveUp", if quarry.isDestroyed then nil else quarry)
    end
end

function Chase.onPhysicsUpdate(self: Chase, dt: number)
    self.sinceLook += dt
    self.unseenFor += dt
    local agent, quarry = self.agent, self.quarry
    if not agent or agent.isDestroyed or self.sinceLook < LOOK_INTERVAL then
        return
    end
    self.sinceLook = 0
    if quarry and (quarry.isDestroyed or agent.target ~= quarry) then
        Chase.giveUp(self)
    elseif quarry and distanceSeen(self, quarry, 360) then
        self.unseenFor = 0
    else
        local seen = nearestSeen(self)
        if seen then
            Chase.chase(self, seen)
        elseif self.unseenFor > self.giveUpTime then
            Chase.giveUp(self)
        end
    end
end

Chase.onDisable = endChase

return Chase
