//! The editor, through its widgets.

mod animation;
mod asset_views;
mod assets;
mod behaviours;
mod building;
mod changes;
mod components;
mod debugging;
mod end_to_end;
mod form;
mod game_ui;
mod gameplay_tests;
mod graphics;
mod habits;
mod hierarchy;
mod inspector;
mod layout;
mod lines;
mod live_edits;
mod memory;
mod navigation;
mod prefabs;
mod problems;
mod rewind;
mod rules;
mod safety;
mod scene_view;
mod script_help;
mod scripts;
mod start;
mod states;
mod timeline;

use super::path;
use crate::support::Folder;
use cuelight::base::Home;
use cuelight::documents::AnyDocument;
use cuelight::play::{PlayState, Run};
use cuelight::ui::Editor;
use cuelight::workspace::Workspace;
use cuelight_runtime::components::EntityProps;
use cuelight_runtime::glam::Vec3;
use eframe::egui::accesskit::Role;
use eframe::egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, Rect};
use egui_kittest::kittest::{NodeT, Queryable, by};
use egui_kittest::{Harness, HarnessBuilder, Node};
use std::time::{Duration, Instant};

const CTRL: Modifiers = Modifiers::COMMAND;
/// How long a test waits for something to happen. It is long enough that only a hang reaches it.
const TIMEOUT: Duration = Duration::from_secs(40);

struct App {
    harness: Harness<'static, Editor>,
    clipboard: String,
}

fn text_of(node: &Node) -> String {
    let node = node.accesskit_node();
    if node.role() == Role::Label { node.value().or(node.label()) } else { node.label() }.unwrap_or_default()
}

impl App {
    fn build(builder: HarnessBuilder<Editor>, folder: &Folder, opens_project: bool) -> Self {
        let home = Home(folder.beside("home"));
        let project = opens_project.then(|| folder.root());
        let harness = builder
            .with_size([1440.0, 1000.0])
            .build_eframe(move |creation| Editor::new(creation, home, project.as_deref()));
        let mut app = Self { harness, clipboard: String::new() };
        app.settle();
        app
    }

    fn open(folder: &Folder) -> Self {
        Self::build(Harness::builder(), folder, true)
    }

    fn work(&self) -> &Workspace {
        self.harness.state().workspace.as_ref().unwrap()
    }

    fn run(&self) -> &Run {
        self.work().run().unwrap()
    }

    /// Changes the workspace directly, as a shortcut for what another test does through the widgets.
    fn change(&mut self, change: impl FnOnce(&mut Workspace)) {
        change(self.harness.state_mut().workspace.as_mut().unwrap());
        self.settle();
    }

