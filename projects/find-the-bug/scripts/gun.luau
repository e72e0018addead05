--!strict
-- A gun with two kinds of ammunition. The player's obeys the keys, and a sentry's fires by itself.
local Gun = {
    properties = {
        isSentry = Property.boolean(false, { tooltip = "Fires shells until it has none left" }),
    },
}

type Ammo = { name: string, size: number, loaded: number, reserve: number }
type Gun = { entity: Entity, isSentry: boolean, ammo: { Ammo }, slot: number, isReloading: boolean, cooldown: number }

local RELOAD_SECONDS = 1
local LOADOUT: { Ammo } = {
    { name = "Bolts", size = 6, loaded = 6, reserve = 24 },
    { name = "Shells", size = 4, loaded = 4, reserve = 12 },
}

local function reload(self: Gun)
    local slot = self.slot
    local ammo = self.ammo[slot]
    if self.isReloading or ammo.loaded == ammo.size or ammo.reserve == 0 then
        return
    end
    self.isReloading = true
    task.wait(RELOAD_SECONDS)
    if self.slot ~= slot then
        return
    end
    local taken = math.min(ammo.size - ammo.loaded, ammo.reserve)
    ammo.reserve -= taken
    ammo.loaded += taken
    self.isReloading = false
end

local function fire(self: Gun)
    local ammo = self.ammo[self.slot]
    if self.isReloading or ammo.loaded == 0 then
        return
    end
    ammo.loaded -= 1
    Scene.spawn("prefabs/shot.ron", { position = self.entity.transform.position + vector.create(0, 0, -1.6) })
    if ammo.loaded == 0 then
        task.spawn(self, reload, self)
    end
end

function Gun.onAwake(self: Gun)
    self.ammo = table.clone(LOADOUT)
    self.slot = if self.isSentry then 2 else 1
    self.isReloading = false
    self.cooldown = 1
end

function Gun.onUpdate(self: Gun, dt: number)
    if self.isSentry then
        self.cooldown -= dt
        if self.cooldown <= 0 then
            self.cooldown = 0.3
            fire(self)
        end
    elseif Input.wasPressed("fire") then
        fire(self)
    elseif Input.wasPressed("reload") then
        task.spawn(self, reload, self)
    elseif Input.wasPressed("switch") then
        self.slot = self.slot % #self.ammo + 1
    end
end

function Gun.onLateUpdate(self: Gun)
    local lines = { self.entity.name }
    for slot, ammo in self.ammo do
        local text = `{ammo.name} {ammo.loaded} / {ammo.reserve}`
        table.insert(lines, if slot == self.slot then `[ {text} ]` else text)
    end
    assert(assert(self.entity:findByName("Label")):getComponent("Label3D")).text = table.concat(lines, "\n")
end

return Gun
