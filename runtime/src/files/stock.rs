//! The scripts that ship inside the runtime. Every project can read them, as files in a folder that is not on its disk.

use crate::base::ProjectPath;
use crate::components::Script;
use crate::schema::{Field, lookup};

pub const STOCK_FOLDER: &str = "@cuelight";

pub struct StockScript {
    /// The name of its file. It is part of the scene format.
    pub file: &'static str,
    /// What the editor calls it. A module that other stock scripts require has no title.
    pub title: Option<&'static str>,
    pub text: &'static str,
}

macro_rules! stock {
    ($($file:literal: $title:expr,)+) => {
        &[$(StockScript { file: $file, title: $title, text: include_str!(concat!("../../stock/", $file)) }),+]
    };
}

/// In the order of Add component.
pub static STOCK: &[StockScript] = stock! {
    "third-person-player.luau": Some("Third-person player"),
    "first-person-player.luau": Some("First-person player"),
    "top-down-player.luau": Some("Top-down player"),
    "follow-camera.luau": Some("Follow camera"),
    "orbit-camera.luau": Some("Orbit camera"),
    "follow-path.luau": Some("Follow path"),
    "patrol.luau": Some("Patrol"),
    "chase.luau": Some("Chase"),
    "spin-and-bob.luau": Some("Spin and bob"),
    "look-at.luau": Some("Look at"),
    "pickup.luau": Some("Pickup"),
    "health.luau": Some("Health"),
    "damage.luau": Some("Damage"),
    "checkpoint.luau": Some("Checkpoint"),
    "respawn.luau": Some("Respawn"),
    "spawner.luau": Some("Spawner"),
    "camera-rig.luau": None,
    "controls.luau": None,
    "walker.luau": None,
};

impl StockScript {
    /// The stock script at a path such as `@cuelight/pickup.luau`.
    pub fn at(path: &str) -> Option<&'static Self> {
        let file = path.strip_prefix(STOCK_FOLDER)?.strip_prefix('/')?;
        STOCK.iter().find(|script| script.file == file)
    }

    /// The variable that a stock behaviour writes to, if it has one. `declared` are its properties.
    pub fn variable_of(script: &Script, declared: &[Field]) -> Option<String> {
        Self::at(&script.source)?;
        let default = &declared.iter().find(|field| field.name == "variable")?.default;
        let name = lookup(&script.properties, "variable").unwrap_or(default).as_text()?;
        (!name.is_empty()).then(|| name.to_owned())
    }

    pub fn path(&self) -> ProjectPath {
        ProjectPath::new(&format!("{STOCK_FOLDER}/{}", self.file)).unwrap_or_default()
    }

    /// The modules that it requires, directly or through each other.
    pub fn modules(&self) -> Vec<&'static Self> {
        let is_required =
            |module: &&Self| self.text.contains(&format!("require(\"./{}\")", module.file.trim_end_matches(".luau")));
        let mut modules: Vec<_> =
            STOCK.iter().filter(is_required).flat_map(|it| [it.modules(), vec![it]].concat()).collect();
        modules.sort_by_key(|module| module.file);
        modules.dedup_by_key(|module| module.file);
        modules
    }
}
