//! The callbacks around each camera's drawing.

use crate::base::Callback;
use crate::engine::Engine;
use crate::engine::lifecycle::CallDetail;
use crate::engine::luau::Handle;

pub fn deliver(engine: &Engine) {
    let cameras = engine.world().cameras();
    for camera in cameras {
        // An earlier camera's callbacks may have disabled this one.
        if !engine.world().is_in_effect(camera) {
            continue;
        }
        let entity = engine.world()[camera].entity;
        let handle = Handle::Component(camera);
        let detail = CallDetail { other: Some(entity), arguments: &[] };
        engine.run_pass(Callback::BeforeCameraRender, Some(entity), handle);
        engine.call_entity(entity, Callback::BeginRender, detail, handle);
        engine.call_entity(entity, Callback::EndRender, detail, handle);
        engine.run_pass(Callback::AfterCameraRender, Some(entity), handle);
    }
}
