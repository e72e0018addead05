//! Hands the pointer to the tool that is in use.

use super::Scope;
use super::blockout::Blockout;
use super::dropping::AssetDrop;
use super::handles::Handles;
use super::manipulator::Manipulator;
use super::measure::Measure;
use super::paint::Paint;
use super::paths::PathEditor;
use super::piece::Pieces;
use super::press::{Pointer, Press};
use super::selecting::Selector;
use crate::ui::commands::{Queue, Tool, ViewCommand};
use eframe::egui::{DragAndDrop, Key, Ui};

#[derive(Default)]
pub(super) struct Tools {
    pub paint: Paint,
    pub pieces: Pieces,
    press: Press,
    manipulator: Manipulator,
    handles: Handles,
    selector: Selector,
    paths: PathEditor,
    blockout: Blockout,
    measure: Measure,
    asset_drop: AssetDrop,
}

impl Tools {
    /// The part of a frame that comes before the view is rendered.
    pub fn read_input(&mut self, ui: &Ui, scope: &Scope, queue: &mut Queue, tool: Tool) -> Pointer {
        let is_idle = scope.response.hovered() && !ui.input(|input| input.pointer.any_down());
        if Tool::BUILDING.contains(&tool) && is_idle && ui.input(|input| input.key_pressed(Key::Escape)) {
            queue.push(ViewCommand::UseTool(Tool::Move));
        }
        let pointer = self.press.read(ui, scope.response);
        let pointer = if DragAndDrop::has_any_payload(ui.ctx()) { Pointer::Away } else { pointer };
        if tool == Tool::Paint {
            self.paint.update(scope, queue, &mut self.pieces, pointer);
        } else {
            self.paint.put_down();
        }
        pointer
    }

    pub fn ui(&mut self, ui: &mut Ui, scope: &Scope, queue: &mut Queue, tool: Tool, pointer: Pointer) {
        let is_adding_points = self.paths.ui(ui, scope, queue);
        match tool {
            _ if is_adding_points => {}
            Tool::Move | Tool::Rotate | Tool::Scale => {
                let gizmo = self.manipulator.ui(ui, scope, queue, tool, self.selector.is_box_selecting());
                let has_handles = tool != Tool::Rotate && !self.manipulator.is_dragging();
                if has_handles {
                    self.handles.ui(ui, scope, queue, tool, gizmo.as_ref());
                }
                if !(self.manipulator.is_dragging() || has_handles && self.handles.is_dragging()) {
                    self.selector.ui(ui, scope, queue);
                }
            }
            Tool::Paint => self.paint.ui(ui, scope, queue),
            Tool::Block => {
                self.handles.ui(ui, scope, queue, tool, None);
                if self.handles.is_dragging() {
                    self.press = Press::default();
                }
                let is_taken = self.handles.is_dragging() || self.handles.is_hovered();
                self.blockout.ui(ui, scope, queue, if is_taken { Pointer::Away } else { pointer });
            }
            Tool::Measure => self.measure.ui(ui, scope, pointer),
        }
        self.asset_drop.ui(ui, scope, queue, &mut self.pieces);
    }
}
