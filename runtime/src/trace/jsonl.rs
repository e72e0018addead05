//! The file of `--trace`: one line of JSON for each callback.

use super::{Chunk, Event, Lists, NOBODY, Names, Note, NoteKind, Seq};
use crate::base::Callback;
use serde::Serialize;
use std::io::{self, Write};

#[derive(Serialize)]
struct CallLine<'a> {
    seq: Seq,
    frame: u32,
    callback: &'a str,
    entity: String,
    script: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    other: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<Seq>,
}

pub struct JsonlWriter<W> {
    out: W,
    names: Names,
    lists: Lists,
    frame: u32,
    seq: Seq,
}

impl<W: Write> JsonlWriter<W> {
    pub fn new(out: W) -> Self {
        Self { out, names: Names::default(), lists: Lists::default(), frame: 0, seq: 0 }
    }

    pub fn write(&mut self, chunk: &Chunk) -> io::Result<()> {
        self.write_parts(&chunk.events, &chunk.labels, &chunk.actions, &chunk.notes)
    }

    pub fn write_parts<'a>(
        &mut self,
        events: impl IntoIterator<Item = &'a Event>,
        labels: &[std::sync::Arc<str>],
        actions: &[super::Action],
        notes: &[Note],
    ) -> io::Result<()> {
        self.names.labels.extend_from_slice(labels);
        self.names.actions.extend_from_slice(actions);
        let mut notes = notes.iter();
        for event in events {
            self.names.follow(event);
            self.lists.follow(event);
            match *event {
                Event::Frame { frame, .. } => self.frame = frame,
                Event::Note(_) => {
                    if let Some(note) = notes.next() {
                        self.write_note(note)?;
                    }
                }
                _ => self.write_calls(event)?,
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.out.flush()?;
        Ok(self.out)
    }

    fn write_calls(&mut self, event: &Event) -> io::Result<()> {
        let names = &self.names;
        for call in self.lists.calls(event) {
            let names_other = call.callback.is_contact() || call.callback == Callback::JointBreak;
            let line = CallLine {
                seq: self.seq,
                frame: self.frame,
                callback: call.callback.name(),
                entity: names.path(names.entity_of(call.script)),
                script: names.source_of(call.script),
                other: (names_other && call.other != NOBODY).then(|| names.path(call.other)),
                cause: names.action(call.cause).and_then(|action| action.by()),
            };
            serde_json::to_writer(&mut self.out, &line)?;
            self.out.write_all(b"\n")?;
            self.seq += 1;
        }
        Ok(())
    }

    fn write_note(&mut self, note: &Note) -> io::Result<()> {
        let mut extra = String::new();
        let (kind, text) = match &note.kind {
            NoteKind::Print(text) => ("print", text.clone()),
            NoteKind::Clip(text) => ("clip", text.clone()),
            NoteKind::Reload(path) => ("reload", path.clone()),
            &NoteKind::Signal { site, name } => {
                if name != NOBODY {
                    extra = format!(r#","name":{}"#, serde_json::Value::from(self.names.label(name)));
                }
                ("signal", self.names.label(site).to_owned())
            }
            &NoteKind::Rule { text, .. } | &NoteKind::Action { text } => {
                let entity = self.names.path(self.names.entity_of(note.script));
                extra = format!(r#","entity":{}"#, serde_json::Value::from(entity));
                (
                    if matches!(note.kind, NoteKind::Rule { .. }) { "rule" } else { "action" },
                    self.names.label(text).to_owned(),
                )
            }
            // A scene's line numbers differ between the file and the editor's copy of it, so they are left out.
            NoteKind::Problem(it) => {
                (if it.is_error() { "error" } else { "warning" }, format!("{}: {}", it.file, it.message))
            }
        };
        writeln!(self.out, r#"{{"frame":{},"{kind}":{}{extra}}}"#, self.frame, serde_json::Value::from(text))
    }
}
