--!nocheck
-- Makes random changes to bodies, colliders, joints and parents, some with absurd numbers, and asks random queries.
local v, random = vector.create, math.random
local entities, components, budget = {}, {}, 0

local function pick(list)
    return list[random(math.max(#list, 1))]
end
local function number()
    return if random(12) == 1 then pick({ 0, 1e-6, 1e4, 1e6, -1, 1e9, 1e30 }) else random() * 3
end
local function point()
    return v(number() - 1, number(), number() - 1)
end
local function shape()
    local kind = pick({ "Box", "Sphere", "Capsule", "Cylinder", "Convex", "Mesh" })
    local round = kind == "Sphere" or kind == "Capsule" or kind == "Cylinder"
    return { kind = kind, size = if kind == "Box" then point() else nil, radius = if round then number() else nil }
end
local function jointKind()
    local spring = { kind = "Spring", stiffness = number() * 50 }
    return pick({ "Fixed", "Ball", spring, { kind = "Hinge", axis = point() }, { kind = "Slider", axis = point() } })
end
local function add(entity, kind, fields)
    components[random(math.min(#components + 1, 150))] = entity:addComponent(kind, fields)
end
local function keep(entity)
    table.insert(entities, entity)
    if #entities > 30 then
        table.remove(entities, 1):destroy()
    end
    return entity
end
local function crate()
    local entity = keep(Scene.create("Crate"))
    entity.transform.position = point()
    for _, kind in { "Mesh", "Collider", "RigidBody", "random.luau" } do
        add(entity, kind)
    end
    return entity
end
local function join(entity)
    local breakForce = if random(3) == 1 then number() * 100 else 0
    add(entity, "Joint", { kind = jointKind(), connected = pick({ pick(entities), nil }), anchor = point(), breakForce = breakForce })
end
local function set(kind, field, value)
    return function(entity)
        pick(entity:getComponents(kind))[field] = value()
    end
end

local changes = {
    crate,
    crate,
    join,
    join,
    function() join(crate()) end,
    function(entity) keep(entity:createChild("Part")) end,
    function(entity) if #entity.children == 0 then keep(entity:clone()) end end,
    function(entity) entity:destroy() end,
    function(entity) entity:setActive(random(4) > 1) end,
    function(entity) entity:setParent(if random(3) > 1 then pick(entities) else nil, random(2) == 1) end,
    function(entity) add(entity, "Collider", { shape = shape(), trigger = random(3) == 1, bounce = random() }) end,
    function(entity) add(entity, "RigidBody", { continuous = random(3) == 1, mass = number() }) end,
    function(entity) add(entity, "CharacterController") end,
    function() pick(components):destroy() end,
    function() pick(components).enabled = random(3) > 1 end,
    set("Mesh", "shape", function() return pick({ "Cube", "Sphere", "Plane", "Capsule" }) end),
    set("Collider", "shape", shape),
    set("Collider", "trigger", function() return random(2) == 1 end),
    set("RigidBody", "kind", function() return pick({ "Dynamic", "Kinematic" }) end),
    set("RigidBody", "mass", number),
    set("RigidBody", "continuous", function() return random(2) == 1 end),
    set("RigidBody", "velocity", point),
    set("RigidBody", "angularVelocity", function() return point() * 100 end),
    set("RigidBody", "lockRotation", function() return { x = random(2) == 1, y = true } end),
    set("Joint", "connected", function() return pick(entities) end),
    set("Joint", "kind", jointKind),
    set("Joint", "limits", function() return { kind = "Range", min = -number(), max = number() } end),
    set("Joint", "motor", function() return { kind = pick({ "Speed", "Target" }), speed = number(), maxForce = number() } end),
    function(entity) entity:getComponent("RigidBody"):applyImpulse(point(), point()) end,
    function(entity) entity:getComponent("RigidBody"):applyForce(point() * 100) end,
    function(entity) entity:getComponent("CharacterController"):move(point() - v(0, 2, 0)) end,
    function(entity) return entity:getComponent("Joint").angle end,
    function(entity) entity.transform.position = point() end,
    function(entity) entity.transform.scale = v(number(), number(), number()) end,
    function(entity) entity.transform:rotate(point() * 60) end,
    function(entity) entity.transform:lookAt(point()) end,
    function(entity) Tween.to(entity.transform, { position = point() }, random()) end,
    function() Physics.raycastAll(point(), point()) end,
    function() Physics.sphereCast(point(), number(), point()) end,
    function() Physics.boxCast(point(), point() + vector.one, point(), { rotation = point() * 60 }) end,
    function() Physics.overlapCapsule(point(), point(), number(), { triggers = true }) end,
    function() Physics.overlapBox(point(), point() + vector.one, { triggers = true }) end,
    function() Scene.paused = random(12) == 1 end,
}

-- Many changes are refused, such as those to a component that the entity lacks.
local function change(entity)
    if budget > 0 then
        budget -= 1
        local _, refusal = pcall(pick(changes), entity or pick(entities))
        assert(not string.find(tostring(refusal), "panic"), refusal)
    end
end

local Random = {}

function Random:onUpdate()
    if self.entity.name == "Driver" then
        budget = 20
        for index = #entities, 1, -1 do
            if entities[index].isDestroyed then
                table.remove(entities, index)
            end
        end
        for _ = 1, 10 do
            change()
        end
    end
end

for _, callback in { "onPhysicsUpdate", "onCollisionEnter", "onTriggerExit", "onJointBreak", "onDisable" } do
    Random[callback] = function(self)
        if self.entity.name ~= "Driver" and random(6) == 1 then
            change(self.entity)
        end
    end
end

return Random
