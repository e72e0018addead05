//! A small skeleton, with clips whose poses are easy to work out.

use super::gltf::Gltf;
use cuelight_runtime::glam::Quat;
use serde_json::json;

const BONES: [(&str, [f32; 3], &[usize]); 8] = [
    ("Root", [0.0, 0.0, 0.0], &[1]),
    ("Hips", [0.0, 1.0, 0.0], &[2, 7]),
    ("Spine", [0.0, 0.5, 0.0], &[3, 4]),
    ("Head", [0.0, 0.5, 0.0], &[]),
    ("Arm", [0.25, 0.0, 0.0], &[5]),
    ("Forearm", [0.5, 0.0, 0.0], &[6]),
    ("Hand", [0.25, 0.0, 0.0], &[]),
    ("Leg", [0.0, -1.0, 0.0], &[]),
];

/// How a bone changes in the course of a clip, at a steady rate.
pub enum Change {
    /// From its place at rest plus the first, to that plus the second.
    Move([f32; 3], [f32; 3]),
    /// From no turn to this many degrees about the vertical.
    Turn(f32),
}

pub struct Rig {
    pub gltf: Gltf,
    size: f32,
}

impl Rig {
    /// The skeleton with no clips, `size` times as large, and with a prefix to each bone's name.
    pub fn bare(prefix: &str, size: f32) -> Self {
        let node = |(name, position, children): (&str, [f32; 3], &[usize])| {
            let mut node = json!({"name": format!("{prefix}{name}"), "translation": position.map(|it| it * size)});
            if !children.is_empty() {
                node["children"] = json!(children);
            }
            node
        };
        let json = json!({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": BONES.map(node)});
        Self { gltf: Gltf { json, data: vec![0; 4] }, size }
    }

    pub fn with(mut self, name: &str, seconds: f32, changes: &[(&str, Change)]) -> Self {
        let input = self.gltf.floats("SCALAR", &[0.0, seconds]);
        let mut channels = Vec::new();
        let mut samplers = Vec::new();
        for (bone, change) in changes {
            let node = BONES.iter().position(|it| it.0 == *bone).unwrap();
            let (path, output) = match change {
                Change::Move(from, to) => {
                    let place =
                        |shift: &[f32; 3]| [0, 1, 2].map(|axis| (BONES[node].1[axis] + shift[axis]) * self.size);
                    let values = [place(from), place(to)].concat();
                    ("translation", self.gltf.floats("VEC3", &values))
                }
                Change::Turn(degrees) => {
                    let values = [Quat::IDENTITY, Quat::from_rotation_y(degrees.to_radians())].map(|it| it.to_array());
                    ("rotation", self.gltf.floats("VEC4", &values.concat()))
                }
            };
            channels.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
            samplers.push(json!({"input": input, "output": output}));
        }
        self.gltf.add("animations", json!({"name": name, "channels": channels, "samplers": samplers}));
        self
    }

    /// In each clip the leg's Z goes from 0 to 1, which tells the share of the cycle, and its X tells the clip.
    pub fn figure() -> Vec<u8> {
        let leg = |x: f32| ("Leg", Change::Move([x, 0.0, 0.0], [x, 0.0, 1.0]));
        let root = |z: f32| ("Root", Change::Move([0.0; 3], [0.0, 0.0, z]));
        let hand = |from: f32, to: f32| ("Hand", Change::Move([0.0, from, 0.0], [0.0, to, 0.0]));
        Self::bare("", 1.0)
            .with("idle", 1.0, &[leg(0.0)])
            .with("walk", 1.0, &[leg(1.0), root(1.0)])
            .with("run", 0.5, &[leg(2.0), root(2.0), hand(1.0, 1.0)])
            .with("strafe", 1.0, &[leg(4.0)])
            .with("wave", 0.5, &[leg(9.0), hand(2.0, 4.0)])
            .with("spin", 1.0, &[("Root", Change::Turn(90.0)), root(1.0)])
            .gltf
            .glb()
    }
}
