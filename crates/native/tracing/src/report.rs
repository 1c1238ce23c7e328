//! What the tracers print to the standard error, as text or as JSON lines.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::UNIX_EPOCH;

use engine::binding;
use runtime::process::write_error;
use serde_json::{Value, json};

static IS_JSON: AtomicBool = AtomicBool::new(false);

pub fn choose_json(is_json: bool) {
    IS_JSON.store(is_json, Relaxed);
}

#[binding]
pub fn say(thread: u32, message: &str) {
    report(thread, "notice", message, Value::Null);
}

/// As JSON, the members of `facts` stand in for all of the message but its first line.
pub fn report(thread: u32, event: &str, message: &str, facts: Value) {
    let pid = std::process::id();
    if !IS_JSON.load(Relaxed) {
        let worker = if thread == 0 { String::new() } else { format!(", worker {thread}") };
        return write_error(&format!("(gyre:{pid}{worker}) {message}\n"));
    }
    let time = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
    let message = message.lines().next();
    let mut line =
        json!({ "time": time, "pid": pid, "threadId": thread, "event": event, "message": message });
    if let (Value::Object(line), Value::Object(facts)) = (&mut line, facts) {
        line.extend(facts);
    }
    write_error(&format!("{line}\n"));
}
