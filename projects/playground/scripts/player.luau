--!strict
-- Walks with W, A, S and D, and jumps with Space. R starts again.
local Player = {
    properties = {
        speed = Property.number(5, { min = 0, max = 20, tooltip = "Metres a second" }),
        jumpHeight = Property.number(1.6, { min = 0, max = 5, tooltip = "Metres" }),
    },
}

type Player = { entity: Entity, speed: number, jumpHeight: number, controller: CharacterController, rise: number }

local GRAVITY = 22

function Player.onInit(self: Player)
    self.controller = assert(self.entity:getComponent("CharacterController"))
    self.rise = 0
end

function Player.onPhysicsUpdate(self: Player, dt: number)
    local walk = vector.create(Input.axis("left", "right"), 0, Input.axis("forward", "back"))
    if vector.magnitude(walk) > 1 then
        walk = vector.normalize(walk)
    end
    if walk ~= vector.zero then
        self.entity.transform:lookAt(self.entity.transform.worldPosition + walk)
    end
    if self.controller.isGrounded then
        self.rise = if Input.wasPressed("jump") then math.sqrt(2 * GRAVITY * self.jumpHeight) else 0
    end
    self.rise -= GRAVITY * dt
    self.controller:move((walk * self.speed + vector.create(0, self.rise, 0)) * dt)
    if Input.wasPressed("restart") or self.entity.transform.position.y < -10 then
        Scene.reload()
    end
end

return Player
