--!strict
-- The controls of the stock players and cameras. An input action of the same name in the project replaces its keys.
local Controls = {}

local KEYS: { [string]: { string } } = {
    left = { "KeyA", "ArrowLeft", "GamepadLeftStickLeft" },
    right = { "KeyD", "ArrowRight", "GamepadLeftStickRight" },
    forward = { "KeyW", "ArrowUp", "GamepadLeftStickUp" },
    back = { "KeyS", "ArrowDown", "GamepadLeftStickDown" },
    jump = { "Space", "GamepadSouth" },
    sprint = { "ShiftLeft", "GamepadWest" },
    look_left = { "GamepadRightStickLeft" },
    look_right = { "GamepadRightStickRight" },
    look_up = { "GamepadRightStickUp" },
    look_down = { "GamepadRightStickDown" },
}
for _, action in Input.actions do
    KEYS[action] = { action }
end

local function axis(negative: string, positive: string): number
    local least, most = 0, 0
    for _, low in KEYS[negative] do
        for _, high in KEYS[positive] do
            local lean = Input.axis(low, high)
            least, most = math.min(least, lean), math.max(most, lean)
        end
    end
    return least + most
end

local function any(action: string, test: (string, number?) -> boolean): boolean
    for _, key in KEYS[action] do
        if test(key) then
            return true
        end
    end
    return false
end

function Controls.isDown(action: string): boolean
    return any(action, Input.isDown)
end

function Controls.wasPressed(action: string): boolean
    return any(action, Input.wasPressed)
end

-- A direction on the ground, from one on the screen of a camera, or of the world's axes if there is none.
function Controls.onGround(x: number, y: number, view: Transform?): vector
    local right = if view then view.right * vector.create(1, 0, 1) else vector.zero
    right = if vector.magnitude(right) > 0.01 then vector.normalize(right) else vector.create(1, 0, 0)
    local way = right * x + vector.create(right.z, 0, -right.x) * y
    return way / math.max(1, vector.magnitude(way))
end

-- Where the player wants to go, as seen from `view`. It is at most 1 long.
function Controls.move(view: Transform?): vector
    return Controls.onGround(axis("left", "right"), axis("back", "forward"), view)
end

-- How far the right stick leans: to the right, and up.
function Controls.look(): (number, number)
    return axis("look_left", "look_right"), axis("look_down", "look_up")
end

-- A click captures the mouse, and Escape frees it. Call this from `onUnhandledInput`, so that the UI has its clicks.
function Controls.captureOnClick(event: InputEvent)
    if event.pressed and event.button == "Left" then
        Input.pointerCaptured = true
    elseif event.pressed and event.key == "Escape" then
        Input.pointerCaptured = false
    end
end

return Controls
