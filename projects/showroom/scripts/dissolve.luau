--!strict
-- Burns its mesh away and brings it back, again and again. Other meshes with the same material are left alone.
local Dissolve = {}

function Dissolve.onStart(self: any)
    local mesh = self.entity:getComponent("Mesh")
    task.spawn(self, function()
        while true do
            Tween.to(mesh, { parameters = { amount = 0.8 } }, 2, "sineInOut"):wait()
            Tween.to(mesh, { parameters = { amount = 0 } }, 2, "sineInOut"):wait()
        end
    end)
end

return Dissolve
