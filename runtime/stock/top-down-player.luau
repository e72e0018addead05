--!strict
-- Runs up, down and across the screen, and can aim apart from that, with the pointer or the right stick.
local Controls = require("./controls") :: any
local Walker = require("./walker") :: any

local TopDownPlayer = {
    properties = {
        speed = Property.number(6, { min = 0, max = 30, tooltip = "The running speed, in metres a second." }),
        sprintSpeed = Property.number(9, { min = 0, max = 30, tooltip = "The speed while Shift is held." }),
        acceleration = Property.number(50, { min = 1, max = 200, tooltip = "How quickly it gets going and stops, in metres a second squared." }),
        jumpHeight = Property.number(1, { min = 0, max = 10, tooltip = "The height of a jump in metres. With 0, it cannot jump." }),
        gravity = Property.number(24, { min = 0, max = 100, tooltip = "How hard it falls, in metres a second squared." }),
        coyoteTime = Property.number(0.12, { min = 0, max = 1, tooltip = "How long after leaving an edge a jump still counts, in seconds." }),
        turnSpeed = Property.number(720, { min = 0, tooltip = "How quickly it turns, in degrees a second." }),
        idleClip = Property.string("idle", { tooltip = "The clip for standing. A clip that the Animator lacks is left out." }),
        runClip = Property.string("run", { tooltip = "The clip for running." }),
        jumpClip = Property.string("jump", { tooltip = "The clip for jumping and falling." }),
        facesPointer = Property.boolean(false, { tooltip = "Faces the pointer, in place of the way that it runs." }),
    },
}

type TopDownPlayer = { entity: Entity, turnSpeed: number, facesPointer: boolean, walker: any }

function TopDownPlayer.onAwake(self: TopDownPlayer)
    self.walker = Walker.new(self.entity)
end

function TopDownPlayer.onDisable(self: TopDownPlayer)
    Walker.stop(self.walker, self)
end

-- The way from a place to the point at its height that the pointer is over.
local function towardsPointer(camera: Camera, from: vector): vector
    local ray = camera:screenToRay(Input.pointer)
    local distance = (from.y - ray.origin.y) / ray.direction.y
    return if distance > 0 and distance < math.huge then ray.origin + ray.direction * distance - from else vector.zero
end

function TopDownPlayer.onPhysicsUpdate(self: TopDownPlayer, dt: number)
    local camera = Scene.camera
    local view = camera and camera.entity.transform
    local way: vector = Controls.move(view)
    local x, y = Controls.look()
    local aim: vector = Controls.onGround(x, y, view)
    if aim == vector.zero and self.facesPointer and camera and #Input.gamepads == 0 then
        aim = towardsPointer(camera, self.entity.transform.worldPosition)
    end
    Walker.face(self.entity.transform, if aim == vector.zero then way else aim, self.turnSpeed * dt)
    Walker.step(self.walker, self, way, dt)
end

return TopDownPlayer
