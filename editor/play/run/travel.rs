//! Joins a run to its debugging session: which of the two a command goes to, and what the playhead then shows.

use super::Run;
use crate::play::console::Console;
use crate::play::travel::{Move, Outcome, Session, Spot, Stop, StopKind, Target};
use crate::play::{DebugSettings, PlayState, StepSize};
use cuelight_runtime::base::{Code, Problem};

/// What a run keeps about its session's moves.
#[derive(Default)]
pub(super) struct Travel {
    /// The move ends with the frames that there are, and does not make the game play more.
    ends_with_tape: bool,
    /// Counts the stops, so that the editor can tell a new one.
    arrivals: u64,
    /// The row of the stop's stack that is being looked at.
    chosen_frame: usize,
    /// Why the last move went nowhere.
    remark: Option<&'static str>,
    wants_counts: bool,
    has_reported_drift: bool,
}

/// The settings for the game itself. While the session looks for breakpoints, the game must not stop at them too.
pub(super) fn settings_for_game(session: &Session) -> DebugSettings {
    let settings = session.settings();
    let is_left_to_session = session.is_moving() || settings.needs_lines();
    let breakpoints = if is_left_to_session { Vec::new() } else { settings.breakpoints.clone() };
    DebugSettings { breakpoints, is_profiling: settings.is_profiling, ..DebugSettings::default() }
}

