//! What `Save` is given comes back whole, or is refused; and a write that fails is not the last.

use crate::support::{Folder, Played, assert_has, luau};
use cuelight_runtime::base::Severity;
use cuelight_runtime::engine::{SaveSlot, Setup};
use cuelight_runtime::schema::Value;
use std::time::Duration;

/// Stores awkward and random values in its first run, and compares them bit for bit in each later one.
const ROUND_TRIP: &str = r#"
local PIECES = { "", "a", " ", "\0", "\r\n", "\t", '"', "'", "\\", "é", "e\u{301}", "\u{feff}", "\u{10ffff}", "//", "/*",
    "*/", "None", "r#", "<<<<<<< ", "1", ")", "\127" }
local bits = buffer.create(8)
local function text()
    local made = ""
    for _ = 1, math.random(0, 4) do made ..= PIECES[math.random(#PIECES)] end
    return made
end
local function number(read)
    for at = 0, 7 do buffer.writeu8(bits, at, math.random(0, 255)) end
    local made = read(bits, 0)
    return if made - made == 0 then made else -0
end
local function value(depth)
    local kind = math.random(if depth < 3 then 7 else 5)
    if kind == 1 then return text() end
    if kind == 2 then return number(buffer.readf64) end
    if kind == 3 then return math.random(-9, 9) * 2 ^ math.random(0, 70) end
    if kind == 4 then return vector.create(number(buffer.readf32), number(buffer.readf32), 1) end
    if kind == 5 then return math.random(2) == 1 end
    local made = {}
    for index = 1, math.random(0, 4) do made[if kind == 6 then index else text()] = value(depth + 1) end
    return made
end
local function check(got, wanted)
    assert(type(got) == type(wanted), `got {got}, wanted {wanted}`)
    if type(got) == "table" then
        for key, item in wanted do check(got[key], item) end
        for key in got do assert(wanted[key] ~= nil, key) end
    elseif type(got) == "vector" then
        check({ got.x, got.y, got.z }, { wanted.x, wanted.y, wanted.z })
    else
        assert(got == wanted and (got ~= 0 or 1 / got == 1 / wanted), `got {got}, wanted {wanted}`)
    end
end
function S:onStart()
    math.randomseed(5)
    local deep = 1
    for _ = 1, 16 do deep = { deep } end
    local values = { -0, vector.create(-0, 0, 1e-45), 2 ^ 53 + 2, 2 ^ 63, -2 ^ 63, 5e-324, 1.7976931348623157e308, {}, deep }
    for _ = 1, 500 do table.insert(values, value(0)) end
    local isFirst = not Save.get("done")
    for index, wanted in values do
        local key = `{index}:{text()}`
        if isFirst then Save.set(key, wanted) end
        check(Save.get(key), wanted)
    end
    Save.set("done", true)
    print(isFirst)
end"#;

#[test]
fn values_come_back_exactly_in_the_run_in_the_next_and_in_its_replay() {
    let folder = Folder::with_script(ROUND_TRIP);
    let run = |flags: &str| folder.cuelight(&format!("run game --headless {flags}")).succeeds();
    assert_eq!(run("--frames 1 --save save"), "true\n");
    assert_eq!(run("--frames 1 --save save --record tape"), "false\n");
    assert_eq!(run("--replay tape"), "false\n");
}

#[test]
fn what_cannot_come_back_is_refused_with_its_place_and_changes_nothing() {
    luau(
        r#"
        local function refused(words, value)
            fails("test.luau:3: `bag" .. words, function() Save.set("bag", value) end)
            same(Save.get("bag"), 7)
        end
        Save.set("bag", 7)
        refused("` cannot be stored: item 2 of this list is nil, and item 3 is not", { 1, nil, 3 })
        refused("` cannot be stored: item 1 of this list is nil", { [2] = 1 })
        refused(".slots[2]` cannot be stored: item 3 of", { slots = { {}, { 1, 2, [1e9] = 3 } } })
        refused("` cannot be stored: it has both numbers and names", { 1, nil, 3, x = 1 })
        refused("` cannot be stored: it has both numbers and names", table.pack(1, 2))
        refused("` cannot be stored: it has 0 as a key", { [0] = 1, 2 })
        refused("` cannot be stored: it has 1.5 as a key", { [1.5] = 1 })
        refused("` cannot be stored: it has true as a key", { [true] = 1 })
        refused(".a` cannot be stored: it has a key that is not UTF-8", { a = { ["\xff"] = 1 } })
        refused("[1]` cannot be stored: this string is not UTF-8", { "\xff" })
        refused(".hp` cannot be stored: it is NaN", { hp = 0 / 0 })
        refused("` cannot be stored: it is -inf", -math.huge)
        refused("` cannot be stored: it is the vector (inf", v(math.huge, 0, 0))
        refused(".b` cannot be stored: it is a buffer", { b = buffer.create(1) })
        refused(".f` cannot be stored: it is a function", { f = print })
        refused("[1]` cannot be stored: an entity cannot be saved", { self.entity })
        local ring = {}
        ring.next = ring
        refused(".next.next", ring)
        for _, use in { Save.get, Save.set, Save.delete } do
            fails("needs a key that is UTF-8", function() use("\xff", 1) end)
        end
    "#,
    );
}

#[test]
fn a_gap_in_a_list_that_was_edited_by_hand_moves_no_item() {
    let folder = Folder::with_script("function S:onStart() print(Save.get('list')[3]) end")
        .with("../save", r#"Save(version: 1, values: {"list": [1, None, 3]})"#);
    assert_eq!(folder.cuelight("run game --headless --frames 1 --save save").succeeds(), "3\n");
}

/// A game that has saved once, and has been told that it failed: a file stands where the folder `saves` should be.
fn after_a_failed_write() -> (Folder, Played, SaveSlot) {
    let folder = Folder::with_script("function S:onStart() Save.set('best', 12) end");
    let slot = SaveSlot::File(folder.beside("saves/save.ron"));
    let mut played = Played::start(Setup { save: slot.clone(), ..Setup::new(folder.project()) });
    folder.write("../saves", "");
    wait_until(|| !played.frames(1).problems.is_empty());
    assert_eq!(played.problems[0].severity, Severity::Warning);
    assert_has(&played.complaints(), "saving the game failed, and is tried again");
    (folder, played, slot)
}

fn wait_until(mut is_done: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if is_done() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it never happened");
}

#[test]
fn a_failed_write_is_tried_again_with_no_further_change() {
    let (folder, _played, slot) = after_a_failed_write();
    std::fs::remove_file(folder.beside("saves")).unwrap();
    wait_until(|| slot.read() == Ok(vec![("best".into(), Value::Integer(12))]));
}

#[test]
fn a_failed_write_is_tried_again_at_exit_and_is_an_error_only_if_that_fails() {
    let (folder, played, slot) = after_a_failed_write();
    std::fs::remove_file(folder.beside("saves")).unwrap();
    played.game.close();
    assert_eq!((slot.read().unwrap().len(), played.game.had_error()), (1, false));

    let (_folder, mut played, _) = after_a_failed_write();
    played.game.close();
    played.listen();
    assert!(played.game.had_error());
    assert_has(&played.complaints(), "the game could not be saved");
}

#[test]
fn the_file_ends_with_the_last_of_many_changes() {
    let hero = "function S:onUpdate() Save.set(`k{Time.frame}`, 0) Save.delete(`k{Time.frame - 1}`) end
        function S:onDestroy() Save.set('k300', -0) end";
    let folder = Folder::with_script(hero);
    folder.cuelight("run game --headless --frames 300 --save save").succeeds();
    assert_eq!(
        folder.read_beside("save"),
        "Save(\n    version: 1,\n    values: {\n        \"k300\": -0.0,\n    },\n)\n"
    );
}
