//! A replica's progress towards the goal of one order.

use super::orders::{Explanation, Purpose, Report};
use crate::play::rerun::ANSWERED_FRAMES;
use crate::play::travel::goal::{Goal, Landmark};
use crate::play::travel::stop::{Place, Stop, StopKind};
use crate::play::travel::trail::{MAX_STOPS, TRAIL_LINES, TrailReader, first_line_to_read};
use crate::play::travel::{Query, Spot, Target};
use crate::play::{Answers, DebugSettings};
use cuelight_runtime::engine::debug::Site;
use cuelight_runtime::engine::{Engine, Moment};

/// Only the latest of more hits than this are listed.
const MAX_HITS: usize = 1 << 20;

/// A place, with all else that the replica has seen there.
#[derive(Clone)]
pub(super) struct Sighting {
    pub place: Place,
    pub landmark: Landmark,
    pub moment: Option<Moment>,
    /// Why a breakpoint stops here.
    pub hit: Option<String>,
    pub error: Option<String>,
    /// The line that has just changed a watched field.
    pub writer: Option<Site>,
}

impl Sighting {
    fn reason(&self, engine: &Engine) -> String {
        let world = engine.world();
        let name = |script| world.component(script).map_or("", |it| &world[it.entity].name);
        match (&self.hit, self.moment, self.place.kind) {
            (Some(hit), ..) => hit.clone(),
            (_, Some(Moment::BeforeCall(script, callback)), _) => {
                format!("before {}.{}", name(script), callback.name())
            }
            (_, Some(Moment::AfterCall(script, callback)), _) => format!("after {}.{}", name(script), callback.name()),
            (_, Some(Moment::BeforeRule(step)), _) => format!("before {}", step.describe(&world)),
            (_, Some(Moment::Error), _) | (.., StopKind::Error) => "on an error".to_owned(),
            (.., StopKind::PhysicsStep) => "after a physics step".to_owned(),
            (.., StopKind::EndOfFrame) => "after the frame".to_owned(),
            _ if engine.depth() == 0 => "between callbacks".to_owned(),
            _ => "at a line".to_owned(),
        }
    }

    fn read(&self, engine: &Engine, settings: &DebugSettings) -> Stop {
        let mut stop = Stop::read(engine, self.place.clone(), self.reason(engine), &settings.watches);
        // A change is found when its function has come to its next line, or to its end.
        if let Some(writer) = &self.writer
            && let Some(site) = stop.stack.iter_mut().find_map(|frame| frame.site.as_mut())
            && site.path == writer.path
        {
            site.line = writer.line;
        }
        Stop { is_breakpoint: self.hit.is_some(), error: self.error.clone(), ..stop }
    }
}

pub(super) struct Trip {
    purpose: Purpose,
    goal: Goal,
    /// Where the replica was when it set out, or the last hit that has been dropped from the list.
    began_at: Spot,
    hits: Vec<Spot>,
    answers: Answers,
    /// The trail is read from this spot on.
    trail_start: Option<Spot>,
}

impl Trip {
    pub fn new(purpose: Purpose, here: Spot, reader: &mut TrailReader) -> Self {
        let goal = purpose.goal();
        let mut trail_start = None;
        match purpose {
            Purpose::Advance { from, continues, .. } => {
                trail_start = goal.is_near().then_some(from);
                reader.begin(trail_start.filter(|_| continues));
            }
            Purpose::Visit(_) => reader.begin(None),
            Purpose::Answer(..) | Purpose::Explain(..) | Purpose::ListHits(_) => {}
        }
        Self { purpose, goal, began_at: here, hits: Vec::new(), answers: Vec::new(), trail_start }
    }

