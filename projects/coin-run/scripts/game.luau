--!strict
-- Lasts across the levels, as an autoload: the clock, the coins, and the menus.
local Game = {
    properties = {
        firstLevel = Property.asset("scenes/meadow.ron"),
    },
}

type Game = { entity: Entity, firstLevel: string, coins: number, seconds: number, isRacing: boolean }

local function find(self: Game, name: string): Entity
    return assert(self.entity:findByName(name))
end

local function clock(seconds: number): string
    local tenths = math.floor(seconds * 10)
    return string.format("%d:%04.1f", tenths // 600, tenths % 600 / 10)
end

local function setPaused(self: Game, isPaused: boolean)
    Scene.paused = isPaused
    find(self, "Pause menu").isActive = isPaused
end

local function begin(self: Game)
    self.coins, self.seconds, self.isRacing = 0, 0, true
    find(self, "Results").isActive = false
    setPaused(self, false)
end

function Game.onAwake(self: Game)
    local function restart()
        begin(self)
        Scene.change(self.firstLevel)
    end
    local actions: { [string]: () -> () } = {
        ["Resume"] = function()
            setPaused(self, false)
        end,
        ["Restart"] = restart,
        ["Play again"] = restart,
        ["Quit"] = function()
            Scene.quit()
        end,
    }
    for name, action in actions do
        assert(find(self, name):getComponent("Button")).clicked:connect(self, action)
    end
    begin(self)
    task.delay(self, 5, function()
        Tween.to(assert(find(self, "Hint"):getComponent("Rect")), { opacity = 0 }, 1)
    end)
end

function Game.onUnhandledInput(self: Game, event: InputEvent)
    if event.pressed and event:isAction("pause") and self.isRacing then
        setPaused(self, not Scene.paused)
    end
end

function Game.onUpdate(self: Game, dt: number)
    if self.isRacing and not Scene.paused then
        self.seconds += dt
    end
    assert(find(self, "Coin count"):getComponent("Text")).text = tostring(self.coins)
    assert(find(self, "Clock"):getComponent("Text")).text = clock(self.seconds)
end

function Game.collect(self: Game)
    self.coins += 1
end

local function showResults(self: Game)
    local best = math.min(Save.get("best") or math.huge, self.seconds)
    Save.set("best", best)
    local remark = if best == self.seconds then "A new best time!" else `Best time {clock(best)}`
    assert(find(self, "Summary"):getComponent("Text")).text = `{clock(self.seconds)} with {self.coins} coins\n{remark}`
    print(`Finished in {clock(self.seconds)} with {self.coins} coins`)
    find(self, "Results").isActive = true
    Scene.paused = true
end

function Game.finishLevel(self: Game, nextLevel: string?)
    self.isRacing = false
    task.spawn(self, function()
        task.wait(0.7)
        if nextLevel then
            local curtain = assert(find(self, "Curtain"):getComponent("Rect"))
            Tween.to(curtain, { opacity = 1 }, 0.3):wait()
            Scene.change(nextLevel)
            self.isRacing = true
            Tween.to(curtain, { opacity = 0 }, 0.4)
        else
            showResults(self)
        end
    end)
end

return Game
