'use strict';

// Reading and writing memory by its address.

const native = require('native:ffi');
const { isArrayBuffer } = require('native:util');
const { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE } = require('../../core/errors');
const { checkInteger, checkString } = require('../../core/errors/check');
const { codedError } = require('../../core/errors/define');
const { withLength } = require('../../core/members');
const { Buffer } = require('../buffer');
const { LAST_ADDRESS, toAddress, toSize, wrongType, wrongValue } = require('./arguments');

const WIDTHS = {
  Int8: 1n,
  Uint8: 1n,
  Int16: 2n,
  Uint16: 2n,
  Int32: 4n,
  Uint32: 4n,
  Int64: 8n,
  Uint64: 8n,
  Float32: 4n,
  Float64: 8n,
};

/** @param {string} message */
const nullPointer = (message) => codedError('ERR_FFI_INVALID_POINTER', Error, message);

/** @type {(pointer: unknown, offset: unknown, width: bigint) => bigint} */
function placeOf(pointer, offset, width) {
  const start = toAddress(pointer, 'The pointer');
  if (start === 0n) throw nullPointer('Cannot dereference a null pointer');
  const place = start + BigInt(toSize(offset, 'The offset'));
  if (place > LAST_ADDRESS) {
    throw wrongValue('The pointer and offset exceed the platform address range');
  }
  if (place + width - 1n > LAST_ADDRESS) {
    throw wrongValue('The accessed range exceeds the platform address range');
  }
  return place;
}

/** @type {Record<string, Function>} */
const getters = {};
/** @type {Record<string, Function>} */
const setters = {};
for (const [name, width] of Object.entries(WIDTHS)) {
  const type = Reflect.get(native.CType, name.toLowerCase());
  Object.assign(getters, {
    /** @type {(pointer: unknown, offset?: unknown) => number | bigint} */
    [`get${name}`]: (pointer, offset = 0) =>
      native.readValue(type, placeOf(pointer, offset, width)),
  });
  Object.assign(setters, {
    /** @type {(pointer: unknown, offset: unknown, value: unknown) => void} */
    [`set${name}`]: (pointer, offset, value) => {
      if (offset === undefined) throw wrongValue('Expected an offset argument');
      const place = placeOf(pointer, offset, width);
      if (value === undefined) throw wrongValue('Expected a value argument');
      native.writeValue(type, place, value);
    },
  });
}

/**
 * @param {bigint} address
 * @param {number} length
 * @param {string} kind What an error calls the result.
 * @returns {ArrayBuffer}
 */
function view(address, length, kind = 'a buffer') {
  if (length > 0 && address === 0n) throw nullPointer(`Cannot create ${kind} from a null pointer`);
  if (address + BigInt(length) - 1n > LAST_ADDRESS) {
    throw wrongValue('The pointer and length exceed the platform address range');
  }
  return native.viewMemory(address, length);
}

/** @type {(pointer: unknown, length: unknown, copy: unknown, kind?: string) => ArrayBuffer} */
function read(pointer, length, copy, kind) {
  const memory = view(toAddress(pointer), toSize(length, 'The length'), kind);
  if (typeof copy !== 'boolean') throw wrongType('The copy argument must be a boolean');
  return copy ? memory.slice() : memory;
}

/** @type {(pointer: unknown, length: unknown, copy?: unknown) => ArrayBuffer} */
function toArrayBuffer(pointer, length, copy = true) {
  return read(pointer, length, copy, 'an ArrayBuffer');
}

/** @type {(pointer: unknown, length: unknown, copy?: unknown) => Uint8Array} */
function toBuffer(pointer, length, copy = true) {
  return Buffer.from(read(pointer, length, copy));
}

/** @type {(pointer: unknown) => string | null} */
function toString(pointer) {
  return native.readString(toAddress(pointer));
}

/** @type {(source: unknown) => bigint} */
function getRawPointer(source) {
  return native.addressOf(source);
}

/** @type {(source: ArrayBuffer | ArrayBufferView, pointer: unknown, room: unknown) => void} */
function write(source, pointer, room) {
  // It refuses a detached source, which would pass for an empty one.
  getRawPointer(source);
  const bytes = ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
  checkInteger(room, 'len', 0);
  if (room < bytes.length) throw ERR_OUT_OF_RANGE('len', `>= ${bytes.length}`, room);
  new Uint8Array(view(toAddress(pointer, 'The pointer'), bytes.length)).set(bytes);
}

/** @type {(text: unknown, pointer: unknown, room: unknown, encoding?: unknown) => void} */
function exportString(text, pointer, room, encoding = 'utf8') {
  checkString(text, 'string');
  checkString(encoding, 'encoding');
  const terminator = new Uint8Array(/^(utf-?16le|ucs-?2)$/i.test(encoding) ? 2 : 1);
  write(Buffer.concat([Buffer.from(text, encoding), terminator]), pointer, room);
}

/** @type {(buffer: unknown, pointer: unknown, room: unknown) => void} */
function exportBuffer(buffer, pointer, room) {
  if (!Buffer.isBuffer(buffer)) throw ERR_INVALID_ARG_TYPE('buffer', 'Buffer', buffer);
  write(buffer, pointer, room);
}

/** @type {(buffer: unknown, pointer: unknown, room: unknown) => void} */
function exportArrayBuffer(buffer, pointer, room) {
  if (!isArrayBuffer(buffer)) throw ERR_INVALID_ARG_TYPE('arrayBuffer', 'ArrayBuffer', buffer);
  write(/** @type {ArrayBuffer} */ (buffer), pointer, room);
}

/** @type {(source: unknown, pointer: unknown, room: unknown) => void} */
function exportArrayBufferView(source, pointer, room) {
  if (!ArrayBuffer.isView(source)) {
    throw ERR_INVALID_ARG_TYPE('arrayBufferView', 'ArrayBufferView', source);
  }
  write(source, pointer, room);
}

// Node's are native functions, which declare no parameters.
const raw = { ...getters, ...setters, getRawPointer, toArrayBuffer, toBuffer, toString };
for (const method of Object.values(raw)) withLength(method, 0);

module.exports = {
  exportArrayBuffer,
  exportArrayBufferView,
  exportBuffer,
  exportString,
  getRawPointer,
  getters,
  setters,
  toArrayBuffer,
  toBuffer,
  toString,
};
