//! Just enough DER to find a field in a structure.

pub const SEQUENCE: u8 = 0x30;

/// The tag and content of the first value, and what follows it.
pub fn split(der: &[u8]) -> Option<(u8, &[u8], &[u8])> {
    let (&[tag, first], rest) = der.split_first_chunk()?;
    let (length, rest) = match first {
        0..=0x7f => (first.into(), rest),
        0x81..=0x84 => {
            let (digits, rest) = rest.split_at_checked(usize::from(first & 0x7f))?;
            (digits.iter().fold(0, |length, &digit| length << 8 | usize::from(digit)), rest)
        }
        _ => return None,
    };
    rest.split_at_checked(length).map(|(content, rest)| (tag, content, rest))
}

/// The tag and content of a structure's field.
pub fn field(content: &[u8], index: usize) -> Option<(u8, &[u8])> {
    split(skip(content, index)?).map(|(tag, content, _)| (tag, content))
}

/// What follows the first `count` values.
pub fn skip(content: &[u8], count: usize) -> Option<&[u8]> {
    (0..count).try_fold(content, |rest, _| Some(split(rest)?.2))
}
