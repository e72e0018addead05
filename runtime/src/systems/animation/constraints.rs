//! LookAt and Reach, which turn bones on top of the pose that clips have given them.

use crate::assets::Assets;
use crate::base::math::blend_rotations;
use crate::base::{Result, refuse, suggest};
use crate::components::{ComponentType, EndRotation, LookAt, ModelPart, Reach};
use crate::schema::EntityRef;
use crate::systems::{Requests, System, Tick};
use crate::world::{ComponentKey, EntityKey, Part, World};
use glam::{Affine3A, Quat, Vec3};
use slotmap::SecondaryMap;

#[derive(Default)]
pub struct Constraints {
    /// Every turn of the previous frame, in order. They are taken back first, since no clip may have reset the bones.
    turns: Vec<Turn>,
    /// How far each LookAt has turned, as an axis in the world that is as long as the angle.
    gazes: SecondaryMap<ComponentKey, Vec3>,
}

struct Turn {
    owner: EntityKey,
    bone: EntityKey,
    before: Quat,
    after: Quat,
}

/// The bone of a name under an entity, and then the bones above it, `length` in all.
pub fn chain_of(world: &World, owner: EntityKey, name: &str, length: usize) -> Result<Vec<EntityKey>> {
    if name.is_empty() {
        refuse!(UnknownBone: "no bone is chosen; choose one");
    }
    let Some(bone) = world.find_by_name(owner, name) else {
        let remedy = suggest(name, world.subtree(owner).skip(1).map(|key| &*world[key].name));
        refuse!(UnknownBone: "there is no bone `{name}` under `{}`; {remedy}", world[owner].name);
    };
    let chain: Vec<_> = world.lineage(bone).take_while(|&key| key != owner).take(length).collect();
    if chain.len() < length {
        refuse!(UnknownBone:
            "this needs {} bones above `{name}`, and there are {}; choose one further out", length - 1, chain.len() - 1
        );
    }
    Ok(chain)
}

fn living(world: &World, reference: &Option<EntityRef>) -> Option<EntityKey> {
    let key = match reference.as_ref()? {
        EntityRef::Live(key) => *key,
        EntityRef::Address(address) => world.by_id(address)?,
    };
    (!world.is_destroyed(key)).then_some(key)
}

/// From the world to the space that a bone's rotation is in. Working there keeps mirrors and scales out of the sums.
fn to_parent(world: &World, bone: EntityKey) -> Affine3A {
    world.parent(bone).map_or(Affine3A::IDENTITY, |parent| world.matrix(parent).inverse())
}

fn arc(from: Vec3, to: Vec3) -> Option<Quat> {
    Some(Quat::from_rotation_arc(from.try_normalize()?, to.try_normalize()?))
}

impl System for Constraints {
    fn is_idle(&self, world: &World) -> bool {
        self.turns.is_empty() && !world.has_any::<LookAt>() && !world.has_any::<Reach>()
    }

    fn advance(&mut self, world: &mut World, assets: &Assets, tick: &Tick, requests: &mut Requests) {
        self.turns.retain(|turn| !world.is_destroyed(turn.bone) && !world.is_destroyed(turn.owner));
        let over: Vec<Turn> = self.turns.extract_if(.., |turn| !tick.is_paused_for(world, turn.owner)).collect();
        for turn in over.iter().rev() {
            if world.transform(turn.bone).rotation() == turn.after {
                world.set_rotation(turn.bone, turn.before);
            }
        }
        self.gazes.retain(|key, _| world.is_in_effect(key));
        // A look may turn the spine, and the arms with it, so limbs come last.
        for key in [world.keys_of::<LookAt>(), world.keys_of::<Reach>()].concat() {
            if tick.is_paused_for(world, world[key].entity) {
                continue;
            }
            let solved = match (LookAt::of(&world[key].data).cloned(), Reach::of(&world[key].data).cloned()) {
                (Some(look), _) if !look.bone.is_empty() => self.look(world, assets, key, &look, tick.delta),
                (_, Some(reach)) if !reach.bone.is_empty() => self.reach(world, key, &reach),
                _ => Ok(()),
            };
            requests.warnings.extend(solved.err().map(|error| (key, Part::Field("bone"), error)));
        }
    }
}

impl Constraints {
    fn set(&mut self, world: &mut World, owner: EntityKey, bone: EntityKey, rotation: Quat) {
        let after = rotation.normalize();
        if after.is_finite() {
            self.turns.push(Turn { owner, bone, before: world.transform(bone).rotation(), after });
            world.set_rotation(bone, after);
        }
    }

    /// Turns a bone by a rotation in its parent's space.
    fn turn(&mut self, world: &mut World, owner: EntityKey, bone: EntityKey, turn: Quat) {
        self.set(world, owner, bone, turn * world.transform(bone).rotation());
    }

