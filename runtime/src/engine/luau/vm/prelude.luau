--!nonstrict
-- The parts of the engine that are faster or simpler in Luau. It runs once, before the globals are frozen.
local cursor: buffer = ...
local Prelude = {}

type Function = (...any) -> ...any

-- Calls the scripts of a pass from `from` to `last`. The cursor tells the engine how many calls have begun.
-- Each of `turns` is the function to call; or the script itself, to call the previous function again; or false, to
-- return to the engine.
function Prelude.runPass(selves: { any }, turns: { any }, from: number, last: number, a: any, b: any)
    local progress = cursor
    local callback: any = nil
    -- Usually the whole pass is called at once, and `ipairs` is the quickest way through it.
    if from == 1 and last == #turns then
        for index, turn in ipairs(turns) do
            if type(turn) == "table" then
                buffer.writef64(progress, 0, index)
                callback(turn, a, b)
            elseif turn then
                callback = turn
                buffer.writef64(progress, 0, index)
                callback(selves[index], a, b)
            else
                return
            end
        end
        return
    end
    for index = from, last do
        local turn = turns[index]
        if type(turn) ~= "table" then
            if not turn then
                return
            end
            callback, turn = turn, selves[index]
        end
        buffer.writef64(progress, 0, index)
        callback(turn, a, b)
    end
end

