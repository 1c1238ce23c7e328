//! The names that a CommonJS module exports, judging by its text.

use engine::binding;

/// merve reads the bytes just past its input, and expects them to be NUL.
const PADDING: &str = "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

/// merve has room for 2,048 open brackets, and does not check.
const DEEPEST_NESTING: usize = 2000;

/// Brackets in strings and comments count too, unless they are escaped.
fn nests_too_deep(text: &str) -> bool {
    let (mut depth, mut previous) = (0_usize, 0);
    text.bytes().any(|byte| {
        match (std::mem::replace(&mut previous, byte), byte) {
            (b'\\', _) => {}
            (_, b'(' | b'{') => depth += 1,
            (_, b')' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > DEEPEST_NESTING
    })
}

/// The names that the text assigns to its exports, and the requests whose exports it passes on.
#[binding]
fn scan_exports(mut text: String) -> (Vec<String>, Vec<String>) {
    if nests_too_deep(&text) {
        return Default::default();
    }
    let length = text.len();
    text.push_str(PADDING);
    let names = |found: merve::ExportIter| found.map(|export| export.name.to_owned()).collect();
    let analysis = merve::parse_commonjs(text[..length].trim_start_matches('\u{feff}'));
    analysis.map(|it| (names(it.exports()), names(it.reexports()))).unwrap_or_default()
}
