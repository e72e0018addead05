--!strict
-- The keys 1, 2 and 3 choose how much work drawing may do.
local Quality = {}

local PRESETS: { [string]: string } = { Digit1 = "Low", Digit2 = "Medium", Digit3 = "High" }

function Quality.onUpdate(self: any)
    for key, preset in PRESETS do
        if Input.wasPressed(key) then
            Window.quality = preset
        end
    end
    self.entity:getComponent("Text").text = `Quality: {Window.quality}. Press 1, 2 or 3 to change it.`
end

return Quality
