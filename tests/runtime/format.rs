//! Scenes as files, and prefab instances.

use crate::support::{Folder, MAIN, assert_has, scene, script};

#[test]
fn fmt_is_canonical_and_keeps_what_it_does_not_know() {
    let folder = Folder::with_scene(
        r#"// The hero.
        (components: [Hologram(id: "h", glow: Soft(2)), Script(id: "s", properties: {"z": 0.1, "a": [1, 2]}, source: "gone.luau", enabled: true)],
         scale: (1, 1, 1), position: (0.1, -0.0, 1e3), name: "勇者", id: "e")"#,
    );
    assert_eq!(folder.cuelight("fmt game").succeeds(), "scenes/main.ron\n");
    let wanted = r#"Scene(
    version: 1,
    entities: [
        // The hero.
        (
            id: "e",
            name: "勇者",
            position: (0.1, 0.0, 1000.0),
            components: [
                Hologram(
                    id: "h",
                    glow: Soft(2),
                ),
                Script(
                    id: "s",
                    source: "gone.luau",
                    properties: {
                        "a": [1, 2],
                        "z": 0.1,
                    },
                ),
            ],
        ),
    ],
)
"#;
    assert_eq!(folder.read(MAIN), wanted);
    assert_eq!(folder.cuelight("fmt game").succeeds(), "");
}

#[test]
fn fmt_adds_ids_and_leaves_a_broken_file_alone() {
    let folder = Folder::with_scene("(components: [Mesh()])").with("bad.ron", "Scene(entities: [(");
    folder.cuelight("fmt game").fails_with(&["bad.ron:1:"]);
    assert_eq!((folder.read(MAIN).matches("id: ").count(), &*folder.read("bad.ron")), (2, "Scene(entities: [("));
}

/// A turret holds a nested gun, whose script refers to the gun's own muzzle.
pub fn with_prefabs(entities: &str) -> Folder {
    let gun = r#"(id: "gun", name: "Gun", components: [Script(id: "code", source: "gun.luau", properties: {"aim": Entity(["muzzle"])})],
                  children: [(id: "muzzle", name: "Muzzle", components: [Mesh(id: "look")]), (id: "sight", name: "Sight")])"#;
    let code = "S.properties = { ammo = 1, aim = Property.entity() }
                function S:onInit() print(self.entity.path, self.ammo, self.aim and self.aim.path, #self.entity.children) end";
    Folder::with_scene(entities)
        .with("gun.ron", scene(gun))
        .with("turret.ron", scene(r#"(id: "base", name: "Turret", children: [(id: "arm", prefab: "gun.ron")])"#))
        .with("gun.luau", script(code))
}

#[test]
fn instances_apply_their_differences_through_nesting_and_survive_a_save() {
    let folder = with_prefabs(
        r#"(id: "a", prefab: "turret.ron"),
           (id: "b", name: "Big", prefab: "turret.ron",
            overrides: [(target: ["arm", "gun"], component: "code", field: "ammo", value: 9), (target: ["arm", "muzzle"], field: "name", value: "Tip")],
            added: [(target: ["arm"], children: [(name: "Flag"), (name: "Bell")])],
            removed: [(target: ["arm", "sight"])])"#,
    );
    let wanted = "Turret/Gun\t1\tTurret/Gun/Muzzle\t2, Big/Gun\t9\tBig/Gun/Tip\t3";
    assert_eq!(folder.start().said(), wanted);
    folder.cuelight("fmt game").succeeds();
    assert_eq!(folder.start().said(), wanted);
}

#[test]
fn an_override_whose_target_is_gone_is_reported_and_kept() {
    let folder = with_prefabs(r#"(prefab: "gun.ron", overrides: [(target: ["lost"], field: "name", value: "X")])"#);
    assert_has(&folder.start().complaints(), "warning: this difference from `gun.ron` is kept");
    folder.cuelight("fmt game").succeeds();
    assert_has(&folder.read(MAIN), r#"target: ["lost"]"#);
}

#[test]
fn files_from_windows_editors_open() {
    let folder = Folder::sample("hello");
    let expected = folder.start().frames(60).said();
    folder
        .write(MAIN, format!("\u{feff}{}", folder.read(MAIN).replace('\n', "\r\n").replace("scripts/", r"scripts\\")));
    let wide = format!("\u{feff}{}", folder.read("scripts/gate.luau"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    assert_eq!(folder.with("scripts/gate.luau", wide).start().frames(60).said(), expected);
}
