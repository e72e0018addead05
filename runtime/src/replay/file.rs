//! A recording as a file: a header, then records that each stand alone, so that a cut costs only what follows it.

use super::{Position, RecordedFrame, Recording, Start};
use crate::base::{Code, Control, Problem, Source};
use crate::engine::{Edit, TestSetup};
use crate::files::ron::{read_record, write_values};
use crate::schema::{FieldType, Fields, Value, record};
use crate::systems::input::{Event, Touch};
use crate::trace::Checksum;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

pub const EXTENSION: &str = "cuerec";
const MAGIC: &[u8] = b"CUELIGHT RECORDING\n";
const VERSION: u8 = 2;

/// Encoded by postcard. Released variants keep their numbers and fields; new ones go last.
#[derive(Serialize, Deserialize)]
enum Entry {
    Start {
        build: String,
        scene: String,
        unsaved: Option<String>,
        seed: u64,
        save: String,
        files: BTreeMap<String, u32>,
    },
    /// Ends a frame. The entries since the last one belong to it.
    Frame(Duration, Vec<WireEvent>, Option<Checksum>),
    /// Gives the next number to a key or a button.
    Control(String),
    ViewSize([f32; 2]),
    Reload(String, String),
    Original(String, String),
    Edit {
        at: Option<Position>,
        entity: String,
        component: Option<usize>,
        path: Vec<String>,
        value: String,
    },
    Stop,
    End,
    /// Follows `Start`. A recording of version 1 has none, and its revision is 1.
    Simulation(u32),
    FileRead(String, Option<u32>),
    Test(TestSetup),
    /// As `Control`, for the gamepad of a player other than the first.
    PlayersControl(String, u8),
}

#[derive(Serialize, Deserialize)]
enum Duration {
    AsBefore,
    Microseconds(u32),
    Seconds(f64),
}

#[derive(Serialize, Deserialize)]
enum WireEvent {
    Press(usize),
    Release(usize),
    Analog(usize, f32),
    Pointer([f32; 2]),
    Motion([f32; 2]),
    Wheel([f32; 2]),
    FocusLost,
    Text(char),
    FocusGained,
    Gamepad(u8, bool),
    Fullscreen(bool),
    Touch(u32, Option<[f32; 2]>),
}

record! {
    Values {
        /// Named values, which a recording stores as RON just as scenes do.
        values: Fields = Fields::new();
    }
}

fn to_ron(values: &Fields) -> String {
    write_values("Values", values.iter().map(|(name, value)| (&**name, value)))
}

fn from_ron(text: String) -> Option<Fields> {
    Some(Values::from_value(read_record(&Source::new("", text), "Values", Values::schema()).ok()?)?.values)
}

fn crc(payload: &[u8]) -> [u8; 2] {
    (crc32fast::hash(payload) as u16).to_le_bytes()
}

