//! One stream's settings and its codec.

use std::cell::RefCell;

use crate::codec::{Codec, Mode, Result, Settings, blocks, whole};

/// Setting a codec up costs more than a small input does, so each thread keeps a few.
const MAX_SPARES: usize = 4;

thread_local! {
    static SPARES: RefCell<Vec<(Settings, Box<dyn Codec>)>> = const { RefCell::new(Vec::new()) };
}

pub struct Coder {
    settings: Settings,
    codec: Option<Box<dyn Codec>>,
}

impl Coder {
    /// Deflate's settings have been checked in full, so its codec waits for the first input. An
    /// idle stream or a queued job then holds none. The other libraries have to be asked now.
    pub fn open(settings: Settings) -> Result<Self> {
        let mut coder = Self { settings, codec: None };
        if !coder.settings.mode.is_flate() {
            coder.codec()?;
        }
        Ok(coder)
    }

    pub fn codec(&mut self) -> Result<&mut dyn Codec> {
        let codec = match self.codec.take().or_else(|| take_spare(&self.settings)) {
            Some(codec) => codec,
            None => self.settings.open()?,
        };
        Ok(&mut **self.codec.insert(codec))
    }

    /// The memory that it holds now.
    pub fn size(&self) -> usize {
        self.settings.dictionary.len() + self.codec.as_ref().map_or(0, |codec| codec.size())
    }

    /// A quicker way through an input that is the whole of its stream, where there is one.
    pub fn convert_whole(&self, input: &[u8], flush: u32, limit: usize) -> Option<Vec<u8>> {
        let is_new = self.codec.is_none() && self.settings.mode.is_flate();
        let ends = flush == libz_rs_sys::Z_FINISH as u32;
        (is_new && ends).then(|| whole::convert(&self.settings, input, limit))?
    }

    /// Gives the codec up. Further input begins a new stream.
    pub fn reset(&mut self) {
        let Some(mut codec) = self.codec.take() else { return };
        if self.settings.dictionary.is_empty() && codec.rewind() {
            SPARES.with_borrow_mut(|spares| {
                spares.truncate(MAX_SPARES - 1);
                spares.insert(0, (self.settings.clone(), codec));
            });
        }
    }

    /// The settings follow, so that the change outlasts a reset.
    pub fn tune(&mut self, level: i32, strategy: i32) {
        if self.settings.mode.is_flate()
            && let [_, old_level, _, old_strategy] = &mut self.settings.params[..]
        {
            (*old_level, *old_strategy) = (level, strategy);
            self.codec.iter_mut().for_each(|codec| codec.tune(level, strategy));
        }
    }

    /// How much input a job would work through. Deflate may only put it aside, or take up what it
    /// has put aside before.
    pub fn work(&self, input_size: usize, flush: u32) -> usize {
        let mode = self.settings.mode;
        match &self.codec {
            Some(codec) => codec.work(input_size, flush),
            None if mode.is_flate() && mode.compresses() => blocks::work(input_size, flush),
            None => input_size,
        }
    }

    /// Whether this much input is dealt with in about the time of a trip to another thread.
    /// Brotli and zstd's encoder may work off megabytes that they have been holding.
    pub fn is_quick(&self, input_size: usize) -> bool {
        let Settings { mode, params, .. } = &self.settings;
        match mode {
            Mode::BrotliEncode | Mode::BrotliDecode | Mode::ZstdCompress => false,
            _ if mode.compresses() && params.get(1).is_some_and(|&level| level > 6) => {
                input_size <= 2 * 1024
            }
            _ => input_size <= 32 * 1024,
        }
    }

    /// The room to begin with. It is doubled each time that it fills.
    pub fn guess_output(&self, input_size: usize) -> usize {
        if self.settings.mode.compresses() {
            input_size + input_size / 128 + 512
        } else {
            input_size.saturating_mul(6).clamp(1000, 64 * 1024 * 1024)
        }
    }
}

/// No spare has a dictionary.
fn take_spare(wanted: &Settings) -> Option<Box<dyn Codec>> {
    let kind = |it: &Settings| (it.mode, it.pledged_size, it.concatenated, it.dictionary.len());
    let serves = |it: &Settings| kind(it) == kind(wanted) && it.params.iter().eq(&wanted.params);
    SPARES.with_borrow_mut(|spares| {
        let index = spares.iter().position(|(settings, _)| serves(settings))?;
        Some(spares.remove(index).1)
    })
}
