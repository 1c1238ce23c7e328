'use strict';

// Node's switches for its bytecode cache. Ours is on unless the environment says otherwise, so
// enabling it moves it to the folder that the program asks for, and makes it take small programs too.

const binding = require('native:module');
const { enforces, has } = require('native:permission');
const { trustedVariable } = require('native:process');
const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const fs = require('../fs');
const { join, resolve } = require('../path');
const { Module } = require('./commonjs/module');

/**
 * @param {number} status
 * @param {string} message
 */
function decline(status, message) {
  binding.logCache(message);
  return { status, message };
}

/** Node's own choice is the last, since a temporary folder is shared and does not last. */
function defaultFolder() {
  return (
    trustedVariable('NODE_COMPILE_CACHE') ||
    (binding.bytecodeBase() ?? join(require('../os').tmpdir(), 'node-compile-cache'))
  );
}

/**
 * @param {string | { directory?: string, portable?: boolean } | null} [options] A folder, or an
 *   object that names one.
 */
function enableCompileCache(options) {
  const { directory: wanted, portable = trustedVariable('NODE_COMPILE_CACHE_PORTABLE') === '1' } =
    typeof options === 'object' && options !== null ? options : { directory: options };
  if (wanted !== undefined && typeof wanted !== 'string') {
    throw ERR_INVALID_ARG_TYPE('cacheDir', 'string', wanted);
  }
  const { ALREADY_ENABLED, DISABLED, ENABLED, FAILED } = Module.constants.compileCacheStatus;
  if (trustedVariable('NODE_DISABLE_COMPILE_CACHE')) {
    return decline(DISABLED, 'Disabled by NODE_DISABLE_COMPILE_CACHE');
  }
  const current = getCompileCacheDir();
  if (current !== undefined) return { status: ALREADY_ENABLED, directory: current };

  const directory = resolve(wanted ?? defaultFolder());
  const lacking = ['write', 'read'].find((it) => enforces() && !has(`fs.${it}`, directory));
  if (lacking !== undefined) {
    const message = `Skipping compile cache because ${lacking} permission for ${directory} is not granted`;
    return decline(FAILED, message);
  }
  try {
    fs.mkdirSync(directory, { recursive: true });
  } catch (error) {
    return decline(
      FAILED,
      `Cannot create cache directory: ${/** @type {Error} */ (error).message}`,
    );
  }
  binding.moveBytecode(directory, portable === true);
  if (getCompileCacheDir() !== undefined) return { status: ENABLED, directory };
  return decline(DISABLED, 'Disabled in an elevated process');
}

function flushCompileCache() {
  binding.logCache('module.flushCompileCache() requested.');
  binding.flushBytecode();
  binding.logCache('module.flushCompileCache() finished.');
}

/** Undefined until the program or its environment has asked for the cache. */
function getCompileCacheDir() {
  return binding.bytecodeFolder();
}

module.exports = { enableCompileCache, flushCompileCache, getCompileCacheDir };