pub struct Writer<W> {
    out: W,
    pending: Vec<u8>,
    controls: Vec<Control>,
    dt: f64,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W, start: &Start) -> io::Result<Self> {
        let mut writer = Self { out, pending: [MAGIC, &[VERSION]].concat(), controls: Vec::new(), dt: 0.0 };
        let Start { build, simulation, scene, unsaved, seed, save, test, fingerprints } = start.clone();
        writer.put(&Entry::Start { build, scene, unsaved, seed, save: to_ron(&save), files: fingerprints })?;
        writer.put(&Entry::Simulation(simulation))?;
        if let Some(test) = test {
            writer.put(&Entry::Test(test))?;
        }
        Ok(writer)
    }

    fn put(&mut self, entry: &Entry) -> io::Result<()> {
        let payload = postcard::to_stdvec(entry).map_err(io::Error::other)?;
        postcard::to_io(&(&payload, crc(&payload)), &mut self.pending).map(drop).map_err(io::Error::other)
    }

    fn encode(&mut self, event: Event) -> io::Result<WireEvent> {
        Ok(match event {
            Event::Control(control, strength) => {
                let number = self.controls.iter().position(|&known| known == control).unwrap_or(self.controls.len());
                if number == self.controls.len() {
                    self.controls.push(control);
                    self.put(&match control.player() {
                        1 => Entry::Control(control.name().into()),
                        player => Entry::PlayersControl(control.name().into(), player),
                    })?;
                }
                match strength {
                    1.0 => WireEvent::Press(number),
                    0.0 => WireEvent::Release(number),
                    _ => WireEvent::Analog(number, strength),
                }
            }
            Event::Pointer(position) => WireEvent::Pointer(position.into()),
            Event::Motion(motion) => WireEvent::Motion(motion.into()),
            Event::Wheel(turn) => WireEvent::Wheel(turn.into()),
            Event::FocusLost => WireEvent::FocusLost,
            Event::Text(letter) => WireEvent::Text(letter),
            Event::FocusGained => WireEvent::FocusGained,
            Event::Gamepad { player, is_connected } => WireEvent::Gamepad(player, is_connected),
            Event::Fullscreen(is_fullscreen) => WireEvent::Fullscreen(is_fullscreen),
            Event::Touch(Touch { finger, position }) => WireEvent::Touch(finger, position.map(Into::into)),
        })
    }

    /// Writes a frame at once, with no buffering, so that a game that is killed loses nothing.
    pub fn frame(&mut self, frame: &RecordedFrame) -> io::Result<()> {
        let RecordedFrame { input, edits, originals, files_read, had_stop, checksum } = frame;
        let mut entries: Vec<Entry> = input.view_size.map(|size| Entry::ViewSize(size.into())).into_iter().collect();
        entries.extend(originals.iter().cloned().map(|(path, text)| Entry::Original(path, text)));
        entries.extend(input.reloaded.iter().cloned().map(|(path, text)| Entry::Reload(path, text)));
        entries.extend(edits.iter().map(|(at, edit)| Entry::Edit {
            at: *at,
            entity: edit.entity.to_string(),
            component: edit.component,
            path: edit.path.clone(),
            value: to_ron(&vec![("value".into(), edit.value.clone())]),
        }));
        entries.extend(files_read.iter().cloned().map(|(path, fingerprint)| Entry::FileRead(path, fingerprint)));
        if *had_stop {
            entries.push(Entry::Stop);
        }
        let events = input.events.iter().map(|&event| self.encode(event)).collect::<io::Result<_>>()?;
        let microseconds = (input.dt * 1e6).round() as u32;
        let duration = match std::mem::replace(&mut self.dt, input.dt) {
            before if before == input.dt => Duration::AsBefore,
            _ if f64::from(microseconds) / 1e6 == input.dt => Duration::Microseconds(microseconds),
            _ => Duration::Seconds(input.dt),
        };
        entries.push(Entry::Frame(duration, events, *checksum));
        for entry in &entries {
            self.put(entry)?;
        }
        self.out.write_all(&std::mem::take(&mut self.pending))
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.put(&Entry::End)?;
        self.out.write_all(&self.pending)?;
        Ok(self.out)
    }
}

impl Writer<Vec<u8>> {
    /// A whole file of the frames so far.
    pub fn so_far(&self) -> io::Result<Vec<u8>> {
        Self { out: self.out.clone(), pending: self.pending.clone(), controls: Vec::new(), dt: 0.0 }.finish()
    }
}

#[derive(Default)]
struct Reader {
    recording: Recording,
    frame: RecordedFrame,
    /// The controls by their numbers in the file, with `None` for one that this build does not know.
    controls: Vec<Option<Control>>,
    dt: f64,
}

impl Reader {
    fn decode(&self, event: WireEvent) -> Option<Event> {
        let control = |number: usize, strength| Some(Event::Control((*self.controls.get(number)?)?, strength));
        let pair = |pair: [f32; 2]| Some(glam::Vec2::from(pair)).filter(|it| it.is_finite());
        match event {
            WireEvent::Press(number) => control(number, 1.0),
            WireEvent::Release(number) => control(number, 0.0),
            WireEvent::Analog(number, strength) if strength.is_finite() => control(number, strength),
            WireEvent::Analog(..) => None,
            WireEvent::Pointer(position) => pair(position).map(Event::Pointer),
            WireEvent::Motion(motion) => pair(motion).map(Event::Motion),
            WireEvent::Wheel(turn) => pair(turn).map(Event::Wheel),
            WireEvent::FocusLost => Some(Event::FocusLost),
            WireEvent::Text(letter) => Some(Event::Text(letter)),
            WireEvent::FocusGained => Some(Event::FocusGained),
            WireEvent::Gamepad(player, is_connected) => Some(Event::Gamepad { player, is_connected }),
            WireEvent::Fullscreen(is_fullscreen) => Some(Event::Fullscreen(is_fullscreen)),
            WireEvent::Touch(finger, at) => Some(Event::Touch(Touch { finger, position: at.and_then(pair) })),
        }
    }

