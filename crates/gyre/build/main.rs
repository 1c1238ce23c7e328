//! Embeds the standard library, and says how the executable is linked.

#[cfg(feature = "snapshot")]
mod embed;
mod link;
mod wrap;

fn main() {
    println!("cargo::rerun-if-changed=build");
    link::arguments().expect("the link is set up");
    #[cfg(feature = "snapshot")]
    embed::library().expect("the library is embedded");
}
