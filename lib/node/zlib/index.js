'use strict';

// Streams and one-shot calls on the codecs of `crates/native/zlib`. A one-shot call uses no stream
// (`whole.js`).

const native = require('native:zlib');
const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { checkUint32 } = require('../../core/errors/check');
const { redefine } = require('../../core/members');
const { constants } = require('./constants');
const { defineStream } = require('./streams');
const { wholeInputFunctions } = require('./whole');
const zip = require('./zip');

const FORMATS = {
  Deflate: constants.DEFLATE,
  Inflate: constants.INFLATE,
  Gzip: constants.GZIP,
  Gunzip: constants.GUNZIP,
  DeflateRaw: constants.DEFLATERAW,
  InflateRaw: constants.INFLATERAW,
  Unzip: constants.UNZIP,
  BrotliCompress: constants.BROTLI_ENCODE,
  BrotliDecompress: constants.BROTLI_DECODE,
  ZstdCompress: constants.ZSTD_COMPRESS,
  ZstdDecompress: constants.ZSTD_DECOMPRESS,
};

/** @param {string} name */
const isStatus = (name) =>
  ['Z_OK', 'Z_STREAM_END', 'Z_NEED_DICT', 'Z_ERRNO'].includes(name) ||
  (name.startsWith('Z_') && name.endsWith('_ERROR'));

/** @type {(data: unknown, soFar: unknown, castagnoli: boolean) => number} */
function checksum(data, soFar, castagnoli) {
  const isText = typeof data === 'string';
  if (!isText && !ArrayBuffer.isView(data)) {
    throw ERR_INVALID_ARG_TYPE('data', ['Buffer', 'TypedArray', 'DataView', 'string'], data);
  }
  checkUint32(soFar, 'value');
  if (isText) return native.checksumOfText(data, soFar, castagnoli);
  return native.checksum(data, soFar, castagnoli);
}

/** @type {Record<string, unknown>} */
const zlib = {
  crc32: (/** @type {unknown} */ data, value = 0) => checksum(data, value, false),
  crc32c: (/** @type {unknown} */ data, value = 0) => checksum(data, value, true),
};

for (const [name, mode] of Object.entries(FORMATS)) {
  const Engine = defineStream(name, mode);
  const { convert, convertSync } = wholeInputFunctions(mode, Engine);
  const verb = name[0].toLowerCase() + name.slice(1);
  zlib[name] = Engine;
  zlib[verb] = convert;
  zlib[`${verb}Sync`] = convertSync;
  zlib[`create${name}`] = function create(/** @type {import('./types').Options} */ options) {
    return new Engine(options);
  };
  redefine(zlib, `create${name}`, { writable: false });
}

Object.assign(zlib, zip);
redefine(zlib, Object.keys(zip), { writable: false });

/** @type {Record<string, string | number>} Names to numbers, and back. */
const codes = {};
for (const [name, value] of Object.entries(constants)) {
  if (isStatus(name)) Object.assign(codes, { [name]: value, [value]: name });
  // Before `constants` existed, these stood on the module itself.
  if (!name.startsWith('BROTLI')) Object.defineProperty(zlib, name, { value });
}

module.exports = /** @type {import('./types').Zlib} */ (
  Object.defineProperties(zlib, {
    constants: { value: constants, enumerable: true },
    codes: { value: Object.freeze(codes), enumerable: true },
  })
);
