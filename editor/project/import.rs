//! Copies files and folders into the project, each model with its textures and data.

use super::formats::{files_named_by, is_fbx_or_obj};
use super::is_hidden;
use super::naming::first_usable;
use crate::base::tasks::{Progress, Task, Visibility};
use cuelight_runtime::assets::relink;
use cuelight_runtime::base::{Code, Problem, ProjectPath, has_extension};
use cuelight_runtime::files::write_atomically;
use cuelight_runtime::schema::AssetKind;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// Imports all of the sources, or if one fails, none.
pub struct Import {
    pub root: PathBuf,
    pub sources: Vec<PathBuf>,
    pub folder: ProjectPath,
}

pub struct Imported {
    /// Where each file that was asked for is in the project.
    pub paths: Vec<ProjectPath>,
    pub problems: Vec<Problem>,
}

impl Task for Import {
    type Output = Imported;
    const VISIBILITY: Visibility = Visibility::Requested;
    const WRITES_FILES: bool = true;

    fn label(&self) -> String {
        "Importing".into()
    }

    fn run(self, progress: &Progress) -> Imported {
        let mut copier =
            Copier { root: &self.root, placed: FxHashMap::default(), written: Vec::new(), warnings: Vec::new() };
        match copier.copy_all(&self.sources, &self.folder, progress) {
            Ok(paths) => Imported { paths, problems: copier.warnings },
            Err(problem) => {
                for file in copier.written {
                    _ = std::fs::remove_file(file);
                }
                Imported { paths: Vec::new(), problems: vec![problem] }
            }
        }
    }
}

/// Where a lone file goes when it is imported to the top of the project.
fn usual_folder(name: &str) -> &'static str {
    match AssetKind::of(name) {
        Some(AssetKind::Model) => "models",
        Some(AssetKind::Shader) => "shaders",
        Some(AssetKind::Clip | AssetKind::Machine) => "clips",
        Some(AssetKind::Picture) => "textures",
        Some(AssetKind::Sound) => "sounds",
        Some(AssetKind::Font) => "fonts",
        Some(AssetKind::Script) => "scripts",
        _ => "",
    }
}

/// Each file at or in `source`, with the path that it should get. A folder keeps its name.
fn destinations(source: &Path, folder: &ProjectPath) -> Result<Vec<(PathBuf, ProjectPath)>, Problem> {
    let source = source.canonicalize().map_err(|error| {
        let message = format!("this cannot be imported: {error}; check the path");
        Problem::error(Code::UnreadableFile, source.display(), message)
    })?;
    let entries = walkdir::WalkDir::new(&source).sort_by_file_name().into_iter();
    let shown = entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)).flatten();
    let destination = |file: walkdir::DirEntry| {
        // A project's paths can hold neither a colon nor a backslash.
        let spelt = |part: &std::ffi::OsStr| Some(part.to_str()?.replace([':', '\\'], "_"));
        let parts: Option<Vec<String>> = file.path().strip_prefix(source.parent()?).ok()?.iter().map(spelt).collect();
        let name = parts?.join("/");
        let is_lone_at_top = folder.is_empty() && file.depth() == 0;
        let folder = if is_lone_at_top { &folder.join(usual_folder(&name)).ok()? } else { folder };
        Some((file.into_path(), folder.join(name.trim_start_matches('.')).ok()?))
    };
    Ok(shown.filter(|entry| entry.path().is_file()).filter_map(destination).collect())
}

struct Copier<'a> {
    root: &'a Path,
    /// Where each source that has been copied is in the project.
    placed: FxHashMap<PathBuf, ProjectPath>,
    written: Vec<PathBuf>,
    warnings: Vec<Problem>,
}

