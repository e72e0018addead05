//! Whether a panel was the last to be clicked, so that the editing keys mean what is in it.

use eframe::egui::{Context, Order, Ui};

#[derive(Clone, Copy, Default)]
pub struct PanelFocus {
    is_focused: bool,
    drawn_in_pass: u64,
}

impl PanelFocus {
    /// Call this each time that the panel is drawn.
    pub fn follow(&mut self, ui: &Ui) {
        self.drawn_in_pass = ui.ctx().cumulative_pass_nr();
        if ui.input(|input| input.pointer.any_pressed())
            && let Some(pressed) = ui.input(|input| input.pointer.interact_pos())
            && ui.ctx().layer_id_at(pressed).is_none_or(|layer| layer.order == Order::Background)
        {
            self.is_focused = ui.max_rect().contains(pressed);
        }
    }

    pub fn has_keyboard(&self, ctx: &Context) -> bool {
        let is_shown = ctx.cumulative_pass_nr() <= self.drawn_in_pass + 1;
        self.is_focused && is_shown && !ctx.text_edit_focused()
    }
}
