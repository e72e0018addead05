--!strict
-- Counts coins, and keeps the best count in the saved game.
local Score = {}

type Score = { total: number }

function Score.onInit(self: Score)
    self.total = 0
end

function Score.add(self: Score, value: number)
    self.total += value
    Save.set("best", math.max(self.total, Save.get("best", 0)))
    print(`Score {self.total}, best {Save.get("best")}`)
end

return Score
