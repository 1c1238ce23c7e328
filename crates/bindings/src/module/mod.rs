//! `native:module`: finding, reading and compiling a program's modules.

mod cache;
mod exports;
mod records;
mod resolution;
mod source;

pub use cache::bypass_bytecode_cache;
