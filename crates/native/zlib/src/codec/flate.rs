//! Deflate in its three wrappings: zlib, gzip and none.

use std::ffi::c_int;

use libz_rs_sys::{
    self as z, Z_BUF_ERROR, Z_DATA_ERROR, Z_FINISH, Z_MEM_ERROR, Z_NEED_DICT, Z_NO_FLUSH, Z_OK,
    Z_STREAM_END,
};

use super::{Buffers, Codec, Fault, Mode, Result, Settings, message};

const GZIP_MAGIC: u8 = 0x1f;
const STREAM_SIZE: c_int = size_of::<z::z_stream>() as c_int;
/// An encoder's state and hash table, whose sizes no setting changes.
const ENCODER_BASE_SIZE: usize = (6 + 128) << 10;
/// A decoder's state and window.
const DECODER_SIZE: usize = (15 + 32) << 10;

/// zlib-rs's level 1 has fixed codes alone, and is a third longer than zlib's. Its level 2 is not.
const FASTEST: c_int = 1;
const FASTEST_STAND_IN: c_int = 2;

pub fn version() -> String {
    // SAFETY: it is a constant C string.
    unsafe { message(z::zlibVersion()) }.unwrap_or_default()
}

/// Boxed, because zlib's contract is that a stream does not move.
#[derive(Default)]
struct Stream(Box<z::z_stream>);

// SAFETY: the stream owns all that it points to between calls.
unsafe impl Send for Stream {}

impl Stream {
    /// Calls zlib on as much of the buffers as its 32-bit sizes can tell of. `call` is given the
    /// flush to use, which is none while some of the input is out of sight.
    fn call(
        &mut self,
        buffers: &mut Buffers,
        flush: u32,
        mut call: impl FnMut(&mut z::z_stream, c_int) -> c_int,
    ) -> c_int {
        let clamp = |size: usize| u32::try_from(size).unwrap_or(u32::MAX);
        let stream = &mut *self.0;
        loop {
            let (input, room) = (clamp(buffers.input.len()), clamp(buffers.room.len()));
            let sees_all_input = input as usize == buffers.input.len();
            let sees_all = sees_all_input && room as usize == buffers.room.len();
            (stream.next_in, stream.avail_in) = (buffers.input.as_ptr(), input);
            (stream.next_out, stream.avail_out) = (buffers.room.as_mut_ptr().cast(), room);
            let status = call(stream, if sees_all_input { flush as c_int } else { Z_NO_FLUSH });
            let (read, written) = (input - stream.avail_in, room - stream.avail_out);
            buffers.advance(read as usize, written as usize);
            if sees_all || !matches!(status, Z_OK | Z_BUF_ERROR) || (read, written) == (0, 0) {
                return status;
            }
        }
    }

    fn fault(&self, status: c_int) -> Fault {
        let code = match status {
            Z_DATA_ERROR => "Z_DATA_ERROR",
            Z_MEM_ERROR => "Z_MEM_ERROR",
            _ => "Z_STREAM_ERROR",
        };
        // SAFETY: zlib leaves null or a constant C string there.
        let text = unsafe { message(self.0.msg) };
        Fault::new(code, status, text.unwrap_or_else(|| "zlib error".into()))
    }
}

/// Window bits, in which zlib also reads the wrapping, then level, memory level and strategy.
fn parameters(settings: &Settings) -> Result<[c_int; 4]> {
    let invalid = || Fault::initialization("Initialization failed");
    let [bits, level, memory, strategy] = settings.params[..].try_into().map_err(|_| invalid())?;
    if !(0..=15).contains(&bits) {
        return Err(invalid());
    }
    let bits = match settings.mode {
        Mode::Gzip | Mode::Gunzip => bits + 16,
        Mode::Unzip => bits + 32,
        // zlib has no 256-byte window, and only its own wrapping can say that it took a larger one.
        Mode::DeflateRaw => -bits.max(9),
        Mode::InflateRaw => -bits,
        _ => bits,
    };
    Ok([bits, level, memory, strategy])
}

