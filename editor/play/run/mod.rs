//! One run of the game. It hands what the game sends to the parts that keep it.

mod travel;

use super::console::Console;
use super::debugger::{DebugSettings, FrameCosts, Profile, StepSize};
use super::history::{Mirror, WorldHistory};
use super::link::{Command, DeviceRequests, FrameOutput, GameLink, Pause, Update};
use super::log::Log;
use super::playhead::Playhead;
use super::transport::{PlayState, Transport};
use super::travel::{Move, Session, Spot};
use super::{Launch, LaunchMode, LiveEdits, Rerun, Tape, driver};
use crate::base::tasks::Tasks;
use crate::base::{FieldEdit, Selection, next_serial};
use crate::documents::{Action, Direction};
use cuelight_runtime::base::{Code, Problem};
use cuelight_runtime::engine::FrameInput;
use cuelight_runtime::systems::sound::Voice;
use std::time::{Duration, Instant};

/// How long after Play the editor may block for the game's first frame.
const FIRST_FRAME_WAIT: Duration = Duration::from_millis(40);

pub struct Run {
    serial: u64,
    began: Instant,
    link: GameLink,
    /// The debugger's settings and the inspected entities, as the game was last told them.
    configured: (DebugSettings, Selection),
    transport: Transport,
    tape: Tape,
    history: WorldHistory,
    playhead: Playhead,
    session: Session,
    travel: travel::Travel,
    log: Log,
    profile: Profile,
    costs: FrameCosts,
    output: FrameOutput,
    requests: DeviceRequests,
    edits: LiveEdits,
    /// The panic that ended the game, until the designer has been offered the recording.
    crash: Option<Problem>,
    /// The last frame that was played, once the run has ended. The log has one more, in which the scene closed.
    final_frame: Option<u32>,
}

impl Run {
    /// `edits` are those of an earlier run that the launch replays, so that Stop still offers them. Those that the
    /// replay lacks are made when it has caught up.
    pub fn start(launch: Launch, edits: LiveEdits, settings: &DebugSettings, tasks: &Tasks) -> Self {
        let (transport, replayed) = match &launch.mode {
            LaunchMode::Fresh { is_repeatable, .. } => (Transport::new(PlayState::Running, *is_repeatable), None),
            LaunchMode::Resume(recording) | LaunchMode::WithChanges(recording) => {
                (Transport::new(PlayState::CatchingUp(recording.frames.len()), false), Some(recording.clone()))
            }
        };
        let mut session = Session::new(launch.project.clone(), tasks.wake().clone());
        session.configure(settings);
        if replayed.is_none() && settings.needs_lines() {
            session.go(Move::Continue);
        }
        let first_settings = travel::settings_for_game(&session);
        let configured = (first_settings.clone(), Selection::default());
        Self {
            serial: next_serial(),
            began: Instant::now(),
            tape: Tape::new(launch.project.clone(), replayed),
            link: GameLink::start(tasks.wake(), move |editor| driver::run(launch, first_settings, editor)),
            configured,
            session,
            travel: travel::Travel::default(),
            transport,
            history: WorldHistory::default(),
            playhead: Playhead::new(tasks.clone()),
            log: Log::default(),
            profile: Profile::default(),
            costs: FrameCosts::default(),
            output: FrameOutput::default(),
            requests: DeviceRequests::default(),
            edits,
            crash: None,
            final_frame: None,
        }
    }

    /// A number that differs between runs.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// A move along the run counts as a step, even while the game itself rests.
    pub fn state(&self) -> PlayState {
        match self.transport.state() {
            PlayState::Paused if self.session.is_moving() => PlayState::Stepping(StepSize::Frame),
            state => state,
        }
    }

    pub fn pause(&self) -> Option<&Pause> {
        self.transport.pause()
    }

    pub fn is_live(&self) -> bool {
        self.state() != PlayState::Ended
    }

    /// Whether the game has yet to answer or to end, or the playhead's frame has yet to be reached.
    pub fn is_busy(&self) -> bool {
        self.transport.is_busy() || self.playhead.is_seeking() || self.session.is_busy()
    }

    pub fn tape(&self) -> &Tape {
        &self.tape
    }

    pub fn history(&self) -> &WorldHistory {
        &self.history
    }

