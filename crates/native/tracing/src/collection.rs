//! Trace events that are kept in memory, for the debuggers that asked for them.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use engine::{Scope, binding};

use crate::event_log::{Event, is_enabled};
use crate::{activity, lock};

/// A collection keeps its first events, up to this many.
const MOST_EVENTS: usize = 1 << 19;

struct Collection {
    categories: Vec<String>,
    events: Vec<String>,
}

/// By session. V8 is never called under this lock, which a garbage collection takes too.
static COLLECTIONS: Mutex<BTreeMap<u32, Collection>> = Mutex::new(BTreeMap::new());
static ARE_ANY: AtomicBool = AtomicBool::new(false);

pub fn offer(event: &Event) {
    if !ARE_ANY.load(Relaxed) {
        return;
    }
    for Collection { categories, events } in lock(&COLLECTIONS).values_mut() {
        if events.len() < MOST_EVENTS && is_enabled(event.group, categories) {
            events.push(event.to_string());
        }
    }
}

#[binding]
fn start_collecting(scope: &mut Scope, session: u32, categories: Vec<String>) {
    lock(&COLLECTIONS).insert(session, Collection { categories, events: Vec::new() });
    ARE_ANY.store(true, Relaxed);
    activity::follow_all(scope);
}

/// Returns each event as JSON.
#[binding]
fn stop_collecting(session: u32) -> Vec<String> {
    let mut all = lock(&COLLECTIONS);
    let collection = all.remove(&session);
    ARE_ANY.store(!all.is_empty(), Relaxed);
    collection.map(|it| it.events).unwrap_or_default()
}
