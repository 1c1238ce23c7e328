//! The call to swc, and its diagnostics as positions.

use std::sync::mpsc;

use swc_common::errors::{DiagnosticBuilder, Emitter, HANDLER, Handler};
use swc_common::sync::Lrc;
use swc_common::{GLOBALS, Globals, SourceMap, Span};
use swc_ts_fast_strip::{ErrorCode, Options, operate};

use crate::{nesting, stack};

/// The most stack that one token makes the parser use, with room to spare in an unoptimised build.
const STACK_PER_TOKEN: usize = 32 << 10;
const STACK_BASE: usize = 1 << 20;

pub enum Failure {
    Syntax(Problem),
    Limit(&'static str),
}

pub struct Problem {
    /// Whether it is valid TypeScript that needs more than stripping.
    pub is_unsupported: bool,
    pub message: String,
    pub line: usize,
    /// Of that line.
    pub text: String,
    /// In UTF-16 units, as is `end`.
    pub start: usize,
    pub end: usize,
}

struct Collector(mpsc::Sender<(String, Option<Span>)>);

impl Emitter for Collector {
    fn emit(&mut self, diagnostic: &mut DiagnosticBuilder) {
        drop(self.0.send((diagnostic.message(), diagnostic.span.primary_span())));
    }
}

pub fn strip(source: String) -> Result<Vec<u8>, Failure> {
    with_room_to_parse(source, blank_types)?
}

/// swc recurses without a limit, so it gets a stack that no text of this many tokens can fill.
pub fn with_room_to_parse<R>(source: String, work: impl FnOnce(String) -> R) -> Result<R, Failure> {
    if nesting::is_too_deep(source.as_bytes()) {
        return Err(Failure::Limit("The TypeScript source is nested too deeply"));
    }
    let size = STACK_BASE + nesting::most_tokens(source.as_bytes()) * STACK_PER_TOKEN;
    stack::run_on_new_stack(size, || GLOBALS.set(&Globals::new(), || work(source)))
        .ok_or(Failure::Limit("There is not enough memory to parse the TypeScript source"))
}

fn blank_types(source: String) -> Result<Vec<u8>, Failure> {
    let files = Lrc::new(SourceMap::default());
    let (sender, diagnostics) = mpsc::channel();
    let handler = Handler::with_emitter(false, false, Box::new(Collector(sender)));
    let mut options = Options { deprecated_ts_module_as_error: Some(true), ..Options::default() };
    options.parser.decorators = true;
    let error = match HANDLER.set(&handler, || operate(&files, &handler, source, options)) {
        Ok(output) => return Ok(output.code.into_bytes()),
        Err(error) => error,
    };

    let (message, span) = diagnostics.try_recv().unwrap_or((error.message, None));
    let file = files.files()[0].clone();
    let offset = |position: u32| {
        file.src.floor_char_boundary(position.saturating_sub(file.start_pos.0) as usize)
    };
    let span = span.unwrap_or_default();
    let (before, rest) = file.src.split_at(offset(span.lo.0));
    let head = before.rsplit('\n').next().unwrap_or_default();
    let tail = rest.lines().next().unwrap_or_default();
    let marked = &tail[..offset(span.hi.0).saturating_sub(before.len()).min(tail.len())];
    let start = head.encode_utf16().count();
    Err(Failure::Syntax(Problem {
        is_unsupported: matches!(error.code, ErrorCode::UnsupportedSyntax),
        message,
        line: before.matches('\n').count() + 1,
        text: format!("{head}{tail}"),
        start,
        end: start + marked.encode_utf16().count(),
    }))
}
