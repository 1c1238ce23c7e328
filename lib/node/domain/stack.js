'use strict';

// The domains that have been entered, innermost last. `process.domain` is the active one.

const process = require('../../core/process');

/** @import { Domain } from './types' */

/** @type {Domain[]} */
const stack = [];

/** @type {{ _stack: Domain[], active: Domain | null | undefined }} Becomes the module's exports. */
const shown = { _stack: stack, active: null };

// As in Node, it is an accessor once this module has loaded.
let { domain: current } = process;
Object.defineProperty(process, 'domain', {
  get: () => current,
  set(domain) {
    current = domain;
  },
});

/** @param {Domain | null | undefined} domain */
function activate(domain) {
  shown.active = process.domain = domain;
}

/** @param {Domain} domain */
function push(domain) {
  stack.push(domain);
  activate(domain);
}

/**
 * Leaves a domain, and those entered after it.
 * @param {Domain} domain
 */
function popThrough(domain) {
  const at = stack.lastIndexOf(domain);
  if (at === -1) return;
  stack.length = at;
  activate(stack.at(-1));
}

function clear() {
  stack.length = 0;
  activate(null);
}

/**
 * Calls `body` outside the active domain, so that an error handler cannot trigger itself.
 * @param {() => void} body
 */
function outsideActive(body) {
  const active = process.domain;
  const saved = [...stack];
  while (stack.length > 0 && stack.at(-1) === active) stack.pop();
  activate(stack.at(-1) ?? null);
  body();
  stack.splice(0, Infinity, ...saved);
  activate(active);
}

/** Whether an exception thrown now would reach a domain's 'error' listener. */
const willCatch = () => stack.some((domain) => domain.listenerCount('error') > 0);

module.exports = { clear, outsideActive, popThrough, push, shown, stack, willCatch };
