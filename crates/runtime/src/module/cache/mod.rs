//! Compiling through the bytecode cache.
//!
//! Bytecode is taken from a module only after the program has been running for a while, or has
//! ended, so that it includes the functions that were called. Another thread writes it.
//! A run that does much more than the one that saved it, such as a build after `--version`, has
//! called more functions, and saves it anew. So does another program that uses the same module.
//!
//! What the program ships in a cache of its own is taken from there, and is not saved again.

mod derived;
mod held;
mod log;
mod origin;
mod place;
mod precompile;
mod read_ahead;
mod saving;
pub mod scripts;
mod shipped;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::time::{Duration, Instant};

use bytecode_cache::{Cache, Key, Saved, fingerprint};
pub use derived::{Derivation, derive, note_origin};
use engine::modules::{Code, Compiled};
use engine::{Dialect, Result, Scope, binding};
use evloop::Timer;
pub use held::{Handle, Held};
use log::log;
use place::Place;
pub use place::locate_bytecode_cache;
use saving::{Candidate, Round};
use shipped::Found;

/// A program compiles this much text before the cache is worth opening.
const UNCACHED_TEXT: usize = 8 << 10;
const SAVE_DELAY_MS: u64 = 2000;
/// Saving holds the loop this long at a time, and then leaves it alone for a while.
const SLICE: Duration = Duration::from_millis(1);
const PAUSE_MS: u64 = 3;
/// V8 gives a module's bytecode in one call, so that of a longer text waits until the program ends.
const LONGEST_SLICED_TEXT: usize = 256 << 10;
/// Bytecode saved after this much processor time is never improved on.
const ENOUGH_EFFORT_MS: u64 = 1000;
/// Another program adds to a module's bytecode only after this much, since saving takes time too.
const NEWCOMER_EFFORT_MS: u64 = 200;
/// Programs are told apart this well, which bounds how often they save a module anew.
const PROGRAM_BITS: u64 = 16;

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

#[derive(Default)]
struct State {
    text_seen: usize,
    /// This program's bit in [`Saved::programs`], which follows from the first file that it loads.
    program: Option<u64>,
    /// Where the program has moved the cache to.
    chosen_place: Option<Place>,
    is_bypassed: bool,
    open: Option<(Cache, Dialect)>,
    /// The latest version of each module, in the order of their packs.
    candidates: BTreeMap<(u64, u64), Candidate>,
    /// By their fingerprints: the TypeScript that each stripped text was made from.
    origins: HashMap<u64, u64>,
    timer: Option<Timer>,
    round: Option<Round>,
    shipped: shipped::Reader,
}

/// What is made of a text. The log shows these names.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    CommonJs,
    Module,
    ExportNames,
    StrippedTypeScript,
    Script,
    /// With a fingerprint of its parameters.
    Function(u64),
}

impl Kind {
    /// Even, because the lowest bit of a key's variant is the width of the text.
    fn variant(self) -> u64 {
        match self {
            Self::CommonJs => 0,
            Self::Module => 2,
            Self::ExportNames => 4,
            Self::StrippedTypeScript => 6,
            Self::Script => 8,
            Self::Function(parameters) => (parameters << 4) | 10,
        }
    }
}

/// One entry of the cache, whatever the version of its text.
struct Subject {
    kind: Kind,
    /// The path or URL, which bytecode holds too.
    name: String,
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let kind = match self.kind {
            Kind::CommonJs => "CommonJS",
            Kind::Module => "ESM",
            Kind::ExportNames => "ExportNames",
            Kind::StrippedTypeScript => "StrippedTypeScript",
            Kind::Script => "Script",
            Kind::Function(_) => "Function",
        };
        write!(out, "{kind} {}", self.name)
    }
}

/// From now on this thread neither reads nor saves bytecode.
pub fn bypass_bytecode_cache() {
    STATE.with_borrow_mut(|state| {
        state.is_bypassed = true;
        state.close();
    });
}

impl State {
    fn place(&self) -> Option<&Place> {
        self.chosen_place.as_ref().or(place::usual())
    }

    /// Drops what has not been saved.
    fn close(&mut self) {
        self.open = None;
        self.candidates.clear();
        self.round = None;
        self.shipped.close();
    }

    /// `None` while the cache is switched off.
    fn cache(&mut self) -> Option<&mut (Cache, Dialect)> {
        if self.is_bypassed || !self.place()?.is_permitted() {
            return None;
        }
        let dialect = self.check_dialect();
        let cache = match self.open.take() {
            Some((cache, _)) => cache,
            None => self.place()?.open(dialect),
        };
        Some(self.open.insert((cache, dialect)))
    }

