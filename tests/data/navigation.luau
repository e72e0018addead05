--!nocheck
-- Levels and agents for the tests of navigation.
local H = require("./helpers")
local K = require("./character")
local v = vector.create
local Kit = {}

-- A NavMesh, and a square floor whose top is at height 0.
function Kit.level(size, fields)
    K.block(v(0, -0.5, 0), v(size, 1, size))
    return K.make("Surface", vector.zero, "NavMesh", fields or {}):getComponent("NavMesh")
end

-- A wall that stands on height 0.
function Kit.wall(x, z, width, depth)
    return K.block(v(x, 1.5, z), v(width, 3, depth))
end

function Kit.length(path)
    local length = 0
    for index = 2, #path do
        length += vector.magnitude(path[index] - path[index - 1])
    end
    return length
end

-- An agent that stands on its origin. Its signals are logged.
function Kit.agent(script, name, feet, fields)
    local entity = K.make(name, feet, "CharacterController", { centerHeight = 1 }, "NavAgent", fields or {})
    local agent = entity:getComponent("NavAgent")
    for _, signal in { "arrived", "blocked", "jumped" } do
        agent[signal]:connect(script, function(reason)
            table.insert(H.log, `{name} {signal}{if reason then `: {reason}` else ""}`)
        end)
    end
    return agent
end

function Kit.at(component)
    return component.entity.transform.worldPosition - K.origin
end

-- Waits until all the agents have arrived, and returns how many seconds that took. `each` is called in every frame.
function Kit.arrive(agents, limit, each)
    local began = Time.total
    for _, agent in agents do
        while agent.status ~= "Arrived" do
            if Time.total - began > limit then
                error(`{agent.entity.name} is {agent.status} at {Kit.at(agent)}: {agent.blockedBy}`, 2)
            end
            task.wait()
            if each then
                each()
            end
        end
    end
    return Time.total - began
end

return Kit
