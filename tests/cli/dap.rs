//! `cuelight dap`, as an editor drives it.

use crate::support::{Folder, assert_has};
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Only a hang takes this long.
const TIMEOUT: Duration = Duration::from_secs(60);

const GUN: &str = "local SPENT = 2
local function spend(ammo)
    ammo.left -= SPENT
end
function S:onStart() self.ammo = { left = 20 } end
function S:onUpdate()
    -- A breakpoint here moves down.
    local before = self.ammo.left
    print('frame', Time.frame)
    spend(self.ammo)
    if Time.frame == 5 then self.magazine.size = before end
end";

struct Editor {
    folder: Folder,
    adapter: Child,
    messages: Receiver<Value>,
    events: VecDeque<Value>,
    /// All the output events so far, apart from those that have been taken.
    console: String,
    seq: u64,
}

/// Panics at anything on standard output that is not a message.
fn read_message(input: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        if input.read_line(&mut header).ok()? == 0 {
            return None;
        }
    }
    let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
    input.read_exact(&mut body).unwrap();
    Some(serde_json::from_slice(&body).unwrap())
}

impl Editor {
    fn start(folder: Folder) -> Self {
        let mut command = folder.command(Path::new(env!("CARGO_BIN_EXE_cuelight")), "dap");
        let mut adapter = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(adapter.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it)));
        let mut editor = Self { folder, adapter, messages, events: VecDeque::new(), console: String::new(), seq: 0 };
        assert_eq!(editor.ask("initialize", json!({ "adapterID": "cuelight" }))["supportsStepBack"], true);
        editor.event("initialized");
        editor
    }

    fn request(&mut self, command: &str, arguments: Value) -> Value {
        self.seq += 1;
        let body =
            json!({ "seq": self.seq, "type": "request", "command": command, "arguments": arguments }).to_string();
        write!(self.adapter.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        loop {
            let message = self.messages.recv_timeout(TIMEOUT).unwrap();
            if message["request_seq"] == self.seq {
                return message;
            }
            self.events.push_back(message);
        }
    }

    #[track_caller]
    fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let response = self.request(command, arguments);
        assert_eq!(response["success"], true, "{response}");
        response["body"].clone()
    }

    #[track_caller]
    fn refusal(&mut self, command: &str, arguments: Value) -> String {
        self.request(command, arguments)["message"].as_str().expect("it is refused").to_owned()
    }

    /// The next event besides output, which must have this name.
    #[track_caller]
    fn event(&mut self, name: &str) -> Value {
        loop {
            let message = self.events.pop_front().unwrap_or_else(|| self.messages.recv_timeout(TIMEOUT).unwrap());
            if message["event"] != "output" {
                assert_eq!(message["event"], name, "{message}\n{}", self.console);
                return message["body"].clone();
            }
            self.console += message["body"]["output"].as_str().unwrap();
        }
    }

    fn set_breakpoints(&mut self, breakpoints: Value) -> Value {
        let source = json!({ "path": self.folder.root().join("hero.luau") });
        self.ask("setBreakpoints", json!({ "source": source, "breakpoints": breakpoints }))["breakpoints"].clone()
    }

    fn launch(&mut self, mut arguments: Value) {
        arguments["project"] = json!(self.folder.root());
        if arguments["replay"].is_null() {
            arguments["headless"] = true.into();
        }
        self.ask("launch", arguments);
        self.ask("configurationDone", Value::Null);
    }

    fn stack(&mut self) -> Vec<Value> {
        self.ask("stackTrace", json!({ "threadId": 1 }))["stackFrames"].as_array().unwrap().clone()
    }

    /// Waits for a stop, and gives its reason, its frame of the run and its line.
    #[track_caller]
    fn stop(&mut self) -> String {
        let reason = self.event("stopped")["reason"].clone();
        let stack = self.stack();
        format!(
            "{}, {}, line {}",
            reason.as_str().unwrap(),
            stack.last().unwrap()["name"].as_str().unwrap(),
            stack[0]["line"]
        )
    }

    #[track_caller]
    fn go(&mut self, command: &str) -> String {
        self.ask(command, json!({ "threadId": 1 }));
        self.stop()
    }

    fn evaluate(&mut self, expression: &str, frame: u32) -> Value {
        self.ask("evaluate", json!({ "expression": expression, "frameId": frame, "context": "watch" }))
    }

    fn children(&mut self, container: &Value) -> Vec<Value> {
        let arguments = json!({ "variablesReference": container["variablesReference"] });
        self.ask("variables", arguments)["variables"].as_array().unwrap().clone()
    }

    fn disconnect(mut self) {
        self.ask("disconnect", json!({}));
        assert!(self.adapter.wait().unwrap().success());
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.adapter.kill();
        _ = self.adapter.wait();
    }
}

