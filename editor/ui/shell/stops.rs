//! Brings a debugger's stop into view, and the game back once it plays on.

use super::Panels;
use super::layout::Layout;
use crate::play::PlayState;
use crate::play::debugger::moved_line;
use crate::ui::commands::Tab;
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::engine::debug::Site;

/// The game must play this many frames before it is shown again, or a breakpoint in every frame would make it flicker.
const FRAMES_BEFORE_SHOWING_GAME: u32 = 10;

#[derive(Default)]
pub(super) struct StopFollower {
    /// The run, the stop and the row of its stack that were shown last.
    shown: (u64, u64, usize),
    /// The run's last frame at that time, until the game is shown again.
    stopped_at: Option<u32>,
}

impl StopFollower {
    pub fn follow(&mut self, work: &mut Workspace, panels: &mut Panels, layout: &mut Layout) {
        let Some(run) = work.run() else { return };
        let is_playing_on = |frame: &mut u32| run.frame() > *frame + FRAMES_BEFORE_SHOWING_GAME;
        if run.state() == PlayState::Running && self.stopped_at.take_if(is_playing_on).is_some() {
            layout.replace(Tab::Script, Tab::Game);
            layout.replace(Tab::Debugger, Tab::Inspector);
            panels.game.input.request_keyboard();
        }
        self.stopped_at.take_if(|_| self.shown.0 != run.serial() || work.is_editing());
        let Some(stop) = run.debug_stop() else { return };
        let now = (run.serial(), run.arrivals(), run.chosen_frame());
        if std::mem::replace(&mut self.shown, now) == now {
            return;
        }
        let Some(site) = stop.stack.get(run.chosen_frame()).and_then(|frame| frame.site.clone()) else { return };
        // Only the first stop takes the Inspector's place, so that steps can be watched there too.
        if self.stopped_at.replace(run.frame()).is_none() {
            layout.show(Tab::Debugger);
        }
        if show_line(work, panels, &site).is_some() {
            layout.show(Tab::Script);
        }
    }
}

/// Gives nothing for a script that is not a file of the project.
fn show_line(work: &mut Workspace, panels: &mut Panels, site: &Site) -> Option<()> {
    let path = ProjectPath::new(&site.path).ok().filter(|path| path.on_disk(work.root()).is_file())?;
    work.documents_mut().open_script(&path);
    let script = work.documents().scripts().get(&path)?;
    panels.script.go_to(Some(moved_line(&site.text, script.text(), site.line)));
    Some(())
}
