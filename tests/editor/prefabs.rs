//! Prefab edits among all the others, at random.

use crate::editor::document::{describe, random_edit};
use crate::runtime::format::with_prefabs;
use cuelight::document::Destination;
use cuelight::home::Home;
use cuelight::workspace::Workspace;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::{EntityRef, Id, Value};
use fastrand::Rng;
use std::collections::BTreeMap;

/// The world without its ids, and in no order: unpacking puts added children last.
fn looks(work: &Workspace) -> Vec<String> {
    let world = work.document().world();
    let one = |key| {
        let components = world[key as cuelight_runtime::world::EntityKey].components().iter().map(|&it| {
            let mut values = Value::Record(world[it].data.record().values());
            values.map_entities(&mut |it| {
                if let EntityRef::Address(id) = it {
                    Some(EntityRef::Address(world.path(world.by_id(id)?).into()))
                } else {
                    None
                }
            });
            let mut letters: Vec<char> = values.to_string().chars().collect();
            letters.sort_unstable();
            letters.into_iter().collect::<String>()
        });
        format!(
            "{} {:?} {:?}",
            world.path(key),
            world.props(key),
            components.collect::<std::collections::BTreeSet<_>>()
        )
        .replace("-0.0", "0.0")
    };
    let mut all: Vec<String> = world.all().map(one).collect();
    all.sort();
    all
}

fn state(work: &Workspace) -> (String, Vec<String>, BTreeMap<String, String>) {
    let files = &work.project.files;
    (work.document().text(), describe(work.document().world()), files.read_changed(files.list()).into_iter().collect())
}

#[test]
fn making_unpacking_and_applying_change_nothing_that_is_seen_and_undo_to_the_same_bytes() {
    let mut labels = BTreeMap::<String, usize>::new();
    for seed in 0..25 {
        let folder = with_prefabs(
            r#"(id: "a", prefab: "turret.ron", added: [(target: ["arm", "sight"], children: [(id: "x")])]),
            (id: "b", components: [Model(source: "m.glb"), Script(source: "gun.luau", properties: {"aim": Entity(["a", "arm"])})], children: [(id: "c", prefab: "gun.ron")])"#,
        ).with("m.glb", crate::support::gltf::Gltf::tile().glb());
        let (mut work, mut random) = (
            Workspace::open(&folder.root(), &Home(folder.beside("home")), std::sync::Arc::new(|| ())).unwrap(),
            Rng::with_seed(seed),
        );
        let (catalog, mut states) = (cuelight::catalog::Catalog::read(&work.project), vec![state(&work)]);
        for turn in 0..30 {
            let ids: Vec<Id> =
                work.document().world().all().map(|key| work.document().world()[key].id.clone()).collect();
            let (id, before, action) = (random.choice(ids).unwrap_or_default(), looks(&work), random.u8(..10));
            let owner = Id::from(id.split('/').next().unwrap());
            work.select([owner.clone()].into_iter().collect());
            match action {
                0 => work.make_prefab(""),
                1 | 2 => work.edit(|document| document.unpack(&owner)),
                3 => work.edit(|document| document.place("turret.ron", &Destination::Under(Some(id)), Vec3::ONE)),
                4 => work.edit(|document| document.revert("Revert", &[(&owner, None, "position")])),
                5 => {
                    work.set_fields(
                        "Set",
                        vec![cuelight::field_edit::FieldEdit::new(
                            &id,
                            None,
                            "scale",
                            Value::Vector(Vec3::splat(turn as f32 + 2.0)),
                        )],
                    );
                    states.truncate(work.document().history.done.len());
                    states.push(state(&work));
                    work.apply_override((&id, None, "scale"));
                }
                _ => work.edit(|document| random_edit(document, &catalog, &mut random)),
            }
            assert!(
                action > 2 || looks(&work) == before,
                "seed {seed}, turn {turn}:\n{:#?}",
                looks(&work).iter().zip(&before).find(|it| it.0 != it.1)
            );
            work.document_mut().end_gesture();
            states.truncate(work.document().history.done.len());
            states.push(state(&work));
        }
        work.document().history.done.iter().for_each(|step| *labels.entry(step.label.clone()).or_default() += 1);
        for steps in (0..states.len()).rev().chain(0..states.len()) {
            work.travel(steps);
            assert_eq!(state(&work), states[steps], "seed {seed}, step {steps}");
        }
    }
    assert!(
        ["Make prefab", "Unpack prefab", "Apply to prefab", "Revert"].iter().all(|it| labels[*it] > 8),
        "{labels:?}"
    );
}
