'use strict';

// The one place where an errno becomes an error. Errnos are negative, as in Node.

const { captureStackTrace, codedError, stackless } = require('./define');

/** @import { CodedError } from './define' */

/**
 * @typedef {CodedError & {
 *   errno: number, syscall: string, path?: string, dest?: string, address?: string | null, port?: number,
 * }} ErrnoError
 */

/** No errno of the system's: a refusal by the permission model. */
const { DENIED } = require('native:permission').Refusal;

/** @type {Map<number, [string, string]> | undefined} */
let known;

/** A new map from each errno to its name and wording. */
function errnoMap() {
  /** @type {Map<number, [string, string]>} */
  const map = new Map();
  for (const row of require('./errno-table')) map.set(row[0], [row[1], row[2]]);
  return map;
}

/** @param {number} errno */
function errnoName(errno) {
  if (errno === DENIED) return 'ERR_ACCESS_DENIED';
  return (known ??= errnoMap()).get(errno)?.[0] ?? `Unknown system error ${errno}`;
}

/** @param {number} errno */
function errnoMessage(errno) {
  if (errno === DENIED) return 'Access to this API has been restricted';
  return (known ??= errnoMap()).get(errno)?.[1] ?? `Unknown system error ${errno}`;
}

/**
 * Errnos by name: `ERRNO.EPIPE`.
 * @type {Record<string, number>}
 */
const ERRNO = { __proto__: /** @type {never} */ (null) };
for (const row of require('./errno-table')) ERRNO[row[1]] = row[0];

/**
 * @param {string} message
 * @param {Record<string, unknown>} details Those that are undefined are left out.
 * @param {Function} above The stack starts at this function's caller.
 */
function errorWith(message, details, above) {
  const error = stackless(Error, message);
  for (const name in details) if (details[name] !== undefined) error[name] = details[name];
  captureStackTrace(error, above);
  return /** @type {ErrnoError} */ (error);
}

/**
 * As in "ENOENT: no such file or directory, rename 'a' -> 'b'".
 * @param {number} errno
 * @param {string} syscall
 * @param {string | Uint8Array} [from]
 * @param {string | Uint8Array} [to]
 */
function fileError(errno, syscall, from, to) {
  const code = errnoName(errno);
  const path = from?.toString();
  const dest = to?.toString();
  let message = `${code}: ${errnoMessage(errno)}, ${syscall}`;
  if (path !== undefined) message += ` '${path}'`;
  if (dest !== undefined) message += ` -> '${dest}'`;
  return errorWith(message, { errno, code, syscall, path, dest }, fileError);
}

/**
 * @param {string | null} [address]
 * @param {number} [port]
 */
function endpoint(address, port = 0) {
  if (port > 0) return ` ${address}:${port}`;
  return address ? ` ${address}` : '';
}

/**
 * As in "connect ECONNREFUSED 127.0.0.1:80" and "read ECONNRESET".
 * @param {number} errno
 * @param {string} syscall
 * @param {string | null} [address]
 * @param {number} [port]
 */
function socketError(errno, syscall, address, port) {
  const code = errnoName(errno);
  const details = { errno, code, syscall, address, port: port || undefined };
  return errorWith(`${syscall} ${code}${endpoint(address, port)}`, details, socketError);
}

/**
 * As in "listen EADDRINUSE: address already in use :::80".
 * @param {number} errno
 * @param {string} syscall
 * @param {string | null} [address]
 * @param {number} [port]
 */
function listenError(errno, syscall, address, port) {
  const code = errnoName(errno);
  const message = `${syscall} ${code}: ${errnoMessage(errno)}${endpoint(address, port)}`;
  return errorWith(
    message,
    { code, errno, syscall, address, port: port || undefined },
    listenError,
  );
}

/**
 * Node's `SystemError`: an `ERR_*` code around a failed call.
 * @param {string} code
 * @param {string} prefix
 * @param {{ errno: number, code: string, message: string, syscall: string, path?: string, dest?: string }} info
 */
function systemError(code, prefix, info) {
  const { errno, syscall, path, dest } = info;
  let message = `${prefix}: ${syscall} returned ${info.code} (${info.message})`;
  if (path !== undefined) message += ` ${path}`;
  if (dest !== undefined) message += ` => ${dest}`;
  const error = codedError(code, Error, message, systemError);
  Object.defineProperty(error, 'name', {
    value: 'SystemError',
    writable: true,
    configurable: true,
  });
  Object.assign(error, { info, errno, syscall });
  if (path !== undefined) error.path = path;
  if (dest !== undefined) error.dest = dest;
  return error;
}

module.exports = {
  ERRNO,
  errnoMap,
  errnoMessage,
  errnoName,
  fileError,
  listenError,
  socketError,
  systemError,
};
