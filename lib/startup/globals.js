'use strict';

// The globals that Node adds to JavaScript's own.

const buffer = require('../node/buffer');
const process = require('../core/process');
const { option } = require('../core/options');
const { queueMicrotask } = require('../core/ticks');
const timers = require('../node/timers');
const { ERR_INVALID_THIS } = require('../core/errors');
const { defineLazy, defineLazyAccessor } = require('../core/lazy');
const { words } = require('../core/words');

/** Class names by the file that exports them, which loads when one is first read. */
const CLASSES = {
  '../web/blob': 'Blob File',
  '../web/crypto': 'Crypto',
  '../web/crypto/crypto-key': 'CryptoKey',
  '../web/crypto/subtle': 'SubtleCrypto',
  '../web/encoding': 'TextDecoder TextEncoder',
  '../core/webidl/dom-exception': 'DOMException',
  '../core/webidl/quota-exceeded': 'QuotaExceededError',
  '../core/events/abort': 'AbortController AbortSignal',
  '../core/events/event-target': 'CustomEvent Event EventTarget',
  '../web/fetch/form-data': 'FormData',
  '../web/fetch/headers': 'Headers',
  '../web/fetch/request': 'Request',
  '../web/fetch/response': 'Response',
  '../node/perf_hooks': `Performance PerformanceEntry PerformanceMark PerformanceMeasure
    PerformanceObserver PerformanceObserverEntryList PerformanceResourceTiming`,
  '../web/navigator': 'Navigator',
  '../web/storage': 'Storage',
  '../web/streams/compression': 'CompressionStream DecompressionStream',
  '../web/streams/controllers': `ReadableByteStreamController ReadableStreamBYOBRequest
    ReadableStreamDefaultController`,
  '../web/streams/readable': 'ReadableStream',
  '../web/streams/readers': 'ReadableStreamBYOBReader ReadableStreamDefaultReader',
  '../web/streams/strategies': 'ByteLengthQueuingStrategy CountQueuingStrategy',
  '../web/streams/text': 'TextDecoderStream TextEncoderStream',
  '../web/streams/transform': 'TransformStream TransformStreamDefaultController',
  '../web/streams/writable': `WritableStream WritableStreamDefaultController
    WritableStreamDefaultWriter`,
  '../web/url-pattern': 'URLPattern',
  '../node/url/url': 'URL URLSearchParams',
  '../web/websocket': 'WebSocket',
  '../web/websocket/events': 'CloseEvent ErrorEvent',
  '../node/worker_threads/broadcast': 'BroadcastChannel',
  '../node/worker_threads/message-event': 'MessageEvent',
  '../node/worker_threads/port': 'MessageChannel MessagePort',
};

/** @type {(name: string, value: unknown) => void} */
function defineHidden(name, value) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
}

/** @param {boolean} hasFile Without one it is hidden, because to read it gives a warning. */
function defineLocalStorage(hasFile) {
  const open = () => require('../web/storage').openLocalStorage();
  defineLazyAccessor(globalThis, 'localStorage', open, { enumerable: hasFile });
}

/** @type {typeof import('../web/fetch').fetch | undefined} */
let startFetch;

/** @type {NonNullable<typeof startFetch>} */
function fetch(input, init = undefined) {
  return (startFetch ??= require('../web/fetch').fetch)(input, init);
}

Object.defineProperty(globalThis, Symbol.toStringTag, { value: 'global', configurable: true });
// Node has `process`, `Buffer` and `performance` as accessors. V8 inlines no getter of a global, so
// each use would take 12 ns more.
defineHidden('process', process);
defineHidden('Buffer', buffer.Buffer);
defineHidden('console', require('../node/console'));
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

defineLazy(
  globalThis,
  'structuredClone',
  () => require('../node/worker_threads/clone').structuredClone,
);
defineLazy(globalThis, 'atob', () => buffer.atob);
defineLazy(globalThis, 'btoa', () => buffer.btoa);
defineLazyAccessor(globalThis, 'navigator', () => require('../web/navigator').navigator, {
  writable: false,
});
defineLazy(globalThis, 'performance', () => require('../node/perf_hooks/performance').performance);
defineLazyAccessor(globalThis, 'sessionStorage', () =>
  require('../web/storage').openSessionStorage(),
);
Object.defineProperties(
  globalThis,
  Object.getOwnPropertyDescriptors({
    get crypto() {
      if (/** @type {unknown} */ (this ?? globalThis) !== globalThis) {
        throw ERR_INVALID_THIS('nullish or must be the global object');
      }
      return require('../web/crypto').crypto;
    },
  }),
);
defineLocalStorage(false);
for (const [file, names] of Object.entries(CLASSES)) {
  for (const name of words(names)) defineLazy(globalThis, name, () => require(file)[name], false);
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
    require('../node/http/agent/proxy-settings').followProxyVariables();
  }
  if (option('--localstorage-file')) defineLocalStorage(true);
  if (option('--no-experimental-webstorage')) {
    for (const name of ['localStorage', 'sessionStorage', 'Storage'])
      Reflect.deleteProperty(globalThis, name);
  }
  // V8 has defined it, if its flag was given.
  if ('ShadowRealm' in globalThis) require('../node/vm/shadow-realm').enableShadowRealms();
  if (option('--experimental-eventsource')) {
    defineLazy(
      globalThis,
      'EventSource',
      () => require('../web/fetch/event-source').EventSource,
      false,
    );
  }
}

module.exports = { applyGlobalOptions };
