//! One frame of the log, expanded into its steps and every call in them.

use super::{Log, short_place};
use crate::play::travel::Target;
use cuelight_runtime::Callback;
use cuelight_runtime::trace::{Cause, Event, Lists, NOBODY, NoteKind, Seq, Step};

/// What a span stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpanKind {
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

impl SpanKind {
    pub fn is_per_frame(self) -> bool {
        matches!(self, Self::Call { callback, .. } if callback.is_per_frame())
    }
}

/// Identifies a span for the whole run: its event, and its place among the calls of a pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SpanId {
    pub event: u32,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub kind: SpanKind,
    pub id: SpanId,
    pub script: u32,
    /// How deeply the span is nested: 0 for a step, 1 for what the step itself called, and so on.
    pub level: u8,
    pub step: Step,
    /// The horizontal extent. A span with no others inside it is one wide, or less for a per-frame callback.
    pub start: f64,
    pub end: f64,
}

/// The spans of one frame, in the order in which they began.
#[derive(Default)]
pub struct FrameView {
    pub frame: u32,
    pub spans: Vec<Span>,
    pub width: f64,
}

impl FrameView {
    pub fn index_of(&self, id: SpanId) -> Option<usize> {
        self.spans.binary_search_by_key(&id, |span| span.id).ok()
    }

    pub fn parent_of(&self, index: usize) -> Option<usize> {
        self.spans[..index].iter().rposition(|span| span.level < self.spans[index].level)
    }
}

/// Reads frames. Going forward is cheapest, since the reader keeps each pass's list of scripts from the last frame.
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
            self.cursor = copy.map_or(0, |(event, _)| *event);
            self.lists = copy.map(|(_, lists)| lists.unpack()).unwrap_or_default();
        }
        for skipped in &log.events[self.cursor as usize..event as usize] {
            self.lists.follow(skipped);
        }
    }

    fn expand(&mut self, log: &Log, frame: u32, events: std::ops::Range<u32>) {
        let mut layout = Layout { spans: std::mem::take(&mut self.view.spans), ..Layout::default() };
        layout.spans.clear();
        let mut seq = log.frames.get(frame as usize).map_or(0, |row| row.first_seq);
        let mut routine = 0.0f64;
        let mut rare = 0.0f64;
        for event in &log.events[events.start as usize..events.end as usize] {
            let is_routine =
                matches!(event, Event::Run { pass: it, .. } | Event::Call { callback: it, .. } if it.is_per_frame());
            if is_routine {
                routine += event.call_count() as f64;
            } else {
                rare += event.call_count() as f64;
            }
        }
        // Steps and rare calls stay readable beside a pass of thousands.
        layout.min_step_width = (rare / 16.0).max(0.45);
        layout.routine_width = ((rare / 2.0).max(3.0) / routine).min(1.0);
        for index in events.clone() {
            let event = &log.events[index as usize];
            let id = SpanId { event: index, offset: 0 };
            self.lists.follow(event);
            match *event {
                // Several physics steps in which nothing was called are shown as one.
                Event::Step(step) if layout.spans.last().is_some_and(|last| last.kind == SpanKind::Step(step)) => {}
                Event::Step(step) => {
                    layout.step = step;
                    layout.open(SpanKind::Step(step), id, NOBODY, 0);
                }
                Event::Code { script, depth, is_task, .. } => {
                    layout.open(if is_task { SpanKind::Task } else { SpanKind::Handler }, id, script, depth + 1)
                }
                Event::Note(number) => {
                    let note = &log.notes[number as usize];
                    layout.open(SpanKind::Note(number), id, note.script, note.depth + 1);
                }
                _ => {
                    for (offset, call) in (0..).zip(self.lists.calls(event)) {
                        let kind =
                            SpanKind::Call { callback: call.callback, seq, other: call.other, cause: call.cause };
                        layout.open(kind, SpanId { offset, ..id }, call.script, call.depth + 1);
                        seq += 1;
                    }
                }
            }
        }
        layout.close_from(0);
        self.view = FrameView { frame, spans: layout.spans, width: layout.x };
        self.cursor = events.end;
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
    min_step_width: f64,
    routine_width: f64,
}

