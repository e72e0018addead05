--!strict
-- Finds a way to its goal in each frame, and keeps whether there was one and how long it is.
local Traveller = { properties = { goal = vector.zero, count = 0, metres = 0 } }

type Traveller = { entity: Entity, goal: vector, count: number, metres: number }

function Traveller.onUpdate(self: Traveller)
    local points: { vector } = Navigation.findPath(self.entity.transform.position, self.goal) or {}
    self.count, self.metres = math.min(#points, 1), 0
    for index = 2, #points do
        self.metres += vector.magnitude(points[index] - points[index - 1])
    end
end

return Traveller
