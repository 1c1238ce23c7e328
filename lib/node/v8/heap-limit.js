'use strict';

// What is written when the heap is full: first the profiles and snapshots, one of each at a time, and
// last the report.

const { writeError } = require('native:process');
const native = require('native:v8');
const { checkInteger } = require('../../core/errors/check');
const seams = require('../../core/seams');
const { defaultFileName, writeHeapSnapshot } = require('./heap');

/** @type {number} Undefined, which is not above zero, until snapshots are asked for. */
let snapshotsLeft;
/** @type {number} Likewise. */
let profilesLeft;
/** @type {(() => void) | undefined} */
let onExhausted;

function writeSnapshot() {
  snapshotsLeft--;
  try {
    writeError(`Wrote snapshot to ${require('../path').resolve(writeHeapSnapshot())}\n`);
  } catch (error) {
    writeError(`Failed to write a heap snapshot: ${/** @type {Error} */ (error).message}\n`);
  }
}

/** Returns whether the heap is being sampled. If not, there will be no more tries. */
function writeProfile() {
  profilesLeft--;
  try {
    const profile = seams.profilers().heapProfileSoFar();
    if (profile === undefined) {
      profilesLeft = 0;
      return false;
    }
    const file = require('../path').resolve(defaultFileName('heapprofile'));
    require('../fs').writeFileSync(file, profile, { mode: 0o600 });
    writeError(`Wrote heap profile to ${file}\n`);
  } catch (error) {
    writeError(`Failed to write a heap profile: ${/** @type {Error} */ (error).message}\n`);
  }
  return true;
}

/**
 * Returns whether there is more to do the next time.
 * @param {boolean} isLastChance The program cannot go on after this call.
 */
function onHeapFull(isLastChance) {
  const writesProfile = profilesLeft > 0 && writeProfile();
  const writesSnapshot = snapshotsLeft > 0;
  if (writesSnapshot) writeSnapshot();
  if (isLastChance || !(writesProfile || writesSnapshot)) onExhausted?.();
  if (isLastChance) writeError('FATAL ERROR: Allocation failed - JavaScript heap out of memory\n');
  return profilesLeft > 0 || snapshotsLeft > 0 || onExhausted !== undefined;
}

/** @param {unknown} limit How many to write. Only the first call counts. */
function setHeapSnapshotNearHeapLimit(limit) {
  checkInteger(limit, 'limit', 1, 2 ** 32 - 1);
  if (snapshotsLeft !== undefined) return;
  snapshotsLeft = limit;
  native.watchHeapLimit(onHeapFull);
}

/** @param {unknown} limit How many to write. Only the first call counts. */
function setHeapProfileNearHeapLimit(limit) {
  checkInteger(limit, 'limit', 1, 2 ** 32 - 1);
  if (profilesLeft !== undefined) return;
  profilesLeft = limit;
  native.watchHeapLimit(onHeapFull);
}

/** @param {(() => void) | undefined} listener Called in place of V8's fatal error. */
function onHeapExhausted(listener) {
  onExhausted = listener;
  if (listener !== undefined) native.watchHeapLimit(onHeapFull);
}

module.exports = { onHeapExhausted, setHeapProfileNearHeapLimit, setHeapSnapshotNearHeapLimit };
