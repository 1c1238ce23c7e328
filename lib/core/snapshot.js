'use strict';

// How the library's state passes through a program's snapshot (`startup/snapshot/`). What Rust
// holds does not, so a file that has given Rust something, or has cached something of the process,
// says here what to do about it.

/** @typedef {() => void} Step */

const snapshot = {
  isBuilding: false,
  /** Whether this process has started from a program's snapshot. */
  isRestored: false,
  /** @type {Step[]} The library's. */
  savers: [],
  /** @type {Step[]} */
  restorers: [],
  /** @type {Step[]} The program's. */
  serializers: [],
  /** @type {Step[]} */
  deserializers: [],
  /** @type {Step | undefined} */
  main: undefined,
};

/** @param {Step} step Runs after the last of the builder's code. The loop turns again after it. */
function onSave(step) {
  snapshot.savers[snapshot.savers.length] = step;
}

/** @param {Step} step Runs in each process that starts from the snapshot, before any of the program. */
function onRestore(step) {
  snapshot.restorers[snapshot.restorers.length] = step;
}

/** @param {Step} step */
function nowAndOnRestore(step) {
  step();
  onRestore(step);
}

/** @param {string} action */
function refuseInBuilder(action) {
  if (!snapshot.isBuilding) return;
  const error = new Error(`${action} is not supported in startup snapshot`);
  throw Object.assign(error, { code: 'ERR_NOT_SUPPORTED_IN_SNAPSHOT' });
}

module.exports = { nowAndOnRestore, onRestore, onSave, refuseInBuilder, snapshot };
