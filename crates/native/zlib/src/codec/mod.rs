//! The compression libraries behind one interface. Nothing here knows of V8 or the loop.

pub mod blocks;
mod brotli;
mod flate;
mod meter;
pub mod whole;
mod zstd;

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

pub type Result<T = ()> = std::result::Result<T, Fault>;

/// The numbers are those of `zlib.constants`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Deflate = 1,
    Inflate,
    Gzip,
    Gunzip,
    DeflateRaw,
    InflateRaw,
    Unzip,
    BrotliDecode,
    BrotliEncode,
    ZstdCompress,
    ZstdDecompress,
}

impl Mode {
    pub fn from_number(number: usize) -> Option<Self> {
        use Mode::*;
        let flate = [Deflate, Inflate, Gzip, Gunzip, DeflateRaw, InflateRaw, Unzip];
        let others = [BrotliDecode, BrotliEncode, ZstdCompress, ZstdDecompress];
        flate.into_iter().chain(others).find(|&mode| mode as usize == number)
    }

    pub fn is_flate(self) -> bool {
        self as usize <= Self::Unzip as usize
    }

    pub fn compresses(self) -> bool {
        use Mode::*;
        matches!(self, Deflate | Gzip | DeflateRaw | BrotliEncode | ZstdCompress)
    }
}

#[derive(Clone)]
pub struct Settings {
    pub mode: Mode,
    /// Window bits, level, memory level and strategy for deflate. Else keys and values in turn.
    pub params: Vec<i32>,
    pub dictionary: Vec<u8>,
    /// Zstd: the size of the input, where it is known beforehand.
    pub pledged_size: Option<u64>,
    /// Whether a gzip member or a zstd frame may be followed by another.
    pub concatenated: bool,
}

impl Settings {
    pub fn open(&self) -> Result<Box<dyn Codec>> {
        Ok(match self.mode {
            Mode::BrotliEncode => Box::new(brotli::Encoder::new(self)?),
            Mode::BrotliDecode => Box::new(brotli::Decoder::new(self)?),
            Mode::ZstdCompress => Box::new(zstd::Encoder::new(self)?),
            Mode::ZstdDecompress => Box::new(zstd::Decoder::new(self)?),
            mode if mode.compresses() => Box::new(blocks::Blocks::new(self)),
            _ => Box::new(flate::Decoder::new(self)?),
        })
    }

    fn pairs(&self) -> impl Iterator<Item = [i32; 2]> {
        self.params.as_chunks().0.iter().copied()
    }
}

/// What is left of the input and of the room for output. A codec takes from the front of both.
pub struct Buffers<'a> {
    pub input: &'a [u8],
    pub room: &'a mut [MaybeUninit<u8>],
}

impl Buffers<'_> {
    fn advance(&mut self, read: usize, written: usize) {
        self.input = &self.input[read..];
        self.room = &mut std::mem::take(&mut self.room)[written..];
    }
}

pub trait Codec: Send {
    /// Works until the room is full, the input is used up and flushed as asked, or the stream ends.
    /// Whatever it takes from the room, it has written. `flush` is in the library's own numbers.
    fn process(&mut self, buffers: &mut Buffers, flush: u32) -> Result;

    /// The memory that it holds now.
    fn size(&self) -> usize;

    /// How much input it is given at a time, so that a long job can pause. A decoder's work is
    /// bounded by the room instead.
    fn step_size(&self) -> usize {
        usize::MAX
    }

    /// How much input it would work through, if it were given this much more now.
    fn work(&self, input_size: usize, _flush: u32) -> usize {
        input_size
    }

    /// Tells it what it would have seen, had the coming input not been cut into steps.
    fn expect(&mut self, _input_size: usize, _flush: u32) {}

    /// Makes ready for a new stream with the same settings. False if a new codec has to do that.
    fn rewind(&mut self) -> bool {
        false
    }

    /// Deflate alone can change its level and strategy in the middle of a stream.
    fn tune(&mut self, _level: i32, _strategy: i32) {}
}

#[derive(Debug)]
pub struct Fault {
    pub code: Cow<'static, str>,
    pub errno: i32,
    pub message: Cow<'static, str>,
}

impl Fault {
    fn new(code: &'static str, errno: i32, message: impl Into<Cow<'static, str>>) -> Self {
        Self { code: code.into(), errno, message: message.into() }
    }

    fn initialization(message: &'static str) -> Self {
        Self::new("ERR_ZLIB_INITIALIZATION_FAILED", -1, message)
    }

    fn truncated() -> Self {
        Self::new("Z_BUF_ERROR", libz_rs_sys::Z_BUF_ERROR, "unexpected end of file")
    }

    pub fn out_of_memory() -> Self {
        Self::new("Z_MEM_ERROR", libz_rs_sys::Z_MEM_ERROR, "insufficient memory")
    }
}

/// # Safety
/// `text` is null or a C string.
unsafe fn message(text: *const c_char) -> Option<String> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

/// The versions of zlib's interface, brotli and zstd.
pub fn versions() -> [String; 3] {
    [flate::version(), brotli::version(), zstd::version()]
}
