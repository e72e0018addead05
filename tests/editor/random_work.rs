//! Random edits, saves, undos, prefab and file operations, outside changes and kills. Whatever was last saved always
//! opens whole. `CUELIGHT_SEEDS` asks for more runs.

use super::{kill, open_scene, open_workspace, path, trashed};
use crate::support::{Folder, scene};
use cuelight::base::{FieldEdit, Selection};
use cuelight::documents::DiskState;
use cuelight::documents::scene::{Destination, FieldRef, PRESETS};
use cuelight::project::references;
use cuelight::project::relocation::{Relocation, moves_of};
use cuelight::workspace::Workspace;
use cuelight_runtime::assets::Material;
use cuelight_runtime::base::{EntityKey, ProjectPath};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::{AssetKind, Id, Value};
use fastrand::Rng;
use std::collections::BTreeSet;

const STEPS: usize = 120;
/// The names of the two scenes that are no prefabs. They keep them when they move.
const LEVELS: [&str; 2] = ["main.ron", "second.ron"];
/// A script that nothing uses, so that other programs may do anything to it.
const NOTES: &str = "notes.luau";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Act {
    Add,
    Delete,
    MakePrefab,
    Place,
    NewMaterial,
    ChangeMaterial,
    ApplyToPrefab,
    NewScript,
    Type,
    Move,
    OpenScene,
    CloseScene,
    Undo,
    Redo,
    GoToStep,
    Save,
    ChangeLevelOutside,
    ChangeNotesOutside,
    Kill,
    KillInMove,
}
use Act::*;

const WEIGHTS: [(Act, usize); 20] = [
    (Add, 4),
    (Delete, 1),
    (MakePrefab, 5),
    (Place, 4),
    (NewMaterial, 5),
    (ChangeMaterial, 2),
    (ApplyToPrefab, 3),
    (NewScript, 3),
    (Type, 2),
    (Move, 4),
    (OpenScene, 7),
    (CloseScene, 1),
    (Undo, 10),
    (Redo, 6),
    (GoToStep, 2),
    (Save, 6),
    (ChangeLevelOutside, 1),
    (ChangeNotesOutside, 2),
    (Kill, 1),
    (KillInMove, 1),
];

struct Designer {
    folder: Folder,
    random: Rng,
    /// What has been done so far. Its length makes new names.
    acts: Vec<Act>,
}

/// What is on disk.
struct Saved {
    /// Each level's entities and the kinds of their components, with prefabs expanded.
    levels: Vec<Vec<String>>,
    notes: Option<Vec<u8>>,
    /// The files in the project and in the trash, apart from the notes.
    file_count: usize,
}

impl Designer {
    fn files(&self) -> Vec<ProjectPath> {
        self.folder.project().files.list().into_iter().filter(|file| *file != NOTES && *file != "project.ron").collect()
    }

    fn level(&self, name: &str) -> ProjectPath {
        self.files().into_iter().find(|file| file.file_name() == name).unwrap()
    }

    fn any_file(&mut self, is_wanted: impl Fn(&ProjectPath) -> bool) -> Option<ProjectPath> {
        let files: Vec<ProjectPath> = self.files().into_iter().filter(is_wanted).collect();
        self.random.choice(files)
    }

    fn any_of_kind(&mut self, kind: AssetKind) -> Option<ProjectPath> {
        self.any_file(|file| AssetKind::of(file) == Some(kind))
    }

    fn any_entity(&mut self, work: &Workspace) -> Option<Id> {
        self.random.choice(work.world().all().map(|key| work.world()[key].id.clone()).collect::<Vec<_>>())
    }

    fn fresh_name(&self) -> String {
        format!("new{}", self.acts.len())
    }

    fn saved(&self) -> Saved {
        let entities = |name: &str| -> Vec<String> {
            let level = open_scene(&self.folder, &self.level(name));
            let world = level.world();
            let kinds =
                |key: EntityKey| world[key].components().iter().map(|&it| world[it].data.kind()).collect::<Vec<_>>();
            world.all().map(|key| format!("{} {:?}", world.path(key), kinds(key))).collect()
        };
        Saved {
            levels: LEVELS.map(entities).into(),
            notes: std::fs::read(self.folder.root().join(NOTES)).ok(),
            file_count: self.files().len() + trashed(&self.folder).len(),
        }
    }

