//! What `util`, `assert` and `console` need to know about values, and JavaScript cannot ask.

pub mod dotenv;
mod internals;
mod stack;
mod types;

use engine::{Result, Scope, binding, computed};
pub(crate) use stack::call_sites;
use unicode_width::UnicodeWidthChar;
use v8::{Function, Local, Name, Object};

#[binding]
fn parse_env(text: &str) -> Vec<(String, String)> {
    dotenv::parse(text)
}

/// The number of terminal cells that `text` fills.
#[binding]
fn cell_count(text: &str) -> usize {
    text.chars().map(cells).sum()
}

fn cells(character: char) -> usize {
    match character {
        // Terminals show a soft hyphen.
        '\u{ad}' => 1,
        _ => character.width().unwrap_or(0).min(2),
    }
}

#[binding]
fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    left == right
}

/// Defines an ordinary data property whose value `compute` gives when it is first read.
#[binding]
fn define_lazy<'s>(
    scope: &mut Scope<'s, '_>,
    object: Local<'s, Object>,
    name: Local<'s, Name>,
    compute: Local<'s, Function>,
    is_enumerable: Option<bool>,
    is_writable: Option<bool>,
) -> Result {
    let (is_enumerable, is_writable) = (is_enumerable.unwrap_or(true), is_writable.unwrap_or(true));
    computed::define_lazy(scope, object, name, compute, is_enumerable, is_writable)
}

/// Defines a data property that calls `access` at each read, and with the value at each write.
#[binding]
fn define_live<'s>(
    scope: &mut Scope<'s, '_>,
    object: Local<'s, Object>,
    name: Local<'s, Name>,
    access: Local<'s, Function>,
    is_writable: bool,
) -> Result {
    computed::define_live(scope, object, name, access, is_writable)
}
