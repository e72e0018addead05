//! The log as files for other programs.

use super::{FrameReader, Log, Span, SpanKind};
use crate::base::tasks::Progress;
use crate::play::debugger::Profile;
use cuelight_runtime::trace::JsonlWriter;
use std::io::{self, Write};
use std::ops::Range;

/// Writes the same lines as `--trace` does.
pub fn write_trace(log: &Log, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    let total = log.events.len();
    let until_cancelled = log.events.iter().enumerate().take_while(|(index, _)| progress.report(*index, total).is_ok());
    let mut writer = JsonlWriter::new(out);
    writer.write_parts(until_cancelled.map(|(_, event)| event), &log.names.labels, &log.names.actions, &log.notes)?;
    progress.report(total, total).map_err(io::Error::other)?;
    writer.finish()?;
    Ok(())
}

/// Writes Chrome's trace event format, which Perfetto opens. A frame begins at its game time.
pub fn write_chrome_trace(log: &Log, profile: &Profile, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    write!(out, r#"{{"traceEvents":[{{"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{{"name":"Callbacks"}}}}"#)?;
    let mut reader = FrameReader::default();
    let mut now = 0u64;
    for (frame, row) in log.frames.iter().enumerate() {
        progress.report(frame, log.frames.len()).map_err(io::Error::other)?;
        let spans = &reader.read(log, frame as u32).spans;
        let began = now.max((f64::from(row.total) * 1e9) as u64);
        now = began;
        let times = schedule(spans, profile, &mut now);
        write_slice(out, &format!("Frame {frame}"), "frame", began..now)?;
        for (span, time) in spans.iter().zip(times) {
            let category = if span.level == 0 { "step" } else { log.names.source_of(span.script) };
            write_slice(out, &log.title(span.kind, span.script), category, time)?;
        }
    }
    writeln!(out, "\n]}}")
}

/// Gives each span its time in nanoseconds, and advances `now` past them all. A call lasts as long as the profile says,
/// or else a microsecond, and ends no earlier than the spans inside it.
fn schedule(spans: &[Span], profile: &Profile, now: &mut u64) -> Vec<Range<u64>> {
    let mut times: Vec<Range<u64>> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let close = |open: &[usize], times: &mut [Range<u64>], now: &mut u64| {
        for &index in open.iter().rev() {
            *now = times[index].end.max(*now);
            times[index].end = *now;
        }
    };
    for span in spans {
        close(&open[span.level.into()..], &mut times, now);
        open.truncate(span.level.into());
        open.push(times.len());
        let measured = if let SpanKind::Call { seq, .. } = span.kind { profile.time_of(seq) } else { None };
        times.push(*now..*now + measured.map_or(1000, |time| time.as_nanos() as u64));
    }
    close(&open, &mut times, now);
    times
}

fn write_slice(out: &mut dyn Write, name: &str, category: &str, nanoseconds: Range<u64>) -> io::Result<()> {
    let event = serde_json::json!({
        "ph": "X", "pid": 1, "tid": 1, "name": name, "cat": category,
        "ts": nanoseconds.start as f64 / 1e3, "dur": (nanoseconds.end - nanoseconds.start) as f64 / 1e3,
    });
    write!(out, ",\n{event}")
}
