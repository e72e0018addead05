//! Opening a file in another program.

use std::path::Path;
use std::process::{Command, Stdio};

/// `editor` is a command line, in which `{file}` and `{line}` are filled in. With none, the system chooses.
pub fn open(editor: &str, file: &Path, line: Option<u32>) -> Result<(), String> {
    // Double quotes hold words together.
    let words = editor
        .split('"')
        .enumerate()
        .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
    let mut words =
        words.map(|it| it.replace("{line}", &line.unwrap_or(1).to_string()).replace("{file}", &file.to_string_lossy()));
    let started = match words.next() {
        None => open::that_detached(file),
        Some(program) => start(Command::new(program).args(words).args((!editor.contains("{file}")).then_some(file))),
    };
    started.map_err(|error| {
        format!("{} could not be opened: {error}; name a program under File, Choose my editor", file.display())
    })
}

/// It goes on by itself.
pub fn start(command: &mut Command) -> std::io::Result<()> {
    command.stdin(Stdio::null()).spawn().map(|mut child| _ = std::thread::spawn(move || child.wait()))
}
