--!strict
-- For each moment, the entities in the order in which they had it. A module outlasts its scene.
local history: { [string]: { string } } = { enter = {}, ready = {}, exit = {} }

return history
