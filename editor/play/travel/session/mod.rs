//! A debugger's place in a run, and the moves from there. It has no widgets, and never blocks.

mod cursor;
mod moves;

use super::goal::Goal;
use super::pool::Pool;
use super::reel::Reel;
use super::replica::{Explanation, Order, Purpose, Report};
use super::survey::Survey;
use super::{Findings, Move, Query, Root, Spot, Stop};
use crate::base::next_serial;
use crate::base::tasks::Wake;
use crate::play::DebugSettings;
use crate::play::history::Mirror;
use cuelight_runtime::base::{Error, Problem, Result};
use cuelight_runtime::engine::debug::Variable;
use cuelight_runtime::engine::why::Question;
use cuelight_runtime::files::Project;
use cuelight_runtime::replay::{RecordedFrame, Start};
use cursor::Cursor;
use moves::Hits;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A game that is being played may be this many frames ahead of the replica that looks for its breakpoints.
const MAX_LEAD: u32 = 2;
/// A trip with no more frames than this to play is not worth showing.
const SHORT_WAY: u32 = 60;

/// How a move has ended.
#[derive(Debug, PartialEq)]
pub enum Outcome {
    Stopped,
    /// There is nothing earlier to go back to, and the session is where it was.
    AtStart,
    Failed(Problem),
}

/// A trip that has not ended.
struct Job {
    purpose: Purpose,
    /// The move to make from where the trip ends.
    then: Option<Move>,
    ticket: u64,
    /// No replica sets out until the run has a frame.
    replica: Option<u64>,
    /// How many frames the replica had played when it last ran out of them.
    ran_out_at: Option<u32>,
}

pub struct Session {
    reel: Reel,
    pool: Pool,
    wake: Wake,
    settings: Arc<DebugSettings>,
    cursor: Cursor,
    job: Option<Job>,
    outcome: Option<Outcome>,
    hits: Option<Hits>,
    /// What has been asked about the stop, and is not in it.
    answers: FxHashMap<Query, Option<Result<Variable>>>,
    explanation: Option<Explanation>,
    survey: Option<Survey>,
    drift: Option<u32>,
}

impl Session {
    /// The project must remember its files as the run read them. `wake` is called whenever a tick is due.
    pub fn new(project: Arc<Project>, wake: Wake) -> Self {
        let reel = Reel::new(project);
        Self {
            pool: Pool::new(reel.clone(), wake.clone()),
            reel,
            wake,
            settings: Arc::default(),
            cursor: Cursor::default(),
            job: None,
            outcome: None,
            hits: None,
            answers: FxHashMap::default(),
            explanation: None,
            survey: None,
            drift: None,
        }
    }

    pub fn begin(&mut self, start: Start) {
        self.reel.begin(start);
    }

    /// Takes the run's next finished frame, or the last one again with more edits.
    pub fn record(&mut self, number: usize, frame: &RecordedFrame) {
        self.reel.record(number, frame.clone());
        if let Some(job) = &self.job
            && let Some(replica) = job.replica
        {
            self.pool.send(replica, Order::More);
        }
    }

    pub fn settings(&self) -> &DebugSettings {
        &self.settings
    }

    pub fn configure(&mut self, settings: &DebugSettings) {
        if *self.settings == *settings {
            return;
        }
        if !self.settings.stops_alike(settings) {
            self.cursor.has_stale_hits = true;
            self.hits = None;
        }
        let is_outdated = |survey: &mut Survey| {
            let surveyed = survey.findings().log_points.iter().map(|(point, _)| point);
            !surveyed.eq(settings.log_points())
        };
        self.survey.take_if(is_outdated);
        self.settings = Arc::new(settings.clone());
        match self.job.take() {
            Some(Job { purpose: Purpose::ListHits(_), .. }) => self.go(Move::ContinueBack),
            Some(job) => {
                self.pool.send(job.replica.unwrap_or_default(), Order::Configure(self.settings.clone()));
                self.job = Some(job);
            }
            None => {}
        }
    }

    pub fn cursor(&self) -> Spot {
        self.cursor.spot()
    }

