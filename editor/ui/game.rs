//! The Game view: what the scene's camera sees, and the input that goes to the game.

use super::canvas::{Canvas, Painter, Shot};
use super::queue::Queue;
use super::{placing, widgets};
use crate::play::Pace;
use crate::workspace::Workspace;
use cuelight_runtime::glam::Vec2;
use cuelight_runtime::input::gamepad::{self, Gamepads};
use cuelight_runtime::input::{Control, Event};
use cuelight_runtime::render::{DrawList, Gatherer};
use cuelight_runtime::ui::Screen;
use eframe::egui::accesskit::Role;
use eframe::egui::{
    self, CursorGrab, EventFilter, Key, MouseWheelUnit, PointerButton, Rect, Response, Sense, Ui, ViewportCommand,
};
use lucide_icons::Icon;

const POINTS_PER_NOTCH: f32 = 40.0;

#[derive(Default)]
pub struct GameView {
    canvas: Canvas,
    /// The draw list of a world that is not running, and the revisions of it and its art.
    still: ([u64; 3], DrawList),
    gatherer: Gatherer,
    grip: Option<placing::Grip>,
    /// Stands for the draw list that is shown.
    revision: u64,
    events: Vec<Event>,
    /// Keys and buttons that went down in the game. Only these come up there.
    held: Vec<Control>,
    wants_keyboard: bool,
    /// Whether the view has been shown with the focus in this frame.
    is_focused: bool,
    has_keyboard: bool,
    is_capturing: bool,
    /// A text entry of the game has the keyboard.
    is_typing: bool,
    /// Looked for at the first Play, since that takes a while.
    gamepads: Option<Option<Box<dyn Gamepads>>>,
}

/// The name that winit, and so the game, gives a key.
fn control_of(key: Key) -> Option<Control> {
    let name = match key {
        Key::OpenBracket => "BracketLeft".into(),
        Key::CloseBracket => "BracketRight".into(),
        Key::Backtick => "Backquote".into(),
        Key::Equals => "Equal".into(),
        Key::Plus => "NumpadAdd".into(),
        _ => format!("{key:?}"),
    };
    let digit = name.strip_prefix("Num").map(|digit| format!("Digit{digit}"));
    [format!("Key{name}"), name.clone()].into_iter().chain(digit).find_map(|name| Control::find(&name))
}

fn control_of_button(button: PointerButton) -> Option<Control> {
    Control::mouse(["Left", "Right", "Middle", "Back", "Forward"][button as usize])
}

impl GameView {
    pub fn take_keyboard(&mut self) {
        self.wants_keyboard = true;
    }

