//! A file that is mapped for a moment, and then let go.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::ptr::{NonNull, null_mut};

use rustix::mm::{MapFlags, ProtFlags, mmap, mmap_anonymous};

/// Its addresses stay mapped until the process ends.
pub struct MappedFile(NonNull<[u8]>);

impl MappedFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let length = usize::try_from(file.metadata()?.len()).map_err(io::Error::other)?;
        let flags = MapFlags::PRIVATE | MapFlags::POPULATE;
        // SAFETY: the mapping is new. It cannot be empty.
        let start = unsafe { mmap(null_mut(), length.max(1), ProtFlags::READ, flags, file, 0) }?;
        let start = NonNull::new(start.cast()).expect("nothing is mapped at zero");
        Ok(Self(NonNull::slice_from_raw_parts(start, length)))
    }

    /// # Safety
    /// The slice is not used after [`Self::detach`]. Until then it changes if the file does.
    pub unsafe fn bytes(&self) -> &'static [u8] {
        // SAFETY: the caller's promise.
        unsafe { self.0.as_ref() }
    }

    /// From now on the file may change. `kept` stays readable at its addresses, and the rest is zero.
    pub fn detach(self, kept: &[Range<usize>]) -> io::Result<()> {
        // SAFETY: the slice ends here.
        let copies: Vec<_> =
            kept.iter().map(|it| unsafe { self.bytes() }[it.clone()].to_vec()).collect();
        let (access, flags) =
            (ProtFlags::READ | ProtFlags::WRITE, MapFlags::PRIVATE | MapFlags::FIXED);
        // SAFETY: this replaces our own mapping, which nobody reads meanwhile.
        let bytes = unsafe {
            mmap_anonymous(self.0.as_ptr().cast(), self.0.len().max(1), access, flags)?;
            &mut *self.0.as_ptr()
        };
        kept.iter()
            .zip(copies)
            .for_each(|(range, copy)| bytes[range.clone()].copy_from_slice(&copy));
        Ok(())
    }
}
