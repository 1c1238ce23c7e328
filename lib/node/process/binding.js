'use strict';

// `process.binding`, as far as packages use it.

const { builtinIds } = require('../../core/builtins');
const { codedError } = require('../../core/errors/define');
const { errnoMap, errnoMessage, errnoName } = require('../../core/errors/system');
const process = require('../../core/process');
const { option } = require('../../core/options');
const seams = require('../../core/seams');
const { words } = require('../../core/words');

const TYPE_CHECKS =
  words(`isAnyArrayBuffer isArrayBuffer isArrayBufferView isAsyncFunction isDataView
  isDate isExternal isMap isMapIterator isNativeError isPromise isRegExp isSet isSetIterator
  isTypedArray isUint8Array`);

/** @type {Record<string, () => object>} */
const BINDINGS = {
  __proto__: /** @type {never} */ (null),
  buffer() {
    const { kMaxLength, kStringMaxLength } = require('../buffer');
    return { kMaxLength, kStringMaxLength };
  },
  config: () => ({
    bits: 64,
    hasInspector: true,
    hasIntl: true,
    hasNodeOptions: true,
    hasOpenSSL: true,
    hasTracing: true,
    isDebugBuild: false,
    noBrowserGlobals: false,
    openSSLIsBoringSSL: false,
    getDefaultLocale: () => new Intl.Collator().resolvedOptions().locale,
  }),
  constants: () => ({
    os: require('../os/constants'),
    fs: require('../fs').constants,
    crypto: require('../crypto').constants,
    zlib: require('../zlib/constants').constants,
  }),
  fs: () => ({ FSReqCallback: require('../../core/callback-scope').Request }),
  inspector() {
    const { open, url, waitForDebugger } = seams.inspectorServer();
    return { open, url, waitForDebugger, isEnabled: () => url() !== undefined };
  },
  // Packages read the names only.
  natives: () => Object.fromEntries(builtinIds.map((id) => [id.replace(/^node:/, ''), ''])),
  pipe_wrap: () => require('../net/wraps').pipe,
  spawn_sync: () => seams.spawnSync().launcher,
  stream_wrap: () => require('../net/wraps').stream,
  tcp_wrap: () => require('../net/wraps').tcp,
  tty_wrap: () => ({
    isTTY: require('../tty').isatty,
    /** @type {(fd: number, forReading?: boolean) => object} Called with `new`. */
    TTY: function TTY(fd, forReading) {
      return require('../tty/handle').TerminalHandle.openTerminal(fd, Boolean(forReading));
    },
  }),
  util() {
    const types = require('../../core/types');
    return Object.fromEntries(
      TYPE_CHECKS.map((name) => [name, types[/** @type {keyof typeof types} */ (name)]]),
    );
  },
  uv() {
    const numbers = Array.from(errnoMap(), ([errno, [name]]) => [`UV_${name}`, errno]);
    /** @param {number} errno */
    const errname = (errno) => {
      warnOnce(
        'DEP0119',
        "Directly calling process.binding('uv').errname(<val>) is being deprecated. Please make sure to use util.getSystemErrorName() instead.",
      );
      return errnoName(errno);
    };
    return {
      ...Object.fromEntries(numbers),
      errname,
      getErrorMap: errnoMap,
      getErrorMessage: errnoMessage,
    };
  },
};

/** @type {Record<string, object>} */
const made = { __proto__: /** @type {never} */ (null) };
const warned = new Set();

/** @type {(code: string, message: string) => void} */
function warnOnce(code, message) {
  if (!option('--pending-deprecation') || warned.has(code)) return;
  warned.add(code);
  process.emitWarning(message, 'DeprecationWarning', code);
}

/** @param {string} name */
function binding(name) {
  warnOnce('DEP0111', 'process.binding() is deprecated. Please use public APIs instead.');
  if (option('--expose-internals') && `${name}`.startsWith('native:')) return require(`${name}`);
  if (!(name in BINDINGS)) throw new Error(`No such module: ${name}`);
  return (made[name] ??= BINDINGS[name]());
}

/**
 * Only a program that embeds Node has such bindings.
 * @param {string} name
 */
function _linkedBinding(name) {
  throw codedError('ERR_INVALID_MODULE', Error, `No such binding was linked: ${name}`);
}

module.exports = { _linkedBinding, binding };
