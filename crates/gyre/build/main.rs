//! Embeds the standard library, and says how the executable is linked.

#[cfg(feature = "snapshot")]
mod embed;

fn main() {
    println!("cargo::rerun-if-changed=build");
    // See `src/cycle_clock.rs`.
    let cycle_frequency = "_ZN4absl13base_internal19NominalCPUFrequencyEv";
    println!("cargo::rustc-link-arg-bins=-Wl,--wrap={cycle_frequency}");
    #[cfg(feature = "snapshot")]
    embed::library().expect("the library is embedded");
}
