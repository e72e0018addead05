//! Layouts that were saved by a release with other panels.

use super::*;
use cuelight::ui::commands::Tab;
use egui_dock::{DockState, NodeIndex};
use serde::{Deserialize, Serialize};

/// The names in a saved layout, with one that the editor does not know.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Saved {
    Hierarchy,
    History,
    Scene,
    Game,
    Script,
    Inspector,
    Settings,
    Assets,
    Timeline,
    Console,
    Problems,
    Tests,
    Breakpoints,
    Profile,
    Retired,
    /// A panel that came after the release that saved the layout.
    #[serde(other)]
    Newer,
}

use Saved::*;

const BOTTOM: [Saved; 7] = [Assets, Timeline, Console, Problems, Tests, Breakpoints, Profile];

/// A layout unlike the default: `left` is at the left edge, and the Hierarchy shares its group with the Inspector.
fn custom(left: &[Saved], lower: &[Saved]) -> DockState<Saved> {
    let mut dock = DockState::new(vec![Scene, Game, Script]);
    let tree = dock.main_surface_mut();
    let [rest, _] = tree.split_left(NodeIndex::root(), 0.3, left.into());
    let [top, _] = tree.split_below(rest, 0.5, lower.into());
    tree.split_right(top, 0.6, vec![Inspector, Settings, Hierarchy]);
    dock
}

/// Starts the editor with a saved layout, and returns the layout that it saves when it quits.
fn reopened(dock: &DockState<Saved>) -> DockState<Saved> {
    let folder = Folder::with_scene("").with("../home/layout.ron", ron::to_string(dock).unwrap());
    let mut app = App::open(&folder);
    assert_eq!(app.texts(Role::Tab).iter().filter(|name| name.ends_with(" tab")).count(), Tab::ALL.len());
    app.menu("File", "Quit");
    ron::from_str(&folder.read_beside("home/layout.ron")).unwrap()
}

fn groups(dock: &DockState<Saved>) -> Vec<Vec<Saved>> {
    dock.iter_leaves().map(|(_, leaf)| leaf.tabs.iter().copied().filter(|&tab| tab != Newer).collect()).collect()
}

#[test]
fn a_complete_layout_is_kept() {
    let saved = custom(&[History], &BOTTOM);
    assert_eq!(groups(&reopened(&saved)), groups(&saved));
}

#[test]
fn a_panel_that_a_saved_layout_lacks_joins_its_default_neighbours() {
    let mut saved = custom(&[History], &[Timeline, Console, Breakpoints]);
    saved.set_active_tab(saved.find_tab(&Breakpoints).unwrap()).unwrap();
    let loaded = reopened(&saved);
    assert_eq!(groups(&loaded), groups(&custom(&[History], &BOTTOM)));
    assert!(loaded.iter_leaves().any(|(_, leaf)| leaf.tabs[leaf.active.0] == Breakpoints));
}

#[test]
fn panels_whose_whole_region_is_missing_get_a_group_on_that_side() {
    let mut saved = DockState::new(vec![Scene, Game, Script, Inspector, Settings, Hierarchy, History]);
    let loaded = reopened(&saved);
    saved.main_surface_mut().split_below(NodeIndex::root(), 0.5, BOTTOM.into());
    assert_eq!(groups(&loaded), groups(&saved));
    assert!(loaded.main_surface()[NodeIndex::root()].is_vertical());
}

#[test]
fn an_unknown_or_repeated_tab_is_all_that_a_saved_layout_loses() {
    let lower = [Assets, Retired, Timeline, Console, Problems, Console, Tests, Breakpoints, Profile];
    assert_eq!(groups(&reopened(&custom(&[History], &lower))), groups(&custom(&[History], &BOTTOM)));

    let lower = [&BOTTOM[..], &[History]].concat();
    let mut saved = custom(&[Retired], &lower);
    saved.add_window(vec![Retired]);
    assert_eq!(groups(&reopened(&saved)), [lower, vec![Scene, Game, Script], vec![Inspector, Settings, Hierarchy]]);
}

#[test]
fn in_the_smallest_window_tabs_and_fields_have_room() {
    let folder = Folder::with_scene(r#"(name: "A")"#);
    let mut app = App::open(&folder);
    app.harness.set_size(eframe::egui::vec2(900.0, 560.0));
    app.settle();
    app.select("A");
    assert!(app.rect(Role::Tab, "History tab").right() <= app.rect(Role::Tab, "Scene tab").left());
    let field = app.rect(None, "Position X");
    assert!(field.width() > 50.0 && field.top() >= app.rect(None, "Position label").bottom());
}
