'use strict';

const { Resource } = require('../../core/callback-scope');
const { ERR_INVALID_STATE } = require('../../core/errors');
const { codedError } = require('../../core/errors/define');
const EventEmitter = require('../../core/events');
const { kClone } = require('../../core/cloneable');
const { readFile, store } = require('./operations/contents');
const { metadata } = require('./operations/metadata');
const { transfer } = require('./operations/transfer');
const { setOwned } = require('./ownership');
const { runAsync, runPromised } = require('./plan');
const seams = require('../../core/seams');
const process = require('../../core/process');
const { onSave, refuseInBuilder } = require('../../core/snapshot');

/** @import { Plan } from './plan' */
/** @import { StatOptions } from './operations/metadata' */
/** @import { ReadStream, StreamOptions, WriteStream } from './streams/types' */

let openCount = 0;

// In another process, the number would be that of another file.
onSave(() => openCount > 0 && refuseInBuilder('An open FileHandle'));

/** Closes the files of handles that the program has dropped. */
const abandoned = new FinalizationRegistry((/** @type {number} */ fd) => {
  openCount--;
  runAsync(transfer.close(fd), () => {
    process.emitWarning(`Closing file descriptor ${fd} on garbage collection`);
  });
});

/** @type {(handle: FileHandle) => () => void} Keeps the file open until the result is called. */
let hold;

