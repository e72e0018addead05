--!strict
-- Following a target and keeping out of walls, which the two stock cameras share.
local CameraRig = {}

-- The properties of the camera's script.
export type Settings = { entity: Entity, target: Entity?, height: number, smoothing: number, avoidWalls: boolean }

export type CameraRig = {
    -- The point that the camera looks at, which trails the target.
    focus: vector?,
    lastAim: vector,
    -- How much of its offset the camera had in the last frame.
    share: number,
}

-- The radius of the ball that the camera is kept in, in metres.
local CLEARANCE = 0.25
-- How quickly the camera draws back once a wall has gone from between.
local RETURN_RATE = 4
-- A target that moves further than this in a frame has been teleported, and the camera cuts to it.
local TELEPORT_DISTANCE = 4

function CameraRig.new(): CameraRig
    return { lastAim = vector.zero, share = 1 }
end

-- The chosen target, or else the player.
function CameraRig.target(settings: Settings): Entity?
    local target = settings.target
    return if target and not target.isDestroyed then target else Scene.getGroup("player")[1]
end

-- How much of the way from one point to another is free of walls. Characters and loose bodies are no walls.
local function freeShare(from: vector, to: vector, target: Entity, camera: Entity): number
    local length = vector.magnitude(to - from)
    local ignored = { target, camera }
    while length > 0.001 do
        local hit = Physics.sphereCast(from, CLEARANCE, to - from, length, { ignore = ignored })
        if not hit then
            break
        end
        local body = hit.entity:getComponent("RigidBody")
        if not (hit.entity:getComponent("CharacterController") or body and body.kind == "Dynamic") then
            return hit.distance / length
        end
        table.insert(ignored, hit.entity)
    end
    return 1
end

-- Puts the camera at `offset` from the target, looking at it.
function CameraRig.place(rig: CameraRig, settings: Settings, target: Entity, offset: vector, dt: number)
    local aim = target.transform.visualPosition + vector.create(0, settings.height, 0)
    local focus = aim
    if rig.focus and settings.smoothing > 0 and vector.magnitude(aim - rig.lastAim) < TELEPORT_DISTANCE then
        focus += (rig.focus - aim) * math.exp(-dt / settings.smoothing)
    end
    rig.focus, rig.lastAim = focus, aim

    -- The way is swept from the target itself, since a point that trails it may be round a corner.
    local wanted = focus + offset
    local free = if settings.avoidWalls then freeShare(aim, wanted, target, settings.entity) else 1
    rig.share = math.min(free, 1 + (rig.share - 1) * math.exp(-RETURN_RATE * dt))
    local transform = settings.entity.transform
    transform.worldPosition = aim + (wanted - aim) * rig.share
    if offset ~= vector.zero then
        transform:lookAt(transform.worldPosition - offset)
    end
end

return CameraRig
