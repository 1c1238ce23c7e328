//! Deserialising the modules that are likely to be loaded next, on another processor.
//!
//! Whatever the thread has not begun when its module is loaded, the loader does itself.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use bytecode_cache::shipped::{Contents, Row, Shipped};
use engine::modules::{Deserialized, Deserializer};
use engine::{Dialect, Scope};
use evloop::sys::{signal, usage};

/// How much bytecode the thread may be ahead by, which bounds what a wrong guess wastes.
const LEAD: u64 = 1 << 20;
/// Less is not worth a thread.
const LEAST_WORK: u64 = 64 << 10;
/// About what the loader needs to deserialise a byte, and so waits for one at most.
const NANOSECONDS_A_BYTE: u64 = 5;

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Row>,
    /// The name of the entry that the thread is at.
    current: Option<u64>,
    ready: HashMap<u64, Deserialized>,
    is_closed: bool,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self, contents: &Contents, deserializer: &Deserializer) {
        loop {
            let is_idle = |it: &mut Queue| it.waiting.is_empty() && !it.is_closed;
            let Ok(mut queue) = self.changed.wait_while(self.lock(), is_idle) else { return };
            let Some(row) = queue.waiting.pop_front() else { return };
            queue.current = Some(row.name);
            drop(queue);
            let result = deserialize(contents, row, deserializer);
            queue = self.lock();
            queue.current = None;
            queue.ready.extend(result.map(|it| (row.name, it)));
            drop(queue);
            self.changed.notify_all();
        }
    }
}

fn deserialize(contents: &Contents, row: Row, deserializer: &Deserializer) -> Option<Deserialized> {
    let mut bytecode = Vec::new();
    contents.bytes_of(row, &mut bytecode).ok()?;
    let dialect = Some(Dialect::current()).filter(|it| it.is_usual())?;
    if let std::borrow::Cow::Owned(renewed) = dialect.adopt(&bytecode) {
        bytecode = renewed;
    }
    deserializer.run(bytecode)
}

#[derive(Default)]
pub struct ReadAhead {
    /// `None` until there is work for the thread.
    shared: Option<Arc<Shared>>,
    /// The names of the entries that have been loaded or asked for.
    seen: HashSet<u64>,
}

impl ReadAhead {
    /// Only for the main thread, whose isolate is never disposed of.
    pub fn new(dialect: Dialect) -> Option<Self> {
        static HAS_PROCESSOR: LazyLock<bool> = LazyLock::new(|| usage::parallelism() > 1);
        (!crate::host::is_worker() && dialect.is_usual() && *HAS_PROCESSOR).then(Self::default)
    }

    /// Asks for what follows `row`, and returns that entry itself if the thread has done it.
    pub fn take(&mut self, scope: &Scope, cache: &Shipped, row: Row) -> Option<Deserialized> {
        self.seen.insert(row.name);
        let next = cache.following(row, LEAD).filter(|it| !self.seen.contains(&it.name));
        let next: Vec<_> = next.collect();
        if self.shared.is_none() && next.iter().map(|it| it.length).sum::<u64>() >= LEAST_WORK {
            self.shared = Some(start(scope, cache.contents().clone()));
        }
        let shared = self.shared.as_ref()?;
        self.seen.extend(next.iter().map(|it| it.name));

        let mut queue = shared.lock();
        if queue.waiting.is_empty() && queue.current.is_none() && !next.is_empty() {
            shared.changed.notify_all();
        }
        queue.waiting.retain(|it| it.name != row.name);
        queue.waiting.extend(next);
        let patience = Duration::from_nanos(row.length.saturating_mul(NANOSECONDS_A_BYTE));
        let is_under_way = |it: &mut Queue| it.current == Some(row.name);
        let (mut queue, _) =
            shared.changed.wait_timeout_while(queue, patience, is_under_way).ok()?;
        queue.ready.remove(&row.name)
    }
}

impl Drop for ReadAhead {
    fn drop(&mut self) {
        if let Some(shared) = &self.shared {
            *shared.lock() = Queue { is_closed: true, ..Queue::default() };
            shared.changed.notify_all();
        }
    }
}

fn start(scope: &Scope, contents: Arc<Contents>) -> Arc<Shared> {
    let shared = Arc::<Shared>::default();
    // SAFETY: the main thread's isolate lasts until the process ends.
    let deserializer = unsafe { Deserializer::new(scope) };
    let (theirs, busy) = (shared.clone(), usage::current_processor());
    let _blocked = signal::block_all();
    // Without it, nothing is ever ready.
    _ = thread::Builder::new().name("read ahead".into()).spawn(move || {
        usage::leave_processor(busy);
        theirs.serve(&contents, &deserializer);
    });
    shared
}
