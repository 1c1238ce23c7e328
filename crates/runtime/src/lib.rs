//! Joins V8 to the loop (`host`), and has the bindings that the start-up snapshot needs.
//!
//! A module here is `require('native:NAME')` in `lib/`. It converts values and calls downward.

mod async_hooks;
pub mod buffer;
mod fs;
pub mod host;
mod host_object;
mod module;
pub mod options;
mod os;
pub mod performance;
pub mod permission;
pub mod process;
pub mod seal;
pub mod snapshot;
mod stdio;
pub mod stream;
mod system_error;
mod table;
mod timers;
mod url;
pub mod util;
mod vm;

pub use engine::with_scope;
pub use host::{Callback, at_exit, event_loop, unless_panicked};
pub use host_object::is_host_object;
pub use module::{Derivation, bypass_bytecode_cache, derive, locate_bytecode_cache, note_origin};
pub use module::{common_js_parameters, source_text};
pub use system_error::SystemError;
pub use table::{Key, Table};
