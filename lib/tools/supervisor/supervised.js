'use strict';

// A process of `--cluster`: it reports to its supervisor, and ends when it is told to.

const { callSites } = require('native:util');
const process = require('../../core/process');
const { interceptSignal } = require('../../node/process/signals');
const {
  clearInterval,
  setImmediate,
  setInterval,
  setTimeout,
} = require('../../core/timers/internal');
const { Line, cluster } = require('../../node/cluster/base');
const { prepareLastWords } = require('./last-words');

/** @import { Control, Endpoint } from '../../node/child_process/types' */
/** @import { Vitals } from '../../node/cluster/types' */
/** @import { Server } from '../../node/net/types' */

/** Milliseconds that clients get to leave by themselves. A default HTTP server waits as long. */
const GRACE = 6000;
const CHECK_INTERVAL = 10;

/** @param {Server[]} servers */
const countConnections = (servers) => servers.reduce((sum, server) => sum + server._connections, 0);

/**
 * Tells the program's listeners, if it has any. The signal's default action is not taken.
 * @param {string} signal
 */
function emitSignal(signal) {
  process.emit(signal, signal, require('../../node/child_process/signals').signalNumber(signal));
}

/** @param {(place: string) => void} notice Called when the program first reads `isPrimary`. */
function noticePrimaryCheck(notice) {
  let isNoticed = false;
  function get() {
    if (isNoticed) return false;
    // An `import` reads every export, and that is not the program's doing.
    const [, , file, line] = callSites(2, 1)[0] ?? [];
    isNoticed = Boolean(file) && !file.startsWith('node:');
    if (isNoticed) notice(`${file}:${line}`);
    return false;
  }
  for (const name of ['isPrimary', 'isMaster']) {
    /** @param {unknown} value */
    const set = (value) => Object.defineProperty(cluster, name, { value, writable: true });
    Object.defineProperty(cluster, name, { get, set });
  }
}

/**
 * The program hears of the signal only when its clients have left, or have had the time to:
 * a handler that closes the server or exits would cut them off.
 * @param {Server[]} servers They get no new connection.
 * @param {string} signal
 * @param {number} timeout
 * @param {() => void} beforeEnd
 */
function drainAndEnd(servers, signal, timeout, beforeEnd) {
  const grace = Math.min(GRACE, timeout / 2);
  if (countConnections(servers) > 0)
    require('../../node/cluster/drain').drainClients(servers, grace);

  let isGraceOver = false;
  // The poll comes between, and reads the requests that a handler's `close()` would cut off.
  setTimeout(() => setImmediate(() => (isGraceOver = true)), grace).unref();
  const checking = setInterval(() => {
    const hasHandler = process.listenerCount(signal) > 0;
    if (countConnections(servers) > 0 && !(hasHandler && isGraceOver)) return;
    clearInterval(checking);
    beforeEnd();
    if (!hasHandler) process.exit();
    // Even if the program listens for messages, none will come.
    process.channel?.unref();
    emitSignal(signal);
  }, CHECK_INTERVAL);

  setTimeout(() => {
    const state = `after ${timeout} ms, with ${countConnections(servers)} connections open`;
    process.stderr.write(`gyre --cluster: ending process ${process.pid} ${state}\n`);
    process.exit();
  }, timeout).unref();
}

/**
 * @param {() => Server[]} listServers Those that get their connections from the supervisor.
 * @returns {() => void} To be called when a socket listens, before the program hears of it.
 */
function obeySupervisor(listServers) {
  const timeout = Number(process.env.GYRE_CLUSTER_TIMEOUT);
  delete process.env.GYRE_CLUSTER_TIMEOUT;
  delete process.env.GYRE_CLUSTER_SIZE;

  let isDraining = false;
  /** @type {(() => Vitals) | undefined} */
  let takeVitals;
  const report = () => line.send({ act: 'alive', vitals: takeVitals?.() });
  /** @type {Line} */
  const line = new Line(/** @type {Endpoint} */ (process), {
    drain: ({ signal }) => drain(signal),
    signal: ({ signal }) => emitSignal(signal),
    probe: report,
    measure() {
      takeVitals = require('./vitals').startMeasuring(() => countConnections(listServers()));
      report();
    },
  });
  prepareLastWords();
  noticePrimaryCheck((place) => line.send({ act: 'askedIfPrimary', place }));
  // A terminal or a service manager signals the whole group, and the supervisor is to go first.
  const releases = ['SIGINT', 'SIGTERM'].map((signal) =>
    interceptSignal(signal, () => line.send({ act: 'signalled', signal })),
  );
  interceptSignal('SIGHUP', (emit) => emit());

  /** @param {string} signal */
  function drain(signal) {
    if (isDraining) return;
    isDraining = true;
    drainAndEnd(listServers(), signal, timeout, () => {
      report();
      for (const release of releases) release();
    });
  }

  process.once('disconnect', () => {
    cluster.worker.emit('disconnect');
    drain('SIGTERM');
  });
  // The cluster's own listeners are not to keep a program alive that has finished.
  const ownListeners = process.listenerCount('message') + process.listenerCount('disconnect');
  for (let count = 0; count < ownListeners; count++)
    /** @type {Control} */ (process.channel).unrefCounted();
  setImmediate(() => line.send({ act: 'loaded' }));
  // What the program does in its `listen` callback is still part of its start.
  return () => setImmediate(() => line.send({ act: 'serving' }));
}

module.exports = { obeySupervisor };
