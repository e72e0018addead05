//! Parts that several panels use, and that know the workspace.

pub mod breakpoints;
pub mod debug_shapes;
pub mod forms;
pub mod line_breakpoints;
pub mod model_collider;
pub mod preview;
pub mod relink;
pub mod rules;
pub mod topic;
pub mod values;