    /// Gives nothing if there is nothing to do it to. The editor may refuse, too.
    fn perform(&mut self, work: &mut Workspace, act: Act) -> Option<()> {
        let name = self.fresh_name();
        match act {
            Add => {
                let under = Destination::Under(self.any_entity(work));
                let cube = PRESETS.iter().find(|preset| preset.name == "Cube").unwrap();
                work.edit(|scene| scene.create(cube, &under, Vec3::ZERO));
            }
            Delete => {
                let id = self.any_entity(work)?;
                work.edit(|scene| scene.delete(&[id]));
            }
            MakePrefab => {
                work.select(Selection::of(&self.any_entity(work)?));
                work.actions().make_prefab("");
            }
            Place => {
                let file = self.any_file(|file| !LEVELS.contains(&file.file_name()))?;
                work.use_asset_on(&file, &self.any_entity(work)?);
            }
            NewMaterial => {
                let id = self.any_entity(work)?;
                work.actions().new_material(&[(id, 0)]);
            }
            ChangeMaterial => {
                let material = Material { roughness: self.random.f64(), ..Material::default() };
                work.actions().change_material(&self.any_of_kind(AssetKind::Material)?, &material);
            }
            ApplyToPrefab => {
                let id = self.any_entity(work)?;
                let material = self.any_of_kind(AssetKind::Material).map(String::from).unwrap_or_default();
                work.set_fields("Set", vec![FieldEdit::new(&id, Some(0), "material", Value::Text(material))]);
                work.actions().apply_override(FieldRef { entity: &id, component: Some(0), field: "material" });
            }
            NewScript => {
                let owners = if self.random.bool() { Vec::from_iter(self.any_entity(work)) } else { Vec::new() };
                work.actions().new_script(&name, &owners).ok()?;
            }
            Type => work.documents_mut().open_script(&path(NOTES)).type_text(&format!("return {{}} -- {name}")).ok()?,
            Move => {
                let file = self.any_file(|_| true)?;
                if self.random.bool() && !file.folder().is_empty() {
                    work.actions().move_asset(&file.folder(), &name).ok()?;
                } else {
                    work.actions().move_asset(&file, &format!("{name}/{}", file.file_name())).ok()?;
                }
            }
            OpenScene => work.open_scene(&self.any_of_kind(AssetKind::Scene)?),
            CloseScene => work.close(&work.scene().path().clone()),
            Undo | Redo => {
                for _ in 0..self.random.usize(1..4) {
                    if act == Undo { work.actions().undo() } else { work.actions().redo() }
                }
            }
            GoToStep => work.actions().go_to_step(self.random.usize(..6)),
            Save if self.random.bool() => _ = work.save_current(),
            Save => _ = work.save_all(),
            ChangeLevelOutside => self.change_level_outside(work),
            ChangeNotesOutside => self.change_notes_outside(work),
            Kill | KillInMove => unreachable!(),
        }
        Some(())
    }

    /// Saving comes at once, before the watcher can tell of the change.
    fn change_level_outside(&mut self, work: &mut Workspace) {
        let name = LEVELS[self.random.usize(..2)];
        let level = self.level(name);
        let theirs = format!("{}// {}\n", self.folder.read(&level), self.fresh_name());
        for bytes in [&[theirs.as_bytes(), b"// caf\xe9"].concat(), theirs.as_bytes()] {
            self.folder.write(&level, bytes);
            work.save_all();
            assert_eq!(self.folder.read_bytes(&level), bytes, "{:?}", self.acts);
        }
    }

    fn change_notes_outside(&mut self, work: &mut Workspace) {
        let had_edits = work.documents().unsaved().any(|file| *file == NOTES);
        if self.random.u8(..3) == 0 {
            _ = std::fs::remove_file(self.folder.root().join(NOTES));
            work.save_all();
            assert!(had_edits || !self.folder.has(NOTES), "{:?}", self.acts);
        } else {
            let ending: &[u8] = if self.random.bool() { b"\xe9" } else { b"" };
            let theirs = [b"return {} -- their ", self.fresh_name().as_bytes(), ending].concat();
            self.folder.write(NOTES, &theirs);
            work.save_all();
            assert_eq!(self.folder.read_bytes(NOTES), theirs, "{:?}", self.acts);
        }
    }

