//! The Paint tool's settings, and their controls.

use super::grid::{Anchor, Grid};
use crate::ui::commands::{BuildCommand, Queue};
use crate::ui::kit::widgets;
use crate::ui::kit::widgets::{Look, icon_button};
use crate::ui::panels::scene::piece::{Footprint, Form};
use crate::ui::panels::scene::toolbar::number_box;
use crate::workspace::Workspace;
use eframe::egui::Ui;
use lucide_icons::Icon;

/// What a drag lays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    #[default]
    Single,
    Line,
    Rectangle,
    Scatter,
}

const MODES: [(Mode, Icon, &str); 4] = [
    (Mode::Single, Icon::Pencil, "Paint singly"),
    (Mode::Line, Icon::Slash, "Paint a line"),
    (Mode::Rectangle, Icon::Square, "Paint a rectangle"),
    (Mode::Scatter, Icon::SprayCan, "Scatter on surfaces"),
];

const ANCHORS: [(Anchor, Icon, &str); 3] = [
    (Anchor::Cells, Icon::SquareDot, "In cells"),
    (Anchor::Edges, Icon::PanelLeft, "On edges"),
    (Anchor::Corners, Icon::VectorSquare, "On corners"),
];

#[derive(Clone, Copy)]
pub(super) struct ScatterSettings {
    /// The least and the greatest scale.
    pub sizes: [f32; 2],
    /// How far a prop may land from the pointer's path, in metres.
    pub spread: f32,
    /// The least gap between two props, in metres.
    pub gap: f32,
}

impl Default for ScatterSettings {
    fn default() -> Self {
        Self { sizes: [0.85, 1.15], spread: 1.0, gap: 0.5 }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum SizeSource {
    #[default]
    Nothing,
    Piece,
    Typed,
}

#[derive(Default)]
pub struct Brush {
    pub is_erasing: bool,
    pub mode: Mode,
    pub(super) grid: Grid,
    pub(super) scatter: ScatterSettings,
    size_source: SizeSource,
}

impl Brush {
    pub fn turn(&mut self, quarters: i32) {
        self.grid.turns = (self.grid.turns + quarters).rem_euclid(4);
    }

    pub fn raise(&mut self, cells: f32) {
        self.grid.height = ((self.grid.height + self.grid.size * cells) * 1e4).round() / 1e4;
    }

    /// Sets the grid up for a piece that has just been chosen. Props and trimmings keep the grid of their kit.
    pub(super) fn adopt(&mut self, footprint: &Footprint) {
        let form = footprint.form();
        let size = footprint.cell_size();
        let ratio = self.grid.size / size;
        let sets_size = match (self.size_source, form) {
            (SizeSource::Nothing, _) | (SizeSource::Piece, Form::Tile) => true,
            (SizeSource::Piece, Form::Wall) => ratio < 1.0 || (ratio - ratio.round()).abs() < 1e-3,
            (SizeSource::Piece, Form::Prop) | (SizeSource::Typed, _) => false,
        };
        if sets_size {
            self.grid.size = size;
            self.size_source = SizeSource::Piece;
        }
        let anchor = if form == Form::Wall { Anchor::Edges } else { Anchor::Cells };
        if std::mem::replace(&mut self.grid.anchor, anchor) != anchor {
            self.grid.turns = 0;
        }
        self.is_erasing = false;
    }

    /// `suggested` is the size of cell that the chosen piece was made for.
    pub(super) fn controls(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue, suggested: Option<f32>) {
        choice(ui, &mut self.mode, &MODES);
        widgets::divider(ui);
        if self.mode == Mode::Scatter {
            let [least, greatest] = &mut self.scatter.sizes;
            number_box(ui, "Size", "Least size", least, 0.01..=*greatest, "×");
            number_box(ui, "to", "Greatest size", greatest, *least..=100.0, "×");
            number_box(ui, "Spread", "Spread", &mut self.scatter.spread, 0.0..=100.0, " m");
            number_box(ui, "Gap", "Gap", &mut self.scatter.gap, 0.0..=100.0, " m");
            widgets::divider(ui);
        } else {
            self.grid_controls(ui, suggested);
            widgets::divider(ui);
            queue.icon_button(ui, work, BuildCommand::TurnLeft, Look::Plain);
        }
        queue.icon_button(ui, work, BuildCommand::ToggleErasing, Look::Toggle(self.is_erasing));
    }

    fn grid_controls(&mut self, ui: &mut Ui, suggested: Option<f32>) {
        choice(ui, &mut self.grid.anchor, &ANCHORS);
        widgets::divider(ui);
        number_box(ui, "Height", "Grid height", &mut self.grid.height, -1e5..=1e5, " m");
        if number_box(ui, "Cell", "Cell size", &mut self.grid.size, 0.01..=1000.0, " m").changed() {
            self.size_source = SizeSource::Typed;
        }
        if let Some(size) = suggested.filter(|&size| size != self.grid.size) {
            let button = widgets::button(ui, None, &format!("Use {size} m"), Look::Link);
            if button.on_hover_text("The size of the chosen piece").clicked() {
                self.grid.size = size;
                self.size_source = SizeSource::Piece;
            }
        }
    }
}

fn choice<T: Copy + PartialEq>(ui: &mut Ui, current: &mut T, options: &[(T, Icon, &str)]) {
    for &(option, icon, label) in options {
        if icon_button(ui, icon, label, Look::Toggle(option == *current)).clicked() {
            *current = option;
        }
    }
}
