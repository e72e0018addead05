--!strict
local Coin = {
    properties = {
        spin = Property.number(160, { tooltip = "Degrees a second" }),
    },
}

type Coin = { entity: Entity, spin: number }

function Coin.onUpdate(self: Coin, dt: number)
    self.entity.transform:rotate(0, self.spin * dt, 0)
end

function Coin.onTriggerEnter(self: Coin, other: Entity)
    if other:isInGroup("hero") then
        local position = self.entity.transform.worldPosition + vector.create(0, 0.3, 0)
        Sound.play("sounds/coin.wav", { bus = "Effects", position = position, range = 80 })
        Scene.spawn("prefabs/sparkle.ron", { position = position })
        Scene.callGroup("game", "collect")
        self.entity:destroy()
    end
end

return Coin
