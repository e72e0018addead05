//! `cuelight diff --state`.

use crate::support::{Folder, assert_has, script};

const HERO: &str = "function S:onStart()
    self.ammo = { { reserve = 5 }, { reserve = 30 } }
    self.ammo.again, self.byTable = self.ammo, {}
    for index = 1, 50 do self.byTable[{}] = index end
    self.many = table.create(5000, 0)
end
function S:onUpdate()
    if Input.wasPressed('KeyA') then self.ammo[2].reserve -= 1 end
    if Input.wasPressed('KeyB') then self.entity:getComponent('Light').intensity = 9 end
    if Input.wasPressed('KeyC') then Scene.create('Spark') end
    if Input.wasPressed('KeyD') then self.entity.transform:translate(0, 0.5, 0) end
    if Input.wasPressed('KeyE') then self.many[4000] = 'x' end
end";

fn game() -> Folder {
    let hero = r#"(name: "Hero", components: [Light(intensity: 2), Script(source: "hero.luau")])"#;
    let folder = Folder::with_scene(hero).with("hero.luau", script(HERO));
    folder.cuelight("run game --headless --frames 8 --record a").succeeds();
    folder
}

fn record_b(folder: &Folder, key: &str, frames: u32) {
    folder.write("../in", format!("{{\"frame\":4,\"key\":\"{key}\",\"pressed\":true}}"));
    folder.cuelight(&format!("run game --headless --frames {frames} --input in --record b")).succeeds();
}

#[test]
fn the_first_field_that_differs_is_named_with_both_values() {
    let folder = game();
    for (key, expected) in [
        ("A", "`hero.ammo[2].reserve` of Hero.\na: 30\nb: 29\n"),
        ("B", "`Light.intensity` of Hero.\na: 2\nb: 9\n"),
        ("C", "the entity Spark.\na: it does not exist\nb: it exists\n"),
        ("D", "`position` of Hero.\na: (0, 0, 0)\nb: (0, 0.5, 0)\n"),
        ("E", "`hero.many[4000]` of Hero.\na: 0\nb: \"x\"\n"),
    ] {
        record_b(&folder, key, 8);
        let ran = folder.cuelight("diff --state game a b").fails_with(&[]);
        assert_eq!(ran.out, format!("The runs first differ in frame 4, in {expected}"));
    }
}

#[test]
fn input_that_changes_nothing_is_no_difference_and_an_earlier_end_is_one() {
    let folder = game();
    record_b(&folder, "Z", 8);
    assert_eq!(folder.cuelight("diff --state game a b").succeeds(), "The runs have the same state in every frame.\n");
    record_b(&folder, "Z", 5);
    assert_has(&folder.cuelight("diff --state game a b").fails_with(&[]).out, "up to frame 5, where b ends");
    folder.cuelight("diff --state game a in").fails_with(&["in", "recording"]);
}

#[test]
fn it_says_what_is_compared_when_a_script_has_changed() {
    let folder = game();
    folder.replace("hero.luau", "reserve = 30", "reserve = 40");
    record_b(&folder, "A", 8);
    let out = folder.cuelight("diff --state game a b").fails_with(&[]).out;
    assert_has(&out, "a: 40\nb: 39\na was recorded before a change to hero.luau. What is compared is its input");
    assert!(!out.contains("b was recorded"));
}
