//! What native addons link to: Node-API, a part of libuv's interface (`uv`), and what V8's C++ API
//! needs beside it (`cpp`). The executable exports every function here whose name starts with
//! `napi_`, `node_api_`, `uv_` or `gyre_addon_`, and carries the `headers` that declare them.
//!
//! An addon is trusted to keep the interface's contract: what it passes is null or valid, and it
//! calls on its environment's thread unless the function is documented as thread-safe. The types of
//! `abi` carry that trust, so that the functions themselves are mostly safe code.
//!
//! A `napi_value` is a V8 handle. An addon is first opened with every symbol bound, so one that
//! needs more than gyre exports is refused with the reason.

#[macro_use]
mod env;

mod abi;
mod async_context;
mod buffers;
mod cpp;
mod errors;
mod finalizers;
mod functions;
mod handle_scopes;
mod headers;
mod imports;
mod load;
mod objects;
mod references;
mod strings;
mod teardown;
mod threadsafe;
mod uv;
mod values;
mod watch;
mod work;
