//! Where the panels are in the window, and how that is saved.

use crate::base::Home;
use crate::ui::commands::{Region, Tab};
use eframe::egui::Pos2;
use egui_dock::{DockState, Node, NodeIndex, TabPath};
use ron::value::RawValue;
use serde::{Deserialize, Deserializer};

const LAYOUT_FILE: &str = "layout.ron";

pub(super) struct Layout {
    normal: DockState<Tab>,
    /// A copy of one group of tabs, which is shown in place of the normal layout.
    maximized: Option<DockState<Tab>>,
    /// While the bottom group is folded down to its tabs: where its split goes back to when it is unfolded.
    unfolded_split: Option<f32>,
}

impl Default for Layout {
    fn default() -> Self {
        let mut dock = DockState::new(Region::Centre.tabs().collect());
        let tree = dock.main_surface_mut();
        let [rest, _] = tree.split_right(NodeIndex::root(), 0.76, Region::Right.tabs().collect());
        let [top, _] = tree.split_below(rest, 0.61, Region::Bottom.tabs().collect());
        tree.split_left(top, 0.23, Region::Left.tabs().collect());
        Self::new(dock)
    }
}

impl Layout {
    fn new(normal: DockState<Tab>) -> Self {
        Self { normal, maximized: None, unfolded_split: None }
    }

    /// The saved layout, or the default if none can be read. One that another release saved is fitted to this one's
    /// panels, and otherwise stays as the user arranged it.
    pub fn load(home: &Home) -> Self {
        let Some(saved) = home.read(LAYOUT_FILE) else { return Self::default() };
        let Some(mut dock) = with_known_tabs(saved) else { return Self::default() };
        for &tab in Tab::ALL {
            if dock.find_tab(&tab).is_none() {
                insert_in_default_place(&mut dock, tab);
            }
        }
        Self::new(dock)
    }

    /// Saves the layout as it is when nothing is folded or maximized.
    pub fn save(&self, home: &Home) {
        let mut dock = self.normal.clone();
        if let Some(unfolded) = self.unfolded_split
            && let Some(split) = bottom_split(&mut dock)
        {
            *split = unfolded;
        }
        home.write(LAYOUT_FILE, &dock);
    }

    /// The arrangement that is on screen.
    pub fn shown_mut(&mut self) -> &mut DockState<Tab> {
        self.maximized.as_mut().unwrap_or(&mut self.normal)
    }

    pub fn toggle_folded(&mut self) {
        let Some(split) = bottom_split(&mut self.normal) else { return };
        match self.unfolded_split.take() {
            Some(unfolded) => *split = unfolded,
            None => self.unfolded_split = Some(std::mem::replace(split, 1.0)),
        }
    }

    /// Unfolds the bottom group, if this tab is in it.
    pub fn unfold_for(&mut self, tab: Tab) {
        let group_of = |tab| self.normal.find_main_surface_tab(&tab).map(|(node, _)| node);
        if self.unfolded_split.is_some() && group_of(tab) == group_of(Tab::Timeline) {
            self.toggle_folded();
        }
    }

    /// Brings a tab to the front, and undoes any folding or maximizing that hides it.
    pub fn show(&mut self, tab: Tab) {
        self.unfold_for(tab);
        self.maximized.take_if(|dock| dock.find_tab(&tab).is_none());
        if let Some(maximized) = &mut self.maximized {
            activate(maximized, tab);
        }
        activate(&mut self.normal, tab);
    }

    /// Shows `replacement` if `shown` is at the front of its group.
    pub fn replace(&mut self, shown: Tab, replacement: Tab) {
        if self.shown_mut().iter_leaves().any(|(_, leaf)| leaf.tabs.get(leaf.active.0) == Some(&shown)) {
            self.show(replacement);
        }
    }

