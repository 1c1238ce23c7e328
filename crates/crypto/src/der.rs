//! Just enough DER to find a field in a structure.

pub const SEQUENCE: u8 = 0x30;

/// The tag and content of the first value, and what follows it.
pub fn split(der: &[u8]) -> Option<(u8, &[u8], &[u8])> {
    let (&[tag, first], rest) = der.split_first_chunk()?;
    let (length, rest) = match first {
        ..0x80 => (first.into(), rest),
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
    let rest = (0..index).try_fold(content, |rest, _| Some(split(rest)?.2))?;
    split(rest).map(|(tag, content, _)| (tag, content))
}
