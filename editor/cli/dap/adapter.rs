//! Answers the client's requests, and tells it how each move ends.

use super::breakpoints::Breakpoints;
use super::console::say;
use super::debuggee::{Debuggee, Launch};
use super::sources::Sources;
use super::values::Values;
use super::wire::{Client, Request};
use super::{Refusal, THREAD_ID, arguments_of};
use crate::play::travel::{Move, Outcome, Spot};
use crate::play::{DebugSettings, StepSize};
use crate::project::root_of;
use serde_json::{Value, json};
use std::sync::mpsc::{Receiver, Sender};

const ERRORS_FILTER: &str = "errors";
/// A pause waits this many frames for a line to stop at, and then stops between two frames.
const PAUSE_FRAMES: u32 = 5;

/// A move that the client has not been told the end of.
#[derive(Clone, Copy)]
struct Trip {
    how: Move,
    /// The protocol's word for why it stopped, unless a breakpoint comes first.
    reason: &'static str,
    has_arrived: bool,
    /// For a pause: the frame at which to give up looking for a line.
    deadline: Option<u32>,
}

#[derive(Default)]
struct Adapter {
    client: Client,
    /// It is 1 for a client that counts lines from 0.
    line_shift: u32,
    breakpoints: Breakpoints,
    is_configured: bool,
    /// The game, until the client has sent its breakpoints.
    launch: Option<Launch>,
    debuggee: Option<Debuggee>,
    trip: Option<Trip>,
    sources: Sources,
    values: Values,
}

/// Serves until the client disconnects or goes.
pub(super) fn run(
    requests: &Receiver<Result<Option<Request>, String>>,
    launcher: Sender<Launch>,
) -> Result<(), String> {
    let mut adapter = Adapter::default();
    loop {
        let request = requests.try_recv().ok();
        let is_idle = request.is_none();
        if let Some(request) = request {
            let Some(request) = request? else { return Ok(()) };
            let outcome = adapter.answer(&request);
            adapter.client.respond(&request, outcome);
            match &*request.command {
                "initialize" => adapter.client.event("initialized", json!({})),
                "terminate" => adapter.terminate(),
                "disconnect" => return Ok(()),
                _ => {}
            }
        }
        if let Some(launch) = adapter.launch.take_if(|_| adapter.is_configured) {
            _ = launcher.send(launch);
            adapter.begin();
        }
        if !adapter.tick() && is_idle {
            super::wait_for_news();
        }
    }
}

fn capabilities() -> Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsHitConditionalBreakpoints": true,
        "supportsLogPoints": true,
        "supportsEvaluateForHovers": true,
        "supportsStepBack": true,
        "supportsTerminateRequest": true,
        "exceptionBreakpointFilters": [{ "filter": ERRORS_FILTER, "label": "Script errors", "default": true }],
    })
}

fn launched(debuggee: &mut Option<Debuggee>) -> Result<&mut Debuggee, Refusal> {
    debuggee.as_mut().ok_or_else(|| "no game is running; launch one first".to_owned())
}

impl Adapter {
    fn answer(&mut self, request: &Request) -> Result<Value, Refusal> {
        let number = |name: &str| request.arguments[name].as_u64().unwrap_or(0) as usize;
        let mut body = json!({});
        match &*request.command {
            "initialize" => {
                self.line_shift = u32::from(request.arguments["linesStartAt1"] == false);
                body = capabilities();
            }
            "launch" if self.debuggee.is_some() => return Err("a game has been launched already".to_owned()),
            "launch" => {
                let (debuggee, launch) = Debuggee::prepare(arguments_of(request)?)?;
                self.debuggee = Some(debuggee);
                self.launch = Some(launch);
                self.configure();
            }
            "setBreakpoints" => {
                body = self.breakpoints.set(arguments_of(request)?, self.line_shift);
                self.configure();
            }
            "setExceptionBreakpoints" => {
                let filters = request.arguments["filters"].as_array();
                self.breakpoints.breaks_on_error = filters.is_some_and(|all| all.contains(&ERRORS_FILTER.into()));
                self.configure();
            }
            "configurationDone" => self.is_configured = true,
            "threads" => body = json!({ "threads": [{ "id": THREAD_ID, "name": "Game" }] }),
            "continue" => self.go(Move::Continue, "breakpoint")?,
            "next" => self.go(Move::Over, "step")?,
            "stepIn" => self.go(Move::Into, "step")?,
            "stepOut" => self.go(Move::Out, "step")?,
            "stepBack" => self.go(Move::BackLine, "step")?,
            "reverseContinue" => self.go(Move::ContinueBack, "breakpoint")?,
            "pause" => self.pause()?,
            "stackTrace" => body = self.stack_trace(number("startFrame"), number("levels"))?,
            "scopes" => body = self.values.scopes(&launched(&mut self.debuggee)?.session, number("frameId")),
            "variables" => {
                body =
                    self.values.variables(&mut launched(&mut self.debuggee)?.session, number("variablesReference"))?
            }
            "evaluate" => {
                body = self.values.evaluate(&mut launched(&mut self.debuggee)?.session, arguments_of(request)?)?
            }
            "source" => {
                body["content"] = self.sources.text(number("sourceReference")).ok_or("there is no such text")?.into()
            }
            "terminate" | "disconnect" => {}
            other => return Err(format!("Cuelight's debugger has no request `{other}`")),
        }
        Ok(body)
    }

    fn configure(&mut self) {
        let Some(debuggee) = &mut self.debuggee else { return };
        let settings = match debuggee.arguments.no_debug {
            true => DebugSettings::default(),
            false => self.breakpoints.settings(root_of(&debuggee.project.files)),
        };
        debuggee.session.configure(&settings);
    }

