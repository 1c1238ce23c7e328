//! `native:wasi`: the system calls of WASI preview 1.
//!
//! The kernel resolves every path beneath the folder that it is relative to, so neither `..` nor a
//! symbolic link leads out of a preopened folder, whatever another process does meanwhile.
//!
//! That is `RESOLVE_BENEATH`. Where a sandbox refuses it, a path is opened a name at a time.

mod beneath;
mod descriptors;
mod errno;
mod files;
mod guest;
mod paths;
mod poll;
mod process;
mod rights;
mod streams;

use std::cell::RefCell;
use std::ffi::CString;

use engine::{Native, Result, binding};
use runtime::permission::{self, Access};

use descriptors::Descriptors;
use errno::Outcome;
use guest::{Guest, Memory, State};

type Instance = Native<RefCell<State>>;

struct Call {
    name: &'static str,
    parameter_sizes: &'static [usize],
    run: fn(&mut Guest, &mut dyn FnMut() -> u64) -> Outcome,
}

macro_rules! calls {
    ($($module:ident::$name:ident($($type:ty),*);)*) => {
        &[$(Call {
            name: stringify!($name),
            parameter_sizes: &[$(size_of::<$type>()),*],
            run: |guest, _next| $module::$name(guest, $(_next() as $type),*),
        }),*]
    };
}

/// `proc_exit` is JavaScript's.
const CALLS: &[Call] = calls! {
    process::args_get(u32, u32);
    process::args_sizes_get(u32, u32);
    process::clock_res_get(u32, u32);
    process::clock_time_get(u32, u64, u32);
    process::environ_get(u32, u32);
    process::environ_sizes_get(u32, u32);
    files::fd_advise(u32, u64, u64, u32);
    files::fd_allocate(u32, u64, u64);
    descriptors::fd_close(u32);
    files::fd_datasync(u32);
    descriptors::fd_fdstat_get(u32, u32);
    descriptors::fd_fdstat_set_flags(u32, u32);
    descriptors::fd_fdstat_set_rights(u32, u64, u64);
    files::fd_filestat_get(u32, u32);
    files::fd_filestat_set_size(u32, u64);
    files::fd_filestat_set_times(u32, u64, u64, u32);
    streams::fd_pread(u32, u32, u32, u64, u32);
    descriptors::fd_prestat_get(u32, u32);
    descriptors::fd_prestat_dir_name(u32, u32, u32);
    streams::fd_pwrite(u32, u32, u32, u64, u32);
    streams::fd_read(u32, u32, u32, u32);
    files::fd_readdir(u32, u32, u32, u64, u32);
    descriptors::fd_renumber(u32, u32);
    files::fd_seek(u32, u64, u32, u32);
    files::fd_sync(u32);
    files::fd_tell(u32, u32);
    streams::fd_write(u32, u32, u32, u32);
    paths::path_create_directory(u32, u32, u32);
    paths::path_filestat_get(u32, u32, u32, u32, u32);
    paths::path_filestat_set_times(u32, u32, u32, u32, u64, u64, u32);
    paths::path_link(u32, u32, u32, u32, u32, u32, u32);
    paths::path_open(u32, u32, u32, u32, u32, u64, u64, u32, u32);
    paths::path_readlink(u32, u32, u32, u32, u32, u32);
    paths::path_remove_directory(u32, u32, u32);
    paths::path_rename(u32, u32, u32, u32, u32, u32);
    paths::path_symlink(u32, u32, u32, u32, u32);
    paths::path_unlink_file(u32, u32, u32);
    poll::poll_oneoff(u32, u32, u32, u32);
    process::proc_raise(u32);
    process::random_get(u32, u32);
    process::sched_yield();
    streams::sock_accept(u32, u32, u32);
    streams::sock_recv(u32, u32, u32, u32, u32, u32);
    streams::sock_send(u32, u32, u32, u32, u32);
    streams::sock_shutdown(u32, u32);
};

/// The name of each call, and the sizes of its parameters in bytes.
#[binding]
fn signatures() -> Vec<(&'static str, Vec<usize>)> {
    CALLS.iter().map(|call| (call.name, call.parameter_sizes.to_vec())).collect()
}

/// The state of one instance, or else the negative errno of the host with WASI's number for it.
#[binding]
fn create(
    arguments: Vec<CString>,
    environment: Vec<CString>,
    standard_streams: Vec<i32>,
    guest_paths: Vec<String>,
    host_paths: Vec<CString>,
) -> Result<(Option<Instance>, i32, u16)> {
    permission::check(Access::Wasi, "")?;
    Ok(match Descriptors::new(&standard_streams, guest_paths.into_iter().zip(host_paths)) {
        Ok(descriptors) => {
            (Some(Native::new(RefCell::new(State { arguments, environment, descriptors }))), 0, 0)
        }
        Err(error) => (None, -error.raw_os_error(), errno::Errno::from(error).0),
    })
}

/// Returns WASI's errno.
#[binding]
fn call(state: Instance, index: u32, memory: &mut [u8], arguments: &[u64]) -> u32 {
    let Some(call) = CALLS.get(index as usize) else { return errno::Errno::INVALID.0.into() };
    let mut guest = Guest { state: &mut state.borrow_mut(), memory: Memory(memory) };
    let mut arguments = arguments.iter().copied();
    let outcome = (call.run)(&mut guest, &mut || arguments.next().unwrap_or_default());
    outcome.err().map_or(0, |errno| errno.0.into())
}
