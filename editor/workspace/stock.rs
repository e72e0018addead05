//! Adding stock behaviours to entities, and copying them into the project.

use super::actions::ProjectActions;
use super::file_changes::FileChange;
use crate::project::naming::first_usable;
use crate::project::root_of;
use cuelight_runtime::base::{Problem, ProjectPath};
use cuelight_runtime::components::Variable;
use cuelight_runtime::files::stock::StockScript;
use cuelight_runtime::schema::Id;

/// The variable that a Pickup adds to, unless it is told another.
const PICKUP_VARIABLE: &str = "coins";

impl ProjectActions<'_> {
    /// Adds a stock behaviour to entities, and to the project the variable that it needs.
    pub fn add_stock(&mut self, stock: &StockScript, owners: &[Id]) {
        let mut settings = self.changer.documents.project().settings.clone();
        if stock.file == "pickup.luau" && settings.variables.iter().all(|it| it.name != PICKUP_VARIABLE) {
            settings.variables.push(Variable { name: PICKUP_VARIABLE.to_owned(), ..Variable::default() });
            self.change_settings(settings);
        }
        if let Err(error) = self.changer.documents.scene_mut().add_behaviour(owners, stock) {
            self.changer.notices.refuse(error);
        }
    }

    /// Writes a stock behaviour and its modules into `scripts`, and makes these Script components use the copy.
    pub fn copy_stock(&mut self, stock: &StockScript, scripts: &[(Id, usize)]) -> Result<ProjectPath, Problem> {
        const LABEL: &str = "Copy to project";
        let files = self.changer.documents.files().clone();
        let modules = stock.modules();
        let in_folder = |folder: &ProjectPath, script: &StockScript| folder.join(script.file).unwrap_or_default();
        let is_free = |path: &ProjectPath| !path.on_disk(root_of(&files)).exists();
        // An earlier copy's module is shared. Any other file of that name is the user's, so the copy goes elsewhere.
        let is_usable = |folder: &ProjectPath| {
            let fits = |module: &&StockScript| {
                let path = in_folder(folder, module);
                is_free(&path) || files.read_text(&path).is_ok_and(|text| text.lines().eq(module.text.lines()))
            };
            is_free(&in_folder(folder, stock)) && modules.iter().all(fits)
        };
        let mut folder = ProjectPath::new("scripts").unwrap_or_default();
        if !is_usable(&folder) {
            folder = first_usable(&folder.join(stock.file.trim_end_matches(".luau")).unwrap_or_default(), is_usable);
        }
        for module in modules.iter().filter(|module| is_free(&in_folder(&folder, module))) {
            let change = FileChange::create(&in_folder(&folder, module), module.text.to_owned());
            self.history.commit(&mut self.changer, &format!("Copy {}", module.file), change)?;
        }
        let path = in_folder(&folder, stock);
        let change = FileChange::create(&path, stock.text.to_owned());
        self.history
            .commit_with_scene(&mut self.changer, LABEL, change, |scene| scene.set_script_source(scripts, &path))?;
        Ok(path)
    }
}
