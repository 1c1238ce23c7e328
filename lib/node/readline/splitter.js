'use strict';

const { StringDecoder } = require('../string_decoder');

const LINE_END = /\r\n|[\n\r\u2028\u2029]/;
const RARE_LINE_END = /[\r\u2028\u2029]/;

/** Cuts a stream of bytes or text into lines. */
class LineSplitter {
  decoder = new StringDecoder('utf8');
  /** @type {string | null} Packages reset it, as `_line_buffer`. */
  partial = '';
  /** @type {number | undefined} When a chunk ended in a carriage return. */
  returnAt;

  /**
   * @param {import('./types').Chunk} chunk
   * @param {number} crlfDelay How soon a line feed must follow a carriage return to belong to it.
   * @returns {string[]} The lines that `chunk` completes.
   */
  push(chunk, crlfDelay) {
    let text = this.decoder.write(chunk);
    if (text === '') return [];
    if (text[0] === '\n' && Date.now() - /** @type {number} */ (this.returnAt) <= crlfDelay)
      text = text.slice(1);
    this.returnAt = text.endsWith('\r') ? Date.now() : undefined;
    const lines = text.split(RARE_LINE_END.test(text) ? LINE_END : '\n');
    lines[0] = (this.partial ?? '') + lines[0];
    this.partial = /** @type {string} */ (lines.pop());
    return lines;
  }

  /** What remains after the last line end. */
  finish() {
    const rest = this.partial;
    this.partial = '';
    return rest;
  }
}

module.exports = { LINE_END, LineSplitter };
