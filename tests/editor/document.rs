//! Editing a scene, without the widgets.

use super::{go_to_step, open_scene, path};
use crate::runtime::format::with_prefabs;
use crate::support::gltf::Gltf;
use crate::support::{Folder, MAIN, Ran, assert_has};
use cuelight::base::FieldEdit;
use cuelight::documents::scene::{Destination, PRESETS, SceneDocument};
use cuelight::documents::{Action, AnyDocument, Direction, Gesture};
use cuelight::project::Catalog;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::EntityKey;
use cuelight_runtime::components::{COMPONENTS, Component, EntityProps, Script};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::{Color, EntityRef, Field, Id, Kind, Value};
use cuelight_runtime::world::World;
use fastrand::Rng;

/// All that can be seen of a world, in tree order.
pub fn describe(world: &World) -> Vec<String> {
    let one = |key: EntityKey| {
        let components: Vec<&Component> = world[key].components().iter().map(|&it| &world[it].data).collect();
        let mut text = format!("{} {} {:?}", world[key].id, world.path(key), world.props(key));
        for component in components {
            let mut values = Value::Record(component.record().values());
            values.map_entities(&mut |it| match it {
                EntityRef::Live(key) => Some(EntityRef::Address(world.get(*key)?.id.clone())),
                address => Some(address.clone()),
            });
            let Value::Record(mut fields) = values else { unreachable!() };
            for (_, value) in &mut fields {
                if let Value::Map(entries) = value {
                    entries.sort_by(|a, b| a.0.cmp(&b.0));
                }
            }
            text += &format!(" {}{}", component.kind(), Value::Record(fields));
        }
        text.replace("-0.0,", "0.0,").replace("-0.0)", "0.0)")
    };
    world.all().map(one).collect()
}

fn random_value(kind: &Kind, ids: &[Id], random: &mut Rng) -> Value {
    match kind {
        Kind::Bool => Value::Bool(random.bool()),
        &Kind::Number { min, max } => Value::Number((random.f64() * max.min(50.0)).max(min)),
        Kind::Text => Value::Text(random.choice(["Box", "a \"b\"\n", "箱"]).unwrap().into()),
        Kind::Path(_) => Value::Text(random.choice(["m.glb", "gone.glb", ""]).unwrap().into()),
        &Kind::Integer { min, max } => Value::Integer((random.f64() * 50.0).clamp(min, max) as i64),
        Kind::Vector => Value::Vector(Vec3::from([(); 3].map(|()| random.f32() + 0.5))),
        Kind::Color => Value::Color(Color::from_bytes([random.u8(..), random.u8(..), 7, 255])),
        Kind::Entity => Value::Entity(EntityRef::Address(random.choice(ids).unwrap().clone())),
        Kind::List(item) => Value::List(vec![random_value(item, ids, random)]),
        Kind::Map(item) => Value::Map(vec![("name".into(), random_value(item, ids, random))]),
        Kind::Record(fields) => {
            Value::Record(fields.iter().map(|it| (it.name.clone(), random_value(&it.kind, ids, random))).collect())
        }
        Kind::Variant(variants) => random.choice(*variants).unwrap().default_value(),
        other => other.blank(),
    }
}