    fn begin(&mut self) {
        let stops = self.debuggee.as_ref().is_some_and(|it| it.arguments.stop_on_entry && !it.arguments.no_debug);
        _ = if stops { self.go(Move::Into, "entry") } else { self.go(Move::Continue, "breakpoint") };
    }

    fn go(&mut self, how: Move, reason: &'static str) -> Result<(), Refusal> {
        launched(&mut self.debuggee)?.session.go(how);
        self.trip = Some(Trip { how, reason, has_arrived: false, deadline: None });
        self.values = Values::default();
        Ok(())
    }

    /// Gives up the move where it has come to, and goes on to the next line.
    fn pause(&mut self) -> Result<(), Refusal> {
        let Debuggee { session, frames, .. } = launched(&mut self.debuggee)?;
        let Some(trip) = self.trip.filter(|trip| !trip.has_arrived) else { return Ok(()) };
        if !trip.how.is_backwards()
            && let Some(reached) = session.reached().filter(|&spot| spot > session.cursor())
        {
            // The replica is already in the next frame, and cannot go back.
            session.place(Spot::end_of((reached.frame + 1).min(frames.saturating_sub(1))));
        }
        let deadline = Some(*frames + PAUSE_FRAMES);
        self.go(Move::Into, "pause")?;
        self.trip = self.trip.map(|trip| Trip { deadline, ..trip });
        Ok(())
    }

    fn stack_trace(&mut self, first: usize, count: usize) -> Result<Value, Refusal> {
        let debuggee = launched(&mut self.debuggee)?;
        let stop = debuggee.session.stop().filter(|_| self.trip.is_none()).ok_or("the game is not stopped")?;
        let rows = self.sources.stack(&debuggee.project, stop, self.line_shift);
        let wanted: Vec<&Value> = rows.iter().skip(first).take(if count == 0 { usize::MAX } else { count }).collect();
        Ok(json!({ "stackFrames": wanted, "totalFrames": rows.len() }))
    }

    /// Returns whether a new move has begun, which the next tick must look at.
    fn tick(&mut self) -> bool {
        let Some(debuggee) = &mut self.debuggee else { return false };
        let outcome = debuggee.session.tick();
        debuggee.exchange_frames(&mut self.client);
        let Some(trip) = &mut self.trip else { return false };
        let session = &mut debuggee.session;
        match outcome {
            Some(Outcome::AtStart) if trip.how == Move::ContinueBack => {
                session.place(Spot::START);
                return self.go(Move::Into, "entry").is_ok();
            }
            Some(Outcome::Failed(problem)) => {
                say(&mut self.client, "stderr", &problem.to_string());
                self.terminate();
                return false;
            }
            Some(Outcome::Stopped | Outcome::AtStart) => trip.has_arrived = true,
            None => {}
        }
        if trip.has_arrived {
            // The log points may not have come so far yet.
            if !session.is_busy() {
                self.announce_stop();
            }
        } else if session.is_at_end() && debuggee.status.is_some() {
            return self.reach_end();
        } else if trip.deadline.is_some_and(|deadline| debuggee.frames >= deadline) {
            session.place(Spot::end_of(debuggee.frames - 1));
            return self.go(Move::Step(StepSize::Frame), "pause").is_ok();
        } else if !trip.how.is_backwards() {
            debuggee.console.follow_move(&mut self.client, session);
        }
        false
    }

    fn announce_stop(&mut self) {
        let Some((Debuggee { session, console, .. }, trip)) = self.debuggee.as_mut().zip(self.trip.take()) else {
            return;
        };
        let Some(stop) = session.stop() else { return self.terminate() };
        let spot = stop.spot();
        console.release(
            &mut self.client,
            session,
            spot,
            if spot.is_end_of_frame() { usize::MAX } else { stop.outputs },
        );
        let reason = match (&stop.error, stop.is_breakpoint) {
            (Some(_), _) => "exception",
            (None, true) if !matches!(trip.how, Move::BackLine | Move::Into) => "breakpoint",
            _ => trip.reason,
        };
        let mut body = json!({
            "reason": reason,
            "description": format!("Paused in frame {}, {}", spot.frame, stop.reason),
            "threadId": THREAD_ID,
            "allThreadsStopped": true,
        });
        if let Some(error) = &stop.error {
            body["text"] = error.as_str().into();
        }
        self.client.event("stopped", body);
        session.park_spares(spot.frame);
    }

    /// A move forwards has passed the last frame. Returns whether a new move has begun.
    fn reach_end(&mut self) -> bool {
        let Some(debuggee) = &mut self.debuggee else { return false };
        let has_log_points = debuggee.session.settings().log_points().next().is_some();
        if has_log_points && debuggee.session.findings().is_some_and(|it| it.frames_done < debuggee.frames) {
            return false;
        }
        debuggee.console.release(&mut self.client, &debuggee.session, Spot::end_of(u32::MAX), usize::MAX);
        if std::mem::take(&mut debuggee.arguments.stop_at_end) && debuggee.frames > 0 {
            debuggee.session.place(Spot::end_of(debuggee.frames - 1));
            return self.go(Move::BackLine, "end").is_ok();
        }
        self.client.event("exited", json!({ "exitCode": debuggee.status }));
        self.terminate();
        false
    }

    /// Dropping the game's end of the link closes its scene.
    fn terminate(&mut self) {
        self.debuggee = None;
        self.launch = None;
        self.trip = None;
        self.client.event("terminated", json!({}));
    }
}
