//! Decides, in a replica, whether a breakpoint has been hit.

use crate::play::debugger::{DebugSettings, Debugger, HitCount, LineBreakpoint};
use cuelight_runtime::base::Result;
use cuelight_runtime::engine::debug::{Line, Source};
use cuelight_runtime::engine::writes::{LineRun, Writer};
use cuelight_runtime::engine::{Engine, Moment};
use cuelight_runtime::schema::Id;
use std::rc::Rc;
use std::sync::Arc;

/// Breakpoints, each on the statement that it stands for in every text of its file that the game has compiled.
#[derive(Default)]
pub(super) struct ArmedLines {
    points: Vec<LineBreakpoint>,
    /// A text, a line of it, and an index into the points.
    places: Vec<(Rc<Source>, u32, usize)>,
}

impl ArmedLines {
    pub fn new(points: Vec<LineBreakpoint>) -> Self {
        Self { points, places: Vec::new() }
    }

    pub fn arm(&mut self, source: &Rc<Source>) {
        source.disarm_all();
        for (index, point) in self.points.iter().enumerate().filter(|(_, point)| point.path == *source.path) {
            if let Some(line) = source.arm(point.line_in(&source.text)) {
                self.places.push((source.clone(), line, index));
            }
        }
    }

    /// The points on a line, each with its index.
    pub fn on(&self, line: &Line) -> impl Iterator<Item = (usize, &LineBreakpoint)> {
        let is_here = |place: &&(Rc<Source>, u32, usize)| place.1 == line.line && Rc::ptr_eq(&place.0, &line.source);
        self.places.iter().filter(is_here).map(|&(_, _, index)| (index, &self.points[index]))
    }
}

/// Whether a point's entity, hit count and condition all hold at its line.
pub(super) fn applies(point: &LineBreakpoint, engine: &Engine, line: &Line) -> Result<bool> {
    let is_entity = |id: &Id| engine.running_entity().is_some_and(|key| engine.world()[key].id == *id);
    Ok(point.entity.as_ref().is_none_or(is_entity)
        && HitCount::parse(&point.hits)?.includes(line.source.count(line.line).unwrap_or(0))
        && (point.condition.trim().is_empty() || engine.is_true(&point.condition)?))
}

#[derive(Default)]
pub(super) struct Breaks {
    settings: Arc<DebugSettings>,
    debugger: Debugger,
    lines: ArmedLines,
    /// The error that is being unwound has been seen at its line.
    has_seen_error: bool,
    /// Comparing fields is slow, so it is left out of the frames that are only to be got through.
    watches_fields: bool,
}

impl Breaks {
    pub fn configure(&mut self, settings: &Arc<DebugSettings>, engine: &Engine) {
        if self.settings == *settings {
            return;
        }
        let has_other_fields = !self.settings.watched_fields().eq(settings.watched_fields());
        self.settings = settings.clone();
        if has_other_fields && self.watches_fields {
            self.watch_fields(engine);
        }
        self.debugger.configure(DebugSettings::clone(settings));
        self.lines = ArmedLines::new(settings.stopping_lines().cloned().collect());
        for source in engine.sources() {
            self.lines.arm(&source);
        }
    }

    pub fn settings(&self) -> &Arc<DebugSettings> {
        &self.settings
    }

    pub fn compiled(&mut self, source: &Rc<Source>) {
        self.lines.arm(source);
    }

    pub fn begin_frame(&mut self, engine: &Engine, is_watched: bool) {
        self.has_seen_error = false;
        if std::mem::replace(&mut self.watches_fields, is_watched) != is_watched {
            self.watch_fields(engine);
        }
        // What has changed between two frames is the designer's doing.
        engine.take_writes();
    }

    fn watch_fields(&self, engine: &Engine) {
        let fields = self.settings.watched_fields().map(|(field, _)| field.clone());
        engine.watch_fields(if self.watches_fields { fields.collect() } else { Vec::new() });
    }

    // Each of these gives the reason to stop, if there is one.

    pub fn at_line(&mut self, engine: &Engine, line: &Line) -> Option<String> {
        self.lines.on(line).find_map(|(_, point)| match applies(point, engine, line) {
            Ok(is_hit) => is_hit.then(|| "at a breakpoint".to_owned()),
            Err(error) => Some(format!("at a breakpoint that cannot be checked: {error}")),
        })
    }

    pub fn at_error(&mut self) -> Option<String> {
        self.has_seen_error = true;
        self.settings.breaks_on_error.then(|| "on an error".to_owned())
    }

    pub fn at_moment(&mut self, engine: &Engine, moment: Moment) -> Option<String> {
        if moment == Moment::Error && std::mem::take(&mut self.has_seen_error) {
            return None;
        }
        self.debugger.reason_to_pause(engine, moment)
    }

    /// With the line that made the change, if one did. The designer's own edits stop nothing.
    pub fn at_write(&self, engine: &Engine) -> Option<(String, Option<LineRun>)> {
        if let Some((field, error)) = engine.take_watch_fault() {
            let (_, label) = self.settings.watched_fields().nth(field)?;
            return Some((format!("since {label} cannot be watched: {error}"), None));
        }
        let write = engine.take_writes().into_iter().find(|write| write.writer != Writer::LiveEdit)?;
        let (_, label) = self.settings.watched_fields().nth(write.field)?;
        let reason =
            format!("after {} changed {label}{} from {} to {}", write.writer, write.part, write.old, write.new);
        Some((reason, if let Writer::Script(_, line) = write.writer { line } else { None }))
    }
}
