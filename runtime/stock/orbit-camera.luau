--!strict
-- Swings a camera round its target, with the mouse or the right stick. It starts out looking the way that it was placed.
local CameraRig = require("./camera-rig") :: any
local Controls = require("./controls") :: any

local OrbitCamera = {
    properties = {
        target = Property.entity({ tooltip = "What to follow. With none, it is the first of the group \"player\"." }),
        height = Property.number(1, { min = -5, max = 10, tooltip = "How far above the target the camera looks, in metres." }),
        smoothing = Property.number(0.1, { min = 0, max = 2, tooltip = "How far the camera lags, in seconds." }),
        avoidWalls = Property.boolean(true, { tooltip = "Moves in when a wall comes between the camera and the target." }),
        distance = Property.number(6, { min = 0.5, max = 100, tooltip = "How far the camera is from the point that it looks at, in metres." }),
        minPitch = Property.number(-20, { min = -89, max = 89, tooltip = "The lowest that the camera goes, in degrees above the target." }),
        maxPitch = Property.number(70, { min = -89, max = 89, tooltip = "The highest that the camera goes, in degrees above the target." }),
        capturesMouse = Property.boolean(true, { tooltip = "A click holds the mouse, and Escape frees it. If this is off, drag with the right button." }),
        mouseSensitivity = Property.number(0.15, { min = 0, max = 1, tooltip = "Degrees of turn for each pixel that the mouse moves." }),
        stickSpeed = Property.number(180, { min = 0, tooltip = "Degrees of turn a second, with the right stick pushed all the way." }),
        invertY = Property.boolean(false, { tooltip = "Looks down when the mouse or the stick goes up." }),
    },
}

type OrbitCamera = {
    entity: Entity,
    distance: number,
    minPitch: number,
    maxPitch: number,
    capturesMouse: boolean,
    mouseSensitivity: number,
    stickSpeed: number,
    invertY: boolean,
    rig: any,
    yaw: number,
    pitch: number,
}

function OrbitCamera.onEnable(self: OrbitCamera)
    local rotation = self.entity.transform.worldRotation
    self.rig = CameraRig.new()
    self.yaw, self.pitch = rotation.y, -rotation.x
end

function OrbitCamera.onDisable(self: OrbitCamera)
    if self.capturesMouse then
        Input.pointerCaptured = false
    end
end

function OrbitCamera.onUnhandledInput(self: OrbitCamera, event: InputEvent)
    if self.capturesMouse then
        Controls.captureOnClick(event)
    end
end

function OrbitCamera.onLateUpdate(self: OrbitCamera, dt: number)
    local x, y = Controls.look()
    local turn = vector.create(x, y, 0) * self.stickSpeed * dt
    if Input.pointerCaptured or Input.isDown("MouseRight") then
        turn += Input.pointerDelta * vector.create(1, -1, 0) * self.mouseSensitivity
    end
    self.yaw -= turn.x
    self.pitch += if self.invertY then turn.y else -turn.y
    self.pitch = math.max(self.minPitch, math.min(self.pitch, self.maxPitch))

    local target: Entity? = CameraRig.target(self)
    if target then
        local yaw, pitch = math.rad(self.yaw), math.rad(self.pitch)
        local away = vector.create(math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch))
        CameraRig.place(self.rig, self, target, away * self.distance, dt)
    end
end

return OrbitCamera
