//! The programs in real windows. Each test starts an X server of its own, and waits for conditions, never for times.

mod editor;
mod gpu;
mod placement;
mod player;

use crate::support::{Folder, script};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// It is long enough that only a hang reaches it.
const TIMEOUT: Duration = Duration::from_secs(120);

/// A program that ends with the test.
struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> Self {
        let started = command.spawn();
        Self(started.unwrap_or_else(|error| panic!("{command:?}: {error}; `./dev test` installs what is needed")))
    }

    fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// An X server. It is asked to end rather than killed, so that it removes its socket.
struct Server(Process);

impl Drop for Server {
    fn drop(&mut self) {
        _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.0.id())]).status();
        _ = self.0.0.wait();
    }
}

/// An X server with a window manager, and a project to run there.
struct Desktop {
    display: String,
    _manager: Process,
    _server: Server,
    folder: Folder,
}

/// A small, quick game of one entity, with more components and a script. The script's `say` prints a line and adds it
/// to the saved game, which is how a test hears a game inside the editor.
fn game(components: &str, text: &str) -> Folder {
    let say = "local function say(line) print(line) Save.set('said', Save.get('said', '') .. line .. ';') end";
    let project = r#"Project(name: "Probe", window: (width: 320, height: 180, vsync: false), render: (msaa: 1))"#;
    Folder::with_scene(&format!(r#"(name: "Hero", components: [Script(source: "hero.luau"), {components}])"#))
        .with("project.ron", project)
        .with("hero.luau", script(&format!("{say}\n{text}")))
}

impl Desktop {
    fn new(folder: Folder) -> Self {
        // With -r keys do not repeat, however long a busy machine takes to release one.
        let arguments = "-displayfd 1 -screen 0 1600x1000x24 -nolisten tcp -noreset -r".split(' ');
        let mut server =
            Server(Process::start(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null())));
        let mut number = String::new();
        BufReader::new(server.0.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim().parse::<u32>().expect("Xvfb starts"));
        let mut openbox = folder.command(Path::new("openbox"), "--sm-disable --startup");
        // openbox runs its startup command in the home folder.
        openbox.arg("touch managed").env("DISPLAY", &display).env("HOME", folder.beside(""));
        let manager = Process::start(openbox.env_remove("XDG_CONFIG_HOME").stdout(Stdio::null()).stderr(Stdio::null()));
        let desktop = Self { display, _manager: manager, _server: server, folder };
        desktop.wait_until("the window manager has started", || desktop.folder.beside("managed").exists());
        desktop
    }

    fn command(&self, program: &str, line: &str) -> Command {
        let mut command = self.folder.command(Path::new(program), line);
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1").env_remove("XMODIFIERS");
        command
    }

    /// The program, with what it prints going to the files `out` and `err`.
    fn cuelight(&self, line: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_cuelight"), line);
        let file = |name| File::create(self.folder.beside(name)).unwrap();
        command.env("CUELIGHT_HOME", self.folder.beside("home")).stdout(file("out")).stderr(file("err"));
        command
    }

    /// Starts a program, and waits until its window has the focus.
    fn open(&self, command: &mut Command) -> Process {
        let process = Process::start(command);
        self.wait_for_title("Probe");
        process
    }

    fn xdotool(&self, line: &str) -> String {
        String::from_utf8_lossy(&self.command("xdotool", line).output().unwrap().stdout).trim().to_owned()
    }

    /// Moves the pointer to a place in the active window.
    fn point_at(&self, x: u32, y: u32) {
        self.xdotool(&format!("getactivewindow mousemove --window %1 {x} {y}"));
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.beside(name)).unwrap_or_default()
    }

    /// All that the game has passed to `say`.
    fn said(&self) -> Vec<String> {
        let files = walkdir::WalkDir::new(self.folder.beside("data")).into_iter().flatten();
        let saved = files.into_iter().find(|file| file.file_name() == "save.ron");
        let text = saved.and_then(|file| std::fs::read_to_string(file.path()).ok()).unwrap_or_default();
        let said = text.rsplit('"').nth(1).unwrap_or_default();
        said.split_terminator(';').map(str::to_owned).collect()
    }

    #[track_caller]
    fn wait_until(&self, what: &str, mut is_done: impl FnMut() -> bool) {
        let began = Instant::now();
        while !is_done() {
            assert!(began.elapsed() < TIMEOUT, "never: {what}\nsaid: {:?}\nerrors: {}", self.said(), self.read("err"));
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    fn wait_for_title(&self, part: &str) {
        self.wait_until(part, || self.xdotool("getactivewindow getwindowname").contains(part));
    }

    /// Waits until the game has said a line, and returns all that it has said.
    #[track_caller]
    fn wait_for(&self, line: &str) -> Vec<String> {
        self.wait_until(line, || self.said().iter().any(|said| said == line));
        self.said()
    }

    /// Waits for a program to end, and returns its exit status.
    #[track_caller]
    fn status_of(&self, mut process: Process) -> i32 {
        self.wait_until("the program has ended", || process.has_ended());
        process.0.wait().unwrap().code().unwrap_or_else(|| panic!("it was killed: {}", self.read("err")))
    }

    /// Puts text on the clipboard, for as long as the result lives.
    fn copy(&self, text: &str) -> Process {
        std::fs::write(self.folder.beside("copied"), text).unwrap();
        let owner = Process::start(self.command("xclip", "-quiet -selection clipboard copied").stderr(Stdio::null()));
        let pasted = || self.command("xclip", "-o -selection clipboard").output().unwrap().stdout;
        self.wait_until("the text is on the clipboard", || pasted() == text.as_bytes());
        owner
    }
}

// The player and the editor's Play must both pass the checks below.

const SAYS_READY: &str = "function S:onLateUpdate() if Time.frame == 5 then say('ready') end end";

fn key_game() -> Folder {
    let text = "function S:onInput(e) if e.kind == 'key' then say(e.key .. (e.pressed and '+' or '-')) end end";
    game("", &format!("{SAYS_READY} {text}"))
}

fn check_keys(desktop: &Desktop) {
    desktop.wait_for("ready");
    desktop.xdotool("keydown Control_L key s c v x q keyup Control_L");
    // By X11's key codes: 1 released under the left Shift, and then the number pad's 1, Enter and slash.
    desktop.xdotool("keydown 10 keydown 50 keyup 10 keyup 50 key 10 87 104 106 Tab Escape");
    let wanted = "ready ControlLeft+ KeyS+ KeyS- KeyC+ KeyC- KeyV+ KeyV- KeyX+ KeyX- KeyQ+ KeyQ- ControlLeft- \
        Digit1+ ShiftLeft+ Digit1- ShiftLeft- Digit1+ Digit1- Numpad1+ Numpad1- NumpadEnter+ NumpadEnter- \
        NumpadDivide+ NumpadDivide- Tab+ Tab- Escape+ Escape-";
    assert_eq!(desktop.wait_for("Escape-").join(" "), wanted);
}

fn typing_game() -> Folder {
    let text = "function S:onAwake() self.entity:getComponent('TextEntry').submitted:connect(self, function(text)
        say(text) say('submitted') end) end";
    game("TextEntry(), Rect(autofocus: true)", &format!("{SAYS_READY} {text}"))
}

fn check_typing(desktop: &Desktop) {
    desktop.wait_for("ready");
    let _clipboard = desktop.copy("pâte\n");
    desktop.xdotool("key a shift+b c BackSpace ctrl+s space ctrl+v Return");
    assert_eq!(desktop.wait_for("submitted"), ["ready", "aB pâte", "submitted"]);
    desktop.xdotool("key shift+Left shift+Left ctrl+c");
    let pasted = || desktop.command("xclip", "-o -selection clipboard").output().unwrap().stdout;
    desktop.wait_until("the selection is on the clipboard", || pasted() == b"te");
}

/// It captures the mouse in `callback`. At each key or click it says how far the captured mouse has moved.
fn capturing_game(callback: &str) -> Folder {
    let text = format!(
        "{SAYS_READY}
        local moved = 0
        function S:{callback}() Input.pointerCaptured = true end
        function S:onUpdate() if not Input.pointerCaptured and not self.free then self.free = true say('free') end end
        function S:onInput(e)
            if e.kind == 'pointer' and Time.frame > 5 then moved += e.delta.x end
            if e.pressed then say(`{{e.key or e.button}} {{moved}}`) say(e.key or e.button) end
        end"
    );
    game("", &text)
}

fn check_capture(desktop: &Desktop) {
    desktop.wait_for("ready");
    // The pointer starts in the middle of the screen, and can leave the window until it is held.
    desktop.wait_until("the pointer is held", || {
        desktop.xdotool("mousemove 0 0");
        !desktop.xdotool("getmouselocation").starts_with("x:0 y:0 ")
    });
    desktop.xdotool("key a");
    let before = desktop.wait_for("KeyA")[1].strip_prefix("KeyA ").unwrap().parse::<i32>().unwrap();
    desktop.xdotool("mousemove_relative 10 0 mousemove_relative 10 0 mousemove_relative 3 0 key Escape click 1");
    let after = before + 23;
    assert_eq!(desktop.wait_for("Left")[3..], [&format!("Escape {after}"), "Escape", &format!("Left {after}"), "Left"]);
}

fn wait_until_pointer_is_free(desktop: &Desktop) {
    desktop.wait_for("free");
    desktop.wait_until("the pointer is free", || {
        desktop.xdotool("mousemove 0 0 getmouselocation").starts_with("x:0 y:0 ")
    });
}
