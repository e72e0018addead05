--!nonstrict
-- Gives a value as `print` writes it. A table's entries come in an order that no address decides.
local toString: (any) -> string, signalMetatable: any = ...

local MAX_DEPTH = 6
local MAX_VALUES = 500

type Entry = { rank: number, order: any, label: string, value: any }

local function hasOwnText(value: any): boolean
    local metatable = getmetatable(value)
    return type(metatable) == "table" and rawget(metatable, "__tostring") ~= nil
end

-- A value inside a table, without what it holds. `toString` would number functions in the order of their addresses.
local function brief(value: any): string
    local kind = type(value)
    if kind == "string" then
        return (string.gsub(string.format("%q", value), "\\\n", "\\n"))
    elseif kind == "vector" then
        return `({toString(value)})`
    elseif kind == "table" and getmetatable(value) == signalMetatable then
        local name = rawget(value, "name")
        return if name then `signal {name}` else "signal"
    elseif kind == "table" and not hasOwnText(value) then
        return "{…}"
    elseif kind == "function" or kind == "thread" or kind == "buffer" then
        return kind
    end
    return toString(value)
end

local function isOpenable(value: any): boolean
    return type(value) == "table" and getmetatable(value) ~= signalMetatable and not hasOwnText(value)
end

local function entryOf(key: any, value: any): Entry
    if type(key) == "number" then
        return { rank = 1, order = key, label = `[{key}] = `, value = value }
    elseif type(key) == "string" then
        local label = if string.match(key, "^[%a_][%w_]*$") then `{key} = ` else `[{brief(key)}] = `
        return { rank = 2, order = key, label = label, value = value }
    elseif type(key) == "table" or type(key) == "function" or type(key) == "thread" or type(key) == "buffer" then
        -- Such keys read alike, so their entries are sorted by their whole text, and their values stay closed.
        local text = `[{brief(key)}] = {brief(value)}`
        return { rank = 4, order = text, label = text, value = nil }
    end
    return { rank = 3, order = brief(key), label = `[{brief(key)}] = `, value = value }
end

local function entriesOf(contents: any): { Entry }
    local entries: { Entry } = {}
    for key, value in next, contents do
        table.insert(entries, entryOf(key, value))
    end
    table.sort(entries, function(a: Entry, b: Entry): boolean
        return if a.rank == b.rank then a.order < b.order else a.rank < b.rank
    end)
    return entries
end

return function(top: any): string
    if not isOpenable(top) then
        return if getmetatable(top) == signalMetatable then brief(top) else toString(top)
    end
    local open: { any } = {}
    local shown = 0
    local function show(value: any): string
        if not isOpenable(value) or #open >= MAX_DEPTH or table.find(open, value) then
            return brief(value)
        end
        table.insert(open, value)
        local entries = entriesOf(value)
        local parts: { string } = {}
        for index, entry in entries do
            if shown >= MAX_VALUES then
                table.insert(parts, `… {#entries - index + 1} more`)
                break
            end
            shown += 1
            local label = if entry.rank == 1 and entry.order == index then "" else entry.label
            table.insert(parts, if entry.value == nil then label else label .. show(entry.value))
        end
        table.remove(open)
        return if #parts == 0 then "{}" else "{ " .. table.concat(parts, ", ") .. " }"
    end
    return show(top)
end
