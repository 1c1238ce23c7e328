//! Places in the running program, read without `Error.prepareStackTrace`.

use engine::{Scope, binding};
use v8::Local;

/// The function's name, the script's id and name, the line and the column.
type CallSite<'s> = (Local<'s, v8::String>, String, Local<'s, v8::String>, usize, usize);

/// Leaves out the first `skipped` frames.
#[binding]
pub(crate) fn call_sites<'s>(
    scope: &mut Scope<'s, '_>,
    limit: u32,
    skipped: Option<u32>,
) -> Vec<CallSite<'s>> {
    let Some(trace) = v8::StackTrace::current_stack_trace(scope, limit as usize) else {
        return Vec::new();
    };
    let unnamed = v8::String::empty(scope);
    (skipped.unwrap_or(0) as usize..trace.get_frame_count())
        .filter_map(|index| trace.get_frame(scope, index))
        .map(|frame| {
            (
                frame.get_function_name(scope).unwrap_or(unnamed),
                frame.get_script_id().to_string(),
                frame.get_script_name(scope).unwrap_or(unnamed),
                frame.get_line_number(),
                frame.get_column(),
            )
        })
        .collect()
}

/// The source line and the column of the first frame in an object's captured stack.
#[binding]
fn source_position<'s>(
    scope: &mut Scope<'s, '_>,
    holder: Local<'s, v8::Object>,
) -> Option<(Local<'s, v8::String>, usize)> {
    let message = v8::Exception::create_message(scope, holder.into());
    Some((message.get_source_line(scope)?, message.get_start_column()))
}
