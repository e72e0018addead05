//! FBX takes as clips. Their curves, layers and pivots are baked into straight keys.

use super::loading::{explain, limited};
use super::meshes::channels_of;
use super::{quaternion, vector};
use crate::project::formats::glb::Glb;
use cuelight_runtime::base::Result;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use ufbx::{AnimStack, BakedAnim, Scene};

/// Blender puts the object's name before the action's, and its glTF does not.
fn short_name(stack: &AnimStack) -> &str {
    stack.element.name.rsplit('|').next().unwrap_or_default()
}

#[derive(Default)]
struct Clip {
    length: f64,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl Clip {
    /// A take may be a stretch of longer curves, so it gets keys at its own ends and none outside them.
    fn times(&self, keys: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut times: Vec<f64> = keys.filter(|&it| it > 0.0 && it < self.length).chain([0.0, self.length]).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }

    fn add_track(&mut self, glb: &mut Glb, target: Value, times: &[f64], width: usize, values: &[f32]) -> Result {
        let input = glb.add_floats(1, &Vec::from_iter(times.iter().map(|&it| it as f32)))?;
        let output = glb.add_floats(width, values)?;
        self.channels.push(json!({"sampler": self.samplers.len(), "target": target}));
        self.samplers.push(json!({"input": input, "output": output}));
        Ok(())
    }

    fn add_transforms(&mut self, glb: &mut Glb, baked: &BakedAnim) -> Result {
        for node in &baked.nodes {
            let target = |path: &str| json!({"node": node.typed_id, "path": path});
            for (path, keys) in [("translation", &node.translation_keys), ("scale", &node.scale_keys)] {
                if !keys.is_empty() {
                    let times = self.times(keys.iter().map(|key| key.time));
                    let values = Vec::from_iter(times.iter().map(|&it| vector(ufbx::evaluate_baked_vec3(keys, it))));
                    self.add_track(glb, target(path), &times, 3, values.as_flattened())?;
                }
            }
            let keys = &node.rotation_keys;
            if !keys.is_empty() {
                let times = self.times(keys.iter().map(|key| key.time));
                let values = Vec::from_iter(times.iter().map(|&it| quaternion(ufbx::evaluate_baked_quat(keys, it))));
                self.add_track(glb, target("rotation"), &times, 4, values.as_flattened())?;
            }
        }
        Ok(())
    }

    /// glTF keys all the blend shapes of a mesh at once.
    fn add_weights(&mut self, glb: &mut Glb, scene: &Scene, baked: &BakedAnim) -> Result {
        let mut percents = FxHashMap::default();
        for element in &baked.elements {
            let prop = element.props.iter().find(|prop| prop.name == "DeformPercent" && !prop.keys.is_empty());
            percents.extend(prop.map(|prop| (element.element_id, &prop.keys)));
        }
        for node in &scene.nodes {
            let channels = node.mesh.iter().flat_map(|mesh| channels_of(mesh));
            let channels = Vec::from_iter(channels.map(|it| (it.weight, percents.get(&it.element.element_id))));
            let mut keys = channels.iter().filter_map(|(_, keys)| *keys).flat_map(|keys| keys.iter()).peekable();
            if keys.peek().is_none() {
                continue;
            }
            let times = self.times(keys.map(|key| key.time));
            glb.check_room(times.len() * channels.len() * 4)?;
            let mut values = Vec::new();
            for &time in &times {
                for (rest, keys) in &channels {
                    values.push(keys.map_or(*rest, |keys| ufbx::evaluate_baked_vec3(keys, time).x / 100.0) as f32);
                }
            }
            self.add_track(glb, json!({"node": node.element.typed_id, "path": "weights"}), &times, 1, &values)?;
        }
        Ok(())
    }
}

pub(super) fn add_all(glb: &mut Glb, scene: &Scene) -> Result {
    let mut uses = FxHashMap::<&str, usize>::default();
    for stack in &scene.anim_stacks {
        *uses.entry(short_name(stack)).or_default() += 1;
    }
    for stack in &scene.anim_stacks {
        let options = ufbx::BakeOpts {
            temp_allocator: limited(),
            result_allocator: limited(),
            trim_start_time: true,
            key_reduction_enabled: true,
            key_reduction_rotation: true,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| explain(&error))?;
        // Some exporters give a take no length.
        let length = if baked.playback_duration > 0.0 { baked.playback_duration } else { baked.key_time_max.max(0.0) };
        let mut clip = Clip { length, ..Clip::default() };
        clip.add_transforms(glb, &baked)?;
        clip.add_weights(glb, scene, &baked)?;
        if !clip.channels.is_empty() {
            let name = if uses[short_name(stack)] == 1 { short_name(stack) } else { &stack.element.name };
            glb.add("animations", json!({"name": name, "samplers": clip.samplers, "channels": clip.channels}));
        }
    }
    Ok(())
}
