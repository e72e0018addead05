//! Joints between bodies: making them, and keeping them as their components say.

mod breaking;
mod loads;
mod motors;
mod rows;

pub use breaking::JointBreak;

use super::Physics;
use super::faults::{joint_fault, no_body};
use crate::base::Problem;
use crate::components::{ComponentType, Joint, JointKind, Motor};
use crate::schema::EntityRef;
use crate::world::{ComponentKey, EntityKey, Part, World};
use glam::{Affine3A, Mat3, Quat, Vec3};
use indexmap::IndexMap;
use rapier3d::prelude::{ColliderHandle, GenericJoint, ImpulseJointHandle, Pose, RigidBodyHandle};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// How far, in metres and in radians, bodies may have strayed from a joint that takes up its old rest pose again.
const STRAY: f32 = 0.05;

#[derive(Default)]
pub(super) struct Joints {
    /// Each Joint that has been in effect, and still exists. It is `None` until it has had two ends.
    all: IndexMap<ComponentKey, Option<BuiltJoint>, FxBuildHasher>,
    /// Entities whose components have changed since the joints were last looked at.
    changed: Vec<EntityKey>,
    have_bodies_changed: bool,
    /// Each awake body's velocity and spin before this step. They are kept only while a joint can break.
    velocities: FxHashMap<RigidBodyHandle, [Vec3; 2]>,
    broken: Vec<JointBreak>,
}

/// One end of a joint.
#[derive(Clone, Copy, PartialEq)]
struct End {
    body: RigidBodyHandle,
    /// The body's entity, or `None` for the world.
    entity: Option<EntityKey>,
}

impl End {
    fn pose(&self, world: &World) -> Pose {
        self.entity.map_or(Pose::IDENTITY, |key| pose_of(world, key))
    }
}

fn pose_of(world: &World, key: EntityKey) -> Pose {
    Pose::from_parts(world.world_position(key), world.world_rotation(key))
}

/// An entity without a body that takes the world's end of a joint with it when it moves.
struct Mount {
    entity: EntityKey,
    /// The entity's matrix and stretch when it was last looked at.
    matrix: Affine3A,
    stretch: Mat3,
    /// The joint's frame within the entity's pose.
    frame: Pose,
}

struct BuiltJoint {
    fields: Joint,
    /// The connected end, then the joint's own.
    ends: [End; 2],
    /// The anchor and the axis, which is X, within each end. The two coincide in the rest pose.
    frames: [Pose; 2],
    mount: Option<Mount>,
    /// `None` while the joint or one of its bodies is out of play.
    handle: Option<ImpulseJointHandle>,
    /// The force in newtons that the joint bore in the last step, if it can break.
    force: f32,
    /// The angle in radians or the position in metres that the motor should have reached.
    planned: Option<f32>,
}

impl BuiltJoint {
    /// Each end's frame in the world.
    fn world_frames(&self, world: &World) -> [Pose; 2] {
        [0, 1].map(|end| self.ends[end].pose(world) * self.frames[end])
    }

    /// Whether the bodies stand as this hinge or slider lets them.
    fn is_satisfied(&self, world: &World) -> bool {
        let [rest, own] = self.world_frames(world);
        let Pose { translation, rotation, .. } = rest.inv_mul(&own);
        let (offset, turn) = match self.fields.kind {
            JointKind::Hinge { .. } => (translation, rotation.xyz().with_x(0.0)),
            JointKind::Slider { .. } => (translation.with_x(0.0), rotation.xyz()),
            _ => return false,
        };
        let is_within = |[min, max]: [f32; 2]| (min - STRAY..=max + STRAY).contains(&self.coordinate(world));
        offset.length() < STRAY && turn.length() * 2.0 < STRAY && self.fields.range().is_none_or(is_within)
    }
}

