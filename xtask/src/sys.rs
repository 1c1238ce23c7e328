//! The system calls that the standard library lacks.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};

/// Makes the kernel kill the program when this thread ends, since Ctrl-C misses its own group.
pub fn tie_to_this_thread(command: &mut Command) {
    // SAFETY: between fork and exec, this makes one system call and allocates nothing.
    unsafe {
        command.pre_exec(|| checked(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL)).map(drop));
    }
}

/// Kills the process group that `leader` was started in.
pub fn kill_group(leader: &Child) {
    // SAFETY: takes no pointer.
    unsafe { libc::kill(-(leader.id() as libc::pid_t), libc::SIGKILL) };
}

/// Waits up to `limit` for `child` to end, and leaves it to be reaped. Tells whether it ended.
pub fn ends_within(child: &Child, limit: std::time::Duration) -> io::Result<bool> {
    // SAFETY: takes no pointer.
    let fd = checked(unsafe { libc::syscall(libc::SYS_pidfd_open, child.id(), 0) } as i32)?;
    let mut exit = libc::pollfd { fd, events: libc::POLLIN, revents: 0 };
    // SAFETY: `exit` is one valid entry.
    let ready = checked(unsafe { libc::poll(&mut exit, 1, limit.as_millis() as i32) });
    // SAFETY: the descriptor was opened above and has no other owner.
    unsafe { libc::close(fd) };
    Ok(ready? == 1)
}

/// Waits for `child`, and returns its status and its peak resident memory in kilobytes.
pub fn reap(child: Child) -> io::Result<(ExitStatus, u64)> {
    let mut status = 0;
    // SAFETY: `rusage` holds only integers.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    checked(unsafe { libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) })?;
    Ok((ExitStatus::from_raw(status), usage.ru_maxrss as u64))
}

fn checked(result: i32) -> io::Result<i32> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