    fn kill_and_recover(&mut self, work: Workspace) -> Workspace {
        let modified = work.documents().iter().filter(|document| document.is_modified());
        let unsaved: Vec<_> = modified.map(|it| (it.file().path().clone(), it.recovery_text()())).collect();
        kill(work);
        let mut work = open_workspace(&self.folder);
        work.recover();
        for (file, text) in unsaved {
            // A copy that equals its file is not offered.
            let now = work.documents_mut().get_mut(&file).map(|document| document.recovery_text()());
            assert_eq!(now.unwrap_or_else(|| self.folder.read(&file)), text, "{:?}", self.acts);
        }
        work
    }

    fn kill_in_move(&mut self, work: Workspace) -> Workspace {
        kill(work);
        let files = &self.folder.project().files;
        let from = self.any_file(|_| true).unwrap();
        let to = path(&format!("{}/{}", self.fresh_name(), from.file_name()));
        let users = references::index(files).get(&from).map_or(0, BTreeSet::len);
        let mut relocation = Relocation::begin(files, &from, &to, &moves_of(files.list(), &from, &to)).unwrap();
        for _ in 0..self.random.usize(..=users) {
            assert!(relocation.step().unwrap());
        }
        drop(relocation);
        let mut work = open_workspace(&self.folder);
        work.recover();
        work
    }

    fn answer_conflicts(&mut self, work: &mut Workspace) {
        while let Some(file) = work.documents().first_conflict().map(|file| file.path().clone()) {
            let document = work.documents_mut().get_mut(&file).unwrap();
            if self.random.bool() {
                document.keep_own_version();
            } else if *document.file().state() == DiskState::Deleted {
                work.close(&file);
            } else {
                _ = document.reload();
            }
        }
    }

    fn verify(&self, work: &Workspace, act: Act, before: &Saved, after: &Saved) {
        let acts = &self.acts;
        for (named, users) in references::index(&self.folder.project().files) {
            assert!(self.folder.has(&named), "{users:?} name {named}, which is gone after {acts:?}");
        }
        assert!(after.file_count >= before.file_count, "a file is not even in the trash after {acts:?}");
        if !matches!(act, Save | ChangeLevelOutside | ChangeNotesOutside) {
            assert_eq!((&after.levels, &after.notes), (&before.levels, &before.notes), "{acts:?}");
        }
        if act != ChangeNotesOutside && before.notes.as_ref().is_some_and(|notes| notes.contains(&0xe9)) {
            assert_eq!(after.notes, before.notes, "{acts:?}");
        }
        let open: Vec<&ProjectPath> = work.documents().iter().map(|document| document.file().path()).collect();
        assert_eq!(BTreeSet::from_iter(&open).len(), open.len(), "{open:?} after {acts:?}");
    }
}

#[test]
fn whatever_was_last_saved_always_opens_whole() {
    let seeds = std::env::var("CUELIGHT_SEEDS").map_or(6, |count| count.parse().unwrap());
    let acts: Vec<Act> = WEIGHTS.iter().flat_map(|&(act, weight)| std::iter::repeat_n(act, weight)).collect();
    let mut trashed_count = 0;
    for seed in 0..seeds {
        println!("seed {seed}");
        let cube = r#"(id: "a", name: "A", components: [Mesh(id: "m")])"#;
        let folder = Folder::with_scene(cube).with("second.ron", scene(cube)).with(NOTES, "return {}");
        let mut designer = Designer { folder, random: Rng::with_seed(seed), acts: Vec::new() };
        let mut work = open_workspace(&designer.folder);
        let mut before = designer.saved();
        for _ in 0..STEPS {
            let act = *designer.random.choice(&acts).unwrap();
            designer.acts.push(act);
            match act {
                Kill => work = designer.kill_and_recover(work),
                KillInMove => work = designer.kill_in_move(work),
                _ => _ = designer.perform(&mut work, act),
            }
            work.tick(false);
            designer.answer_conflicts(&mut work);
            let after = designer.saved();
            designer.verify(&work, act, &before, &after);
            before = after;
        }
        trashed_count += trashed(&designer.folder).len();
    }
    assert!(trashed_count > 0, "no run undid the making of a file");
}
