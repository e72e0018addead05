//! Finds the files that an FBX or an OBJ names. Their paths are seldom right: most are those of the artist's computer.

use super::fbx;
use cuelight_runtime::assets::ModelSource;
use cuelight_runtime::base::{ProjectPath, Result, has_extension};
use cuelight_runtime::schema::AssetKind;
use std::path::{Path, PathBuf};

/// Where kits keep their textures, from the model's folder.
const USUAL_FOLDERS: [&str; 4] = ["textures", "Textures", "texture", "Materials"];
/// How many folders above a model are searched.
const MAX_ASCENT: usize = 2;

pub fn is_fbx_or_obj(path: &str) -> bool {
    has_extension(path, &["fbx", "obj"])
}

/// The file's name as it is written. A texture that is named as the painter's own file is usually shipped as a PNG.
fn file_names(written: &str) -> Vec<String> {
    let name = written.rsplit(['/', '\\']).next().unwrap_or(written);
    let mut names = vec![name.to_owned()];
    if let Some((stem, _)) = name.rsplit_once('.')
        && !has_extension(name, &["mtl"])
    {
        let others = ["png", "jpg", "tga"].map(|extension| format!("{stem}.{extension}"));
        names.extend(others.into_iter().filter(|other| other != name));
        if AssetKind::of(name) != Some(AssetKind::Picture) {
            names.rotate_left(1);
        }
    }
    names
}

/// Paths from the model's folder, the likeliest first.
fn places(model: &str, written: &str, name: &str) -> Vec<String> {
    let written = written.replace('\\', "/");
    let is_relative = !written.starts_with('/') && !written.contains(':');
    let mut folders = Vec::from_iter(written.rfind('/').filter(|_| is_relative).map(|end| written[..=end].to_owned()));
    folders.push(format!("{}.fbm/", model.rsplit_once('.').map_or(model, |(stem, _)| stem)));
    for up in (0..=MAX_ASCENT).map(|count| "../".repeat(count)) {
        folders.push(up.clone());
        folders.extend(USUAL_FOLDERS.map(|folder| format!("{up}{folder}/")));
    }
    folders.into_iter().map(|folder| folder + name).collect()
}

/// The file of the project that a name stands for. If there is none, it is the path at which to put one.
pub(super) fn find(source: &ModelSource, written: &str) -> Result<ProjectPath> {
    let model = ProjectPath::new(source.path)?;
    let folder = model.folder();
    let names = file_names(written);
    for name in &names {
        for path in places(model.file_name(), written, name).iter().filter_map(|place| folder.join(place).ok()) {
            if source.files.size(&path).is_some() {
                return Ok(path);
            }
        }
        if let Some(path) = folder.join(name).ok().and_then(|beside| source.files.namesake_of(&beside)) {
            return Ok(path);
        }
    }
    // The model is loaded again when the file arrives in any of the places.
    for path in places(model.file_name(), written, &names[0]).iter().filter_map(|place| folder.join(place).ok()) {
        (source.depend_on)(&path);
    }
    folder.join(&names[0])
}

/// A file outside the project, whose name may be in another letter case.
fn on_disk(wanted: &Path) -> Option<PathBuf> {
    if wanted.is_file() {
        return Some(wanted.to_owned());
    }
    let name = wanted.file_name()?;
    let entries = std::fs::read_dir(wanted.parent()?).ok()?.flatten().map(|entry| entry.path());
    entries.filter(|path| path.is_file() && path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name))).min()
}

fn find_on_disk(model: &Path, written: &str) -> Option<PathBuf> {
    let model_name = model.file_name()?.to_string_lossy();
    let places = file_names(written).into_iter().flat_map(|name| places(&model_name, written, &name));
    places.into_iter().find_map(|place| on_disk(&model.with_file_name(place)))
}

/// For importing: each material library and texture that a model names, as it is written and where it was found.
pub fn files_named_by(model: &Path, bytes: &[u8]) -> Vec<(String, Option<PathBuf>)> {
    let path = model.to_string_lossy();
    let mut named = Vec::new();
    let mut libraries = Vec::new();
    for written in fbx::libraries_named_by(&path, bytes) {
        let found = find_on_disk(model, &written).or_else(|| on_disk(&model.with_extension("mtl")));
        let found = found.filter(|file| has_extension(&file.to_string_lossy(), &["mtl"]));
        libraries.extend(found.iter().filter_map(|file| std::fs::read(file).ok()));
        named.push((written, found));
    }
    for written in fbx::textures_named_by(&path, bytes, &libraries) {
        let is_picture = |file: &PathBuf| AssetKind::of(&file.to_string_lossy()) == Some(AssetKind::Picture);
        let found = find_on_disk(model, &written).filter(is_picture);
        named.push((written, found));
    }
    named
}
