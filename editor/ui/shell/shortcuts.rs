//! Turns keys into commands.

use super::Panels;
use crate::ui::commands;
use crate::ui::commands::{Command, EditCommand, Queue};
use eframe::egui::{self, Event, KeyboardShortcut};

struct Binding {
    shortcut: KeyboardShortcut,
    command: Command,
    is_global: bool,
}

/// A shortcut that is pressed in a text box must act on the typed text. So its command waits twice: until the keys
/// before it have reached the box, and for one more frame while the box commits its text.
pub(super) struct Shortcuts {
    bindings: Vec<Binding>,
    awaiting_keys: Vec<Command>,
    awaiting_commit: Vec<Command>,
}

impl Shortcuts {
    pub fn new() -> Self {
        let mut bindings = Vec::new();
        for command in commands::in_menus() {
            let spec = command.spec();
            for shortcut in spec.shortcuts() {
                bindings.push(Binding { shortcut, command: command.clone(), is_global: spec.is_global });
            }
        }
        // egui lets Ctrl+Z match Ctrl+Shift+Z, so those with Shift are tried first.
        bindings.sort_by_key(|binding| !binding.shortcut.modifiers.shift);
        Self { bindings, awaiting_keys: Vec::new(), awaiting_commit: Vec::new() }
    }

    /// Queues the commands whose text box has had its frame to commit.
    pub fn release_waiting(&mut self, queue: &mut Queue) {
        for command in self.awaiting_commit.drain(..) {
            queue.push(command);
        }
    }

    /// Queues the commands that this frame's keys ask for.
    pub fn read(&mut self, ctx: &egui::Context, panels: &Panels, queue: &mut Queue) {
        if ctx.memory(|memory| memory.top_modal_layer().is_some()) {
            return;
        }
        self.commit_typing(ctx, panels);
        let is_typing = ctx.text_edit_focused();
        let is_keyboard_taken = is_typing
            || egui::Popup::is_any_open(ctx)
            || panels.game.input.has_keyboard()
            || ctx.input(|input| input.pointer.any_down());
        for binding in &self.bindings {
            let is_available = binding.is_global || !is_keyboard_taken;
            if is_available && ctx.input_mut(|input| input.consume_shortcut(&binding.shortcut)) {
                if is_typing {
                    self.awaiting_keys.push(binding.command.clone());
                } else {
                    queue.push(binding.command.clone());
                }
            }
        }
        if !is_keyboard_taken {
            read_clipboard_events(ctx, queue);
        }
        if !self.awaiting_keys.is_empty() || !self.awaiting_commit.is_empty() {
            ctx.request_repaint();
        }
    }

    /// Once the keys before a waiting command have arrived, has the focused box commit its text.
    fn commit_typing(&mut self, ctx: &egui::Context, panels: &Panels) {
        let is_in_script = panels.script.has_keyboard(ctx);
        if self.awaiting_keys.is_empty() || is_in_script && panels.script.has_pending_keys() {
            return;
        }
        // The script editor commits every key at once, so it can keep the focus.
        if !is_in_script {
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
        self.awaiting_commit.append(&mut self.awaiting_keys);
    }
}

/// The system reports Copy, Cut and Paste as events of their own, not as keys.
fn read_clipboard_events(ctx: &egui::Context, queue: &mut Queue) {
    ctx.input(|input| {
        for event in &input.events {
            match event {
                Event::Copy => queue.push(EditCommand::Copy),
                Event::Cut => queue.push(EditCommand::Cut),
                Event::Paste(text) => {
                    let text = text.clone();
                    queue.edit(move |document| document.paste(&text));
                }
                _ => {}
            }
        }
    });
}
