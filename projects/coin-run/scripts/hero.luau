--!strict
-- Runs and jumps, and comes back to the last island after a fall.
local Hero = {
    properties = {
        speed = Property.number(6, { min = 0, max = 20, tooltip = "Metres a second" }),
        jumpHeight = Property.number(1.6, { min = 0, max = 5, tooltip = "Metres" }),
    },
}

type Hero = {
    entity: Entity,
    speed: number,
    jumpHeight: number,
    controller: CharacterController,
    animator: Animator,
    dust: Particles,
    rise: number,
    timeInAir: number,
    checkpoint: vector,
}

local GRAVITY = 24
-- A jump still counts this long after running off an edge.
local GRACE_SECONDS = 0.1

function Hero.onInit(self: Hero)
    self.controller = assert(self.entity:getComponent("CharacterController"))
    self.animator = assert(self.entity:getComponent("Animator"))
    self.dust = assert(self.entity:getComponent("Particles"))
    self.rise, self.timeInAir, self.checkpoint = 0, 0, self.entity.transform.position
end

local function face(transform: Transform, way: vector, dt: number)
    local yaw = transform.rotation.y
    local turn = (math.deg(math.atan2(-way.x, -way.z)) - yaw + 180) % 360 - 180
    transform:setRotation(0, yaw + turn * math.min(1, 14 * dt), 0)
end

function Hero.onPhysicsUpdate(self: Hero, dt: number)
    local way = vector.create(Input.axis("left", "right"), 0, Input.axis("forward", "back"))
    way /= math.max(1, vector.magnitude(way))
    if way ~= vector.zero then
        face(self.entity.transform, way, dt)
    end

    local isGrounded = self.controller.isGrounded
    if isGrounded then
        self.rise, self.timeInAir = 0, 0
    end
    if Input.wasPressed("jump") and self.timeInAir < GRACE_SECONDS then
        self.rise, self.timeInAir = math.sqrt(2 * GRAVITY * self.jumpHeight), GRACE_SECONDS
        Sound.play("sounds/jump.wav", { bus = "Effects", volume = 0.6 })
    end
    self.rise -= GRAVITY * dt
    self.timeInAir += dt
    self.controller:move((way * self.speed + vector.create(0, self.rise, 0)) * dt)

    self.animator:play(if self.timeInAir > GRACE_SECONDS then "jump" elseif way == vector.zero then "idle" else "run", 0.12)
    self.dust.emitting = isGrounded and way ~= vector.zero
    if self.entity.transform.position.y < -9 then
        Sound.play("sounds/fall.wav", { bus = "Effects" })
        self.entity.transform.position, self.rise = self.checkpoint, 0
    end
end

function Hero.onCollisionEnter(self: Hero, other: Entity, contact: Contact)
    if other:isInGroup("islands") and contact.normal.y > 0.9 then
        self.checkpoint = other.transform.worldPosition + vector.create(0, 0.5, 0)
    end
end

return Hero
