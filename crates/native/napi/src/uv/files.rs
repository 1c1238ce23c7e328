//! `uv_fs_t`: opening, reading, writing and removing files.

use std::cell::Cell;
use std::ffi::c_char;
use std::ptr;

use evloop::Errno;

use super::loops::Owner;
use super::requests::Request;
use crate::abi::{Array, Data};

type Callback = Option<extern "C" fn(&'static FileRequest)>;

/// The start of `uv_fs_t`.
#[repr(C)]
struct FileRequest {
    request: Request,
    operation: Cell<Operation>,
    owner: Cell<Owner>,
    callback: Cell<Callback>,
    result: Cell<isize>,
    pointer: Cell<Data>,
    /// A copy from `strdup`, or null.
    path: Cell<*mut c_char>,
}

/// `uv_fs_type`.
#[derive(Clone, Copy)]
#[repr(C)]
enum Operation {
    Open = 1,
    Close,
    Read,
    Write,
    Unlink = 17,
    MakeTemporary = 35,
}

/// `uv_buf_t`, which is also an `iovec`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Part(Data, usize);

impl FileRequest {
    /// `call` gets the copy of `path`, and returns as a system call does. Without a callback, it
    /// runs at once.
    fn run(
        &'static self,
        (owner, callback): (Owner, Callback),
        operation: Operation,
        path: *const c_char,
        call: impl Fn(*mut c_char) -> isize + Send + 'static,
    ) -> i32 {
        const UV_FS: u32 = 6;
        self.request.init(UV_FS);
        self.operation.set(operation);
        self.owner.set(owner);
        self.callback.set(callback);
        self.pointer.set(Data::NULL);
        // SAFETY: a path ends with a zero.
        self.path.set(if path.is_null() { ptr::null_mut() } else { unsafe { libc::strdup(path) } });
        self.result.set(Errno::ECANCELED.code() as isize);

        let (path, result) = (Data(self.path.get().cast()), Data(self.result.as_ptr().cast()));
        let work = move || {
            let (path, result) = (path, result);
            let outcome = loop {
                match (call(path.0.cast()), Errno::last()) {
                    (-1, Errno::EINTR) if !matches!(operation, Operation::Close) => {}
                    (-1, errno) => break errno.code() as isize,
                    (outcome, _) => break outcome,
                }
            };
            // SAFETY: nobody else uses the request until its callback.
            unsafe { result.0.cast::<isize>().write(outcome) };
        };
        let Some(callback) = callback else {
            work();
            return self.result.get() as i32;
        };
        self.request.queue(owner, work, move |_| callback(self));
        0
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_fs_req_cleanup(request: Option<&FileRequest>) {
    if let Some(request) = request {
        // SAFETY: it is null or from `strdup`.
        unsafe { libc::free(request.path.replace(ptr::null_mut()).cast()) };
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_buf_init(start: Data, length: u32) -> Part {
    Part(start, length as usize)
}

#[unsafe(no_mangle)]
extern "C" fn uv_fs_open(
    owner: Owner,
    request: &'static FileRequest,
    path: *const c_char,
    flags: i32,
    mode: u32,
    callback: Callback,
) -> i32 {
    // SAFETY: the path ends with a zero.
    let call = move |path| unsafe { libc::open(path, flags | libc::O_CLOEXEC, mode) } as isize;
    request.run((owner, callback), Operation::Open, path, move |path| call(path.cast_const()))
}

#[unsafe(no_mangle)]
extern "C" fn uv_fs_mkstemp(
    owner: Owner,
    request: &'static FileRequest,
    pattern: *const c_char,
    callback: Callback,
) -> i32 {
    // SAFETY: the copy ends with a zero, and may be written to.
    let call = |path| unsafe { libc::mkostemp(path, libc::O_CLOEXEC) } as isize;
    request.run((owner, callback), Operation::MakeTemporary, pattern, call)
}

#[unsafe(no_mangle)]
extern "C" fn uv_fs_unlink(
    owner: Owner,
    request: &'static FileRequest,
    path: *const c_char,
    callback: Callback,
) -> i32 {
    // SAFETY: the path ends with a zero.
    let call = |path: *mut c_char| unsafe { libc::unlink(path) } as isize;
    request.run((owner, callback), Operation::Unlink, path, call)
}

#[unsafe(no_mangle)]
extern "C" fn uv_fs_close(
    owner: Owner,
    request: &'static FileRequest,
    fd: i32,
    callback: Callback,
) -> i32 {
    // SAFETY: the descriptor is the addon's.
    let call = move |_| unsafe { libc::close(fd) } as isize;
    request.run((owner, callback), Operation::Close, ptr::null(), call)
}

macro_rules! transfers {
    ($($name:ident $operation:ident $at_cursor:ident $at_offset:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(
            owner: Owner,
            request: &'static FileRequest,
            fd: i32,
            parts: Array<Part>,
            count: u32,
            offset: i64,
            callback: Callback,
        ) -> i32 {
            // The list need not outlast this call, though the bytes must.
            let parts = parts.read(count as usize).unwrap_or_default().to_vec();
            request.run((owner, callback), Operation::$operation, ptr::null(), move |_| {
                let (start, count) = (parts.as_ptr().cast(), parts.len() as i32);
                // SAFETY: the addon vouches for each part.
                unsafe {
                    if offset < 0 {
                        libc::$at_cursor(fd, start, count)
                    } else {
                        libc::$at_offset(fd, start, count, offset)
                    }
                }
            })
        }
    )*};
}

transfers! {
    uv_fs_read Read readv preadv
    uv_fs_write Write writev pwritev
}
