--!strict
-- The settings of the pause menu, which last in the saved game: volumes, fullscreen and the key that jumps.
local Settings = {}

type Settings = { entity: Entity, fullscreen: Checkbox, rebind: Button, isListening: boolean }

local function find(self: Settings, name: string): Entity
    return assert(self.entity:findByName(name))
end

local function isGamepad(name: string): boolean
    return string.find(name, "^Gamepad") ~= nil
end

local function showJump(self: Settings)
    local names = {}
    for _, name in Input.getBindings("jump") do
        table.insert(names, (string.gsub(string.gsub(name, "^Key", ""), "^Gamepad", "Pad ")))
    end
    self.rebind.text = if self.isListening then "Press a key or a button" else `Jump: {table.concat(names, ", ")}`
end

-- A new key replaces the old key, and a new gamepad button the old button.
local function bindJump(name: string)
    local names = Input.getBindings("jump")
    for index, old in names do
        if isGamepad(old) == isGamepad(name) then
            names[index] = name
        end
    end
    Input.setBindings("jump", names)
    Save.set("jump", names)
end

function Settings.onAwake(self: Settings)
    for _, bus in { "Music", "Effects" } do
        local slider = assert(find(self, `{bus} volume`):getComponent("Slider"))
        slider.value = Save.get(bus) or slider.value
        Sound.setVolume(bus, slider.value)
        slider.changed:connect(self, function(volume: number)
            Sound.setVolume(bus, volume)
            Save.set(bus, volume)
        end)
    end

    Window.fullscreen = Save.get("fullscreen", Window.fullscreen)
    self.fullscreen = assert(find(self, "Fullscreen"):getComponent("Checkbox"))
    self.fullscreen.checked = Window.fullscreen
    self.fullscreen.changed:connect(self, function(isChecked: boolean)
        Window.fullscreen = isChecked
        Save.set("fullscreen", isChecked)
    end)

    Input.setBindings("jump", Save.get("jump"))
    self.rebind = assert(find(self, "Rebind jump"):getComponent("Button"))
    self.rebind.clicked:connect(self, function()
        self.isListening = true
        showJump(self)
    end)
    showJump(self)
end

function Settings.onInput(self: Settings, event: InputEvent)
    local name = event.name
    if self.isListening and event.pressed and name then
        event:consume()
        self.isListening = false
        if event.kind ~= "button" and not event:isAction("pause") then
            bindJump(name)
        end
        showJump(self)
    end
end

function Settings.onUpdate(self: Settings)
    -- Alt+Enter changes it too.
    if self.fullscreen.checked ~= Window.fullscreen then
        self.fullscreen.checked = Window.fullscreen
        Save.set("fullscreen", Window.fullscreen)
    end
end

return Settings
