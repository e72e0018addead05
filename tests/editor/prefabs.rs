//! Prefab edits among all the others, at random.

use super::document::{describe, random_edit};
use super::{open_workspace, path};
use crate::runtime::format::with_prefabs;
use crate::support::gltf::Gltf;
use cuelight::base::{FieldEdit, Selection};
use cuelight::documents::scene::{Destination, FieldRef, owner_of};
use cuelight::documents::{AnyDocument, Direction};
use cuelight::project::Catalog;
use cuelight::workspace::Workspace;
use cuelight_runtime::base::EntityKey;
use cuelight_runtime::components::Component;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::{EntityRef, Id, Value};
use cuelight_runtime::world::World;
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};

const ENTITIES: &str = r#"
    (id: "a", prefab: "turret.ron", added: [(target: ["arm", "sight"], children: [(id: "x")])]),
    (
        id: "b",
        components: [Model(source: "m.glb"), Script(source: "gun.luau", properties: {"aim": Entity(["a", "arm"])})],
        children: [(id: "c", prefab: "gun.ron")],
    )"#;

/// A component's values with paths in place of ids. The letters are sorted, so the order of properties does not count.
fn fingerprint(world: &World, component: &Component) -> String {
    let mut values = Value::Record(component.record().values());
    values.map_entities(&mut |reference| match reference {
        EntityRef::Address(id) => Some(EntityRef::Address(world.path(world.by_id(id)?).into())),
        EntityRef::Live(_) => None,
    });
    let mut letters: Vec<char> = values.to_string().chars().collect();
    letters.sort_unstable();
    letters.into_iter().collect()
}

/// The world without its ids, and in no order, since unpacking puts added children last.
fn appearance(work: &Workspace) -> Vec<String> {
    let world = work.scene().world();
    let describe = |key: EntityKey| {
        let components: BTreeSet<_> =
            world[key].components().iter().map(|&it| fingerprint(world, &world[it].data)).collect();
        format!("{} {:?} {components:?}", world.path(key), world.props(key)).replace("-0.0", "0.0")
    };
    let mut all: Vec<String> = world.all().map(describe).collect();
    all.sort();
    all
}

/// The scene's text, its world, and the text of every file.
type State = (String, Vec<String>, Vec<(String, String)>);

fn state(work: &Workspace) -> State {
    let files = &work.project().files;
    (work.scene().text(), describe(work.scene().world()), files.read_reloadable(files.list()))
}

/// Keeps `states` such that the one at each index is the state after that many steps.
fn note_state(states: &mut Vec<State>, work: &Workspace) {
    states.truncate(work.scene().history().done_count());
    states.push(state(work));
}

#[test]
fn making_unpacking_and_applying_change_nothing_that_is_seen_and_undo_to_the_same_bytes() {
    let mut labels = BTreeMap::<String, usize>::new();
    for seed in 0..25 {
        let folder = with_prefabs(ENTITIES).with("m.glb", Gltf::tile().glb());
        let mut work = open_workspace(&folder);
        let mut random = Rng::with_seed(seed);
        let catalog = Catalog::read(work.project());
        let mut states = vec![state(&work)];
        for turn in 0..30 {
            let ids: Vec<Id> = work.world().all().map(|key| work.world()[key].id.clone()).collect();
            let id = random.choice(ids).unwrap_or_default();
            let owner = Id::from(owner_of(&id));
            let before = appearance(&work);
            let action = random.u8(..10);
            work.select(Selection::of(&owner));
            match action {
                0 => work.actions().make_prefab(""),
                1 | 2 => work.edit(|scene| scene.unpack(&owner)),
                3 => work.edit(|scene| scene.place(&path("turret.ron"), &Destination::Under(Some(id)), Vec3::ONE)),
                4 => {
                    let position = FieldRef { entity: &owner, component: None, field: "position" };
                    work.edit(|scene| scene.revert("Revert", &[position]));
                }
                5 => {
                    let scale = Value::Vector(Vec3::splat(turn as f32 + 2.0));
                    work.set_fields("Set", vec![FieldEdit::new(&id, None, "scale", scale)]);
                    note_state(&mut states, &work);
                    work.actions().apply_override(FieldRef { entity: &id, component: None, field: "scale" });
                }
                _ => work.edit(|scene| random_edit(scene, &catalog, &mut random)),
            }
            if action <= 2 {
                assert_eq!(appearance(&work), before, "seed {seed}, turn {turn}");
            }
            work.documents_mut().scene_mut().end_gesture();
            note_state(&mut states, &work);
        }
        for step in work.scene().history().steps(Direction::Undo) {
            *labels.entry(step.info.label.clone()).or_default() += 1;
        }
        for steps in (0..states.len()).rev().chain(0..states.len()) {
            work.actions().go_to_step(steps);
            assert_eq!(state(&work), states[steps], "seed {seed}, step {steps}");
        }
    }
    for label in ["Make prefab", "Unpack prefab", "Apply to prefab", "Revert"] {
        assert!(labels[label] > 8, "{labels:?}");
    }
}