impl Run {
    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.session
    }

    /// Where the debugger is stopped, if that is what the playhead shows.
    pub fn debug_stop(&self) -> Option<&Stop> {
        if self.past_frame().is_some() { self.session.stop() } else { None }
    }

    /// A number that changes with each stop.
    pub fn arrivals(&self) -> u64 {
        self.travel.arrivals
    }

    /// The row of the stop's stack whose variables are shown.
    pub fn chosen_frame(&self) -> usize {
        self.travel.chosen_frame
    }

    pub fn choose_frame(&mut self, frame: usize) {
        self.travel.chosen_frame = frame;
    }

    /// Why the last move went nowhere, once.
    pub fn take_remark(&mut self) -> Option<&'static str> {
        self.travel.remark.take()
    }

    pub fn counts_lines(&self) -> bool {
        self.travel.wants_counts
    }

    /// From now on, has the lines counted whenever the game is not running.
    pub fn count_lines(&mut self) {
        self.travel.wants_counts = true;
    }

    /// Whether running and stepping are the session's business, and not only the game's.
    pub(super) fn is_steered_by_session(&self) -> bool {
        self.past_frame().is_some() || self.is_live() && self.session.settings().needs_lines()
    }

    /// Makes a move from the moment that is shown, along the run. Nothing of the run is dropped.
    pub fn travel(&mut self, how: Move) {
        self.travel.ends_with_tape = self.past_frame().is_some() && (self.tape.is_replay() || !self.is_live());
        if let Some(frame) = self.past_frame()
            && !self.session.settings().has_breakpoints()
            && self.skip_ahead(frame, how)
        {
            return;
        }
        let runs_on = how == Move::Continue && self.past_frame().is_none() && self.pause().is_none();
        self.transport.steer(if runs_on { PlayState::Running } else { PlayState::Paused });
        match self.transport.position_in_frame() {
            _ if self.debug_stop().is_some() => self.session.go(how),
            Some(position) if self.past_frame().is_none() => {
                self.session.go_from(Target::Position(self.frame(), position), Some(how))
            }
            _ => {
                self.session.place(if self.has_loaded() { Spot::end_of(self.shown_frame()) } else { Spot::START });
                self.session.go(how);
            }
        }
    }

    /// With no breakpoint to look for, a move to the end of a frame needs no replica. Returns whether this was one.
    fn skip_ahead(&mut self, from: u32, how: Move) -> bool {
        let next = from + u32::from(self.debug_stop().is_none_or(|stop| stop.kind() == StopKind::EndOfFrame));
        match how {
            Move::Step(StepSize::Frame) if next <= self.frame() => self.scrub_to(next),
            Move::Continue if self.travel.ends_with_tape => self.scrub_to(self.frame()),
            Move::Continue => {
                self.return_to_present();
                self.transport.steer(PlayState::Running);
            }
            _ => return false,
        }
        true
    }

    pub fn step_back_one_frame(&mut self) {
        self.scrub_to(self.shown_frame().saturating_sub(1));
    }

    pub fn travel_to(&mut self, target: Target) {
        self.travel.ends_with_tape = false;
        self.transport.steer(PlayState::Paused);
        if self.debug_stop().is_none() {
            self.session.place(Spot::end_of(self.shown_frame()));
        }
        self.session.go_to(target);
    }

    /// Stops at the first breakpoint of a recording that is being opened.
    pub fn break_from_start(&mut self) {
        if self.session.settings().has_breakpoints() {
            self.travel.ends_with_tape = true;
            self.session.go(Move::Continue);
        }
    }

    /// Ends a move where it has come to, unless that is before where it began.
    pub(super) fn halt_travel(&mut self) {
        let reached =
            self.session.reached().filter(|&spot| self.session.is_continuing() && spot > self.session.cursor());
        self.session.cancel();
        if let Some(spot) = reached
            && self.past_frame().is_some()
        {
            self.scrub_to(spot.frame);
        }
    }

    pub(super) fn tick_session(&mut self, is_dragging: bool, console: &mut Console) {
        match self.session.tick() {
            Some(Outcome::Stopped) => self.show_stop(),
            Some(Outcome::AtStart) => self.travel.remark = Some("There is nothing earlier to go back to"),
            Some(Outcome::Failed(problem)) => {
                self.transport.steer(PlayState::Paused);
                console.report(&problem);
            }
            None => {}
        }
        let state = self.transport.state();
        if self.session.is_at_end() {
            self.meet_present();
        } else if state == PlayState::Running && !self.session.is_moving() && self.session.settings().needs_lines() {
            self.travel(Move::Continue);
        }
        let is_resting = matches!(state, PlayState::Paused | PlayState::Ended);
        if self.session.settings().log_points().next().is_some() || self.travel.wants_counts && is_resting {
            self.session.survey();
        }
        if state == PlayState::Running {
            self.session.halt_spares();
        } else if !is_dragging && (self.is_live() || self.past_frame().is_some()) {
            self.session.park_spares(self.shown_frame());
        }
        self.report_drift(console);
    }

    fn show_stop(&mut self) {
        self.transport.steer(PlayState::Paused);
        let Some(stop) = self.session.stop() else { return };
        let spot = stop.spot();
        self.travel.chosen_frame = stop.innermost_function();
        if spot.is_end_of_frame() && !stop.is_breakpoint {
            self.scrub_to(spot.frame);
        } else if let Some(world) = self.session.world() {
            self.playhead.show(spot.frame, world);
            self.travel.arrivals += 1;
        }
    }

    /// The move has played every frame there is, so either the game plays more or the move is over.
    fn meet_present(&mut self) {
        match self.transport.state() {
            PlayState::CatchingUp(_) | PlayState::Stepping(_) | PlayState::Stopping => {}
            PlayState::Ended if self.past_frame().is_none() => self.session.cancel(),
            state if state == PlayState::Ended || self.travel.ends_with_tape => {
                self.session.cancel();
                self.scrub_to(self.frame());
                self.travel.remark = Some("This is the end of the run");
            }
            _ if self.session.is_continuing() => {
                if self.transport.state() != PlayState::Running {
                    self.transport.steer(PlayState::Running);
                }
                self.playhead.return_to_present();
                if !self.session.settings().needs_lines() {
                    self.session.cancel();
                }
            }
            _ if self.transport.is_waiting() => {}
            _ => _ = self.transport.steer(PlayState::Stepping(StepSize::Frame)),
        }
    }

    fn report_drift(&mut self, console: &mut Console) {
        if let Some(frame) = self.session.drift()
            && !std::mem::replace(&mut self.travel.has_reported_drift, true)
        {
            let message = format!(
                "frame {frame} went otherwise when it was played again, so what the debugger shows from there on may \
                 not be what happened; look for a loop over a table whose keys are tables or functions"
            );
            console.report(&Problem::warning(Code::Refused, "Debugger", message));
        }
    }
}
