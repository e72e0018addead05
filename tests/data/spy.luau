--!nocheck
--!nolint UnknownGlobal
-- The test puts CALLBACKS above this line.
local Helpers = require("./helpers")
local Spy = { properties = { words = "" } }

for _, callback in CALLBACKS do
    Spy[callback] = function(self, ...)
        for word in string.gmatch(self.words, "%S+") do
            if string.find(callback, word) then
                local isContact = string.find(callback, "Trigger") or string.find(callback, "Collision")
                table.insert(Helpers.log, `{self.entity.name}.{callback}{if isContact then `({(...).name})` else ""}`)
                break
            end
        end
        if self.hooks and self.hooks[callback] then
            self.hooks[callback](self, ...)
        end
    end
end

return Spy
