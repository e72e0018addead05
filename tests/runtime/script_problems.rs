//! The codes and the lines of the problems that scripts cause.

use crate::support::Folder;
use cuelight_runtime::base::Code;

/// The code and the line of each problem that a script has, from its loading to the closing of the scene.
fn problems_of(text: &str) -> Vec<(Code, u32)> {
    let mut played = Folder::with_script(text).start();
    played.frames(1).game.close();
    played.listen();
    played.problems.iter().map(|problem| (problem.code, problem.line.unwrap())).collect()
}

#[test]
fn a_refusal_keeps_its_code_unless_the_script_catches_it() {
    assert_eq!(problems_of("function S:onStart() Scene.spawn('gone.ron') end"), [(Code::MissingFile, 2)]);
    let caught = "function S:onStart() pcall(Scene.spawn, 'gone.ron') error('my own') end";
    assert_eq!(problems_of(caught), [(Code::ScriptError, 2)]);
}

#[test]
fn only_the_engines_own_refusal_is_excused_while_the_scene_closes() {
    assert_eq!(problems_of("function S:onDestroy() Scene.create('Debris') end"), []);
    let imitation = "function S:onDestroy() error('the scene is closing, so nothing can be added to it') end";
    assert_eq!(problems_of(imitation), [(Code::ScriptError, 2)]);
}

#[test]
fn a_wrong_key_is_reported_on_the_line_that_assigns_it() {
    assert_eq!(problems_of("-- The order matters.\nlocal border = 1\nS.order = 'first'"), [(Code::InvalidScript, 4)]);
    assert_eq!(problems_of("local hint = 'onUpdate'\nS.onUpdate = 3"), [(Code::InvalidScript, 3)]);
    assert_eq!(problems_of("S.properties = {\ntop_speed = 1,\nspeed=print,\n}"), [(Code::InvalidScript, 4)]);
}

#[test]
fn properties_are_in_the_order_of_their_declarations() {
    let text = "S.properties = { -- b = 0\nc = Property.number(1, { min = 0 }),\nb = 2,\nmin = 3,\na = 4 }";
    let class = Folder::with_script(text).start().game.describe_script("hero.luau");
    assert_eq!(class.properties.iter().map(|field| &*field.name).collect::<Vec<_>>(), ["c", "b", "min", "a"]);
}
