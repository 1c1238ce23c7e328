'use strict';

// Some operations are made of others in Node, which it calls through the public object, so a
// program that replaces those sees the calls. These forms run only while one is replaced.

const { UTF8, encodingId } = require('../buffer/encodings');
const fs = require('./index');
const { toOptions } = require('./arguments');
const { load, store } = require('./operations/contents');
const { metadata } = require('./operations/metadata');
const { publicCall, withFile } = require('./operations/piecewise');
const { Call, runSync } = require('./plan');

/** @import { Calls } from './operations/piecewise' */
/** @import { Plan } from './plan' */
/** @import { Options } from './types' */
/** @typedef {(path: unknown, data: unknown, options: unknown) => Plan} Writing */

const DEFAULT_MODE = 0o666;

/**
 * @param {...unknown} opening The arguments of `open`, as the program gave them.
 * @returns {Calls}
 */
function publicCalls(...opening) {
  return {
    open: () => publicCall('open', ...opening),
    close: (fd) => publicCall('close', fd),
    read: (fd, bytes, at, size) => publicCall('read', fd, bytes, at, size),
    write: (fd, bytes, at, size) =>
      new Call((request) => {
        const position = request ? [null] : [];
        return publicCall('write', fd, bytes, at, size, ...position).start(request);
      }),
  };
}

/** @type {(path: unknown, options: Options) => Calls} */
const callsToWrite = (path, { flag, mode = DEFAULT_MODE }) => publicCalls(path, flag || 'w', mode);

/** @type {(path: unknown, options: unknown, seesReads: boolean) => Plan} */
function readWhole(path, options, seesReads) {
  const { buffer, encoding, flag = 'r' } = toOptions(options);
  // It checks the arguments too.
  const direct = load(path, options);
  if (buffer === undefined && encoding && encodingId(encoding) === UTF8) return direct;
  if (seesReads) return load(path, options, publicCalls(path, flag, DEFAULT_MODE));
  if (typeof path === 'number') return direct;
  return new Call(() => {
    const fd = fs.openSync(
      /** @type {string} */ (path),
      /** @type {string} */ (flag),
      DEFAULT_MODE,
    );
    try {
      return runSync(load(fd, options));
    } finally {
      fs.closeSync(fd);
    }
  });
}

/** @type {(path: unknown, options: unknown) => Plan} */
const readFileSync = (path, options) => readWhole(path, options, true);

/**
 * While `readSync` is our own. Most tools replace only `closeSync`, and must not pay for more.
 * @type {(path: unknown, options: unknown) => Plan}
 */
const readFileAtOnceSync = (path, options) => readWhole(path, options, false);

/** @type {Writing} */
function writeFileSync(path, data, options) {
  const given = toOptions(options);
  const isUtf8 = typeof data === 'string' && encodingId(given.encoding || 'utf8') === UTF8;
  const calls = isUtf8 && !given.flush ? undefined : callsToWrite(path, given);
  return store(path, data, options, 'w', false, calls);
}

/** @type {Writing} */
function writeFile(path, data, options) {
  const given = toOptions(options);
  const calls = given.flush || typeof path === 'number' ? callsToWrite(path, given) : undefined;
  return store(path, data, options, 'w', false, calls);
}

/** @type {Writing} */
function appendFile(path, data, options) {
  const defaults =
    typeof options === 'object' && options ? {} : { encoding: 'utf8', mode: DEFAULT_MODE };
  /** @type {Options} */
  const settings = defaults;
  const given = toOptions(options);
  for (const name in given) settings[name] = given[name];
  if (!settings.flag || typeof path === 'number') settings.flag = 'a';
  return publicCall('writeFile', path, data, settings);
}

/** @type {(path: unknown, length?: unknown) => Plan} */
function truncate(path, length = 0) {
  // It checks the arguments.
  metadata.truncate(path, length);
  return withFile(publicCalls(path, 'r+'), '', 0, 0, undefined, function* (fd) {
    const direct = metadata.ftruncate(fd, length);
    yield new Call((request) => (request ? direct.start(request) : fs.ftruncateSync(fd, length)));
  });
}

module.exports = {
  appendFile,
  readFileAtOnceSync,
  readFileSync,
  truncate,
  writeFile,
  writeFileSync,
};
