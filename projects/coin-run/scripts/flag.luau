--!strict
local Flag = {
    properties = {
        nextLevel = Property.asset(nil, { tooltip = "With none, the game is won" }),
    },
}

type Flag = { entity: Entity, enabled: boolean, nextLevel: string? }

function Flag.onTriggerEnter(self: Flag, other: Entity)
    if other:isInGroup("hero") then
        self.enabled = false
        Sound.play("sounds/goal.wav", { bus = "Effects" })
        assert(self.entity:getComponent("Particles")):emit(60)
        Scene.callGroup("game", "finishLevel", self.nextLevel)
    end
end

return Flag
