--!strict
-- Prints when its entity enters the tree, is ready and exits.
local Announce = {}

type Announce = { entity: Entity }

function Announce.onEnterTree(self: Announce)
    print(`enter {self.entity.name}`)
end

function Announce.onReady(self: Announce)
    print(`ready {self.entity.name}`)
end

function Announce.onExitTree(self: Announce)
    print(`exit {self.entity.name}`)
end

return Announce
