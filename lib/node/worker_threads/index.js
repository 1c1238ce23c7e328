'use strict';

// `node:worker_threads`. A worker is the same runtime on another thread, and a thread's ports share
// one waker. A worker's standard streams and fatal errors travel as messages on its control port. A
// parent's questions, such as `cpuUsage`, interrupt it.
//
// Many programs ask only for `isMainThread`, so the rest loads on first use.

const { defineLazy } = require('../../core/lazy');
const { codedError } = require('../../core/errors/define');
const { withLength } = require('../../core/members');
const seams = require('../../core/seams');
const { SHARE_ENV, thread } = require('../../core/thread');

/** @import { PortHandle } from './port-handle' */

/** Exports by the file that has them. */
const LAZY = {
  './broadcast': 'BroadcastChannel',
  './clone': 'isMarkedAsUntransferable markAsUncloneable markAsUntransferable',
  './direct': 'postMessageToThread',
  './locks': 'locks',
  './port': 'MessageChannel MessagePort',
  './worker': 'Worker',
};

/**
 * @param {unknown} port
 * @returns {PortHandle}
 */
function handleOf(port) {
  const handle =
    /** @type {Record<symbol, PortHandle> | undefined} */ (port)?.[require('./clone').kPort] ??
    require('./broadcast').broadcastHandleOf(port);
  if (handle !== undefined) return handle;
  throw codedError(
    'ERR_INVALID_ARG_TYPE',
    TypeError,
    'The "port" argument must be a MessagePort instance',
  );
}

/** @param {unknown} port */
function receiveMessageOnPort(port) {
  const message = handleOf(port).receive();
  return message === require('./port-handle').NOTHING ? undefined : { message };
}

/** @type {(port: unknown, context: unknown) => unknown} */
function moveMessagePortToContext(port, context) {
  if (!handleOf(port).isOpen) throw require('./errors').ERR_CLOSED_MESSAGE_PORT();
  const { globalOf, isContext } = seams.vmContexts();
  if (typeof context !== 'object' || context === null || !isContext(context)) {
    throw codedError('ERR_INVALID_ARG_TYPE', TypeError, 'Invalid context argument');
  }
  const global = /** @type {object} */ (globalOf(context, 'context'));
  const { destinationIn } = /** @type {typeof import('./context-port')} */ (
    seams.vmLibrary().loadIn(global, 'node/worker_threads/context-port')
  );
  const owner = /** @type {import('./types').PortOwner} */ (port);
  return require('./clone').movePort(owner, destinationIn(global));
}

/** @type {(key: unknown, value?: unknown) => void} */
function setEnvironmentData(key, value) {
  if (value === undefined) thread.environmentData.delete(key);
  else thread.environmentData.set(key, value);
}

/** @param {unknown} key */
function getEnvironmentData(key) {
  return thread.environmentData.get(key);
}

module.exports = {
  isInternalThread: thread.isInternal,
  isMainThread: thread.id === 0,
  threadId: thread.id,
  threadName: thread.name,
  parentPort: thread.parentPort,
  workerData: thread.workerData,
  resourceLimits: thread.resourceLimits,
  SHARE_ENV,
  getEnvironmentData,
  setEnvironmentData,
  moveMessagePortToContext: withLength(moveMessagePortToContext, 0),
  receiveMessageOnPort,
};

for (const [file, names] of Object.entries(LAZY)) {
  for (const name of names.split(' ')) defineLazy(module.exports, name, () => require(file)[name]);
}
