//! Which of V8's flags bytecode depends on.
//!
//! V8 stamps bytecode with a hash of nearly all its flags, and refuses any other stamp. Most flags
//! that programs are run with have no bearing on bytecode, so where only those differ, the stamp is
//! renewed.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// V8's parser and bytecode generator read none of these, nor a flag that they imply.
const NEUTRAL: [&str; 5] = [
    // The heap's size.
    "heap-growing-percent initial-heap-size initial-old-space-size max-heap-size \
     max-old-space-size max-semi-space-size min-semi-space-size optimize-for-size \
     preconfigured-old-space-size semi-space-growth-factor",
    // Collecting.
    "allocation-site-pretenuring compact concurrent-marking concurrent-sweeping expose-gc \
     expose-gc-as flush-bytecode gc-global gc-interval incremental-marking memory-reducer \
     parallel-scavenge single-threaded-gc",
    // The tiers above bytecode, and those of WebAssembly and regular expressions.
    "always-sparkplug baseline-batch-compilation-threshold concurrent-recompilation \
     concurrent-sparkplug invocation-count-for-feedback-allocation invocation-count-for-maglev \
     invocation-count-for-turbofan lazy-feedback-allocation liftoff maglev opt \
     profile-guided-optimization regexp-tier-up sparkplug turbofan use-osr wasm-dynamic-tiering \
     wasm-lazy-compilation wasm-tier-up",
    // Limits, seeds and snapshots.
    "abort-on-uncaught-exception async-stack-traces disallow-code-generation-from-strings \
     extensible-ro-snapshot hash-seed random-seed stack-size stack-trace-limit",
    // Traces and profiles.
    "heap-snapshot-on-oom interpreted-frames-native-stack logfile logfile-per-isolate \
     perf-basic-prof perf-basic-prof-only-functions perf-prof perf-prof-unwinding-info prof \
     profile-deserialization trace-deopt trace-gc trace-gc-nvp trace-gc-verbose trace-opt",
];

/// `SerializedCodeData::kFlagHashOffset`. The build checks it.
const STAMP: Range<usize> = 40..44;

unsafe extern "C" {
    /// `v8::internal::FlagList::Hash`. The public tag mixes it with other things.
    #[link_name = "_ZN2v88internal8FlagList4HashEv"]
    safe fn flag_hash() -> u32;
}

struct Flags {
    /// Of the flags that are not neutral, and 0 without any.
    digest: u64,
    /// What V8's hash was when it was last read, unless flags have been set since.
    stamp: Option<u32>,
}

impl Flags {
    fn lock() -> MutexGuard<'static, Self> {
        static FLAGS: Mutex<Flags> = Mutex::new(Flags { digest: 0, stamp: None });
        FLAGS.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&mut self, flag: impl Hash) {
        let mut hasher = DefaultHasher::new();
        (self.digest, flag).hash(&mut hasher);
        self.digest = hasher.finish() | 1;
    }

    fn note<'a>(&mut self, flags: impl Iterator<Item = &'a str>) {
        flags.filter(|flag| !is_neutral(flag)).for_each(|flag| self.add(flag));
        self.stamp = None;
    }

    fn read_stamp(&mut self) -> u32 {
        let stamp = flag_hash();
        // An addon has set a flag, which may be any.
        if self.stamp.replace(stamp).is_some_and(|known| known != stamp) {
            self.add(stamp);
        }
        stamp
    }
}

fn is_neutral(flag: &str) -> bool {
    let Some(flag) = flag.strip_prefix("--") else { return false };
    let name = flag.split_once('=').map_or(flag, |(name, _)| name).replace('_', "-");
    let name = name.strip_prefix("no").map_or(&*name, |name| name.trim_start_matches('-'));
    NEUTRAL.iter().flat_map(|group| group.split(' ')).any(|neutral| neutral == name)
}

/// Takes note of the flags that V8 starts with, besides those of every process.
pub(crate) fn note(flags: &[String]) {
    Flags::lock().note(flags.iter().map(String::as_str));
}

/// Sets flags, separated by spaces, once V8 has started.
pub fn change_flags(text: &str) {
    let mut flags = Flags::lock();
    flags.read_stamp();
    v8::V8::set_flags_from_string(text);
    flags.note(text.split_ascii_whitespace());
}

/// The kind of bytecode that V8 makes and takes at present.
#[derive(Clone, Copy)]
pub struct Dialect {
    digest: u64,
    stamp: u32,
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Dialect {
    pub fn current() -> Self {
        let mut flags = Flags::lock();
        let stamp = flags.read_stamp();
        Self { digest: flags.digest, stamp }
    }

    /// Whether it is that of the embedded bytecode.
    pub fn is_usual(self) -> bool {
        self.digest == 0
    }

    /// Processes whose dialects have the same name can share bytecode.
    pub fn name(self) -> String {
        format!("{} {} {}", v8::V8::get_version(), crate::platform::FLAGS.concat(), self.digest)
    }

    /// Makes V8 take `bytecode`, which must have been made in this dialect.
    pub fn adopt(self, bytecode: &[u8]) -> Cow<'_, [u8]> {
        let (mut bytecode, stamp) = (Cow::from(bytecode), self.stamp.to_le_bytes());
        if bytecode.get(STAMP).is_some_and(|old| old != stamp) {
            bytecode.to_mut()[STAMP].copy_from_slice(&stamp);
        }
        bytecode
    }
}

#[cfg(test)]
mod tests {
    use super::is_neutral;

    #[test]
    fn a_flag_is_known_in_any_spelling_and_only_whole() {
        let neutral = ["--expose_gc", "--no-opt", "--noopt", "--initial-old-space-size=128"];
        assert!(neutral.into_iter().all(is_neutral));
        let others = ["--no-lazy", "--jitless", "--use-strict", "--trace", "--", "opt", "128"];
        assert!(!others.into_iter().any(is_neutral));
    }
}
