//! A replica's thread. It plays the reel as far as its orders say, and rests there, inside a frame if need be.

mod odometer;
mod orders;
mod trip;

pub use orders::Explanation;
pub(super) use orders::{Order, Purpose, Report, Status};

use super::breaks::Breaks;
use super::goal::Landmark;
use super::reel::Reel;
use super::stop::{Place, StopKind};
use super::trail::TrailReader;
use crate::base::tasks::{Wake, describe_panic};
use crate::play::history::MAX_QUERIES;
use cuelight_runtime::base::{Code, Problem};
use cuelight_runtime::engine::debug::{LineObserver, Probe, Source};
use cuelight_runtime::engine::{Engine, Game, Moment, Observer};
use cuelight_runtime::replay::Replayer;
use odometer::Odometer;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use trip::{Sighting, Trip};

/// An estimate of what an entity takes in the world, in physics and in the trail's differ.
const BYTES_PER_ENTITY: usize = 2048;

/// The replica's end of its link to the session.
pub(super) struct SessionLink {
    pub reel: Reel,
    pub orders: Receiver<Order>,
    /// Each report goes with the ticket of the latest trip.
    pub reports: Sender<(u64, Report)>,
    pub status: Arc<Mutex<Status>>,
    pub wake: Wake,
}

/// The engine calls the replica from inside a frame, so its parts are in cells.
struct Replica {
    link: SessionLink,
    replayer: Replayer,
    odometer: RefCell<Odometer>,
    breaks: RefCell<Breaks>,
    reader: RefCell<TrailReader>,
    trip: RefCell<Option<Trip>>,
    ticket: Cell<u64>,
    /// With no trip, frames are played until this many are done.
    parks_at: Cell<u32>,
    /// The place at which the replica rests, or last did.
    here: RefCell<Option<Sighting>>,
    /// Whether every callback of this frame is seen. Spots are counted only in such a frame, so it holds to the end.
    is_watching: Cell<bool>,
    is_in_frame: Cell<bool>,
    /// The session has gone, or an expression has changed the game.
    is_spent: Cell<bool>,
}

pub(super) fn run(link: SessionLink) {
    let replica = Rc::new(Replica {
        link,
        replayer: Replayer::default(),
        odometer: RefCell::default(),
        breaks: RefCell::default(),
        reader: RefCell::default(),
        trip: RefCell::default(),
        ticket: Cell::default(),
        parks_at: Cell::default(),
        here: RefCell::default(),
        is_watching: Cell::default(),
        is_in_frame: Cell::default(),
        is_spent: Cell::default(),
    });
    let played = catch_unwind(AssertUnwindSafe(|| play(&replica)));
    replica.spend();
    let panicked = |panic: Box<_>| Err(Problem::error(Code::Internal, "Debugger", describe_panic(&*panic)));
    if let Err(problem) = played.unwrap_or_else(panicked) {
        replica.report(Report::Failed(problem));
    }
}

fn play(replica: &Rc<Replica>) -> Result<(), Problem> {
    let game = replica.link.reel.new_game()?;
    game.keep_queries(MAX_QUERIES);
    game.keep_notes();
    game.set_observer(replica.clone());
    game.debug_lines(replica.clone())?;
    let mut has_drifted = false;
    for frame in 0.. {
        replica.wait_for_frame(&game, frame);
        if replica.is_spent.get() {
            break;
        }
        if !replica.play_frame(&game, frame)? && !std::mem::replace(&mut has_drifted, true) {
            replica.report(Report::Drifted(frame));
        }
        replica.end_frame(&game);
    }
    Ok(())
}

impl Replica {
    fn report(&self, report: Report) {
        _ = self.link.reports.send((self.ticket.get(), report));
        (self.link.wake)();
    }

    fn publish(&self, change: impl FnOnce(&mut Status)) {
        change(&mut self.link.status.lock().unwrap_or_else(PoisonError::into_inner));
    }

    fn spend(&self) {
        self.is_spent.set(true);
        self.publish(|status| status.is_spent = true);
    }

