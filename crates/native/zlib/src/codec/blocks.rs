//! Deflate that gives the same bytes however its input and its room were cut up.
//!
//! The encoder's choices depend on where each call ends. So it gets its input in blocks of one size,
//! which only a flush cuts short, and room that depends on nothing else. A stream that ends within
//! its first block needs no encoder: it is converted whole.

use std::mem;

use libz_rs_sys::{Z_FINISH, Z_NO_FLUSH};

use super::flate::Encoder;
use super::{Buffers, Codec, Result, Settings, whole};

const BLOCK_SIZE: usize = 64 << 10;
/// The room that the encoder gets beyond the size of its input.
const EXTRA_ROOM: usize = 1024;
const NO_FLUSH: u32 = Z_NO_FLUSH as u32;
const FINISH: u32 = Z_FINISH as u32;

pub struct Blocks {
    settings: Settings,
    /// Made when it is first needed, and kept from one stream to the next.
    encoder: Option<Encoder>,
    progress: Progress,
}

#[derive(Default)]
struct Progress {
    has_begun: bool,
    uses_encoder: bool,
    has_ended: bool,
    /// Input that waits for its block to fill.
    held: Vec<u8>,
    output: Vec<u8>,
    /// How much of `output` has been given out.
    given: usize,
    /// The size of a header that was given out ahead of the output that starts with it.
    early: usize,
}

impl Blocks {
    pub fn new(settings: &Settings) -> Self {
        Self { settings: settings.clone(), encoder: None, progress: Progress::default() }
    }

    fn encoder(&mut self) -> Result<&mut Encoder> {
        self.progress.uses_encoder = true;
        let encoder = self.encoder.take().map_or_else(|| Encoder::new(&self.settings), Ok)?;
        Ok(self.encoder.insert(encoder))
    }

    /// At level 0 the blocks follow the writes, as in zlib.
    fn only_stores(&self) -> bool {
        self.settings.params.get(1) == Some(&0)
    }

    /// The first write is answered with the header, as in zlib.
    fn begin(&mut self) -> Result {
        self.progress.has_begun = true;
        let Some(header) = whole::header(&self.settings) else { return self.compress(NO_FLUSH) };
        self.progress.early = header.len();
        self.progress.output = header;
        Ok(())
    }

    /// Turns what is held into output, of which none may be left from before.
    fn compress(&mut self, flush: u32) -> Result {
        let input = mem::take(&mut self.progress.held);
        let is_whole = flush == FINISH && !self.progress.uses_encoder;
        let output = is_whole.then(|| whole::convert(&self.settings, &input, usize::MAX)).flatten();
        self.progress.output = output.map_or_else(|| self.encode(&input, flush), Ok)?;
        self.progress.given = mem::take(&mut self.progress.early);
        self.progress.has_ended = flush == FINISH;
        Ok(())
    }

    fn encode(&mut self, mut input: &[u8], flush: u32) -> Result<Vec<u8>> {
        let (encoder, room) = (self.encoder()?, input.len() + EXTRA_ROOM);
        let mut output = Vec::new();
        loop {
            output.reserve(room);
            let mut buffers = Buffers { input, room: &mut output.spare_capacity_mut()[..room] };
            encoder.process(&mut buffers, flush)?;
            let (rest, left) = (buffers.input.len(), buffers.room.len());
            input = &input[input.len() - rest..];
            // SAFETY: a codec has written whatever it took from the room.
            unsafe { output.set_len(output.len() + room - left) };
            if left > 0 {
                return Ok(output);
            }
        }
    }

    /// Returns whether all the output has been given.
    fn give(&mut self, buffers: &mut Buffers) -> bool {
        let Progress { output, given, .. } = &mut self.progress;
        let rest = output.get(*given..).unwrap_or_default();
        let count = rest.len().min(buffers.room.len());
        buffers.room[..count].write_copy_of_slice(&rest[..count]);
        buffers.advance(0, count);
        if count < rest.len() {
            *given += count;
            return false;
        }
        (*output, *given) = (Vec::new(), 0);
        true
    }

    /// What comes after the end gets the answer of an encoder that has ended.
    fn process_late(&mut self, buffers: &mut Buffers, flush: u32) -> Result {
        if buffers.input.is_empty() && flush == FINISH {
            return Ok(());
        }
        if !self.progress.uses_encoder {
            self.encode(&[], FINISH)?;
        }
        self.encoder()?.process(buffers, flush)
    }
}

impl Codec for Blocks {
    fn process(&mut self, buffers: &mut Buffers, flush: u32) -> Result {
        if !self.progress.has_begun {
            self.begin()?;
        }
        while self.give(buffers) {
            if self.progress.has_ended {
                return self.process_late(buffers, flush);
            }
            let held = &mut self.progress.held;
            let count = buffers.input.len().min(BLOCK_SIZE - held.len());
            held.extend_from_slice(&buffers.input[..count]);
            buffers.advance(count, 0);
            if held.len() < BLOCK_SIZE {
                // zlib ignores a flush that follows another, unless an empty write came between.
                let is_empty_write = held.is_empty() && self.progress.uses_encoder;
                if flush != NO_FLUSH || is_empty_write || self.only_stores() {
                    self.compress(flush)?;
                    self.give(buffers);
                }
                break;
            }
            self.compress(NO_FLUSH)?;
        }
        Ok(())
    }

    fn size(&self) -> usize {
        let buffers = self.progress.held.capacity() + self.progress.output.capacity();
        buffers + self.settings.dictionary.len() + self.encoder.as_ref().map_or(0, Encoder::size)
    }

    fn step_size(&self) -> usize {
        BLOCK_SIZE
    }

    fn work(&self, input_size: usize, flush: u32) -> usize {
        work(self.progress.held.len() + input_size, flush)
    }

    fn rewind(&mut self) -> bool {
        let was_used = mem::take(&mut self.progress).uses_encoder;
        !was_used || self.encoder.as_mut().is_some_and(Encoder::rewind)
    }

    fn tune(&mut self, level: i32, strategy: i32) {
        // An encoder that cannot be made now is reported when it is next needed.
        if let Ok(encoder) = self.encoder() {
            encoder.tune(level, strategy);
            self.settings.params[1] = level;
        }
    }
}

/// How much is compressed at once when this much input is at hand.
pub fn work(size: usize, flush: u32) -> usize {
    if flush == NO_FLUSH { size - size % BLOCK_SIZE } else { size }
}
