'use strict';

const { Buffer } = require('../buffer');
const { checkInteger } = require('../../core/errors/check');
const { errnoName } = require('../../core/errors/system');
const { ERR_CHILD_PROCESS_STDIO_MAXBUFFER } = require('./errors');
const { DEFAULT_MAX_BUFFER, checkMaxBuffer, sortFileArguments } = require('./plan');
const { killSignalNumber } = require('./signals');
const { spawn } = require('./spawn');

/**
 * @import { Socket } from '../net/types'
 * @import { Optional } from './types'
 */

/** What one pipe has given, up to a limit. */
class Capture {
  /** @type {import('./types').Output[]} */
  #chunks = [];
  #pipe;
  #encoding;

  /**
   * @param {Socket | null | undefined} pipe Absent if the process has run out of descriptors.
   * @param {string | null} encoding
   * @param {number} limit In bytes.
   * @param {() => void} onOverflow
   */
  constructor(pipe, encoding, limit, onOverflow) {
    this.#pipe = pipe;
    this.#encoding = encoding;
    if (encoding) pipe?.setEncoding(encoding);
    let room = limit;
    pipe?.on('data', (/** @type {import('./types').Output} */ chunk) => {
      const size = Buffer.byteLength(chunk, pipe.readableEncoding);
      this.#chunks.push(size > room ? chunk.slice(0, Math.max(room, 0)) : chunk);
      room -= size;
      if (room < 0) onOverflow();
    });
  }

  get contents() {
    const isText = this.#encoding || this.#pipe?.readableEncoding;
    return isText ? this.#chunks.join('') : Buffer.concat(/** @type {Buffer[]} */ (this.#chunks));
  }
}

/**
 * @param {string} file
 * @param {Optional} [maybeArgs]
 * @param {Optional} [maybeOptions]
 * @param {Optional} [maybeCallback]
 */
function execFile(file, maybeArgs, maybeOptions, maybeCallback) {
  const {
    args,
    options: given,
    callback,
  } = sortFileArguments(maybeArgs, maybeOptions, maybeCallback);
  const options = { __proto__: null, encoding: 'utf8', maxBuffer: DEFAULT_MAX_BUFFER, ...given };
  const { timeout } = options;
  if (timeout != null) checkInteger(timeout, 'timeout', 0);
  checkMaxBuffer(options.maxBuffer);
  const killSignal = killSignalNumber(options.killSignal);
  const { cwd, env, uid, gid, shell, signal, argv0 } = options;
  const child = spawn(file, args, { cwd, env, uid, gid, shell, signal, argv0, killSignal });

  /** @type {Error | null} */
  let failure = null;
  let stopped = false;
  let reported = false;
  const closePipes = () => {
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const stop = () => {
    stopped = true;
    closePipes();
    child.kill(killSignal);
  };
  const onTimeout = () => {
    child.timedOut = true;
    stop();
  };
  const timer = timeout
    ? require('../../core/timers/internal').setTimeout(onTimeout, timeout)
    : null;

  const encoding = Buffer.isEncoding(options.encoding) ? options.encoding : null;
  const [out, err] = /** @type {const} */ (['stdout', 'stderr']).map(
    (name) =>
      new Capture(child[name], encoding, options.maxBuffer ?? Infinity, () => {
        failure = ERR_CHILD_PROCESS_STDIO_MAXBUFFER(name);
        stop();
      }),
  );

  /** @type {(code?: number | null, signalName?: string | null) => void} */
  const report = (code, signalName) => {
    if (reported) return;
    reported = true;
    if (timer) require('../../core/timers/internal').clearTimeout(timer);
    if (!callback) return;
    const [stdout, stderr] = [out.contents, err.contents];
    if (!failure && code === 0 && signalName === null) return callback(null, stdout, stderr);
    const cmd = [file, ...args].join(' ');
    failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), {
      code: code != null && code < 0 ? errnoName(code) : code,
      killed: child.killed || stopped,
      signal: signalName,
    });
    callback(Object.assign(failure, { cmd }), stdout, stderr);
  };
  child.on('close', report);
  child.on('error', (/** @type {Error} */ error) => {
    failure = error;
    closePipes();
    report();
  });
  return child;
}

module.exports = { execFile };
