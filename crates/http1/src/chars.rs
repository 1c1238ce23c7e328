//! The byte classes of RFC 9110 and RFC 3986.

/// A set of bytes.
pub struct Class([bool; 256]);

impl Class {
    const EMPTY: Self = Self([false; 256]);
    const ALPHANUMERIC: Self = Self::EMPTY.range(b'0', b'9').range(b'a', b'z').range(b'A', b'Z');

    const fn range(mut self, first: u8, last: u8) -> Self {
        let mut byte = first as usize;
        while byte <= last as usize {
            self.0[byte] = true;
            byte += 1;
        }
        self
    }

    const fn set(mut self, bytes: &[u8], member: bool) -> Self {
        let mut index = 0;
        while index < bytes.len() {
            self.0[bytes[index] as usize] = member;
            index += 1;
        }
        self
    }

    #[inline]
    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    /// The length of the run of members at the start of `bytes`.
    #[inline]
    pub fn span(&self, bytes: &[u8]) -> usize {
        bytes.iter().position(|&byte| !self.has(byte)).unwrap_or(bytes.len())
    }
}

pub static TOKEN: Class = Class::ALPHANUMERIC.set(b"!#$%&'*+-.^_`|~", true);
pub static BLANK: Class = Class::EMPTY.set(b" \t", true);
pub static HOST: Class = Class::ALPHANUMERIC.set(b"-_.!~*'()%;:&=+$,[]@", true);
pub static PATH: Class = Class::EMPTY.range(b'!', b'~').set(b"?", false);
pub static QUERY: Class = Class::EMPTY.range(b'!', b'~');
pub static VALUE: Class = Class::EMPTY.range(b' ', b'~').range(0x80, 0xff).set(b"\t", true);
/// What the Fetch standard allows in a field value.
pub static RELAXED_VALUE: Class = Class::EMPTY.range(1, 0xff).set(b"\r\n", false);
pub static LINE: Class = Class::EMPTY.range(0, 0xff).set(b"\r\n", false);

/// `bytes` without the spaces and tabs around it.
pub fn trim(bytes: &[u8]) -> &[u8] {
    let bytes = &bytes[BLANK.span(bytes)..];
    let trailing = bytes.iter().rev().take_while(|&&byte| BLANK.has(byte)).count();
    &bytes[..bytes.len() - trailing]
}
