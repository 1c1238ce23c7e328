'use strict';

// An operation (`operations/`) checks its arguments once and returns a plan (`plan.js`), from which
// `forms.js` makes the synchronous, callback and promise forms.
//
// On a local file system, a look-up or a small read that the kernel has cached finishes inline
// (`RESOLVE_CACHED`, `RWF_NOWAIT`), and still calls back from the poll phase. The rest takes one
// trip to the pool, and so does a look-up when eight are under way. Nothing is answered inline
// while a change is under way, or if the pool has one thread. An overlay has no `RWF_NOWAIT`, so its
// reads always take the pool, and its look-ups skip it only for files that are known to be local.

const native = require('native:fs');
const { checkBytes, checkFunction } = require('../../core/errors/check');
const { defineLazy } = require('../../core/lazy');
const { defineAccessors, withLength } = require('../../core/members');
const { toPath, toUnixTimestamp } = require('./arguments');
const constants = require('./constants');
const { Dirent } = require('./dirent');
const { callbackForm, syncForm, transferForm, unless } = require('./forms');
const contents = require('./operations/contents');
const { disposableFolder, entries, systemRealpath } = require('./operations/entries');
const { metadata } = require('./operations/metadata');
const { transfer } = require('./operations/transfer');
const { Call, runSync } = require('./plan');
const { PublicStats } = require('./stats');
const seams = require('../../core/seams');
const process = require('../../core/process');

/** @import { Failure } from './plan' */
/** @import { Fs } from './types' */
/** @typedef {Record<'realpath' | 'realpathSync', { native: Function }>} WithNative */
/** @typedef {import('./forms').Operation} Operation */

/** @type {Record<string, Operation>} */
const onDemand = {
  cp: (src, dest, options) => require('./operations/copy').cp(src, dest, options, true),
  glob: (pattern, options) => require('./operations/glob').glob(pattern, options),
  opendir: (path, options) => require('./dir').opendir(path, options),
};

const fs = /** @type {Fs & Record<string, unknown> & WithNative} */ ({});

const patched = () => require('./patched');

const isSyncPatched = () =>
  fs.openSync !== own.openSync ||
  fs.readSync !== own.readSync ||
  fs.writeSync !== own.writeSync ||
  fs.closeSync !== own.closeSync;
const isPatched = () => fs.open !== own.open || fs.write !== own.write || fs.close !== own.close;

/** @type {Record<string, () => Operation | undefined>} By the public function that each stands in for. */
const standIns = {
  appendFile: () =>
    fs.writeFile !== own.writeFile || isPatched() ? patched().appendFile : undefined,
  appendFileSync: () =>
    fs.writeFileSync !== own.writeFileSync || isSyncPatched() ? patched().appendFile : undefined,
  readFileSync() {
    if (!isSyncPatched()) return undefined;
    return fs.readSync === own.readSync ? patched().readFileAtOnceSync : patched().readFileSync;
  },
  truncate: () => (isPatched() ? patched().truncate : undefined),
  truncateSync: () =>
    fs.ftruncateSync !== own.ftruncateSync || isSyncPatched() ? patched().truncate : undefined,
  writeFile: () => (isPatched() ? patched().writeFile : undefined),
  writeFileSync: () => (isSyncPatched() ? patched().writeFileSync : undefined),
};

/**
 * Adds an operation's callback and synchronous forms.
 * @param {Operation} operation
 * @param {number} [required] How many arguments must come before the callback, if not all.
 */
function expose(operation, required) {
  const { name } = operation;
  /** @param {string} form */
  const operationOf = (form) => (form in standIns ? unless(operation, standIns[form]) : operation);
  fs[name] = callbackForm(operationOf(name), required);
  fs[`${name}Sync`] = syncForm(operationOf(`${name}Sync`));
}

for (const operation of [
  ...[metadata.chmod, metadata.chown, metadata.fchmod, metadata.fchown, metadata.futimes],
  ...[metadata.lchown, metadata.lutimes, metadata.utimes, transfer.fdatasync, transfer.fsync],
  ...[transfer.close, entries.link, entries.rename, entries.unlink],
]) {
  expose(operation);
}
for (const operation of [
  ...[metadata.access, metadata.fstat, metadata.ftruncate, metadata.lstat, metadata.stat],
  ...[metadata.statfs, metadata.truncate, transfer.open, contents.readFile, entries.mkdir],
  ...[entries.mkdtemp, entries.mkstemp, entries.readdir, entries.readlink, entries.realpath],
  ...[entries.rm, entries.rmdir, onDemand.glob, onDemand.opendir],
]) {
  expose(operation, 1);
}
for (const operation of [
  contents.appendFile,
  contents.writeFile,
  entries.copyFile,
  entries.symlink,
  onDemand.cp,
]) {
  expose(operation, 2);
}
fs.realpath.native = callbackForm(systemRealpath, 1);
fs.realpathSync.native = syncForm(systemRealpath);

const closeWithCallback = fs.close;
let warnedOfExists = false;
/** @type {unknown} */
let promises;

