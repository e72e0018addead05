--!strict
-- Prints when its entity enters the tree, is ready and exits, and notes it for the display.
local history: { [string]: { string } } = require("./history") :: any

local Announce = {}

type Announce = { entity: Entity }

local function announce(self: Announce, moment: string)
    print(`{moment} {self.entity.name}`)
    table.insert(history[moment], self.entity.name)
end

function Announce.onEnterTree(self: Announce)
    announce(self, "enter")
end

function Announce.onReady(self: Announce)
    announce(self, "ready")
end

function Announce.onExitTree(self: Announce)
    announce(self, "exit")
end

return Announce
