//! What the tests share: temporary projects, and ways to play them.

pub mod gltf;
pub mod rig;

use cuelight_runtime::Callback;
use cuelight_runtime::base::Problem;
use cuelight_runtime::engine::{FrameInput, Game, Output, Setup};
use cuelight_runtime::files::Project;
use cuelight_runtime::systems::input::Event;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

pub const DT: f64 = 1.0 / 60.0;
pub const MAIN: &str = "scenes/main.ron";

/// A project in a temporary folder, with room beside it for what a test writes.
pub struct Folder(tempfile::TempDir);

pub fn scene(entities: &str) -> String {
    format!("Scene(version: 1, entities: [\n{entities}\n])\n")
}

/// A script whose class is `S`. Its text begins on line 2.
pub fn script(text: &str) -> String {
    format!("local S = {{}}\n{text}\nreturn S\n")
}

/// An entity with one script.
pub fn scripted(name: &str, source: &str) -> String {
    format!("(name: {name:?}, components: [Script(source: {source:?})]),")
}

impl Folder {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_scene(entities: &str) -> Self {
        Self::empty().with("project.ron", "Project(version: 1)").with(MAIN, scene(entities))
    }

    /// One entity, Hero, with the script hero.luau.
    pub fn with_script(text: &str) -> Self {
        Self::with_scene(&scripted("Hero", "hero.luau")).with("hero.luau", script(text))
    }

    pub fn sample(name: &str) -> Self {
        let folder = Self::empty();
        cuelight::project::templates::create(&folder.root(), Some(name)).unwrap();
        folder
    }

    pub fn with(self, path: &str, text: impl AsRef<[u8]>) -> Self {
        self.write(path, text);
        self
    }

    /// Puts the real page into `players` beside the project, with a module that only has a player's mark.
    pub fn with_web_player(self) -> Self {
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web/page")).unwrap().flatten() {
            let path = format!("../players/web-player/{}", file.file_name().display());
            self.write(&path, std::fs::read(file.path()).unwrap());
        }
        self.with("../players/web-player/player.js", "")
            .with("../players/web-player/player.wasm", cuelight_runtime::files::pack::PLAYER_MARK)
    }

    pub fn root(&self) -> PathBuf {
        self.beside("game")
    }

    pub fn beside(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        let file = self.root().join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root().join(path)).unwrap()
    }

    pub fn read_bytes(&self, path: &str) -> Vec<u8> {
        std::fs::read(self.root().join(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.root().join(path).exists()
    }

    pub fn make_read_only(&self, path: &str) {
        let file = self.root().join(path);
        let mut permissions = file.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(file, permissions).unwrap();
    }

    pub fn read_beside(&self, name: &str) -> String {
        std::fs::read_to_string(self.beside(name)).unwrap()
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) {
        assert_has(&self.read(path), old);
        self.write(path, self.read(path).replace(old, new));
    }

    pub fn project(&self) -> Arc<Project> {
        Arc::new(Project::open(&self.root()).unwrap())
    }

    pub fn start(&self) -> Played {
        Played::start(Setup { trace: true, ..Setup::new(self.project()) })
    }

    /// A program that runs in the folder above the project, which is `game` there.
    pub fn command(&self, program: &Path, line: &str) -> Command {
        let mut command = Command::new(program);
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command.env("XDG_DATA_HOME", self.beside("data")).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        // Without this, Mesa's search for Wayland complains on standard error.
        command.env("XDG_RUNTIME_DIR", self.beside(""));
        command
    }

    pub fn cuelight(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(Path::new(env!("CARGO_BIN_EXE_cuelight")), line))
    }
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let out = String::from_utf8(output.stdout).unwrap();
        let err = String::from_utf8(output.stderr).unwrap();
        assert!(!err.contains("panicked"), "{err}");
        Self { status: output.status.code().expect("it was not killed"), out, err }
    }

    #[track_caller]
    pub fn succeeds(self) -> String {
        assert_eq!(self.status, 0, "{self:?}");
        self.out
    }

    #[track_caller]
    pub fn fails_with(self, parts: &[&str]) -> Self {
        assert_eq!(self.status, 1, "{self:?}");
        for part in parts.iter() {
            assert_has(&self.err, part);
        }
        self
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

pub struct Played {
    pub game: Game,
    pub prints: Vec<String>,
    pub problems: Vec<Problem>,
}

impl Played {
    pub fn start(setup: Setup) -> Self {
        let mut played = Self { game: Game::new(setup).unwrap(), prints: Vec::new(), problems: Vec::new() };
        played.game.load().unwrap();
        played.listen();
        played
    }

    pub fn listen(&mut self) {
        for output in self.game.take_output() {
            match output {
                Output::Print(text, _) => self.prints.push(text),
                Output::Problem { problem, .. } => self.problems.push(problem),
                Output::Repeat { .. } => {}
            }
        }
    }

    pub fn step(&mut self, input: &FrameInput) -> &mut Self {
        self.game.step(input);
        self.listen();
        self
    }

    pub fn frames(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            self.step(&FrameInput::lasting(DT));
        }
        self
    }

    /// One frame, with these events.
    pub fn send(&mut self, events: &[Event]) -> &mut Self {
        self.step(&FrameInput { events: events.into(), ..FrameInput::lasting(DT) })
    }

    pub fn reload(&mut self, path: &str, text: &str) -> &mut Self {
        self.step(&FrameInput { reloaded: vec![(path.into(), text.into())], ..FrameInput::lasting(DT) })
    }

    /// What has been printed since this was last called. There must have been no problem.
    #[track_caller]
    pub fn said(&mut self) -> String {
        assert!(self.problems.is_empty(), "{}", self.complaints());
        std::mem::take(&mut self.prints).join(", ")
    }

    pub fn complaints(&mut self) -> String {
        self.problems.drain(..).map(|problem| problem.to_string()).collect::<Vec<_>>().join("\n")
    }
}

