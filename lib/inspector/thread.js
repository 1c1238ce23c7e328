'use strict';

// Loading this file lets sessions reach this thread. V8's inspector starts with the first of them.

const native = require('native:inspector');
const process = require('../process');
const { thread } = require('../worker_threads/thread');

const title = thread.id === 0 ? `${process.title}[${process.pid}]` : `Worker[${thread.id}]`;

native.prepare(title, (/** @type {string} */ topic, /** @type {boolean} */ isOn) => {
  if (topic === 'debugger') require('./reporting').startReporting();
  else require('./reporting').traceAsyncTasks(isOn);
});

module.exports = { native, title };