    fn step(&mut self) {
        self.harness.step();
        for command in &self.harness.output().platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.clipboard = text.clone();
            }
        }
    }

    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_done(self) {
            assert!(began.elapsed() < TIMEOUT, "it never happened; the window has {:?}", self.texts(None));
            std::thread::sleep(Duration::from_millis(1));
            self.step();
        }
        for _ in 0..2 {
            self.step();
        }
    }

    /// Waits for background work to end, but not for a running game.
    fn settle(&mut self) {
        for _ in 0..2 {
            self.step();
        }
        self.wait_until(|app| {
            let editor = app.harness.state();
            let is_idle =
                |it: &Workspace| !it.is_busy() || it.run().is_some_and(|run| run.state() == PlayState::Running);
            !editor.is_opening() && editor.workspace.as_ref().is_none_or(is_idle)
        });
    }

    fn nodes(&self, role: Option<Role>) -> impl Iterator<Item = Node<'_>> {
        self.harness.query_all(by().include_labels().predicate(move |node| role.is_none_or(|it| it == node.role())))
    }

    fn texts(&self, role: impl Into<Option<Role>>) -> Vec<String> {
        self.nodes(role.into()).map(|node| text_of(&node)).filter(|text| !text.is_empty()).collect()
    }

    fn shows(&self, part: &str) -> bool {
        self.texts(None).iter().any(|text| text.contains(part))
    }

    #[track_caller]
    fn wait_for_text(&mut self, part: &str) {
        self.wait_until(|app| app.shows(part));
    }

    /// Finds a widget by its whole label, or else by a part of it.
    #[track_caller]
    fn find(&self, role: impl Into<Option<Role>>, label: &str) -> Node<'_> {
        let role = role.into();
        let found = self
            .nodes(role)
            .filter(|it| text_of(it) == label)
            .last()
            .or_else(|| self.nodes(role).find(|it| text_of(it).contains(label)));
        found.unwrap_or_else(|| panic!("no {role:?} `{label}` among {:?}", self.texts(role)))
    }

    #[track_caller]
    fn rect(&self, role: impl Into<Option<Role>>, label: &str) -> Rect {
        self.find(role, label).rect()
    }

    fn send(&mut self, event: Event) {
        self.harness.event(event);
        self.step();
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        let modifiers = self.harness.ctx.input(|input| input.modifiers);
        self.send(Event::PointerMoved(pos));
        self.send(Event::PointerButton { pos, button, pressed, modifiers });
    }

    fn holding(&mut self, modifiers: Modifiers, act: impl FnOnce(&mut Self)) {
        self.send(Event::ModifiersChanged(modifiers));
        act(self);
        self.send(Event::ModifiersChanged(Modifiers::NONE));
    }

    fn click_at(&mut self, pos: Pos2, button: PointerButton) {
        for pressed in [true, false] {
            self.button(pos, button, pressed);
        }
        self.settle();
    }

    #[track_caller]
    fn click_on(&mut self, role: impl Into<Option<Role>>, label: &str) {
        self.click_at(self.rect(role, label).center(), PointerButton::Primary);
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.click_on(None, label);
    }

    /// Presses a button and moves the pointer, and leaves the button down.
    fn start_drag(&mut self, from: Pos2, to: Pos2, button: PointerButton) {
        self.button(from, button, true);
        for step in 1..=4 {
            self.send(Event::PointerMoved(from.lerp(to, step as f32 / 4.0)));
        }
        self.step();
    }

    fn drag_with(&mut self, from: Pos2, to: Pos2, button: PointerButton) {
        self.start_drag(from, to, button);
        self.button(to, button, false);
        self.settle();
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(from, to, PointerButton::Primary);
    }

    fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn key(&mut self, key: Key) {
        self.chord(Modifiers::NONE, key);
    }

    /// Gives the game an event that a real window would take from winit, ahead of egui.
    fn send_to_game(&mut self, event: cuelight_runtime::systems::input::Event) {
        let input = &mut self.harness.state_mut().panels.game.input;
        assert!(input.has_keyboard());
        input.push(event);
        self.step();
    }

    /// Replaces the text of whatever has the keyboard.
    fn type_over(&mut self, text: &str) {
        self.chord(CTRL, Key::A);
        self.send(Event::Text(text.into()));
        self.settle();
    }

    #[track_caller]
    fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.type_over(text);
        self.key(Key::Enter);
    }

    #[track_caller]
    fn choose(&mut self, label: &str, option: &str) {
        self.click(label);
        if self.shows("Type to search") {
            self.type_over(option);
        }
        self.click_on(Role::ListBoxOption, option);
    }

    #[track_caller]
    fn menu(&mut self, title: &str, item: &str) {
        self.click_on(Role::Button, title);
        self.click_on(Role::MenuItem, item);
    }

    #[track_caller]
    fn context_menu(&mut self, role: impl Into<Option<Role>>, label: &str, item: &str) {
        self.click_at(self.rect(role, label).center(), PointerButton::Secondary);
        self.click(item);
    }

    /// A place on an entity's row that no badge covers.
    #[track_caller]
    fn row(&self, name: &str) -> Pos2 {
        let rect = self.rect(Role::TreeItem, name);
        rect.lerp_inside([0.45, 0.5])
    }

    #[track_caller]
    fn select(&mut self, name: &str) {
        self.click_at(self.row(name), PointerButton::Primary);
    }

    #[track_caller]
    fn value(&self, label: &str) -> String {
        self.find(None, label).value().unwrap_or_default()
    }

    #[track_caller]
    fn props(&self, path: &str) -> EntityProps {
        let world = self.work().world();
        world.props(world.find_path(path).unwrap_or_else(|| panic!("no {path} in {:?}", self.paths())))
    }

    fn paths(&self) -> Vec<String> {
        let world = self.work().world();
        world.all().map(|key| world.path(key)).collect()
    }

    fn selected(&self) -> Vec<String> {
        let world = self.work().world();
        self.work().selection().ids().iter().filter_map(|id| Some(world[world.by_id(id)?].name.to_string())).collect()
    }

    fn text(&self) -> String {
        self.work().scene().text()
    }

    fn steps(&self) -> usize {
        self.work().scene().history().done_count()
    }

    /// Where the Scene view shows a point.
    fn on_screen(&self, point: Vec3) -> Pos2 {
        self.harness.state().panels.scene.projector.unwrap().project(point).unwrap()
    }

    /// Plays repeatably, and pauses at this frame or soon after.
    fn play_past(&mut self, frame: u32) {
        if !self.work().session().is_repeatable() {
            self.menu("Run", "Repeatable play");
        }
        self.click_on(Role::Button, "Play");
        self.wait_until(|app| app.run().frame() >= frame);
        self.key(Key::F7);
    }

    fn console_lines(&self) -> Vec<&str> {
        self.work().notices().console().lines().iter().map(|line| &*line.text).collect()
    }
}
