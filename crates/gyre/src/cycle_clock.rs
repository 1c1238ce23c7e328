//! Spares each start a sleep of 3 ms.
//!
//! As it makes the first isolate, V8 has Abseil measure the processor's clock rate by sleeping.
//! The rate only paces how often a lock reads a waiter's priority, and how often a message is
//! logged, so any plausible one will do. The build script has the linker send
//! `absl::base_internal::NominalCPUFrequency()` here.

// SAFETY: the name is the linker's own for the replacement, and the signature is the original's.
#[unsafe(export_name = "__wrap__ZN4absl13base_internal19NominalCPUFrequencyEv")]
extern "C" fn cycles_per_second() -> f64 {
    3e9
}
