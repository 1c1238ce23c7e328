'use strict';

// A Buffer is a `Uint8Array` with more methods, and small ones share slabs (`memory.js`). Short
// runs of bytes and text are handled in JavaScript. Other text goes to `Encoding` in Rust, the one
// codec, which reads a string where V8 keeps it.

const native = require('native:buffer');
const { ERR_INVALID_STATE } = require('../../core/errors');
const { checkNumber, checkString } = require('../../core/errors/check');
const { defineLazy } = require('../../core/lazy');
const { redefine } = require('../../core/members');
const { Buffer, inspection } = require('./buffer');
const { atob, btoa, transcode } = require('./convert');
const { MAX_LENGTH } = require('./create');
const { checkBinaryInput } = require('./views');
const seams = require('../../core/seams');

const MAX_STRING_LENGTH = native.maxStringLength();

/** @type {(input: unknown) => asserts input is import('./types').Binary} */
function checkAttached(input) {
  checkBinaryInput(input);
  if (
    input.byteLength === 0 &&
    /** @type {ArrayBuffer} */ (/** @type {ArrayBufferView} */ (input).buffer ?? input).detached
  ) {
    throw ERR_INVALID_STATE('Cannot validate on a detached buffer');
  }
}

/** @type {(input: unknown) => boolean} */
function isUtf8(input) {
  checkAttached(input);
  return native.isUtf8(input);
}

/** @type {(input: unknown) => boolean} */
function isAscii(input) {
  checkAttached(input);
  return native.isAscii(input);
}

/** @type {(input: unknown) => boolean} */
function isLatin1(input) {
  checkString(input, 'input');
  return !/[\u0100-\uffff]/.test(input);
}

/** @param {unknown} url */
function resolveObjectURL(url) {
  return seams.objectUrls().resolveObjectURL(url);
}

module.exports = {
  Buffer,
  transcode,
  isUtf8,
  isAscii,
  isLatin1,
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  btoa,
  atob,
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
  get INSPECT_MAX_BYTES() {
    return inspection.maxBytes;
  },
  set INSPECT_MAX_BYTES(count) {
    checkNumber(count, 'INSPECT_MAX_BYTES', 0);
    inspection.maxBytes = count;
  },
  resolveObjectURL,
};
redefine(module.exports, 'constants', { configurable: false, writable: false });
defineLazy(module.exports, 'Blob', () => seams.blob().Blob);
defineLazy(module.exports, 'File', () => seams.blob().File);