pub fn press(name: &str, is_down: bool) -> Event {
    Event::button(cuelight_runtime::base::Control::parse(name).unwrap(), is_down)
}

const LUAU_PROJECT: &str = r#"Project(version: 1, physics: (layers: ["Ghost", "Wall"], ignore: {"Ghost": ["Wall"]}),
    actions: {"jump": ["Space", "GamepadSouth"]})"#;

impl Folder {
    /// A project that runs `body` as a task, with the helpers at hand. Its lines keep their numbers.
    pub fn luau(body: &str) -> Self {
        let names = "same, near, fails, frames, make, spy, heard";
        let helpers = names.split(", ").map(|name| format!("H.{name}")).collect::<Vec<_>>().join(", ");
        let test = format!(
            "local H = require('./helpers') local {names} = {helpers} local v, O = vector.create, vector.zero \
             return {{ onStart = function(self) task.spawn(self, function() {body}\n print('done') end) end }}"
        );
        let callbacks = Callback::ALL.iter().map(|it| format!("{:?}", it.name())).collect::<Vec<_>>().join(", ");
        Self::with_scene(&scripted("Test", "test.luau"))
            .with("project.ron", LUAU_PROJECT)
            .with("test.luau", test)
            .with("helpers.luau", include_str!("../data/helpers.luau"))
            .with("spy.luau", format!("local CALLBACKS = {{ {callbacks} }}\n{}", include_str!("../data/spy.luau")))
    }

    /// Plays until the body of [`Self::luau`] has ended.
    #[track_caller]
    pub fn passes(&self) {
        let mut played = self.start();
        let ended = (0..2000).any(|_| played.frames(1).said().ends_with("done"));
        assert!(ended, "the test's task never ended");
    }
}

#[track_caller]
pub fn luau(body: &str) {
    Folder::luau(body).passes();
}
