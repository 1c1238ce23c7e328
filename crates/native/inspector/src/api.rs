//! The functions that `lib/node/inspector` calls.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ptr::without_provenance;
use std::sync::Mutex;

use engine::{Error, Result, Scope, ToJs, Value, binding};
use runtime::host::has_stopped;
use runtime::permission::{Access, check};
use runtime::with_scope;
use v8::inspector::{Inspectable, InspectableImpl};

use crate::agent::{self, Agent};
use crate::mailbox::{Mailbox, hold_tasks};
use crate::server::{Listing, Server};
use crate::session::{Origin, RemoteSession, SessionId, next_id};
use crate::workers::{self, MAIN_THREAD, Worker};
use crate::{lock, targets, with_view};

type Function = v8::Global<v8::Function>;

/// What the program offers to debuggers, by URL. Every thread's sessions see all of it.
static RESOURCES: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

thread_local! {
    static SERVER: RefCell<Option<Server>> = const { RefCell::new(None) };
    /// This worker's sessions with the main thread, and the receiver of each.
    static WITH_MAIN_THREAD: RefCell<BTreeMap<SessionId, (RemoteSession, Function)>> =
        const { RefCell::new(BTreeMap::new()) };
}

/// Comes before any other call. `listener(topic, detail)` learns what sessions need of the library.
#[binding]
fn prepare(context_name: String, listener: Function) {
    runtime::at_exit(|| {
        WITH_MAIN_THREAD.take();
        SERVER.take();
    });
    agent::prepare(context_name, listener);
    if !runtime::host::is_worker() {
        MAIN_THREAD.get_or_init(Mailbox::current);
    }
}

/// Shows this worker to the debuggers of the main thread, and waits if it must or they ask for that.
/// Returns whether a debugger expects a pause on its first line.
#[binding]
fn announce_worker(
    _scope: &mut Scope,
    id: u32,
    title: String,
    url: String,
    must_wait: bool,
) -> bool {
    let is_held = || must_wait || workers::are_held() || targets::are_held();
    let (is_waiting, pauses) = (is_held(), workers::are_held());
    workers::announce(Worker { id, title, url, mailbox: Mailbox::current(), is_waiting });
    if is_waiting {
        Agent::current().wait_for_debugger(is_held);
        workers::end_wait(id);
    }
    pauses
}

#[binding]
fn put_resource(url: String, text: String) {
    lock(&RESOURCES).insert(url, text);
}

#[binding]
fn resource(url: String) -> Option<String> {
    lock(&RESOURCES).get(&url).cloned()
}

fn deliver(receiver: &Function, message: String) {
    agent::call(receiver, |scope| Some(vec![message.to_js(scope).ok()?]));
}

/// `receiver(text)` is called in the middle of whatever V8 reports on.
#[binding]
fn connect(scope: &mut Scope, receiver: Function) -> Result<SessionId> {
    check(Access::Inspector, "Connect")?;
    Ok(connect_probe(scope, receiver))
}

/// Like `connect`, for a session that the library keeps to itself.
#[binding]
fn connect_probe(_scope: &mut Scope, receiver: Function) -> SessionId {
    let id = next_id();
    let sink = Box::new(move |message| deliver(&receiver, message));
    Agent::current().connect(id, Origin::ThisThread, sink);
    id
}

/// `receiver(text)` may interrupt this thread's JavaScript.
#[binding]
fn connect_to_main_thread(receiver: Function) -> Result<SessionId> {
    check(Access::Inspector, "Connect")?;
    let main = MAIN_THREAD.get().ok_or_else(|| Error::expected("a prepared main thread"))?;
    let (id, home) = (next_id(), Mailbox::current());
    let sink = move |message| {
        home.post(move || {
            let receiver = WITH_MAIN_THREAD.with_borrow(|all| Some(all.get(&id)?.1.clone()));
            receiver.filter(|_| !has_stopped()).inspect(|receiver| deliver(receiver, message));
        });
    };
    let session = RemoteSession::open(id, main.clone(), Origin::OtherThread, sink);
    WITH_MAIN_THREAD.with_borrow_mut(|all| all.insert(id, (session, receiver)));
    Ok(id)
}

#[binding]
fn dispatch(_scope: &mut Scope, id: SessionId, request: String) {
    if WITH_MAIN_THREAD.with_borrow(|all| all.contains_key(&id)) {
        WITH_MAIN_THREAD.with_borrow(|all| all[&id].0.send(request));
    } else {
        Agent::current().dispatch(id, &request);
    }
}

#[binding]
fn disconnect(_scope: &mut Scope, id: SessionId) {
    if WITH_MAIN_THREAD.with_borrow_mut(|all| all.remove(&id)).is_none() {
        Agent::current().disconnect(id);
    }
}