impl Joint {
    /// The joint's anchor in the world, and the rotation that turns X to its axis.
    pub fn frame(&self, world: &World, entity: EntityKey) -> (Vec3, Quat) {
        let anchor = world.matrix(entity).transform_point3(self.anchor);
        let turn = world.world_rotation(entity);
        let (JointKind::Hinge { axis } | JointKind::Slider { axis }) = self.kind else { return (anchor, turn) };
        let stretch = world.world_stretch(entity);
        // A mirrored door opens the other way.
        let is_reversed = matches!(self.kind, JointKind::Hinge { .. }) && stretch.determinant() < 0.0;
        let axis = (stretch * axis.normalize_or(Vec3::Y)).normalize_or(Vec3::Y);
        (anchor, turn * Quat::from_rotation_arc(Vec3::X, if is_reversed { -axis } else { axis }))
    }

    /// Whether the two differ only in what can change without a new rest pose.
    fn is_attached_like(&self, other: &Self) -> bool {
        let are_springs = matches!((self.kind, other.kind), (JointKind::Spring { .. }, JointKind::Spring { .. }));
        (are_springs || self.kind == other.kind) && self.anchor == other.anchor && self.connected == other.connected
    }

    /// Whether the joint keeps its two bodies from colliding with each other.
    pub fn turns_off_contacts(&self) -> bool {
        !self.collide_connected && !matches!(self.kind, JointKind::Spring { .. })
    }
}

/// How a joint stands, for the editor to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointPose {
    pub joint: ComponentKey,
    /// Where the connected end holds the anchor in the world.
    pub rest_anchor: Vec3,
    /// What [`Joint::frame`]'s rotation would be in the rest pose.
    pub rest_rotation: Quat,
}

impl Joints {
    pub fn note_changes(&mut self, changed: &[EntityKey], have_bodies_changed: bool) {
        self.changed.extend(changed);
        self.have_bodies_changed |= have_bodies_changed;
    }

    /// The joints that hold two ends.
    fn holding(&self) -> impl Iterator<Item = (ComponentKey, &BuiltJoint, ImpulseJointHandle)> {
        self.all.iter().filter_map(|(&key, built)| Some((key, built.as_ref()?, built.as_ref()?.handle?)))
    }

    /// A joint that holds two ends, both of which can still be read.
    fn get(&self, world: &World, key: ComponentKey) -> Option<&BuiltJoint> {
        let built = self.all.get(&key)?.as_ref()?;
        let exists = |end: &End| end.entity.is_none_or(|key| world.get(key).is_some());
        (built.handle.is_some() && built.ends.iter().all(exists)).then_some(built)
    }
}

impl Physics {
    /// Makes the joints match their components, after [`Self::sync`], and returns their problems.
    pub fn sync_joints(&mut self, world: &World) -> Vec<Problem> {
        let changed = std::mem::take(&mut self.joints.changed);
        let mut keys: Vec<ComponentKey> =
            changed.iter().flat_map(|&key| world.in_effect::<Joint>(key)).map(|(key, _)| key).collect();
        if std::mem::take(&mut self.joints.have_bodies_changed) {
            keys.extend(self.joints.all.keys());
        } else if !changed.is_empty() {
            keys.extend(self.joints.all.keys().filter(|&&key| !world.is_in_effect(key)));
        }
        keys.sort_unstable();
        keys.dedup();
        for key in keys {
            self.refresh_joint(world, key);
        }
        std::mem::take(&mut self.problems)
    }

    fn refresh_joint(&mut self, world: &World, key: ComponentKey) {
        let fields = if world.is_in_effect(key) { Joint::of(&world[key].data) } else { None };
        let ends = match fields {
            Some(fields) => self.ends_to_join(world, key, fields),
            None => None,
        };
        let mut built = self.joints.all.get_mut(&key).and_then(Option::take);
        if let Some(old) = &mut built
            && let Some(handle) = old.handle
            && (ends != Some(old.ends) || !fields.is_some_and(|it| it.is_attached_like(&old.fields)))
        {
            self.sim.remove_impulse_joint(handle);
            old.handle = None;
        }
        if let (Some(fields), Some(ends)) = (fields, ends) {
            if built.as_ref().is_none_or(|old| old.fields != *fields)
                && let Some(error) = joint_fault(fields)
            {
                self.problems.push(world.problem_at(key, Part::Whole, error.code(), error).into_warning());
            }
            built = Some(self.join(world, key, fields, ends, built));
        }
        if world.is_component_destroyed(key) {
            self.joints.all.swap_remove(&key);
        } else {
            self.joints.all.insert(key, built);
        }
    }

