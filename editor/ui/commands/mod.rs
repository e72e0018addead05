//! Everything that the user can ask for by a menu, a button, a shortcut or the palette.
//!
//! Commands come in families, a file for each. A family's `spec` is the one description of each of its commands, and
//! [`menus`] is the one list of them. The shell carries them out.

mod app;
mod build;
mod buttons;
mod edit;
mod file;
mod keymap;
mod menus;
mod queue;
mod run;
mod spec;
mod tab;
mod view;
mod window;

pub use app::AppCommand;
pub use build::{BuildCommand, Extreme};
pub use edit::EditCommand;
pub use file::FileCommand;
pub use keymap::{Keymap, bindable};
pub(crate) use menus::group;
pub use menus::{Groups, PresetKind, in_menus, in_palette, menus, preset_groups};
pub use queue::Queue;
pub use run::RunCommand;
pub use spec::Spec;
pub use tab::{Region, Tab};
pub use view::{Side, Tool, ViewCommand};
pub use window::WindowCommand;

use crate::workspace::Workspace;

/// Declares `Command` with a variant for each family, and lets a family's command stand wherever a `Command` does.
macro_rules! families {
    ($($variant:ident($family:ty),)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Command {
            $($variant($family),)*
        }

        impl Command {
            pub fn spec(&self) -> Spec {
                match self {
                    $(Self::$variant(command) => command.spec(),)*
                }
            }

            pub fn is_enabled(&self, work: &Workspace) -> bool {
                match self {
                    $(Self::$variant(command) => command.is_enabled(work),)*
                }
            }
        }

        $(impl From<$family> for Command {
            fn from(command: $family) -> Self {
                Self::$variant(command)
            }
        })*
    };
}

families! {
    App(AppCommand),
    Window(WindowCommand),
    File(FileCommand),
    Edit(EditCommand),
    Build(BuildCommand),
    View(ViewCommand),
    Run(RunCommand),
}
