'use strict';

// `node:util`: mostly a table of what lives elsewhere. Nearly every program loads this file, so the
// larger functions load their code on first call.

const native = require('native:util');
const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { checkString } = require('../../core/errors/check');
const { debuglog } = require('../../core/debuglog');
const { deprecate } = require('../../core/deprecate');
const { format, formatWithOptions } = require('../../core/inspect/format');
const { inspect } = require('../../core/inspect');
const { deferred, defineGetters } = require('../../core/members');
const { callbackify, promisify } = require('./promisify');

const systemErrors = () => require('./system-errors');
const transferableSignal = () => require('./transferable-signal');
const seams = require('../../core/seams');

const deepEqual = deferred('deepEqual', 3, () => require('./deep-equal'));

/**
 * @param {Function} ctor
 * @param {Function} superCtor
 */
function inherits(ctor, superCtor) {
  if (ctor === undefined || ctor === null) throw ERR_INVALID_ARG_TYPE('ctor', 'Function', ctor);
  if (superCtor === undefined || superCtor === null) {
    throw ERR_INVALID_ARG_TYPE('superCtor', 'Function', superCtor);
  }
  const { prototype } = superCtor;
  if (prototype === undefined)
    throw ERR_INVALID_ARG_TYPE('superCtor.prototype', 'Object', prototype);
  const link = {
    __proto__: /** @type {null} */ (null),
    value: superCtor,
    writable: true,
    configurable: true,
  };
  Object.defineProperty(ctor, 'super_', link);
  Object.setPrototypeOf(ctor.prototype, prototype);
}

/**
 * @param {Record<string, unknown>} target
 * @param {unknown} source
 */
function extend(target, source) {
  if (typeof source !== 'object' || source === null) return target;
  for (const key of Object.keys(source).reverse())
    target[key] = /** @type {typeof target} */ (source)[key];
  return target;
}

module.exports = {
  _errnoException: deferred('_errnoException', 0, systemErrors),
  _exceptionWithHostPort: deferred('_exceptionWithHostPort', 0, systemErrors),
  _extend: deprecate(
    extend,
    'The `util._extend` API is deprecated. Please use Object.assign() instead.',
    'DEP0060',
  ),
  callbackify,
  convertProcessSignalToExitCode: deferred('convertProcessSignalToExitCode', 1, systemErrors),
  debug: debuglog,
  debuglog,
  deprecate,
  format,
  styleText: deferred('styleText', 3, () => require('./style-text')),
  formatWithOptions,
  getCallSites: deferred('getCallSites', 0, () => require('./call-sites')),
  getSystemErrorMap: deferred('getSystemErrorMap', 0, systemErrors),
  getSystemErrorName: deferred('getSystemErrorName', 1, systemErrors),
  getSystemErrorMessage: deferred('getSystemErrorMessage', 1, systemErrors),
  inherits,
  inspect,
  isArray: deprecate(
    Array.isArray,
    'The `util.isArray` API is deprecated. Please use `Array.isArray()` instead.',
    'DEP0044',
  ),

  /**
   * @param {unknown} actual
   * @param {unknown} expected
   * @param {unknown} [skipPrototype]
   */
  isDeepStrictEqual: (actual, expected, skipPrototype) =>
    deepEqual(actual, expected, skipPrototype ? 'anyPrototype' : 'strict'),

  /**
   * @param {unknown} actual
   * @param {unknown} expected
   */
  isPartialDeepStrictEqual: (actual, expected) => deepEqual(actual, expected, 'partial'),

  /** @param {unknown} promise */
  markPromiseAsHandled(promise) {
    if (!native.isPromise(promise)) throw ERR_INVALID_ARG_TYPE('promise', 'Promise', promise);
    native.markAsHandled(promise);
  },
  promisify,

  /** @param {unknown} str */
  stripVTControlCharacters(str) {
    checkString(str, 'str');
    return require('../../core/terminal-text').stripEscapes(str);
  },
  toUSVString: (/** @type {unknown} */ input) => `${input}`.toWellFormed(),
  types: require('../../core/types'),

  /** @param {unknown} content */
  parseEnv(content) {
    checkString(content, 'content');
    return Object.setPrototypeOf(Object.fromEntries(native.parseEnv(content)), null);
  },
  parseArgs: deferred('parseArgs', 0, () => require('./parse-args')),
  diff: deferred('diff', 2, () => require('./diff')),

  setTraceSigInt: deferred('setTraceSigInt', 1, () => require('../process/trace-sigint')),
};

defineGetters(module.exports, {
  transferableAbortSignal: deferred('transferableAbortSignal', 1, transferableSignal),
  transferableAbortController: deferred('transferableAbortController', 0, transferableSignal),
  aborted: deferred('aborted', 2, () => require('./aborted')),
  debounce: deferred('debounce', 2, () => require('./pacing')),
  throttle: deferred('throttle', 3, () => require('./pacing')),
});
native.defineLazy(module.exports, 'TextDecoder', () => seams.encoding().TextDecoder);
native.defineLazy(module.exports, 'TextEncoder', () => seams.encoding().TextEncoder);
native.defineLazy(module.exports, 'MIMEType', () => require('../../core/mime').MIMEType);
native.defineLazy(module.exports, 'MIMEParams', () => require('../../core/mime').MIMEParams);