    /// The end that a joint connects to, and its own, unless either is out of play or they are the same.
    fn ends_to_join(&mut self, world: &World, key: ComponentKey, fields: &Joint) -> Option<[End; 2]> {
        let end_of = |entity| {
            world.lineage(entity).find_map(|key| Some(End { body: self.bodies.get(&key)?.handle, entity: Some(key) }))
        };
        let Some(own) = end_of(world[key].entity) else {
            if let Some(error) = no_body(world, key) {
                self.problems.push(world.problem_at(key, Part::Whole, error.code(), error).into_warning());
            }
            return None;
        };
        let ground = End { body: self.ground, entity: None };
        let other = match fields.connected {
            Some(EntityRef::Live(other)) if world.get(other).is_some_and(|it| it.in_play()) => {
                end_of(other).unwrap_or(ground)
            }
            Some(EntityRef::Live(_)) => return None,
            _ => ground,
        };
        if own == other { None } else { Some([other, own]) }
    }

    /// Brings a joint up to date, or makes it in the poses that its bodies have.
    fn join(
        &mut self,
        world: &World,
        key: ComponentKey,
        fields: &Joint,
        ends: [End; 2],
        old: Option<BuiltJoint>,
    ) -> BuiltJoint {
        let mut built = match old {
            Some(old) if old.handle.is_some() => old,
            _ => {
                let frames = frames_for(world, key, fields, ends);
                let mut built = BuiltJoint {
                    fields: fields.clone(),
                    ends,
                    frames,
                    mount: None,
                    handle: None,
                    force: 0.0,
                    planned: None,
                };
                // A door that was switched off while it stood open must not take that for its rest pose.
                if let Some(old) = old.filter(|old| old.fields.is_attached_like(fields)) {
                    let resumed = BuiltJoint { frames: old.frames, fields: fields.clone(), mount: None, ..built };
                    if resumed.is_satisfied(world) {
                        built = resumed;
                    }
                }
                built
            }
        };
        let has_changed = built.fields != *fields;
        if fields.turns_off_contacts() && (built.handle.is_none() || !built.fields.turns_off_contacts()) {
            self.drop_contacts(ends);
        }
        built.fields = fields.clone();
        let mount = self.mount_of(world, &built);
        if mount != built.mount.as_ref().map(|it| it.entity) {
            built.mount = mount.map(|entity| Mount::new(world, entity, built.frames[0]));
        }
        match built.handle {
            None => built.handle = Some(self.sim.insert_impulse_joint(ends[0].body, ends[1].body, built.constraint())),
            Some(handle) if has_changed => self.rewrite_joint(handle, built.constraint()),
            Some(_) => {}
        }
        built
    }

    fn rewrite_joint(&mut self, handle: ImpulseJointHandle, constraint: GenericJoint) {
        if let Some(joint) = self.sim.impulse_joints.get_mut(handle, true) {
            joint.data = constraint;
        }
    }

    /// rapier keeps a resting contact without asking whether a joint forbids it, until one of its colliders changes.
    fn drop_contacts(&mut self, [other, own]: [End; 2]) {
        let is_other = |handle| self.sim.colliders.get(handle).is_some_and(|it| it.parent() == Some(other.body));
        let touches_other = |&handle: &ColliderHandle| {
            self.sim.narrow_phase.contact_pairs_with(handle).any(|it| is_other(it.collider1) || is_other(it.collider2))
        };
        let touching: Vec<_> = self.sim.bodies[own.body].colliders().iter().copied().filter(touches_other).collect();
        for handle in touching {
            let collider = &mut self.sim.colliders[handle];
            collider.set_shape(collider.shared_shape().clone());
        }
    }

