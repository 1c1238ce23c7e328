//! Turning bytecode into V8's objects on another thread, ahead of the code's compilation.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::{self, null_mut};

use v8::script_compiler::{CachedData, Source};

/// In bytecode, the byte and the bit of `SourceHash` that say that it is a function's body.
const IS_FUNCTION: (usize, u8) = (11, 1 << 5);
/// `ScriptCompiler::InMemoryCacheResult::kHit`
const FOUND_IN_MEMORY: i32 = 1;

// The crate wraps none of these. V8's libc++ passes a `unique_ptr` as a plain pointer.
unsafe extern "C" {
    #[link_name = "_ZN2v814ScriptCompiler35StartConsumingCodeCacheOnBackgroundEPNS_7IsolateENSt4__Cr10unique_ptrINS0_10CachedDataENS3_14default_deleteIS5_EEEE"]
    fn new_task(isolate: v8::UnsafeRawIsolatePtr, data: *mut c_void) -> *mut c_void;
    #[link_name = "_ZN2v814ScriptCompiler20ConsumeCodeCacheTask3RunEv"]
    fn run_task(task: *mut c_void);
    #[link_name = "_ZN2v814ScriptCompiler20ConsumeCodeCacheTaskD1Ev"]
    fn destroy_task(task: *mut c_void);
    #[link_name = "_ZdlPv"]
    fn delete(memory: *mut c_void);
}

/// `ScriptCompiler::Source`, whose fields the crate hides.
#[repr(C)]
struct SourceFields {
    before: [usize; 7],
    consume_cache_task: *mut c_void,
    compile_hints: [usize; 2],
    in_memory_cache_result: i32,
    times: [i64; 2],
}

const _: () = assert!(size_of::<SourceFields>() == size_of::<Source>());

pub struct Deserializer(v8::UnsafeRawIsolatePtr);

// SAFETY: the pointer goes only to the call that V8 has for other threads.
unsafe impl Send for Deserializer {}

impl Deserializer {
    /// # Safety
    /// The isolate must outlive this, and all that it makes.
    pub unsafe fn new(isolate: &v8::Isolate) -> Self {
        // SAFETY: the caller keeps it alive.
        Self(unsafe { isolate.as_raw_isolate_ptr() })
    }

    /// Takes the bytecode of a module or of a function's body. It may wait for the isolate's thread
    /// to collect garbage, so that one must not wait for it without a limit.
    pub fn run(&self, mut bytecode: Vec<u8>) -> Option<Deserialized> {
        i32::try_from(bytecode.len()).ok()?;
        // V8 takes a task only with a script or a module, so a body has to pass for a script.
        *bytecode.get_mut(IS_FUNCTION.0)? &= !IS_FUNCTION.1;
        // SAFETY: V8 takes the wrapper over, and the bytes are kept for as long as the task is.
        let task = unsafe { new_task(self.0, CachedData::new(&bytecode).into_raw().cast()) };
        (!task.is_null()).then(|| {
            // SAFETY: the task is new, and may run on any thread.
            unsafe { run_task(task) };
            Deserialized { task: Cell::new(task), bytecode }
        })
    }
}

/// Serves one compilation.
pub struct Deserialized {
    task: Cell<*mut c_void>,
    pub(super) bytecode: Vec<u8>,
}

// SAFETY: V8 means a task to pass between threads.
unsafe impl Send for Deserialized {}

impl Deserialized {
    /// `source` must have been given this bytecode.
    pub(super) fn hand_over(&self, source: &mut Source) {
        let fields = ptr::from_mut(source).cast::<SourceFields>();
        // SAFETY: the layouts are the same. The source has no task yet, and deletes this one.
        unsafe { (*fields).consume_cache_task = self.task.replace(null_mut()) };
    }
}

impl Drop for Deserialized {
    fn drop(&mut self) {
        let task = self.task.get();
        if !task.is_null() {
            // SAFETY: V8 made it with `new`, and nothing else has it.
            unsafe {
                destroy_task(task);
                delete(task);
            }
        }
    }
}

/// Whether V8 had compiled the same text before, and so has ignored the bytecode.
pub(super) fn was_in_memory(source: &Source) -> bool {
    // SAFETY: the layouts are the same.
    let fields = unsafe { &*ptr::from_ref(source).cast::<SourceFields>() };
    fields.in_memory_cache_result == FOUND_IN_MEMORY
}
