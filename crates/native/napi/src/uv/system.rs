//! Facts of the process and the machine.

use std::env;
use std::ffi::{CString, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use evloop::Errno;
use evloop::sys::{machine, usage};

use crate::abi::{Array, Out};

#[unsafe(no_mangle)]
extern "C" fn uv_os_getpid() -> u32 {
    std::process::id()
}

#[unsafe(no_mangle)]
extern "C" fn uv_os_getppid() -> u32 {
    std::os::unix::process::parent_id()
}

/// `length` comes as the room's. It leaves as the path's, or as the room that is needed.
fn give_path(path: &Path, room: Array<u8>, length: Option<&mut usize>) -> i32 {
    let path = path.as_os_str().as_bytes();
    let Some(length) = length.filter(|it| **it > 0) else { return Errno::EINVAL.code() };
    let Some(room) = room.room(*length) else { return Errno::EINVAL.code() };
    if room.len() <= path.len() {
        *length = path.len() + 1;
        return Errno::ENOBUFS.code();
    }
    room[..path.len()].copy_from_slice(path);
    room[path.len()] = 0;
    *length = path.len();
    0
}

#[unsafe(no_mangle)]
extern "C" fn uv_cwd(room: Array<u8>, length: Option<&mut usize>) -> i32 {
    env::current_dir().map_or_else(|it| Errno::from(it).code(), |it| give_path(&it, room, length))
}

#[unsafe(no_mangle)]
extern "C" fn uv_os_tmpdir(room: Array<u8>, length: Option<&mut usize>) -> i32 {
    let chosen = ["TMPDIR", "TMP", "TEMP", "TEMPDIR"].into_iter().find_map(env::var_os);
    let folder = chosen.map_or("/tmp".into(), PathBuf::from);
    // Without a slash at the end.
    give_path(folder.components().as_path(), room, length)
}

/// `uv_rusage_t` is laid out as the system's.
#[unsafe(no_mangle)]
unsafe extern "C" fn uv_getrusage(result: *mut libc::rusage) -> i32 {
    // SAFETY: it is the addon's room for the result.
    if unsafe { libc::getrusage(libc::RUSAGE_SELF, result) } == 0 {
        0
    } else {
        Errno::last().code()
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_resident_set_memory(result: Out<u64>) -> i32 {
    result.offer(usage::resident_memory());
    0
}

#[unsafe(no_mangle)]
extern "C" fn uv_get_free_memory() -> u64 {
    machine::free_memory() as u64
}

#[unsafe(no_mangle)]
extern "C" fn uv_get_total_memory() -> u64 {
    machine::total_memory() as u64
}

#[unsafe(no_mangle)]
extern "C" fn uv_available_parallelism() -> u32 {
    usage::processors()
}

/// `uv_cpu_info_t`.
#[repr(C)]
struct Cpu {
    model: *mut c_char,
    megahertz: i32,
    times: [u64; 5],
}

#[unsafe(no_mangle)]
extern "C" fn uv_cpu_info(list: Out<*mut Cpu>, count: Out<i32>) -> i32 {
    let convert = |cpu: machine::Cpu| Cpu {
        model: CString::new(cpu.model).unwrap_or_default().into_raw(),
        megahertz: cpu.megahertz as i32,
        times: cpu.times.map(|it| it as u64),
    };
    let cpus: Box<[Cpu]> = machine::cpus().into_iter().map(convert).collect();
    count.offer(cpus.len() as i32);
    list.offer(Box::into_raw(cpus).cast());
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn uv_free_cpu_info(list: *mut Cpu, count: i32) {
    if list.is_null() {
        return;
    }
    // SAFETY: both are what `uv_cpu_info` gave.
    unsafe {
        for cpu in Box::from_raw(std::ptr::slice_from_raw_parts_mut(list, count as usize)) {
            drop(CString::from_raw(cpu.model));
        }
    }
}
