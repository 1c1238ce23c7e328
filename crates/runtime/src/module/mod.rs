//! `native:module`: finding, reading and compiling a program's modules.

mod cache;
mod exports;
mod patches;
mod records;
mod resolution;
mod source;

pub(crate) use cache::scripts as cached;
pub use cache::{Derivation, bypass_bytecode_cache, derive, locate_bytecode_cache, note_origin};
pub use source::{common_js_parameters, source_text};
