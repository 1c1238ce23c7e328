//! The `Target` domain, through which DevTools debugs the workers.
//!
//! A worker's thread id is the id of its target, and the `sessionId` that its messages carry.

use std::collections::BTreeMap;
use std::sync::Mutex;

use serde_json::{Value as Json, json};

use crate::lock;
use crate::session::{Origin, RemoteSession, Session, SessionId, next_id};
use crate::workers::{self, Worker, with_watcher};

/// The sessions that hear of targets, and whether new workers wait for each.
static FOLLOWERS: Mutex<BTreeMap<SessionId, bool>> = Mutex::new(BTreeMap::new());

struct Target {
    worker: Worker,
    session: Option<RemoteSession>,
}

impl Target {
    fn describe(&self) -> Json {
        json!({
            "targetId": self.worker.id.to_string(),
            "type": "node_worker",
            "title": self.worker.title,
            "url": self.worker.url,
            "attached": self.session.is_some(),
            "canAccessOpener": true,
        })
    }
}

/// The workers that a session has been told of.
pub struct Targets {
    owner: SessionId,
    attaches: bool,
    all: BTreeMap<u32, Target>,
}

impl Drop for Targets {
    fn drop(&mut self) {
        lock(&FOLLOWERS).remove(&self.owner);
    }
}

/// Whether a session wants new workers to wait.
pub fn are_held() -> bool {
    lock(&FOLLOWERS).values().any(|waits| *waits)
}

fn tell_followers(task: impl FnOnce(&Session) + Clone + Send + 'static) {
    let followers: Vec<_> = lock(&FOLLOWERS).keys().copied().collect();
    followers.into_iter().for_each(|follower| with_watcher(follower, task.clone()));
}

pub fn worker_started(worker: Worker) {
    tell_followers(move |session| session.add_target(worker));
}

pub fn worker_ended(id: u32) {
    tell_followers(move |session| session.review_target(id));
}

/// Carries a worker's messages to the follower, and then the news that no more will come.
struct Relay {
    follower: SessionId,
    target: u32,
    id: SessionId,
}

impl Relay {
    fn forward(&self, message: &str) {
        let Some(members) = message.strip_suffix('}') else { return };
        let message = format!(r#"{members},"sessionId":"{}"}}"#, self.target);
        with_watcher(self.follower, |session| session.send(message));
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        let Self { follower, target, id } = *self;
        with_watcher(follower, move |session| {
            session.detach_target(target, |remote| remote.id == id);
            session.review_target(target);
        });
    }
}

impl Session {
    /// No notification may be sent from `body`, since a listener could send a command.
    fn with_targets<R>(&self, body: impl FnOnce(&mut Targets) -> Option<R>) -> Option<R> {
        body(self.targets.borrow_mut().as_mut()?)
    }

    pub fn follow_targets(&self) {
        if self.targets.borrow().is_none() {
            let targets = Targets { owner: self.id, attaches: false, all: BTreeMap::new() };
            self.targets.replace(Some(targets));
            lock(&FOLLOWERS).insert(self.id, false);
            workers::running().into_iter().for_each(|worker| self.add_target(worker));
        }
    }

    pub fn list_targets(&self) -> Json {
        self.follow_targets();
        let infos: Option<Vec<_>> =
            self.with_targets(|it| Some(it.all.values().map(Target::describe).collect()));
        json!({ "targetInfos": infos })
    }

    pub fn set_auto_attach(&self, attaches: bool, holds_new_ones: bool) {
        self.follow_targets();
        let ids: Option<Vec<_>> = self.with_targets(|targets| {
            lock(&FOLLOWERS).insert(self.id, attaches && holds_new_ones);
            targets.attaches = attaches;
            Some(targets.all.keys().copied().collect())
        });
        for id in ids.unwrap_or_default() {
            if attaches { self.attach_target(id) } else { self.detach_target(id, |_| true) }
        }
    }

    /// Returns whether the target is attached.
    pub fn send_to_target(&self, session_id: &str, request: String) -> bool {
        self.with_targets(|targets| {
            targets.all.get(&session_id.parse().ok()?)?.session.as_ref()?.send(request);
            Some(())
        })
        .is_some()
    }

    fn add_target(&self, worker: Worker) {
        let (id, target) = (worker.id, Target { worker, session: None });
        let info = target.describe();
        let attaches = self.with_targets(|targets| {
            (!targets.all.contains_key(&id)).then(|| targets.all.insert(id, target))?;
            Some(targets.attaches)
        });
        let Some(attaches) = attaches else { return };
        self.notify("Target.targetCreated", json!({ "targetInfo": info }));
        if attaches {
            self.attach_target(id);
        }
    }

    fn attach_target(&self, id: u32) {
        let params = self.with_targets(|targets| {
            let target = targets.all.get_mut(&id).filter(|it| it.session.is_none())?;
            let relay = Relay { follower: self.id, target: id, id: next_id() };
            let (session_id, mailbox) = (relay.id, target.worker.mailbox.clone());
            let sink = move |message: String| relay.forward(&message);
            target.session =
                Some(RemoteSession::open(session_id, mailbox, Origin::OtherThread, sink));
            Some(json!({
                "sessionId": id.to_string(),
                "targetInfo": target.describe(),
                "waitingForDebugger": workers::is_waiting(id),
            }))
        });
        if let Some(params) = params {
            self.notify("Target.attachedToTarget", params);
        }
    }

    fn detach_target(&self, id: u32, is_meant: impl FnOnce(&mut RemoteSession) -> bool) {
        if self.with_targets(|it| it.all.get_mut(&id)?.session.take_if(is_meant)).is_some() {
            let id = id.to_string();
            self.notify("Target.detachedFromTarget", json!({ "sessionId": id, "targetId": id }));
        }
    }

    /// Forgets a worker that has ended, once its last message has come.
    fn review_target(&self, id: u32) {
        let gone = self.with_targets(|targets| {
            let is_over = targets.all.get(&id)?.session.is_none() && !workers::is_running(id);
            is_over.then(|| targets.all.remove(&id))
        });
        if gone.is_some() {
            self.notify("Target.targetDestroyed", json!({ "targetId": id.to_string() }));
        }
    }
}
