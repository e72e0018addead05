--!strict
-- Goes back to where it began, a while after it has landed.
local Ball = {
    properties = {
        rest = Property.number(3, { min = 0, max = 10, tooltip = "Seconds on the floor before it drops again" }),
    },
}

type Ball = { entity: Entity, rest: number, home: vector, landed: boolean }

function Ball.onStart(self: Ball)
    self.home = self.entity.transform.position
    self.landed = false
end

function Ball.onCollisionEnter(self: Ball, other: Entity, _contact: Contact)
    if self.landed then
        return
    end
    self.landed = true
    print(`{self.entity.name} landed on {other.name}`)
    task.delay(self, self.rest, function()
        self.entity.transform.position = self.home
        self.landed = false
    end)
end

return Ball
