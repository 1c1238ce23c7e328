//! Threads, locks and clocks. On Linux, `uv.h` defines these types as POSIX's.

use std::ptr::{null, null_mut};
use std::time::Duration;

use evloop::Errno;
use libc::{
    c_void, pthread_cond_t, pthread_key_t, pthread_mutex_t, pthread_rwlock_t, pthread_t, sem_t,
};

use crate::abi::Data;

/// POSIX returns an error number, and libuv its negative. Where libuv returns nothing, the addon
/// ignores the result.
macro_rules! posix {
    ($($name:ident($($argument:ident: $type:ty),*) = $call:ident($($value:expr),*);)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $type),*) -> i32 {
            // SAFETY: libuv's contract for the function is POSIX's.
            -unsafe { libc::$call($($value),*) }
        }
    )*};
}

posix! {
    uv_mutex_init(it: *mut pthread_mutex_t) = pthread_mutex_init(it, null());
    uv_mutex_destroy(it: *mut pthread_mutex_t) = pthread_mutex_destroy(it);
    uv_mutex_lock(it: *mut pthread_mutex_t) = pthread_mutex_lock(it);
    uv_mutex_trylock(it: *mut pthread_mutex_t) = pthread_mutex_trylock(it);
    uv_mutex_unlock(it: *mut pthread_mutex_t) = pthread_mutex_unlock(it);
    uv_rwlock_init(it: *mut pthread_rwlock_t) = pthread_rwlock_init(it, null());
    uv_rwlock_destroy(it: *mut pthread_rwlock_t) = pthread_rwlock_destroy(it);
    uv_rwlock_rdlock(it: *mut pthread_rwlock_t) = pthread_rwlock_rdlock(it);
    uv_rwlock_tryrdlock(it: *mut pthread_rwlock_t) = pthread_rwlock_tryrdlock(it);
    uv_rwlock_rdunlock(it: *mut pthread_rwlock_t) = pthread_rwlock_unlock(it);
    uv_rwlock_wrlock(it: *mut pthread_rwlock_t) = pthread_rwlock_wrlock(it);
    uv_rwlock_trywrlock(it: *mut pthread_rwlock_t) = pthread_rwlock_trywrlock(it);
    uv_rwlock_wrunlock(it: *mut pthread_rwlock_t) = pthread_rwlock_unlock(it);
    uv_cond_destroy(it: *mut pthread_cond_t) = pthread_cond_destroy(it);
    uv_cond_signal(it: *mut pthread_cond_t) = pthread_cond_signal(it);
    uv_cond_broadcast(it: *mut pthread_cond_t) = pthread_cond_broadcast(it);
    uv_cond_wait(it: *mut pthread_cond_t, lock: *mut pthread_mutex_t) = pthread_cond_wait(it, lock);
    uv_key_create(it: *mut pthread_key_t) = pthread_key_create(it, None);
    uv_key_delete(it: &pthread_key_t) = pthread_key_delete(*it);
    uv_key_set(it: &pthread_key_t, value: Data) = pthread_setspecific(*it, value.0);
    uv_once(it: *mut libc::pthread_once_t, run: extern "C" fn()) = pthread_once(it, run);
    uv_thread_join(thread: &pthread_t) = pthread_join(*thread, null_mut());
}

/// These set `errno` instead, and a signal can interrupt them.
macro_rules! semaphores {
    ($($name:ident($($argument:ident: $type:ty),*) = $call:ident($($value:expr),*);)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $type),*) -> i32 {
            // SAFETY: libuv's contract for the function is POSIX's.
            while unsafe { libc::$call($($value),*) } != 0 {
                if Errno::last() != Errno::EINTR {
                    return Errno::last().code();
                }
            }
            0
        }
    )*};
}

semaphores! {
    uv_sem_init(it: *mut sem_t, value: u32) = sem_init(it, 0, value);
    uv_sem_destroy(it: *mut sem_t) = sem_destroy(it);
    uv_sem_post(it: *mut sem_t) = sem_post(it);
    uv_sem_wait(it: *mut sem_t) = sem_wait(it);
    uv_sem_trywait(it: *mut sem_t) = sem_trywait(it);
}

#[unsafe(no_mangle)]
extern "C" fn uv_key_get(key: &pthread_key_t) -> Data {
    // SAFETY: the key is one that the addon has created.
    Data(unsafe { libc::pthread_getspecific(*key) })
}

#[unsafe(no_mangle)]
extern "C" fn uv_mutex_init_recursive(lock: *mut pthread_mutex_t) -> i32 {
    // SAFETY: zeros are the default attributes, and `lock` is the addon's room.
    unsafe {
        let mut attributes = std::mem::zeroed();
        libc::pthread_mutexattr_settype(&mut attributes, libc::PTHREAD_MUTEX_RECURSIVE);
        -libc::pthread_mutex_init(lock, &attributes)
    }
}

/// Its waits are timed by the clock that nobody sets.
#[unsafe(no_mangle)]
extern "C" fn uv_cond_init(condition: *mut pthread_cond_t) -> i32 {
    // SAFETY: zeros are the default attributes, and `condition` is the addon's room.
    unsafe {
        let mut attributes = std::mem::zeroed();
        libc::pthread_condattr_setclock(&mut attributes, libc::CLOCK_MONOTONIC);
        -libc::pthread_cond_init(condition, &attributes)
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_cond_timedwait(
    condition: *mut pthread_cond_t,
    lock: *mut pthread_mutex_t,
    nanoseconds: u64,
) -> i32 {
    let end = evloop::sys::monotonic_time() + Duration::from_nanos(nanoseconds);
    let end = libc::timespec { tv_sec: end.as_secs() as i64, tv_nsec: end.subsec_nanos().into() };
    // SAFETY: libuv's contract for the function is POSIX's.
    -unsafe { libc::pthread_cond_timedwait(condition, lock, &end) }
}

#[unsafe(no_mangle)]
extern "C" fn uv_thread_create(
    thread: *mut pthread_t,
    run: extern "C" fn(Data),
    data: Data,
) -> i32 {
    type Start = (extern "C" fn(Data), Data);
    extern "C" fn enter(start: *mut c_void) -> *mut c_void {
        // SAFETY: it was boxed below, for this thread alone.
        let (run, data) = *unsafe { Box::from_raw(start.cast::<Start>()) };
        run(data);
        null_mut()
    }
    let start = Box::into_raw(Box::<Start>::new((run, data)));
    // SAFETY: `thread` is the addon's room for the result. Without a thread, the box is still ours.
    unsafe {
        let error = libc::pthread_create(thread, null(), enter, start.cast());
        if error != 0 {
            drop(Box::from_raw(start));
        }
        -error
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_thread_self() -> pthread_t {
    // SAFETY: it has no precondition.
    unsafe { libc::pthread_self() }
}

#[unsafe(no_mangle)]
extern "C" fn uv_thread_equal(one: &pthread_t, other: &pthread_t) -> i32 {
    (one == other).into()
}

#[unsafe(no_mangle)]
extern "C" fn uv_sleep(milliseconds: u32) {
    std::thread::sleep(Duration::from_millis(milliseconds.into()));
}

#[unsafe(no_mangle)]
extern "C" fn uv_hrtime() -> u64 {
    evloop::sys::monotonic_time().as_nanos() as u64
}
