//! The threads that run blocking work for every loop of the process.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

const DEFAULT_SIZE: usize = 4;
const MAX_SIZE: usize = 1024;
/// As much as a main thread usually has: C libraries such as the resolver assume it.
const STACK_SIZE: usize = 8 << 20;

pub(crate) type Job = Box<dyn FnOnce() + Send>;

struct Pool {
    queue: VecDeque<Job>,
    /// Slow jobs that wait for one of their kind to end.
    held_back: VecDeque<Job>,
    /// Slow jobs that are queued or running.
    slow: usize,
    threads: usize,
    /// Threads that wait for a job and have not been called to one.
    sleeping: usize,
    /// Calls to sleeping threads that none has answered yet.
    calls: usize,
}

static POOL: Mutex<Pool> = Mutex::new(Pool {
    queue: VecDeque::new(),
    held_back: VecDeque::new(),
    slow: 0,
    threads: 0,
    sleeping: 0,
    calls: 0,
});
static CALLED: Condvar = Condvar::new();
static SIZE_SOURCE: OnceLock<fn() -> Option<usize>> = OnceLock::new();
static SIZE: OnceLock<usize> = OnceLock::new();

/// Sets where the pool's size comes from. `source` is asked once, by the thread that submits the
/// first job. The size is 4 without an answer, and is kept between 1 and 1024.
pub fn set_pool_size_source(source: fn() -> Option<usize>) {
    SIZE_SOURCE.get_or_init(|| source);
}

fn size() -> usize {
    *SIZE.get_or_init(|| {
        SIZE_SOURCE.get().and_then(|source| source()).unwrap_or(DEFAULT_SIZE).clamp(1, MAX_SIZE)
    })
}

fn lock() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn submit(job: Job) {
    let size = size();
    let mut pool = lock();
    pool.queue.push_back(job);
    if pool.sleeping > 0 {
        pool.sleeping -= 1;
        pool.calls += 1;
        drop(pool);
        CALLED.notify_one();
    } else if pool.threads < size {
        let builder = thread::Builder::new().name("gyre-pool".into()).stack_size(STACK_SIZE);
        if builder.spawn(serve).is_ok() {
            pool.threads += 1;
        } else if pool.threads == 0 {
            // The system allows no thread at all, and blocking is better than never finishing.
            let job = pool.queue.pop_back();
            drop(pool);
            job.into_iter().for_each(|job| job());
        }
    }
}

/// Like `submit`, but all such jobs together get at most half of the threads.
pub(crate) fn submit_slow(job: Job) {
    let limit = size().div_ceil(2);
    let mut pool = lock();
    if pool.slow == limit {
        return pool.held_back.push_back(job);
    }
    pool.slow += 1;
    drop(pool);
    submit(Box::new(|| run_slow(job)));
}

fn run_slow(job: Job) {
    job();
    let mut pool = lock();
    let Some(next) = pool.held_back.pop_front() else {
        pool.slow -= 1;
        return;
    };
    drop(pool);
    submit(Box::new(|| run_slow(next)));
}

fn serve() {
    let mut pool = lock();
    loop {
        if let Some(job) = pool.queue.pop_front() {
            drop(pool);
            job();
            pool = lock();
        } else {
            pool.sleeping += 1;
            pool = CALLED
                .wait_while(pool, |pool| pool.calls == 0)
                .unwrap_or_else(PoisonError::into_inner);
            pool.calls -= 1;
        }
    }
}
