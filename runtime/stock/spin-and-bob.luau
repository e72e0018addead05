--!strict
-- Turns the entity round, and floats it up and down.
local SpinAndBob = {
    properties = {
        spin = Property.vector(vector.create(0, 90, 0), { tooltip = "Degrees a second about each of its own axes." }),
        bobHeight = Property.number(0.15, { min = 0, max = 10, tooltip = "How far it goes up, and how far down, in metres." }),
        bobTime = Property.number(2, { min = 0.05, tooltip = "The seconds from one top to the next." }),
    },
}

type SpinAndBob = { entity: Entity, spin: vector, bobHeight: number, bobTime: number, phase: number, lift: number }

function SpinAndBob.onInit(self: SpinAndBob)
    self.phase, self.lift = 0, 0
end

function SpinAndBob.onUpdate(self: SpinAndBob, dt: number)
    local transform = self.entity.transform
    transform:rotate(self.spin * dt)
    self.phase = (self.phase + dt / self.bobTime) % 1
    -- Only the change is added, so that something else can move the entity too.
    local lift = math.sin(self.phase * 2 * math.pi) * self.bobHeight
    transform.position += vector.create(0, lift - self.lift, 0)
    self.lift = lift
end

return SpinAndBob
