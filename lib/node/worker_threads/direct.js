'use strict';

// `postMessageToThread`: messages between any two threads, at the ports that they are controlled by.

const native = require('native:worker');
const { checkNumber } = require('../../core/errors/check');
const process = require('../../core/process');
const { clearTimeout, setTimeout } = require('../../core/timers/internal');
const { transferListOf, transferring } = require('./clone');
const errors = require('./errors');
const { MessageChannel } = require('./port');
const { thread } = require('../../core/thread');

/**
 * @param {number} id
 * @param {unknown} value
 * @param {unknown} [transfer]
 * @param {number} [timeout]
 */
async function postMessageToThread(id, value, transfer, timeout) {
  if (typeof transfer === 'number' && timeout === undefined) [transfer, timeout] = [[], transfer];
  if (timeout !== undefined) checkNumber(timeout, 'timeout', 0);
  if (id === thread.id) throw errors.ERR_WORKER_MESSAGING_SAME_THREAD();

  const { port1: answers, port2: reply } = new MessageChannel();
  const message = { kind: 'direct', source: thread.id, value, reply };
  const { promise, resolve } = Promise.withResolvers();
  // If nobody takes the message, its port closes.
  answers.once('message', resolve).once('close', () => resolve('FAILED'));
  const timer = timeout === undefined ? undefined : setTimeout(resolve, timeout, 'TIMEOUT');
  try {
    transferring([...transferListOf(transfer), reply], undefined, (...moved) =>
      native.postToThread(id, message, ...moved),
    );
    const failure = await promise;
    if (failure) throw Reflect.get(errors, `ERR_WORKER_MESSAGING_${failure}`)();
  } finally {
    clearTimeout(timer);
    answers.close();
  }
}

/** @param {import('./types').Direct} message */
function receiveDirect({ source, value, reply }) {
  /** @type {string | null} */
  let failure = 'ERRORED';
  try {
    failure = process.emit('workerMessage', value, source) ? null : 'FAILED';
  } catch {
    // The sender hears of it.
  }
  reply.postMessage(failure);
  reply.close();
}

module.exports = { postMessageToThread, receiveDirect };