    /// Adds an entry to the recording, or returns `None` if the entry makes no sense.
    fn take(&mut self, entry: Entry) -> Option<()> {
        match entry {
            Entry::Start { build, scene, unsaved, seed, save, files } => {
                self.recording.start = Start {
                    build,
                    simulation: 1,
                    scene,
                    unsaved,
                    seed,
                    save: from_ron(save)?,
                    test: None,
                    fingerprints: files,
                };
            }
            Entry::Frame(duration, events, checksum) => {
                self.dt = match duration {
                    Duration::AsBefore => self.dt,
                    Duration::Microseconds(count) => f64::from(count) / 1e6,
                    Duration::Seconds(seconds) if seconds.is_finite() => seconds,
                    Duration::Seconds(_) => return None,
                };
                self.frame.input.events = events.into_iter().filter_map(|event| self.decode(event)).collect();
                self.frame.input.dt = self.dt;
                self.frame.checksum = checksum;
                self.recording.frames.push(std::mem::take(&mut self.frame));
            }
            Entry::Control(name) => self.controls.push(Control::find(&name)),
            Entry::PlayersControl(name, player) => {
                self.controls.push(Control::find(&name).map(|it| it.of_player(player)))
            }
            Entry::ViewSize(size) => self.frame.input.view_size = Some(size.into()),
            Entry::Reload(path, text) => self.frame.input.reloaded.push((path, text)),
            Entry::Original(path, text) => self.frame.originals.push((path, text)),
            Entry::Edit { at, entity, component, path, value } => {
                let value = from_ron(value)?.pop().map_or(Value::None, |(_, value)| value);
                self.frame.edits.push((at, Edit { entity: entity.into(), component, path, value }));
            }
            Entry::Stop => self.frame.had_stop = true,
            Entry::End => {}
            Entry::Simulation(revision) => self.recording.start.simulation = revision,
            Entry::FileRead(path, fingerprint) => self.frame.files_read.push((path, fingerprint)),
            Entry::Test(test) => self.recording.start.test = Some(test),
        }
        Some(())
    }
}

enum Ending {
    Whole,
    Cut,
    Damaged,
}

fn read_entries(mut bytes: &[u8], reader: &mut Reader, skip_unknown: bool) -> Ending {
    while let Ok(((payload, stored_crc), rest)) = postcard::take_from_bytes::<(&[u8], [u8; 2])>(bytes) {
        bytes = rest;
        match postcard::from_bytes(payload) {
            _ if crc(payload) != stored_crc => return Ending::Damaged,
            Ok(Entry::End) => return Ending::Whole,
            Ok(entry) => {
                if reader.take(entry).is_none() {
                    return Ending::Damaged;
                }
            }
            Err(_) if skip_unknown => {}
            Err(_) => return Ending::Damaged,
        }
    }
    Ending::Cut
}

impl Recording {
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let mut writer = Writer::new(Vec::new(), &self.start)?;
        for frame in &self.frames {
            writer.frame(frame)?;
        }
        writer.finish()
    }

    /// Whether a file begins as a recording does. A pipe is not opened, since that would wait.
    pub fn is_in(path: &Path) -> bool {
        let mut start = [0; MAGIC.len()];
        path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == MAGIC
    }

    /// All that is readable in the file, and what is wrong with the rest.
    pub fn open(path: &Path) -> Result<(Self, Option<Problem>), Problem> {
        let problem = |message: String| Problem::error(Code::InvalidRecording, path.display(), message);
        let bytes =
            std::fs::read(path).map_err(|error| problem(format!("cannot read this: {error}; check the path")))?;
        let Some((&version, entries)) = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first) else {
            return Err(problem("this is not a recording; give a file that --record or Save recording wrote".into()));
        };
        let mut reader = Reader::default();
        let ending = read_entries(entries, &mut reader, version > VERSION);
        let state = match ending {
            _ if version > VERSION => format!("has version {version}, and this Cuelight reads up to {VERSION}"),
            Ending::Whole if !reader.recording.frames.is_empty() => return Ok((reader.recording, None)),
            Ending::Cut => "is cut short, as when the game is killed".to_owned(),
            _ => "is damaged".to_owned(),
        };
        let remedy =
            if version > VERSION { "open it in a newer Cuelight" } else { "get a whole copy, if there is one" };
        let Some(last) = reader.recording.frames.len().checked_sub(1) else {
            return Err(problem(format!("this recording {state}, and no frame of it can be read; {remedy}")));
        };
        let problem = problem(format!("this recording {state}. It plays up to frame {last}; for more, {remedy}"));
        Ok((reader.recording, Some(if matches!(ending, Ending::Damaged) { problem } else { problem.into_warning() })))
    }
}
