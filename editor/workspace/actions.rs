//! What the designer can do that changes the project's files at once: moving, relinking and deleting them, making
//! scripts, materials and prefabs, and undoing all this.

use super::file_changes::{FileChange, FileChanger};
use super::undo::ProjectHistory;
use crate::base::disk::with_line_ends_of;
use crate::base::{FieldEdit, topmost};
use crate::documents::scene::{FieldRef, SceneDocument};
use crate::documents::{Action, AnyDocument, Direction, script};
use crate::project::naming::{extension_of, free_path, split_name};
use crate::project::{Catalog, root_of};
use cuelight_runtime::assets::Material;
use cuelight_runtime::assets::clip::Clip;
use cuelight_runtime::assets::machine::StateMachine;
use cuelight_runtime::base::{Code, Error, Problem, ProjectPath, Result};
use cuelight_runtime::components::{Block, Component, Script};
use cuelight_runtime::files::{PROJECT_FILE, Settings};
use cuelight_runtime::schema::{AssetKind, Id, Value};

pub struct ProjectActions<'a> {
    pub(super) changer: FileChanger<'a>,
    pub(super) history: &'a mut ProjectHistory,
    /// Whether the panels show a run, and not the scene.
    pub(super) is_run_shown: bool,
}

/// A dialog shows the message, and the path is already in front of the designer.
fn without_place(problem: Problem) -> Error {
    Error::coded(problem.code, problem.message)
}

