//! The `NodeWorker` domain, through which a session of the main thread debugs the workers.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use serde_json::json;

use crate::agent::Agent;
use crate::mailbox::Mailbox;
use crate::session::{Origin, RemoteSession, Session, SessionId, next_id};
use crate::{lock, targets};

pub static MAIN_THREAD: OnceLock<Arc<Mailbox>> = OnceLock::new();
static ROSTER: Mutex<Roster> =
    Mutex::new(Roster { workers: BTreeMap::new(), watchers: BTreeMap::new() });

struct Roster {
    workers: BTreeMap<u32, Worker>,
    /// The sessions that have enabled the domain, and whether new workers wait for each.
    watchers: BTreeMap<SessionId, bool>,
}

#[derive(Clone)]
pub struct Worker {
    pub id: u32,
    pub title: String,
    pub url: String,
    pub mailbox: Arc<Mailbox>,
    pub is_waiting: bool,
}

/// A session's own sessions with the workers.
pub struct Watch {
    owner: SessionId,
    attached: BTreeMap<SessionId, RemoteSession>,
}

impl Drop for Watch {
    fn drop(&mut self) {
        lock(&ROSTER).watchers.remove(&self.owner);
    }
}

/// Makes this thread's worker known.
pub fn announce(worker: Worker) {
    let (id, waits) = (worker.id, worker.is_waiting);
    runtime::at_exit(move || {
        lock(&ROSTER).workers.remove(&id);
        targets::worker_ended(id);
    });
    let watchers = {
        let mut roster = lock(&ROSTER);
        roster.workers.insert(id, worker.clone());
        roster.watchers.clone()
    };
    for watcher in watchers.into_keys() {
        let worker = worker.clone();
        with_watcher(watcher, move |session| session.attach_worker(&worker, waits));
    }
    targets::worker_started(worker);
}

pub fn running() -> Vec<Worker> {
    lock(&ROSTER).workers.values().cloned().collect()
}

pub fn is_running(id: u32) -> bool {
    lock(&ROSTER).workers.contains_key(&id)
}

pub fn is_waiting(id: u32) -> bool {
    lock(&ROSTER).workers.get(&id).is_some_and(|worker| worker.is_waiting)
}

pub fn end_wait(id: u32) {
    lock(&ROSTER).workers.entry(id).and_modify(|worker| worker.is_waiting = false);
}

/// Whether a session wants new workers to wait.
pub fn are_held() -> bool {
    lock(&ROSTER).watchers.values().any(|waits| *waits)
}

pub fn with_watcher(id: SessionId, task: impl FnOnce(&Session) + Send + 'static) {
    if let Some(main) = MAIN_THREAD.get() {
        main.post(move || _ = Agent::current().session(id).map(|session| task(&session)));
    }
}

/// Carries a worker's messages to the watcher, and then the news of its end.
struct Relay {
    watcher: SessionId,
    id: SessionId,
}

impl Relay {
    fn forward(&self, message: String) {
        let params = json!({ "sessionId": self.id.to_string(), "message": message });
        with_watcher(self.watcher, |it| it.notify("NodeWorker.receivedMessageFromWorker", params));
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        let id = self.id;
        with_watcher(self.watcher, move |session| session.detach_worker(id));
    }
}

impl Session {
    pub fn watch_workers(&self, holds_new_ones: bool) {
        let running: Vec<_> = {
            let mut roster = lock(&ROSTER);
            if roster.watchers.insert(self.id, holds_new_ones).is_some() {
                return;
            }
            roster.workers.values().cloned().collect()
        };
        self.workers.replace(Some(Watch { owner: self.id, attached: BTreeMap::new() }));
        running.iter().for_each(|worker| self.attach_worker(worker, worker.is_waiting));
    }

    fn attach_worker(&self, worker: &Worker, is_waiting: bool) {
        let id = next_id();
        {
            let Some(watch) = &mut *self.workers.borrow_mut() else { return };
            let relay = Relay { watcher: self.id, id };
            let sink = move |message| relay.forward(message);
            let session =
                RemoteSession::open(id, worker.mailbox.clone(), Origin::OtherThread, sink);
            watch.attached.insert(id, session);
        }
        let Worker { title, url, .. } = worker;
        let info = json!({ "workerId": worker.id.to_string(), "type": "worker", "title": title, "url": url });
        self.notify(
            "NodeWorker.attachedToWorker",
            json!({ "sessionId": id.to_string(), "workerInfo": info, "waitingForDebugger": is_waiting }),
        );
    }

    pub fn detach_worker(&self, id: SessionId) {
        let detached = self.workers.borrow_mut().as_mut().and_then(|it| it.attached.remove(&id));
        if detached.is_some() {
            self.notify("NodeWorker.detachedFromWorker", json!({ "sessionId": id.to_string() }));
        }
    }

    pub fn send_to_worker(&self, id: SessionId, request: &str) {
        if let Some(worker) = self.workers.borrow().as_ref().and_then(|it| it.attached.get(&id)) {
            worker.send(request.to_owned());
        }
    }
}
