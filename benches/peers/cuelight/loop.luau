--!strict
-- Arithmetic, tables and calls, with no call into the engine: the speed of Luau itself.
local function mix(a: number, b: number): number
    return (a * 31 + b) % 1000003
end

local function work(): number
    local cells = table.create(1000, 1)
    local point = { x = 0, y = 0 }
    for round = 1, 500 do
        for index = 1, #cells do
            cells[index] = mix(cells[index], round)
            point.x += cells[index] * 0.5
            point.y = if point.x > point.y then point.y + 1 else 0
        end
    end
    return cells[1] + point.y
end

return {
    onUpdate = function()
        print(work())
    end,
}