    /// Where the session is stopped. During a move, it is where that began.
    pub fn stop(&self) -> Option<&Stop> {
        self.cursor.stop()
    }

    /// Makes a copy of the world as it is at the stop.
    pub fn world(&self) -> Option<Mirror> {
        self.cursor.world()
    }

    /// The first frame that went otherwise in a replica than in the run.
    pub fn drift(&self) -> Option<u32> {
        self.drift
    }

    pub fn is_moving(&self) -> bool {
        self.job.as_ref().is_some_and(|job| !matches!(job.purpose, Purpose::Answer(..) | Purpose::Explain(..)))
    }

    /// Whether the move goes on until a breakpoint.
    pub fn is_continuing(&self) -> bool {
        matches!(self.job, Some(Job { purpose: Purpose::Advance { goal: Goal::Breakpoint, .. }, .. }))
    }

    /// Whether a move, a query or a log point has yet to be answered.
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
            || self.outcome.is_some()
            || self.answers.values().any(Option::is_none)
            || self.survey.as_ref().is_some_and(|survey| survey.is_busy() && !survey.findings().log_points.is_empty())
    }

    /// How far the replica that makes the move has come.
    pub fn reached(&self) -> Option<Spot> {
        self.pool.spot_of(self.job.as_ref()?.replica?)
    }

    /// The share of the way from the run's start that the replica has come, unless it is nearly there.
    pub fn progress(&self) -> Option<f32> {
        let last = if self.is_continuing() { self.reel.len() } else { self.job.as_ref()?.purpose.latest_start().frame };
        let done = self.reached()?.frames_done();
        (done + SHORT_WAY < last).then(|| done as f32 / last as f32)
    }

    /// Whether the move has played every frame, and waits for more.
    pub fn is_at_end(&self) -> bool {
        let frames = self.reel.len();
        self.is_moving() && self.job.as_ref().is_some_and(|job| frames == 0 || job.ran_out_at == Some(frames))
    }

    /// Whether a game that is being played should play another frame for the move.
    pub fn wants_frame(&self) -> bool {
        let is_close = || self.reached().is_some_and(|spot| spot.frames_done() + MAX_LEAD > self.reel.len());
        self.is_at_end() || self.is_continuing() && is_close()
    }

    fn start(&mut self, purpose: Purpose, then: Option<Move>) {
        self.job = Some(Job { purpose, then, ticket: 0, replica: None, ran_out_at: None });
        self.dispatch();
    }

    fn dispatch(&mut self) {
        let Some(job) = self.job.as_mut().filter(|job| job.replica.is_none() && self.reel.len() > 0) else { return };
        job.ticket = next_serial();
        let order = Order::Travel { ticket: job.ticket, purpose: job.purpose.clone(), settings: self.settings.clone() };
        match self.pool.dispatch(job.purpose.latest_start(), order) {
            Ok(replica) => job.replica = Some(replica),
            Err(problem) => self.fail(problem),
        }
    }

    fn fail(&mut self, problem: Problem) {
        self.job = None;
        for answer in self.answers.values_mut() {
            answer.get_or_insert_with(|| Err(Error::coded(problem.code, problem.message.clone())));
        }
        self.outcome = Some(Outcome::Failed(problem));
    }

    /// Gives up the move or the queries that are under way.
    pub fn cancel(&mut self) {
        if let Some(replica) = self.job.take().and_then(|job| job.replica) {
            self.pool.send(replica, Order::Park(0));
        }
        self.answers.retain(|_, answer| answer.is_some());
        self.outcome = None;
    }

    /// Takes what the replicas have reported. Says how a move has ended, if one has.
    pub fn tick(&mut self) -> Option<Outcome> {
        while let Some((ticket, report)) = self.pool.next_report() {
            self.take_report(ticket, report);
        }
        self.send_queries();
        self.dispatch();
        if let Some(survey) = &mut self.survey {
            survey.take_batches();
        }
        self.outcome.take()
    }

    fn take_report(&mut self, ticket: u64, report: Report) {
        if let Report::Drifted(frame) = report {
            self.drift.get_or_insert(frame);
        }
        // A replica that could not make its game has taken no order, and so has no ticket.
        let is_current = |job: &&mut Job| job.ticket == ticket || ticket == 0 && matches!(report, Report::Failed(_));
        let Some(job) = self.job.as_mut().filter(is_current) else { return };
        let then = job.then;
        match report {
            Report::Arrived(trail) => {
                self.job = None;
                self.cursor.take_trail(trail);
                self.arrive(then);
            }
            Report::Answers(answers) => {
                self.job = None;
                self.answers.extend(answers.into_iter().map(|(query, answer)| (query, Some(answer))));
            }
            Report::Explained(mut explanation) => {
                self.job = None;
                // A replica makes those edits only when it goes on to the next frame.
                explanation.answers.retain(|(frame, _)| !self.reel.has_edits_after(*frame));
                self.explanation = Some(explanation);
            }
            Report::Hits { after, spots } => self.take_hits(after, spots),
            Report::OutOfFrames(frames) => job.ran_out_at = Some(frames),
            Report::Missed => job.replica = None,
            Report::Drifted(_) => {}
            Report::Failed(problem) => self.fail(problem),
        }
    }

    /// Has a query about the stop answered, unless it is already. That may take a replica.
    pub fn ask(&mut self, query: Query) {
        if self.stop().is_some() && !self.is_moving() && self.answer(&query).is_none() {
            self.answers.entry(query).or_default();
            self.send_queries();
        }
    }

    pub fn has_been_asked(&self, query: &Query) -> bool {
        self.answers.contains_key(query)
    }

    pub fn answer(&self, query: &Query) -> Option<Result<&Variable, &Error>> {
        query.find_in(self.stop()?).or_else(|| Some(self.answers.get(query)?.as_ref()?.as_ref()))
    }

    /// What the prompt asks may spoil a replica, and so goes last and alone.
    fn send_queries(&mut self) {
        let waiting = self.answers.iter().filter(|(_, answer)| answer.is_none()).map(|(query, _)| query.clone());
        let (prompts, mut queries): (Vec<_>, Vec<_>) = waiting.partition(|query| matches!(query.root, Root::Prompt(_)));
        queries.extend(prompts.into_iter().next());
        if self.job.is_none() && !queries.is_empty() {
            self.start(Purpose::Answer(self.cursor(), queries), None);
        }
    }

    /// Has a replica answer "Why not?" for the end of a frame. Returns whether one is near enough to be quick.
    pub fn explain(&mut self, frame: u32, question: Question) -> bool {
        self.explanation = None;
        let spot = Spot::end_of(frame);
        let is_quick = !self.is_moving() && frame < self.reel.len() && self.pool.has_replica_near(spot);
        if is_quick {
            self.cancel();
            self.start(Purpose::Explain(spot, question), None);
        }
        is_quick
    }

    pub fn is_explaining(&self) -> bool {
        matches!(self.job, Some(Job { purpose: Purpose::Explain(..), .. }))
    }

    pub fn take_explanation(&mut self) -> Option<Explanation> {
        self.explanation.take()
    }

    /// Keeps games parked behind a frame, so that going back from there is quick. Call it whenever nothing is playing.
    pub fn park_spares(&mut self, frame: u32) {
        if self.job.is_none() {
            self.pool.park_spares(frame);
        }
    }

    pub fn halt_spares(&mut self) {
        self.pool.halt_spares();
    }

    /// Whether any spare has yet to reach its place.
    pub fn is_refilling(&self) -> bool {
        self.pool.is_refilling()
    }

    /// Counts the lines of the frames so far, and collects what the log points say in them.
    pub fn survey(&mut self) {
        let frames = self.reel.len();
        if frames > 0 {
            let start =
                || Survey::start(self.reel.clone(), self.settings.log_points().cloned().collect(), self.wake.clone());
            self.survey.get_or_insert_with(start).offer(frames);
        }
    }

    /// What the survey has found so far, if one has begun.
    pub fn findings(&self) -> Option<&Findings> {
        self.survey.as_ref().map(Survey::findings)
    }
}
