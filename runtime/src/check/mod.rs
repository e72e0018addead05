//! Finds a project's problems without playing it. `cuelight check`, Export, the Problems panel and the badges all use
//! the one [`Validator`].

mod clips;
mod contacts;
mod literals;
mod navigation;
mod project;
mod rules;
mod scripts;
mod shaders;
mod validator;

pub use literals::check_literals;
pub use navigation::build_surfaces;
pub use project::{check, scene_files, script_files};
pub use validator::{Finding, Scripts, Validator};
