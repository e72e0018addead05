//! A dialog that blocks the window until one of its buttons is chosen.

use super::theme;
use super::widgets::{self, Look};
use eframe::egui::{self, Key, Ui, vec2};

/// Each button stands for an answer of type `A`.
pub struct Modal<'a, A> {
    title: &'a str,
    buttons: Vec<(&'a str, A)>,
    on_escape: Option<A>,
}

impl<'a, A: Copy> Modal<'a, A> {
    pub fn new(title: &'a str) -> Self {
        Self { title, buttons: Vec::new(), on_escape: None }
    }

    /// Adds a button. The first one added is the primary button, which Enter chooses too.
    pub fn button(mut self, label: &'a str, answer: A) -> Self {
        self.buttons.push((label, answer));
        self
    }

    /// Adds a Cancel button, which Escape chooses too.
    pub fn cancel(mut self, answer: A) -> Self {
        self.on_escape = Some(answer);
        self.button("Cancel", answer)
    }

    /// Returns the answer, in the frame in which it is given.
    pub fn show(self, ctx: &egui::Context, content: impl FnOnce(&mut Ui)) -> Option<A> {
        let id = egui::Id::unique(self.title);
        let has_focused_widget = || ctx.memory(|memory| memory.focused().is_some());
        let had_focused_widget = has_focused_widget();
        let was_open = ctx.memory(|memory| memory.top_modal_layer().is_some_and(|layer| layer.id == id));
        let frame = egui::Frame::window(&ctx.global_style());
        let shown = egui::Modal::new(id).frame(frame).show(ctx, |ui| {
            ui.set_width(460.0);
            ui.spacing_mut().item_spacing.y = 10.0;
            ui.label(egui::RichText::new(self.title).heading().color(theme::STRONG));
            content(ui);
            self.button_row(ui)
        });
        if shown.inner.is_some() {
            return shown.inner;
        }
        let is_pressed = |key| ctx.input(|input| input.key_pressed(key));
        if self.on_escape.is_some() && is_pressed(Key::Escape) {
            return self.on_escape;
        }
        // Enter belongs to the focused widget if there is one, and the Enter that opened the dialog must not answer it.
        if is_pressed(Key::Enter) && was_open && !had_focused_widget && !has_focused_widget() {
            return self.buttons.first().map(|&(_, answer)| answer);
        }
        None
    }

    fn button_row(&self, ui: &mut Ui) -> Option<A> {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 30.0));
        let row = &mut widgets::from_right(ui, rect.with_min_y(rect.top() + 6.0));
        row.spacing_mut().item_spacing.x = 8.0;
        let mut chosen = None;
        let mut look = Look::Primary;
        for &(label, answer) in &self.buttons {
            if widgets::button(row, None, label, look).clicked() {
                chosen = Some(answer);
            }
            look = Look::Filled;
        }
        chosen
    }
}