#[test]
fn it_stops_on_a_condition_steps_and_shows_the_stack_and_its_values() {
    let mut editor = Editor::start(Folder::with_script(GUN));
    let placed = editor.set_breakpoints(json!([{ "line": 8, "condition": "Time.frame == 2" }, { "line": 90 }]));
    assert_eq!((&placed[0], &placed[1]["verified"]), (&json!({ "verified": true, "line": 9 }), &json!(false)));
    editor.launch(json!({ "frames": 3 }));
    assert_eq!(editor.stop(), "breakpoint, Frame 2, line 9");
    assert_eq!(editor.go("next"), "step, Frame 2, line 10");
    assert_eq!(editor.console, "frame\t1\n");
    assert_eq!(editor.go("next"), "step, Frame 2, line 11");
    assert_eq!(editor.console, "frame\t1\nframe\t2\n");
    assert_eq!(editor.go("stepIn"), "step, Frame 2, line 4");

    let stack = editor.stack();
    assert_eq!(Vec::from_iter(stack.iter().map(|it| &it["name"])), ["spend", "onUpdate", "Hero.onUpdate", "Frame 2"]);
    assert_eq!(stack[0]["source"]["path"], json!(dunce::canonicalize(editor.folder.root().join("hero.luau")).unwrap()));
    let scopes = editor.ask("scopes", json!({ "frameId": 1 }))["scopes"].clone();
    let locals = editor.children(&scopes[0]);
    assert_eq!((locals.len(), &locals[0]["name"]), (1, &json!("ammo")));
    assert_eq!(editor.children(&locals[0]), [json!({ "name": "left", "value": "18", "variablesReference": 0 })]);
    assert_eq!(editor.evaluate("before * 2", 2)["result"], "36");
    let call =
        |context| json!({ "expression": "spend(self.ammo) or self.ammo.left", "frameId": 2, "context": context });
    assert_has(&editor.refusal("evaluate", call("hover")), "could change the run");
    assert_eq!(editor.ask("evaluate", call("repl"))["result"], "16");

    assert_eq!(editor.go("stepOut"), "step, Frame 2, line 12");
    assert_eq!(editor.evaluate("self.ammo.left", 1)["result"], "16");
    editor.ask("continue", json!({ "threadId": 1 }));
    assert_eq!(editor.event("exited")["exitCode"], 0);
    editor.event("terminated");
    assert_eq!(editor.console, "frame\t1\nframe\t2\nframe\t3\n");
    editor.disconnect();
}

#[test]
fn a_recording_stops_at_its_error_and_is_walked_backwards() {
    let folder = Folder::with_script(GUN);
    folder.cuelight("run game --headless --frames 7 --record game/bug.cuerec");
    let mut editor = Editor::start(folder);
    editor.ask("setExceptionBreakpoints", json!({ "filters": ["errors"] }));
    editor.launch(json!({ "replay": "bug.cuerec" }));
    assert_eq!(editor.stop(), "exception, Frame 5, line 12");
    assert_eq!(editor.evaluate("before", 1)["result"], "12");
    editor.set_breakpoints(json!([{ "line": 4, "hitCondition": "%2" }]));
    assert_eq!(editor.go("reverseContinue"), "breakpoint, Frame 4, line 4");
    assert_eq!(editor.go("stepBack"), "step, Frame 4, line 11");
    assert_eq!(editor.go("reverseContinue"), "breakpoint, Frame 2, line 4");
    assert_eq!(editor.evaluate("ammo.left", 1)["result"], "18");
    assert_eq!(editor.go("reverseContinue"), "entry, Frame 0, line 1");
    assert_eq!(editor.go("continue"), "breakpoint, Frame 2, line 4");
    editor.disconnect();
}

