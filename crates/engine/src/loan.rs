//! The slices that bindings take as arguments.

use std::mem::MaybeUninit;
use std::ptr::NonNull;

use crate::memory::{Element, LARGEST_ON_HEAP, Memory, elements_of};
use crate::{Result, Value};

/// Lends a buffer's bytes at an address that no collection changes, since a binding may allocate.
/// An array on the heap is copied here, and copied back when a loan for writing is dropped. That
/// takes nanoseconds, where moving it off the heap takes hundreds.
pub struct Loan<'s> {
    buffer: Value<'s>,
    copy: MaybeUninit<[u64; LARGEST_ON_HEAP / size_of::<u64>()]>,
    size_to_return: usize,
}

impl<'s> Loan<'s> {
    #[inline(always)]
    pub fn new(buffer: Value<'s>) -> Self {
        Self { buffer, copy: MaybeUninit::uninit(), size_to_return: 0 }
    }

    #[inline(always)]
    pub fn is_absent(&self) -> bool {
        self.buffer.is_null_or_undefined()
    }

    /// # Safety
    /// No JavaScript runs while the slice is in use.
    #[inline]
    pub unsafe fn read<T: Element>(&mut self) -> Result<&[T]> {
        // SAFETY: the handle keeps the memory alive, and only JavaScript could take it away.
        Ok(unsafe { elements_of(self.steady(false)?)?.as_ref() })
    }

    /// # Safety
    /// As for `read`.
    #[inline]
    pub unsafe fn write<T: Element>(&mut self) -> Result<&mut [T]> {
        // SAFETY: as for `read`.
        Ok(unsafe { elements_of(self.steady(true)?)?.as_mut() })
    }

    #[inline(always)]
    fn steady(&mut self, is_returned: bool) -> Result<NonNull<[u8]>> {
        let Memory { bytes, is_on_heap } = Memory::of(self.buffer)?;
        if !is_on_heap {
            return Ok(bytes);
        }
        assert!(bytes.len() <= LARGEST_ON_HEAP);
        let copy = NonNull::from(&mut self.copy).cast::<u8>();
        // SAFETY: it fits, and nothing has allocated since it was found.
        unsafe { copy.copy_from_nonoverlapping(bytes.cast(), bytes.len()) };
        if is_returned {
            self.size_to_return = bytes.len();
        }
        Ok(NonNull::slice_from_raw_parts(copy, bytes.len()))
    }
}

impl Drop for Loan<'_> {
    #[inline]
    fn drop(&mut self) {
        // The array may have moved meanwhile, or left the heap.
        if self.size_to_return > 0
            && let Ok(Memory { bytes, .. }) = Memory::of(self.buffer)
        {
            let (copy, size) = (self.copy.as_ptr().cast(), self.size_to_return.min(bytes.len()));
            // SAFETY: both have that many bytes.
            unsafe { bytes.cast::<u8>().as_ptr().copy_from_nonoverlapping(copy, size) };
        }
    }
}
