'use strict';

// A watched process tells its watcher each file that it loads, over a pipe of their own.

const { observer } = require('../../core/probes/module');
const process = require('../../core/process');

/** @import { ChildProcess, SpawnOptions } from '../../node/child_process/types' */

/** After the standard streams. */
const FD = 3;

/**
 * Adds the pipe to the options of `spawn`, whose `stdio` is an array.
 * @param {SpawnOptions} how
 * @returns {SpawnOptions}
 */
function reporting(how) {
  const stdio = /** @type {'pipe'[]} */ (how.stdio).toSpliced(FD, 0, 'pipe');
  return { ...how, stdio, env: { ...how.env, GYRE_WATCH_FD: FD } };
}

/** @type {(child: ChildProcess, onFile: (path: string) => void) => void} */
function listen(child, onFile) {
  let unfinished = '';
  /** @type {import('../../node/stream/types').Readable} */ (child.stdio[FD])
    .setEncoding('utf8')
    .on('data', (/** @type {string} */ chunk) => {
      const paths = (unfinished + chunk).split('\0');
      unfinished = /** @type {string} */ (paths.pop());
      for (const path of paths) onFile(path);
    });
}

function reportToWatcher() {
  const { writeFileSync } = require('../../node/fs');
  delete process.env.GYRE_WATCH_FD;
  let isHeard = true;
  observer.add((path) => {
    try {
      if (isHeard) writeFileSync(FD, `${path}\0`);
    } catch {
      // The program goes on when its watcher has gone.
      isHeard = false;
    }
  });
}

/** For a parent that watches in Node's way, and so has set `WATCH_REPORT_DEPENDENCIES`. */
function reportToParent() {
  observer.add((path) => process.connected && process.send?.({ 'watch:require': [path] }));
}

module.exports = { listen, reportToParent, reportToWatcher, reporting };
