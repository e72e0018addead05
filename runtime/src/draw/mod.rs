//! What a frame looks like, as data. Nothing here uses a GPU.

mod collect;
pub(crate) mod detail;
pub(crate) mod draw_list;
mod figures;
mod gatherer;
mod ghost;
mod markings;
mod picking;
mod presentation;
mod tube;

pub use crate::systems::camera::View;
pub use draw_list::DrawList;
pub use gatherer::Gatherer;
pub use ghost::Ghost;
pub use markings::Marking;
pub use picking::Hit;
pub use presentation::{Interpolated, Presentation, WithParticles};
