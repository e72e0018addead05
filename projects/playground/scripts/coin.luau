--!strict
-- Spins until the player takes it.
local Coin = {
    properties = {
        value = Property.integer(1, { min = 1 }),
    },
}

type Coin = { entity: Entity, value: number }

function Coin.onUpdate(self: Coin, dt: number)
    self.entity.transform:rotate(0, 140 * dt, 0)
end

function Coin.onTriggerEnter(self: Coin, other: Entity)
    if other:isInGroup("player") then
        Scene.callGroup("score", "add", self.value)
        self.entity:destroy()
    end
end

function Coin.onDestroy(_self: Coin)
    if not Scene.isClosing and #Scene.getGroup("coins") == 0 then
        print("That was the last coin")
    end
end

return Coin
