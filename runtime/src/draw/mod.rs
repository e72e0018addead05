//! What a frame looks like, as data. Nothing here uses a GPU.

mod collect;
pub(crate) mod draw_list;
mod gatherer;
mod view;

pub use draw_list::{DrawList, Staging};
pub use gatherer::Gatherer;
pub use view::View;
