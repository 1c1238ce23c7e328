'use strict';

// What `node.h` and `node_buffer.h` ask of JavaScript: see `crates/native/napi/include`.
// Addons that are already built call these by name, so none may change until V8 does.

const scope = require('../../../core/callback-scope');
const { kTriggerId } = require('../../../core/callback-scope/keys');
const { errnoMessage, errnoName } = require('../../../core/errors/system');
const { Buffer } = require('../../buffer');
const { normalizeEncoding } = require('../../buffer/encodings');

/** By `node::encoding`. */
const ENCODINGS = /** @type {const} */ ([
  'ascii',
  'utf8',
  'base64',
  'utf16le',
  'latin1',
  'hex',
  'buffer',
  'base64url',
]);

/**
 * An addon holds only an id. Its resource is not kept, since that often owns the id.
 * @type {Map<number, scope.Context>}
 */
const contexts = new Map();

/**
 * @param {object} resource
 * @param {number} id 0 for none.
 * @param {number} triggerId
 */
function enterById(resource, id, triggerId) {
  const entered = id === 0 ? {} : resource;
  Reflect.defineProperty(entered, kTriggerId, { value: triggerId, writable: true });
  const context = contexts.has(id) ? contexts.get(id) : scope.getContext();
  scope.enter(/** @type {scope.AsyncResource} */ (entered), id, context);
}

/**
 * @param {string} message
 * @param {Record<string, unknown>} details Those that are undefined are left out.
 */
function errorWith(message, details) {
  const given = Object.entries(details).filter(([, value]) => value !== undefined);
  return Object.assign(new Error(message), Object.fromEntries(given));
}

/**
 * @param {string} before
 * @param {string} [path]
 */
const quoted = (before, path) => (path === undefined ? '' : `${before}'${path}'`);

module.exports = {
  defaultTriggerId: scope.defaultTriggerId,
  executionAsyncId: scope.executionAsyncId,
  triggerAsyncId: scope.triggerAsyncId,
  enterById,

  /**
   * @param {object} resource
   * @param {string} type
   * @param {number} triggerId
   */
  initById(resource, type, triggerId) {
    const id = scope.nextAsyncId();
    contexts.set(id, scope.getContext());
    scope.listeners.init?.(id, type, triggerId, resource);
    return id;
  },

  /** @param {number} id */
  destroyById(id) {
    if (contexts.delete(id)) scope.listeners.destroy?.(id);
  },

  /**
   * @param {object} receiver
   * @param {number} id
   * @param {number} triggerId
   * @param {Function} callback
   * @param {unknown[]} args
   * @returns {unknown}
   */
  callById(receiver, id, triggerId, callback, args) {
    enterById(receiver, id, triggerId);
    try {
      return Reflect.apply(callback, receiver, args);
    } finally {
      scope.leave();
    }
  },

  /**
   * @param {unknown} name
   * @param {number} otherwise
   */
  encodingNumber(name, otherwise) {
    if (typeof name !== 'string') return otherwise;
    const plain = name === 'buffer' ? name : normalizeEncoding(name);
    const number = ENCODINGS.findIndex((it) => it === plain);
    return number < 0 ? otherwise : number;
  },

  /**
   * @param {Buffer} bytes
   * @param {number} encoding
   */
  textOf(bytes, encoding) {
    const name = ENCODINGS[encoding];
    return name === 'buffer' ? bytes : bytes.toString(name);
  },

  /**
   * @param {unknown} text A view passes for its bytes.
   * @param {number} encoding
   * @param {number} [limit] No character is cut to meet it.
   */
  bytesOf(text, encoding, limit = Infinity) {
    if (ArrayBuffer.isView(text)) return text;
    const chosen = ENCODINGS[encoding];
    const name = chosen === 'buffer' ? 'utf8' : chosen;
    const bytes = Buffer.from(`${text}`, name);
    if (bytes.length <= limit) return bytes;
    return bytes.subarray(0, bytes.write(`${text}`, 0, limit, name));
  },

  /**
   * @param {number} errno Positive.
   * @param {string | undefined} syscall
   * @param {string} message
   * @param {string} [path]
   */
  errnoError(errno, syscall, message, path) {
    const code = errnoName(-errno);
    return errorWith(`${code}, ${message}${quoted(' ', path)}`, { errno, code, path, syscall });
  },

  /**
   * @param {number} errno Negative.
   * @param {string} [syscall]
   * @param {string} [message]
   * @param {string} [path]
   * @param {string} [dest]
   */
  uvError(errno, syscall, message = errnoMessage(errno), path, dest) {
    const code = errnoName(errno);
    const text = `${code}: ${message}, ${syscall}${quoted(' ', path)}${quoted(' -> ', dest)}`;
    return errorWith(text, { errno, code, syscall, path, dest });
  },
};