impl Copier<'_> {
    fn copy_all(
        &mut self,
        sources: &[PathBuf],
        folder: &ProjectPath,
        progress: &Progress,
    ) -> Result<Vec<ProjectPath>, Problem> {
        let mut files = Vec::new();
        for source in sources {
            files.extend(destinations(source, folder)?);
        }
        // Models go last, so that a texture which was asked for keeps its own place and they link to it there.
        files.sort_by_key(|(_, wanted)| AssetKind::of(wanted) == Some(AssetKind::Model));
        let mut paths = Vec::new();
        for (source, wanted) in &files {
            progress.report(paths.len(), files.len()).map_err(|error| Problem::in_file("Import", &error))?;
            paths.push(self.copy(source, wanted)?);
        }
        Ok(paths)
    }

    /// Uses a file that is in the project already if it has the same bytes, and never replaces one that has not.
    fn copy(&mut self, source: &Path, wanted: &ProjectPath) -> Result<ProjectPath, Problem> {
        if let Some(path) = self.placed.get(source).cloned().or_else(|| ProjectPath::of_file(self.root, source)) {
            return Ok(path);
        }
        let failed = |code, error| {
            let remedy = "check that this can be read, and that the disk has room";
            Problem::error(
                code,
                dunce::simplified(source).display(),
                format!("nothing was imported: {error}; {remedy}"),
            )
        };
        let mut bytes = std::fs::read(source).map_err(|error| failed(Code::UnreadableFile, error))?;
        if is_fbx_or_obj(wanted) {
            self.copy_named_files(&bytes, source, wanted)?;
        } else if AssetKind::of(wanted) == Some(AssetKind::Model) {
            bytes = self.with_links_copied(bytes, source, wanted)?;
        }
        let path = first_usable(wanted, |path| {
            let file = path.on_disk(self.root);
            !file.exists() || std::fs::read(file).is_ok_and(|existing| existing == bytes)
        });
        let file = path.on_disk(self.root);
        if !file.exists() {
            write_atomically(&file, &bytes).map_err(|error| failed(Code::UnwritableFile, error))?;
            self.written.push(file);
        }
        self.placed.insert(source.to_owned(), path.clone());
        Ok(path)
    }

    /// Copies the materials and the textures of an FBX or an OBJ to beside it, where it finds them by their names.
    fn copy_named_files(&mut self, bytes: &[u8], model: &Path, wanted: &ProjectPath) -> Result<(), Problem> {
        for (written, found) in files_named_by(model, bytes) {
            let Some(source) = found.and_then(|file| file.canonicalize().ok()) else {
                let message = format!("it needs `{written}`, which is not near it; import that too");
                self.warnings.push(Problem::warning(Code::MissingFile, wanted, message));
                continue;
            };
            let name = source.file_name().unwrap_or_default().to_string_lossy();
            let place = wanted.folder().join(&name).map_err(|error| Problem::in_file(wanted, &error))?;
            let copy = self.copy(&source, &place)?;
            if copy.file_name() != place.file_name() {
                let message = format!(
                    "it will use `{place}`, which is not its own; move it and `{copy}` to a new folder, and give that file its old name"
                );
                self.warnings.push(Problem::warning(Code::MissingFile, wanted, message));
            }
        }
        Ok(())
    }

    /// Copies the files that a model links to, and gives its bytes with the links leading to the copies.
    fn with_links_copied(&mut self, bytes: Vec<u8>, model: &Path, wanted: &ProjectPath) -> Result<Vec<u8>, Problem> {
        let mut failure = None;
        let relinked = relink(&bytes, |link| match self.copy_linked(model, wanted, link) {
            Ok(new_link) => new_link,
            Err(problem) => {
                failure = Some(problem);
                None
            }
        });
        match failure {
            Some(problem) => Err(problem),
            None => Ok(relinked.unwrap_or(bytes)),
        }
    }

    /// Gives the model's new link. A model may bring only pictures and data along, whatever else it names.
    fn copy_linked(&mut self, model: &Path, wanted: &ProjectPath, link: &str) -> Result<Option<String>, Problem> {
        let link = link.replace('\\', "/");
        let may_come = AssetKind::of(&link) == Some(AssetKind::Picture) || has_extension(&link, &["bin"]);
        // A file beside the model may spell its accents in another way than the link does.
        let beside = ProjectPath::new(&link).ok().zip(model.parent()).map(|(path, folder)| path.on_disk(folder));
        let source = match beside.unwrap_or_else(|| model.with_file_name(&link)).canonicalize() {
            Ok(source) if may_come && source.is_file() => source,
            _ => {
                let message = format!("it needs `{link}`, which is not beside it; import that too, and relink it");
                self.warnings.push(Problem::warning(Code::MissingFile, wanted, message));
                return Ok(None);
            }
        };
        // The copy goes under the model's folder, wherever the link leads.
        let inward: Vec<&str> = link.split('/').filter(|part| !part.starts_with('.') && !part.contains(':')).collect();
        let folder = wanted.folder();
        let place = folder.join(inward.join("/").trim_start_matches('/'));
        let place = place.map_err(|error| Problem::in_file(wanted, &error))?;
        Ok(Some(folder.path_to(&self.copy(&source, &place)?)))
    }
}
