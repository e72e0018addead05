--!strict
-- Shows the order of the chosen moment. Choosing reloads the scene, so that all three really happen again.
local history: { [string]: { string } } = require("./history") :: any

local Display = {
    properties = {
        choice = Property.entity(),
        order = Property.entity(),
    },
}

type Display = { choice: Entity, order: Entity }

local MOMENTS = { "enter", "ready", "exit" }
local chosen = 1

function Display.onStart(self: Display)
    local dropdown: Dropdown = assert(self.choice:getComponent("Dropdown"))
    dropdown.selected = chosen
    dropdown.changed:connect(self, function(selected: number)
        chosen = selected
        for _, names in history do
            table.clear(names)
        end
        Scene.reload()
    end)

    local names = table.clone(history[MOMENTS[chosen]])
    assert(self.order:getComponent("Text")).text = table.concat(names, " → ")
    for place, name in names do
        task.delay(self, place * 0.25, function()
            Tween.to(assert(Scene.findByName(name)):getComponent("Mesh"), { color = "#e8863d" }, 0.2)
        end)
    end
end

return Display
