//! The window around the panels: the frame loop, the dock, the bars, the dialogs, and the dispatch of commands.

mod bars;
mod closing;
mod dialogs;
mod dispatch;
mod dock;
mod editor;
mod export_prompts;
mod graphics;
mod host;
mod keep_edits;
mod layout;
mod memory;
mod placement;
mod prompts;
mod shortcuts;
mod status_bar;
mod stops;
mod user_settings;
mod welcome;
mod window;

pub use dock::Panels;
pub use editor::Editor;
pub use placement::{Monitor, Placement};
pub use window::open_window;