#[test]
fn log_points_speak_among_the_prints_and_the_end_can_be_stopped_at() {
    let mut editor = Editor::start(Folder::with_script(GUN));
    editor.set_breakpoints(json!([{ "line": 10, "logMessage": "had {before}" }, { "line": 12, "logMessage": "über" }]));
    editor.launch(json!({ "frames": 2, "stopAtEnd": true }));
    assert_eq!(editor.stop(), "end, Frame 2, line 12");
    assert_eq!(editor.console, "had 20\nframe\t1\nüber\nhad 18\nframe\t2\nüber\n");
    editor.disconnect();
}

#[test]
fn a_game_with_no_end_is_paused_even_if_no_line_runs() {
    for (text, has_line) in [("function S:onUpdate() self.x = 1 end", true), ("", false)] {
        let mut editor = Editor::start(Folder::with_script(text));
        editor.launch(json!({ "stopOnEntry": true }));
        assert_eq!(editor.stop(), "entry, Frame 0, line 1");
        editor.ask("continue", json!({ "threadId": 1 }));
        assert_has(&editor.refusal("evaluate", json!({ "expression": "1" })), "not stopped");
        editor.ask("pause", json!({ "threadId": 1 }));
        assert_eq!(editor.event("stopped")["reason"], "pause");
        assert!(!has_line || editor.stack()[0]["source"].is_object());
        editor.disconnect();
    }
}

#[test]
fn a_script_that_has_been_edited_since_is_shown_as_the_game_runs_it() {
    let mut editor = Editor::start(Folder::with_script(GUN));
    editor.launch(json!({ "stopOnEntry": true }));
    editor.stop();
    let original = editor.folder.read("hero.luau");
    editor.folder.write("hero.luau", format!("-- Two more\n-- lines.\n{original}"));
    editor.set_breakpoints(json!([{ "line": 6 }]));
    assert_eq!(editor.go("continue"), "breakpoint, Frame 1, line 4");
    let reference = editor.stack()[0]["source"]["sourceReference"].clone();
    assert_eq!(editor.ask("source", json!({ "sourceReference": reference }))["content"], original);
    editor.disconnect();
}

#[test]
fn what_cannot_be_done_is_refused_with_its_reason() {
    let mut editor = Editor::start(Folder::with_script(GUN));
    assert_has(&editor.refusal("launch", json!({})), "`project` is missing");
    assert_has(&editor.refusal("launch", json!({ "project": "nowhere" })), "there is no project here");
    assert_has(&editor.refusal("launch", json!({ "project": "game", "frames": "many" })), "arguments of `launch`");
    assert_has(&editor.refusal("launch", json!({ "project": "game", "replay": "gone.cuerec" })), "gone.cuerec");
    assert_has(&editor.refusal("next", json!({})), "launch one first");
    assert_has(&editor.refusal("disassemble", json!({})), "no request `disassemble`");
    assert_has(
        editor.set_breakpoints(json!([{ "line": 4, "hitCondition": "often" }]))[0]["message"].as_str().unwrap(),
        "%5",
    );

    editor.adapter.stdin.as_ref().unwrap().write_all(b"hello\n").unwrap();
    let mut complaint = String::new();
    editor.adapter.stderr.take().unwrap().read_to_string(&mut complaint).unwrap();
    assert_has(&complaint, "Content-Length");
    assert_eq!(editor.adapter.wait().unwrap().code(), Some(1));
}