pub struct Encoder {
    stream: Stream,
    dictionary: Vec<u8>,
    /// A change of level and strategy may produce output, so it waits for the next call.
    tuning: Option<(c_int, c_int)>,
    was_tuned: bool,
    level: c_int,
    strategy: c_int,
    size: usize,
}

impl Encoder {
    pub fn new(settings: &Settings) -> Result<Self> {
        let [bits, level, memory, strategy] = parameters(settings)?;
        let mut stream = Stream::default();
        let (method, version) = (z::Z_DEFLATED, z::zlibVersion());
        // SAFETY: the stream is new, and has its allocator from `default`.
        let status = unsafe {
            z::deflateInit2_(
                &mut *stream.0,
                level,
                method,
                bits,
                memory,
                strategy,
                version,
                STREAM_SIZE,
            )
        };
        if status != Z_OK {
            return Err(Fault::initialization("Initialization failed"));
        }
        // The gzip header has no field for a dictionary.
        let dictionary =
            if settings.mode == Mode::Gzip { Vec::new() } else { settings.dictionary.clone() };
        // Two windows with their links, and the buffers of one block.
        let size = ENCODER_BASE_SIZE + (4 << (bits.abs() & 15)) + (7 << (memory + 6));
        let mut encoder =
            Self { stream, dictionary, tuning: None, was_tuned: false, level, strategy, size };
        let is_ready = encoder.begin();
        is_ready.then_some(encoder).ok_or_else(|| Fault::initialization("Failed to set dictionary"))
    }

    /// Prepares a stream that has had no input.
    fn begin(&mut self) -> bool {
        self.tuning = (self.level == FASTEST).then_some((FASTEST, self.strategy));
        // SAFETY: the stream is initialised. With nothing to flush, it touches no buffer.
        unsafe { z::deflateParams(&mut *self.stream.0, self.level, self.strategy) };
        self.load_dictionary()
    }

    fn load_dictionary(&mut self) -> bool {
        let Ok(size) = self.dictionary.len().try_into() else { return false };
        let (stream, start) = (&mut *self.stream.0, self.dictionary.as_ptr());
        // SAFETY: the stream is initialised, and the dictionary has this size.
        size == 0 || unsafe { z::deflateSetDictionary(stream, start, size) } == Z_OK
    }
}

impl Codec for Encoder {
    fn process(&mut self, buffers: &mut Buffers, flush: u32) -> Result {
        if let Some((level, strategy)) = self.tuning {
            let input = std::mem::take(&mut buffers.input);
            let level = if level == FASTEST { FASTEST_STAND_IN } else { level };
            // SAFETY: the stream is initialised, and `call` points it at live buffers.
            let tune = |stream: &mut z::z_stream, _| unsafe {
                // The header comes first, since it tells of the level that was asked for.
                if stream.total_out == 0 {
                    z::deflate(stream, Z_NO_FLUSH);
                }
                z::deflateParams(stream, level, strategy)
            };
            let status = self.stream.call(buffers, flush, tune);
            buffers.input = input;
            if status == Z_BUF_ERROR && buffers.room.is_empty() {
                return Ok(());
            }
            self.tuning = None;
        }
        // SAFETY: as above.
        match self.stream.call(buffers, flush, |stream, flush| unsafe { z::deflate(stream, flush) })
        {
            Z_OK | Z_STREAM_END | Z_BUF_ERROR => Ok(()),
            status => Err(self.stream.fault(status)),
        }
    }

    fn size(&self) -> usize {
        self.size + self.dictionary.len()
    }

    fn rewind(&mut self) -> bool {
        // SAFETY: the stream is initialised.
        !self.was_tuned && unsafe { z::deflateReset(&mut *self.stream.0) } == Z_OK && self.begin()
    }

    fn tune(&mut self, level: i32, strategy: i32) {
        (self.tuning, self.was_tuned) = (Some((level, strategy)), true);
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        // SAFETY: the stream is initialised, and is not used again.
        unsafe { z::deflateEnd(&mut *self.stream.0) };
    }
}

