--!strict
-- Runs the way that the camera sees, turns to face that way, and jumps.
local Controls = require("./controls") :: any
local Walker = require("./walker") :: any

local ThirdPersonPlayer = {
    properties = {
        speed = Property.number(5, { min = 0, max = 30, tooltip = "The running speed, in metres a second." }),
        sprintSpeed = Property.number(8, { min = 0, max = 30, tooltip = "The speed while Shift is held." }),
        acceleration = Property.number(50, { min = 1, max = 200, tooltip = "How quickly it gets going and stops, in metres a second squared." }),
        jumpHeight = Property.number(1.4, { min = 0, max = 10, tooltip = "The height of a jump in metres. With 0, it cannot jump." }),
        gravity = Property.number(24, { min = 0, max = 100, tooltip = "How hard it falls, in metres a second squared." }),
        coyoteTime = Property.number(0.12, { min = 0, max = 1, tooltip = "How long after leaving an edge a jump still counts, in seconds." }),
        turnSpeed = Property.number(720, { min = 0, tooltip = "How quickly it turns, in degrees a second." }),
        idleClip = Property.string("idle", { tooltip = "The clip for standing. A clip that the Animator lacks is left out." }),
        runClip = Property.string("run", { tooltip = "The clip for running." }),
        jumpClip = Property.string("jump", { tooltip = "The clip for jumping and falling." }),
    },
}

type ThirdPersonPlayer = { entity: Entity, turnSpeed: number, walker: any }

function ThirdPersonPlayer.onAwake(self: ThirdPersonPlayer)
    self.walker = Walker.new(self.entity)
end

function ThirdPersonPlayer.onDisable(self: ThirdPersonPlayer)
    Walker.stop(self.walker, self)
end

function ThirdPersonPlayer.onPhysicsUpdate(self: ThirdPersonPlayer, dt: number)
    local camera = Scene.camera
    local way: vector = Controls.move(camera and camera.entity.transform)
    Walker.face(self.entity.transform, way, self.turnSpeed * dt)
    Walker.step(self.walker, self, way, dt)
end

return ThirdPersonPlayer
