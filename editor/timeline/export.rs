//! The log as files for other programs.

use super::{FrameReader, Log, What};
use crate::job::Progress;
use crate::play::profile::Profile;
use cuelight_runtime::trace::JsonlWriter;
use std::io::{self, Write};

fn go_on(progress: &Progress, done: usize, total: usize) -> io::Result<()> {
    progress.report(done, total).then_some(()).ok_or_else(|| io::Error::other("cancelled"))
}

/// What `--trace` writes.
pub fn write_trace(log: &Log, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    let events = log.events.iter().enumerate().take_while(|(index, _)| progress.report(*index, log.events.len()));
    let mut writer = JsonlWriter::new(out);
    writer.write_parts(events.map(|(_, event)| event), &log.names.labels, &log.names.actions, &log.notes)?;
    go_on(progress, 1, 1).and_then(|()| writer.finish().map(drop))
}

/// Chrome's trace event format, which Perfetto opens. A frame begins at its game time. A call lasts as long as the
/// profile says, or else a microsecond.
pub fn write_chrome_trace(log: &Log, profile: &Profile, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    write!(out, r#"{{"traceEvents":[{{"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{{"name":"Callbacks"}}}}"#)?;
    let (mut reader, mut now) = (FrameReader::default(), 0u64);
    let mut slice = |name: String, category: &str, (start, end): (u64, u64)| {
        let event = serde_json::json!({
            "ph": "X", "pid": 1, "tid": 1, "name": name, "cat": category,
            "ts": start as f64 / 1e3, "dur": (end - start) as f64 / 1e3,
        });
        write!(out, ",\n{event}")
    };
    for (frame, row) in log.frames.iter().enumerate() {
        go_on(progress, frame, log.frames.len())?;
        let (spans, began) = (&reader.read(log, frame as u32).spans, now.max((f64::from(row.total) * 1e9) as u64));
        // In nanoseconds. A span ends no earlier than those inside it.
        let (mut times, mut open): (Vec<(u64, u64)>, Vec<usize>) = Default::default();
        now = began;
        for span in spans.iter().map(Some).chain([None]) {
            for index in open.drain(span.map_or(0, |span| usize::from(span.level))..).rev() {
                now = now.max(times[index].1);
                times[index].1 = now;
            }
            let timed =
                span.and_then(|span| if let What::Call { seq, .. } = span.what { profile.time_of(seq) } else { None });
            open.push(times.len());
            times.push((now, now + timed.map_or(1000, |time| time.as_nanos() as u64)));
        }
        slice(format!("Frame {frame}"), "frame", (began, now))?;
        for (span, time) in spans.iter().zip(times) {
            let category = if span.level == 0 { "step" } else { log.names.source_of(span.script) };
            slice(log.title(span.what, span.script), category, time)?;
        }
    }
    writeln!(out, "\n]}}")
}
