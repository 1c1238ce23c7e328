'use strict';

// The protocol's `DOMStorage` and `Storage` domains, and the events that `inspector.DOMStorage` sends.

const { checkBoolean, checkObject } = require('../../core/errors/check');
const { option } = require('../../core/options');
const { resolve } = require('../path');
const { pathToFileURL } = require('../url/file');
const { native } = require('./thread');

const { stringify } = JSON;

const SERVER_ERROR = -32000;

/** @type {Record<string, string[]>} What each event has besides its `storageId`. */
const FIELDS = {
  domStorageItemAdded: ['key', 'newValue'],
  domStorageItemRemoved: ['key'],
  domStorageItemUpdated: ['key', 'oldValue', 'newValue'],
  domStorageItemsCleared: [],
};

/** @type {Set<number>} */
const listeners = new Set();
/** @type {Map<boolean, string[][]>} What the program shows in place of a storage, by `isLocalStorage`. */
const registered = new Map();

const storageKey = pathToFileURL(resolve(option('--localstorage-file') ?? '')).href;

/**
 * @param {string} event
 * @param {unknown} [params]
 */
function emit(event, params = {}) {
  checkObject(params, 'params');
  if (event === 'registerStorage') return register(params);
  const fields = ['storageId', ...FIELDS[event]].map((name) => [name, params[name]]);
  const text = stringify({ method: `DOMStorage.${event}`, params: Object.fromEntries(fields) });
  for (const session of listeners) native.send(session, text);
}

/** @param {Record<string, unknown>} params */
function register({ isLocalStorage, storageMap }) {
  checkBoolean(isLocalStorage, 'params.isLocalStorage');
  checkObject(storageMap, 'params.storageMap');
  const entries = Object.entries(storageMap).map(([key, value]) => [key, `${value}`]);
  registered.set(isLocalStorage, entries);
}

/** @type {(isLocalStorage: boolean, event: string, fields?: object) => void} */
function reportChange(isLocalStorage, event, fields) {
  emit(event, { storageId: { securityOrigin: '', storageKey, isLocalStorage }, ...fields });
}

/** @param {boolean} isLocal */
function itemsOf(isLocal) {
  if (isLocal && !option('--localstorage-file')) return [];
  return Object.entries(Reflect.get(globalThis, isLocal ? 'localStorage' : 'sessionStorage') ?? {});
}

/** @param {number} session */
const forget = (session) => void listeners.delete(session);

/** @type {Record<string, (session: number, params: { storageId: unknown }) => object | void>} */
const COMMANDS = {
  'DOMStorage.enable': (session) => void listeners.add(session),
  'DOMStorage.disable': forget,

  'DOMStorage.getDOMStorageItems'(session, { storageId }) {
    if (!listeners.has(session)) {
      const error = new Error('DOMStorage domain is not enabled');
      throw Object.assign(error, { protocolCode: SERVER_ERROR });
    }
    checkObject(storageId, 'storageId');
    const isLocal = storageId.isLocalStorage === true;
    return { entries: registered.get(isLocal) ?? itemsOf(isLocal) };
  },

  'Storage.getStorageKey': () => ({ storageKey }),
};

module.exports = { COMMANDS, emit, forget, reportChange };
