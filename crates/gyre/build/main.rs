//! Embeds the standard library, and says how the executable is linked.

#[cfg(feature = "snapshot")]
mod embed;

fn main() {
    println!("cargo::rerun-if-changed=build");
    #[cfg(feature = "snapshot")]
    embed::library().expect("the library is embedded");
}
