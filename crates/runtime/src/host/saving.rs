//! Runs a builder script to its end, and saves the heap. `lib/startup/snapshot/` is the other half.

use engine::snapshot::{self, Builder, Bytecode, Obstacle};
use engine::with_scope;

use super::tasks::Runner;
use super::{BOOTSTRAP_FAILURE, Hook, exit_process, library};
use crate::options::Options;
use crate::performance::Milestone;

pub(crate) fn run_builder(options: Options, bytecode: Bytecode) -> Result<Vec<u8>, Obstacle> {
    Milestone::V8Start.reach();
    // The cache would hold on to every module.
    crate::bypass_bytecode_cache();
    let mut builder = Builder::of_program(library::snapshot(), super::main_limits(&options));
    super::configure(builder.engine.isolate(), options);
    let kept = builder.engine.run(|scope, kept| {
        let tasks = Runner::start(scope);
        let Some(connect) = super::start(scope, kept) else { exit_process(BOOTSTRAP_FAILURE) };
        super::run_until_drained(scope, &tasks);
        while with_scope(|scope| Hook::Save.enter(scope, &[]).is_none_or(|more| more.is_true())) {
            // No finaliser may be left waiting, and what one closes takes a turn of the loop.
            scope.clear_kept_objects();
            scope.low_memory_notification();
            super::run_loop(scope, &tasks);
        }
        super::leave_process();
        crate::stream::read::release_spare();
        super::exceptions::stop_listening(scope);
        snapshot::keep(scope, connect)
    });
    if let Err(obstacle) = kept {
        std::mem::forget(builder);
        return Err(obstacle);
    }
    builder.finish(bytecode)
}
