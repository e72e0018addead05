//! Writes a game as a web page, and as a zip of that page for itch.io.

use super::{NOTICES, Player, icon_png, in_the_way, unwritable};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::Problem;
use cuelight_runtime::files::{Contents, Project, pack, write_atomically};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const PAGE: &str = "index.html";
const MODULE: &str = "player.wasm";
const SCRIPTS: [&str; 5] = ["input.js", "main.js", "messages.js", "player.js", "requests.js"];
const PACK: &str = "game.pack";
const ICON: &str = "icon.png";
const NOTICES_FILE: &str = "notices.txt";
const ARCHIVE: &str = "game.zip";
const GENERATOR: &str = r#"<meta name="generator" content="Cuelight">"#;

fn names() -> impl Iterator<Item = &'static str> {
    [PAGE, MODULE, PACK, ICON, NOTICES_FILE, ARCHIVE].into_iter().chain(SCRIPTS)
}

/// The text of a file, if it is the page of an exported game.
fn read_page(file: &Path) -> Option<String> {
    std::fs::read_to_string(file).ok().filter(|text| text.contains(GENERATOR))
}

/// Whether the file is the page of an exported game.
pub fn is_page(file: &Path) -> bool {
    file.ends_with(PAGE) && read_page(file).is_some()
}

/// Whether an export for the web has written the file. Not every export has an icon.
pub(super) fn is_exported(file: &Path) -> bool {
    let has_file = |page: String| !file.ends_with(ICON) || page.contains(&format!("{ICON}?"));
    names().any(|name| file.ends_with(name)) && read_page(&file.with_file_name(PAGE)).is_some_and(has_file)
}

/// Gives the page's path.
pub(super) fn write_page(
    folder: &Path,
    project: &Project,
    player: &Player,
    contents: &Contents,
) -> Result<PathBuf, Problem> {
    let files = make_files(project, player, contents)?;
    let archive = zipped(&files).map_err(|error| unwritable(&folder.join(ARCHIVE), error))?;
    let files: Vec<_> = files.into_iter().chain([(ARCHIVE, archive)]).collect();
    for (name, _) in &files {
        let file = folder.join(name);
        if file.symlink_metadata().is_ok() && !is_exported(&file) {
            return Err(in_the_way(&file));
        }
    }
    // Left behind, the last export's icon would pass for someone's own file.
    if is_exported(&folder.join(ICON)) {
        _ = std::fs::remove_file(folder.join(ICON));
    }
    for (name, bytes) in &files {
        let file = folder.join(name);
        write_atomically(&file, bytes).map_err(|error| unwritable(&file, error))?;
    }
    Ok(folder.join(PAGE))
}

/// The page comes first, so that an export which is cut short can be told for one, and written over.
fn make_files(
    project: &Project,
    player: &Player,
    contents: &Contents,
) -> Result<Vec<(&'static str, Vec<u8>)>, Problem> {
    let part = |name| player.read_part(&player.file().with_file_name(name));
    let mut packed = Vec::new();
    pack::append(&mut packed, contents);
    let mut files = vec![(MODULE, player.read()?), (PACK, packed)];
    let download_bytes: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
    for name in SCRIPTS {
        files.push((name, part(name)?));
    }
    let icon = icon_png(project, &Assets::new(project.files.clone()), 192);
    let has_icon = icon.is_some();
    files.extend(icon.map(|png| (ICON, png)));
    files.push((NOTICES_FILE, NOTICES.into()));

    // The page asks for each file with this after its name, so that a browser never mixes two exports.
    let mut hasher = crc32fast::Hasher::new();
    for (_, bytes) in &files {
        hasher.update(bytes);
    }
    let stamp = format!("{:08x}", hasher.finalize());
    let values = [
        ("name", project.settings.name.clone()),
        ("version", project.settings.game_version.clone()),
        // Without this, a browser would ask the host for its own icon.
        ("icon", if has_icon { format!("{ICON}?{stamp}") } else { "data:,".to_owned() }),
        ("bytes", download_bytes.to_string()),
        ("stamp", stamp),
    ];
    files.insert(0, (PAGE, fill_in(&String::from_utf8_lossy(&part(PAGE)?), &values).into_bytes()));
    Ok(files)
}

/// Replaces each `{{key}}` with its value, as text.
fn fill_in(template: &str, values: &[(&str, String)]) -> String {
    let mut pieces = template.split("{{");
    let mut page = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let filled = values.iter().find_map(|(key, value)| Some((value, piece.strip_prefix(key)?.strip_prefix("}}")?)));
        match filled {
            Some((value, rest)) => page.extend([&quick_xml::escape::escape(value), rest]),
            None => page.extend(["{{", piece]),
        }
    }
    page
}

fn zipped(files: &[(&str, Vec<u8>)]) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, SimpleFileOptions::default().compression_method(CompressionMethod::Deflated))?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}
