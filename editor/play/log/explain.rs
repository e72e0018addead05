//! Why something in the log happened.

use super::{FrameReader, FrameView, Log, Span, SpanId, SpanKind, short_place};
use cuelight_runtime::Callback;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::trace::{Action, Event, NOBODY, NoteKind, Step, Verb};

const MAX_LINKS: usize = 24;

/// One cause in a chain.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The cause in words, such as "because Coin:destroy() at player.luau:31".
    pub because: Option<String>,
    /// The file and line that `because` names.
    pub site: Option<(String, u32)>,
    /// The enclosing call, in words such as "in Player.onTriggerEnter(Coin), frame 212", and its span.
    pub within: Option<(String, SpanId)>,
}

#[derive(Clone, Debug)]
pub struct Explanation {
    pub span: Span,
    pub frame: u32,
    pub title: String,
    /// Names and values: the entity, the script and the arguments.
    pub facts: Vec<(&'static str, String)>,
    pub chain: Vec<Link>,
}

impl Explanation {
    pub fn of(log: &Log, id: SpanId, physics_dt: f64) -> Option<Self> {
        let mut reader = FrameReader::default();
        let frame = log.frame_of(id.event);
        let view = reader.read(log, frame);
        let span = view.spans[view.index_of(id)?];
        let mut chain = Vec::new();
        let mut next = Some(id);
        while let Some(id) = next
            && chain.len() < MAX_LINKS
        {
            let link = cause_of(log, &mut reader, id)?;
            next = link.within.as_ref().map(|it| it.1);
            chain.push(link);
        }
        Some(Self {
            span,
            frame,
            title: log.title(span.kind, span.script),
            facts: facts(log, &span, frame, physics_dt),
            chain,
        })
    }

