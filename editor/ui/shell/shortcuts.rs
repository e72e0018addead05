//! Turns keys into commands.

use super::Panels;
use crate::ui::commands;
use crate::ui::commands::{Command, EditCommand, Keymap, Queue};
use eframe::egui::{self, Event, KeyboardShortcut};

struct Binding {
    shortcut: KeyboardShortcut,
    command: Command,
    is_global: bool,
}

/// A shortcut that is pressed in a text box must act on the typed text. So its command waits twice: until the keys
/// before it have reached the box, and for one more frame while the box commits its text.
pub(super) struct Shortcuts {
    keymap: Keymap,
    bindings: Vec<Binding>,
    awaiting_keys: Vec<Command>,
    awaiting_commit: Vec<Command>,
}

impl Shortcuts {
    pub fn new(keymap: Keymap) -> Self {
        let mut bindings = Vec::new();
        for command in commands::bindable() {
            let spec = command.spec();
            for shortcut in keymap.shortcuts(&spec) {
                let is_global = spec.is_global && !can_be_typed(&shortcut);
                bindings.push(Binding { shortcut, command: command.clone(), is_global });
            }
        }
        // egui lets Ctrl+Z match Ctrl+Shift+Z, so those with more modifiers are tried first. Then come the user's own,
        // which a later release may have given to something else.
        bindings.sort_by_key(|Binding { shortcut, command, .. }| {
            (!shortcut.modifiers.shift, !shortcut.modifiers.alt, !keymap.is_changed(&command.spec()))
        });
        Self { keymap, bindings, awaiting_keys: Vec::new(), awaiting_commit: Vec::new() }
    }

    pub fn keymap(&self) -> &Keymap {
        &self.keymap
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
        for command in self.take_pressed(ctx, is_keyboard_taken) {
            if is_typing {
                self.awaiting_keys.push(command);
            } else {
                queue.push(command);
            }
        }
        if !is_keyboard_taken {
            read_clipboard_events(ctx, queue);
        }
        if !self.awaiting_keys.is_empty() || !self.awaiting_commit.is_empty() {
            ctx.request_repaint();
        }
    }

    /// A slow frame may have several presses. They keep their order, so that Ctrl+Z and then Ctrl+S saves what is left.
    fn take_pressed(&self, ctx: &egui::Context, is_keyboard_taken: bool) -> Vec<Command> {
        let mut commands = Vec::new();
        let mut take = |event: &Event| {
            let Event::Key { key, modifiers, pressed: true, repeat, .. } = *event else { return false };
            let Some(binding) = self.bindings.iter().find(|Binding { shortcut, is_global, .. }| {
                (*is_global || !is_keyboard_taken)
                    && shortcut.logical_key == key
                    && modifiers.matches_logically(shortcut.modifiers)
            }) else {
                return false;
            };
            // A key that is held must not pile up commands behind a slow one.
            if !repeat || commands.is_empty() {
                commands.push(binding.command.clone());
            }
            true
        };
        ctx.input_mut(|input| input.events.retain(|event| !take(event)));
        commands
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

/// Whether a text box needs these keys, which is so of all but function keys and those with Ctrl.
fn can_be_typed(shortcut: &KeyboardShortcut) -> bool {
    let is_function_key = shortcut.logical_key.name().strip_prefix('F').is_some_and(|rest| rest.parse::<u8>().is_ok());
    !is_function_key && !shortcut.modifiers.command
}

/// The system reports Copy, Cut and Paste as events of their own, not as keys.
fn read_clipboard_events(ctx: &egui::Context, queue: &mut Queue) {
    ctx.input(|input| {
        for event in &input.events {
            match event {
                Event::Copy => queue.push(EditCommand::Copy),
                Event::Cut => queue.push(EditCommand::Cut),
                Event::Paste(text) if text.trim_start().starts_with("Clip(") => {
                    let text = text.clone();
                    queue.later(move |work| work.paste_keys(&text));
                }
                Event::Paste(text) => {
                    let text = text.clone();
                    queue.later(move |work| work.paste_entities(text));
                }
                _ => {}
            }
        }
    });
}
