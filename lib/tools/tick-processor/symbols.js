'use strict';

// The functions of native libraries, by binutils' `nm`. Without it a library is one entry.

const { spawnSync } = require('../../node/child_process');
const { readFileSync } = require('../../node/fs');

/** @typedef {{ start: number, size: number, name: string }} NativeFunction */

const LOADED_SEGMENT = 1;
const EXECUTABLE = 1;

/**
 * How far the addresses in a 64-bit ELF file's code are from its offsets, which V8's log gives.
 * @param {string} path
 */
function biasOf(path) {
  const file = /** @type {Buffer} */ (readFileSync(path));
  const long = (/** @type {number} */ offset) => Number(file.readBigUInt64LE(offset));
  const [table, size, count] = [long(32), file.readUInt16LE(54), file.readUInt16LE(56)];
  for (let header = table; header < table + size * count; header += size) {
    const [type, flags] = [file.readUInt32LE(header), file.readUInt32LE(header + 4)];
    if (type === LOADED_SEGMENT && flags & EXECUTABLE) return long(header + 16) - long(header + 8);
  }
  return 0;
}

/**
 * In the order of their offsets in the file.
 * @param {string} path
 * @returns {NativeFunction[]}
 */
function functionsOf(path) {
  // A stripped library has only its dynamic symbols.
  for (const table of [[], ['--dynamic']]) {
    const words = ['--demangle', '--numeric-sort', '--print-size', ...table, '--', path];
    const { stdout } = spawnSync('nm', words, { encoding: 'utf8', maxBuffer: Infinity });
    const found = Array.from(
      `${stdout ?? ''}`.matchAll(/^(\w+) (\w+) [tTwWi] (.*)$/gm),
      (match) => ({
        start: Number.parseInt(match[1], 16),
        size: Number.parseInt(match[2], 16),
        name: match[3],
      }),
    );
    if (found.length === 0) continue;
    const bias = biasOf(path);
    return found.map((it) => ({ ...it, start: it.start - bias }));
  }
  return [];
}

class Library {
  /** @type {NativeFunction[] | undefined} Read when a sample first falls in the library. */
  #functions;

  /**
   * @param {string} path
   * @param {number} start
   * @param {number} end
   */
  constructor(path, start, end) {
    this.path = path;
    this.start = start;
    this.end = end;
  }

  /** @param {number} address */
  functionAt(address) {
    const functions = (this.#functions ??= this.path.startsWith('/') ? functionsOf(this.path) : []);
    const offset = address - this.start;
    let [low, high] = [0, functions.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (functions[middle].start <= offset) low = middle + 1;
      else high = middle;
    }
    const found = functions[low - 1];
    if (found === undefined || offset >= found.start + found.size) return undefined;
    return { found, offset: offset - found.start };
  }
}

module.exports = { Library };
