'use strict';

// The global dispatcher, where Node and every version of the `undici` package look for it. Loading
// this file installs an agent, unless the program has been first.

const { Agent } = require('./agent');
const { LegacyDispatcher } = require('./legacy');

/** @import { Dispatcher } from '../types' */

const kLegacy = Symbol.for('undici.globalDispatcher.1');
const kCurrent = Symbol.for('undici.globalDispatcher.2');
const globals = /** @type {{ [kCurrent]?: Dispatcher, [kLegacy]?: unknown }} */ (globalThis);

/**
 * @param {symbol} key
 * @param {unknown} value
 */
const install = (key, value) => Reflect.defineProperty(globalThis, key, { value, writable: true });

/** @param {Dispatcher} dispatcher */
function setGlobalDispatcher(dispatcher) {
  install(kCurrent, dispatcher);
  install(kLegacy, new LegacyDispatcher(dispatcher));
}

/** It also serves a program that has frozen the global object. */
const usual = new Agent();
if (globals[kCurrent] === undefined) {
  install(kCurrent, usual);
  if (globals[kLegacy] === undefined) install(kLegacy, new LegacyDispatcher(usual));
}

/** @returns {Dispatcher} */
const globalDispatcher = () => globals[kCurrent] ?? usual;

module.exports = { globalDispatcher, setGlobalDispatcher };