    pub fn history_mut(&mut self) -> &mut WorldHistory {
        &mut self.history
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    /// Puts a log that was made elsewhere on the timeline, so that a benchmark need not play it through the editor.
    pub fn replace_log(&mut self, log: Log) {
        self.log = log;
        self.final_frame = None;
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn costs(&self) -> &FrameCosts {
        &self.costs
    }

    /// Counts the drawing of the latest frame.
    pub fn note_drawing(&mut self, time: Duration, draw_calls: usize) {
        self.costs.add_drawing(time, draw_calls);
    }

    pub fn output(&self) -> &FrameOutput {
        &self.output
    }

    pub fn take_requests(&mut self) -> DeviceRequests {
        std::mem::take(&mut self.requests)
    }

    /// Nothing is heard while the game is paused, stepping or catching up.
    pub fn audible_voices(&self) -> &[Voice] {
        if self.state() == PlayState::Running { &self.output.voices } else { &[] }
    }

    /// The input that has gathered for the next frame.
    pub fn next_input(&self) -> &FrameInput {
        self.transport.next_input()
    }

    pub fn next_input_mut(&mut self) -> &mut FrameInput {
        self.transport.next_input_mut()
    }

    /// The latest frame that has begun.
    pub fn frame(&self) -> u32 {
        self.final_frame.unwrap_or(self.log.frames.len().saturating_sub(1) as u32)
    }

    /// The playhead's frame, if it has been moved off the present.
    pub fn past_frame(&self) -> Option<u32> {
        self.playhead.past_frame()
    }

    /// The frame that the playhead is on.
    pub fn shown_frame(&self) -> u32 {
        self.past_frame().unwrap_or(self.frame())
    }

    /// The world that the panels show in place of the document's, if any.
    pub fn shown_world(&self) -> Option<&Mirror> {
        let is_shown = self.past_frame().is_some() || self.is_live() && self.has_loaded();
        is_shown.then(|| self.playhead.past_world().unwrap_or(self.history.present()))
    }

    fn has_loaded(&self) -> bool {
        self.tape.latest_frame().is_some()
    }

    /// What it takes to play the run again up to the moment that is shown.
    pub fn rerun(&self) -> Rerun {
        match self.past_frame() {
            Some(frame) => self.tape.rerun_to(frame, None),
            None => self.tape.rerun_to(self.frame(), self.transport.position_in_frame()),
        }
    }

    /// Runs, steps or pauses. In the past, running and stepping go along the run.
    pub fn steer(&mut self, state: PlayState) {
        match state {
            PlayState::Running if self.is_steered_by_session() => self.travel(Move::Continue),
            PlayState::Stepping(size) if self.is_steered_by_session() => self.travel(Move::Step(size)),
            _ => {
                self.halt_travel();
                self.transport.steer(state);
            }
        }
    }

    pub fn stop(&mut self) {
        if self.is_live() {
            self.transport.begin_stopping();
            self.link.stop();
        }
        self.return_to_present();
    }

    /// Pauses, and shows the world as a frame left it.
    pub fn scrub_to(&mut self, frame: u32) {
        self.transport.steer(PlayState::Paused);
        if self.debug_stop().is_some() || frame >= self.frame() && self.is_live() || !self.has_loaded() {
            self.return_to_present();
        }
        self.session.place(Spot::end_of(frame.min(self.frame())));
        if self.has_loaded() && (frame < self.frame() || !self.is_live()) {
            self.playhead.move_to(frame.min(self.frame()), &self.history);
        }
    }

    pub fn return_to_present(&mut self) {
        self.session.place(Spot::end_of(self.frame()));
        self.playhead.return_to_present();
    }

    /// Changes fields of the running game.
    pub fn edit(&mut self, action: Action, edits: Vec<FieldEdit>) {
        self.edits.record(action, &edits, self.history.present(), self.frame_of_next_edit());
        self.link.send(Command::Edit(edits));
    }

    /// Notes a change to the earlier frame that is shown. It counts as a later edit, which resuming there carries over.
    pub fn edit_on_resuming(&mut self, action: Action, edits: &[FieldEdit]) {
        let world = self.playhead.past_world().unwrap_or(self.history.present());
        self.edits.record(action, edits, world, u32::MAX);
    }

    /// Undoes or redoes an edit of the running game. To the game that is one more edit, so it replays like any other.
    pub fn take_step(&mut self, direction: Direction) {
        let edits = self.edits.take_step(direction, self.history.present().world(), self.frame_of_next_edit());
        self.link.send(Command::Edit(edits));
    }

    /// A game that is busy with a frame makes an edit after that one.
    fn frame_of_next_edit(&self) -> u32 {
        self.frame() + u32::from(self.transport.is_waiting())
    }

    pub fn edits(&self) -> &LiveEdits {
        &self.edits
    }

    fn carry_edits_over(&mut self, console: &mut Console) {
        let frame = self.frame();
        let carried = self.edits.carry_over(self.history.present().world(), frame);
        if !carried.is_empty() {
            self.link.send(Command::Edit(carried));
        }
        for waiting in self.edits.in_effect().iter().filter(|edit| edit.frame.is_none()) {
            let message = format!(
                "{} was not carried over, because frame {frame} does not have what it changes; Stop still lists it",
                waiting.place()
            );
            console.report(&Problem::warning(Code::Refused, "Timeline", message));
        }
    }

    /// The fault in Cuelight itself that ended the run, until it is acknowledged.
    pub fn crash(&self) -> Option<&Problem> {
        self.crash.as_ref()
    }

    pub fn acknowledge_crash(&mut self) {
        self.crash = None;
    }

    pub fn has_live_edits(&self) -> bool {
        self.is_live() && !self.edits.is_empty()
    }

    pub fn take_edits(&mut self) -> LiveEdits {
        std::mem::take(&mut self.edits)
    }

    /// Takes what the game has sent, and asks for its next frame: the editor's own frames set the game's pace.
    /// While `is_dragging`, no replay to the playhead starts, since the playhead may still be moving.
    pub fn tick(&mut self, settings: &DebugSettings, inspected: &Selection, is_dragging: bool, console: &mut Console) {
        self.session.configure(settings);
        self.wait_for_first_frame(console);
        while self.is_live()
            && let Some(update) = self.link.try_receive()
        {
            self.apply(update, console);
        }
        self.playhead.finish_seek(console);
        self.tick_session(is_dragging, console);
        self.configure(&travel::settings_for_game(&self.session), inspected);
        self.advance();
        if !is_dragging {
            self.edits.end_gesture();
            self.playhead.seek_if_needed(&self.tape, inspected.primary().is_some());
        }
    }

    /// Blocks briefly for the loading and the first frame, since each would otherwise cost a whole frame of the editor.
    fn wait_for_first_frame(&mut self, console: &mut Console) {
        while self.state() == PlayState::Running
            && !self.session.is_moving()
            && self.frame() == 0
            && let Some(time_left) = FIRST_FRAME_WAIT.checked_sub(self.began.elapsed())
        {
            self.advance();
            if let Some(update) = self.link.receive_within(time_left) {
                self.apply(update, console);
            }
        }
    }

    fn configure(&mut self, settings: &DebugSettings, inspected: &Selection) {
        let (sent_settings, sent_inspected) = &self.configured;
        if self.has_loaded() && (settings != sent_settings || inspected != sent_inspected) {
            self.configured = (settings.clone(), inspected.clone());
            self.link.send(Command::Configure(settings.clone(), inspected.clone()));
        }
    }

    fn advance(&mut self) {
        if self.session.is_moving() && !self.session.wants_frame() {
            self.transport.hold_back();
        } else if let Some(command) = self.transport.next_advance(self.tape.latest_frame()) {
            self.tape.abandon_replay();
            self.link.send(command);
        }
    }

    fn apply(&mut self, update: Update, console: &mut Console) {
        let began = Instant::now();
        self.log.append(update.trace);
        self.profile.add(update.timings);
        for (frame, message) in update.messages {
            console.add_output(message, frame);
        }
        if let Some(start) = update.start {
            self.session.begin(start.clone());
            self.tape.begin(start);
        }
        for (number, frame) in update.recorded {
            if frame.checksum.is_some() {
                self.session.record(number, &frame);
            }
            self.tape.record(number, frame);
        }
        if let Some(divergence) = update.divergence {
            self.tape.note_divergence(divergence);
        }
        for change in update.states {
            self.history.record(change);
        }
        if update.ends_frame {
            self.costs.push(self.frame(), update.cost, began.elapsed());
        }
        if let Some(output) = update.output {
            self.output = output;
        }
        if let Some(requests) = update.requests {
            self.requests = requests;
        }
        if update.has_advanced {
            let has_caught_up = matches!(self.state(), PlayState::CatchingUp(_));
            self.transport.finish_advance(update.pause);
            if has_caught_up {
                self.carry_edits_over(console);
            }
        }
        if update.has_ended {
            self.crash = update.crash;
            self.final_frame = Some(self.frame().min(self.tape.latest_frame().unwrap_or(0)));
            self.transport.end();
            self.output.is_pointer_captured = false;
        }
    }
}
