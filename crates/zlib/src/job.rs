//! Passing one input through a codec, into memory that grows as needed.

use std::cell::RefCell;

use crate::codec::{Buffers, Codec, Fault, Result, Settings};

/// Setting a codec up costs more than a small input does, so a few are kept from stream to stream.
const MAX_SPARES: usize = 4;

thread_local! {
    static SPARES: RefCell<Vec<Session>> = const { RefCell::new(Vec::new()) };
}

/// A codec at work on one stream.
pub struct Session {
    settings: Settings,
    pub codec: Box<dyn Codec>,
}

impl Session {
    pub fn open(settings: Settings) -> Result<Self> {
        let spare = SPARES.with_borrow_mut(|spares| {
            let index = spares.iter().position(|spare| spare.serves(&settings))?;
            Some(spares.remove(index))
        });
        spare.map_or_else(|| Ok(Self { codec: settings.open()?, settings }), Ok)
    }

    /// A spare has no dictionary.
    fn serves(&self, wanted: &Settings) -> bool {
        let kind = |it: &Settings| (it.mode, it.pledged_size, it.concatenated);
        wanted.dictionary.is_empty()
            && kind(wanted) == kind(&self.settings)
            && wanted.params.iter().eq(&self.settings.params)
    }

    /// The settings follow, so that a restart keeps the change.
    pub fn tune(&mut self, level: i32, strategy: i32) {
        if self.codec.tune(level, strategy)
            && let [_, old_level, _, old_strategy] = &mut self.settings.params[..]
        {
            (*old_level, *old_strategy) = (level, strategy);
        }
    }

    pub fn restart(&mut self) -> Result {
        if !self.codec.rewind() {
            self.codec = self.settings.open()?;
        }
        Ok(())
    }

    pub fn retire(mut self) {
        if self.settings.dictionary.is_empty() && self.codec.rewind() {
            SPARES.with_borrow_mut(|spares| {
                spares.truncate(MAX_SPARES - 1);
                spares.insert(0, self);
            });
        }
    }

    /// The room to begin with. It is doubled each time that it fills.
    fn guess_output(&self, input_size: usize) -> usize {
        if self.settings.mode.compresses() {
            input_size + input_size / 128 + 512
        } else {
            input_size.saturating_mul(6).clamp(1000, 64 * 1024 * 1024)
        }
    }
}

#[derive(Default)]
pub struct Job {
    flush: u32,
    pub read: usize,
    pub output: Vec<u8>,
    pub fault: Option<Fault>,
    pub is_done: bool,
}

impl Job {
    pub fn new(flush: u32) -> Self {
        Self { flush, ..Self::default() }
    }

    /// Goes on until the job is done or its output has reached `limit` bytes.
    pub fn advance(&mut self, session: &mut Session, input: &[u8], limit: usize) {
        while !self.is_done && self.output.len() < limit {
            let size = self.output.len();
            let room = size.max(session.guess_output(input.len() - self.read)).min(limit - size);
            let result = self.fill(session, input, room);
            self.is_done = result.is_err() || self.output.len() < size + room;
            self.fault = result.err();
        }
    }

    fn fill(&mut self, session: &mut Session, input: &[u8], room: usize) -> Result {
        self.output.try_reserve_exact(room).map_err(|_| Fault::out_of_memory())?;
        let mut buffers = Buffers {
            input: &input[self.read..],
            room: &mut self.output.spare_capacity_mut()[..room],
        };
        let result = session.codec.process(&mut buffers, self.flush);
        let written = room - buffers.room.len();
        self.read = input.len() - buffers.input.len();
        // SAFETY: a codec has written whatever it took from the room.
        unsafe { self.output.set_len(self.output.len() + written) };
        result
    }
}