pub fn random_edit(document: &mut SceneDocument, catalog: &Catalog, random: &mut Rng) -> cuelight_runtime::Result {
    let ids: Vec<Id> = document.world().all().map(|key| document.world()[key].id.clone()).collect();
    let Some(id) = random.choice(&ids).cloned() else {
        return document.create(&PRESETS[1], &Destination::Under(None), Vec3::ZERO).map(drop);
    };
    let some: Vec<Id> = (0..random.usize(1..4)).filter_map(|_| random.choice(&ids).cloned()).collect();
    let places = [
        Destination::Under(None),
        Destination::Under(Some(id.clone())),
        Destination::Before(id.clone()),
        Destination::After(id.clone()),
    ];
    let place = random.choice(places).unwrap();
    let index = random.usize(..2);
    let drag = Action::in_gesture("Set", Gesture::Gizmo);
    match random.u8(..12) {
        0 => document.create(random.choice(PRESETS).unwrap(), &place, Vec3::ONE).map(drop),
        1 => document.delete(&[id]),
        2 | 3 => document.reparent(&some, &place),
        4 => document.duplicate(&some),
        5 => document.group(&some),
        6 => document.paste(&document.copy(&some)?),
        7 => document.add_component(&some, &(random.choice(COMPONENTS).unwrap().create)()),
        8 => document.remove_components(&[(id.clone(), document.component_at(&id, index)?.id.clone())]),
        9 => {
            let field = random.choice(EntityProps::schema()).unwrap();
            document.set_fields(
                drag,
                &[FieldEdit::new(&id, None, &field.name, random_value(&field.kind, &ids, random))],
                catalog,
            )
        }
        _ => {
            let fields: &[Field] = match &document.component_at(&id, index)?.data {
                Component::Script(script) => &catalog.class_of(script).ok_or("no class")?.properties,
                other => other.record().fields(),
            };
            let field = random.choice(fields).unwrap();
            document.set_fields(
                drag,
                &[FieldEdit::new(&id, Some(index), &field.name, random_value(&field.kind, &ids, random))],
                catalog,
            )
        }
    }
}

#[test]
fn any_run_of_edits_undoes_to_the_same_bytes_and_previews_what_it_saves() {
    let entities = r#"(id: "a", prefab: "turret.ron", added: [(target: ["arm", "sight"], children: [(id: "x")])]),
        (id: "b", components: [Mesh(), Script(source: "gun.luau")], children: [
            (id: "c", prefab: "gun.ron"), (id: "d", components: [Model(source: "m.glb")]),
        ])"#;
    let folder = with_prefabs(entities).with("m.glb", Gltf::tile().glb());
    let catalog = Catalog::read(&folder.project());
    let mut applied = 0;
    for seed in 0..60 {
        let mut document = open_scene(&folder, MAIN);
        let mut random = Rng::with_seed(seed);
        let mut states = vec![(document.text(), describe(document.world()))];
        for _ in 0..25 {
            // Several edits may make one gesture, and a refused one must change nothing.
            let before = document.text();
            if random_edit(&mut document, &catalog, &mut random).is_err() {
                assert_eq!(document.text(), before, "seed {seed}");
            }
            states.truncate(document.history().done_count());
            states.push((document.text(), describe(document.world())));
            if random.bool() {
                document.end_gesture();
            }
        }
        folder.write("copy.ron", document.text());
        assert_eq!(describe(open_scene(&folder, "copy.ron").world()), describe(document.world()), "seed {seed}");
        for steps in (0..states.len()).rev().chain(0..states.len()) {
            go_to_step(&mut document, steps);
            assert_eq!((document.text(), describe(document.world())), states[steps], "seed {seed}, step {steps}");
            assert_eq!(document.is_modified(), steps > 0);
        }
        applied += states.len() - 1;
    }
    assert!(applied > 600, "most edits were refused: {applied}");
}

