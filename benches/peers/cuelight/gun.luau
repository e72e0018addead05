--!strict
-- Fires a hundred bullets in each frame.
local Gun = {}

function Gun.onUpdate(_: any)
    for index = 0, 99 do
        Scene.spawn("bullet.ron", { position = vector.create(index % 10, 2 + index // 10, 0) })
    end
end

return Gun