impl ProjectActions<'_> {
    pub fn undo(&mut self) {
        self.history.take_step(&mut self.changer, Direction::Undo);
    }

    pub fn redo(&mut self) {
        self.history.take_step(&mut self.changer, Direction::Redo);
    }

    /// Undoes or redoes until this many of the current scene's steps are done, or until a step cannot be taken.
    pub fn go_to_step(&mut self, steps: usize) {
        let done = |changer: &FileChanger| changer.documents.scene().history().done_count();
        let side = done(&self.changer).cmp(&steps);
        let direction = if side.is_gt() { Direction::Undo } else { Direction::Redo };
        while side.is_ne() && done(&self.changer).cmp(&steps) == side {
            if !self.history.take_step(&mut self.changer, direction) {
                return;
            }
        }
    }

    /// The settings change at once, and are written when the pointer is released.
    pub fn change_settings(&mut self, settings: Settings) {
        let changed = self.changer.documents.settings_mut().set(settings);
        self.after_asset_edit(changed);
    }

    /// The material changes at once, and is written when the pointer is released.
    pub fn change_material(&mut self, path: &ProjectPath, material: &Material) {
        let changed = self.changer.documents.open_material(path).set(material);
        self.after_asset_edit(changed);
    }

    /// The clip changes at once, and is written when the pointer is released.
    pub fn change_clip(&mut self, action: Action, path: &ProjectPath, clip: &Clip) {
        let changed = self.changer.documents.open_clip(path).set(action, clip);
        self.after_asset_edit(changed);
    }

    /// The state machine changes at once, and is written when the pointer is released.
    pub fn change_machine(&mut self, action: Action, path: &ProjectPath, machine: &StateMachine) {
        let changed = self.changer.documents.open_machine(path).set(action, machine);
        self.after_asset_edit(changed);
    }

    fn after_asset_edit(&mut self, changed: Result) {
        let FileChanger { documents, index, notices } = &mut self.changer;
        match changed {
            Ok(()) => index.revalidate(documents.project(), documents.assets()),
            Err(error) => notices.refuse(error),
        }
    }

    pub fn new_folder(&mut self, typed: &str) -> Result {
        let folder = self.changer.documents.new_path(typed, "")?;
        std::fs::create_dir_all(folder.on_disk(root_of(self.changer.documents.files())))
            .map_err(|error| Error::coded(Code::UnwritableFile, format!("{folder} cannot be made: {error}")))?;
        self.changer.index.reveal(folder);
        Ok(())
    }

    pub(super) fn new_test(&mut self, path: &ProjectPath, text: String) -> Result {
        self.history.commit(&mut self.changer, "Save as test", FileChange::create(path, text)).map_err(without_place)
    }

    /// Renames or moves a file or a folder, to a path that the designer typed.
    pub fn move_asset(&mut self, from: &ProjectPath, typed: &str) -> Result {
        if self.is_run_shown {
            return Err("files cannot be moved while a run is shown; press Stop first".into());
        }
        if *from == PROJECT_FILE {
            return Err("a project needs this file where it is".into());
        }
        if *from == typed.trim() {
            return Ok(());
        }
        let to = self.destination(from, typed)?;
        if to.is_within(from) {
            return Err("a folder cannot go inside itself; choose another place".into());
        }
        let change = FileChange::Move { from: from.clone(), to: to.clone() };
        self.history.commit(&mut self.changer, "Move file", change).map_err(without_place)?;
        self.changer.index.reveal(to);
        Ok(())
    }

    /// A file keeps its extension, unless another of the same kind is typed.
    fn destination(&self, from: &ProjectPath, typed: &str) -> Result<ProjectPath> {
        let files = self.changer.documents.files();
        let to = ProjectPath::new(typed.trim())?;
        let changes_case_only = to.to_lowercase() == from.to_lowercase();
        if changes_case_only && !files.list().iter().any(|path| path.is_within(&to)) {
            return Ok(to);
        }
        let has_own_extension = AssetKind::of(typed) == AssetKind::of(from) && typed.contains('.');
        let keeps_extension = from.on_disk(root_of(files)).is_file() && !has_own_extension;
        self.changer.documents.new_path(typed, if keeps_extension { split_name(from).1 } else { "" })
    }

    /// Makes all that names a missing file name another.
    pub fn relink(&mut self, from: &ProjectPath, to: &ProjectPath) {
        let documents = &self.changer.documents;
        let with_count = |user: ProjectPath| (user.clone(), documents.count_mentions(&user, from));
        let users = documents.users_of(from).into_iter().map(with_count).collect();
        let change = FileChange::Relink { from: from.clone(), to: to.clone(), users };
        if let Err(problem) = self.history.commit(&mut self.changer, "Relink", change) {
            self.changer.notices.report(&problem);
        }
    }

    /// Moves a file or a folder to the trash. Documents in it stay open only if they have unsaved changes.
    pub fn delete_asset(&mut self, path: &ProjectPath) {
        match self.changer.trash(path) {
            Ok(()) => self.changer.documents.close_assets_in(path),
            Err(problem) => self.changer.notices.report(&problem),
        }
    }

    /// Makes a script from the template, and adds it to these entities. Gives its path.
    pub fn new_script(&mut self, typed: &str, owners: &[Id]) -> Result<ProjectPath> {
        let path = self.changer.documents.new_path(typed, extension_of(AssetKind::Script))?;
        let component = Component::Script(Script { source: path.clone().into(), ..Script::default() });
        let change = FileChange::create(&path, script::template(&path));
        self.history
            .commit_with_scene(&mut self.changer, "New script", change, |scene| scene.add_component(owners, &component))
            .map_err(without_place)?;
        Ok(path)
    }

    /// Makes a material for these meshes or models, in the colour of the first. Each is an entity and an index on it.
    pub fn new_material(&mut self, components: &[(Id, usize)]) {
        const LABEL: &str = "New material";
        let scene = self.changer.documents.scene();
        let Some(first) = components.first().and_then(|(id, index)| scene.component_at(id, *index).ok()) else {
            return;
        };
        let mut material = Material::default();
        if let Some(Value::Color(color)) = first.data.record().get("color") {
            material.color = color;
        }
        let name = &scene.world()[first.entity].name;
        let path = free_path(self.changer.documents.files(), "materials", name, AssetKind::Material);
        let edit =
            |(id, index): &(Id, usize)| FieldEdit::new(id, Some(*index), "material", Value::Text(path.to_string()));
        let edits: Vec<FieldEdit> = components.iter().map(edit).collect();
        let change = FileChange::create(&path, material.to_ron(""));
        let made = self.history.commit_with_scene(&mut self.changer, LABEL, change, |scene| {
            scene.set_fields(LABEL, &edits, &Catalog::default())
        });
        if let Err(problem) = made {
            self.changer.notices.report(&problem);
        }
    }

    /// Makes a shader from the template, and gives it to a material.
    pub fn new_shader(&mut self, material_path: &ProjectPath, material: Material) {
        let name = material_path.file_name().split('.').next().unwrap_or_default();
        let path = free_path(self.changer.documents.files(), "shaders", name, AssetKind::Shader);
        let change = FileChange::create(&path, include_str!("../../assets/new-shader.wgsl").to_owned());
        match self.history.commit(&mut self.changer, "New shader", change) {
            Ok(()) => self.change_material(material_path, &Material { shader: path.into(), ..material }),
            Err(problem) => self.changer.notices.report(&problem),
        }
    }

    /// Gives the selection the stock material that shows metres. Its file is made if the project lacks it.
    pub fn use_grid_material(&mut self) {
        const LABEL: &str = "Use the grid material";
        let FileChanger { documents, notices, .. } = &mut self.changer;
        let scene = documents.scene();
        let path = ProjectPath::new("materials/grid.material.ron").unwrap_or_default();
        let selected = scene.selection().ids().iter().filter_map(|id| scene.world().by_id(id));
        let edit = |(id, index)| FieldEdit::new(&id, Some(index), "material", Value::Text(path.to_string()));
        let edits: Vec<FieldEdit> = selected.filter_map(|key| scene.material_holder(key)).map(edit).collect();
        let apply = |scene: &mut SceneDocument| scene.set_fields(LABEL, &edits, &Catalog::default());
        if edits.is_empty() {
            notices.refuse("nothing in the selection has a material; select a mesh, a block or a model");
        } else if documents.files().size(&path).is_none() {
            let material =
                Material { color: Block::default().color, roughness: 0.9, grid: true, ..Material::default() };
            let change = FileChange::create(&path, material.to_ron(""));
            if let Err(problem) = self.history.commit_with_scene(&mut self.changer, LABEL, change, apply) {
                self.changer.notices.report(&problem);
            }
        } else if let Err(error) = apply(documents.scene_mut()) {
            notices.refuse(error);
        }
    }

    /// Makes an empty clip for an entity's Animator, and gives its path.
    pub fn new_clip(&mut self, id: &Id) -> Option<ProjectPath> {
        let world = self.changer.documents.scene().world();
        let path = free_path(self.changer.documents.files(), "clips", &world[world.by_id(id)?].name, AssetKind::Clip);
        let clip = Clip { name: split_name(&path).0.to_owned(), ..Clip::default() };
        let change = FileChange::create(&path, clip.to_ron(""));
        let made =
            self.history.commit_with_scene(&mut self.changer, "New clip", change, |scene| scene.add_clip(id, &path));
        made.inspect_err(|problem| self.changer.notices.report(problem)).ok().map(|()| path)
    }

    /// Makes a state machine for an entity's Animator. Its one state plays the clip that the Animator did.
    pub fn new_machine(&mut self, id: &Id) {
        let scene = self.changer.documents.scene();
        let Some(key) = scene.world().by_id(id) else { return };
        let path = free_path(self.changer.documents.files(), "clips", &scene.world()[key].name, AssetKind::Machine);
        let change = FileChange::create(&path, scene.first_machine(key).to_ron(""));
        let made = self
            .history
            .commit_with_scene(&mut self.changer, "New state machine", change, |scene| scene.set_machine(id, &path));
        if let Err(problem) = made {
            self.changer.notices.report(&problem);
        }
    }

    /// Makes a prefab of the selection, in `folder` or else in `prefabs`. Several entities are grouped first.
    pub fn make_prefab(&mut self, folder: &str) {
        let FileChanger { documents, notices, .. } = &mut self.changer;
        if self.is_run_shown {
            return notices.refuse("a prefab cannot be made while a run is shown; press Stop first");
        }
        let scene = documents.scene_mut();
        let selection = scene.selection().clone();
        if topmost(scene.world(), selection.ids()).len() > 1
            && let Err(error) = scene.group(selection.ids())
        {
            return notices.refuse(error);
        }
        let scene = documents.scene();
        let [key] = topmost(scene.world(), scene.selection().ids())[..] else { return };
        let entity = &scene.world()[key];
        let folder = if folder.is_empty() { "prefabs" } else { folder };
        let path = free_path(documents.files(), folder, &entity.name, AssetKind::Scene);
        let prefab = match scene.plan_prefab(&entity.id, &path) {
            Ok(prefab) => prefab,
            Err(error) => return notices.refuse(error),
        };
        let change = FileChange::create(&path, prefab.text.clone());
        let made = self
            .history
            .commit_with_scene(&mut self.changer, "Make prefab", change, |scene| scene.replace_with_instance(&prefab));
        match made {
            Ok(()) => {
                self.changer.notices.tell(format!("Made {path}; drag it from Assets to place more"));
                self.changer.index.reveal(path);
            }
            Err(problem) => self.changer.notices.report(&problem),
        }
    }

    /// Makes an override the prefab's own value, in the prefab's file.
    pub fn apply_override(&mut self, field: FieldRef) {
        const LABEL: &str = "Apply to prefab";
        let FileChanger { documents, index, notices } = &mut self.changer;
        let (path, text) = match documents.scene().prefab_with(field, index.catalog()) {
            Ok(planned) => planned,
            Err(error) => return notices.refuse(error),
        };
        if documents.scenes().get(&path).is_some_and(|prefab| prefab.is_modified()) {
            let message = format!("{path} has unsaved changes in its own tab; save it first");
            return notices.refuse_because_of(&path, message);
        }
        let from = match documents.files().read_text(&path) {
            Ok(from) => from,
            Err(error) => return notices.refuse(error),
        };
        let change = FileChange::Replace { path: path.clone(), to: with_line_ends_of(&from, text), from };
        match self.history.commit_with_scene(&mut self.changer, LABEL, change, |scene| scene.revert(LABEL, &[field])) {
            Ok(()) => self.changer.notices.tell(format!("Applied to {path}")),
            Err(problem) => self.changer.notices.report(&problem),
        }
    }
}
