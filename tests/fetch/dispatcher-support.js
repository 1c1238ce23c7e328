'use strict';

const { once } = require('node:events');

const kGlobal = Symbol.for('undici.globalDispatcher.2');

async function globalDispatcher() {
  await fetch('data:,');
  return globalThis[kGlobal];
}

/** An agent of the global dispatcher's class, for the length of a test. */
async function agentWith(t, options) {
  const agent = new (await globalDispatcher()).constructor(options);
  t.after(() => agent.destroy());
  return agent;
}

const fetchText = async (input, init) => (await fetch(input, init)).text();

/** Settles at the emitter's close, or at an error that comes before. */
const closeOf = (emitter) => once(emitter, 'close').catch(() => {});

module.exports = { agentWith, closeOf, fetchText, globalDispatcher, kGlobal };