    fn look(&mut self, world: &mut World, assets: &Assets, key: ComponentKey, look: &LookAt, delta: f64) -> Result {
        let owner = world[key].entity;
        let chain = chain_of(world, owner, &look.bone, look.chain as usize)?;
        let head = chain[0];
        let at_rest = world.components_of::<ModelPart>(head).find_map(|(_, part)| {
            let model = assets.model(&part.source);
            Some(model.matrix_at_rest(model.index_of(&part.node)?))
        });
        let face = at_rest.map_or(look.forward, |matrix| matrix.inverse().transform_vector3(look.forward));
        let facing = |world: &World| world.matrix(head).transform_vector3(face);

        let point = living(world, &look.target).map(|target| world.matrix(target).transform_point3(look.offset));
        let whole = point.and_then(|point| arc(facing(world), point - world.world_position(head)));
        let limit = (look.max_angle as f32).to_radians();
        let wanted =
            whole.map_or(Vec3::ZERO, |turn| turn.to_scaled_axis().clamp_length_max(limit) * look.weight as f32);
        let kept = if look.smoothing > 0.0 { libm::exp(-delta / look.smoothing) as f32 } else { 0.0 };
        let gaze = wanted.lerp(self.gazes.get(key).copied().unwrap_or_default(), kept);
        self.gazes.insert(key, gaze);
        if gaze.length() < 1e-5 {
            return Ok(());
        }
        let goal = Quat::from_scaled_axis(gaze) * facing(world);
        for (bones_below, &bone) in chain.iter().enumerate().rev() {
            let space = to_parent(world, bone);
            if let Some(rest) = arc(space.transform_vector3(facing(world)), space.transform_vector3(goal)) {
                self.turn(world, owner, bone, Quat::from_scaled_axis(rest.to_scaled_axis() / (bones_below + 1) as f32));
            }
        }
        Ok(())
    }

    fn reach(&mut self, world: &mut World, key: ComponentKey, reach: &Reach) -> Result {
        let owner = world[key].entity;
        let [end, lower, upper] = chain_of(world, owner, &reach.bone, 3)?[..] else { return Ok(()) };
        let Some(target) = living(world, &reach.target).filter(|_| reach.weight > 0.0) else { return Ok(()) };
        let weight = reach.weight as f32;
        let posed_rotation = world.world_rotation(end);
        let space = to_parent(world, upper);
        let shoulder = space.transform_point3(world.world_position(upper));
        let from_shoulder = |key| space.transform_point3(world.world_position(key)) - shoulder;
        let limb = Limb { elbow: from_shoulder(lower), hand: from_shoulder(end) };
        let goal = limb.hand.lerp(from_shoulder(target), weight);
        let pole = living(world, &reach.pole).map(from_shoulder);
        let Some(turn) = limb.upper_turn(goal, pole, weight) else { return Ok(()) };
        self.turn(world, owner, upper, turn);

        let goal = space.inverse().transform_point3(shoulder + goal);
        let space = to_parent(world, lower);
        let from_elbow = |point: Vec3| space.transform_vector3(point - world.world_position(lower));
        if let Some(turn) = arc(from_elbow(world.world_position(end)), from_elbow(goal)) {
            self.turn(world, owner, lower, turn);
        }
        let rotation = match reach.end_rotation {
            EndRotation::Follow => return Ok(()),
            EndRotation::Keep => posed_rotation,
            EndRotation::Target => blend_rotations(posed_rotation, world.world_rotation(target), weight),
        };
        self.set(world, owner, end, world.rotation_under(lower, rotation));
        Ok(())
    }
}

/// Two bones, by where they end as seen from the shoulder.
struct Limb {
    elbow: Vec3,
    hand: Vec3,
}

impl Limb {
    /// The turn of the upper bone that puts the elbow a forearm's length from the goal, or as near as it can.
    fn upper_turn(&self, goal: Vec3, pole: Option<Vec3>, weight: f32) -> Option<Quat> {
        let way = goal.try_normalize()?;
        let upper = self.elbow.length();
        let lower = self.hand.distance(self.elbow);
        // The limb swings as a whole first, so that the elbow stays a hinge.
        let mut turn = arc(self.hand, way).unwrap_or_default();
        let sideways = |point: Vec3| Some(point.reject_from_normalized(way)).filter(|it| it.length() > upper * 1e-4);
        let wanted = pole.and_then(sideways);
        let mut bend = sideways(turn * self.elbow).or(wanted).unwrap_or(way.any_orthonormal_vector()).normalize();
        if let Some(wanted) = wanted {
            let twist =
                Quat::from_axis_angle(way, libm::atan2f(bend.cross(wanted).dot(way), bend.dot(wanted)) * weight);
            bend = twist * bend;
            turn = twist * turn;
        }
        let distance = goal.length().min(upper + lower).max((upper - lower).abs()).max(f32::MIN_POSITIVE);
        let along = (upper * upper - lower * lower + distance * distance) / (2.0 * distance);
        let elbow = way * along + bend * (upper * upper - along * along).max(0.0).sqrt();
        Some(arc(turn * self.elbow, elbow)? * turn)
    }
}
