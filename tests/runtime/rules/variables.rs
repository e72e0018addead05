//! Variables in scripts, in texts and in the saved game.

use super::*;
use crate::support::{MAIN, luau};

#[test]
fn scripts_find_the_nearest_variable_and_are_refused_a_wrong_name_or_kind() {
    let body = r#"
        local room = Scene.create("Room")
        room:addComponent("Variables", { variables = { { name = "keys", value = 7 } } })
        local chest = room:createChild("Chest")
        chest:setVariable("keys", 8)
        chest:setVariable("hero", "Bo")
        same({ room:getVariable("keys"), Game.getVariable("keys"), Game.getVariable("hero"), chest:getVariable("open") }, { 8, 0, "Bo", false })
        fails("did you mean `keys`", function() Game.getVariable("kyes") end)
        fails("`open` holds false, so it cannot become 1", function() Game.setVariable("open", 1) end)
        fails("finite", function() Game.setVariable("keys", 0 / 0) end)"#;
    Folder::luau(body).with("project.ron", PROJECT).passes();
}

#[test]
fn a_script_keeps_a_global_of_its_own_named_game() {
    luau("Game = Game or { lives = 3 } same(Game.lives, 3)");
}

#[test]
fn braces_show_variables_and_all_others_stay() {
    let player = r#"(name: "Player", components: [Variables(variables: [(name: "health", value: 0.30000001)])]),"#;
    let line = "SAY({hero} has {keys} {{keys}} {open} {Player.health} {health} {} {keys {0} })";
    let said = folder(&(player.to_owned() + &starting("Sign", "", line))).start().frames(1).said();
    assert_eq!(said, "Ada has 0 {0} false 0.3 {health} {} {keys {0} }");
}

#[test]
fn a_text_is_laid_out_with_the_variables_value_and_follows_it() {
    let body = r#"
        local function rect(text)
            local entity = Scene.create("Text")
            entity:addComponent("Text", { text = text })
            return entity:addComponent("Rect")
        end
        local shown, short, long = rect("Keys: {keys}"), rect("Keys: 0"), rect("Keys: 123456")
        same(shown.screenSize, short.screenSize)
        Game.setVariable("keys", 123456)
        same(shown.screenSize, long.screenSize)
        same(shown.entity:getComponent("Text").text, "Keys: {keys}")"#;
    Folder::luau(body).with("project.ron", PROJECT).passes();
}

#[test]
fn saved_variables_of_the_game_and_of_an_entity_outlast_the_run_and_others_do_not() {
    let variables = r#"Variables(variables: [(name: "visits", saved: true)]),"#;
    let adds = ["keys", "best", "visits"].map(|name| format!("AddToVariable(variable: {name:?}),")).concat();
    let folder = folder(&starting("Shrine", variables, &format!("{adds} SAY({{keys}} {{best}} {{visits}})")));
    let run = || folder.cuelight("run game --headless --frames 2 --save save.ron").succeeds();
    assert_eq!([run(), run()], ["1 100 1\n", "1 101 2\n"]);
    for key in ["\"variables/best\": 101.0", "\"variables/scenes/main.ron/Shrine/visits\": 2.0"] {
        crate::support::assert_has(&folder.read_beside("save.ron"), key);
    }
    // What was saved before the variable changed its kind is passed over.
    folder.replace(MAIN, "saved: true", "saved: true, value: \"none\"");
    folder.replace(MAIN, "AddToVariable(variable: \"visits\"),", "");
    assert_eq!(run(), "1 102 none\n");
}
