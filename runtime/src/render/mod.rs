//! Drawing. The simulation makes a [`DrawList`] with no GPU; a [`Renderer`] turns it into pixels.

mod draw_list;
mod gpu;
mod pipelines;
mod renderer;
mod view;

pub use draw_list::DrawList;
pub use gpu::{Gpu, Target};
pub use renderer::Renderer;
pub use view::View;
