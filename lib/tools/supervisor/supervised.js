'use strict';

// A process of `--cluster`: it reports to its supervisor, and ends when it is told to.

const process = require('../../core/process');
const { interceptSignal } = require('../../node/process/signals');
const {
  clearInterval,
  setImmediate,
  setInterval,
  setTimeout,
} = require('../../core/timers/internal');
const { Line, cluster } = require('../../node/cluster/base');

/** @import { Control, Endpoint } from '../../node/child_process/types' */
/** @import { Server } from '../../node/net/types' */

/** Milliseconds that clients get to leave by themselves. A default HTTP server waits as long. */
const GRACE = 6000;
const CHECK_INTERVAL = 10;

/**
 * The program hears of the signal only when its clients have left, or have had the time to:
 * a handler that closes the server or exits would cut them off.
 * @param {Server[]} servers They get no new connection.
 * @param {string} signal
 * @param {number} timeout
 * @param {() => void} releaseSignals
 */
function drainAndEnd(servers, signal, timeout, releaseSignals) {
  const grace = Math.min(GRACE, timeout / 2);
  const countConnections = () => servers.reduce((sum, server) => sum + server._connections, 0);
  if (countConnections() > 0) require('../../node/cluster/drain').drainClients(servers, grace);

  let isGraceOver = false;
  setTimeout(() => (isGraceOver = true), grace).unref();
  const checking = setInterval(() => {
    const isDrained = countConnections() === 0;
    if (process.listenerCount(signal) === 0) {
      if (isDrained) process.exit();
    } else if (isDrained || isGraceOver) {
      clearInterval(checking);
      releaseSignals();
      // Even if the program listens for messages, none will come.
      process.channel?.unref();
      process.emit(
        signal,
        signal,
        require('../../node/child_process/signals').signalNumber(signal),
      );
    }
  }, CHECK_INTERVAL);

  setTimeout(() => {
    const state = `after ${timeout} ms, with ${countConnections()} connections open`;
    process.stderr.write(`gyre --cluster: ending process ${process.pid} ${state}\n`);
    process.exit();
  }, timeout).unref();
}

/** @param {() => Server[]} listServers Those that get their connections from the supervisor. */
function obeySupervisor(listServers) {
  const timeout = Number(process.env.GYRE_CLUSTER_TIMEOUT);
  delete process.env.GYRE_CLUSTER_TIMEOUT;
  delete process.env.GYRE_CLUSTER_SIZE;

  let isDraining = false;
  const line = new Line(/** @type {Endpoint} */ (process), {
    drain: ({ signal }) => drain(signal),
  });
  // A terminal or a service manager signals the whole group, and the supervisor is to go first.
  const releases = ['SIGINT', 'SIGTERM'].map((signal) =>
    interceptSignal(signal, () => line.send({ act: 'signalled', signal })),
  );
  interceptSignal('SIGHUP', (emit) => emit());

  /** @param {string} signal */
  function drain(signal) {
    if (isDraining) return;
    isDraining = true;
    drainAndEnd(listServers(), signal, timeout, () => releases.forEach((release) => release()));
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
}

module.exports = { obeySupervisor };
