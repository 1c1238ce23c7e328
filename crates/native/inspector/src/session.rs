//! One client's conversation: V8 answers most of it, and the domains of Node are answered here.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use runtime::with_scope;
use serde_json::{Value as Json, json};
use v8::UniquePtr;
use v8::inspector::{
    Channel, ChannelImpl, StringBuffer, StringView, V8InspectorClientTrustLevel, V8InspectorSession,
};

use crate::agent::{self, Agent, CONTEXT_GROUP};
use crate::mailbox::Mailbox;
use crate::targets::Targets;
use crate::with_view;
use crate::workers::Watch;

/// The library answers these, in `lib/node/inspector/domains.js`.
const LIBRARY_DOMAINS: [&str; 5] = ["DOMStorage", "IO", "Network", "NodeTracing", "Storage"];

const SESSION_NOT_FOUND: i32 = -32001;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;

/// Unique in the process.
pub type SessionId = u32;

pub fn next_id() -> SessionId {
    static LAST: AtomicU32 = AtomicU32::new(0);
    LAST.fetch_add(1, Relaxed) + 1
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It cannot resume a paused program, so a pause does not wait for it.
    ThisThread,
    OtherThread,
    Socket,
}

/// Takes what a session says. It is dropped when the session ends.
pub type Sink = Box<dyn Fn(String)>;

/// A session that runs on another thread, and ends when this is dropped.
pub struct RemoteSession {
    pub id: SessionId,
    target: std::sync::Arc<Mailbox>,
}

impl RemoteSession {
    pub fn open(
        id: SessionId,
        target: std::sync::Arc<Mailbox>,
        origin: Origin,
        sink: impl Fn(String) + Send + 'static,
    ) -> Self {
        target.post(move || {
            Agent::current().connect(id, origin, Box::new(sink));
            agent::tell_library("debugger", true);
        });
        Self { id, target }
    }

    pub fn send(&self, request: String) {
        let id = self.id;
        self.target.post(move || Agent::current().dispatch(id, &request));
    }
}

impl Drop for RemoteSession {
    fn drop(&mut self) {
        let id = self.id;
        self.target.post(move || Agent::current().disconnect(id));
    }
}

#[derive(Clone)]
struct Outlet {
    sink: Rc<RefCell<Option<Rc<Sink>>>>,
    /// Progress reports that came while V8 walked the heap, when no JavaScript may run.
    held: Option<Rc<RefCell<Vec<String>>>>,
}

impl Outlet {
    fn send(&self, message: String) {
        let mut messages = vec![message];
        if let Some(held) = &self.held {
            let must_wait =
                messages[0].starts_with(r#"{"method":"HeapProfiler.reportHeapSnapshotProgress""#);
            held.borrow_mut().append(&mut messages);
            if !must_wait {
                messages = held.take();
            }
        }
        for message in messages {
            let Some(sink) = self.sink.borrow().clone() else { return };
            sink(message);
        }
    }
}

impl ChannelImpl for Outlet {
    fn send_response(&self, _: i32, message: UniquePtr<StringBuffer>) {
        self.send_notification(message);
    }

    fn send_notification(&self, message: UniquePtr<StringBuffer>) {
        if let Some(message) = message.as_ref() {
            self.send(message.string().to_string());
        }
    }

    fn flush_protocol_notifications(&self) {}
}

/// Whether this thread's sessions have the `Target` domain.
pub fn has_targets() -> bool {
    runtime::host::options().has("--experimental-worker-inspection") && !runtime::host::is_worker()
}

pub struct Session {
    pub id: SessionId,
    pub origin: Origin,
    pub v8: V8InspectorSession,
    outlet: Outlet,
    /// Whether it has enabled `NodeRuntime`.
    pub follows_runtime: Cell<bool>,
    /// Whether it wants the context kept after the program's end.
    pub retains_context: Cell<bool>,
    pub wants_async_stacks: Cell<bool>,
    /// Whether the library has heard from it, and so must hear of its end.
    pub is_known_to_library: Cell<bool>,
    pub workers: RefCell<Option<Watch>>,
    pub targets: RefCell<Option<Targets>>,
}

impl Session {
    pub fn new(agent: &Agent, id: SessionId, origin: Origin, sink: Sink) -> Self {
        let outlet = Outlet {
            sink: Rc::new(RefCell::new(Some(Rc::new(sink)))),
            held: (origin == Origin::ThisThread).then(Rc::default),
        };
        let channel = Channel::new(Box::new(outlet.clone()));
        let trust = V8InspectorClientTrustLevel::FullyTrusted;
        Self {
            id,
            origin,
            v8: agent.v8.connect(CONTEXT_GROUP, channel, StringView::empty(), trust),
            outlet,
            follows_runtime: Cell::default(),
            retains_context: Cell::default(),
            wants_async_stacks: Cell::default(),
            is_known_to_library: Cell::default(),
            workers: RefCell::default(),
            targets: RefCell::default(),
        }
    }

