--!nonstrict
-- Replaces every reference to a key of `replacements` with that key's value, in all that can be reached from `root`.
local getUpvalue: any, setUpvalue: any, setEntry: any, setMetatable: any, root: any, replacements: { [any]: any } = ...

local seen: { [any]: boolean } = {}
local pending: { any } = {}

local function visit(value: any)
    if (type(value) == "table" or type(value) == "function") and not seen[value] then
        seen[value] = true
        table.insert(pending, value)
    end
end

local function replaceInTable(holder: any)
    for key, value in next, holder do
        if replacements[value] then
            setEntry(holder, key, replacements[value])
        else
            visit(value)
        end
    end
    local metatable = getmetatable(holder)
    if replacements[metatable] then
        setMetatable(holder, replacements[metatable])
    else
        visit(metatable)
    end
end

local function replaceInFunction(holder: any)
    for index = 0, math.huge do
        local value, exists = getUpvalue(holder, index)
        if not exists then
            return
        elseif replacements[value] then
            setUpvalue(holder, index, replacements[value])
        else
            visit(value)
        end
    end
end

visit(root)
while #pending > 0 do
    local holder = table.remove(pending)
    if type(holder) == "table" then
        replaceInTable(holder)
    else
        replaceInFunction(holder)
    end
end
