//! One frame of the log, expanded into its steps and every call in them.

use super::{Log, file_name};
use cuelight_runtime::Callback;
use cuelight_runtime::trace::{Cause, Event, Lists, NOBODY, NoteKind, Seq, Step};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum What {
    Step(Step),
    Call {
        callback: Callback,
        seq: Seq,
        other: u32,
        cause: Cause,
    },
    Task,
    /// A signal's handler, or a method called on a group.
    Handler,
    /// An index into the log's notes.
    Note(u32),
}

impl What {
    pub fn is_per_frame(self) -> bool {
        matches!(self, Self::Call { callback, .. } if callback.is_per_frame())
    }
}

/// Names a span for good: its event, and its place among the calls of a pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pick {
    pub event: u32,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub what: What,
    pub pick: Pick,
    pub script: u32,
    /// 0 for a step, 1 for what the step itself called.
    pub level: u8,
    pub step: Step,
    /// A span that has none inside it is one wide, or less for a per-frame callback.
    pub start: f64,
    pub end: f64,
}

/// Spans are in the order in which they began.
#[derive(Default)]
pub struct FrameView {
    pub frame: u32,
    pub spans: Vec<Span>,
    pub width: f64,
}

impl FrameView {
    pub fn index_of(&self, pick: Pick) -> Option<usize> {
        self.spans.binary_search_by_key(&pick, |span| span.pick).ok()
    }

    pub fn parent_of(&self, index: usize) -> Option<usize> {
        self.spans[..index].iter().rposition(|span| span.level < self.spans[index].level)
    }
}

/// Reads frames. Going forward is cheapest, since it keeps the lists of recipients where it left them.
#[derive(Default)]
pub struct FrameReader {
    view: FrameView,
    /// The events that the view was made from.
    made_from: std::ops::Range<u32>,
    lists: Lists,
    /// The lists are as they were before this event.
    cursor: u32,
}

impl FrameReader {
    pub fn read(&mut self, log: &Log, frame: u32) -> &FrameView {
        let events = log.events_of(frame);
        if events != self.made_from {
            self.seek(log, events.start);
            self.expand(log, frame, events);
        }
        &self.view
    }

    fn seek(&mut self, log: &Log, event: u32) {
        let copy = log.copies[..log.copies.partition_point(|copy| copy.0 <= event)].last();
        if self.cursor > event || copy.is_some_and(|copy| copy.0 > self.cursor) {
            (self.cursor, self.lists) = copy.map(|(event, lists)| (*event, lists.unpack())).unwrap_or_default();
        }
        log.events[self.cursor as usize..event as usize].iter().for_each(|event| self.lists.follow(event));
    }

    fn expand(&mut self, log: &Log, frame: u32, events: std::ops::Range<u32>) {
        let mut layout = Layout { spans: std::mem::take(&mut self.view.spans), ..Layout::default() };
        layout.spans.clear();
        let mut seq = log.frames.get(frame as usize).map_or(0, |row| row.first_seq);
        let (mut routine, mut rare) = (0.0f64, 0.0f64);
        for event in &log.events[events.start as usize..events.end as usize] {
            let is_routine =
                matches!(event, Event::Run { pass: it, .. } | Event::Call { callback: it, .. } if it.is_per_frame());
            *(if is_routine { &mut routine } else { &mut rare }) += event.call_count() as f64;
        }
        // Steps and rare calls stay readable beside a pass of thousands.
        (layout.least_step, layout.routine_width) =
            ((rare / 16.0).max(0.45), ((rare / 2.0).max(3.0) / routine).min(1.0));
        for index in events.clone() {
            let (event, pick) = (&log.events[index as usize], Pick { event: index, offset: 0 });
            self.lists.follow(event);
            match *event {
                // Several physics steps in which nothing was called are shown as one.
                Event::Step(step) if layout.spans.last().is_some_and(|last| last.what == What::Step(step)) => {}
                Event::Step(step) => {
                    layout.step = step;
                    layout.open(What::Step(step), pick, NOBODY, 0);
                }
                Event::Code { script, depth, is_task } => {
                    layout.open(if is_task { What::Task } else { What::Handler }, pick, script, depth + 1)
                }
                Event::Note(number) => {
                    let note = &log.notes[number as usize];
                    layout.open(What::Note(number), pick, note.script, note.depth + 1);
                }
                _ => {
                    for (offset, call) in (0..).zip(self.lists.calls(event)) {
                        let what = What::Call { callback: call.callback, seq, other: call.other, cause: call.cause };
                        layout.open(what, Pick { offset, ..pick }, call.script, call.depth + 1);
                        seq += 1;
                    }
                }
            }
        }
        layout.close_from(0);
        (self.view, self.cursor) = (FrameView { frame, spans: layout.spans, width: layout.x }, events.end);
        self.made_from = events;
    }
}

#[derive(Default)]
struct Layout {
    spans: Vec<Span>,
    /// The spans that are running, by level.
    open: Vec<usize>,
    x: f64,
    step: Step,
    least_step: f64,
    routine_width: f64,
}

impl Layout {
    fn open(&mut self, what: What, pick: Pick, script: u32, level: u8) {
        self.close_from(level.into());
        self.spans.push(Span {
            what,
            pick,
            script,
            level: self.open.len() as u8,
            step: self.step,
            start: self.x,
            end: self.x,
        });
        self.open.push(self.spans.len() - 1);
    }

    fn close_from(&mut self, level: usize) {
        while self.open.len() > level
            && let Some(span) = self.open.pop().map(|index| &mut self.spans[index])
        {
            let least = match span.what {
                What::Step(_) => self.least_step,
                what if what.is_per_frame() => self.routine_width,
                _ => 1.0,
            };
            self.x = self.x.max(span.start + least);
            span.end = self.x;
        }
    }
}

impl Log {
    /// What an event that is not a pass stands for. Its `seq` is not known without reading the frame.
    pub fn what_is(&self, event: u32) -> Option<What> {
        match self.events[event as usize] {
            Event::Call { callback, other, cause, .. } => Some(What::Call { callback, seq: 0, other, cause }),
            Event::Note(number) => Some(What::Note(number)),
            _ => None,
        }
    }

    /// Such as `onTriggerEnter(Coin)`, or the text of a print.
    pub fn action_text(&self, what: What) -> String {
        match what {
            What::Step(step) => step.name().to_owned(),
            What::Call { callback, other, .. } if other != NOBODY => {
                format!("{}({})", callback.name(), self.names.name(other))
            }
            What::Call { callback, .. } => callback.name().to_owned(),
            What::Task => "task".to_owned(),
            What::Handler => "handler".to_owned(),
            What::Note(number) => match &self.notes[number as usize].kind {
                NoteKind::Print(text) => format!("print: {}", text.lines().next().unwrap_or_default()),
                NoteKind::Problem(it) => format!("{}: {}", file_name(&it.place()), it.message),
                NoteKind::Signal(site) => format!("signal from {}", file_name(self.names.label(*site))),
                NoteKind::Reload(path) => format!("reloaded {path}"),
            },
        }
    }

    /// Such as `Player.onTriggerEnter(Coin)`.
    pub fn title(&self, what: What, script: u32) -> String {
        let entity = self.names.name(self.names.entity_of(script));
        match what {
            What::Call { .. } => format!("{entity}.{}", self.action_text(what)),
            What::Task | What::Handler => format!("{} of {entity}", self.action_text(what)),
            What::Step(_) | What::Note(_) => self.action_text(what),
        }
    }
}
