//! Merging two branches' versions of a scene.

use super::document::random_edit;
use super::open_scene;
use crate::runtime::format::with_prefabs;
use crate::support::gltf::Gltf;
use crate::support::{MAIN, assert_has, scene};
use cuelight::documents::scene::{MergedScene, merge_scenes};
use cuelight::project::Catalog;
use cuelight_runtime::base::Source;
use cuelight_runtime::scene::{ComponentDef, EntityDef, SceneDef, read_scene, write_scene};
use cuelight_runtime::schema::Value;
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};

#[track_caller]
fn read(text: &str) -> SceneDef {
    read_scene(Source::new("scene.ron", text)).unwrap_or_else(|problem| panic!("{problem}\n{text}"))
}

fn merge(base: &str, ours: &str, theirs: &str) -> MergedScene {
    merge_scenes(read(base), read(ours), read(theirs)).unwrap()
}

/// The text with one side of each conflict, as a user would leave it.
fn resolved(text: &str, mut takes_ours: impl FnMut() -> bool) -> String {
    let mut kept = String::new();
    let mut is_skipping = false;
    for line in text.split_inclusive('\n') {
        match line.get(..7) {
            Some("<<<<<<<") => is_skipping = !takes_ours(),
            Some("=======") => is_skipping = !is_skipping,
            Some(">>>>>>>") => is_skipping = false,
            _ if is_skipping => {}
            _ => kept += line,
        }
    }
    kept
}

fn canonical(entities: &str) -> String {
    write_scene(&read(&scene(entities)))
}

#[track_caller]
fn assert_merges([base, ours, theirs]: [&str; 3], wanted: &str) {
    let merged = merge(&scene(base), &scene(ours), &scene(theirs));
    assert_eq!(merged.text, canonical(wanted));
    assert!(merged.conflicts.is_empty());
}

/// The merge has one conflict, whose sentence has these parts. Gives the scene with each side of it taken.
#[track_caller]
fn conflict([base, ours, theirs]: [&str; 3], parts: &[&str]) -> [String; 2] {
    let merged = merge(&scene(base), &scene(ours), &scene(theirs));
    let [(line, sentence)] = &merged.conflicts[..] else { panic!("{:?}", merged.conflicts) };
    for part in parts {
        assert_has(sentence, part);
    }
    assert!(merged.text.lines().nth(*line as usize - 1).unwrap().starts_with("<<<<<<< "));
    [true, false].map(|takes_ours| {
        let mut taken = read(&resolved(&merged.text, || takes_ours));
        taken.for_each_entity(&mut |entity| entity.comments.clear());
        write_scene(&taken)
    })
}

#[test]
fn edits_follow_an_entity_through_moves_and_reorders() {
    assert_merges(
        [
            r#"(id: "a"), (id: "b", components: [Mesh(id: "m"), Light(id: "l")]), (id: "c"), (id: "d")"#,
            r#"(id: "d"), (id: "a", children: [(id: "b", components: [Light(id: "l"), Mesh(id: "m")])]), (id: "c"), (id: "x")"#,
            r#"(id: "a"), (id: "b", name: "B", components: [Mesh(id: "m", shape: Sphere), Light(id: "l")]), (id: "c"), (id: "y"), (id: "d")"#,
        ],
        r#"(id: "d"), (id: "a", children: [(id: "b", name: "B", components: [Light(id: "l"), Mesh(id: "m", shape: Sphere)])]),
           (id: "c"), (id: "x"), (id: "y")"#,
    );
}

