--!strict
-- Looks round with the mouse or the right stick, runs the way that it looks, and jumps.
local Controls = require("./controls") :: any
local Walker = require("./walker") :: any

local FirstPersonPlayer = {
    properties = {
        speed = Property.number(5, { min = 0, max = 30, tooltip = "The running speed, in metres a second." }),
        sprintSpeed = Property.number(8, { min = 0, max = 30, tooltip = "The speed while Shift is held." }),
        acceleration = Property.number(50, { min = 1, max = 200, tooltip = "How quickly it gets going and stops, in metres a second squared." }),
        jumpHeight = Property.number(1.1, { min = 0, max = 10, tooltip = "The height of a jump in metres. With 0, it cannot jump." }),
        gravity = Property.number(24, { min = 0, max = 100, tooltip = "How hard it falls, in metres a second squared." }),
        coyoteTime = Property.number(0.12, { min = 0, max = 1, tooltip = "How long after leaving an edge a jump still counts, in seconds." }),
        head = Property.entity({ tooltip = "The child that looks up and down. With none, it is the first Camera under this entity, or a new one." }),
        mouseSensitivity = Property.number(0.12, { min = 0, max = 1, tooltip = "Degrees of turn for each pixel that the mouse moves." }),
        stickSpeed = Property.number(180, { min = 0, tooltip = "Degrees of turn a second, with the right stick pushed all the way." }),
        invertY = Property.boolean(false, { tooltip = "Looks down when the mouse or the stick goes up." }),
    },
}

type FirstPersonPlayer = {
    entity: Entity,
    head: Entity,
    mouseSensitivity: number,
    stickSpeed: number,
    invertY: boolean,
    walker: any,
}

local MAX_PITCH = 89

local function findHead(body: Entity, controller: CharacterController): Entity
    for _, camera in body:getComponentsInChildren("Camera") do
        if camera.entity ~= body then
            return camera.entity
        end
    end
    local head = body:createChild("Head")
    head.transform:setPosition(0, controller.centerHeight + controller.height * 0.4, 0)
    head:addComponent("Camera", { fov = 70, near = 0.05, order = 1 })
    return head
end

function FirstPersonPlayer.onAwake(self: FirstPersonPlayer)
    self.walker = Walker.new(self.entity)
    self.head = self.head or findHead(self.entity, self.walker.controller)
end

function FirstPersonPlayer.onEnable(_self: FirstPersonPlayer)
    Input.pointerCaptured = true
end

function FirstPersonPlayer.onDisable(self: FirstPersonPlayer)
    Input.pointerCaptured = false
    Walker.stop(self.walker, self)
end

function FirstPersonPlayer.onUnhandledInput(_self: FirstPersonPlayer, event: InputEvent)
    Controls.captureOnClick(event)
end

function FirstPersonPlayer.onUpdate(self: FirstPersonPlayer, dt: number)
    local x, y = Controls.look()
    local turn = vector.create(x, y, 0) * self.stickSpeed * dt
    if Input.pointerCaptured then
        turn += Input.pointerDelta * vector.create(1, -1, 0) * self.mouseSensitivity
    end
    if turn ~= vector.zero then
        local head = self.head.transform
        local pitch = head.rotation.x + if self.invertY then -turn.y else turn.y
        head:setRotation(math.clamp(pitch, -MAX_PITCH, MAX_PITCH), head.rotation.y, head.rotation.z)
        self.entity.transform:rotate(0, -turn.x, 0)
    end
end

function FirstPersonPlayer.onPhysicsUpdate(self: FirstPersonPlayer, dt: number)
    Walker.step(self.walker, self, Controls.move(self.head.transform), dt)
end

return FirstPersonPlayer