    /// What was compiled before a flag changed must not be saved, under either name.
    fn check_dialect(&mut self) -> Dialect {
        let dialect = Dialect::current();
        if self.open.as_ref().is_some_and(|(_, opened_in)| *opened_in != dialect) {
            self.close();
        }
        dialect
    }

    fn is_small_with(&self, text: v8::Local<v8::String>) -> bool {
        self.text_seen.saturating_add(text.length()) <= UNCACHED_TEXT
    }

    /// The key of this text of `file`, if the cache is in use by now.
    fn key<'s>(
        &mut self,
        scope: &mut Scope<'s, '_>,
        kind: Kind,
        file: &str,
        text: v8::Local<'s, v8::String>,
    ) -> Option<Key> {
        let place = self.place()?;
        if self.is_small_with(text) && !place.is_asked_for {
            return None;
        }
        let file = place.name_of(file);
        let (cache, _) = self.cache()?;
        let key = with_bytes(scope, text, |bytes, is_wide| {
            cache.key(&file, kind.variant() | u64::from(is_wide), bytes)
        });
        self.settle_later();
        Some(key)
    }

    /// What the program's own cache has for this text of `file`, if that is in use by now.
    fn shipped<'s>(
        &mut self,
        scope: &mut Scope<'s, '_>,
        kind: Kind,
        file: &str,
        text: v8::Local<'s, v8::String>,
    ) -> Option<Found<'_>> {
        if self.is_bypassed || matches!(kind, Kind::Script | Kind::Function(_)) {
            return None;
        }
        if self.is_small_with(text) {
            log!("not looking for precompiled code before 8 KB of source, and so for {file}");
            return None;
        }
        if !self.shipped.open() {
            return None;
        }
        self.settle_later();
        self.shipped.find(scope, kind, file, text)
    }

    fn origin_of(&self, key: Key) -> u64 {
        self.origins.get(&key.content()).copied().unwrap_or(key.content())
    }

    fn settle_later(&mut self) {
        let timer = self.timer.get_or_insert_with(|| {
            crate::at_exit(|| engine::with_scope(flush_bytecode));
            let timer = Timer::new(&crate::event_loop(), || engine::with_scope(settle));
            timer.unref();
            timer
        });
        if !timer.is_active() {
            timer.start(SAVE_DELAY_MS);
        }
    }

    /// Loading is over for now: frees the packs, and starts to save what is due.
    fn begin_round(&mut self, longest_text: usize) {
        self.shipped.close();
        let [user_micros, system_micros, ..] = evloop::sys::usage::resources(true);
        let effort = (user_micros + system_micros).unsigned_abs() / 1000;
        for (_, it) in self.candidates.extract_if(.., |_, candidate| candidate.effort_due > effort)
        {
            log::unchanged(&it.subject);
        }
        let due = self.candidates.extract_if(.., |_, candidate| {
            candidate.length <= longest_text || matches!(candidate.code, Held::Bytes(_))
        });
        let due: Vec<_> = due.map(|(_, candidate)| candidate).collect();
        let Some((cache, _)) = self.cache() else { return };
        cache.close_packs();
        self.round = (!due.is_empty()).then(|| Round::begin(cache, due, effort)).flatten();
    }

    /// Saves what is due, and returns once it is on disk.
    fn flush(&mut self, scope: &mut Scope) {
        if self.open.is_none() {
            return;
        }
        self.check_dialect();
        let mut finish = |state: &mut State| state.round.take().map(|round| round.finish(scope));
        finish(self);
        self.begin_round(usize::MAX);
        finish(self);
    }
}

