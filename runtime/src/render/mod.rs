//! Drawing. The simulation makes a [`DrawList`] with no GPU; a [`Renderer`] turns it into pixels.

mod collect;
mod draw_list;
mod gatherer;
mod gpu;
mod heap;
mod overlay;
mod pipelines;
mod plan;
mod post;
mod renderer;
mod shadows;
mod uploads;
mod view;

pub use draw_list::{DrawList, Staging};
pub use gatherer::Gatherer;
pub use gpu::{Gpu, Target};
pub use renderer::Renderer;
pub use view::View;
