'use strict';

// The streams behind `process.stdin`, `process.stdout` and `process.stderr`. Each is built on first
// use, to suit what its descriptor is.

const stdio = require('native:stdio');
const { classify } = require('native:stream');
const { nextTick } = require('../../core/ticks');
const process = require('../../core/process');
const { onSave } = require('../../core/snapshot');

/** @import { Socket, WriteEntry } from '../net/types' */
/** @import { StandardInput, StandardOutput } from './types' */
/** @typedef {Socket & { _handle: import('../net/stream-handle').StreamHandle, [kSentEarly]?: number }} PipeOutput */

/** How many entries of a stream's buffer `queueOutputs` has sent already. */
const kSentEarly = Symbol('sentEarly');

/** @type {StandardOutput[]} The streams that have been built, by descriptor. */
const outputs = [];
/** @type {StandardInput | undefined} */
let input;

/** The getters of `process.stdout` and `process.stderr`, by descriptor. */
const outputGetters = /** @type {const} */ ([undefined, () => openOutput(1), () => openOutput(2)]);

/** @param {number} fd */
const isOpen = (fd) => outputs[fd] !== undefined;

/** @param {number} fd */
const builtOutput = (fd) => outputs[fd];

/**
 * Writes text without building a stream, if none has been built and the descriptor takes it now.
 * @param {number} fd 1 or 2.
 * @param {string} text
 * @returns {boolean} False if nothing was written, and the caller has to use the stream.
 */
function tryWrite(fd, text) {
  if (outputs[fd] !== undefined) return false;
  const sent = stdio.tryWrite(fd, text);
  if (sent > 0) openOutput(fd).write(require('../buffer').Buffer.from(text).subarray(sent));
  return sent !== 0;
}

/**
 * The one stream of standard output or standard error.
 * @param {number} fd
 */
function openOutput(fd) {
  if (outputs[fd] !== undefined) return outputs[fd];
  const stream = newOutput(fd);
  stream.fd = fd;
  stream._isStdio = true;
  stream.destroySoon = stream.destroy;
  stream._destroy = surviveDestroy;
  outputs[fd] = stream;
  return stream;
}

/**
 * @param {number} fd
 * @returns {StandardOutput}
 */
function newOutput(fd) {
  switch (classify(fd)) {
    case 'TTY': {
      const stream = new (require('../tty').WriteStream)(fd);
      const refresh = () => stream._refreshSize();
      process.on('SIGWINCH', refresh);
      onSave(() => process.removeListener('SIGWINCH', refresh));
      return Object.assign(stream, { _type: 'tty' });
    }
    case 'FILE':
      return new (require('./file-output').SyncWriteStream)(fd);
    case 'PIPE':
    case 'TCP': {
      const stream = new (require('../net/socket').Socket)({ fd, readable: false });
      return Object.assign(stream, { _type: 'pipe' });
    }
    default:
      return new (require('../stream/writable'))({
        write: (_chunk, _, done) => done(),
      });
  }
}

/**
 * The outputs serve the whole program, so one part of it, such as a pipeline, cannot destroy them.
 * @this {StandardOutput}
 * @param {Error | null} error
 * @param {(error: Error | null) => void} callback
 */
function surviveDestroy(error, callback) {
  callback(error);
  this._undestroy();
  if (!this._writableState.emitClose) nextTick(() => this.emit('close'));
}

/** Hands the native streams of pipes all that was written to them. Returns their keys. */
function queueOutputs() {
  const pipes = /** @type {PipeOutput[]} */ (
    outputs.filter((stream) => stream._type === 'pipe' && stream._handle)
  );
  pipes.filter((stream) => stream.writableLength > 0).forEach(queueBuffer);
  return pipes.map((stream) => stream._handle.key);
}

/**
 * The stream's buffer is sent behind its back: letting the stream do that would run the program's
 * callbacks, which may write for ever.
 * @param {PipeOutput} stream
 */
function queueBuffer(stream) {
  const waiting = /** @type {WriteEntry[]} */ (stream.writableBuffer);
  stream._handle.writev(waiting.slice(stream[kSentEarly]));
  stream[kSentEarly] = waiting.length;
  if (waiting.length === 0) return;

  // If the process lives on, the stream must not send them again.
  /** @type {NonNullable<Socket['_writev']>} */
  const sendRest = (entries, callback) => {
    const rest = entries.slice(stream[kSentEarly]);
    stream[kSentEarly] = 0;
    delete (/** @type {Partial<Socket>} */ (stream)._write);
    delete stream._writev;
    /** @type {Required<Socket>} */ (stream)._writev(rest, callback);
  };
  stream._writev = sendRest;
  stream._write = (...args) => sendRest([], args[2]);
}

function openStdin() {
  if (input !== undefined) return input;
  const stream = (input = newInput());
  stream.fd = 0;
  // A paused input must not keep the program running, though its buffer has room.
  stream.on('pause', () => nextTick(stopReading, stream));
  return stream;
}

/** @param {StandardInput} stream */
function stopReading(stream) {
  if (!stream._handle?.reading || stream.readableFlowing) return;
  stream._handle.readStop();
  stream._readableState.reading = false;
}

/** @returns {StandardInput} */
function newInput() {
  switch (classify(0)) {
    case 'TTY':
      return new (require('../tty').ReadStream)(0);
    case 'FILE':
      return require('../fs').createReadStream(null, { fd: 0, autoClose: false });
    case 'PIPE':
    case 'TCP':
      return new (require('../net/socket').Socket)({ fd: 0, writable: false, manualStart: true });
    default: {
      const empty = new (require('../stream/readable'))({ read() {} });
      empty.push(null);
      return empty;
    }
  }
}

/**
 * Loggers keep the stream that they first saw, so what is written to it goes to its successor.
 * @param {StandardOutput} stream
 * @param {number} fd
 */
function retireOutput(stream, fd) {
  stream._handle?.close();
  stream._handle = undefined;
  /** @param {Parameters<StandardOutput['write']>} args */
  stream.write = (...args) => {
    openOutput(fd).write(...args);
    // It would never hear `drain`.
    return true;
  };
}

onSave(() => {
  outputs.splice(0).forEach(retireOutput);
  input?.destroy();
  input = undefined;
});

module.exports = {
  builtOutput,
  isOpen,
  openOutput,
  openStdin,
  outputGetters,
  queueOutputs,
  tryWrite,
};
