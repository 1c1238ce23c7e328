//! `native:v8`: V8's flags, heap figures and serialisation format.

mod cpp_heap;
mod gc_profile;
mod heap_limit;
mod interrupts;
mod serdes;
mod shadow_realm;

use std::ffi::CString;
use std::io::IoSlice;

use engine::{Bytes, NoGc, Result, Scope, Value, binding, object};
use runtime::SystemError;

#[binding]
fn set_flags(flags: &str) {
    engine::change_flags(flags);
}

#[binding]
fn cached_data_version_tag() -> u32 {
    v8::script_compiler::cached_data_version_tag()
}

#[binding]
fn is_one_byte(text: v8::Local<v8::String>) -> bool {
    text.is_onebyte()
}

/// In the order of `v8.getHeapStatistics()`. JavaScript makes the object more quickly.
#[binding]
fn read_heap_statistics<'s>(scope: &mut Scope<'s, '_>, into: Value<'s>) -> Result {
    let heap = scope.get_heap_statistics();
    let figures = [
        heap.total_heap_size(),
        heap.total_heap_size_executable(),
        heap.total_physical_size(),
        heap.total_available_size(),
        heap.used_heap_size(),
        heap.heap_size_limit(),
        heap.malloced_memory(),
        heap.peak_malloced_memory(),
        heap.does_zap_garbage().into(),
        heap.number_of_native_contexts(),
        heap.number_of_detached_contexts(),
        heap.total_global_handles_size(),
        heap.used_global_handles_size(),
        heap.external_memory(),
        heap.total_allocated_bytes() as usize,
    ];
    for (slot, figure) in NoGc::new(scope).elements_mut::<u64>(into)?.iter_mut().zip(figures) {
        *slot = (figure as f64).to_bits();
    }
    Ok(())
}

#[binding]
fn heap_space_statistics<'s>(scope: &mut Scope<'s, '_>) -> Vec<Result<Value<'s>>> {
    let count = scope.number_of_heap_spaces();
    let describe = |index| {
        let space = scope.get_heap_space_statistics(index)?;
        Some(object!(scope, {
            "space_name": CString::from(space.space_name()),
            "space_size": space.space_size(),
            "space_used_size": space.space_used_size(),
            "space_available_size": space.space_available_size(),
            "physical_space_size": space.physical_space_size(),
        }))
    };
    (0..count).filter_map(describe).collect()
}

#[binding]
fn heap_code_statistics<'s>(scope: &mut Scope<'s, '_>) -> Option<Result<Value<'s>>> {
    let code = scope.get_heap_code_and_metadata_statistics()?;
    Some(object!(scope, {
        "code_and_metadata_size": code.code_and_metadata_size(),
        "bytecode_and_metadata_size": code.bytecode_and_metadata_size(),
        "external_script_source_size": code.external_script_source_size(),
        "cpu_profiler_metadata_size": code.cpu_profiler_metadata_size(),
    }))
}

/// The heap as JSON, in the format of Chrome's DevTools.
#[binding]
fn heap_snapshot(scope: &mut Scope) -> Bytes {
    let mut json = Vec::new();
    scope.take_heap_snapshot(|chunk| {
        json.extend_from_slice(chunk);
        true
    });
    Bytes(json)
}

/// Writes the snapshot as it is made, so that it is never in memory as a whole.
#[binding]
fn write_heap_snapshot(scope: &mut Scope, fd: i32) -> Result<(), SystemError> {
    let mut outcome = Ok(());
    scope.take_heap_snapshot(|mut chunk| {
        while outcome.is_ok() && !chunk.is_empty() {
            match evloop::sys::fs::write(fd, &mut [IoSlice::new(chunk)], None) {
                Ok(written) => chunk = &chunk[written..],
                Err(failure) => outcome = Err(SystemError::new(failure.errno, failure.call)),
            }
        }
        outcome.is_ok()
    });
    outcome
}