class FileHandle extends EventEmitter {
  #fd;
  #resource = new Resource('FILEHANDLE');
  /** Operations and streams that the descriptor must outlive. */
  #users = 0;
  /** @type {Promise<void> | undefined} */
  #closing;
  /** @type {(() => void) | undefined} */
  #onUnused;
  #hasWebStream = false;
  #isTransferred = false;

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.#fd = fd;
    openCount++;
    abandoned.register(this, fd, this);
    setOwned(fd, true);
  }

  static {
    hold = (handle) => {
      handle.#users++;
      return handle.#release;
    };
  }

  #release = () => {
    if (--this.#users === 0) this.#onUnused?.();
  };

  #takeFd() {
    const fd = this.#fd;
    this.#fd = -1;
    openCount--;
    abandoned.unregister(this);
    this.#resource.emitDestroy();
    return fd;
  }

  /**
   * @template T
   * @param {FileHandle} handle
   * @param {string} syscall
   * @param {(fd: number) => Plan<T>} operation
   */
  static async #use(handle, syscall, operation) {
    if (!(#fd in Object(handle))) {
      throw codedError('ERR_INTERNAL_ASSERTION', Error, 'handle must be an instance of FileHandle');
    }
    if (handle.#fd === -1)
      throw Object.assign(
        new Error(handle.#isTransferred ? 'The FileHandle has been transferred' : 'file closed'),
        { code: 'EBADF', syscall },
      );
    handle.#users++;
    try {
      return await runPromised(operation(handle.#fd));
    } finally {
      handle.#release();
    }
  }

  /** Waits for the operations under way. Programs pass it around without its handle. */
  close = () => {
    if (this.#closing || this.#fd === -1) return this.#closing ?? Promise.resolve();
    this.#closing = new Promise((resolve) => {
      this.#onUnused = () => resolve(runPromised(transfer.close(this.#takeFd())));
      if (this.#users === 0) this.#onUnused();
    });
    const closing = this.#closing.finally(() => (this.#closing = undefined));
    this.#closing = closing;
    this.emit('close');
    return closing;
  };

  get fd() {
    return this.#fd;
  }

  getAsyncId() {
    return this.#resource.getAsyncId();
  }

  /** @type {(data: unknown, options?: unknown) => Promise<void>} */
  appendFile(data, options) {
    return FileHandle.#use(this, 'writeFile', (fd) => store(fd, data, options, 'a', true));
  }

  /** @param {unknown} mode */
  chmod(mode) {
    return FileHandle.#use(this, 'fchmod', (fd) => metadata.fchmod(fd, mode));
  }

  /** @type {(uid: unknown, gid: unknown) => Promise<void>} */
  chown(uid, gid) {
    return FileHandle.#use(this, 'fchown', (fd) => metadata.fchown(fd, uid, gid));
  }

  datasync() {
    return FileHandle.#use(this, 'fdatasync', transfer.fdatasync);
  }

  sync() {
    return FileHandle.#use(this, 'fsync', transfer.fsync);
  }

  /**
   * @param {unknown} [buffer]
   * @param {unknown} [offset]
   * @param {unknown} [length]
   * @param {unknown} [position]
   * @returns {Promise<{ bytesRead: number, buffer: unknown }>}
   */
  read(buffer, offset, length, position) {
    return FileHandle.#use(this, 'read', (fd) => {
      let call;
      if (!ArrayBuffer.isView(buffer)) call = transfer.read(fd, buffer);
      else if (offset && typeof offset === 'object') call = transfer.read(fd, buffer, offset);
      else call = transfer.read(fd, buffer, offset, length, position);
      return call.map((bytesRead) => ({ __proto__: null, bytesRead, buffer: call.data }));
    });
  }

  /** @type {(buffers: unknown, position?: unknown) => Promise<{ bytesRead: number }>} */
  readv(buffers, position) {
    return FileHandle.#use(this, 'readv', (fd) =>
      transfer
        .readv(fd, buffers, position)
        .map((bytesRead) => ({ __proto__: null, bytesRead, buffers })),
    );
  }

  /** @param {unknown} [options] */
  readFile(options) {
    return FileHandle.#use(this, 'readFile', (fd) => readFile(fd, options));
  }

  /** @param {StreamOptions} [options] */
  readLines(options) {
    const input = this.createReadStream(options);
    return require('../readline').createInterface({ input, crlfDelay: Infinity });
  }

  /** @param {StatOptions} [options] */
  stat(options) {
    return FileHandle.#use(this, 'fstat', (fd) => metadata.fstat(fd, options));
  }

  /** @param {unknown} [length] */
  truncate(length) {
    return FileHandle.#use(this, 'ftruncate', (fd) => metadata.ftruncate(fd, length));
  }

  /** @type {(atime: unknown, mtime: unknown) => Promise<void>} */
  utimes(atime, mtime) {
    return FileHandle.#use(this, 'futimes', (fd) => metadata.futimes(fd, atime, mtime));
  }

  /**
   * @param {unknown} buffer
   * @param {unknown} [offset]
   * @param {unknown} [length]
   * @param {unknown} [position]
   * @returns {Promise<{ bytesWritten: number }>}
   */
  write(buffer, offset, length, position) {
    return FileHandle.#use(this, 'write', (fd) => {
      const call = transfer.write(fd, buffer, offset, length, position);
      return call.map((bytesWritten) => ({ __proto__: null, bytesWritten, buffer }));
    });
  }

  /** @type {(buffers: unknown, position?: unknown) => Promise<{ bytesWritten: number }>} */
  writev(buffers, position) {
    return FileHandle.#use(this, 'writev', (fd) =>
      transfer
        .writev(fd, buffers, position)
        .map((bytesWritten) => ({ __proto__: null, bytesWritten, buffers })),
    );
  }

  /** @type {(data: unknown, options?: unknown) => Promise<void>} */
  writeFile(data, options) {
    return FileHandle.#use(this, 'writeFile', (fd) => store(fd, data, options, 'w', true));
  }

  /** @param {unknown} [options] */
  readableWebStream(options = {}) {
    if (this.#fd === -1) throw ERR_INVALID_STATE('The FileHandle is closed');
    if (this.#closing) throw ERR_INVALID_STATE('The FileHandle is closing');
    if (this.#hasWebStream) throw ERR_INVALID_STATE('The FileHandle is locked');
    const stream = seams.fileWebStream().webStreamOf(this, options);
    this.#hasWebStream = true;
    return stream;
  }

  /** @param {StreamOptions} [options] */
  createReadStream(options) {
    return /** @type {ReadStream} */ (
      require('./streams/read').ReadStream(undefined, { ...options, fd: this })
    );
  }

  /** @param {StreamOptions} [options] */
  createWriteStream(options) {
    return /** @type {WriteStream} */ (
      require('./streams/write').WriteStream(undefined, { ...options, fd: this })
    );
  }

  /**
   * @param {boolean} isTransfer
   * @returns {import('../../core/cloneable').Plan | undefined}
   */
  [kClone](isTransfer) {
    if (!isTransfer || (this.#fd === -1 && !this.#closing)) return undefined;
    if (this.#users > 0 || this.#closing) {
      const { DOMException } = require('../../core/webidl/dom-exception');
      throw new DOMException('Cannot transfer FileHandle while in use', 'DataCloneError');
    }
    const commit = () => {
      this.#isTransferred = true;
      setOwned(this.#takeFd(), false);
    };
    return { revive: [fileId, 'adopt'], data: this.#fd, file: this.#fd, commit };
  }

  async [Symbol.asyncDispose]() {
    await this.close();
  }
}

/** @param {number} fd */
function adopt(fd) {
  require('native:worker').claimFile(fd);
  return new FileHandle(fd);
}

module.exports = { FileHandle, adopt, hold };
