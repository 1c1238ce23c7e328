//! Hexadecimal digits. The arithmetic has no table and no branch, so the compiler vectorises it.

/// Fills `out`, which is twice as long as `bytes`.
pub fn to_text(bytes: &[u8], out: &mut [u8]) {
    let digit = |value: u8| value + if value < 10 { b'0' } else { b'a' - 10 };
    for (&byte, pair) in bytes.iter().zip(out.as_chunks_mut::<2>().0) {
        *pair = [digit(byte >> 4), digit(byte & 15)];
    }
}

/// Decodes up to the first pair that is not two digits, and returns the number of bytes written.
pub fn parse(text: &[u8], out: &mut [u8]) -> usize {
    const BLOCK: usize = 32;
    let is_digit =
        |byte: &u8| (byte.wrapping_sub(b'0') < 10) | ((byte | 32).wrapping_sub(b'a') < 6);
    let value = |digit: u8| (digit & 15) + 9 * (digit >> 6);

    let text = &text[..text.len().min(out.len() * 2)];
    let blocks = text.as_chunks::<BLOCK>().0.iter();
    let checked = BLOCK
        * blocks.take_while(|block| block.iter().fold(true, |all, it| all & is_digit(it))).count();
    let valid = checked + text[checked..].iter().take_while(|it| is_digit(it)).count();

    for (&[high, low], byte) in text[..valid].as_chunks::<2>().0.iter().zip(out) {
        *byte = value(high) << 4 | value(low);
    }
    valid / 2
}