pub struct Decoder {
    stream: Stream,
    mode: Mode,
    window_bits: c_int,
    dictionary: Vec<u8>,
    concatenated: bool,
    /// Unknown until the first byte.
    is_gzip: Option<bool>,
    has_ended: bool,
}

impl Decoder {
    pub fn new(settings: &Settings) -> Result<Self> {
        let [window_bits, ..] = parameters(settings)?;
        let mut stream = Stream::default();
        // SAFETY: the stream is new, and has its allocator from `default`.
        if unsafe { z::inflateInit2_(&mut *stream.0, window_bits, z::zlibVersion(), STREAM_SIZE) }
            != Z_OK
        {
            return Err(Fault::initialization("Initialization failed"));
        }
        let Settings { mode, dictionary, concatenated, .. } = settings.clone();
        let (is_gzip, has_ended) = (None, false);
        let mut decoder =
            Self { stream, mode, window_bits, dictionary, concatenated, is_gzip, has_ended };
        let ready = decoder.rewind();
        ready.then_some(decoder).ok_or_else(|| Fault::initialization("Failed to set dictionary"))
    }

    fn load_dictionary(&mut self) -> bool {
        let Ok(size) = self.dictionary.len().try_into() else { return false };
        let (stream, start) = (&mut *self.stream.0, self.dictionary.as_ptr());
        // SAFETY: the stream is initialised, and the dictionary has this size.
        unsafe { z::inflateSetDictionary(stream, start, size) == Z_OK }
    }

    /// Begins the next gzip member, if one follows. Zeros after a member are padding.
    fn begin_member(&mut self, input: &[u8]) -> bool {
        let follows = self.concatenated && self.is_gzip == Some(true);
        if !follows || input.first().is_none_or(|&byte| byte == 0) {
            return false;
        }
        let is_ready = self.rewind();
        self.is_gzip = Some(true);
        is_ready
    }
}

impl Codec for Decoder {
    fn process(&mut self, buffers: &mut Buffers, flush: u32) -> Result {
        if let (None, [first, ..]) = (self.is_gzip, buffers.input) {
            self.is_gzip = Some(*first == GZIP_MAGIC && self.mode != Mode::InflateRaw);
        }
        while !self.has_ended || self.begin_member(buffers.input) {
            // The flush does not change what inflate yields, and `Z_BLOCK` would stop it early.
            // SAFETY: the stream is initialised, and `call` points it at live buffers.
            let inflate = |stream: &mut _, _| unsafe { z::inflate(stream, Z_NO_FLUSH) };
            let lacks = |what| Err(Fault::new("Z_NEED_DICT", Z_NEED_DICT, what));
            match self.stream.call(buffers, flush, inflate) {
                Z_STREAM_END => self.has_ended = true,
                Z_NEED_DICT if self.dictionary.is_empty() => return lacks("Missing dictionary"),
                Z_NEED_DICT if self.load_dictionary() => {}
                Z_NEED_DICT => return lacks("Bad dictionary"),
                Z_OK | Z_BUF_ERROR if flush == Z_FINISH as u32 && !buffers.room.is_empty() => {
                    return Err(Fault::truncated());
                }
                Z_OK | Z_BUF_ERROR => break,
                status => return Err(self.stream.fault(status)),
            }
        }
        Ok(())
    }

    fn size(&self) -> usize {
        DECODER_SIZE + self.dictionary.len()
    }

    fn rewind(&mut self) -> bool {
        (self.is_gzip, self.has_ended) = (None, false);
        // A raw stream has no header to ask for its dictionary.
        let needs_dictionary = self.mode == Mode::InflateRaw && !self.dictionary.is_empty();
        // SAFETY: the stream is initialised.
        let status = unsafe { z::inflateReset2(&mut *self.stream.0, self.window_bits) };
        status == Z_OK && (!needs_dictionary || self.load_dictionary())
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        // SAFETY: the stream is initialised, and is not used again.
        unsafe { z::inflateEnd(&mut *self.stream.0) };
    }
}
