--!strict
-- Goes there and back, and waits at each end.
local Raft = {
    properties = {
        travel = Property.vector(vector.create(0, 0, -5), { tooltip = "Metres from where it starts" }),
        seconds = Property.number(2, { min = 0.1, max = 20, tooltip = "Each way" }),
    },
}

type Raft = { entity: Entity, travel: vector, seconds: number }

function Raft.onEnable(self: Raft)
    local transform = self.entity.transform
    local home = transform.position
    task.spawn(self, function()
        while true do
            for _, stop in { home + self.travel, home } do
                task.wait(0.7)
                Tween.to(transform, { position = stop }, self.seconds, "sineInOut"):wait()
            end
        end
    end)
end

return Raft
