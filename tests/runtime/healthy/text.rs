use crate::support::{Folder, MAIN, assert_has, scene};
use cuelight_runtime::check::check;
use cuelight_runtime::files::Project;
use cuelight_runtime::systems::input::script_file::parse;

#[test]
fn a_character_that_passes_for_a_plain_one_is_named_at_its_place() {
    let cases = [
        ("(name:\u{a0}\"A\")", ":2:7: here is a non-breaking space (U+00A0)"),
        ("(name: “A”)", ":2:8: here is a curly quote"),
        ("(name: \"A”),\n(name: \"B\")", ":2:10: here is a curly quote"),
        ("(position: (−1, 0, 0))", ":2:13: here is a dash"),
        ("(name: \"A\"，active: true)", "replace it with `,`"),
        ("(na\u{200b}me: \"A\")", ":2:4: here is an invisible character (U+200B)"),
        ("(name: \"“A”,\u{a0}B\", /* “ */ nmae: 1)", "did you mean `name`?"),
        ("(nmae: 1),\n(name: “A”)", "did you mean `name`?"),
    ];
    for (entities, wanted) in cases {
        let folder = Folder::with_scene("").with(MAIN, scene(entities));
        assert_has(&check(&folder.project())[0].to_string(), wanted);
    }
    let folder = Folder::with_scene(r#"(components: [Mesh(material: "m.material.ron")])"#);
    folder.write("m.material.ron", "Material(color: “#fff”)");
    assert_has(&check(&folder.project())[0].to_string(), "m.material.ron:1:17: here is a curly quote");
    folder.write("project.ron", "Project(\u{a0})");
    assert_has(&Project::open(&folder.root()).unwrap_err().message, "non-breaking space");
}

#[test]
fn an_input_line_may_be_spelt_in_any_way_that_has_one_meaning() {
    let spellings = [
        (r#""frame":1.0,"key":"SPACE","pressed":true"#, r#""frame":1,"key":"Space","pressed":true"#),
        (r#""frame":"1e1","key":"w","pressed":1"#, r#""frame":10,"key":"KeyW","pressed":true"#),
        (r#""frame":2,"key":"arrow_up","pressed":"False""#, r#""frame":2,"key":"ArrowUp","pressed":false"#),
        (r#""frame":2,"button":"mouseleft","pressed":true"#, r#""frame":2,"button":"Left","pressed":true"#),
        (r#""frame":2,"gamepad":"south","value":"0.5""#, r#""frame":2,"gamepad":"GamepadSouth","value":0.5"#),
        (r#""frame":2,"gamepad":"Select","value":1"#, r#""frame":2,"gamepad":"GamepadSelect","pressed":true"#),
    ];
    let read = |fields: &str| parse("in", &format!("{{{fields}}}"));
    for (loose, strict) in spellings {
        assert_eq!(read(loose).unwrap(), read(strict).unwrap());
    }
    for (fields, wanted) in [
        (r#""frame":1.5,"text":"a""#, "a whole number"),
        (r#""frame":-1,"text":"a""#, "a whole number"),
        (r#""frame":1,"key":"Shift","pressed":true"#, "not a key"),
        (r#""frame":1,"button":"Space","pressed":true"#, "not a mouse button"),
        (r#""frame":1,"key":"Space","pressed":2"#, "neither true nor false"),
        (r#""frame":1,"text":“a”"#, "in:1:19: here is a curly quote"),
    ] {
        assert_has(&read(fields).unwrap_err().to_string(), wanted);
    }
    for text in ["[\n{\"frame\":1,\"text\":\"a\"}\n]", "{\n\"frame\":1}", r#"{"frame":1,"text":"a"},"#] {
        assert_has(&parse("in", text).unwrap_err().to_string(), "in:1: put each event on a line of its own");
    }
}

#[test]
fn lines_may_end_in_any_way() {
    for end in ["\n", "\r\n", "\r"] {
        let text = format!("// A level\n{}", scene("(components: [Meshh()])"));
        let folder = Folder::with_scene("").with(MAIN, text.replace('\n', end));
        folder.write("project.ron", format!("// Settings{end}Project(){end}"));
        assert_has(&check(&folder.project())[0].to_string(), ":3:15: warning: `Meshh` is not a component");
    }
}

#[test]
fn a_nul_in_a_script_is_named_unless_nothing_follows_it() {
    let folder = Folder::with_script("-- a note\0");
    assert_has(
        &check(&folder.project())[0].to_string(),
        "hero.luau:2: this script does not compile: here is an invisible",
    );
    folder.write("hero.luau", "return {}\n\0\0\n");
    assert_eq!(check(&folder.project()), []);
}
