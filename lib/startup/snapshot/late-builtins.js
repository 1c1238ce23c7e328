'use strict';

// V8 leaves some built-ins out of a heap that is to be saved, and adds them as a process starts. It
// aborts if their names are taken by then, as they are by a polyfill.

const { writeError } = require('native:process');
const process = require('../../core/process');
const { onRestore } = require('../../core/snapshot');
const { words } = require('../../core/words');

/** Node's exit code for a snapshot that cannot be made. */
const SNAPSHOT_FAILURE = 14;
const USUAL_LIMIT = 10;

/** @type {[holder: object, name: string, keys: string[]][]} A test compares these with V8's. */
const LATE = [
  [globalThis, 'globalThis', words('SharedArrayBuffer Temporal WebAssembly')],
  [Error, 'Error', ['stackTraceLimit']],
  [Date.prototype, 'Date.prototype', ['toTemporalInstant']],
  [Iterator, 'Iterator', words('concat zip zipKeyed')],
  [Iterator.prototype, 'Iterator.prototype', words('includes join')],
];

let lentLimit = USUAL_LIMIT;

/** Without it, errors have no stack. */
function lendStackTraceLimit() {
  Error.stackTraceLimit = lentLimit = require('native:options').stackTraceLimit() ?? USUAL_LIMIT;
}

/** What the program has under those names goes back on top of V8's own. */
function setAsideLateBuiltins() {
  if (Error.stackTraceLimit === lentLimit) {
    Reflect.deleteProperty(Error, 'stackTraceLimit');
  } else if (Error.stackTraceLimit !== undefined) {
    writeError(
      'Error.stackTraceLimit has been modified by the snapshot builder script.\n' +
        'It will be preserved after snapshot deserialization, whatever --stack-trace-limit says.\n',
    );
  }
  for (const [holder, name, keys] of LATE) {
    for (const key of keys) {
      const own = Object.getOwnPropertyDescriptor(holder, key);
      if (!Object.isExtensible(holder) || !Reflect.deleteProperty(holder, key)) {
        writeError(`Cannot build the snapshot: ${name}.${key} has to stay configurable.\n`);
        process.reallyExit(SNAPSHOT_FAILURE);
      }
      if (own !== undefined) onRestore(() => Object.defineProperty(holder, key, own));
    }
  }
}

module.exports = { lendStackTraceLimit, setAsideLateBuiltins };