    pub fn has_keyboard(&self) -> bool {
        self.has_keyboard
    }

    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue, painter: Option<&mut Painter>) {
        // The game keeps its window's size and shape, so that pixels mean the same here as in the exported game.
        let (all, window) = (ui.available_rect_before_wrap(), &work.project.settings.window);
        let size = egui::vec2(window.width as f32, window.height as f32);
        let rect = Rect::from_center_size(all.center(), size * (all.size() / size).min_elem().max(0.0));
        let running = work.run.as_ref().filter(|run| run.past.is_none() && run.shown().is_some());
        let stage = work.stage();
        let revisions = [stage.revision(), work.art.revision(), work.revision];
        if std::mem::replace(&mut self.still.0, revisions) != revisions {
            self.still.1 = if running.is_none() {
                let screen = Screen::new(&stage.world, &work.art, window.size(), window.size());
                self.gatherer.gather(&stage.world, &work.art, &stage.world).with_ui(&screen, &Default::default())
            } else {
                DrawList::default()
            };
            self.revision += 1;
        }
        let list = running.map_or(&self.still.1, |run| &run.draw_list);
        if list.cameras.is_empty() && list.ui.is_empty() {
            widgets::empty_state(ui, Icon::VideoOff, "The scene has no active camera. Choose Add, then Add camera.");
        } else {
            let shot =
                Shot { revision: self.revision, view: None, grid: false, msaa: work.project.settings.render.msaa };
            self.canvas.show(ui, painter, rect, list, shot);
        }
        let response = ui.interact(rect, egui::Id::unique("game view"), Sense::click_and_drag());
        widgets::name(&response, Role::Canvas, "Game view");
        if work.is_editing() {
            placing::ui(ui, work, queue, &response, &mut self.grip);
        }
        if !work.is_playing() {
            return response.surrender_focus();
        }
        if std::mem::take(&mut self.wants_keyboard) || response.is_pointer_button_down_on() || response.clicked() {
            response.request_focus();
        }
        let filter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        self.is_focused = response.has_focus();
        self.is_typing = self.is_focused && work.run.as_ref().is_some_and(|run| run.is_typing);
        if self.is_typing {
            ui.output_mut(|output| {
                output.ime = Some(egui::output::IMEOutput {
                    rect,
                    cursor_rect: Rect::from_center_size(rect.center(), egui::Vec2::ZERO),
                    should_interrupt_composition: false,
                    purpose: Default::default(),
                })
            });
        }
        ui.input(|input| input.events.clone())
            .into_iter()
            .for_each(|event| self.translate(event, &response, size.x / rect.width()));
    }

    fn translate(&mut self, event: egui::Event, view: &Response, scale: f32) {
        let pixel = |position: egui::Pos2| {
            Event::Pointer(Vec2::from(<[f32; 2]>::from((position - view.rect.min) * scale)).round())
        };
        let is_over = view.contains_pointer() || self.is_capturing;
        match event {
            egui::Event::Key { key: Key::Escape, pressed: true, .. } if self.is_capturing => view.surrender_focus(),
            egui::Event::Key { key, physical_key, pressed, repeat: false, .. } if self.is_focused => {
                self.press(control_of(physical_key.unwrap_or(key)), pressed);
            }
            egui::Event::Key { key: Key::Backspace, pressed: true, .. } if self.is_typing => {
                self.events.push(Event::Text('\u{8}'))
            }
            egui::Event::Text(text) | egui::Event::Paste(text) | egui::Event::Ime(egui::ImeEvent::Commit(text))
                if self.is_typing =>
            {
                self.events.extend(text.chars().map(Event::Text))
            }
            egui::Event::MouseMoved(motion) if self.is_capturing => {
                self.events.push(Event::Motion(Vec2::new(motion.x, motion.y)))
            }
            egui::Event::PointerMoved(position)
                if !self.is_capturing && (is_over || view.is_pointer_button_down_on()) =>
            {
                self.events.push(pixel(position))
            }
            egui::Event::PointerButton { button, pressed, .. } if is_over || !pressed => {
                self.press(control_of_button(button), pressed)
            }
            egui::Event::MouseWheel { unit, delta, .. } if is_over => {
                let notches = delta / if unit == MouseWheelUnit::Point { POINTS_PER_NOTCH } else { 1.0 };
                self.events.push(Event::Wheel(Vec2::new(-notches.x, notches.y)));
            }
            _ => {}
        }
    }

    fn press(&mut self, control: Option<Control>, is_down: bool) {
        let Some(control) = control.filter(|it| is_down || self.held.contains(it)) else { return };
        self.held.retain(|&other| other != control);
        self.held.extend(is_down.then_some(control));
        self.events.push(Event::button(control, is_down));
    }

    /// Hands this frame's input to the game. It is called whether or not the view was shown.
    pub fn feed(&mut self, ctx: &egui::Context, work: &mut Workspace) {
        let (has_keyboard, mut events) = (std::mem::take(&mut self.is_focused), std::mem::take(&mut self.events));
        if std::mem::replace(&mut self.has_keyboard, has_keyboard) && !has_keyboard {
            events.push(Event::FocusLost);
            self.held.clear();
        }
        let mut captures = false;
        if let Some(run) = work.run.as_mut().filter(|run| run.is_live()) {
            let gamepads = self.gamepads.get_or_insert_with(|| gamepad::connect().map(|pads| Box::new(pads) as _));
            gamepads.iter_mut().for_each(|pads| pads.poll(&mut events));
            events.into_iter().for_each(|event| run.input.push(event));
            captures = has_keyboard && run.is_pointer_captured && run.pace == Pace::Running;
        }
        if std::mem::replace(&mut self.is_capturing, captures) != captures {
            // Each system supports only one way of holding the pointer.
            let grab = if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };
            ctx.send_viewport_cmd(ViewportCommand::CursorGrab(if captures { grab } else { CursorGrab::None }));
        }
        if captures {
            ctx.set_cursor_icon(egui::CursorIcon::None);
        }
    }
}
