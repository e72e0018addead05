//! A game in a window of its own.

use super::*;

fn run(folder: Folder) -> (Process, Desktop) {
    let desktop = Desktop::new(folder);
    (desktop.open(&mut desktop.cuelight("run game")), desktop)
}

#[test]
fn keys_arrive_by_their_place_whatever_is_held() {
    let (_game, desktop) = run(key_game());
    check_keys(&desktop);
}

#[test]
fn each_letter_is_typed_once_and_ctrl_v_pastes() {
    let (_game, desktop) = run(typing_game());
    check_typing(&desktop);
}

#[test]
fn a_mouse_captured_at_the_start_stays_so_until_the_focus_goes_and_moves_once() {
    for callback in ["onAwake", "onStart"] {
        let (_game, desktop) = run(capturing_game(callback));
        check_capture(&desktop);
        desktop.xdotool("getactivewindow windowminimize");
        wait_until_pointer_is_free(&desktop);
    }
}

#[test]
fn at_scale_factor_two_the_window_is_twice_as_large_and_the_game_sees_the_same() {
    let desktop = Desktop::new(game(
        "",
        "function S:onInput(e) if e.pressed then say(`{Input.viewSize} at {e.position}`) say('clicked') end end",
    ));
    let _game = desktop.open(desktop.cuelight("run game").env("WINIT_X11_SCALE_FACTOR", "2"));
    assert!(desktop.xdotool("getactivewindow getwindowgeometry").ends_with("640x360"));
    desktop.point_at(200, 100);
    desktop.xdotool("click 1");
    assert_eq!(desktop.wait_for("clicked")[0], "320, 180, 0 at 100, 50, 0");
}

#[test]
fn a_minimised_game_keeps_its_size_and_does_not_spin() {
    let (_game, desktop) = run(game("", "function S:onUpdate() print(Time.unscaledDelta, Input.viewSize.x) end"));
    desktop.xdotool("getactivewindow windowminimize --sync");
    let first = desktop.read("out").lines().count() + 20;
    desktop.wait_until("more frames have passed", || desktop.read("out").lines().count() > first + 20);
    for line in desktop.read("out").lines().skip(first).take(20) {
        let (dt, width) = line.split_once('\t').unwrap();
        assert!(dt.parse::<f64>().unwrap() > 0.016 && width == "320", "{line}");
    }
}

#[test]
fn closing_the_window_ends_the_scene_and_writes_the_files() {
    let desktop = Desktop::new(game("", &format!("{SAYS_READY} function S:onDestroy() say('gone') end")));
    let game = desktop.open(&mut desktop.cuelight("run game --record run.rec --screenshot last.png"));
    desktop.wait_for("ready");
    desktop.xdotool("key alt+F4");
    assert_eq!(desktop.status_of(game), 0);
    assert_eq!(desktop.said(), ["ready", "gone"]);
    assert!(desktop.folder.beside("last.png").exists());
    assert_eq!(desktop.folder.cuelight("run game --headless --replay run.rec").succeeds(), "ready\ngone\n");
}

#[test]
fn a_script_sizes_the_window_and_alt_enter_fills_the_screen() {
    let text = "function S:onInput(e) if e.key == 'KeyA' then Window.size = vector.create(400, 300, 0) Window.vsync = false end end
        function S:onUpdate() say(`{Window.fullscreen} {Input.viewSize.x > 400} {Window.size.x}`) end";
    let (_game, desktop) = run(game("", &format!("{SAYS_READY} {text}")));
    desktop.wait_for("ready");
    let size = || desktop.xdotool("getactivewindow getwindowgeometry");
    desktop.xdotool("key a");
    desktop.wait_until("the window has its new size", || size().ends_with("400x300"));
    desktop.xdotool("key alt+Return");
    desktop.wait_for("true true 400");
    desktop.xdotool("key alt+Return");
    desktop.wait_until("the window has its size back", || size().ends_with("400x300"));
}

#[test]
fn a_tester_saves_the_kept_recording_with_a_key_or_through_a_rule_and_it_replays() {
    let rule = r#"Actions(rules: [(when: InputPressed(input: "KeyR"), actions: [SaveRecording])])"#;
    let folder = game(rule, &format!("{SAYS_READY} function S:onInput(e) if e.pressed then say(e.key) end end"));
    folder.replace("project.ron", "render:", r#"recording: (keep: true, key: "F2"), render:"#);
    folder.write("../user-dirs.dirs", format!("XDG_DOWNLOAD_DIR={:?}", folder.beside("downloads")));
    let desktop = Desktop::new(folder);
    let _game = desktop.open(desktop.cuelight("run game").env("XDG_CONFIG_HOME", desktop.folder.beside("")));
    desktop.wait_for("ready");
    for (count, key, said) in [(1, "F2", "ready\nF2\n"), (2, "r", "ready\nF2\nKeyR\n")] {
        desktop.xdotool(&format!("key {key}"));
        desktop.wait_until("it is saved", || desktop.read("err").matches(".cuerec\n").count() == count);
        let told = desktop.read("err");
        let file = told.trim().rsplit(' ').next().unwrap();
        assert!(file.contains("/downloads/Probe-frame-"), "{file}");
        let replayed = desktop.folder.cuelight(&format!("run game --headless --replay {file}"));
        assert_eq!((replayed.status, &*replayed.out, &*replayed.err), (0, said, ""));
    }
}
