'use strict';

// The names of C types, and the signatures that are made of them.

const { CType } = require('native:ffi');
const { words } = require('../../core/words');
const { toCString, wrongType, wrongValue } = require('./arguments');

/** @typedef {{ result: number, parameters: number[] }} Signature */

const OTHER_SPELLINGS = {
  int8: 'i8',
  uint8: 'u8 bool',
  int16: 'i16',
  uint16: 'u16',
  int32: 'i32',
  uint32: 'u32',
  int64: 'i64',
  uint64: 'u64',
  float32: 'f32 float',
  float64: 'f64 double',
  pointer: 'ptr string str buffer arraybuffer function',
};

const typesByName = new Map(Object.entries(CType));
for (const [name, spellings] of Object.entries(OTHER_SPELLINGS)) {
  for (const other of spellings.split(' ')) typesByName.set(other, Reflect.get(CType, name));
}

/** @type {(value: unknown, subject: string) => number} */
function typeOf(value, subject) {
  const type = typesByName.get(toCString(value, subject));
  if (type === undefined) throw wrongValue(`Unsupported FFI type: ${value}`);
  return type;
}

/**
 * @param {Record<string, unknown>} given
 * @param {string} name The function's.
 * @returns {Signature}
 */
function readSignature(given, name) {
  const owner = `of function ${name}`;
  const result =
    'return' in given ? typeOf(given.return, `Return value type ${owner}`) : CType.void;
  const list = 'arguments' in given ? given.arguments : [];
  if (!Array.isArray(list)) throw wrongType(`Arguments list ${owner} must be an array`);
  const parameters = Array.from(list, (item, index) => {
    const subject = `Argument ${index} ${owner}`;
    const type = typeOf(item, subject);
    if (type !== CType.void) return type;
    throw wrongValue(`${subject} must not be 'void'; use an empty array for no-argument functions`);
  });
  return { result, parameters };
}

/** @type {(one: Signature, other: Signature) => boolean} */
function isSameSignature(one, other) {
  return one.result === other.result && one.parameters.join() === other.parameters.join();
}

const CONSTANTS = words(`VOID POINTER BUFFER ARRAY_BUFFER FUNCTION BOOL CHAR STRING FLOAT DOUBLE
  INT_8 UINT_8 INT_16 UINT_16 INT_32 UINT_32 INT_64 UINT_64 FLOAT_32 FLOAT_64`);

/** @type {Record<string, string>} */
const types = Object.create(null);
for (const key of CONSTANTS) types[key] = key.replace('_', '').toLowerCase();
Object.freeze(types);

module.exports = { isSameSignature, readSignature, types };
