'use strict';

// `node:inspector`. V8's inspector starts with the first session. Other threads reach a runtime
// through its mailbox, whether it is idle, busy or paused. `domains.js` has the domains that the
// library answers, such as `Network`, which is fed by diagnostics channels.

const { debuggerConsole } = require('./reporting');
const { close, open, url, waitForDebugger } = require('./server');
const { Session } = require('./session');
const { words } = require('../../core/words');

const NETWORK = `requestWillBeSent responseReceived loadingFinished loadingFailed dataSent
  dataReceived webSocketCreated webSocketClosed webSocketHandshakeResponseReceived`;
const DOM_STORAGE = `domStorageItemAdded domStorageItemRemoved domStorageItemUpdated
  domStorageItemsCleared registerStorage`;

/**
 * @param {string} events
 * @param {() => { emit: (event: string, params?: object) => void }} load
 */
function emittersOf(events, load) {
  /** @type {(event: string) => (params?: object) => void} */
  const emitterOf = (event) => (params) => load().emit(event, params);
  return Object.fromEntries(words(events).map((event) => [event, emitterOf(event)]));
}

module.exports = {
  open,
  close,
  url,
  waitForDebugger,
  console: debuggerConsole,
  Session,
  Network: emittersOf(NETWORK, () => require('./network/domain')),
  NetworkResources: {
    /** @type {(url: string, data: string) => void} */
    put: (url, data) => require('./resources').put(url, data),
  },
  DOMStorage: emittersOf(DOM_STORAGE, () => require('./storage')),
};
