'use strict';

// What child_process and cluster need of UDP sockets.

/** @import { Socket } from './types' */

/** A socket's `Endpoint`. */
const kEndpoint = Symbol('kEndpoint');

/**
 * What to bind: `fd`, or else `port` of `address`.
 * @typedef {{ type: string, address?: string, port?: number, fd?: number, ipv6Only?: boolean, reuseAddr?: boolean }} BindRequest
 * @typedef {{ fd: number, close(): void }} Shared A descriptor that no socket has taken yet.
 * @typedef {(socket: Socket, request: BindRequest, done: (sharedOrErrno: Shared | number) => void) => void} Source
 */

/** @type {{ source?: Source }} */
const sharing = {};

/**
 * Makes every bind that is not exclusive get its descriptor from `source`.
 * @param {Source} source
 */
function shareSocketsThrough(source) {
  sharing.source = source;
}

/**
 * A bound socket that does not receive, or a negative errno.
 * @param {BindRequest} request
 */
function bindDescriptor(request) {
  const { type, fd, address, port } = /** @type {Required<BindRequest>} */ (request);
  const handle = new (require('./handle').UdpHandle)(type);
  const errno = fd >= 0 ? handle.adopt(fd) : handle.bind(address, port, request);
  if (errno) handle.close();
  return errno || handle;
}

/**
 * @param {Socket} socket
 * @returns {number}
 */
function descriptorOf(socket) {
  return socket[kEndpoint].handle.fd;
}

module.exports = { bindDescriptor, descriptorOf, kEndpoint, shareSocketsThrough, sharing };
