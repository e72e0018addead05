//! Holds the code to the map of layers in docs/architecture.md.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const RUNTIME: &[&str] = &[
    "base",
    "schema",
    "components",
    "files",
    "assets",
    "world",
    "scene",
    "systems",
    "draw",
    "trace",
    "engine",
    "check",
    "replay",
    "testing",
    "backend",
    "player",
];
const EDITOR: &[&str] = &["base", "analysis", "project", "documents", "play", "workspace", "ui", "cli", "bin"];
const EDITOR_UI: &[&str] = &["kit", "commands", "shared", "panels", "shell"];

/// A module's or an item's path. One inside the crate begins with `crate`.
type Name = Vec<String>;

/// One use of a path by a module.
struct Import {
    file: PathBuf,
    from: Name,
    to: Name,
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn imports_in(root: &str) -> Vec<Import> {
    let root = repository().join(root);
    let mut imports = Vec::new();
    for entry in walkdir::WalkDir::new(&root) {
        let file = entry.unwrap().into_path();
        if file.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let relative = file.strip_prefix(&root).unwrap().with_extension("");
        let parts = relative.iter().map(|part| part.to_str().unwrap()).filter(|part| !["mod", "lib"].contains(part));
        let from: Name = ["crate"].into_iter().chain(parts).map(str::to_owned).collect();
        for to in paths_in(&std::fs::read_to_string(&file).unwrap(), &from) {
            imports.push(Import { file: file.clone(), from: from.clone(), to });
        }
    }
    imports
}

/// Every path of two or more parts in a module's source, with `use` trees flattened and `super` resolved.
fn paths_in(source: &str, module: &[String]) -> BTreeSet<Name> {
    let mut paths = BTreeSet::new();
    collect_paths(source.parse().unwrap(), module, &[], &mut paths);
    paths.retain(|path| path.len() > 1);
    paths
}

/// `prefix` is what stands before these tokens' braces in a `use` tree.
fn collect_paths(tokens: TokenStream, module: &[String], prefix: &[String], paths: &mut BTreeSet<Name>) {
    let mut path = Name::new();
    let mut colons = 0;
    let mut words = Name::new();
    for token in tokens {
        let continues = colons == 2;
        match token {
            TokenTree::Punct(punct) if punct.as_char() == ':' => {
                colons += 1;
                continue;
            }
            TokenTree::Ident(word) => {
                if !continues {
                    paths.insert(std::mem::replace(&mut path, prefix.to_vec()));
                }
                if word == "super" {
                    if path.is_empty() {
                        path = module.to_vec();
                    }
                    path.pop();
                } else {
                    path.push(word.to_string());
                }
                words.push(word.to_string());
            }
            TokenTree::Group(group) if continues && group.delimiter() == Delimiter::Brace => {
                collect_paths(group.stream(), module, &std::mem::take(&mut path), paths);
            }
            TokenTree::Group(group) => match &std::mem::take(&mut words)[..] {
                [.., keyword, name] if keyword == "mod" => {
                    collect_paths(group.stream(), &[module, std::slice::from_ref(name)].concat(), &[], paths);
                }
                _ => collect_paths(group.stream(), module, &[], paths),
            },
            _ => words.clear(),
        }
        colons = 0;
    }
    paths.insert(path);
    paths.remove(prefix);
}

/// The name of the child of `parent` that a path lies in.
fn child_of<'a>(parent: &[&str], path: &'a [String]) -> Option<&'a str> {
    let (start, rest) = path.split_at_checked(parent.len())?;
    if start == parent { rest.first().map(String::as_str) } else { None }
}

#[track_caller]
fn assert_none(imports: &[Import], rule: &str, breaks: impl Fn(&Import) -> bool) {
    let describe = |import: &Import| format!("{} uses {}\n", import.file.display(), import.to.join("::"));
    let broken: String = imports.iter().filter(|import| breaks(import)).map(describe).collect();
    assert!(broken.is_empty(), "{rule}:\n{broken}");
}

