//! Single executable applications: `--build-sea`, and `native:sea` for the program that it embeds.
//!
//! A [`Recipe`] becomes a blob, which goes into a copy of gyre as an ELF note. The names of the note
//! and of its fuse are Node's, so tools such as postject can put it there too.

mod application;
mod assets;
mod blob;
mod build;
mod injection;
mod recipe;
mod script;

pub use application::Application;
pub use build::build;
pub use recipe::Recipe;