#[test]
fn every_field_of_every_component_is_set_saved_and_undone() {
    let folder = Folder::with_scene(r#"(id: "e")"#);
    let mut random = Rng::with_seed(3);
    let ids = [Id::from("e")];
    for info in COMPONENTS.iter().filter(|info| info.name != "Script") {
        let mut document = open_scene(&folder, MAIN);
        document.add_component(&ids, &(info.create)()).unwrap();
        for field in (info.fields)() {
            let get = |document: &SceneDocument| {
                document.component_at("e", 0).unwrap().data.record().get(&field.name).unwrap()
            };
            let before = get(&document);
            let value = std::iter::repeat_with(|| random_value(&field.kind, &ids, &mut random))
                .find(|it| *it != before)
                .unwrap();
            document
                .set_fields("Set", &[FieldEdit::new(&ids[0], Some(0), &field.name, value.clone())], &Catalog::default())
                .unwrap();
            folder.write("copy.ron", document.text());
            assert_eq!(get(&open_scene(&folder, "copy.ron")), value);
            document.take_step(Direction::Undo).unwrap();
            assert_eq!(get(&document), before);
        }
    }
}

#[test]
fn reparenting_keeps_the_place_in_the_world_and_refuses_cycles() {
    let folder = Folder::with_scene(
        r#"(id: "p", position: (5, 0, 0), rotation: (0, 90, 0), scale: (2, 2, 2)), (id: "c", position: (1, 2, 3), rotation: (10, 20, 30))"#,
    );
    let mut document = open_scene(&folder, MAIN);
    let matrix = |document: &SceneDocument| document.world().matrix(document.world().by_id("c").unwrap());
    let before = matrix(&document);
    document.reparent(&["c".into()], &Destination::Under(Some("p".into()))).unwrap();
    assert!(matrix(&document).abs_diff_eq(before, 1e-4));
    assert_has(
        &document.reparent(&["p".into()], &Destination::Under(Some("c".into()))).unwrap_err().to_string(),
        "under itself",
    );
}

#[test]
fn references_inside_a_duplicate_point_to_the_copies() {
    let aims = |at: &str| format!(r#"Script(source: "gun.luau", properties: {{"aim": Entity([{at}])}}),"#);
    let components = [aims(r#""c", "muzzle""#), aims(r#""far""#)].concat();
    let folder = with_prefabs(&format!(
        r#"(id: "p", components: [{components}], children: [(id: "c", prefab: "gun.ron")]), (id: "far")"#
    ));
    let mut document = open_scene(&folder, MAIN);
    document.duplicate(&["p".into()]).unwrap();
    let copy = document.selection().primary().unwrap();
    let aim = |index| match &document.component_at(copy, index).unwrap().data {
        Component::Script(Script { properties, .. }) => properties[0].1.to_string(),
        _ => unreachable!(),
    };
    assert_eq!(
        [aim(0), aim(1)],
        [format!(r#"Entity([{:?}, "muzzle"])"#, document.tree().children(copy)[0]), r#"Entity(["far"])"#.into()]
    );
}

#[test]
fn a_failed_save_leaves_the_file_and_the_unsaved_mark() {
    let folder = Folder::with_scene("");
    let mut document =
        SceneDocument::empty(&Assets::new(folder.project().files.clone()), path("project.ron/level.ron"));
    document.create(&PRESETS[0], &Destination::Under(None), Vec3::ZERO).unwrap();
    assert_has(&document.save().unwrap_err().problem().message, "was not saved");
    assert!(document.is_modified() && folder.read("project.ron") == "Project(version: 1)");
}

#[test]
fn a_save_never_overwrites_a_change_that_it_has_not_seen() {
    let folder = Folder::sample("hello");
    let mut document = open_scene(&folder, MAIN);
    document.create(&PRESETS[0], &Destination::Under(None), Vec3::ZERO).unwrap();
    folder.replace(MAIN, "\"Floor\"", "\"Ground\"");
    assert!(document.save().is_err() && document.file().has_conflict());
    assert_has(&folder.read(MAIN), "Ground");
}

#[test]
fn branches_that_edit_different_entities_merge_in_git() {
    let folder = Folder::sample("hello");
    let git = |line: &str| {
        let line =
            format!("-C game -c user.name=Test -c user.email=test@example.invalid -c commit.gpgsign=false {line}");
        Ran::of(&mut folder.command("git".as_ref(), &line)).succeeds()
    };
    for line in ["init -b base", "add -A", "commit -m base"] {
        git(line);
    }
    for name in ["Floor", "Cube"] {
        git(&format!("checkout -b {name} base"));
        let mut document = open_scene(&folder, MAIN);
        let id = document.world()[document.world().find_path(name).unwrap()].id.clone();
        document
            .set_fields("Set", &[FieldEdit::new(&id, None, "rotation", Value::Vector(Vec3::Y))], &Catalog::default())
            .unwrap();
        document.add_component(std::slice::from_ref(&id), &Component::Light(Default::default())).unwrap();
        document.create(&PRESETS[2], &Destination::Under(Some(id)), Vec3::ZERO).unwrap();
        document.save().unwrap();
        git("commit -am edit");
    }
    git("merge Floor -m merge");
    let merged = open_scene(&folder, MAIN);
    assert!(["Floor/Sphere", "Cube/Sphere"].iter().all(|path| merged.world().find_path(path).is_some()));
    assert_eq!(merged.text(), folder.read(MAIN));
}
