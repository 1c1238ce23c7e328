//! The time and memory that the process uses, and may use.

use std::fs::read_to_string;
use std::num::NonZero;

use rustix::param::page_size;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::control_group::MemoryLimit;

/// Processor times in microseconds, then the counts of `getrusage` in its order.
pub fn resources(of_thread: bool) -> [i64; 16] {
    let who = if of_thread { libc::RUSAGE_THREAD } else { libc::RUSAGE_SELF };
    // SAFETY: all zeros are a valid `rusage`, which the call fills in.
    let it = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(who, &mut usage);
        usage
    };
    let micros = |time: libc::timeval| time.tv_sec * 1_000_000 + time.tv_usec;
    #[rustfmt::skip]
    let all = [
        micros(it.ru_utime), micros(it.ru_stime), it.ru_maxrss, it.ru_ixrss, it.ru_idrss,
        it.ru_isrss, it.ru_minflt, it.ru_majflt, it.ru_nswap, it.ru_inblock, it.ru_oublock,
        it.ru_msgsnd, it.ru_msgrcv, it.ru_nsignals, it.ru_nvcsw, it.ru_nivcsw,
    ];
    all
}

/// In bytes. The peak stands in when no descriptor is left to read the present figure with.
pub fn resident_memory() -> u64 {
    let pages = || read_to_string("/proc/self/statm").ok()?.split(' ').nth(1)?.parse::<u64>().ok();
    pages().map_or_else(|| resources(false)[2] as u64 * 1024, |it| it * page_size() as u64)
}

/// What a control group allows, if it sets a limit.
pub fn memory_limit() -> Option<u64> {
    MemoryLimit::find().map(|limit| limit.bytes)
}

/// The machine's memory or, if that is less, the part of the limit for each of `processes`.
pub fn usable_memory(processes: NonZero<u64>) -> u64 {
    let system = rustix::system::sysinfo();
    let machine = system.totalram * u64::from(system.mem_unit);
    memory_limit().map_or(machine, |limit| (limit / processes).min(machine))
}

/// How much more the process could have now.
pub fn available_memory() -> u64 {
    let in_machine = || {
        let table = read_to_string("/proc/meminfo").ok()?;
        let line = table.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
        Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
    };
    let in_group = MemoryLimit::find().and_then(|limit| limit.remainder());
    in_machine().into_iter().chain(in_group).min().unwrap_or(0)
}

/// The processors that this thread may run on.
pub fn processors() -> u32 {
    rustix::thread::sched_getaffinity(None).map_or(1, |set| set.count())
}

/// Those of [`processors`] that the control group's quota can keep busy, and at least one.
pub fn parallelism() -> u32 {
    processors().min(super::control_group::processor_quota().unwrap_or(u32::MAX)).max(1)
}

pub fn current_processor() -> usize {
    rustix::thread::sched_getcpu()
}

/// Moves this thread off a busy processor. Linux often starts a thread beside its maker, and takes
/// milliseconds to part them.
pub fn leave_processor(busy: usize) {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
    if busy < CpuSet::MAX_CPU
        && sched_getcpu() == busy
        && let Ok(allowed) = sched_getaffinity(None)
    {
        let mut others = allowed;
        others.unset(busy);
        _ = sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
    }
}

/// Raises the soft limit on open descriptors, often 1,024, to the hard one.
pub fn allow_all_descriptors() {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    if current != maximum {
        _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    }
}

/// The bytes that the main thread's stack may grow to.
pub fn stack_limit() -> u64 {
    getrlimit(Resource::Stack).current.unwrap_or(u64::MAX)
}
