--!strict
-- Running, jumping and clips, which the three stock players share.
local Controls = require("./controls") :: any

local Walker = {}

-- The properties of the script that walks.
export type Player = {
    entity: Entity,
    speed: number,
    sprintSpeed: number,
    acceleration: number,
    jumpHeight: number,
    gravity: number,
    coyoteTime: number,
    idleClip: string?,
    runClip: string?,
    jumpClip: string?,
}

export type Walker = {
    controller: CharacterController,
    animator: Animator?,
    -- The Animator's clips, by their names in lower case. There are none if a state machine chooses them.
    clips: { [string]: string },
    -- The clip that was last asked for. A rule may play another meanwhile.
    clip: string?,
    velocity: vector,
    rise: number,
    timeInAir: number,
    timeSinceJumpPress: number,
    lastPosition: vector,
}

-- A jump that is pressed this long before landing still counts.
local JUMP_BUFFER = 0.12
local MAX_FALL_SPEED = 55
-- A character that has been moved further than this between two steps has been teleported.
local TELEPORT_DISTANCE = 2

-- Puts the entity in the group "player", and gives it a CharacterController if it has none.
function Walker.new(entity: Entity): Walker
    entity:addToGroup("player")
    local animator: Animator? = entity:getComponentInChildren("Animator")
    local clips = {}
    for _, name in if animator and animator.machine == "" then animator.clips else {} do
        clips[string.lower(name)] = name
    end
    return {
        controller = entity:getComponent("CharacterController") or entity:addComponent("CharacterController"),
        animator = animator,
        clips = clips,
        velocity = vector.zero,
        rise = 0,
        timeInAir = 0,
        timeSinceJumpPress = math.huge,
        lastPosition = entity.transform.worldPosition,
    }
end

local function play(walker: Walker, wanted: string?)
    local clip = walker.clips[string.lower(wanted or "")]
    local animator = walker.animator
    if animator and clip and (clip ~= walker.clip or not animator.playing) then
        walker.clip = clip
        animator:play(clip, 0.15)
        animator.looping = true
    end
end

local function jumpOrFall(walker: Walker, player: Player, dt: number): number
    if walker.controller.isGrounded then
        walker.rise, walker.timeInAir = 0, 0
    elseif walker.controller.hitCeiling then
        walker.rise = math.min(walker.rise, 0)
    end
    walker.timeSinceJumpPress = if Controls.wasPressed("jump") then 0 else walker.timeSinceJumpPress + dt
    if player.jumpHeight > 0 and walker.timeSinceJumpPress <= JUMP_BUFFER and walker.timeInAir <= player.coyoteTime then
        walker.rise = math.sqrt(2 * player.gravity * player.jumpHeight)
        walker.timeInAir, walker.timeSinceJumpPress = math.huge, math.huge
        player.entity:sendEvent("jumped")
    end
    walker.timeInAir += dt
    -- The mean speed of the step makes a jump reach its height at any rate of steps.
    local before = walker.rise
    walker.rise = math.max(before - player.gravity * dt, -MAX_FALL_SPEED)
    return (before + walker.rise) / 2
end

-- Moves the character for one physics step. `way` is where it wants to go, and at most 1 long.
function Walker.step(walker: Walker, player: Player, way: vector, dt: number)
    local transform = player.entity.transform
    if vector.magnitude(transform.worldPosition - walker.lastPosition) > TELEPORT_DISTANCE then
        walker.velocity, walker.rise = vector.zero, 0
    end
    local speed = if Controls.isDown("sprint") then player.sprintSpeed else player.speed
    walker.velocity = Math.moveTowards(walker.velocity, way * speed, player.acceleration * dt)
    walker.controller:move((walker.velocity + vector.create(0, jumpOrFall(walker, player, dt), 0)) * dt)
    walker.lastPosition = transform.worldPosition

    if not walker.controller.isGrounded and walker.timeInAir > player.coyoteTime then
        play(walker, player.jumpClip)
    else
        play(walker, if way == vector.zero then player.idleClip else player.runClip)
    end
end

-- Stops the character's run, for when the player loses control of it.
function Walker.stop(walker: Walker, player: Player)
    walker.velocity = vector.zero
    if walker.animator and not walker.animator.isDestroyed then
        play(walker, player.idleClip)
    end
end

-- Turns an entity about the vertical, towards a direction on the ground.
function Walker.face(transform: Transform, way: vector, maxDegrees: number)
    if way.x ~= 0 or way.z ~= 0 then
        transform:rotateTowards(transform.worldPosition + vector.create(way.x, 0, way.z) * 100, maxDegrees)
    end
end

return Walker
