'use strict';

// What `socket._handle` and `server._handle` have in common. Methods that can fail return a
// negative errno, and 0 otherwise.

const sockets = require('native:net');
const { Resource, defaultTriggerId, withTrigger } = require('../../core/callback-scope');
const { track, untrack } = require('../../core/resources');

/** @import { AddressInfo } from './types' */

/** @typedef {Pick<typeof sockets, 'close' | 'descriptor' | 'setRef'>} Binding */

/** No native resource has this key. */
const NO_KEY = 0;

const UNREFERENCED = 1;
const CLOSING = 2;
/** The first flag that a subclass may use. */
const OWN_FLAGS = 4;

/** @template [Owner=object | null] */
class Handle extends Resource {
  /** Private, or `JSON.stringify` of a socket would go round in a circle. */
  #owner = /** @type {Owner} */ (null);

  /**
   * @param {string} type As async hooks report it.
   * @param {string} activeName As `process.getActiveResourcesInfo` reports it.
   */
  constructor(type, activeName) {
    super(type);
    this.key = NO_KEY;
    this.flags = 0;
    /** @type {(() => void) | undefined} */
    this.closed = undefined;
    track(this, activeName);
  }

  /** The socket or server, which sets this before any event. */
  get owner() {
    return this.#owner;
  }

  set owner(owner) {
    this.#owner = owner;
  }

  /**
   * The binding module that knows `key`. Each subclass names its own.
   * @returns {Binding}
   */
  get binding() {
    return /** @type {never} */ (undefined);
  }

  /** @returns {number} */
  get fd() {
    return this.binding.descriptor(this.key);
  }

  hasRef() {
    return (this.flags & UNREFERENCED) === 0;
  }

  ref() {
    this.flags &= ~UNREFERENCED;
    this.binding.setRef(this.key, true);
  }

  unref() {
    this.flags |= UNREFERENCED;
    this.binding.setRef(this.key, false);
  }

  /**
   * Stops all I/O at once. Only the first call counts.
   * @param {() => void} [callback] Runs in the loop's close phase.
   */
  close(callback) {
    if (this.flags & CLOSING) return;
    this.flags |= CLOSING;
    this.closed = callback;
    this.binding.close(this.key, callback && this);
    // Async hooks must not see a callback where there is none.
    if (!callback) this.onClose();
  }

  onClose() {
    untrack(this);
    this.emitDestroy();
    this.closed?.();
  }

  /** @param {AddressInfo} out Stays empty for a Unix socket. */
  getsockname(out) {
    return copyAddress(sockets.localAddress(this.fd), out);
  }

  /** @param {AddressInfo} out Stays empty for a Unix socket. */
  getpeername(out) {
    return copyAddress(sockets.peerAddress(this.fd), out);
  }
}

/**
 * @param {number | [address: string, port: number]} answer A number is an errno.
 * @param {AddressInfo} out
 * @returns {number}
 */
function copyAddress(answer, out) {
  if (typeof answer === 'number') return answer;
  out.address = answer[0];
  out.family = answer[0].includes(':') ? 'IPv6' : 'IPv4';
  out.port = answer[1];
  return 0;
}

/**
 * Calls `body`, with `handle` as the trigger of the async resources that it creates.
 * @template T
 * @param {{ getAsyncId?(): number | undefined }} handle
 * @param {() => T} body
 */
function causedBy(handle, body) {
  return withTrigger(handle.getAsyncId?.() ?? defaultTriggerId(), body);
}

module.exports = { CLOSING, Handle, NO_KEY, OWN_FLAGS, causedBy };