    fn has_errand(&self) -> bool {
        self.trip.borrow().is_some() || self.odometer.borrow().spot().frames_done() < self.parks_at.get()
    }

    /// Takes orders until there is a reason to play this frame, and the reel has it.
    fn wait_for_frame(&self, engine: &Engine, frame: u32) {
        while !self.is_spent.get() {
            match self.link.orders.try_recv() {
                Ok(order) => self.obey(engine, order),
                Err(TryRecvError::Disconnected) => self.spend(),
                Err(TryRecvError::Empty) if !self.has_errand() => self.rest(engine),
                Err(TryRecvError::Empty) if frame < self.link.reel.len() => return,
                Err(TryRecvError::Empty) => {
                    self.report(Report::OutOfFrames(frame));
                    self.wait_for_order(engine);
                }
            }
        }
    }

    fn wait_for_order(&self, engine: &Engine) {
        match self.link.orders.recv() {
            Ok(order) => self.obey(engine, order),
            Err(_) => self.spend(),
        }
    }

    fn rest(&self, engine: &Engine) {
        let bytes = engine.script_memory() + engine.world().all().count() * BYTES_PER_ENTITY;
        self.publish(|status| status.bytes = bytes);
        while !self.has_errand() && !self.is_spent.get() {
            self.wait_for_order(engine);
        }
    }

    fn obey(&self, engine: &Engine, order: Order) {
        match order {
            Order::Travel { ticket, purpose, settings } => {
                self.ticket.set(ticket);
                self.parks_at.set(0);
                self.breaks.borrow_mut().configure(&settings, engine);
                self.set_out(engine, purpose);
            }
            Order::Park(frames) => {
                self.trip.take();
                self.parks_at.set(frames);
                engine.report_every_line(false);
            }
            Order::Configure(settings) => self.breaks.borrow_mut().configure(&settings, engine),
            Order::More => {}
        }
    }

    fn set_out(&self, engine: &Engine, purpose: Purpose) {
        let spot = self.odometer.borrow().spot();
        if spot > purpose.latest_start() {
            self.trip.take();
            return self.report(Report::Missed);
        }
        self.trip.replace(Some(Trip::new(purpose, spot, &mut self.reader.borrow_mut())));
        if self.is_in_frame.get() {
            self.plan_frame(engine, spot.frame);
        }
        let here = self.here.borrow().clone();
        if let Some(here) = here {
            self.pass(engine, &here);
        }
    }

    /// Returns whether the trip needs the frame to be watched.
    fn plan_frame(&self, engine: &Engine, frame: u32) -> bool {
        let lines_per_frame = self.odometer.borrow().lines_per_frame;
        let mut trip = self.trip.borrow_mut();
        let watches =
            trip.as_mut().is_some_and(|it| it.plan_frame(frame, lines_per_frame, self.breaks.borrow().settings()));
        engine.report_every_line(watches && trip.as_ref().is_some_and(|trip| trip.wants_every_line(frame)));
        watches
    }

    fn play_frame(&self, game: &Game, frame: u32) -> Result<bool, Problem> {
        self.link.reel.make_edits_before(game, frame);
        self.odometer.borrow_mut().begin_frame(game, frame);
        self.is_watching.set(self.plan_frame(game, frame));
        self.breaks.borrow_mut().begin_frame(game, self.is_watching.get());
        self.is_in_frame.set(true);
        let played = self.link.reel.play(game, &self.replayer, frame);
        self.is_in_frame.set(false);
        played.map(|is_exact| is_exact || self.is_spent.get())
    }

    fn end_frame(&self, engine: &Engine) {
        let was_watching = self.is_watching.replace(false);
        let place = self.odometer.borrow_mut().at_end_of_frame(engine, was_watching);
        let seen = sighting(place);
        self.publish(|status| status.spot = seen.place.spot);
        self.pass(engine, &seen);
        self.here.replace(Some(seen));
    }