    /// The whole chain on one line.
    pub fn sentence(&self) -> String {
        let parts = self.chain.iter().flat_map(|link| link.because.iter().chain(link.within.as_ref().map(|it| &it.0)));
        parts.fold(self.title.clone(), |text, part| format!("{text}, {part}"))
    }
}

fn within(log: &Log, view: &FrameView, span: &Span, word: &str) -> (String, SpanId) {
    (format!("{word} {}, frame {}", log.title(span.kind, span.script), view.frame), span.id)
}

fn cause_of(log: &Log, reader: &mut FrameReader, id: SpanId) -> Option<Link> {
    let view = reader.read(log, log.frame_of(id.event));
    let index = view.index_of(id)?;
    let span = view.spans[index];
    let cause = match (span.kind, log.events[id.event as usize]) {
        (SpanKind::Call { cause, .. }, _) | (SpanKind::Task, Event::Code { cause, .. }) => cause,
        (SpanKind::Note(number), _) if let NoteKind::Rule { cause, .. } = log.notes[number as usize].kind => cause,
        _ => None,
    };
    if let Some(action) = log.names.action(cause) {
        return Some(cause_in_action(log, reader, action));
    }
    Some(match view.parent_of(index).map(|parent| &view.spans[parent]).filter(|parent| parent.level > 0) {
        Some(parent) => Link { site: None, because: None, within: Some(within(log, view, parent, "in")) },
        None => Link { site: None, because: Some(format!("because {}", frame_loop_reason(log, &span))), within: None },
    })
}

fn cause_in_action(log: &Log, reader: &mut FrameReader, action: &Action) -> Link {
    if let Some(link) = action.row.and_then(|note| cause_in_rule(log, reader, action, note)) {
        return link;
    }
    let done = log.names.describe(action);
    let because = match (action.site, action.by()) {
        _ if action.verb == Verb::Reload => format!("because {done}"),
        (NOBODY, None) if action.verb == Verb::StartTask => "because the test began".to_owned(),
        (site, _) if action.verb == Verb::StartTask && site != NOBODY => {
            format!("because it was started at {}", short_place(log.names.label(site)))
        }
        (NOBODY, None) => format!("because of an edit in the Inspector: {done}"),
        (NOBODY, _) => format!("because {done}"),
        (site, _) => format!("because {done} at {}", short_place(log.names.label(site))),
    };
    let within = action.by().and_then(|by| {
        let view = reader.read(log, log.frame_of_call(by));
        let span = view.spans.iter().find(|span| matches!(span.kind, SpanKind::Call { seq, .. } if seq == by))?;
        Some(within(log, view, span, if action.in_task { "in a task begun by" } else { "in" }))
    });
    Link { because: Some(because), site: site_of(log, action), within }
}

/// Leads to the row of the rule's action that did something.
fn cause_in_rule(log: &Log, reader: &mut FrameReader, action: &Action, note: u32) -> Option<Link> {
    let id = SpanId { event: *log.note_events.get(note as usize)?, offset: 0 };
    let view = reader.read(log, log.frame_of(id.event));
    let word = if action.verb == Verb::Wait { "after" } else { "because of" };
    Some(Link { because: None, site: None, within: Some(within(log, view, &view.spans[view.index_of(id)?], word)) })
}

/// The file and line of the script that took an action.
fn site_of(log: &Log, action: &Action) -> Option<(String, u32)> {
    if action.site == NOBODY {
        return None;
    }
    let (file, line) = log.names.label(action.site).rsplit_once(':')?;
    Some((file.into(), line.parse().ok()?))
}

/// Why the frame loop itself ran something.
fn frame_loop_reason(log: &Log, span: &Span) -> String {
    let name = log.names.name(log.names.entity_of(span.script));
    let (callback, other) = match span.kind {
        SpanKind::Call { callback, other, .. } => (callback, log.names.name(other)),
        _ => return format!("the frame had reached its {} step", span.step.name()),
    };
    match callback {
        _ if span.step == Step::Load => "the scene was loading".into(),
        _ if span.step == Step::Close => "the game was closing".into(),
        Callback::Start => "the script was live and had not started".into(),
        Callback::Input => "an input event came".into(),
        Callback::UnhandledInput => "an input event came, and nothing consumed it".into(),
        Callback::CollisionEnter => format!("{name} and {other} began to touch"),
        Callback::TriggerEnter => format!("{name} and {other} began to overlap"),
        Callback::CollisionStay | Callback::TriggerStay => format!("{name} and {other} were still in contact"),
        Callback::CollisionExit | Callback::TriggerExit => format!("{name} and {other} were no longer in contact"),
        Callback::JointBreak
            if let Some(Event::Load { force, break_force }) = log.events.get(span.id.event as usize + 1) =>
        {
            format!("the joint on {name} bore {force:.1} N, and its break force is {break_force} N")
        }
        _ if callback.is_pointer() => format!("the pointer acted on {name}"),
        _ if callback.is_render() => format!("the camera on {other} was drawing"),
        _ => format!("every live script gets it in the {} step", span.step.name()),
    }
}

fn facts(log: &Log, span: &Span, frame: u32, physics_dt: f64) -> Vec<(&'static str, String)> {
    let names = &log.names;
    let row = log.frames[frame as usize];
    let mut facts = Vec::new();
    if span.script != NOBODY {
        facts.extend([
            ("Entity", names.path(names.entity_of(span.script))),
            ("Script", names.source_of(span.script).into()),
        ]);
    }
    facts.push(("When", format!("frame {frame}, {} step", span.step.name())));
    let point = |it: Vec3| format!("({:.2}, {:.2}, {:.2})", it.x, it.y, it.z);
    match span.kind {
        SpanKind::Call { callback, other, .. } => {
            match callback {
                Callback::Update | Callback::LateUpdate => {
                    facts.extend([("dt", format!("{:.4}", row.dt)), ("totalTime", format!("{:.3}", row.total))])
                }
                Callback::PhysicsUpdate => facts.push(("dt", format!("{physics_dt:.4}"))),
                _ if other != NOBODY => {
                    facts.push((if callback.is_render() { "camera" } else { "other" }, names.path(other)))
                }
                _ => {}
            }
            facts.extend(log.events[span.id.event as usize + 1..].iter().map_while(|event| match *event {
                Event::Argument(label) => Some(("event", names.label(label).to_owned())),
                Event::Point(it) => Some(("point", point(it))),
                Event::Load { force, .. } => Some(("force", format!("{force:.1} N"))),
                Event::Normal(it) => Some(("normal", point(it))),
                _ => None,
            }));
        }
        SpanKind::Note(number) => match &log.notes[number as usize].kind {
            NoteKind::Problem(problem) if !problem.stack.is_empty() => facts.push(("Stack", problem.stack.join("\n"))),
            NoteKind::Print(text) if text.contains('\n') => facts.push(("Text", text.clone())),
            _ => {}
        },
        _ => {}
    }
    facts
}
