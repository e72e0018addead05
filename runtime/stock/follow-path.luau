--!strict
-- Moves the entity along a Path. It sends the event "arrived" to its entity at each end.
local FollowPath = {
    properties = {
        path = Property.entity({ tooltip = "The entity that has the Path. With none, it is this one, or the nearest above it that has one." }),
        mode = Property.choice({ "Back and forth", "Loop", "Once" }, nil, { tooltip = "What happens at the end of the path." }),
        speed = Property.number(2, { min = 0, tooltip = "The mean speed, in metres a second." }),
        waitTime = Property.number(0, { min = 0, tooltip = "How long it rests at each end, in seconds." }),
        eases = Property.boolean(false, { tooltip = "Starts and stops gently." }),
        facesForward = Property.boolean(false, { tooltip = "Turns the entity the way that it goes." }),
        start = Property.number(0, { min = 0, max = 1, tooltip = "How far along the path it begins, from 0 to 1." }),
    },
}

type FollowPath = {
    entity: Entity,
    path: Entity?,
    mode: string,
    speed: number,
    waitTime: number,
    eases: boolean,
    facesForward: boolean,
    start: number,
    route: Path?,
    -- The entity that was made to hold the route still, if one was.
    anchor: Entity?,
    -- How much of this trip is done, from 0 to 1.
    progress: number,
    isReturning: boolean,
    restLeft: number,
    isFinished: boolean,
    hasBody: boolean,
}

-- A path on the moving entity would move with it, so a copy takes its place and stays behind.
local function anchored(self: FollowPath, path: Path): Path
    local entity = self.entity
    local name = entity.name .. " path"
    local anchor = if entity.parent then entity.parent:createChild(name) else Scene.create(name)
    anchor.transform.position = entity.transform.position
    anchor.transform.rotation = entity.transform.rotation
    anchor.transform.scale = entity.transform.scale
    local points = {}
    for index, point in path.points do
        points[index] = entity.transform:inverseTransformPoint(path.entity.transform:transformPoint(point))
    end
    self.anchor = anchor
    path.enabled = false
    return anchor:addComponent("Path", { points = points, smooth = path.smooth, closed = path.closed })
end

local function isUnder(entity: Entity?, top: Entity): boolean
    return entity ~= nil and (entity == top or isUnder(entity.parent, top))
end

local function place(self: FollowPath, route: Path)
    local share = if self.eases then (1 - math.cos(self.progress * math.pi)) / 2 else self.progress
    local distance = route.length * (if self.isReturning then 1 - share else share)
    local transform = self.entity.transform
    transform.worldPosition = route:positionAt(distance)
    if self.facesForward and route.length > 0 then
        transform:lookAt(transform.worldPosition + route:directionAt(distance) * (if self.isReturning then -100 else 100))
    end
end

-- Goes back to where it began, and sets off again.
function FollowPath.restart(self: FollowPath)
    self.progress, self.isReturning, self.restLeft, self.isFinished = self.start, false, 0, false
    if self.route then
        place(self, self.route)
    end
end

function FollowPath.onStart(self: FollowPath)
    local path: Path? = if self.path then self.path:getComponent("Path") else self.entity:getComponentInParent("Path")
    if not path then
        error(`{self.entity.name} has no Path to follow; add one to it, or set Path to an entity that has one`, 0)
    end
    self.route = if isUnder(path.entity, self.entity) then anchored(self, path) else path
    self.hasBody = self.entity:getComponent("RigidBody") ~= nil
    FollowPath.restart(self)
end

local function advance(self: FollowPath, dt: number)
    local route = self.route
    if not route or route.isDestroyed or self.isFinished or route.length == 0 then
        return
    end
    local rested = math.min(dt, self.restLeft)
    self.restLeft -= rested
    if self.restLeft > 0 then
        return
    end
    local rate = self.speed / route.length
    if self.progress >= 1 then
        self.progress = 0
        self.isReturning = self.mode == "Back and forth" and not self.isReturning
    end
    self.progress += (dt - rested) * rate
    local hasArrived = self.progress >= 1
    if hasArrived then
        -- The time that is left over counts towards the rest, and then towards the next trip.
        self.restLeft = self.waitTime - (self.progress - 1) / rate
        self.progress = 1
        self.isFinished = self.mode == "Once"
    end
    place(self, route)
    if hasArrived then
        self.entity:sendEvent("arrived")
    end
end

-- A body must move in the physics step to push what it meets. All else moves in each frame, which looks smoother.
function FollowPath.onPhysicsUpdate(self: FollowPath, dt: number)
    if self.hasBody then
        advance(self, dt)
    end
end

function FollowPath.onUpdate(self: FollowPath, dt: number)
    if not self.hasBody then
        advance(self, dt)
    end
end

function FollowPath.onDestroy(self: FollowPath)
    if self.anchor then
        self.anchor:destroy()
    end
end

return FollowPath