    /// What a joint to the world is mounted on: `connected`, or else its body's parent, unless physics moves that.
    fn mount_of(&self, world: &World, built: &BuiltJoint) -> Option<EntityKey> {
        if built.ends[0].entity.is_some() {
            return None;
        }
        if let Some(EntityRef::Live(connected)) = built.fields.connected {
            return Some(connected);
        }
        let parent = world.visible_parent(built.ends[1].entity?)?;
        let is_simulated = world.lineage(parent).any(|key| self.bodies.get(&key).is_some_and(|it| it.is_dynamic()));
        if is_simulated { None } else { Some(parent) }
    }

    /// Moves the world's end of each joint whose mount has moved.
    fn follow_mounts(&mut self, world: &World) {
        for index in 0..self.joints.all.len() {
            let Some((&key, Some(built))) = self.joints.all.get_index_mut(index) else { continue };
            let (Some(handle), Some(mount)) = (built.handle, &mut built.mount) else { continue };
            if world.get(mount.entity).is_none() || world.matrix(mount.entity) == mount.matrix {
                continue;
            }
            mount.matrix = world.matrix(mount.entity);
            if !mount.matrix.is_finite() {
                continue;
            }
            if super::shapes::is_same_stretch(mount.stretch, world.world_stretch(mount.entity)) {
                built.frames[0] = pose_of(world, mount.entity) * mount.frame;
            } else {
                built.frames = frames_for(world, key, &built.fields, built.ends);
                *mount = Mount::new(world, mount.entity, built.frames[0]);
            }
            let constraint = built.constraint();
            self.rewrite_joint(handle, constraint);
        }
    }

    /// Call this just before rapier's step, with the joints up to date.
    pub(super) fn begin_joint_step(&mut self, world: &World) {
        self.follow_mounts(world);
        self.drive_motors(world);
        self.note_velocities();
    }

    /// A joint that keeps the bodies of these two entities from colliding.
    pub fn joint_without_contacts(&self, a: EntityKey, b: EntityKey) -> Option<ComponentKey> {
        let is_between = |built: &BuiltJoint| {
            let entities = built.ends.map(|end| end.entity);
            built.fields.turns_off_contacts() && (entities == [Some(a), Some(b)] || entities == [Some(b), Some(a)])
        };
        self.joints.holding().find(|(_, built, _)| is_between(built)).map(|(key, ..)| key)
    }

    pub fn is_holding(&self, world: &World, key: ComponentKey) -> bool {
        self.joints.get(world, key).is_some()
    }

    /// The rest poses of the springs, and of the joints that have limits or a motor.
    pub fn joint_poses(&self, world: &World) -> impl Iterator<Item = JointPose> {
        self.joints.all.keys().filter_map(|&joint| {
            let has_marks = |it: &&BuiltJoint| {
                it.fields.range().is_some()
                    || it.fields.motor != Motor::Off
                    || matches!(it.fields.kind, JointKind::Spring { .. })
            };
            let [rest, _] = self.joints.get(world, joint).filter(has_marks)?.world_frames(world);
            Some(JointPose { joint, rest_anchor: rest.translation, rest_rotation: rest.rotation })
        })
    }
}

impl Mount {
    fn new(world: &World, entity: EntityKey, frame: Pose) -> Self {
        let frame = pose_of(world, entity).inv_mul(&frame);
        Self { entity, matrix: world.matrix(entity), stretch: world.world_stretch(entity), frame }
    }
}

/// The frames that make the bodies' present poses a joint's rest pose.
fn frames_for(world: &World, key: ComponentKey, fields: &Joint, ends: [End; 2]) -> [Pose; 2] {
    let (anchor, rotation) = fields.frame(world, world[key].entity);
    let far_anchor = match (fields.kind, &fields.connected) {
        (JointKind::Spring { .. }, &Some(EntityRef::Live(other))) => world.world_position(other),
        _ => anchor,
    };
    let within = |end: End, anchor| end.pose(world).inv_mul(&Pose::from_parts(anchor, rotation));
    [within(ends[0], far_anchor), within(ends[1], anchor)]
}