    /// Decides whether a frame's callbacks and breakpoints matter to the trip, or the frame is only to be got through.
    pub fn plan_frame(&mut self, frame: u32, lines_per_frame: u64, settings: &DebugSettings) -> bool {
        if let Purpose::Visit(Target::Spot(target)) = self.purpose
            && self.trail_start.is_none()
        {
            self.trail_start =
                first_line_to_read(target, frame, lines_per_frame).map(|line| Spot::at_line(frame, line));
        }
        match self.purpose {
            Purpose::Advance { goal: Goal::Breakpoint, .. } if !settings.has_breakpoints() => false,
            Purpose::Advance { from, .. } => frame >= from.frames_done(),
            Purpose::Visit(_) if self.trail_start.is_some() => true,
            Purpose::Visit(_) | Purpose::Answer(..) => frame >= self.purpose.latest_start().frame,
            Purpose::Explain(..) => false,
            Purpose::ListHits(_) => true,
        }
    }

    pub fn wants_every_line(&self, frame: u32) -> bool {
        self.trail_start.is_some() || self.goal.wants_every_line() && frame >= self.purpose.latest_start().frame
    }

    /// Takes each place in turn. Returns whether the trip ends here.
    pub fn pass(
        &mut self,
        engine: &Engine,
        seen: &Sighting,
        settings: &DebugSettings,
        reader: &mut TrailReader,
    ) -> bool {
        let spot = seen.place.spot;
        if matches!(self.purpose, Purpose::Advance { from, .. } if spot <= from) {
            return false;
        }
        let is_hit = seen.hit.is_some();
        let has_arrived = self.goal.is_reached(&seen.place, seen.landmark)
            || is_hit && matches!(self.purpose, Purpose::Advance { .. });
        match self.purpose {
            Purpose::ListHits(_) if is_hit => self.note_hit(spot),
            Purpose::Explain(target, ref question)
                if spot.is_end_of_frame() && spot.frame + ANSWERED_FRAMES > target.frame =>
            {
                self.answers.extend(engine.recall(question).map(|answer| (spot.frame, answer)));
            }
            Purpose::ListHits(_) | Purpose::Answer(..) | Purpose::Explain(..) => {}
            _ if has_arrived => reader.add(engine, seen.read(engine, settings), true),
            _ if self.trail_start.is_none_or(|start| spot < start) || seen.place.kind == StopKind::Other && !is_hit => {
            }
            Purpose::Advance { .. } if reader.len() >= TRAIL_LINES as usize => self.drop_trail(reader),
            _ if reader.len() >= MAX_STOPS => self.drop_trail(reader),
            _ => reader.add(engine, seen.read(engine, settings), false),
        }
        has_arrived
    }

    fn drop_trail(&mut self, reader: &mut TrailReader) {
        reader.begin(None);
        self.trail_start = match self.purpose {
            Purpose::Visit(Target::Spot(target)) if !target.is_end_of_frame() => {
                Some(Spot::at_line(target.frame, target.line.saturating_sub(TRAIL_LINES)))
            }
            _ => None,
        };
    }

    fn note_hit(&mut self, spot: Spot) {
        if self.hits.len() == MAX_HITS {
            self.began_at = self.hits.drain(..MAX_HITS / 2).next_back().unwrap_or(self.began_at);
        }
        self.hits.push(spot);
    }

    /// The report of a trip that has ended. `spoil` is called before anything that may change the game.
    pub fn finish(self, engine: &Engine, reader: &mut TrailReader, spoil: impl Fn()) -> Report {
        match self.purpose {
            Purpose::Advance { .. } | Purpose::Visit(_) => Report::Arrived(reader.finish()),
            Purpose::ListHits(_) => Report::Hits { after: self.began_at, spots: self.hits },
            Purpose::Explain(_, question) => {
                Report::Explained(Explanation { answers: self.answers, obstacles: engine.obstacles(question) })
            }
            Purpose::Answer(_, queries) => {
                let answer = |query: Query| {
                    let answer = query.ask(engine, &spoil);
                    (query, answer)
                };
                Report::Answers(queries.into_iter().map(answer).collect())
            }
        }
    }
}
