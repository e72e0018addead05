--!nocheck
-- What the tests that are written in Luau share.
local Helpers = { log = {} }

local function show(value)
    if type(value) ~= "table" then
        return tostring(value)
    end
    local items = {}
    for key, item in value do
        table.insert(items, `{key}={show(item)}`)
    end
    table.sort(items)
    return "{" .. table.concat(items, ", ") .. "}"
end

function Helpers.same(got, wanted)
    if got ~= wanted and (type(got) ~= "table" or show(got) ~= show(wanted)) then
        error(`got {show(got)}, wanted {show(wanted)}`, 2)
    end
end

function Helpers.near(got, wanted, tolerance)
    local gap = if type(got) == "vector" then vector.magnitude(got - wanted) else math.abs(got - wanted)
    if gap ~= gap or gap > (tolerance or 1e-3) then
        error(`got {got}, wanted about {wanted}`, 2)
    end
end

function Helpers.fails(words, action)
    local succeeded, message = pcall(action)
    if succeeded or not string.find(message, words, 1, true) then
        error(`wanted an error with "{words}", got {message}`, 2)
    end
end

function Helpers.frames(count)
    for _ = 1, count do
        task.wait()
    end
end

-- The arguments after the position are kinds of component, each followed by its fields.
function Helpers.make(name, position, ...)
    local entity = Scene.create(name)
    entity.transform.position = position
    for index = 1, select("#", ...), 2 do
        local kind, fields = select(index, ...)
        entity:addComponent(kind, fields)
    end
    return entity
end

-- Logs the callbacks whose names match one of the words, and runs the hooks.
function Helpers.spy(entity, words, hooks)
    local spy = entity:addComponent("spy.luau", { words = words })
    spy.hooks = hooks
    return spy
end

-- What has been logged since this was last called.
function Helpers.heard()
    local text = table.concat(Helpers.log, ", ")
    table.clear(Helpers.log)
    return text
end

return Helpers
