//! A runtime's inspector: its sessions, and the times at which the program waits for them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use engine::{Scope, ToJs, Value};
use evloop::{Check, Prepare};
use runtime::host::{has_stopped, is_worker};
use runtime::{at_exit, event_loop, with_scope};
use serde_json::json;
use v8::UniquePtr;
use v8::inspector::{
    StringBuffer, StringView, V8Inspector, V8InspectorClient, V8InspectorClientImpl,
};

use crate::mailbox::{Mailbox, keep_terminating, serve_while};
use crate::session::{Origin, Session, SessionId, Sink, has_targets};
use crate::unwrapped::ContextInfo;
use crate::with_view;

/// All of a runtime's contexts are in one group.
pub const CONTEXT_GROUP: i32 = 1;

thread_local! {
    static AGENT: RefCell<Option<Rc<Agent>>> = const { RefCell::new(None) };
    /// The main context's name, and the function of `lib/node/inspector/thread.js` that takes news.
    static LIBRARY: RefCell<Option<(String, v8::Global<v8::Function>)>> = const { RefCell::new(None) };
    /// How many calls from the inspector into JavaScript are under way.
    static CALL_DEPTH: Cell<u32> = const { Cell::new(0) };
}

pub struct Agent {
    // Sessions are dropped before the inspector that they point to.
    sessions: RefCell<Vec<Rc<Session>>>,
    /// Disconnected while V8 was using them.
    dead: RefCell<Vec<Rc<Session>>>,
    pub v8: V8Inspector,
    is_paused: Cell<bool>,
    is_waiting: Cell<bool>,
    has_async_stacks: Cell<bool>,
}

/// Readies this thread for sessions, without starting V8's inspector.
pub fn prepare(context_name: String, listener: v8::Global<v8::Function>) {
    LIBRARY.set(Some((context_name, listener)));
    Mailbox::current();
    at_exit(|| {
        if let Some(agent) = Agent::existing() {
            agent.wait_for_disconnect();
            agent.sessions().iter().for_each(|session| session.hang_up());
            agent.sessions.take();
        }
        AGENT.take();
        LIBRARY.take();
    });
}

/// Calls a function of the library, which deals with its own exceptions.
pub fn call(
    function: &v8::Global<v8::Function>,
    arguments: impl for<'s> FnOnce(&mut Scope<'s, '_>) -> Option<Vec<Value<'s>>>,
) {
    with_scope(|scope| {
        v8::tc_scope!(let scope, scope);
        let Some(arguments) = arguments(scope) else { return };
        CALL_DEPTH.set(CALL_DEPTH.get() + 1);
        v8::Local::new(scope, function).call(scope, v8::undefined(scope).into(), &arguments);
        CALL_DEPTH.set(CALL_DEPTH.get() - 1);
        if scope.has_terminated() {
            scope.rethrow();
        }
    });
}

fn tell(topic: &str, detail: impl for<'s> FnOnce(&mut Scope<'s, '_>) -> Option<Value<'s>>) {
    if let Some((_, listener)) = LIBRARY.with_borrow(Clone::clone).filter(|_| !has_stopped()) {
        call(&listener, |scope| Some(vec![topic.to_js(scope).ok()?, detail(scope)?]));
    }
}

/// The library answers a `request` through the `send` binding.
pub fn tell_library(topic: &str, detail: impl for<'s> ToJs<'s>) {
    tell(topic, |scope| detail.to_js(scope).ok());
}

pub fn tell_library_of(topic: &str, object: &v8::Global<v8::Object>) {
    tell(topic, |scope| Some(v8::Local::new(scope, object).into()));
}

pub fn bury_sessions() {
    if let Some(agent) = Agent::existing() {
        with_scope(|_| drop(agent.dead.take()));
    }
}

impl Agent {
    fn existing() -> Option<Rc<Self>> {
        AGENT.with_borrow(Clone::clone)
    }

    pub fn current() -> Rc<Self> {
        Self::existing().unwrap_or_else(Self::start)
    }

    fn start() -> Rc<Self> {
        // Cached bytecode has no counters for coverage, and bytecode that has them must not be cached.
        runtime::bypass_bytecode_cache();
        let client = V8InspectorClient::new(Box::new(Client));
        let agent = Rc::new(Self {
            sessions: RefCell::default(),
            dead: RefCell::default(),
            v8: with_scope(|scope| V8Inspector::create(scope, client)),
            is_paused: Cell::default(),
            is_waiting: Cell::default(),
            has_async_stacks: Cell::default(),
        });
        AGENT.set(Some(agent.clone()));
        let name = LIBRARY.with_borrow(|it| it.as_ref().map(|(name, _)| name.clone()));
        with_scope(|_| agent.add_context(engine::main_context(), &name.unwrap_or_default(), ""));

        // Profiles show the time that the loop sleeps as idle.
        let before_poll = Prepare::new(&event_loop(), || Self::current().v8.idle_started());
        let after_poll = Check::new(&event_loop(), || Self::current().v8.idle_finished());
        before_poll.start();
        before_poll.unref();
        after_poll.start();
        after_poll.unref();
        agent
    }

