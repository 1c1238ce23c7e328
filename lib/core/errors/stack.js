'use strict';

// The text of an error's `stack`, and the source line that goes above it.

const { placeOf } = require('native:host');
const { kCoded } = require('./define');

const { apply } = Reflect;
const errorToString = Error.prototype.toString;

/** @typedef {{ file?: string, line?: number, text?: string, start: number, end: number }} Place */

/** Source text past this many characters is cut around the caret: bundles have huge lines. */
const LONGEST_LINE = 1000;

/** @type {WeakSet<object>} Errors whose `stack` starts with their source line. */
const showingSource = new WeakSet();

/** @type {WeakMap<object, Place>} */
const rememberedPlaces = new WeakMap();

/** @typedef {() => typeof import('../../node/module/source-maps/places')} SourceMapping */

/** @type {SourceMapping | undefined} */
let sourceMapping;

/** @param {SourceMapping | undefined} load Given while source maps are on. */
function mapPlacesWith(load) {
  sourceMapping = load;
}

/**
 * Ticks and microtasks run after some earlier callback, whose way in from the loop is still on the
 * stack. Those frames, from this one down, have nothing to do with the error, and are left out.
 */
const DRAIN_FRAME = 'drain (node:internal/ticks:';

/** @param {string} frame */
const isOwnCall = (frame) => frame.includes('node:internal/') && !frame.startsWith('async ');

/**
 * @param {Error & { [kCoded]?: true, code?: string }} error
 * @param {CallSite[]} sites
 */
function prepareStackTrace(error, sites) {
  let stack = error[kCoded]
    ? `${error.name} [${error.code}]: ${error.message}`
    : apply(errorToString, error, []);
  let isScheduler = false;
  for (let i = 0; i < sites.length; i++) {
    const frame = `${sourceMapping?.().describeSite(sites[i], sites[i + 1]) ?? sites[i]}`;
    isScheduler = isScheduler ? isOwnCall(frame) : frame.startsWith(DRAIN_FRAME);
    if (!isScheduler) stack += `\n    at ${frame}`;
  }
  return stack;
}

Object.defineProperty(Error, 'prepareStackTrace', {
  value: prepareStackTrace,
  writable: true,
  configurable: true,
});

/**
 * V8 calls this when a `stack` is first read.
 * @param {Error} error
 * @param {CallSite[]} sites
 * @param {{ Error?: ErrorConstructor }} global That of the error's context.
 */
function formatStack(error, sites, global) {
  const owner = typeof global.Error?.prepareStackTrace === 'function' ? global.Error : Error;
  if (typeof owner.prepareStackTrace === 'function') return owner.prepareStackTrace(error, sites);
  return prepareStackTrace(error, sites);
}

/**
 * The file and line, the source, and carets under the place.
 * @param {Place} place
 */
function sourceLine(place) {
  const { file, line, text, start, end } = sourceMapping?.().originalPlace(place) ?? place;
  if (text === undefined || file === undefined) return '';
  const from = text.length > LONGEST_LINE ? Math.max(0, start - LONGEST_LINE / 2) : 0;
  const shown = text.slice(from, from + LONGEST_LINE);
  const head = `${file}:${line}\n${shown}\n`;
  if (start > end || end > text.length) return head;
  const indent = text.slice(from, start).replace(/[^\t]/g, ' ');
  return `${head}${indent}${'^'.repeat(Math.min(end - start, LONGEST_LINE / 2))}\n`;
}

/**
 * @param {unknown} error
 * @returns {Place}
 */
function originOf(error) {
  const place = placeOf(error);
  // For a value that has no place of its own, V8 names the caller.
  return place.file === 'node:internal/errors/stack' ? { start: 0, end: 0 } : place;
}

/**
 * Puts the source line at the top of `error.stack`, as Node does for syntax errors and in `vm`.
 * @param {unknown} thrown
 * @param {Place} [place] By default, where the error was made.
 */
function attachSourceLine(thrown, place) {
  const error = /** @type {Error} */ (thrown);
  if (Object(error) !== error || showingSource.has(error)) return;
  if (typeof error.stack !== 'string') return;
  const source = sourceLine(place ?? originOf(error));
  if (source && Reflect.set(error, 'stack', `${source}\n${error.stack}`)) showingSource.add(error);
}

/**
 * Keeps the place of an error that the library is about to throw again.
 * @param {unknown} error
 */
function rememberPlace(error) {
  if (error instanceof Error && !rememberedPlaces.has(error)) {
    rememberedPlaces.set(error, originOf(error));
  }
}

/**
 * What to print above an uncaught value.
 * @param {unknown} thrown
 * @param {Place} [place] Where it was thrown.
 */
function sourceLineFor(thrown, place) {
  // A weak collection finds nothing under a primitive.
  const error = /** @type {object} */ (thrown);
  return showingSource.has(error)
    ? ''
    : sourceLine(rememberedPlaces.get(error) ?? place ?? originOf(error));
}

module.exports = {
  attachSourceLine,
  formatStack,
  mapPlacesWith,
  rememberPlace,
  sourceLine,
  sourceLineFor,
};
