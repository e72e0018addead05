//! The callback for a joint that breaks.

use crate::base::Callback;
use crate::engine::Engine;
use crate::engine::lifecycle::CallDetail;
use crate::engine::luau::Handle;
use crate::systems::physics::JointBreak;
use crate::trace::Event;

pub fn deliver(engine: &Engine, broken: &[JointBreak]) {
    for &JointBreak { joint, connected, point, force, break_force } in broken {
        let entity = engine.world()[joint].entity;
        let arguments = &[Event::Load { force, break_force }, Event::Point(point)];
        let detail = CallDetail { other: connected, arguments };
        engine.call_entity(entity, Callback::JointBreak, detail, (Handle::Component(joint), force));
    }
}
