//! Copies files and folders into the project, each model with its textures and data.

use super::{AssetKind, folder_of, join, relative};
use crate::job::Progress;
use cuelight_runtime::art::relink;
use cuelight_runtime::files::{has_extension, relative_path, write_atomically};
use cuelight_runtime::problem::Problem;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Imported {
    /// Where each file that was asked for now is.
    pub paths: Vec<String>,
    pub problems: Vec<Problem>,
}

struct Importer<'a> {
    root: &'a Path,
    /// Where each source is in the project.
    placed: FxHashMap<PathBuf, String>,
    written: Vec<PathBuf>,
    problems: Vec<Problem>,
}

/// Each file with its place. A folder keeps its name; at the top of the project, a lone file goes to the usual folder
/// for its kind.
fn places(source: &Path, folder: &str) -> Result<Vec<(PathBuf, String)>, Problem> {
    let source = source.canonicalize().map_err(|error| {
        Problem::error(source.display(), format!("this cannot be imported: {error}; check the path"))
    })?;
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let files = walkdir::WalkDir::new(&source)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown)
        .flatten()
        .filter(|it| it.path().is_file());
    let place = |file: walkdir::DirEntry| {
        // These cannot be in a project's paths.
        let name = relative_path(source.parent()?, file.path())?.replace([':', '\\'], "_");
        let usual = match AssetKind::of(&name) {
            _ if !folder.is_empty() || file.depth() > 0 => folder,
            AssetKind::Model => "models",
            AssetKind::Picture => "textures",
            AssetKind::Sound => "sounds",
            AssetKind::Font => "fonts",
            AssetKind::Script => "scripts",
            _ => folder,
        };
        Some((file.into_path(), join(usual, name.trim_start_matches('.'))))
    };
    Ok(files.filter_map(place).collect())
}

impl Importer<'_> {
    /// A file that is there already with the same bytes is used; another is never replaced.
    fn copy(&mut self, source: &Path, wanted: &str) -> Result<String, Problem> {
        if let Some(path) = self.placed.get(source).cloned().or_else(|| relative_path(self.root, source)) {
            return Ok(path);
        }
        let failed = |error| {
            Problem::error(
                source.display(),
                format!("nothing was imported: {error}; check that this can be read, and that the disk has room"),
            )
        };
        let mut bytes = std::fs::read(source).map_err(failed)?;
        if AssetKind::of(wanted) == AssetKind::Model {
            let mut failure = None;
            let relinked = relink(&bytes, |link| {
                self.copy_linked(source, wanted, link).map_err(|problem| failure = Some(problem)).ok()?
            });
            bytes = failure.map_or(Ok(relinked.unwrap_or(bytes)), Err)?;
        }
        let (stem, extension) = wanted.split_at(
            wanted[folder_of(wanted).len()..].find('.').map_or(wanted.len(), |dot| folder_of(wanted).len() + dot),
        );
        let mut names =
            [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}-{number}{extension}")));
        let is_usable = |path: &String| {
            !self.root.join(path).exists() || std::fs::read(self.root.join(path)).is_ok_and(|there| there == bytes)
        };
        let path = names.find(is_usable).unwrap_or_default();
        let file = self.root.join(&path);
        if !file.exists() {
            file.parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .and_then(|()| write_atomically(&file, &bytes))
                .map_err(failed)?;
            self.written.push(file);
        }
        self.placed.insert(source.to_owned(), path.clone());
        Ok(path)
    }

    /// Gives the model's new link. A model may bring only pictures and data along, whatever it names.
    fn copy_linked(&mut self, model: &Path, place: &str, link: &str) -> Result<Option<String>, Problem> {
        let link = link.replace('\\', "/");
        let source = model
            .with_file_name(&link)
            .canonicalize()
            .ok()
            .filter(|it| it.is_file() && has_extension(&link, "png|jpg|jpeg|bin"));
        let Some(source) = source else {
            let message = format!("it needs `{link}`, which is not beside it; import that too, and relink it");
            self.problems.push(Problem::error(place, message).into_warning());
            return Ok(None);
        };
        let inner: Vec<&str> =
            link.split('/').filter(|part| !part.is_empty() && !part.starts_with('.') && !part.contains(':')).collect();
        Ok(Some(relative(place, &self.copy(&source, &join(folder_of(place), &inner.join("/")))?)))
    }
}

/// All or nothing.
pub fn import(root: &Path, sources: &[PathBuf], folder: &str, progress: &Progress) -> Imported {
    let mut importer = Importer { root, placed: FxHashMap::default(), written: Vec::new(), problems: Vec::new() };
    let mut copy_all = || {
        let mut all = sources.iter().map(|source| places(source, folder)).collect::<Result<Vec<_>, _>>()?.concat();
        // A texture that was asked for keeps its own place, and its models follow it.
        all.sort_by_key(|(_, place)| AssetKind::of(place) == AssetKind::Model);
        let copy = |(index, (source, place)): (usize, &(PathBuf, String))| match progress.report(index, all.len()) {
            true => importer.copy(source, place),
            false => Err(Problem::error("Import", "cancelled")),
        };
        all.iter().enumerate().map(copy).collect()
    };
    match copy_all() {
        Ok(paths) => Imported { paths, problems: importer.problems },
        Err(problem) => {
            importer.written.iter().for_each(|file| _ = std::fs::remove_file(file));
            Imported { paths: Vec::new(), problems: vec![problem] }
        }
    }
}
