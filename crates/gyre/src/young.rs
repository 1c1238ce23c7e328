//! The build script has the linker send `v8::internal::SemiSpaceNewSpace::Grow` here.

use std::ffi::c_void;

unsafe extern "C" {
    #[link_name = "__real__ZN2v88internal17SemiSpaceNewSpace4GrowEm"]
    fn grow(this: *mut c_void, capacity: usize);
}

/// V8 reads the capacity back, so it may stay as it is.
// SAFETY: the name is the linker's own for the replacement, and the signature is the original's.
#[unsafe(export_name = "__wrap__ZN2v88internal17SemiSpaceNewSpace4GrowEm")]
unsafe extern "C" fn grow_if_it_pays(this: *mut c_void, capacity: usize) {
    if engine::semi_space_may_grow(capacity) {
        // SAFETY: the arguments are V8's own.
        unsafe { grow(this, capacity) };
    }
}
