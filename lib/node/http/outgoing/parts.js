'use strict';

// The writes of one tick to a chunked message, which leave as one chunk.

const { Buffer } = require('../../buffer');

/** @import * as http from '../types' */

/** Bytes and UTF-8 text that follow each other, not yet copied together. */
class Parts {
  /** @param {http.Chunk} first */
  constructor(first) {
    this.list = [first];
    /** In bytes or characters, as a stream counts. */
    this.length = first.length;
  }

  byteLength() {
    let length = 0;
    for (const part of this.list) length += Buffer.byteLength(part);
    return length;
  }

  toBuffer() {
    return Buffer.concat(this.list.map((it) => (typeof it === 'string' ? Buffer.from(it) : it)));
  }
}

/** @typedef {http.Chunk | Parts} Body */

/**
 * @param {Body | null} held
 * @param {http.Chunk} data
 * @returns {Body}
 */
function append(held, data) {
  if (held === null) return data;
  if (typeof held === 'string' && typeof data === 'string') return held + data;
  if (data.length === 0) return held;
  const parts = held instanceof Parts ? held : new Parts(held);
  parts.list.push(data);
  parts.length += data.length;
  return parts;
}

module.exports = { Parts, append };