    /// Nothing more reaches the client.
    pub fn hang_up(&self) {
        self.outlet.sink.take();
        self.workers.take();
        self.targets.take();
    }

    pub fn send(&self, message: String) {
        self.outlet.send(message);
    }

    pub fn notify(&self, method: &str, params: Json) {
        self.outlet.send(json!({ "method": method, "params": params }).to_string());
    }

    pub fn dispatch(&self, agent: &Agent, text: &str) {
        let mut request: Json = serde_json::from_str(text).unwrap_or_default();
        if has_targets()
            && let Some(Json::String(target)) =
                request.as_object_mut().and_then(|members| members.remove("sessionId"))
        {
            if !self.send_to_target(&target, request.to_string()) {
                let failure = (SESSION_NOT_FOUND, "Session with given id not found.".into());
                self.respond(&request, Err(failure));
            }
            return;
        }
        let (method, params) = (request["method"].as_str().unwrap_or_default(), &request["params"]);
        let domain = method.split('.').next().unwrap_or_default();
        if LIBRARY_DOMAINS.contains(&domain) {
            self.is_known_to_library.set(true);
            return agent::tell_library("request", (self.id, text.to_owned()));
        }
        if let "NodeRuntime" | "NodeWorker" | "Target" = domain {
            let outcome = match request["id"].is_i64() {
                true => self.answer(agent, method, params),
                false => Err((INVALID_REQUEST, "Message must have integer 'id' property".into())),
            };
            return self.respond(&request, outcome);
        }
        if let "Debugger.setAsyncCallStackDepth"
        | "Runtime.setAsyncCallStackDepth"
        | "Debugger.disable" = method
        {
            self.wants_async_stacks.set(params["maxDepth"].as_u64().is_some_and(|depth| depth > 0));
            agent.review_async_stacks();
        }
        with_scope(|_| with_view(text, |view| self.v8.dispatch_protocol_message(view)));
    }

    fn respond(&self, request: &Json, outcome: Result<Json, (i32, String)>) {
        let response = match outcome {
            Ok(result) => json!({ "id": request["id"], "result": result }),
            Err((code, message)) => {
                json!({ "id": request["id"], "error": { "code": code, "message": message } })
            }
        };
        self.outlet.send(response.to_string());
    }

    fn answer(&self, agent: &Agent, method: &str, params: &Json) -> Result<Json, (i32, String)> {
        let invalid = || (INVALID_PARAMS, "Invalid parameters".to_owned());
        let flag = |name: &str| params[name].as_bool().ok_or_else(invalid);
        let worker =
            || params["sessionId"].as_str().and_then(|id| id.parse().ok()).ok_or_else(invalid);
        match method {
            "NodeRuntime.enable" => {
                self.follows_runtime.set(true);
                if agent.is_waiting() {
                    self.notify("NodeRuntime.waitingForDebugger", json!({}));
                }
            }
            "NodeRuntime.disable" => self.follows_runtime.set(false),
            "NodeRuntime.notifyWhenWaitingForDisconnect" => {
                self.retains_context.set(flag("enabled")?)
            }
            "NodeWorker.enable" if !runtime::host::is_worker() => {
                self.watch_workers(flag("waitForDebuggerOnStart")?);
            }
            "NodeWorker.disable" => drop(self.workers.take()),
            "NodeWorker.detach" => self.detach_worker(worker()?),
            "NodeWorker.sendMessageToWorker" => {
                self.send_to_worker(worker()?, params["message"].as_str().ok_or_else(invalid)?);
            }
            "Target.getTargets" if has_targets() => return Ok(self.list_targets()),
            "Target.setAutoAttach" if has_targets() => {
                self.set_auto_attach(flag("autoAttach")?, flag("waitForDebuggerOnStart")?);
            }
            _ => return Err((METHOD_NOT_FOUND, format!("'{method}' wasn't found"))),
        }
        Ok(json!({}))
    }
}
