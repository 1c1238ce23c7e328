'use strict';

// What a process asks of the system about itself: its folder, file mask and program.

const native = require('native:process');
const { ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const { checkArray, checkFileMode, checkObject, checkString } = require('../../core/errors/check');
const process = require('../../core/process');
const { onSave } = require('../../core/snapshot');

/** @type {string | undefined} */
let folder;
onSave(() => (folder = undefined));

function cwd() {
  try {
    return (folder ??= native.cwd());
  } catch (thrown) {
    const error = /** @type {import('../../core/errors/define').CodedError} */ (thrown);
    if (error.code !== 'ENOENT') throw error;
    error.message =
      'ENOENT: process.cwd failed with error no such file or directory, the current working ' +
      'directory was likely removed without changing the working directory, uv_cwd';
    throw error;
  }
}

/** @param {string} directory */
function chdir(directory) {
  checkString(directory, 'directory');
  native.chdir(directory);
  folder = undefined;
}

/** @param {number | string} [mask] */
function umask(mask) {
  return native.umask(mask === undefined ? undefined : checkFileMode(mask, 'mask'));
}

/** @param {string | Uint8Array | import('../url/url').URL} [path] */
function loadEnvFile(path) {
  const { isURL } = require('../url/url');
  native.loadEnvFile(isURL(path) ? require('../url/file').fileURLToPath(path) : (path ?? '.env'));
}

/** @param {unknown} text */
const isCString = (text) => typeof text === 'string' && !text.includes('\0');

/**
 * @param {string} file
 * @param {string[]} [args]
 * @param {Record<string, string | undefined>} [env]
 */
function execve(file, args = [], env = process.env) {
  checkString(file, 'execPath');
  checkArray(args, 'args');
  const wrong = args.findIndex((arg) => !isCString(arg));
  if (wrong >= 0)
    throw ERR_INVALID_ARG_VALUE(
      `args[${wrong}]`,
      args[wrong],
      'must be a string without null bytes',
    );
  checkObject(env, 'env');
  const variables = Object.entries(env);
  if (!variables.flat().every(isCString)) {
    throw ERR_INVALID_ARG_VALUE(
      'env',
      env,
      'must be an object with string keys and values without null bytes',
    );
  }
  const channel = require('../diagnostics_channel').channel('process.execve');
  const pairs = variables.map((pair) => pair.join('='));
  if (channel.hasSubscribers) channel.publish({ execPath: file, args, env: pairs });
  require('./flush').flushAll();
  native.execve(file, args, pairs);
}

const abort = () => {
  require('./flush').flushAll();
  native.abort();
};

module.exports = { abort, chdir, cwd, execve, loadEnvFile, umask };
