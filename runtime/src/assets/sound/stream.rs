//! Long sounds, which stay as their files have them and are decoded a packet at a time.

use super::decode::Reader;
use super::downmix;
use std::sync::Arc;

/// How much is decoded before a place to start at, since a packet's sound depends on those before it.
const RUN_UP_FRAMES: usize = 1 << 15;

/// The rate and the number of frames, from the packets' headers alone. It is `None` for a file that must be decoded
/// whole: one that is damaged, is several joined together, or has channels whose mix may need turning down.
pub(super) fn measure(bytes: &Arc<[u8]>) -> Option<(u32, usize)> {
    let mut reader = Reader::open(bytes).ok().filter(|reader| matches!(reader.channels(), Some(1 | 2)))?;
    let mut frames: usize = 0;
    while let Some(packet) = reader.next_packet().ok()? {
        frames = frames.checked_add(reader.frames_in(&packet))?;
    }
    (!reader.has_several_parts()).then_some((reader.rate(), frames))
}

/// The frames of a sound from some place on. A packet that cannot be decoded is silent.
pub struct Stream {
    reader: Option<Reader>,
    planes: Vec<Vec<f32>>,
    /// The frames of the latest packet, and the place in the sound of the first of them.
    packet: Vec<[f32; 2]>,
    packet_start: usize,
    next: usize,
    end: usize,
}

impl Stream {
    pub(super) fn new(bytes: &Arc<[u8]>, start: usize, end: usize) -> Self {
        let reader = Reader::open(bytes).ok();
        let mut stream = Self { reader, planes: Vec::new(), packet: Vec::new(), packet_start: 0, next: start, end };
        // Getting there may take a while, so it is not left to whoever takes the first frame.
        stream.reach_next();
        stream
    }

    fn reach_next(&mut self) -> Option<()> {
        while self.packet_start + self.packet.len() <= self.next {
            let reader = self.reader.as_mut()?;
            let packet = reader.next_packet().ok()??;
            let length = reader.frames_in(&packet);
            self.packet_start += self.packet.len();
            self.packet.clear();
            if self.packet_start + length + RUN_UP_FRAMES <= self.next {
                self.packet_start += length;
                continue;
            }
            if let Ok(channels) = reader.decode(&packet, &mut self.planes) {
                downmix::append(&mut self.packet, &self.planes, &channels);
            }
            self.packet.resize(length, [0.0; 2]);
        }
        Some(())
    }
}

impl Iterator for Stream {
    type Item = [f32; 2];

    fn next(&mut self) -> Option<[f32; 2]> {
        if self.next >= self.end {
            return None;
        }
        self.reach_next()?;
        self.next += 1;
        Some(self.packet[self.next - 1 - self.packet_start].map(super::finite))
    }
}
