//! The size and the place of the editor's window: as it was left, if that fits a screen that is there now.

use crate::base::Home;
use serde::{Deserialize, Serialize};
use winit::dpi::{LogicalSize, PhysicalPosition};
use winit::monitor::MonitorHandle;
use winit::window::Window;

const FILE: &str = "window.ron";
pub(super) const FIRST_SIZE: [f64; 2] = [1440.0, 900.0];
const MIN_SIZE: [f64; 2] = [900.0, 560.0];
/// Systems do not say how much of a screen their bars take, so a first window leaves this much for them and its title.
const MARGIN: [f64; 2] = [40.0, 100.0];
/// The least that a window's own frame adds to its size.
const FRAME: [f64; 2] = [0.0, 20.0];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// The top left corner of the window's frame, in pixels of the desktop. With none, the system chooses.
    pub position: Option<[i32; 2]>,
    /// The size of the window's contents while it is not maximized, in points.
    pub size: [f64; 2],
    pub is_maximized: bool,
}

/// A screen's corner and size, in pixels of the desktop.
#[derive(Clone, Copy)]
pub struct Monitor {
    pub position: [i32; 2],
    pub size: [u32; 2],
    pub scale: f64,
}

impl Monitor {
    fn of(handle: MonitorHandle) -> Self {
        Self { position: handle.position().into(), size: handle.size().into(), scale: handle.scale_factor() }
    }

    fn points(&self, axis: usize) -> f64 {
        f64::from(self.size[axis]) / self.scale
    }

    /// Whether the window's corner is on this screen. An invisible border may put it a little outside.
    fn has(&self, corner: [i32; 2]) -> bool {
        let offset = |axis: usize| i64::from(corner[axis]) - i64::from(self.position[axis]) + 16;
        (0..2).all(|axis| (0..self.size[axis].into()).contains(&offset(axis)))
    }
}

impl Default for Placement {
    fn default() -> Self {
        Self { position: None, size: FIRST_SIZE, is_maximized: false }
    }
}

impl Placement {
    /// Where to open a window that was last at `saved`. The first of `monitors` is the one for a new window.
    pub fn fitted(saved: Option<Self>, monitors: &[Monitor]) -> Self {
        let saved = saved.filter(|saved| saved.size.iter().all(|length| (100.0..1e5).contains(length)));
        let wanted = saved.unwrap_or_default();
        let own = wanted.position.and_then(|corner| monitors.iter().find(|monitor| monitor.has(corner)));
        let Some(monitor) = own.or(monitors.first()) else { return wanted };
        let spare = if saved.is_some() { FRAME } else { MARGIN };
        let fits = |axis: usize| wanted.size[axis] + spare[axis] <= monitor.points(axis);
        let size = [0, 1].map(|axis| if fits(axis) { wanted.size[axis] } else { monitor.points(axis) - MARGIN[axis] });
        let corner = |axis: usize| {
            let room = ((monitor.points(axis) - size[axis] - FRAME[axis]) * monitor.scale) as i32;
            match wanted.position {
                Some(corner) if own.is_some() && fits(axis) => corner[axis].min(monitor.position[axis] + room),
                _ => monitor.position[axis] + room / 2,
            }
        };
        Self { position: Some([0, 1].map(corner)), size, ..wanted }
    }

    /// Places a window that has yet to be shown.
    pub(super) fn restore(home: &Home, window: &Window) -> Self {
        let first = window.primary_monitor().or(window.current_monitor());
        let monitors: Vec<Monitor> = first.into_iter().chain(window.available_monitors()).map(Monitor::of).collect();
        let monitors: Vec<Monitor> =
            monitors.into_iter().filter(|it| it.size.iter().all(|&side| side >= 240)).collect();
        let placement = Self::fitted(home.read(FILE), &monitors);
        if let Some(corner) = placement.position {
            window.set_outer_position(PhysicalPosition::<i32>::from(corner));
        }
        let least = [0, 1].map(|axis| MIN_SIZE[axis].min(placement.size[axis]));
        window.set_min_inner_size(Some(LogicalSize::<f64>::from(least)));
        _ = window.request_inner_size(LogicalSize::<f64>::from(placement.size));
        placement
    }

    /// Takes note of a window that has been moved or resized.
    pub(super) fn follow(&mut self, window: &Window) {
        if window.is_minimized() == Some(true) || window.fullscreen().is_some() {
            return;
        }
        self.is_maximized = window.is_maximized();
        if !self.is_maximized {
            self.size = window.inner_size().to_logical::<f64>(window.scale_factor()).into();
            self.position = window.outer_position().ok().map(Into::into);
        }
    }

    pub(super) fn save(&self, home: &Home) {
        home.write(FILE, self);
    }
}
