'use strict';

// Loading this file lets sessions reach this thread. V8's inspector starts with the first of them.

const native = require('native:inspector');
const console = require('../console');
const process = require('../../core/process');
const { thread } = require('../../core/thread');
const { nowAndOnRestore, onSave } = require('../../core/snapshot');

const title = () => (thread.id === 0 ? `${process.title}[${process.pid}]` : `Worker[${thread.id}]`);

/** @type {(topic: string, detail: unknown) => void} */
function onNews(topic, detail) {
  if (topic === 'debugger') require('./reporting').startReporting();
  else if (topic === 'asyncStacks')
    require('./reporting').traceAsyncTasks(/** @type {boolean} */ (detail));
  else if (topic === 'commandLine')
    require('./reporting').extendCommandLine(/** @type {object} */ (detail));
  else if (topic === 'disconnect') require('./domains').forget(/** @type {number} */ (detail));
  else {
    const { 0: session, 1: request } = /** @type {[number, string]} */ (detail);
    require('./domains').answer(session, request);
  }
}

// V8's inspector puts a native function in its place, which a snapshot cannot hold.
const { createTask } = console;
onSave(() => Reflect.set(console, 'createTask', createTask));

nowAndOnRestore(() => native.prepare(title(), onNews));

module.exports = { native, title };
