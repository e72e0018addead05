//! The command line of the user's own script editor.

use crate::support::Folder;
use cuelight::base::external::{editor_command, find_batch_file};
use std::path::Path;

fn words(editor: &str) -> Vec<String> {
    let command = editor_command(editor, Path::new("my game/a.luau"), Some(7)).unwrap().unwrap();
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(|word| word.to_str().unwrap().to_owned()).collect()
}

#[test]
fn the_file_and_the_line_are_filled_in_or_the_file_goes_last() {
    assert_eq!(words("code --goto {file}:{line}"), ["code", "--goto", "my game/a.luau:7"]);
    assert_eq!(words("  vi  +{line} "), ["vi", "+7", "my game/a.luau"]);
    assert!(editor_command(" ", Path::new("a.luau"), None).unwrap().is_none());
}

#[test]
fn a_windows_path_keeps_its_backslashes_quoted_or_not() {
    assert_eq!(words(r#""C:\Program Files\Ed\ed.exe" -n"#)[..2], [r"C:\Program Files\Ed\ed.exe", "-n"]);
    assert_eq!(words(r"C:\Users\O'Neil\ed.exe #1")[..2], [r"C:\Users\O'Neil\ed.exe", "#1"]);
    assert_eq!(words(r#""\\server\tools\" x"#)[..2], [r"\\server\tools\", "x"]);
}

#[test]
fn an_unclosed_quote_is_refused() {
    assert!(editor_command(r#""code --goto"#, Path::new("a.luau"), None).is_err());
}

#[test]
fn a_batch_file_is_found_unless_a_program_comes_before_it() {
    let folder = Folder::empty().with("a/vim.exe", "").with("b/code", "").with("b/code.cmd", "").with("b/vim.bat", "");
    let search_path = std::env::join_paths(["a", "b"].map(|name| folder.root().join(name))).unwrap();
    let found = |program: &str| find_batch_file(program, &search_path);
    let code = folder.root().join("b/code.cmd");
    assert_eq!([found("code"), found("vim"), found("nano")], [Some(code.clone()), None, None]);
    assert_eq!(found(code.with_extension("").to_str().unwrap()), Some(code));
}
