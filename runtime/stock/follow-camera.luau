--!strict
-- Keeps a camera at one offset from its target.
local CameraRig = require("./camera-rig") :: any

local FollowCamera = {
    properties = {
        target = Property.entity({ tooltip = "What to follow. With none, it is the first of the group \"player\"." }),
        height = Property.number(1, { min = -5, max = 10, tooltip = "How far above the target the camera looks, in metres." }),
        smoothing = Property.number(0.1, { min = 0, max = 2, tooltip = "How far the camera lags, in seconds." }),
        avoidWalls = Property.boolean(true, { tooltip = "Moves in when a wall comes between the camera and the target." }),
        offset = Property.vector(vector.create(0, 5, 8), { tooltip = "Where the camera is, from the point that it looks at." }),
        turnsWithTarget = Property.boolean(false, { tooltip = "Swings round to stay behind the target, as for a car." }),
    },
}

type FollowCamera = { entity: Entity, offset: vector, turnsWithTarget: boolean, rig: any, yaw: number? }

-- How quickly the camera swings round behind its target.
local SWING_RATE = 4

function FollowCamera.onEnable(self: FollowCamera)
    self.rig = CameraRig.new()
    self.yaw = nil
end

function FollowCamera.onLateUpdate(self: FollowCamera, dt: number)
    local target: Entity? = CameraRig.target(self)
    if not target then
        return
    end
    local offset = self.offset
    if self.turnsWithTarget then
        local heading = target.transform.worldRotation.y
        local yaw = Math.lerpAngle(heading, self.yaw or heading, math.exp(-SWING_RATE * dt))
        local sin, cos = math.sin(math.rad(yaw)), math.cos(math.rad(yaw))
        offset = vector.create(offset.x * cos + offset.z * sin, offset.y, offset.z * cos - offset.x * sin)
        self.yaw = yaw
    end
    CameraRig.place(self.rig, self, target, offset, dt)
end

return FollowCamera
