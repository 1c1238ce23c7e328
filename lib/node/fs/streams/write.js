'use strict';

const { checkBoolean, checkFunction } = require('../../../core/errors/check');
const { codedError } = require('../../../core/errors/define');
const { nextTick } = require('../../../core/ticks');
const { ERR_STREAM_DESTROYED } = require('../../stream/errors');
const Writable = require('../../stream/writable');
const { defineStream, initialize, kFile } = require('./common');

/** @import { Done } from '../../stream/types' */
/** @import { WriteStream as Stream } from './types' */

/** How many writes in a row may take nothing before the stream gives up. */
const MOST_STALLS = 5;

/**
 * @this {unknown}
 * @param {unknown} path
 * @param {unknown} [given]
 * @returns {Stream | undefined}
 */
function WriteStream(path, given) {
  if (!(this instanceof WriteStream)) return Reflect.construct(WriteStream, [path, given]);
  const stream = /** @type {Stream} */ (this);
  const options = initialize(stream, path, given, 'w', ({ flush }, { write, writev, fsync }) => {
    if (write || !writev) checkFunction(write, 'options.fs.write');
    if (writev) checkFunction(writev, 'options.fs.writev');
    else Object.assign(stream, { _writev: null });
    checkBoolean(flush ?? false, 'options.flush');
    if (flush) checkFunction(fsync, 'options.fs.fsync');
  });
  stream.flush = stream[kFile].flush = options.flush ?? false;
  stream.bytesWritten = 0;
  options.decodeStrings = true;
  Reflect.apply(Writable, stream, [options]);
  if (options.encoding) stream.setDefaultEncoding(options.encoding);
}

/**
 * @param {Uint8Array[]} buffers
 * @param {number} count
 * @returns {Uint8Array[]} What is left after the first `count` bytes.
 */
function unwritten(buffers, count) {
  let skip = count;
  for (let i = 0; i < buffers.length; i++) {
    if (skip < buffers[i].length) return [buffers[i].subarray(skip), ...buffers.slice(i + 1)];
    skip -= buffers[i].length;
  }
  return [];
}

/**
 * Writes until all is written.
 * @param {Stream} stream
 * @param {Uint8Array[]} buffers
 * @param {Done} done
 */
function writeOut(stream, buffers, done, stalls = 0) {
  const file = stream[kFile];
  /** @type {import('../plan').Done<number>} */
  const onWritten = (failure, written) => {
    let error = failure?.code === 'EAGAIN' ? null : failure;
    const count = failure ? 0 : written;
    stream.bytesWritten += count;
    if (stream.pos !== undefined) stream.pos += count;
    const rest = unwritten(buffers, count);
    if (stream.destroyed) {
      error ||= ERR_STREAM_DESTROYED('write');
    } else if (!error && rest.length > 0) {
      if (count > 0 || stalls < MOST_STALLS)
        return writeOut(stream, rest, done, count > 0 ? 0 : stalls + 1);
      error = failure ?? codedError('ERR_SYSTEM_ERROR', Error, 'write failed');
    }
    file.busy = false;
    const { onIdle } = file;
    done(error);
    onIdle?.(failure);
  };
  file.busy = true;
  const { fd, pos } = /** @type {Stream & { fd: number }} */ (stream);
  if (buffers.length > 1 || !file.calls.write) file.calls.writev(fd, buffers, pos, onWritten);
  else file.calls.write(fd, buffers[0], 0, buffers[0].length, pos, onWritten);
}

defineStream(WriteStream, Writable, '_writableState', {
  /** @type {(this: Stream, chunk: Uint8Array, encoding: string, done: Done) => void} */
  _write(chunk, _encoding, done) {
    writeOut(this, [chunk], done);
  },

  /** @type {(this: Stream, writes: { chunk: Uint8Array }[], done: Done) => void} */
  _writev(writes, done) {
    writeOut(
      this,
      writes.map((write) => write.chunk),
      done,
    );
  },

  /**
   * Ends the stream and closes the file, whatever `autoClose` says.
   * @this {Stream}
   * @param {Function} [callback]
   */
  close(callback) {
    if (callback && this.closed) return nextTick(callback);
    if (callback) this.once('close', callback);
    if (!this.autoClose) this.once('finish', () => this.destroy());
    this.end();
  },

  destroySoon: Writable.prototype.end,
});

module.exports = { WriteStream };