    /// Fills the window with the group under the pointer, or else the Scene view's. A second call restores the layout.
    pub fn toggle_maximized(&mut self, pointer: Option<Pos2>) {
        if self.maximized.take().is_some() {
            return;
        }
        let groups = || self.normal.iter_leaves().map(|(_, leaf)| leaf);
        let pointed = pointer.and_then(|pointer| groups().find(|group| group.rect.contains(pointer)));
        let Some(group) = pointed.or_else(|| groups().find(|group| group.tabs.contains(&Tab::Scene))) else { return };
        let active = group.tabs.get(group.active.0).copied();
        self.maximized = Some(DockState::new(group.tabs.clone()));
        if let Some(tab) = active {
            self.show(tab);
        }
    }
}

fn activate(dock: &mut DockState<Tab>, tab: Tab) {
    if let Some(path) = dock.find_tab(&tab) {
        // This fails only for a path that is not in the dock.
        _ = dock.set_active_tab(path);
    }
}

/// The share of the height above the Timeline's group, if that group is the lower half of a split.
fn bottom_split(dock: &mut DockState<Tab>) -> Option<&mut f32> {
    let (node, _) = dock.find_main_surface_tab(&Tab::Timeline)?;
    match &mut dock.main_surface_mut()[node.parent()?] {
        Node::Vertical(split) if node.is_right() => Some(&mut split.fraction),
        _ => None,
    }
}

/// A tab in a saved layout. It holds `None` for a panel that this release does not have.
struct SavedTab(Option<Tab>);

impl<'de> Deserialize<'de> for SavedTab {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Box::<RawValue>::deserialize(deserializer)?.into_rust().ok()))
    }
}

fn first_unknown_or_repeated(dock: &DockState<SavedTab>) -> Option<TabPath> {
    let mut seen = Vec::new();
    for (path, saved) in dock.iter_all_tabs() {
        match saved.0 {
            Some(tab) if !seen.contains(&tab) => seen.push(tab),
            _ => return Some(path),
        }
    }
    None
}

/// Drops the unknown and repeated tabs. Returns `None` if that leaves no tab at all.
fn with_known_tabs(mut saved: DockState<SavedTab>) -> Option<DockState<Tab>> {
    // Filtering alone would lose the neighbours of a group that it empties, where `remove_tab` keeps them.
    while let Some(path) = first_unknown_or_repeated(&saved) {
        saved.remove_tab(path)?;
    }
    let mut dock = saved.filter_map_tabs(|saved| saved.0);
    let (first_group, _) = dock.iter_leaves().next()?;
    if dock.surfaces_count() != saved.surfaces_count() {
        // The floating windows have been renumbered, so the saved focus may name one that is not there.
        dock.set_focused_node_and_surface(first_group);
    }
    Some(dock)
}

/// Adds a tab beside its nearest neighbour of the default layout, wherever the user has put that one.
/// The tab at the front of that group stays there.
fn insert_in_default_place(dock: &mut DockState<Tab>, tab: Tab) {
    let neighbours: Vec<Tab> = tab.region().tabs().collect();
    let (earlier, later) = neighbours.split_at(neighbours.iter().take_while(|&&other| other != tab).count());
    let after_earlier = earlier.iter().rev().find_map(|other| dock.find_tab(other)).map(|path| (path, path.tab.0 + 1));
    let before_later = later.iter().find_map(|other| dock.find_tab(other)).map(|path| (path, path.tab.0));
    if let Some((path, index)) = after_earlier.or(before_later)
        && let Ok(group) = dock.leaf_mut(path.node_path())
    {
        group.tabs.insert(index, tab);
        if index <= group.active.0 {
            group.active.0 += 1;
        }
    } else {
        add_region(dock, tab);
    }
}

/// Gives a tab a new group on its region's side of the window.
fn add_region(dock: &mut DockState<Tab>, tab: Tab) {
    let tree = dock.main_surface_mut();
    if tree.num_tabs() == 0 {
        return tree.push_to_first_leaf(tab);
    }
    let root = NodeIndex::root();
    match tab.region() {
        Region::Left => tree.split_left(root, 0.2, vec![tab]),
        Region::Centre => tree.split_above(root, 0.5, vec![tab]),
        Region::Right => tree.split_right(root, 0.76, vec![tab]),
        Region::Bottom => tree.split_below(root, 0.61, vec![tab]),
    };
}