/// Sends a message of the library's own to a session's client. Returns false if that has gone.
#[binding]
fn send(_scope: &mut Scope, id: SessionId, message: String) -> bool {
    Agent::current().session(id).map(|session| session.send(message)).is_some()
}

struct Selection(v8::Global<v8::Object>);

impl InspectableImpl for Selection {
    fn get<'s>(&self, scope: &mut Scope<'s, '_>, _: v8::Local<'s, v8::Context>) -> Value<'s> {
        v8::Local::new(scope, &self.0).into()
    }
}

/// Makes an object the `$0` of a session's command line.
#[binding]
fn select(id: SessionId, object: v8::Global<v8::Object>) {
    if let Some(session) = Agent::current().session(id) {
        session.v8.add_inspected_object(Inspectable::new(Box::new(Selection(object))));
    }
}

#[binding]
fn add_context(
    scope: &mut Scope,
    global: v8::Local<v8::Object>,
    name: String,
    origin: Option<String>,
) {
    if let Some(context) = global.get_creation_context(scope) {
        Agent::current().add_context(context, &name, &origin.unwrap_or_default());
    }
}

/// Calls `task` as the runtime ends, even if it is a worker's and was terminated.
#[binding]
fn run_at_exit(task: Function) {
    runtime::at_exit(move || {
        with_scope(|scope| scope.cancel_terminate_execution());
        agent::call(&task, |_| Some(Vec::new()));
    });
}

/// Starts the server, and returns its port and the id in its URL. If it `waits`, `wait_for_debugger`
/// must follow.
#[binding]
fn open(
    _scope: &mut Scope,
    host: String,
    port: u32,
    title: String,
    url: String,
    is_listed: bool,
    waits: bool,
) -> Result<(u32, String)> {
    check(Access::Inspector, "StartIoThread")?;
    let port = u16::try_from(port).map_err(|_| Error::expected("a port"))?;
    let listing = is_listed.then_some(Listing { title, url });
    let server = Server::start(&host, port, listing, Mailbox::current());
    let server = server.map_err(|error| Error::plain("", error.to_string()))?;
    let address = (server.port().into(), server.id().to_owned());
    SERVER.set(Some(server));
    if waits {
        hold_tasks();
    }
    // It keeps the console calls that come before the debugger does.
    Agent::current();
    Ok(address)
}

#[binding]
fn close(_scope: &mut Scope) {
    SERVER.take();
    Agent::current().disconnect_sockets();
}

#[binding]
fn wait_for_debugger(_scope: &mut Scope) {
    Agent::current().wait_for_debugger(|| SERVER.with_borrow(Option::is_some));
}

/// Debuggers pause at the start of the next function, script or module that runs.
#[binding]
fn pause_on_next_call(_scope: &mut Scope) {
    Agent::current().pause_on_next_call();
}

/// A function that calls both with its arguments. It is native so that it adds no frame to the
/// stack that `first` records.
#[binding]
fn call_both<'s>(
    scope: &mut Scope<'s, '_>,
    first: v8::Local<'s, v8::Function>,
    second: v8::Local<'s, v8::Function>,
) -> Result<v8::Local<'s, v8::Function>> {
    fn call(scope: &mut Scope, call: v8::FunctionCallbackArguments, _: v8::ReturnValue) {
        let arguments: Vec<_> = (0..call.length()).map(|index| call.get(index)).collect();
        let both = call.data().cast::<v8::Array>();
        (0..both.length()).all(|index| {
            let function = both.get_index(scope, index).map(|it| it.cast::<v8::Function>());
            function.and_then(|it| it.call(scope, call.this().into(), &arguments)).is_some()
        });
    }
    let both = v8::Array::new_with_elements(scope, &[first.into(), second.into()]);
    let builder = v8::Function::builder(call).constructor_behavior(v8::ConstructorBehavior::Throw);
    builder.data(both.into()).build(scope).ok_or(Error::Thrown)
}

/// V8's own `console`, which reports to debuggers and prints nothing.
#[binding]
fn debugger_console<'s>(scope: &mut Scope<'s, '_>) -> Result<Value<'s>> {
    let extras = engine::main_context().get_extras_binding_object(scope);
    extras.get(scope, engine::key!(scope, "console").into()).ok_or(Error::Thrown)
}

/// Tells V8 of a step in the life of an async resource. The steps are named as async hooks are.
#[binding]
fn trace_task(_scope: &mut Scope, step: String, async_id: usize, kind: String) {
    // V8's own tasks have odd numbers.
    let task = without_provenance(async_id << 1);
    let inspector = &Agent::current().v8;
    // SAFETY: V8 uses the pointer as a key only.
    unsafe {
        match step.as_str() {
            "init" => with_view(&kind, |kind| inspector.async_task_scheduled(kind, task, true)),
            "before" => inspector.async_task_started(task),
            "after" => inspector.async_task_finished(task),
            _ => inspector.async_task_canceled(task),
        }
    }
}
