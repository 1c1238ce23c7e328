//! Text that is safe to show.

use engine::binding;

/// Whether a character can command a terminal, end a line or reorder the text around it.
fn is_active(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line that shows `text` and does nothing else, cut after `limit` characters.
#[binding]
pub fn printable(text: &str, limit: usize) -> String {
    let mut characters = text.chars();
    let mut line = String::new();
    for character in characters.by_ref().take(limit) {
        if is_active(character) {
            line.extend(character.escape_unicode());
        } else {
            line.push(character);
        }
    }
    line.extend(characters.next().map(|_| '…'));
    line
}
