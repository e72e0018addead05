--!strict
-- Walks the entity's NavAgent from point to point of a Path. It gives way to any other order, and then goes on.
local Patrol = {
    properties = {
        path = Property.entity({ tooltip = "The entity that has the Path. With none, it is this one, or the nearest above it that has one." }),
        mode = Property.choice({ "Loop", "Back and forth", "Random" }, nil, { tooltip = "The order in which the points are visited." }),
        waitTime = Property.number(1, { min = 0, tooltip = "How long it rests at each point, in seconds." }),
    },
}

type Patrol = {
    entity: Entity,
    path: Entity?,
    mode: string,
    waitTime: number,
    agent: NavAgent?,
    -- The Path's points in the world, as they were at the start, since the Path may be on the entity that walks.
    points: { vector },
    index: number,
    step: number,
    -- Whether the agent's latest order was to go to the point at `index`.
    isOnItsWay: boolean,
    rested: number,
}

function Patrol.onStart(self: Patrol)
    local path: Path? = if self.path then self.path:getComponent("Path") else self.entity:getComponentInParent("Path")
    if not path or #path.points == 0 then
        error(`{self.entity.name} has no points to patrol; add a Path to it, or set Path to an entity that has one`, 0)
    end
    self.points = {}
    for index, point in path.points do
        self.points[index] = path.entity.transform:transformPoint(point)
    end
    self.index, self.step, self.isOnItsWay, self.rested = 1, 1, false, 0
    self.agent = self.entity:getComponent("NavAgent")
    if not self.agent then
        error(`{self.entity.name} needs a NavAgent to patrol; add one`, 0)
    end
end

local function chooseNext(self: Patrol)
    local count = #self.points
    if self.mode == "Random" then
        self.step = math.random(math.max(count - 1, 1))
    elseif self.mode == "Loop" or self.index == 1 then
        self.step = 1
    elseif self.index == count then
        self.step = -1
    end
    self.index = (self.index + self.step - 1) % count + 1
end

function Patrol.onPhysicsUpdate(self: Patrol, dt: number)
    local agent = self.agent
    if not agent or agent.isDestroyed then
        return
    end
    local status, destination = agent.status, agent.destination
    if status == "Idle" or destination and (agent.target or destination ~= self.points[self.index]) then
        self.isOnItsWay = false
    end
    local hasEnded = status == "Arrived" and not destination or status == "Blocked" and self.isOnItsWay
    self.rested = if hasEnded then self.rested + dt else 0
    if status == "Idle" or hasEnded and self.rested >= self.waitTime then
        if self.isOnItsWay then
            if #self.points == 1 then
                return
            end
            chooseNext(self)
        end
        self.isOnItsWay, self.rested = true, 0
        agent:goTo(self.points[self.index])
    end
end

function Patrol.onDisable(self: Patrol)
    local agent = self.agent
    if agent and not agent.isDestroyed and self.isOnItsWay and agent.destination == self.points[self.index] then
        agent:stop()
    end
    self.isOnItsWay = false
end

return Patrol
