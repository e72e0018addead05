--!strict
-- Lets the pointer carry a body. It is steered by velocity, so it still collides.
local Draggable = {
    properties = {
        highlight = Property.color("#ffd9a0"),
    },
}

type Draggable = { entity: Entity, highlight: Color, plain: Color, mesh: Mesh, body: RigidBody, grip: vector, goal: vector? }

function Draggable.onInit(self: Draggable)
    self.mesh = assert(self.entity:getComponent("Mesh"))
    self.body = assert(self.entity:getComponent("RigidBody"))
    self.plain = self.mesh.color :: Color
end

function Draggable.onPointerEnter(self: Draggable)
    self.mesh.color = self.highlight
end

function Draggable.onPointerExit(self: Draggable)
    self.mesh.color = self.plain
end

function Draggable.onPointerBeginDrag(self: Draggable, event: PointerEvent)
    self.grip = self.entity.transform.worldPosition - (event.point :: vector)
end

function Draggable.onPointerDrag(self: Draggable, event: PointerEvent)
    self.goal = (event.point :: vector) + self.grip
end

function Draggable.onPointerEndDrag(self: Draggable)
    self.goal = nil
end

function Draggable.onPhysicsUpdate(self: Draggable)
    if self.goal then
        self.body.velocity = (self.goal - self.entity.transform.worldPosition) * 12
    end
end

return Draggable