    pub fn add_context(&self, context: v8::Local<v8::Context>, name: &str, origin: &str) {
        let details = json!({ "isDefault": context == engine::main_context() }).to_string();
        let texts = [name, origin, &details].map(|it| it.encode_utf16().collect::<Vec<_>>());
        let [name, origin, details] = texts.each_ref().map(|it| StringView::from(it.as_slice()));
        let (group, has_memory_on_console) = (CONTEXT_GROUP, false);
        ContextInfo { context, group, name, origin, details, has_memory_on_console }.announce();
    }

    fn sessions(&self) -> Vec<Rc<Session>> {
        self.sessions.borrow().clone()
    }

    fn has_session(&self, test: impl Fn(&Session) -> bool) -> bool {
        self.sessions.borrow().iter().any(|session| test(session))
    }

    pub fn session(&self, id: SessionId) -> Option<Rc<Session>> {
        self.sessions.borrow().iter().find(|session| session.id == id).cloned()
    }

    pub fn connect(&self, id: SessionId, origin: Origin, sink: Sink) {
        let session = Rc::new(with_scope(|_| Session::new(self, id, origin, sink)));
        self.sessions.borrow_mut().push(session.clone());
        if origin == Origin::Socket && has_targets() {
            session.follow_targets();
        }
    }

    pub fn dispatch(&self, id: SessionId, request: &str) {
        if let Some(session) = self.session(id) {
            session.dispatch(self, request);
        }
    }

    pub fn disconnect(&self, id: SessionId) {
        let Some(session) = self.session(id) else { return };
        self.sessions.borrow_mut().retain(|other| other.id != id);
        session.hang_up();
        self.review_async_stacks();
        if session.is_known_to_library.get() {
            tell_library("disconnect", id);
        }
        if CALL_DEPTH.get() > 0 && session.origin == Origin::ThisThread {
            self.dead.borrow_mut().push(session);
            Mailbox::current().wake_loop();
        } else {
            with_scope(|_| drop(session));
        }
    }

    pub fn disconnect_sockets(&self) {
        for session in self.sessions().into_iter().filter(|it| it.origin == Origin::Socket) {
            self.disconnect(session.id);
        }
    }

    /// V8 follows promises itself. For timers and I/O it needs async hooks, which cost time.
    pub fn review_async_stacks(&self) {
        let are_wanted = self.has_session(|session| session.wants_async_stacks.get());
        if self.has_async_stacks.replace(are_wanted) != are_wanted {
            tell_library("asyncStacks", are_wanted);
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.is_waiting.get()
    }

    /// Blocks until a session sends `Runtime.runIfWaitingForDebugger`, or `may_come` turns false.
    pub fn wait_for_debugger(&self, may_come: impl Fn() -> bool) {
        self.is_waiting.set(true);
        for session in self.sessions().iter().filter(|session| session.follows_runtime.get()) {
            session.notify("NodeRuntime.waitingForDebugger", json!({}));
        }
        serve_while(|| self.is_waiting() && !has_stopped() && may_come());
        self.is_waiting.set(false);
    }

    pub fn pause_on_next_call(&self) {
        let reason = StringView::from(&b"Break on start"[..]);
        for session in self.sessions() {
            session.v8.schedule_pause_on_next_statement(reason, StringView::from(&b"{}"[..]));
        }
    }

    /// Lets debuggers collect their profiles and look at what is left, once the program has ended.
    fn wait_for_disconnect(&self) {
        let is_socket = |session: &Session| session.origin == Origin::Socket;
        let retains = |session: &Session| {
            let can_answer =
                is_socket(session) || is_worker() && session.origin == Origin::OtherThread;
            can_answer && session.retains_context.get()
        };
        if self.has_session(is_socket) && !is_worker() {
            crate::server::say("Waiting for the debugger to disconnect...");
        }
        for session in self.sessions().iter().filter(|session| retains(session)) {
            session.notify("NodeRuntime.waitingForDisconnect", json!({}));
        }
        serve_while(|| self.has_session(retains));
        if self.has_session(|session| session.origin != Origin::ThisThread) {
            with_scope(|_| self.v8.context_destroyed(engine::main_context()));
            serve_while(|| self.has_session(is_socket));
        }
    }
}

/// What V8's inspector asks of its host.
struct Client;

impl V8InspectorClientImpl for Client {
    fn run_message_loop_on_pause(&self, _: i32) {
        let agent = Agent::current();
        agent.is_paused.set(true);
        let can_resume = |session: &Session| session.origin != Origin::ThisThread;
        serve_while(|| agent.is_paused.get() && agent.has_session(can_resume) && !has_stopped());
        keep_terminating();
    }

    fn quit_message_loop_on_pause(&self) {
        Agent::existing().inspect(|agent| agent.is_paused.set(false));
    }

    fn run_if_waiting_for_debugger(&self, _: i32) {
        Agent::current().is_waiting.set(false);
    }

    fn ensure_default_context_in_group(&self, _: i32) -> Option<v8::Local<'_, v8::Context>> {
        Some(engine::main_context())
    }

    fn resource_name_to_url(&self, name: &StringView) -> Option<UniquePtr<StringBuffer>> {
        let path = Some(name.to_string()).filter(|name| name.starts_with('/'))?;
        Some(with_view(&resolver::file_url::from_path(&path), StringBuffer::create))
    }
}
