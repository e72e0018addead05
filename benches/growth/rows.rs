//! The kinds of bulk work that are measured.

use crate::bulk::{Row, Work};

const fn alone(name: &'static str, count: usize, driver: &'static str) -> Row {
    Row { name, count, work: Work::Play { crowd: None, driver } }
}

const fn crowd(name: &'static str, count: usize, crowd: &'static str, driver: &'static str) -> Row {
    Row { name, count, work: Work::Play { crowd: Some(crowd), driver } }
}

const COUNTS_UPDATES: &str = "function S:onUpdate() shared.count += 1 end";

pub const ROWS: &[Row] = &[
    crowd(
        "Each script disconnects itself",
        200,
        "function S:onStart() shared.signal:connect(self, function() shared.count += 1 end) end
         function S:onLateUpdate() shared.signal:disconnect(self) end",
        "task.wait() shared.signal:emit() assert(shared.count == 0)",
    ),
    alone(
        "Disconnect and connect each handler",
        1000,
        "local handlers = {}
         for i = 1, N do handlers[i] = function() shared.count += i end shared.signal:connect(self, handlers[i]) pace(i) end
         for i, handler in handlers do
             shared.signal:disconnect(self, handler)
             shared.signal:connect(self, handler)
             pace(i)
         end
         shared.signal:emit() assert(shared.count == N * (N + 1) / 2)",
    ),
    alone(
        "Add a UI row, read screenSize",
        200,
        "local list = E:addComponent('Rect') E:addComponent('Layout', { gap = 0 })
         for i = 1, N do
             local row = E:createChild('Row')
             local rect = row:addComponent('Rect', { height = 20, horizontal = 'Stretch' })
             row:addComponent('Text', { text = 'Row' })
             assert(rect.screenSize.y == 20 and list.screenSize.y == 20 * i)
             pace(i)
         end",
    ),
    alone(
        "Add a UI row, read screenPosition",
        200,
        "E:addComponent('Rect', { vertical = 'Top', width = 300, height = 400 }) E:addComponent('Layout', { gap = 0 })
         E:addComponent('Scroll')
         for i = 1, N do
             local row = E:createChild('Row')
             local rect = row:addComponent('Rect', { height = 20 })
             row:createChild('Label'):addComponent('Text', { text = `Row {i}` })
             assert(rect.screenPosition.y == 20 * (i - 1))
             pace(i)
         end",
    ),
    crowd(
        "Change each label, read screenSize",
        200,
        "function S:onAwake() self.entity:addComponent('Rect') self.entity:addComponent('Text', { text = 'A' }) end",
        "E:addComponent('Layout')
         for i, child in E.children do
             local short = child:getComponent('Rect').screenSize.x
             child:getComponent('Text').text = 'A longer label'
             assert(child:getComponent('Rect').screenSize.x > short)
             pace(i)
         end",
    ),
    Row { name: "Missing pictures", count: 100, work: Work::MissingPictures },
    alone(
        "Tween a paused entity in each frame",
        200,
        "local target = Scene.create('Target').transform E.runsWhenPaused = true Scene.paused = true
         for i = 1, N do Tween.to(target, { position = vector.one * i }, 0) task.wait() end
         assert(target.position.x == 0) Scene.paused = false task.wait() assert(target.position.x == N)",
    ),
    crowd(
        "One tween for each entity",
        3000,
        "function S:onStart() Tween.to(self.entity.transform, { position = vector.one }, 0) end",
        "task.wait() for i, child in E.children do assert(child.transform.position.x == 1) pace(i) end",
    ),
    crowd(
        "Replace and cancel each tween",
        1000,
        "function S:onStart() Tween.to(self.entity.transform, { position = vector.one }, 0) end
         function S:onUpdate() Tween.to(self.entity.transform, { position = -vector.one }, 0):cancel() end",
        "task.wait() for _, child in E.children do assert(child.transform.position.x == 0) end",
    ),
    alone(
        "Tween a table's fields twice",
        1000,
        "local target, goals = {}, {}
         for i = 1, N do target[`k{i}`], goals[`k{i}`] = 0, i end
         Tween.to(target, goals, 9) task.wait() Tween.to(target, goals, 0):wait() assert(target[`k{N}`] == N)",
    ),
    Row { name: "A warning on each entity", count: 2000, work: Work::Problems { entity: "(components: [Script()])" } },
    Row {
        name: "A stale property on each entity",
        count: 1000,
        work: Work::Problems { entity: r#"(components: [Script(source: "crowd.luau", properties: {"old": 1})])"# },
    },
    Row { name: "Many scripts on one entity", count: 1000, work: Work::OneEntity },
    alone(
        "Add scripts to one entity, remove them",
        1000,
        "local added = {}
         for i = 1, N do added[i] = E:addComponent('extra.luau') pace(i) end
         assert(shared.count == N)
         for i, script in added do script:destroy() pace(i) end
         task.wait() assert(#E:getComponents('Script') == 1)",
    ),
    alone(
        "Many sound sources on one entity",
        300,
        "for i = 1, N do E:addComponent('AudioSource') pace(i) end assert(#E:getComponents('AudioSource') == N)",
    ),
    alone(
        "One script's timers end together",
        10_000,
        "local function ring() shared.count += 1 end
         Time.scale = 0 task.wait()
         for i = 1, N do task.delay(self, 0.01, ring) pace(i) end
         assert(shared.count == 0) Time.scale = 1 task.wait(0.02) assert(shared.count == N)",
    ),
    alone(
        "Cancel each timer",
        3000,
        "local timers = {}
         for i = 1, N do timers[i] = task.delay(self, 1, error) pace(i) end
         for i, timer in timers do task.cancel(timer) pace(i) end
         task.wait(1)",
    ),
    alone(
        "Save.set of many keys",
        3000,
        "for i = 1, N do Save.set(`key {i}`, i) pace(i) end
         for i = 1, N do assert(Save.get(`key {i}`) == i) pace(i) end",
    ),
    crowd("getChild(i) in a loop", 3000, "", "for i = 1, N do assert(E:getChild(i).name == `E{i}`) pace(i) end"),
    crowd(
        "Find each entity by name and by path",
        1000,
        "",
        "for i, child in E.children do
             assert(Scene.findByName(`E{i}`) == child and E:findByPath(`E{i}`) == child)
             pace(i)
         end",
    ),
    crowd(
        "All triggers are destroyed as they are entered",
        500,
        "function S:onAwake()
             self.entity.transform.position = vector.create(tonumber(self.entity.name:sub(2)) * 2, 0, 0)
             self.entity:addComponent('Collider', { trigger = true })
         end
         function S:onTriggerEnter() self.entity:destroy() end",
        "local sweeper = Scene.create('Sweeper')
         sweeper.transform.scale = vector.create(N * 5, 1, 1)
         sweeper:addComponent('RigidBody', { kind = 'Kinematic' }) sweeper:addComponent('Collider')
         task.wait(0.05) assert(#E.children == 0)",
    ),
    alone(
        "Make kinematic bodies, destroy them",
        1000,
        "for i = 1, N do
             local body = E:createChild('Body')
             body.transform.position = vector.create(i * 2, 0, 0)
             body:addComponent('RigidBody', { kind = 'Kinematic' }) body:addComponent('Collider')
             pace(i)
         end
         assert(Physics.raycast(vector.zero, vector.create(1, 0, 0)))
         for i, body in E.children do body:destroy() pace(i) end
         assert(not Physics.raycast(vector.zero, vector.create(1, 0, 0)))",
    ),
    crowd(
        "All scripts disable themselves",
        3000,
        "function S:onUpdate() shared.count += 1 self.enabled = false end",
        "task.wait() assert(shared.count == N)",
    ),
    crowd(
        "Each script deactivates a later one",
        3000,
        "function S:onUpdate()
             shared.count += 1
             if shared.count <= N / 2 then self.entity.parent:getChild(N + 1 - shared.count):setActive(false) end
         end",
        "assert(shared.count == 0) task.wait() assert(shared.count == N)",
    ),
    crowd(
        "A twentieth are disabled and enabled again",
        3000,
        COUNTS_UPDATES,
        "task.wait() shared.count = 0
         local children = E.children
         for round = 1, 20 do
             for i = 20, N, 20 do children[i]:setActive(round % 2 == 0) end
             task.wait()
         end
         assert(shared.count == 20 * N - N / 2)",
    ),
    crowd(
        "All scripts destroy themselves",
        3000,
        "function S:onUpdate() self.entity:destroy() end function S:onDestroy() shared.count += 1 end",
        "task.wait() assert(shared.count == N and #E.children == 0)",
    ),
    crowd(
        "All call setSiblingIndex(1)",
        3000,
        "function S:onStart() self.entity:setSiblingIndex(1) end",
        "task.wait() for i, child in E.children do assert(child.name == `E{N + 1 - i}`) end",
    ),
    crowd(
        "All move to the middle, then to the end",
        3000,
        "function S:onStart() self.entity:setSiblingIndex(N // 2) self.entity:setSiblingIndex(N) shared.count += 1 end",
        "task.wait() assert(shared.count == N) for i, child in E.children do assert(child.name == `E{i}`) end",
    ),
];