#[test]
fn the_parts_of_one_field_merge() {
    let entity = |groups: &str, lock: &str, properties: &str| {
        format!(
            r#"(id: "a", groups: [{groups}], components: [RigidBody(id: "r", lock_rotation: ({lock})),
                Script(id: "s", source: "s.luau", properties: {{{properties}}}), Future(id: "f", size: 1)])"#
        )
    };
    assert_merges(
        [
            &entity(r#""old""#, "", r#""stops": [1, 2], "gone": 1"#),
            &entity(r#""old", "ours""#, "x: true", r#""stops": [1, 2, 3], "speed": 2"#),
            &entity(r#""theirs""#, "z: true", r#""stops": [1, 2, 4], "gone": 1, "word": "hi""#),
        ],
        &entity(r#""ours", "theirs""#, "x: true, z: true", r#""stops": [1, 2, 3, 4], "speed": 2, "word": "hi""#),
    );
}

#[test]
fn an_instance_merges_its_overrides_additions_and_removals() {
    let ours = r#"(target: ["p"], component: "c", field: "range", value: 2.0)"#;
    let theirs = r#"(target: ["p"], field: "name", value: "Tip")"#;
    let instance = |overrides: &str, children: &str, removed: &str| {
        format!(
            r#"(id: "a", prefab: "p.ron", overrides: [{overrides}], added: [(target: ["p"], children: [{children}])], removed: [{removed}])"#
        )
    };
    assert_merges(
        [
            r#"(id: "a", prefab: "p.ron")"#,
            &instance(ours, r#"(id: "x")"#, ""),
            &instance(theirs, r#"(id: "y")"#, r#"(target: ["q"])"#),
        ],
        &instance(&format!("{ours}, {theirs}"), r#"(id: "x"), (id: "y")"#, r#"(target: ["q"])"#),
    );
}

#[test]
fn a_field_that_both_have_changed_gets_markers_of_its_own() {
    let lamp = |name: &str, light: &str| {
        format!(
            r#"(id: "r", name: "Room", children: [(id: "a", name: "Lamp", groups: [{name}], components: [Light(id: "l", {light})])])"#
        )
    };
    let [ours, theirs] = conflict(
        [&lamp("", "range: 3"), &lamp(r#""lit""#, "range: 4"), &lamp("", "intensity: 2")],
        &["`Room/Lamp`", "`Light.range` is 4.0 in ours, and 10.0 in theirs"],
    );
    assert_eq!(ours, canonical(&lamp(r#""lit""#, "range: 4, intensity: 2")));
    assert_eq!(theirs, canonical(&lamp(r#""lit""#, "intensity: 2")));

    let script =
        |properties: &str| format!(r#"(id: "a", components: [Script(id: "s", properties: {{{properties}}})])"#);
    let taken = conflict(
        [&script(r#""speed": 1"#), &script(r#""lives": 3"#), &script(r#""speed": 2"#)],
        &["`Script.properties.speed` is not set in ours, and 2 in theirs"],
    );
    assert_eq!(taken, [r#""lives": 3"#, r#""lives": 3, "speed": 2"#].map(|it| canonical(&script(it))));
}

#[test]
fn what_one_deletes_and_the_other_works_on_is_kept_whole() {
    let room = |lamp: &str, more: &str, eye: &str| {
        format!(
            r#"(id: "r", name: "Room", children: [(id: "a", name: "Lamp", {lamp}), (id: "b"), {more}]),
               (id: "e", name: "Eye", components: [Joint(id: "j", {eye})])"#
        )
    };
    let base = room("", "", "");
    let deleted = r#"(id: "e", name: "Eye", components: [Joint(id: "j")])"#;
    for (worked, deed) in [
        (room("position: (1, 2, 3)", "", ""), "changed `position` of `Lamp`"),
        (room("", r#"(id: "n", name: "New")"#, ""), "put `New` under it"),
        (room("", "", r#"connected: Entity(["b"])"#), "made `Eye` refer to it"),
    ] {
        let kept = [(); 2].map(|()| canonical(&worked));
        assert_eq!(
            conflict([&base, deleted, &worked], &[&format!("`Room`: ours deleted it, and theirs {deed}")]),
            kept
        );
        assert_eq!(conflict([&base, &worked, deleted], &[&format!("ours {deed}, and theirs deleted it")]), kept);
    }
    assert_merges(
        [&base, deleted, &room("", "", "break_force: 2")],
        &deleted.replace(r#""j""#, r#""j", break_force: 2"#),
    );

    let lit = |light: &str| format!(r#"(id: "a", components: [{light}])"#);
    let changed = lit(r#"Light(id: "l", range: 2)"#);
    let [taken, _] = conflict([&lit(r#"Light(id: "l")"#), &lit(""), &changed], &["removed its Light", "`Light.range`"]);
    assert_eq!(taken, canonical(&changed));
}

#[test]
fn moves_that_cannot_both_be_made_are_conflicts() {
    let base = r#"(id: "a", name: "A"), (id: "b", name: "B"), (id: "c", name: "C")"#;
    let a_in_b = r#"(id: "b", name: "B", children: [(id: "a", name: "A")]), (id: "c", name: "C")"#;
    let a_in_c = r#"(id: "b", name: "B"), (id: "c", name: "C", children: [(id: "a", name: "A")])"#;
    let b_in_a = r#"(id: "a", name: "A", children: [(id: "b", name: "B")]), (id: "c", name: "C")"#;
    assert_eq!(conflict([base, a_in_b, a_in_c], &["`B/A`", "parent as `B`", "parent as `C`"])[1], canonical(a_in_b));
    assert_eq!(
        conflict([base, a_in_b, b_in_a], &["`B`: ours has `A` inside it", "parent as `A`"])[1],
        canonical(a_in_b)
    );

    let row = |order: &str| order.chars().map(|id| format!(r#"(id: "{id}", name: "{id}"),"#)).collect::<String>();
    let [taken, _] = conflict([&row("abcde"), &row("bcade"), &row("bcdea")], &["`a`", "after `c`", "after `e`"]);
    assert_eq!(taken, canonical(&row("bcade")));
}

#[test]
fn a_base_without_ids_is_matched_by_names() {
    assert_merges(
        [
            r#"(name: "A", components: [Joint()]), (name: "B")"#,
            r#"(id: "a1", name: "A", components: [Joint(id: "j1", break_force: 5)]), (id: "b1", name: "B")"#,
            r#"(id: "a2", name: "A", components: [Joint(id: "j2", connected: Entity(["b2"]))]), (id: "b2", name: "B"), (name: "C")"#,
        ],
        r#"(id: "a1", name: "A", components: [Joint(id: "j1", break_force: 5, connected: Entity(["b1"]))]),
           (id: "b1", name: "B"), (name: "C")"#,
    );
    let [two, one] =
        [r#"(name: "Coin"), (name: "Coin", active: false)"#, r#"(name: "Coin", active: false)"#].map(scene);
    assert!(merge_scenes(read(&two), read(&one), read(&two)).is_err());
}

/// Everything that a scene says, by the id of its entity and a name, and each list of children.
#[derive(Default)]
struct Facts {
    values: BTreeMap<(String, String), String>,
    siblings: Vec<Vec<String>>,
}

impl Facts {
    fn of(text: &str) -> Self {
        let mut facts = Self::default();
        facts.add_entities(&read(text).entities, "");
        facts
    }

    fn add_entities(&mut self, entities: &[EntityDef], parent: &str) {
        self.siblings.push(entities.iter().map(|it| it.id.as_deref().unwrap().to_owned()).collect());
        for entity in entities {
            let id = entity.id.as_deref().unwrap();
            let mut found = vec![("parent".to_owned(), Value::Text(parent.into()))];
            found.extend(entity.fields.iter().map(|(name, value)| (name.to_string(), value.clone())));
            let mut components: Vec<&ComponentDef> = entity.components.iter().collect();
            if let Some(instance) = &entity.instance {
                let overrides = instance.overrides.iter();
                found.extend(
                    overrides.map(|it| (format!("{} {:?} {}", it.target, it.component, it.field), it.value.clone())),
                );
                found.extend(
                    instance.removed.iter().map(|it| (format!("no {} {:?}", it.target, it.component), Value::None)),
                );
                for addition in &instance.added {
                    components.extend(&addition.components);
                    self.add_entities(&addition.children, &format!("{id}/{}", addition.target));
                }
            }
            for component in components {
                found.push((format!("{:?}", component.id), Value::Text(component.kind.clone())));
                found.extend(
                    component.fields.iter().map(|(name, it)| (format!("{:?} {name}", component.id), it.clone())),
                );
            }
            self.values.extend(found.into_iter().map(|(name, value)| ((id.to_owned(), name), value.to_string())));
            self.add_entities(&entity.children, id);
        }
    }

    /// Each pair of siblings, the earlier first.
    fn pairs(&self) -> BTreeSet<(&String, &String)> {
        let lists = self.siblings.iter();
        lists.flat_map(|ids| (0..ids.len()).flat_map(move |a| ids[a + 1..].iter().map(move |b| (&ids[a], b)))).collect()
    }
}

#[test]
fn random_pairs_of_edits_lose_nothing_and_invent_nothing() {
    let entities = r#"(id: "a", prefab: "turret.ron", added: [(target: ["arm", "sight"], children: [(id: "x")])]),
        (id: "b", components: [Mesh(), Script(source: "gun.luau")], children: [
            (id: "c", prefab: "gun.ron"), (id: "d", components: [Model(source: "m.glb")]),
        ]), (id: "e", components: [Light()]), (id: "f", components: [Collider(), RigidBody()]), (id: "g"), (id: "h")"#;
    let folder = with_prefabs(entities).with("m.glb", Gltf::tile().glb());
    let catalog = Catalog::read(&folder.project());
    let base = open_scene(&folder, MAIN).text();
    folder.write(MAIN, &base);
    let mut clean = 0;
    const PAIRS: u64 = 400;
    for seed in 0..PAIRS {
        let mut random = Rng::with_seed(seed);
        let [ours, theirs] = [(); 2].map(|()| {
            let mut document = open_scene(&folder, MAIN);
            for _ in 0..random.usize(1..12) {
                _ = random_edit(&mut document, &catalog, &mut random);
            }
            document.text()
        });
        for trivial in [merge(&base, &ours, &base), merge(&base, &base, &ours), merge(&base, &ours, &ours)] {
            assert_eq!(trivial.text, ours, "seed {seed}");
        }
        let merged = merge(&base, &ours, &theirs);
        assert_eq!(merged.text.matches("<<<<<<<").count(), merged.conflicts.len(), "seed {seed}");
        assert_eq!(merge(&base, &theirs, &ours).conflicts.is_empty(), merged.conflicts.is_empty(), "seed {seed}");
        read(&resolved(&merged.text, || random.bool()));

        let [old, ours, theirs] = [&base, &ours, &theirs].map(|text| Facts::of(text));
        let taken = [true, false].map(|takes_ours| Facts::of(&resolved(&merged.text, || takes_ours)));
        let is_clean = merged.conflicts.is_empty();
        clean += u64::from(is_clean);
        for key in [&old, &ours, &theirs, &taken[0], &taken[1]].into_iter().flat_map(|facts| facts.values.keys()) {
            let [before, a, b, with_ours, with_theirs] =
                [&old, &ours, &theirs, &taken[0], &taken[1]].map(|it| it.values.get(key));
            let context = format!("seed {seed}: {key:?} was {before:?}, is {a:?} and {b:?}\n{}", merged.text);
            if a != before && b != before && a != b {
                // The parts of a record or a list may merge, and the cases above cover those.
                let is_plain = [a, b].iter().flatten().all(|value| !value.contains([':', '[']));
                assert!(!is_plain || !is_clean, "{context}");
                let is_value = is_plain && key.1 != "parent" && a.is_some() && b.is_some();
                assert!(!is_value || (with_ours, with_theirs) == (a, b), "{context}");
                continue;
            }
            let wanted = if a == before { b } else { a };
            // A conflict may keep what one side has deleted, and take back a move.
            if is_clean || wanted.is_some() && key.1 != "parent" {
                assert_eq!((with_ours, with_theirs), (wanted, wanted), "{context}");
            }
        }
        let result = taken[0].pairs();
        for &(first, second) in ours.pairs().intersection(&theirs.pairs()) {
            assert!(
                !is_clean || !result.contains(&(second, first)),
                "seed {seed}: {first} and {second} changed places"
            );
        }
    }
    assert!((PAIRS / 3..PAIRS * 9 / 10).contains(&clean), "{clean}");
}