impl Layout {
    fn open(&mut self, kind: SpanKind, id: SpanId, script: u32, level: u8) {
        self.close_from(level.into());
        self.spans.push(Span {
            kind,
            id,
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
            let min_width = match span.kind {
                SpanKind::Step(_) => self.min_step_width,
                kind if kind.is_per_frame() => self.routine_width,
                _ => 1.0,
            };
            self.x = self.x.max(span.start + min_width);
            span.end = self.x;
        }
    }
}

impl Log {
    /// The kind of span of a single call or a note. A call's `seq` is left 0, since only reading its frame finds that.
    pub fn kind_of(&self, event: u32) -> Option<SpanKind> {
        match self.events[event as usize] {
            Event::Call { callback, other, cause, .. } => Some(SpanKind::Call { callback, seq: 0, other, cause }),
            Event::Note(number) => Some(SpanKind::Note(number)),
            _ => None,
        }
    }

    /// Where the debugger finds a span: at its line, or at its moment if no script was running.
    pub fn target_of(&self, span: &Span) -> Option<Target> {
        let frame = self.frame_of(span.id.event);
        match span.kind {
            SpanKind::Step(_) => None,
            SpanKind::Call { seq, .. } => Some(Target::Call(frame, seq)),
            SpanKind::Task | SpanKind::Handler => {
                let earlier = &self.events[self.events_of(frame).start as usize..span.id.event as usize];
                Some(Target::Code(frame, earlier.iter().filter(|event| matches!(event, Event::Code { .. })).count()))
            }
            SpanKind::Note(note) => match &self.notes[note as usize].kind {
                NoteKind::Problem(problem) if let Some(line) = problem.line => {
                    Some(Target::Error { frame, note, line })
                }
                _ => Some(Target::Note(frame, note)),
            },
        }
    }

    /// A span in words, without its entity: such as `onTriggerEnter(Coin)`, or the text of a print.
    pub fn action_text(&self, kind: SpanKind) -> String {
        match kind {
            SpanKind::Step(step) => step.name().to_owned(),
            SpanKind::Call { callback, other, .. } if other != NOBODY => {
                format!("{}({})", callback.name(), self.names.name(other))
            }
            SpanKind::Call { callback, .. } => callback.name().to_owned(),
            SpanKind::Task => "task".to_owned(),
            SpanKind::Handler => "handler".to_owned(),
            SpanKind::Note(number) => match &self.notes[number as usize].kind {
                NoteKind::Print(text) => format!("print: {}", text.lines().next().unwrap_or_default()),
                NoteKind::Problem(it) => format!("{}: {}", short_place(&it.place()), it.message),
                NoteKind::Signal { site, name: NOBODY } => {
                    format!("signal from {}", short_place(self.names.label(*site)))
                }
                NoteKind::Signal { site, name } => {
                    format!("signal {} from {}", self.names.label(*name), short_place(self.names.label(*site)))
                }
                NoteKind::Rule { text, .. } | NoteKind::Action { text } => self.names.label(*text).to_owned(),
                NoteKind::Clip(text) => text.clone(),
                NoteKind::Reload(path) => format!("reloaded {path}"),
            },
        }
    }

    /// A span in words, with its entity: such as `Player.onTriggerEnter(Coin)`.
    pub fn title(&self, kind: SpanKind, script: u32) -> String {
        let entity = self.names.name(self.names.entity_of(script));
        match kind {
            SpanKind::Call { .. } => format!("{entity}.{}", self.action_text(kind)),
            SpanKind::Task | SpanKind::Handler => format!("{} of {entity}", self.action_text(kind)),
            SpanKind::Note(number) if matches!(self.notes[number as usize].kind, NoteKind::Rule { .. }) => {
                format!("{entity}'s {}", self.action_text(kind))
            }
            SpanKind::Step(_) | SpanKind::Note(_) => self.action_text(kind),
        }
    }
}
