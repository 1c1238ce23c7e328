//! Passing one input through a codec, into memory that grows as needed.

use std::time::{Duration, Instant};

use crate::codec::{Buffers, Fault, Result};
use crate::coder::Coder;

/// How long a job keeps a thread of the pool before it lets others have a go.
const TURN: Duration = Duration::from_millis(1);
/// The most output of one step, which takes a decoder about as long as a turn.
const STEP_OUTPUT: usize = 1 << 20;
/// The most output of a conversion on the pool that cannot pause.
const UNBROKEN_OUTPUT: usize = 4 << 20;
/// The same number in every library.
const NO_FLUSH: u32 = 0;

#[derive(Default)]
pub struct Job {
    flush: u32,
    /// No other input will follow.
    is_last: bool,
    pub read: usize,
    /// How much of the input the codec has been shown.
    shown: usize,
    pub output: Vec<u8>,
    pub fault: Option<Fault>,
    is_done: bool,
}

impl Job {
    pub fn new(flush: u32, is_last: bool) -> Self {
        Self { flush, is_last, ..Self::default() }
    }

    /// Whether the job is done, or its output has reached `limit` bytes.
    pub fn is_finished(&self, limit: usize) -> bool {
        self.is_done || self.output.len() >= limit
    }

    /// Goes on until the job is finished.
    pub fn advance(&mut self, coder: &mut Coder, input: &[u8], limit: usize) {
        self.try_whole(coder, input, limit);
        while !self.is_finished(limit) {
            self.step(coder, input, limit);
        }
    }

    /// Goes on for a short while. The output is the same as that of [`Self::advance`].
    pub fn take_turn(&mut self, coder: &mut Coder, input: &[u8], limit: usize) {
        let start = Instant::now();
        self.try_whole(coder, input, limit.min(UNBROKEN_OUTPUT));
        while !self.is_finished(limit) {
            self.step(coder, input, limit);
            if start.elapsed() >= TURN {
                break;
            }
        }
    }

    fn try_whole(&mut self, coder: &Coder, input: &[u8], limit: usize) {
        if self.is_last
            && let Some(output) = coder.convert_whole(input, self.flush, limit)
        {
            (self.output, self.read, self.is_done) = (output, input.len(), true);
        }
    }

    fn step(&mut self, coder: &mut Coder, input: &[u8], limit: usize) {
        let result = self.fill(coder, input, limit);
        self.is_done = *result.as_ref().unwrap_or(&true);
        self.fault = result.err();
    }

    /// Returns whether the codec has no more to give.
    fn fill(&mut self, coder: &mut Coder, input: &[u8], limit: usize) -> Result<bool> {
        let size = self.output.len();
        if size == self.output.capacity() {
            let work = coder.work(input.len() - self.read, self.flush);
            let growth = size.max(coder.guess_output(work)).min(limit - size);
            self.output.try_reserve_exact(growth).map_err(|_| Fault::out_of_memory())?;
        }
        let room = (self.output.capacity().min(limit) - size).min(STEP_OUTPUT);
        let codec = coder.codec()?;
        if self.shown == 0 && input.len() > codec.step_size() {
            codec.expect(input.len(), self.flush);
        }
        if self.read == self.shown {
            self.shown = self.shown.saturating_add(codec.step_size()).min(input.len());
        }
        let sees_end = self.shown == input.len();
        let mut buffers = Buffers {
            input: &input[self.read..self.shown],
            room: &mut self.output.spare_capacity_mut()[..room],
        };
        let result = codec.process(&mut buffers, if sees_end { self.flush } else { NO_FLUSH });
        let written = room - buffers.room.len();
        self.read = self.shown - buffers.input.len();
        // SAFETY: a codec has written whatever it took from the room.
        unsafe { self.output.set_len(size + written) };
        result.map(|()| written < room && (sees_end || self.read < self.shown))
    }
}
