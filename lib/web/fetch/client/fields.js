'use strict';

// The fields of a response, in the forms that their readers want.

const { Buffer } = require('../../../node/buffer');
const { forEachField, rawFieldsOf } = require('../../../node/http/parser/packed');
const { HeaderList } = require('../header-list');

/** @typedef {import('./types').HeaderRecord} HeaderRecord */
/** @typedef {string | HeaderRecord} Fields As HTTP/1's parser packs them, or by name. */

/** @param {Fields} fields */
function listOf(fields) {
  if (typeof fields === 'string') return new HeaderList(fields);
  const list = new HeaderList();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values].flat()) list.append(name.toLowerCase(), `${value}`);
  }
  return list;
}

/** @type {(record: HeaderRecord, name: string, value: string) => void} */
function addTo(record, name, value) {
  if (name === '__proto__') return;
  const earlier = Object.hasOwn(record, name) ? record[name] : undefined;
  if (Array.isArray(earlier)) earlier.push(value);
  else record[name] = earlier === undefined ? value : [earlier, value];
}

/**
 * By lower-case name, with a list for a repeated field.
 * @param {Fields} fields
 * @returns {HeaderRecord}
 */
const recordOf = (fields) =>
  typeof fields === 'string' ? forEachField(fields, true, addTo, {}) : fields;

/**
 * HTTP/1's names and values in turn, as they were sent. HTTP/2's stay by name.
 * @param {Fields} fields
 */
const rawOf = (fields) =>
  typeof fields === 'string'
    ? rawFieldsOf(fields).map((text) => Buffer.from(text, 'latin1'))
    : fields;

/**
 * Names and values in turn, whichever form `rawOf` gave.
 * @param {import('./types').RawFields} raw
 * @returns {Uint8Array[]}
 */
function buffersOf(raw) {
  if (Array.isArray(raw)) return raw;
  return Object.entries(raw)
    .flatMap(([name, values]) => [values].flat().flatMap((value) => [name, value]))
    .map((text) => Buffer.from(text, 'latin1'));
}

module.exports = { buffersOf, listOf, rawOf, recordOf };
