//! The editor's Play, which must give a game what the player does.

use super::*;

fn play(folder: Folder) -> (Process, Desktop) {
    let desktop = Desktop::new(folder);
    let editor = desktop.open(&mut desktop.cuelight("game"));
    // Drawing in software is most of the cost, so the window is made small.
    desktop.xdotool("getactivewindow windowsize --sync %1 900 560");
    desktop.xdotool("key F5");
    (editor, desktop)
}

#[test]
fn the_game_gets_every_key_and_no_shortcut_fires_until_it_is_stopped() {
    let (mut editor, desktop) = play(key_game());
    check_keys(&desktop);
    assert!(!editor.has_ended());
    desktop.xdotool("key F8");
    desktop.wait_until("Ctrl+Q has closed the editor", || {
        desktop.xdotool("key ctrl+q");
        editor.has_ended()
    });
    assert_eq!(desktop.status_of(editor), 0);
}

#[test]
fn each_letter_is_typed_once_and_ctrl_v_pastes() {
    let (_editor, desktop) = play(typing_game());
    check_typing(&desktop);
}

#[test]
fn escape_reaches_a_game_that_has_the_mouse_and_f6_frees_it() {
    let (_editor, desktop) = play(capturing_game("onStart"));
    check_capture(&desktop);
    desktop.xdotool("key F6");
    wait_until_pointer_is_free(&desktop);
}