/// Calls `compile` with the bytecode that was saved for this text of `file`, if any. If bytecode
/// is to be saved later, `hold` keeps what was compiled.
pub fn compile<'s, T: Copy>(
    scope: &mut Scope<'s, '_>,
    kind: Kind,
    code: Code<'s, '_>,
    file: v8::Local<'s, v8::String>,
    compile: impl FnOnce(&mut Scope<'s, '_>, Code<'s, '_>) -> Result<Compiled<T>>,
    hold: impl FnOnce(&mut Scope<'s, '_>, T) -> Option<Held>,
) -> Result<T> {
    let file = file.to_rust_string_lossy(scope);
    if precompile::is_under_way() {
        let value = compile(scope, Code { is_eager: true, ..code })?.value;
        if let Some(bytecode) = hold(scope, value).as_mut().and_then(|it| it.bytes(scope)) {
            precompile::add(scope, kind, &file, code.text, std::mem::take(bytecode));
        }
        return Ok(value);
    }
    // Taken out, because making a syntax error can run hooks that load modules in turn.
    let mut state = STATE.take();
    let program =
        *state.program.get_or_insert_with(|| 1 << (fingerprint(file.as_bytes()) % PROGRAM_BITS));
    if let Some(found) = state.shipped(scope, kind, &file, code.text) {
        let compiled = match found {
            Found::Bytes(bytes) => {
                compile(scope, Code { bytecode: Some(&Dialect::current().adopt(bytes)), ..code })
            }
            Found::Deserialized(it) => compile(scope, Code { deserialized: Some(&it), ..code }),
        };
        if compiled.as_ref().is_ok_and(|it| !it.used_bytecode) {
            log!("V8 rejected the precompiled code for {file}");
            state.shipped.give_up();
        }
        state.text_seen = state.text_seen.saturating_add(code.text.length());
        STATE.set(state);
        return Ok(compiled?.value);
    }
    let key = state.key(scope, kind, &file, code.text);
    state.text_seen = state.text_seen.saturating_add(code.text.length());
    let (Some(key), Some((cache, dialect))) = (key, &mut state.open) else {
        STATE.set(state);
        return Ok(compile(scope, code)?.value);
    };
    let subject = Subject { kind, name: code.name.to_rust_string_lossy(scope) };
    let unsaved = state.candidates.get_mut(&key.place()).filter(|it| it.key == key);
    let unsaved = unsaved.and_then(|candidate| candidate.code.bytecode_to_share(scope));
    let is_pending = unsaved.is_some();
    let saved = if is_pending { None } else { log::reading(cache, key, &subject) };
    let bytecode = unsaved.or(saved.map(|it| it.bytecode)).map(|bytes| dialect.adopt(bytes));
    let compiled = compile(scope, Code { bytecode: bytecode.as_deref(), ..code });
    let history = saved.map(|Saved { effort, programs, .. }| (effort, programs));
    drop(bytecode);
    cache.release(key);

    match compiled {
        Ok(_) if is_pending => log!("V8 code cache for {subject} was taken from memory"),
        Ok(Compiled { value, used_bytecode }) => {
            log::verdict(&subject, history.map(|_| used_bytecode));
            let history = history.filter(|_| used_bytecode);
            let Some(effort_due) = effort_due(history, program) else {
                log::unchanged(&subject);
                STATE.set(state);
                return Ok(value);
            };
            let length = code.text.length();
            let programs = history.map_or(0, |(_, programs)| programs) | program;
            let origin = match kind {
                Kind::Script => origin::of_script(&code.text.to_rust_string_lossy(scope)),
                _ => state.origin_of(key),
            };
            if let Some(code) = hold(scope, value) {
                let candidate =
                    Candidate { key, subject, origin, length, effort_due, programs, code };
                state.candidates.insert(key.place(), candidate);
            }
        }
        Err(_) => log!("skip persisting {subject} because the cache was not initialized"),
    }
    STATE.set(state);
    Ok(compiled?.value)
}

/// The threshold doubles, so a module is saved only a few times.
fn effort_due(history: Option<(u64, u64)>, program: u64) -> Option<u64> {
    let Some((effort, programs)) = history else { return Some(0) };
    if programs & program == 0 {
        return Some(NEWCOMER_EFFORT_MS);
    }
    (effort < ENOUGH_EFFORT_MS).then(|| 2 * effort + 100)
}

/// Lends `read` the text as V8 holds it, and says whether that is in UTF-16.
fn with_bytes<'s, R>(
    scope: &mut Scope<'s, '_>,
    text: v8::Local<'s, v8::String>,
    read: impl FnOnce(&[u8], bool) -> R,
) -> R {
    engine::Text::new(scope, text).read(|units| match units {
        engine::Units::OneByte(bytes) => read(bytes, false),
        engine::Units::TwoByte(units) => read(bytemuck::cast_slice(units), true),
    })
}

/// Saves for one slice of time, and comes back until the writer has finished.
fn settle(scope: &mut Scope) {
    STATE.with_borrow_mut(|state| {
        state.check_dialect();
        if state.round.is_none() {
            state.begin_round(LONGEST_SLICED_TEXT);
        }
        let (Some(round), Some(timer)) = (&mut state.round, &state.timer) else { return };
        if round.advance(scope, Some(Instant::now() + SLICE)) || !round.is_written() {
            timer.start(PAUSE_MS);
        } else {
            state.round = None;
            // For the modules that have been loaded meanwhile.
            timer.start(SAVE_DELAY_MS);
        }
    });
}

#[binding]
fn flush_bytecode(scope: &mut Scope) {
    STATE.with_borrow_mut(|state| state.flush(scope));
}
