'use strict';

// The globals that Node adds to JavaScript's own.

const buffer = require('../buffer');
const process = require('../process');
const { option } = require('../process/options');
const { queueMicrotask } = require('../process/ticks');
const timers = require('../timers');
const { defineLazy } = require('./lazy');

/** Class names by the file that exports them, which loads when one is first read. */
const CLASSES = {
  '../buffer/blob': 'Blob File',
  '../crypto/web': 'Crypto',
  '../crypto/web/crypto-key': 'CryptoKey',
  '../crypto/web/subtle': 'SubtleCrypto',
  '../encoding': 'TextDecoder TextEncoder',
  '../errors/dom-exception': 'DOMException',
  '../errors/quota-exceeded': 'QuotaExceededError',
  '../events/abort': 'AbortController AbortSignal',
  '../events/event-target': 'CustomEvent Event EventTarget',
  '../fetch/form-data': 'FormData',
  '../fetch/headers': 'Headers',
  '../fetch/request': 'Request',
  '../fetch/response': 'Response',
  '../perf_hooks': `Performance PerformanceEntry PerformanceMark PerformanceMeasure
    PerformanceObserver PerformanceObserverEntryList PerformanceResourceTiming`,
  '../process/navigator': 'Navigator',
  '../storage': 'Storage',
  '../stream/web/compression': 'CompressionStream DecompressionStream',
  '../stream/web/controllers': `ReadableByteStreamController ReadableStreamBYOBRequest
    ReadableStreamDefaultController`,
  '../stream/web/readable': 'ReadableStream',
  '../stream/web/readers': 'ReadableStreamBYOBReader ReadableStreamDefaultReader',
  '../stream/web/strategies': 'ByteLengthQueuingStrategy CountQueuingStrategy',
  '../stream/web/text': 'TextDecoderStream TextEncoderStream',
  '../stream/web/transform': 'TransformStream TransformStreamDefaultController',
  '../stream/web/writable': `WritableStream WritableStreamDefaultController
    WritableStreamDefaultWriter`,
  '../url/pattern': 'URLPattern',
  '../url/url': 'URL URLSearchParams',
  '../websocket': 'WebSocket',
  '../websocket/events': 'CloseEvent ErrorEvent',
  '../worker_threads/broadcast': 'BroadcastChannel',
  '../worker_threads/message-event': 'MessageEvent',
  '../worker_threads/port': 'MessageChannel MessagePort',
};

/** @type {(name: string, value: unknown) => void} */
function defineHidden(name, value) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
}

/** @param {boolean} hasFile Without one it is hidden, because to read it gives a warning. */
function defineLocalStorage(hasFile) {
  defineLazy(globalThis, 'localStorage', () => require('../storage').openLocalStorage(), hasFile);
}

/** @type {typeof import('../fetch').fetch | undefined} */
let startFetch;

/** @type {(input: any, init?: any) => Promise<unknown>} */
function fetch(input, init = undefined) {
  return (startFetch ??= require('../fetch').fetch)(input, init);
}

Object.defineProperty(globalThis, Symbol.toStringTag, { value: 'global', configurable: true });
defineHidden('process', process);
defineHidden('Buffer', buffer.Buffer);
defineHidden('console', require('../console'));
Object.assign(globalThis, {
  global: globalThis,
  clearImmediate: timers.clearImmediate,
  setImmediate: timers.setImmediate,
  clearInterval: timers.clearInterval,
  clearTimeout: timers.clearTimeout,
  setInterval: timers.setInterval,
  setTimeout: timers.setTimeout,
  queueMicrotask,
  fetch,
});

defineLazy(globalThis, 'structuredClone', () => require('../worker_threads/clone').structuredClone);
defineLazy(globalThis, 'atob', () => buffer.atob);
defineLazy(globalThis, 'btoa', () => buffer.btoa);
defineLazy(globalThis, 'navigator', () => require('../process/navigator').navigator);
defineLazy(globalThis, 'performance', () => require('../perf_hooks/performance').performance);
defineLazy(globalThis, 'crypto', () => require('../crypto/web').crypto);
defineLazy(globalThis, 'sessionStorage', () => require('../storage').openSessionStorage());
defineLocalStorage(false);
for (const [file, names] of Object.entries(CLASSES)) {
  for (const name of names.split(/\s+/))
    defineLazy(globalThis, name, () => require(file)[name], false);
}

/** Adds and removes the globals that depend on the command line. */
function applyGlobalOptions() {
  // It is no standard, and Node does not have it.
  Reflect.deleteProperty(Intl, 'v8BreakIterator');
  if (option('--no-experimental-websocket')) {
    for (const name of ['WebSocket', 'CloseEvent']) Reflect.deleteProperty(globalThis, name);
  }
  if (option('--no-experimental-global-navigator')) {
    for (const name of ['navigator', 'Navigator']) Reflect.deleteProperty(globalThis, name);
  }
  if (option('--use-env-proxy')) {
    require('../http/agent/proxy-settings').followProxyVariables();
  }
  if (option('--localstorage-file')) defineLocalStorage(true);
  if (option('--no-experimental-webstorage')) {
    for (const name of ['localStorage', 'sessionStorage', 'Storage'])
      Reflect.deleteProperty(globalThis, name);
  }
  if (option('--experimental-eventsource')) {
    defineLazy(
      globalThis,
      'EventSource',
      () => require('../fetch/event-source').EventSource,
      false,
    );
  }
}

module.exports = { applyGlobalOptions };
