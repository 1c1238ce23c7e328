//! The native side of `node:sqlite`.
//!
//! The program's callbacks stay in a JavaScript array, which every call that may run SQL lends to
//! the connection. SQLite knows them by index, so no cycle through a callback outlives the
//! garbage collector, and a finaliser cannot run JavaScript.
//!
//! Nothing is freed until the outermost call returns, so a callback may close its database.

mod access;
mod backup;
mod connection;
mod database;
mod error;
mod functions;
mod hooks;
mod memory;
mod session;
mod statement;
mod values;
mod virtual_table;
