//! What the script editor knows of types, and its tools for finding and changing text.

use super::*;
use crate::support::{assert_has, script};
use cuelight::analysis::{Analyser, Sources};
use cuelight::base::tasks::Progress;
use cuelight::documents::script::completion::word_start;
use cuelight::documents::script::navigation;

fn analyser() -> Analyser {
    Analyser::at(env!("CARGO_BIN_EXE_cuelight").into())
}

/// Opens `hero.luau`, with the cursor at the end of a line.
fn editing(folder: &Folder, line: u32) -> App {
    let mut app = App::open(folder);
    app.asset_menu("hero.luau", "Edit script");
    app.harness.state_mut().panels.script.go_to(Some(line));
    app.settle();
    app
}

#[test]
fn members_are_completed_by_type_and_mistakes_show_as_they_are_typed_and_in_problems() {
    let folder = Folder::with_script("function S:onStart()\nlocal it = self.entity:getComponent('Light')\nend");
    let mut app = editing(&folder, 3);
    app.harness.state_mut().use_analyser(analyser());
    app.write("\nit.in");
    assert_eq!(app.texts(Role::ListBoxOption), ["intensity"]);
    app.write("\t = it.colour");
    app.wait_for_text("Light has no `colour`; did you mean `color`?");
    app.chord(CTRL, Key::S);
    app.wait_until(|app| app.work().index().problems().iter().any(|problem| problem.place() == "hero.luau:4:19"));
}

const HERO: &str = r#"local Gun = require("./gun")
local S = { properties = { speed = Property.number(1, { tooltip = "Metres a second" }) } }
function S:jump() end
function S:onTriggerEnter(other)
    local count = 1
    Gun.fire(count, self.speed)
    self:jump()
    other.transform:rotate(0, 1, 0)
    Scene.change("scenes/main.ron")
end
return S"#;

/// Looks up what is just after `before` in [`HERO`].
fn look_up<T>(
    find: fn(&Analyser, &Sources, &cuelight_runtime::base::ProjectPath, usize, &Progress) -> T,
    before: &str,
) -> T {
    let gun = "local Gun = {}\n\nfunction Gun.fire() end\nreturn Gun";
    let folder =
        Folder::with_scene("").with("hero.luau", HERO).with("gun.luau", gun).with("a.luau", "return { fire = 1 }");
    let offset = HERO.find(before).unwrap() + before.len();
    find(&analyser(), &Sources::saved(&folder.project()), &path("hero.luau"), offset, &Progress::default())
}

#[test]
fn members_are_found_wherever_the_typing_stops() {
    for (typed, wanted, unwanted) in [
        ("self.body:‸\nDebug.sphere(vector.zero, 1)", "applyImpulse", "mass"),
        ("self.‸\nlocal later = 1", "body", "transform"),
        ("self.body.ma‸ = 2", "mass", "applyImpulse"),
        ("if other.transform.‸", "position", "name"),
        ("print(other.name:‸)", "upper", "destroy"),
        ("local x = math.‸", "floor", "position"),
    ] {
        let text = script(&format!(
            "function S:onStart() self.body = self.entity:getComponent('RigidBody') end
            function S:onTriggerEnter(other)\n{typed}\nend"
        ));
        let offset = word_start(&text, text.find('‸').unwrap());
        let folder = Folder::with_scene("").with("hero.luau", text.replace('‸', ""));
        let members =
            analyser().members(&Sources::saved(&folder.project()), &path("hero.luau"), offset, &Progress::default());
        let has = |name| members.iter().any(|member| member.name == name);
        assert!(has(wanted) && !has(unwanted), "{typed}: {members:?}");
    }
}

#[test]
fn a_name_has_its_manual() {
    for (before, heading, about) in [
        ("transform:ro", "Transform:rotate(", "Turns"),
        ("Scene.ch", "Scene.change(scene: string)", "scene"),
        ("self.sp", "speed: number", "Metres a second"),
        ("S:onTrig", "onTriggerEnter(other: Entity)", "began to overlap"),
    ] {
        let manual = look_up(navigation::manual, before).expect(before);
        assert_has(&manual.heading, heading);
        assert_has(&manual.about, about);
    }
}

#[test]
fn a_name_has_its_definition() {
    for (before, file, line) in [
        ("fire(cou", "hero.luau", 5),
        ("Gun.fi", "gun.luau", 3),
        ("self:ju", "hero.luau", 3),
        ("self.sp", "hero.luau", 2),
        ("\"./g", "gun.luau", 1),
    ] {
        assert_eq!(look_up(navigation::definition, before), Ok((path(file), line)), "{before}");
    }
    assert_has(&look_up(navigation::definition, "transform:ro").unwrap_err(), "part of Cuelight");
}

#[test]
fn f12_and_a_search_of_the_project_open_another_script() {
    let folder =
        Folder::with_script("local fire = require('./gun').fire").with("gun.luau", "return {\nfire = 'Bang',\n}");
    let mut app = editing(&folder, 2);
    app.key(Key::F12);
    app.write(" -- here");
    assert_eq!(app.code(), "return {\nfire = 'Bang', -- here\n}");
    app.chord(CTRL | Modifiers::SHIFT, Key::F);
    app.write("FIRE");
    assert!(app.shows("2 found") && app.shows("fire = 'Bang', -- here"));
    app.click("local fire = require('./gun').fire");
    assert_has(app.code(), "require");
}

#[test]
fn replacing_and_commenting_are_each_one_undo_step() {
    let folder = Folder::with_scene("").with("hero.luau", "local é = 1\n    print(É, é)\n");
    let mut app = editing(&folder, 2);
    app.chord(CTRL, Key::Slash);
    assert_eq!(app.code(), "local é = 1\n    -- print(É, é)\n");
    app.chord(CTRL, Key::A);
    app.chord(CTRL, Key::Slash);
    assert_eq!(app.code(), "-- local é = 1\n--     -- print(É, é)\n");
    app.chord(CTRL, Key::Slash);
    app.chord(CTRL, Key::H);
    app.write("é");
    app.click("Replace with");
    app.write("ée\n");
    assert_eq!(app.code(), "local ée = 1\n    -- print(É, é)\n");
    app.click_on(Role::Button, "Replace all");
    assert_eq!(app.code(), "local éee = 1\n    -- print(ée, ée)\n");
    app.click("Script text");
    app.chord(CTRL, Key::Z);
    assert_eq!(app.code(), "local ée = 1\n    -- print(É, é)\n");
}

#[test]
fn going_to_a_long_line_does_not_scroll_sideways() {
    let folder = Folder::with_script(&format!("{}print('{}')", "\n".repeat(200), "long ".repeat(200)));
    let mut app = editing(&folder, 1);
    let before = app.rect(None, "Script text");
    app.harness.state_mut().panels.script.go_to(Some(202));
    app.wait_until(|app| app.rect(None, "Script text").top() < before.top() - 2000.0);
    assert_eq!(app.rect(None, "Script text").left(), before.left());
}