    /// Shows a place to the trip, and reports if that ends here. Returns whether it did.
    fn pass(&self, engine: &Engine, seen: &Sighting) -> bool {
        let settings = self.breaks.borrow().settings().clone();
        let reader = &mut self.reader.borrow_mut();
        let ended =
            self.trip.borrow_mut().take_if(|trip| !self.is_spent.get() && trip.pass(engine, seen, &settings, reader));
        let Some(trip) = ended else { return false };
        self.publish(|status| status.spot = seen.place.spot);
        self.report(trip.finish(engine, reader, || self.spend()));
        true
    }

    /// Returns whether the replica rested here.
    fn pass_inside_frame(&self, engine: &Engine, seen: Sighting) -> bool {
        let has_arrived = self.pass(engine, &seen);
        if has_arrived {
            self.here.replace(Some(seen));
            self.rest(engine);
        }
        has_arrived
    }

    fn is_watching(&self) -> bool {
        self.is_watching.get() && !self.is_spent.get()
    }
}

fn sighting(place: Place) -> Sighting {
    Sighting { place, landmark: Landmark::None, moment: None, hit: None, error: None, writer: None }
}

impl Observer for Replica {
    fn wants_calls(&self) -> bool {
        self.is_watching() || self.replayer.wants_calls()
    }

    fn observe(&self, engine: &Engine, moment: Moment) -> bool {
        let position = self.replayer.pass(engine, moment);
        if !self.is_watching() {
            if matches!(moment, Moment::BeforeRule(_)) && self.is_in_frame.get() {
                self.odometer.borrow_mut().note_unwatched_call();
            }
            return false;
        }
        let kind = match moment {
            Moment::BeforeCall(..) | Moment::BeforeRule(_) => StopKind::Call,
            Moment::AfterPhysicsStep => StopKind::PhysicsStep,
            Moment::AfterCall(..) | Moment::Error => StopKind::Other,
        };
        let seq = matches!(moment, Moment::BeforeCall(..)).then(|| engine.calls_begun());
        let place = self.odometer.borrow_mut().at_moment(engine, kind);
        let hit = self.breaks.borrow_mut().at_moment(engine, moment);
        let landmark = Landmark::Moment(position, seq);
        self.pass_inside_frame(engine, Sighting { landmark, moment: Some(moment), hit, ..sighting(place) })
    }
}

impl LineObserver for Replica {
    fn compiled(&self, _: &Engine, source: &Rc<Source>) {
        self.breaks.borrow_mut().compiled(source);
    }

    fn observe(&self, engine: &Engine, probe: Probe) -> bool {
        if !self.is_watching() {
            return false;
        }
        let mut odometer = self.odometer.borrow_mut();
        let seen = match probe {
            Probe::Line(line) => {
                let hit = self.breaks.borrow_mut().at_line(engine, &line);
                Sighting { hit, ..sighting(odometer.at_line(&line, StopKind::Line)) }
            }
            Probe::Error(line, message) => {
                let landmark = Landmark::Error { next_note: engine.notes_logged(), line: line.line };
                let hit = self.breaks.borrow_mut().at_error();
                Sighting { landmark, hit, error: Some(message), ..sighting(odometer.at_line(&line, StopKind::Error)) }
            }
            Probe::Note(number) => {
                Sighting { landmark: Landmark::Note(number), ..sighting(odometer.at_moment(engine, StopKind::Other)) }
            }
            Probe::Written => {
                let Some((hit, writer)) = self.breaks.borrow().at_write(engine) else { return false };
                let place = odometer.at_write(engine, writer.as_ref());
                Sighting { hit: Some(hit), writer: writer.map(|line| line.site), ..sighting(place) }
            }
            Probe::Code => {
                let landmark = Landmark::Code(odometer.count_code());
                Sighting { landmark, ..sighting(odometer.at_moment(engine, StopKind::Other)) }
            }
            Probe::StrandEnded(strand) => {
                odometer.note_end_of_strand(strand);
                return false;
            }
        };
        drop(odometer);
        self.pass_inside_frame(engine, seen)
    }
}