Object.assign(fs, {
  read: transferForm(transfer.read, 1, 'bytesRead', 'buffer'),
  readv: transferForm(transfer.readv, 2, 'bytesRead', 'buffers'),
  readvSync: syncForm(transfer.readv),
  write: transferForm(transfer.write, 2, 'bytesWritten', 'buffer'),
  writeSync: syncForm(transfer.write),
  writev: transferForm(transfer.writev, 2, 'bytesWritten', 'buffer'),
  writevSync: syncForm(transfer.writev),
  lchmod: undefined,
  lchmodSync: undefined,

  /** @type {(...args: Parameters<typeof transfer.read>) => number} */
  readSync(...args) {
    checkBytes(args[1]);
    return runSync(transfer.read(...args));
  },

  /** @type {(fd: number, callback?: (error: Failure | null) => void) => void} */
  close(fd, callback = throwIfFailed) {
    closeWithCallback(fd, callback);
  },

  /** @type {(src: unknown, dest: unknown, options: unknown) => void} */
  cpSync(src, dest, options) {
    runSync(require('./operations/copy').cp(src, dest, options, false));
  },

  /** @type {(path: unknown, callback: (exists: boolean) => void) => void} */
  exists(path, callback) {
    checkFunction(callback, 'cb');
    try {
      fs.access(path, constants.F_OK, (error) => callback(!error));
    } catch {
      require('../../core/ticks').ownTick(callback, false);
    }
  },

  /** @param {unknown} path */
  existsSync(path) {
    let file;
    try {
      file = toPath(path);
    } catch (error) {
      if (/** @type {Failure} */ (error).code === 'ERR_INVALID_ARG_TYPE' && !warnedOfExists) {
        warnedOfExists = true;
        const message = 'Passing invalid argument types to fs.existsSync is deprecated';
        process.emitWarning(message, 'DeprecationWarning', 'DEP0187');
      }
      return false;
    }
    return runSync(new Call(() => native.exists(file)));
  },

  /** @type {(prefix: unknown, options: unknown) => object} */
  mkdtempDisposableSync: (prefix, options) =>
    runSync(disposableFolder(prefix, options, runSync, Symbol.dispose)),

  /** @type {(path: unknown, options: unknown) => Promise<object>} */
  openAsBlob: (path, options) => Promise.resolve(seams.fileBlob().openAsBlob(path, options)),
  /** @type {(path: unknown, options: unknown) => object} */
  openAsBlobSync: (path, options) => seams.fileBlob().openAsBlob(path, options),

  /** @type {Fs['watch']} */
  watch: (path, options, listener) => require('./watch/watcher').watch(path, options, listener),
  /** @type {(path: unknown, options: unknown, listener: unknown) => object} */
  watchFile: (path, options, listener) =>
    require('./watch/poller').watchFile(path, options, listener),
  /** @type {(path: unknown, listener: unknown) => void} */
  unwatchFile: (path, listener) => require('./watch/poller').unwatchFile(path, listener),

  createReadStream,
  createWriteStream,
  Dirent,
  Stats: PublicStats,
  _toUnixTimestamp: toUnixTimestamp,
});

// Node counts no argument from the first optional one on.
for (const name of ['fstat', 'ftruncate', 'lstat', 'openAsBlob', 'stat', 'statfs']) {
  for (const form of [name, `${name}Sync`]) withLength(/** @type {Function} */ (fs[form]), 1);
}
withLength(fs.readSync, 5);

const own = {
  close: fs.close,
  closeSync: fs.closeSync,
  ftruncateSync: fs.ftruncateSync,
  open: fs.open,
  openSync: fs.openSync,
  readSync: fs.readSync,
  write: fs.write,
  writeFile: fs.writeFile,
  writeFileSync: fs.writeFileSync,
  writeSync: fs.writeSync,
};

/** @param {Failure | null} error */
function throwIfFailed(error) {
  if (error) throw error;
}

/**
 * @param {unknown} path
 * @param {unknown} options
 */
function createReadStream(path, options) {
  return new fs.ReadStream(path, options);
}

/**
 * @param {unknown} path
 * @param {unknown} options
 */
function createWriteStream(path, options) {
  return new fs.WriteStream(path, options);
}

Object.defineProperty(fs.exists, Symbol.for('nodejs.util.promisify.custom'), {
  value: function exists(/** @type {unknown} */ path) {
    return new Promise((resolve) => fs.exists(path, resolve));
  },
});

const loadReadStream = () => require('./streams/read').ReadStream;
const loadWriteStream = () => require('./streams/write').WriteStream;

// Accessors for good, since libraries copy this object's descriptors before anything is loaded.
for (const [name, load] of Object.entries({
  ReadStream: loadReadStream,
  WriteStream: loadWriteStream,
  FileReadStream: loadReadStream,
  FileWriteStream: loadWriteStream,
})) {
  /** @type {unknown} */
  let value;
  Object.defineProperty(fs, name, {
    enumerable: true,
    configurable: true,
    get: () => (value ??= load()),
    set(replacement) {
      value = replacement;
    },
  });
}
defineLazy(fs, 'Dir', () => require('./dir').Dir);
defineAccessors(
  fs,
  {
    get Utf8Stream() {
      return require('./streams/utf8').Utf8Stream;
    },
    get promises() {
      return (promises ??= require('./promises'));
    },
  },
  { configurable: true, enumerable: true },
);
Object.defineProperty(fs, 'constants', { value: constants, enumerable: true });

module.exports = /** @type {Fs} */ (fs);
