//! Uncaught exceptions and stack traces, which V8 reports here and `lib/` handles.

use engine::{Result, Scope, Value, binding, object};

use super::Hook;

/// Node's exit code for a failure in the handling of an uncaught exception.
const HANDLER_FAILURE: i32 = 7;

engine::constants!(ExitCode { HANDLER_FAILURE = HANDLER_FAILURE });

pub(super) fn install(isolate: &mut v8::Isolate) {
    isolate.add_message_listener(on_uncaught);
    isolate.set_oom_error_handler(on_out_of_memory);
    isolate.set_prepare_stack_trace_callback(format_stack);
}

/// V8 keeps its list of listeners in the heap, and so would in a snapshot.
pub(super) fn stop_listening(isolate: &mut v8::Isolate) {
    unsafe extern "C" {
        /// `v8::Isolate::RemoveMessageListeners`, which the crate does not wrap.
        #[link_name = "_ZN2v87Isolate22RemoveMessageListenersEPFvNS_5LocalINS_7MessageEEENS1_INS_5ValueEEEE"]
        fn remove(isolate: v8::UnsafeRawIsolatePtr, listener: v8::MessageCallback);
    }
    // SAFETY: the isolate is live, and V8 only compares the address.
    unsafe { remove(isolate.as_raw_isolate_ptr(), on_uncaught) };
}

/// Supervisors know this line, and the signal that follows it.
extern "C" fn on_out_of_memory(_: *const std::ffi::c_char, details: &v8::OomDetails) {
    let exhausted = if details.is_heap_oom { "JavaScript heap" } else { "process" };
    eprintln!("FATAL ERROR: Allocation failed - {exhausted} out of memory");
    evloop::sys::terminal::restore();
    std::process::abort();
}

extern "C" fn on_uncaught(message: v8::Local<v8::Message>, error: Value) {
    engine::with_scope(|scope| {
        if super::has_stopped() {
            return;
        }
        let (message, error) = (v8::Local::new(scope, message), v8::Local::new(scope, error));
        v8::tc_scope!(let scope, scope);
        let place = describe_place(scope, message).unwrap_or(v8::undefined(scope).into());
        if Hook::Uncaught.call(scope, &[error, place]).is_none() && !scope.has_terminated() {
            let second = scope.message();
            // A promise hook that runs out of stack is reported here with the program's frames
            // still below it. The program is about to run out too, and may catch that.
            if is_overflow(scope, message) && second.is_none_or(|it| is_overflow(scope, it)) {
                return;
            }
            for message in [Some(message), second].into_iter().flatten() {
                report_plainly(scope, message);
            }
            super::exit(HANDLER_FAILURE);
        }
    });
}

fn is_overflow(scope: &Scope, message: v8::Local<v8::Message>) -> bool {
    message.get(scope).to_rust_string_lossy(scope).ends_with("Maximum call stack size exceeded")
}

/// For when the library itself is broken, and cannot print.
fn report_plainly(scope: &Scope, message: v8::Local<v8::Message>) {
    let file = message.get_script_resource_name(scope).map(|it| it.to_rust_string_lossy(scope));
    let line = message.get_line_number(scope).unwrap_or_default();
    let text = message.get(scope).to_rust_string_lossy(scope);
    eprintln!("{}:{line}: {text}", file.unwrap_or_default());
}

fn format_stack<'s>(
    scope: &mut Scope<'s, '_>,
    error: Value<'s>,
    sites: v8::Local<'s, v8::Array>,
) -> Value<'s> {
    let global = scope.get_current_context().global(scope);
    let stack = Hook::FormatStack.call(scope, &[error, sites.into(), global.into()]);
    stack.unwrap_or(v8::undefined(scope).into())
}

pub(crate) fn describe_place<'s>(
    scope: &mut Scope<'s, '_>,
    message: v8::Local<v8::Message>,
) -> Result<Value<'s>> {
    // On the first line, columns include the script's `columnOffset`, which its text lacks.
    let start = message.get_start_column();
    let offset =
        usize::try_from(message.get_start_position()).map_or(0, |at| start.saturating_sub(at));
    object!(scope, {
        "file": message.get_script_resource_name(scope),
        "line": message.get_line_number(scope),
        "text": message.get_source_line(scope),
        "start": start - offset,
        "end": message.get_end_column().saturating_sub(offset),
    })
}

/// Where an error was made, or where a syntax error lies.
#[binding]
fn place_of<'s>(scope: &mut Scope<'s, '_>, error: Value<'s>) -> Result<Value<'s>> {
    let message = v8::Exception::create_message(scope, error);
    describe_place(scope, message)
}
