--!strict
-- Prints two figures about the work, in the last frame. `evidence` in godot/game.gd gives the same two.
local Caster = require("./caster") :: any
local Traveller = require("./traveller") :: any

local Evidence = { properties = { row = "", frame = 1 } }

function Evidence.onLateUpdate(self: { row: string, frame: number })
    if Time.frame ~= self.frame then
        return
    end
    local counted = Scene.getGroup("counted")
    if self.row == "dungeon" then
        print(#counted, #Scene.getGroup("lamps"))
    elseif self.row == "crowd" then
        print(#counted, assert(counted[#counted]:findByName("Bone20")).transform.worldPosition.y)
    elseif self.row == "bullets" then
        local metres = 0
        for _, bullet in counted do
            metres += bullet.transform.position.z
        end
        print(#counted, metres / #counted)
    else
        local class = if self.row == "rays" then Caster else Traveller
        local count, metres = 0, 0
        for _, entity in counted do
            local script: any = entity:getComponent(class)
            count, metres = count + script.count, metres + script.metres
        end
        print(count, metres)
    end
end

return Evidence
