//! The replicas of a run: choosing one for a trip, and keeping spares parked at earlier frames.

use super::Spot;
use super::reel::Reel;
use super::replica::{self, Order, Report, SessionLink, Status};
use crate::base::next_serial;
use crate::base::tasks::{Wake, spawn_thread};
use cuelight_runtime::base::{Code, Problem};
use cuelight_runtime::player::STACK_BYTES;
use std::cmp::Reverse;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

/// Each spare is parked this share of the run behind the frame in view.
const SPARE_LAGS: [f32; 3] = [1.0 / 400.0, 1.0 / 100.0, 1.0 / 40.0];
pub const MAX_SPARES: usize = SPARE_LAGS.len();
/// Fewer spares are kept if together they would take more than this.
pub const SPARES_BUDGET_BYTES: usize = 1 << 30;
/// An earlier frame is reached quickly enough from the start.
const MIN_FRAME_FOR_SPARES: u32 = 600;
const MAX_REPLICAS: usize = MAX_SPARES + 2;

/// The session's end of a replica. Dropping it ends the thread.
struct Handle {
    id: u64,
    orders: Sender<Order>,
    status: Arc<Mutex<Status>>,
    /// How many frames it was last told to play before it rests, unless it has had a trip since.
    parks_at: u32,
}

impl Handle {
    fn status(&self) -> Status {
        *self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many frames it has played, or will have once it is parked.
    fn reach(&self) -> u32 {
        self.status().spot.frames_done().max(self.parks_at)
    }

    fn send(&mut self, order: Order) {
        match order {
            Order::Park(frames) => self.parks_at = frames,
            Order::Travel { .. } => self.parks_at = 0,
            Order::Configure(_) | Order::More => {}
        }
        _ = self.orders.send(order);
    }
}

pub(super) struct Pool {
    reel: Reel,
    wake: Wake,
    handles: Vec<Handle>,
    outbox: Sender<(u64, Report)>,
    reports: Receiver<(u64, Report)>,
    /// The replica that made the latest trip. It is no spare, since the next step usually goes on from there.
    last_used: u64,
    /// The most memory that a replica has been seen to take.
    bytes_each: usize,
    /// A replica has failed, and so would any spare.
    has_failed: bool,
}

impl Pool {
    pub fn new(reel: Reel, wake: Wake) -> Self {
        let (outbox, reports) = channel();
        Self { reel, wake, handles: Vec::new(), outbox, reports, last_used: 0, bytes_each: 0, has_failed: false }
    }

    /// Starts a replica, with its first order.
    fn start(&mut self, order: Order) -> Result<u64, Problem> {
        let (sender, orders) = channel();
        let mut handle = Handle { id: next_serial(), orders: sender, status: Arc::default(), parks_at: 0 };
        handle.send(order);
        let reports = self.outbox.clone();
        let status = handle.status.clone();
        let link = SessionLink { reel: self.reel.clone(), orders, reports, status, wake: self.wake.clone() };
        spawn_thread("replica", STACK_BYTES, move || replica::run(link)).map_err(|error| {
            let message = format!("the run could not be played again: {error}; close other programs, and try again");
            Problem::error(Code::Unavailable, "Debugger", message)
        })?;
        let id = handle.id;
        self.handles.push(handle);
        Ok(id)
    }

    /// Gives an order to the replica that is nearest to a spot and not past it, and says which that is.
    pub fn dispatch(&mut self, latest_start: Spot, order: Order) -> Result<u64, Problem> {
        self.handles.retain(|handle| !handle.status().is_spent);
        let usable = self.handles.iter_mut().filter(|handle| handle.status().spot <= latest_start);
        if let Some(handle) = usable.max_by_key(|handle| handle.status().spot) {
            handle.send(order);
            self.last_used = handle.id;
            return Ok(handle.id);
        }
        self.handles.sort_by_cached_key(|handle| handle.status().spot);
        self.handles.truncate(MAX_REPLICAS - 1);
        self.last_used = self.start(order)?;
        Ok(self.last_used)
    }

    /// Whether a replica can reach a spot in a small part of the time that a new one would take.
    pub fn has_replica_near(&self, spot: Spot) -> bool {
        let near = Spot::at_line(spot.frame - spot.frame / 10, 0)..=spot;
        self.handles.iter().map(Handle::status).any(|status| !status.is_spent && near.contains(&status.spot))
    }

    pub fn send(&mut self, replica: u64, order: Order) {
        if let Some(handle) = self.handles.iter_mut().find(|handle| handle.id == replica) {
            handle.send(order);
        }
    }

    pub fn spot_of(&self, replica: u64) -> Option<Spot> {
        Some(self.handles.iter().find(|handle| handle.id == replica)?.status().spot)
    }

    /// The next report, with its ticket.
    pub fn next_report(&mut self) -> Option<(u64, Report)> {
        let report = self.reports.try_recv().ok()?;
        self.has_failed |= matches!(report, (_, Report::Failed(_)));
        Some(report)
    }

    /// Sends spares to their places behind a frame, and replaces those that are past it.
    pub fn park_spares(&mut self, frame: u32) {
        if frame < MIN_FRAME_FOR_SPARES || self.has_failed {
            return;
        }
        let last_used = self.last_used;
        let is_kept = |handle: &Handle| handle.id == last_used;
        self.handles.retain(|it| !it.status().is_spent && (is_kept(it) || it.status().spot.frames_done() <= frame));
        self.bytes_each = self.handles.iter().map(|handle| handle.status().bytes).fold(self.bytes_each, usize::max);
        let count = (SPARES_BUDGET_BYTES / self.bytes_each.max(1)).min(MAX_SPARES);
        self.handles.sort_by_cached_key(|handle| (!is_kept(handle), Reverse(handle.reach())));
        let first_spare = usize::from(self.handles.first().is_some_and(is_kept));
        self.handles.truncate(first_spare + count);
        for (index, share) in (first_spare..).zip(&SPARE_LAGS[..count]) {
            let lag = (frame as f32 * share) as u32 + 8;
            let place = frame - lag;
            match self.handles.get_mut(index) {
                Some(spare) if spare.reach() + lag / 2 < place || spare.parks_at > frame => {
                    spare.send(Order::Park(place))
                }
                Some(_) => {}
                None => self.has_failed |= self.start(Order::Park(place)).is_err(),
            }
        }
    }

    fn is_parking(handle: &Handle) -> bool {
        let status = handle.status();
        !status.is_spent && status.spot.frames_done() < handle.parks_at
    }

    /// Whether any spare has yet to reach its place.
    pub fn is_refilling(&self) -> bool {
        self.handles.iter().any(Self::is_parking)
    }

    /// Has the spares rest wherever they are, to leave the processor to the game.
    pub fn halt_spares(&mut self) {
        for handle in self.handles.iter_mut().filter(|handle| Self::is_parking(handle)) {
            handle.send(Order::Park(0));
        }
    }
}
