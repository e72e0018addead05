//! Rewriting the paths by which files name each other.

use crate::support::MAIN;
use cuelight_runtime::base::{ProjectPath, Source};
use cuelight_runtime::scene::paths::{rewrite_entity, rewrite_ron};
use cuelight_runtime::scene::{read_scene, write_scene};

/// In these texts `PATH` stands where a path is meant, and `a.ron` where the same text is no path.
const SCENE: &str = r#"Scene(version: 1, entities: [
    // "a.ron"
    (id: "a.ron", name: "a.ron", groups: ["a.ron"], components: [
        Model(id: "a.ron", source: "PATH", layer: "a.ron"),
        Dropdown(options: ["a.ron"]), TextEntry(placeholder: "a.ron"), Animator(clip: "a.ron"),
        Script(properties: {"text": "PATH", "next": Asset("PATH"), "all": [(at: "PATH")], "odd": ("PATH", 1)}),
        Hologram(beam: "PATH"),
    ], children: [
        (prefab: "PATH",
         overrides: [
            (target: ["a.ron"], field: "name", value: "a.ron"),
            (target: [], component: "a.ron", field: "text", value: "a.ron"),
            (target: [], component: "c", field: "text", value: Asset("PATH")),
            (target: [], component: "c", value: "PATH", field: "source"),
            (target: [], component: "c", field: "level", value: "PATH"),
         ],
         added: [(target: [], components: [Sprite(source: "PATH"), Text(text: "a.ron")], children: [(prefab: "PATH")])]),
    ]),
])"#;

fn moved(path: &ProjectPath) -> Option<ProjectPath> {
    (*path == "a.ron").then(|| ProjectPath::new("new/b.ron").unwrap())
}

#[track_caller]
fn assert_follows(file: &str, text: &str) {
    for spelling in ["a.ron", r".\\a.ron"] {
        assert_eq!(rewrite_ron(file, &text.replace("PATH", spelling), &mut moved), text.replace("PATH", "new/b.ron"));
    }
}

#[test]
fn the_schema_says_which_texts_of_a_file_are_paths() {
    assert_follows(MAIN, SCENE);
    assert_follows(MAIN, &SCENE.replace('\n', "\r\n"));
    assert_follows("m.material.ron", r#"Material(color_map: "PATH", normal_map: "PATH")"#);
    assert_follows(
        "project.ron",
        r#"Project(name: "a.ron", main_scene: "PATH", autoload: ["PATH"], exclude: ["PATH"], buses: ["a.ron"])"#,
    );
}

#[test]
fn a_broken_scene_follows_too() {
    assert_follows(MAIN, &SCENE.replace("groups: [", "grups: 3 groups: [").replace("]),\n])", ""));
}

#[test]
fn a_scene_in_memory_is_rewritten_as_its_file_is() {
    let read = |path| read_scene(Source::new(MAIN, SCENE.replace("PATH", path))).unwrap();
    let mut scene = read("a.ron");
    scene.for_each_entity(&mut |entity| rewrite_entity(entity, &mut moved));
    assert_eq!(write_scene(&scene), write_scene(&read("new/b.ron")));
}
