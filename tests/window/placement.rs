//! The editor's window: where it first opens, and that it opens again as it was left.

use super::*;

/// The active window's width and height.
fn size(desktop: &Desktop) -> Vec<u32> {
    let geometry = desktop.xdotool("getactivewindow getwindowgeometry --shell");
    let number = |name| geometry.lines().find_map(|line| line.strip_prefix(name)?.parse().ok());
    ["WIDTH=", "HEIGHT="].into_iter().filter_map(number).collect()
}

#[test]
fn a_window_that_is_too_large_is_fitted_to_the_screen_and_its_next_size_is_remembered() {
    let desktop = Desktop::new(game("", ""));
    desktop
        .folder
        .write("../home/window.ron", "(position: Some((3000, 0)), size: (2500.0, 1400.0), is_maximized: false)");
    let mut editor = desktop.open(&mut desktop.cuelight("game"));
    desktop.wait_until("it fits the screen", || size(&desktop) == [1560, 900]);
    desktop.xdotool("getactivewindow windowsize 1000 600");
    desktop.wait_until("it has been resized", || size(&desktop) == [1000, 600]);
    desktop.wait_until("Ctrl+Q has closed the editor", || {
        desktop.xdotool("key ctrl+q");
        editor.has_ended()
    });
    let _editor = desktop.open(&mut desktop.cuelight("game"));
    desktop.wait_until("it is as it was left", || size(&desktop) == [1000, 600]);
}
