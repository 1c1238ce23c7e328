'use strict';

const { withLength } = require('../../core/members');
const constants = require('./constants');
const process = require('../../core/process');

const { S_IFBLK, S_IFCHR, S_IFDIR, S_IFIFO, S_IFLNK, S_IFMT, S_IFREG, S_IFSOCK } = constants;
const { defineProperty } = Object;

/** Ten numbers, then the seconds and nanoseconds of four times. */
const FIELD_COUNT = 18;
const TIMES = /** @type {const} */ (['atime', 'mtime', 'ctime', 'birthtime']);
const COUNTS = ['dev', 'mode', 'nlink', 'uid', 'gid', 'rdev', 'blksize', 'ino', 'size', 'blocks'];

/**
 * @param {{ mode: number | bigint }} stats
 * @param {number} kind
 */
const hasKind = (stats, kind) => (Number(stats.mode) & S_IFMT) === kind;

/** @template {number | bigint} N */
class StatsBase {
  /** @param {ArrayLike<N>} fields */
  constructor(fields) {
    this.dev = fields[0];
    this.mode = fields[1];
    this.nlink = fields[2];
    this.uid = fields[3];
    this.gid = fields[4];
    this.rdev = fields[5];
    this.blksize = fields[6];
    this.ino = fields[7];
    this.size = fields[8];
    this.blocks = fields[9];
  }

  isDirectory() {
    return hasKind(this, S_IFDIR);
  }
  isFile() {
    return hasKind(this, S_IFREG);
  }
  isBlockDevice() {
    return hasKind(this, S_IFBLK);
  }
  isCharacterDevice() {
    return hasKind(this, S_IFCHR);
  }
  isSymbolicLink() {
    return hasKind(this, S_IFLNK);
  }
  isFIFO() {
    return hasKind(this, S_IFIFO);
  }
  isSocket() {
    return hasKind(this, S_IFSOCK);
  }
  /** @param {number} kind */
  _checkModeProperty(kind) {
    return hasKind(this, kind);
  }
}

/** @type {(stats: Stats | BigIntStats, time: number) => bigint} */
let nanosecondsOf;

/** @extends {StatsBase<number>} */
class Stats extends StatsBase {
  // Milliseconds in a float lose the last digits of the nanoseconds.
  #atimeNanos;
  #mtimeNanos;
  #ctimeNanos;
  #birthtimeNanos;

  /** @param {Float64Array} fields */
  constructor(fields) {
    super(fields);
    this.atimeMs = fields[10] * 1e3 + fields[11] / 1e6;
    this.mtimeMs = fields[12] * 1e3 + fields[13] / 1e6;
    this.ctimeMs = fields[14] * 1e3 + fields[15] / 1e6;
    this.birthtimeMs = fields[16] * 1e3 + fields[17] / 1e6;
    this.#atimeNanos = fields[11] | 0;
    this.#mtimeNanos = fields[13] | 0;
    this.#ctimeNanos = fields[15] | 0;
    this.#birthtimeNanos = fields[17] | 0;
  }

