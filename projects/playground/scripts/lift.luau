--!strict
-- Moves a kinematic platform there and back.
local Lift = {
    order = -1, -- Before the player, so that a rider keeps up in the same step.
    properties = {
        travel = vector.create(0, 2.5, 0),
        period = Property.number(6, { min = 0.5, max = 20, tooltip = "Seconds for a round trip" }),
    },
}

type Lift = { entity: Entity, travel: vector, period: number, home: vector, phase: number }

function Lift.onInit(self: Lift)
    self.home = self.entity.transform.position
    self.phase = 0
end

function Lift.onPhysicsUpdate(self: Lift, dt: number)
    self.phase += dt / self.period
    self.entity.transform.position = self.home + self.travel * (0.5 - 0.5 * math.cos(self.phase * 2 * math.pi))
end

return Lift