/// The children of `parent` use only those before them. A name that `parent` re-exports counts as coming last.
#[track_caller]
fn assert_layered(imports: &[Import], parent: &[&str], order: &[&str]) {
    let rank =
        |path: &Name| child_of(parent, path).map(|name| order.iter().position(|it| *it == name).unwrap_or(order.len()));
    assert_none(
        imports,
        "a layer may use only the layers before it",
        |import| matches!((rank(&import.from), rank(&import.to)), (Some(from), Some(to)) if to > from),
    );
}

#[track_caller]
fn assert_holds_only(folder: &str, root_file: &str, layers: &[&str]) {
    let entries = std::fs::read_dir(repository().join(folder)).unwrap();
    let found: BTreeSet<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    assert_eq!(found, layers.iter().chain([&root_file]).map(ToString::to_string).collect(), "in {folder}");
}

/// Only the listed layers may use a library.
#[track_caller]
fn assert_confined(imports: &[Import], library: &str, layers: &[&str]) {
    assert!(imports.iter().any(|import| import.to[0] == library), "nothing uses {library}");
    assert_none(imports, &format!("{library} belongs in {layers:?}"), |import| {
        import.to[0] == library && !child_of(&["crate"], &import.from).is_some_and(|layer| layers.contains(&layer))
    });
}

#[test]
fn the_runtime_keeps_to_its_layers() {
    let imports = imports_in("runtime/src");
    assert_holds_only("runtime/src", "lib.rs", RUNTIME);
    assert_layered(&imports, &["crate"], RUNTIME);
    assert_confined(&imports, "mlua", &["engine"]);
    assert_confined(&imports, "wgpu", &["backend", "player"]);
    assert_confined(&imports, "gilrs", &["backend"]);
}

#[test]
fn the_editor_keeps_to_its_layers() {
    let imports = imports_in("editor");
    assert_holds_only("editor", "lib.rs", EDITOR);
    assert_holds_only("editor/ui", "mod.rs", EDITOR_UI);
    assert_layered(&imports, &["crate"], EDITOR);
    assert_layered(&imports, &["crate", "ui"], EDITOR_UI);
    assert_confined(&imports, "eframe", &["ui"]);
}

#[test]
fn no_panel_uses_another() {
    assert_none(&imports_in("editor"), "what two panels share belongs in a layer before them", |import| {
        let panel = |path| child_of(&["crate", "ui", "panels"], path);
        matches!((panel(&import.from), panel(&import.to)), (Some(from), Some(to)) if from != to)
    });
}

#[test]
fn the_manual_lists_the_layers_in_this_order() {
    let manual = std::fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let listed = manual.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("/` |")).map(|(name, _)| name);
    let editor = EDITOR.iter().flat_map(|&layer| match layer {
        "ui" => EDITOR_UI.iter().map(|inner| format!("ui/{inner}")).collect(),
        _ => vec![layer.to_owned()],
    });
    let layers: Vec<String> = RUNTIME.iter().map(ToString::to_string).chain(editor).collect();
    assert_eq!(Vec::from_iter(listed.take(layers.len())), layers);
}

#[test]
fn every_way_to_name_a_module_is_seen() {
    let source = r#"
        use crate::{a::A, b::{self, C}};
        use super::super::d;
        // crate::comment::X
        fn f(x: crate::e::E) { print!("crate::text::X {}", $crate::g::G::new(super::h())); }
        mod tests { use super::super::i; }
    "#;
    let paths = paths_in(source, &["crate", "layer", "file"].map(str::to_owned));
    let wanted =
        "crate::a::A crate::b::C crate::b::self crate::d crate::e::E crate::g::G::new crate::layer::h crate::layer::i";
    assert_eq!(Vec::from_iter(paths.iter().map(|path| path.join("::"))).join(" "), wanted);
}
