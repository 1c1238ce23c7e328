'use strict';

// Reads the log of `--prof` into the format of `--preprocess`, which 0x and speedscope read.

const process = require('../../core/process');
const fs = require('../../node/fs');
const { CodeMap } = require('./code-map');
const { Library } = require('./symbols');

/**
 * @typedef {object} Code
 * @property {string} name
 * @property {'JS' | 'CODE' | 'CPP' | 'SHARED_LIB'} type
 * @property {string} [kind]
 * @property {number} [timestamp]
 * @property {number} [func] Of JavaScript: the index of its function.
 * @property {number} [tm]
 * @property {object} [source]
 *
 * @typedef {object} Tick
 * @property {number} tm In microseconds.
 * @property {number} vm A `State`.
 * @property {number[]} s For each frame from the top, an index of `code` and an offset in that, or
 *   -1 and an address.
 *
 * @typedef {object} Profile
 * @property {Code[]} code
 * @property {{ name: string, codes: number[] }[]} functions
 * @property {Tick[]} ticks
 * @property {{ id: number, url: string, name: string, source: string }[]} scripts By id.
 */

/** V8's `StateTag`. */
const State = { JS: 0, GC: 1, COMPILER: 4, OTHER: 5, EXTERNAL: 6 };

/** @type {Record<string, string>} By the mark that the log gives a function's code. */
const TIERS = { '': 'Builtin', '~': 'Unopt', '^': 'Sparkplug', '+': 'Maglev', '*': 'Opt' };

/** @param {string} field */
const unescape = (field) =>
  field.replace(/\\(?:x(\w\w)|u(\w{4})|(.))/g, (_, byte, unit, letter) => {
    if (letter === undefined) return String.fromCharCode(Number.parseInt(byte ?? unit, 16));
    return letter === 'n' ? '\n' : letter;
  });

class Replay {
  /** @type {Profile} */
  profile = { code: [], functions: [], ticks: [], scripts: [] };
  #generated = new CodeMap();
  /** @type {Library[]} */
  #libraries = [];
  /** @type {Map<object, number>} The indexes of libraries and of their functions. */
  #nativeIds = new Map();
  /** @type {Map<string, number>} By the address of the shared function info. */
  #functionIds = new Map();

  /** @param {string[]} fields Those of one line. */
  apply([event, ...fields]) {
    if (event === 'tick') this.#tick(fields);
    else if (event === 'code-creation') this.#create(fields);
    else if (event === 'code-move') this.#move(Number(fields[0]), Number(fields[1]));
    else if (event === 'sfi-move') this.#moveFunction(fields[0], fields[1]);
    else if (event === 'code-source-info') this.#locate(fields);
    else if (event === 'shared-library') {
      this.#libraries.push(new Library(unescape(fields[0]), Number(fields[1]), Number(fields[2])));
    } else if (event === 'script-source') {
      const [id, url, source] = [Number(fields[0]), ...fields.slice(1).map(unescape)];
      const name = `${url}`.slice(`${url}`.lastIndexOf('/') + 1);
      this.profile.scripts[id] = { id, url: `${url}`, name, source: `${source}` };
    }
  }

  /** @param {string[]} fields */
  #create([kind, , time, start, size, escapedName = '', owner, mark = '']) {
    const { code, functions } = this.profile;
    const [id, name] = [code.length, unescape(escapedName)];
    this.#generated.add({ start: Number(start), size: Number(size), id });
    if (owner === undefined) {
      code.push({ name, timestamp: Number(time), type: 'CODE', kind });
      return;
    }
    let func = this.#functionIds.get(owner);
    // The address of a function that has been collected is used again.
    if (func === undefined || functions[func].name !== name) {
      func = functions.push({ name, codes: [] }) - 1;
      this.#functionIds.set(owner, func);
    }
    functions[func].codes.push(id);
    code.push({ name, type: 'JS', kind: TIERS[mark.replace(/[o']/g, '')], func, tm: Number(time) });
  }

  /** @type {(from: number, to: number) => void} */
  #move(from, to) {
    const extent = this.#generated.at(from);
    if (extent === undefined) return;
    this.#generated.remove(extent);
    this.#generated.add({ ...extent, start: to });
  }

  /** @type {(from: string, to: string) => void} */
  #moveFunction(from, to) {
    const id = this.#functionIds.get(from);
    this.#functionIds.delete(from);
    if (id !== undefined) this.#functionIds.set(to, id);
  }

  /** @param {string[]} fields */
  #locate([address, script, start, end, positions, inlined, owners = '']) {
    const extent = this.#generated.at(Number(address));
    if (extent === undefined) return;
    const fns = owners
      .split('S')
      .slice(1)
      .map((owner) => this.#functionIds.get(owner) ?? null);
    const place = { script: Number(script), start: Number(start), end: Number(end) };
    this.profile.code[extent.id].source = { ...place, positions, inlined, fns };
  }

  /** @param {string[]} fields */
  #tick([counter, time, isInCallback, top, state, ...callers]) {
    const frames = callers.filter((it) => it !== 'overflow');
    // V8 cannot walk the native frames below a callback, so that is counted in their place.
    if (isInCallback === '1') frames.unshift(top);
    else if (this.#isJavaScript(Number(top))) frames.unshift(counter, top);
    else frames.unshift(counter);
    const s = frames.flatMap((address) => this.#frameAt(Number(address)));
    this.profile.ticks.push({ tm: Number(time), vm: Number(state), s });
  }

  /** @param {number} address On top of the stack, it is the return address of code without a frame. */
  #isJavaScript(address) {
    const extent = this.#generated.at(address);
    return extent !== undefined && this.profile.code[extent.id].type === 'JS';
  }

  /** @param {number} address */
  #frameAt(address) {
    const extent = this.#generated.at(address);
    if (extent !== undefined) return [extent.id, address - extent.start];
    const library = this.#libraries.find(({ start, end }) => start <= address && address < end);
    if (library === undefined) return [-1, address];
    const { found, offset = address - library.start } = library.functionAt(address) ?? {};
    const key = found ?? library;
    if (!this.#nativeIds.has(key)) {
      this.#nativeIds.set(key, this.profile.code.length);
      this.profile.code.push({
        name: found?.name ?? library.path,
        type: found ? 'CPP' : 'SHARED_LIB',
      });
    }
    return [/** @type {number} */ (this.#nativeIds.get(key)), offset];
  }
}

/**
 * A log can be longer than a string, so it is cut into lines as bytes.
 * @param {string} file
 */
function readLog(file) {
  const bytes = /** @type {Buffer} */ (fs.readFileSync(file));
  const replay = new Replay();
  let start = 0;
  for (let end; (end = bytes.indexOf(10, start)) !== -1; start = end + 1) {
    replay.apply(bytes.toString('utf8', start, end).split(','));
  }
  if (start < bytes.length) {
    process.emitWarning(`Profile file ${file} is broken`, {
      code: 'BROKEN_PROFILE_FILE',
      detail: `${JSON.stringify(bytes.toString('utf8', start))} at the file end is broken`,
    });
  }
  return replay.profile;
}

module.exports = { State, readLog };
