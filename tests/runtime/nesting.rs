//! Prefabs that hold each other, and entities with very many parts.

use crate::support::{Folder, MAIN, assert_has, scene, script};
use cuelight_runtime::base::Code;
use cuelight_runtime::check::check;

#[test]
fn prefabs_that_all_hold_each_other_name_a_cycle_at_each_instance() {
    let instances: String = (0..30).map(|number| format!("(prefab: \"p{number}.ron\"),")).collect();
    let folder = Folder::with_script("function S:onStart() print(#Scene.spawn('p0.ron').children) end");
    for number in 0..30 {
        folder.write(&format!("p{number}.ron"), scene(&format!("(children: [{instances}])")));
    }
    let problems = check(&folder.project());
    assert!(problems.len() == 30 * 30 && problems.iter().all(|it| it.code == Code::PrefabCycle));
    assert_has(&problems[1].message, ": p0.ron → p1.ron → p0.ron;");
    assert_has(&folder.start().frames(1).complaints(), "cannot contain itself");
    folder.write(MAIN, scene(&instances));
    folder.cuelight("run game --headless --frames 1").fails_with(&["cannot contain itself"]);
}

#[test]
fn a_prefab_that_is_held_twice_is_no_cycle_and_a_long_cycle_is_named_whole() {
    let holding = |path: &str| scene(&format!("(children: [(prefab: {path:?}), (prefab: {path:?})])"));
    let folder =
        Folder::with_scene(r#"(prefab: "a.ron")"#).with("a.ron", holding("b.ron")).with("b.ron", holding("c.ron"));
    folder.write("c.ron", scene("()"));
    assert_eq!(check(&folder.project()), []);
    folder.write("c.ron", holding("./a.ron"));
    assert_has(&check(&folder.project())[0].message, ": a.ron → b.ron → c.ron → a.ron;");
}

#[test]
fn many_overrides_reach_their_scripts_and_the_last_one_wins() {
    let each = |item: fn(usize) -> String| (0..50).map(item).collect::<String>();
    let scripts = each(|n| format!(r#"Script(id: "s{n}", source: "s.luau"),"#));
    let overrides = each(|n| format!(r#"(target: [], component: "s40", field: "p{n}", value: {n}),"#));
    let again = r#"(target: [], component: "s40", field: "p1", value: 100)"#;
    let class = format!("S.properties = {{ {} }}", each(|n| format!("p{n} = 0,")));
    let folder = Folder::with_scene(&format!(r#"(prefab: "p.ron", overrides: [{overrides}{again}])"#))
        .with("p.ron", scene(&format!("(components: [{scripts}])")))
        .with(
            "s.luau",
            script(&(class + " function S:onStart() if self.p2 > 0 then print(self.p1 + self.p49) end end")),
        );
    assert_eq!(folder.start().frames(1).said(), "149");
}

#[test]
fn each_of_many_problems_on_one_long_line_has_its_own_column() {
    let properties: String = (0..300).map(|number| format!("\"é{number}\": 1, ")).collect();
    let line = format!(r#"(components: [Script(source: "s.luau", properties: {{{properties}}})])"#);
    let problems = check(&Folder::with_scene(&line).with("s.luau", script("")).project());
    let wanted = line.chars().enumerate().filter(|(_, letter)| *letter == 'é').map(|(index, _)| index as u32);
    assert!(problems.iter().flat_map(|problem| problem.column).eq(wanted));
}