-- Moves the last scripts of a pass to `indices`, which ascend. Each of the others moves at most once.
function Prelude.placeRecipients(selves: { any }, turns: { any }, indices: { number })
    local kept = #selves - #indices
    for rank, index in indices do
        -- The next script must not inherit the new one's function. At `false`, the engine supplies the right one.
        local following = index - rank + 1
        if following <= kept and type(turns[kept + rank]) ~= "table" and type(turns[following]) == "table" then
            turns[following] = false
        end
    end
    for _, list in { selves, turns } do
        local joining = table.move(list, kept + 1, #list, 1, {})
        local last = kept
        for rank = #indices, 1, -1 do
            local index = indices[rank]
            table.move(list, index - rank + 1, last, index + 1)
            list[index] = joining[rank]
            last = index - rank
        end
    end
end

-- Takes the scripts at `indices`, which ascend, out of a pass. Each of the others moves at most once.
function Prelude.removeRecipients(selves: { any }, turns: { any }, indices: { number })
    local count = #selves
    for _, index in indices do
        if type(turns[index]) ~= "table" and type(turns[index + 1]) == "table" then
            turns[index + 1] = turns[index]
        end
    end
    for _, list in { selves, turns } do
        for rank, index in indices do
            table.move(list, index + 1, (indices[rank + 1] or count + 1) - 1, index - rank + 1)
        end
        for index = count, count - #indices + 1, -1 do
            list[index] = nil
        end
    end
end

-- Makes a script's `self` in one call from the engine, where setting each field would take two.
function Prelude.constructor(names: { string }): Function
    local blank: { [string]: any } = { entity = false }
    for _, name in names do
        blank[name] = false
    end
    return function(entity: any, ...: any): any
        local script = table.clone(blank)
        script.entity = entity
        for index, name in names do
            script[name] = (select(index, ...))
        end
        return script
    end
end

-- An engine function returns whether it succeeded, and a result or a message. Raising the message here, rather than
-- in Rust, lets `pcall` return it as a plain string.
function Prelude.raiseOnFailure(engineFunction: Function): Function
    return function(...)
        local succeeded, value = engineFunction(...)
        if succeeded then
            return value
        end
        return error(value, 0)
    end
end

-- Makes `task.wait`: it schedules the task, and then yields.
function Prelude.thenYield(schedule: Function): Function
    return function(...)
        schedule(...)
        return coroutine.yield()
    end
end

-- Makes `tween:wait`: it yields until the tween is done.
function Prelude.yieldUntil(isDone: Function): Function
    return function(...)
        while not isDone(...) do
            coroutine.yield()
        end
    end
end

-- Makes `task.waitForClip`. `poll` gives the result, or a table to ask with again in the next frame.
function Prelude.pollWithTicket(poll: Function): Function
    return function(subject: any, option: any): any
        local answer = poll(subject, option)
        while type(answer) == "table" do
            coroutine.yield()
            answer = poll(subject, option, answer)
        end
        return answer
    end
end

-- Makes `t:waitUntil`: it asks the condition once in each frame.
function Prelude.pollUntil(waitOneMoreFrame: Function): Function
    return function(test: any, condition: any, seconds: any)
        local waited = 0
        while true do
            local result = type(condition) == "function" and condition()
            if result then
                return result
            end
            waited = waitOneMoreFrame(test, condition, seconds, waited)
            coroutine.yield()
        end
    end
end

-- Makes a function that returns several values from one that returns a list.
function Prelude.unpacking(listing: Function): Function
    return function(...)
        return table.unpack(listing(...))
    end
end

-- Makes the `__index` of handles: a method if the key names one, and otherwise a field from the engine.
function Prelude.indexer(methods: { [any]: any }, get: Function): Function
    return function(handle: any, key: any)
        local method = methods[key]
        if method then
            return method
        end
        local succeeded, value = get(handle, key)
        if succeeded then
            return value
        end
        return error(value, 0)
    end
end

-- Makes the `__newindex` of handles: the shortcut, or else the ordinary way. Luau lets few C calls nest, and choosing
-- here rather than in the shortcut saves one.
function Prelude.setterWithFallback(trySet: Function, set: Function): Function
    return function(handle: any, key: any, value: any)
        if not trySet(handle, key, value) then
            set(handle, key, value)
        end
    end
end

-- Makes the `__newindex` of a script's `self`. That table never holds `enabled` or `isDestroyed`, so a write to
-- either comes here and goes on to the engine.
function Prelude.instanceWriter(setState: Function): Function
    return function(script: any, key: any, value: any)
        if key == "enabled" or key == "isDestroyed" then
            setState(script, key, value)
        else
            rawset(script, key, value)
        end
    end
end

-- Makes an empty table stand for another, after a reload.
function Prelude.forward(empty: any, target: any)
    setmetatable(empty, {
        __index = target,
        __newindex = target,
        __iter = function()
            return next, target
        end,
        __len = function()
            return #target
        end,
        __call = function(_, ...)
            return target(...)
        end,
    })
end

function Prelude.doNothing() end

function Prelude.sameColor(a: any, b: any): boolean
    return a.r == b.r and a.g == b.g and a.b == b.b and a.a == b.a
end

-- Addresses differ from run to run, so things that have one are numbered in the order in which they are first shown.
local ADDRESSED = { table = true, ["function"] = true, thread = true, buffer = true, userdata = true }
local numbers = setmetatable({}, { __mode = "k" }) :: any
local shown = 0
local isNumberingHeld = false
local plainToString = tostring
local plainFormat = string.format
local plainSetMetatable = setmetatable

-- What a debugger shows must not take numbers that the game would give to other things.
function Prelude.holdNumbering(isHeld: boolean)
    isNumberingHeld = isHeld
end

function Prelude.tostring(value: any): string
    local text = plainToString(value)
    local kind = ADDRESSED[type(value)] and string.match(text, "^(.*): 0x%x+$")
    if not kind then
        return text
    end
    if not numbers[value] then
        if isNumberingHeld then
            return kind
        end
        shown += 1
        numbers[value] = shown
    end
    return kind .. ": #" .. numbers[value]
end

function Prelude.format(pattern: string, ...: any): string
    for index = 1, select("#", ...) do
        if ADDRESSED[type((select(index, ...)))] then
            local values = table.pack(...)
            for at = index, values.n do
                values[at] = if ADDRESSED[type(values[at])] then Prelude.tostring(values[at]) else values[at]
            end
            return plainFormat(pattern, table.unpack(values, 1, values.n))
        end
    end
    return plainFormat(pattern, ...)
end

function Prelude.setmetatable(target: any, metatable: any): any
    if type(metatable) == "table" and rawget(metatable, "__mode") ~= nil then
        error("weak tables would make runs differ, so `__mode` is not allowed; remove entries in onDestroy instead", 2)
    end
    return plainSetMetatable(target, metatable)
end

return Prelude
