//! Opening a file in another program, and taking files from one.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// `editor` is a command line, in which `{file}` and `{line}` are filled in. If it is empty, the system chooses.
pub fn open(editor: &str, file: &Path, line: Option<u32>) -> Result<(), String> {
    // Few programs on Windows understand the `\\?\` that begins a canonical path there.
    let file = dunce::simplified(file);
    let started = editor_command(editor, file, line).and_then(|command| match command {
        Some(mut command) => start_detached(&mut command),
        None => open::that_detached(file),
    });
    started.map_err(|error| {
        format!("{} could not be opened: {error}; name a program under File, Choose my editor", file.display())
    })
}

/// The command that opens `file`, unless `editor` is empty. Without a `{file}`, the file is the last argument.
pub fn editor_command(editor: &str, file: &Path, line: Option<u32>) -> io::Result<Option<Command>> {
    let words = split_words(editor).ok_or_else(|| io::Error::other("the editor's command has an unclosed quote"))?;
    let line = line.unwrap_or(1).to_string();
    let mut words = words.iter().map(|word| word.replace("{line}", &line).replace("{file}", &file.to_string_lossy()));
    let Some(program) = words.next() else { return Ok(None) };
    let batch_file =
        if cfg!(windows) { find_batch_file(&program, &std::env::var_os("PATH").unwrap_or_default()) } else { None };
    let mut command = Command::new(batch_file.unwrap_or_else(|| program.into()));
    command.args(words);
    if !editor.contains("{file}") {
        command.arg(file);
    }
    Ok(Some(command))
}

/// The batch file that Windows' shell would run for `program`, such as `code.cmd` for `code`. [`Command`] looks only
/// for an `.exe`. `search_path` is a list of folders, as in `PATH`.
pub fn find_batch_file(program: &str, search_path: &OsStr) -> Option<PathBuf> {
    // Joining an absolute path replaces the folder, so this covers a program that is named with its own.
    for folder in std::env::split_paths(search_path) {
        let file = |extension| folder.join(format!("{program}.{extension}"));
        if file("exe").is_file() {
            return None;
        }
        if let Some(found) = ["bat", "cmd"].map(file).into_iter().find(|file| file.is_file()) {
            return Some(found);
        }
    }
    None
}

/// Whether files can be dropped on the window. winit prefers Wayland if it is there, and has no drag and drop on it.
pub fn can_drop_files() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || !is_set("WAYLAND_DISPLAY") && !is_set("WAYLAND_SOCKET")
}

/// Splits at spaces outside double quotes. Backslashes, apostrophes and `#` are ordinary letters in a path such as
/// `C:\Users\O'Neil`, so a NUL and a digit stand in for each while the shell's rules are applied.
fn split_words(command: &str) -> Option<Vec<String>> {
    const STAND_INS: [(&str, &str); 3] = [("\\", "\x001"), ("'", "\x002"), ("#", "\x003")];
    let masked = STAND_INS.iter().fold(command.to_owned(), |text, (letter, stand_in)| text.replace(letter, stand_in));
    let unmasked =
        |word| STAND_INS.iter().fold(word, |text: String, (letter, stand_in)| text.replace(stand_in, letter));
    Some(shlex::split(&masked)?.into_iter().map(unmasked).collect())
}

/// Starts a program without waiting for it to end.
pub fn start_detached(command: &mut Command) -> io::Result<()> {
    let mut child = command.stdin(Stdio::null()).spawn()?;
    // A child that nobody waits for stays in the process table after it ends.
    std::thread::Builder::new().spawn(move || child.wait())?;
    Ok(())
}