  static {
    nanosecondsOf = (stats, time) => {
      const name = TIMES[time];
      if (!(#atimeNanos in stats)) {
        // A copy of ordinary stats has only milliseconds.
        return stats[`${name}Ns`] ?? BigInt(Math.round(Number(stats[`${name}Ms`]) * 1e6));
      }
      const parts = [
        stats.#atimeNanos,
        stats.#mtimeNanos,
        stats.#ctimeNanos,
        stats.#birthtimeNanos,
      ];
      const milliseconds = Math.round(stats[`${name}Ms`] - parts[time] / 1e6);
      return BigInt(milliseconds) * 1_000_000n + BigInt(parts[time]);
    };
  }
}

/** @type {(fields: BigUint64Array, at: number) => bigint} */
const nanosecondsAt = (fields, at) =>
  BigInt.asIntN(64, fields[at]) * 1_000_000_000n + fields[at + 1];

/** @extends {StatsBase<bigint>} */
class BigIntStats extends StatsBase {
  /** @param {BigUint64Array} fields */
  constructor(fields) {
    super(fields);
    const atime = nanosecondsAt(fields, 10);
    const mtime = nanosecondsAt(fields, 12);
    const ctime = nanosecondsAt(fields, 14);
    const birthtime = nanosecondsAt(fields, 16);
    this.atimeMs = atime / 1_000_000n;
    this.mtimeMs = mtime / 1_000_000n;
    this.ctimeMs = ctime / 1_000_000n;
    this.birthtimeMs = birthtime / 1_000_000n;
    this.atimeNs = atime;
    this.mtimeNs = mtime;
    this.ctimeNs = ctime;
    this.birthtimeNs = birthtime;
  }
}

/**
 * Defines a property that is computed when first read, and from then on is an ordinary one.
 * @param {object} prototype
 * @param {string} name
 * @param {(stats: Stats | BigIntStats) => unknown} compute
 */
function defineLazily(prototype, name, compute) {
  /** @type {(stats: object, value: unknown) => unknown} */
  const keep = (stats, value) => {
    Reflect.defineProperty(stats, name, {
      value,
      writable: true,
      enumerable: true,
      configurable: true,
    });
    return value;
  };
  defineProperty(prototype, name, {
    enumerable: true,
    configurable: true,
    get() {
      return keep(this, compute(this));
    },
    set(value) {
      keep(this, value);
    },
  });
}

/** @param {bigint} nanoseconds */
const instantAt = (nanoseconds) => new (Reflect.get(globalThis, 'Temporal').Instant)(nanoseconds);

for (const { prototype } of [Stats, BigIntStats]) {
  for (const [time, name] of TIMES.entries()) {
    const field = /** @type {const} */ (`${name}Ms`);
    defineLazily(prototype, name, (stats) => new Date(Math.round(Number(stats[field]))));
    defineLazily(prototype, `${name}Instant`, (stats) => instantAt(nanosecondsOf(stats, time)));
  }
}

// Programs copy stats with `for...in`, and expect the methods to come along.
for (const name of Object.getOwnPropertyNames(StatsBase.prototype)) {
  defineProperty(StatsBase.prototype, name, { enumerable: name !== 'constructor' });
}

let warned = false;

/**
 * `fs.Stats`, which takes the fields one by one, and which old code also calls without `new`.
 * @this {Record<string, number>}
 * @param {number[]} values
 */
function PublicStats(...values) {
  if (!warned) {
    warned = true;
    const message = 'fs.Stats constructor is deprecated.';
    process.emitWarning(message, 'DeprecationWarning', 'DEP0180');
  }
  const names = [...COUNTS, ...TIMES.map((name) => `${name}Ms`)];
  for (const [i, name] of names.entries()) this[name] = values[i];
}
defineProperty(withLength(PublicStats, 18), 'name', { value: 'Stats' }).prototype = Stats.prototype;

/** @type {Float64Array} Made by `statFields`, like the next. */
let fields;
/** @type {BigUint64Array} */
let exactFields;

/**
 * The array that the binding fills.
 * @param {boolean} bigint
 */
function statFields(bigint) {
  if (bigint) return (exactFields ??= new BigUint64Array(FIELD_COUNT));
  return (fields ??= new Float64Array(FIELD_COUNT));
}

/** @param {boolean} bigint */
const statsFromFields = (bigint) => (bigint ? new BigIntStats(exactFields) : new Stats(fields));

/**
 * The stats of a file that is not there: all zero.
 * @param {boolean} bigint
 */
function emptyStats(bigint) {
  return bigint
    ? new BigIntStats(new BigUint64Array(FIELD_COUNT))
    : new Stats(new Float64Array(FIELD_COUNT));
}

/** @typedef {Stats} NumberStats */
/** @typedef {BigIntStats} ExactStats */
/** @typedef {Stats | BigIntStats} EitherStats */

class StatFs {
  /** @param {(number | bigint)[]} values */
  constructor([type, bsize, frsize, blocks, bfree, bavail, files, ffree]) {
    Object.assign(this, { type, bsize, frsize, blocks, bfree, bavail, files, ffree });
  }
}

module.exports = { PublicStats, StatFs, emptyStats, statFields, statsFromFields };
