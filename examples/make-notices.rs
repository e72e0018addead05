//! Prints the licences of all that the programs are built from: `cargo run --example make-notices > assets/NOTICES.txt`.

use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::Path;

const TARGETS: [&str; 3] = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-gnu", "wasm32-unknown-unknown"];

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Those that are linked in or that build what is, but not those of the tests.
fn packages(target: &str) -> Result<Vec<Value>, Box<dyn Error>> {
    let arguments = ["metadata", "--locked", "--format-version=1", "--filter-platform", target];
    let metadata: Value =
        serde_json::from_slice(&std::process::Command::new(env!("CARGO")).args(arguments).output()?.stdout)?;
    let mut used: Vec<&Value> = items(&metadata["workspace_members"]).collect();
    for index in 0.. {
        let Some(node) =
            used.get(index).and_then(|id| items(&metadata["resolve"]["nodes"]).find(|it| it["id"] == **id))
        else {
            break;
        };
        let needed = items(&node["deps"])
            .filter(|it| items(&it["dep_kinds"]).any(|it| it["kind"] != "dev"))
            .map(|it| &it["pkg"]);
        used.extend(needed.filter(|id| !used.contains(id)).collect::<Vec<_>>());
    }
    Ok(items(&metadata["packages"])
        .filter(|it| used.contains(&&it["id"]) && !it["source"].is_null())
        .cloned()
        .collect())
}

fn licence_files(folder: &Path) -> Vec<String> {
    let is_licence =
        |name: &str| ["LICEN", "COPYING", "NOTICE", "OFL", "UFL"].iter().any(|it| name.to_uppercase().starts_with(it));
    let files = walkdir::WalkDir::new(folder).max_depth(2).sort_by_file_name().into_iter().flatten();
    files
        .filter(|it| is_licence(&it.file_name().to_string_lossy()))
        .filter_map(|it| std::fs::read_to_string(it.path()).ok())
        .collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut lines = BTreeSet::new();
    let mut texts = BTreeMap::<String, (String, BTreeSet<String>)>::new();
    let mut note = |owner: &str, text: &str| {
        // Many copies differ only in their spacing.
        let entry = texts
            .entry(text.split_whitespace().collect())
            .or_insert_with(|| (text.replace('\r', "").trim_end().into(), BTreeSet::new()));
        entry.1.insert(owner.into());
    };
    note("Cuelight", include_str!("../LICENSE-MIT"));
    note("the font Inter", include_str!("../assets/fonts/OFL.txt"));
    // The web player links these, which come from the system and not from Cargo.
    lines.insert("libc++ (Apache-2.0 WITH LLVM-exception) https://github.com/llvm/llvm-project".to_owned());
    lines.insert(
        "wasi-libc (Apache-2.0 WITH LLVM-exception OR MIT) https://github.com/WebAssembly/wasi-libc".to_owned(),
    );
    for package in TARGETS.into_iter().map(packages).collect::<Result<Vec<_>, _>>()?.concat() {
        let [name, version, licence, source, manifest] = ["name", "version", "license", "repository", "manifest_path"]
            .map(|it| package[it].as_str().unwrap_or_default());
        lines.insert(format!("{name} {version} ({licence}) {source}").trim_end().to_owned());
        let mut files = licence_files(Path::new(manifest).parent().ok_or("a manifest has no folder")?);
        // Where there is a choice, the shorter licence is taken.
        let is_mit = |text: &String| text.contains("Permission is hereby granted");
        if licence.contains("MIT") && !licence.contains("AND") && files.iter().any(is_mit) {
            files.retain(|text| is_mit(text) || !text.contains("Apache License"));
        }
        for text in files.iter() {
            note(name, text);
        }
    }
    println!(
        "Cuelight and the games that it exports are built from some or all of these, whose source is at the addresses given.\n"
    );
    for line in lines.iter() {
        println!("{line}");
    }
    for (text, owners) in texts.into_values() {
        println!("\n======== {}\n\n{text}", Vec::from_iter(owners).join(", "));
    }
    Ok(())
}
