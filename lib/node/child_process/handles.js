'use strict';

// Sockets and servers as they cross a channel: a descriptor, and an envelope that names its kind.

const { Handle } = require('../net/handle');
const { ListenerHandle } = require('../net/listener-handle');
const { Server } = require('../net/server');
const { Socket } = require('../net/socket');
const { StreamHandle } = require('../net/stream-handle');
const { ERR_INVALID_HANDLE_TYPE } = require('./errors');
const sentSockets = require('./sent-sockets');

/** @import { Socket as UdpSocket } from '../dgram/types' */

/** @import { HttpSocket, ServerResponse } from '../http/types' */

/** @import { Endpoint, Envelope, Sendable, SendOptions } from './types' */

/**
 * @typedef {object} SentHandle A descriptor on its way to the other process.
 * @property {Envelope} envelope
 * @property {{ fd: number }} handle
 * @property {() => void} [detach] Called before it is sent.
 * @property {() => void} [onRefused] Called if the peer has no descriptor left for it.
 * @property {() => void} [release] Called once it has arrived, or never will.
 */

/** A descriptor that travels, and arrives, as nothing more than that. */
class BareDescriptor {
  /** @param {number} fd */
  constructor(fd) {
    this.fd = fd;
  }
}

/** @param {unknown} value */
function typeOf(value) {
  if (value instanceof Socket) return 'net.Socket';
  if (value instanceof Server) return 'net.Server';
  if (value instanceof Handle) return 'net.Native';
  if (value instanceof BareDescriptor) return 'dgram.Native';
  if (value instanceof require('../dgram').Socket) return 'dgram.Socket';
  throw ERR_INVALID_HANDLE_TYPE();
}

/**
 * @param {Endpoint} target
 * @param {unknown} msg
 * @param {Sendable} value
 * @param {SendOptions | undefined} options
 * @returns {SentHandle | undefined} Nothing for one that is closed: the message then goes alone.
 */
function wrap(target, msg, value, options) {
  const type = typeOf(value);
  /** @type {SentHandle} */
  const sent = {
    envelope: { cmd: 'NODE_HANDLE', type, msg },
    handle: /** @type {BareDescriptor} */ (value),
  };
  if (type === 'dgram.Socket') {
    const socket = /** @type {UdpSocket} */ (value);
    sent.envelope.dgramType = socket.type;
    sent.handle = { fd: require('../dgram/internal').descriptorOf(socket) };
  } else if (type === 'net.Server' || type === 'net.Socket') {
    sent.handle = /** @type {{ _handle: Handle }} */ (value)._handle;
  } else if (value instanceof StreamHandle) {
    // A connection that its peer has reset could not be told from a listener.
    sent.envelope.connected = true;
  }
  if (!(sent.handle?.fd >= 0)) return undefined;
  if (type === 'net.Socket')
    handOver(sent, target, /** @type {HttpSocket} */ (value), options?.keepOpen);
  return sent;
}

/**
 * @param {SentHandle} sent
 * @param {Endpoint} target
 * @param {HttpSocket} socket
 * @param {boolean | undefined} keepOpen
 */
function handOver(sent, target, socket, keepOpen) {
  const { server } = socket;
  const handle = /** @type {StreamHandle} */ (socket._handle);
  if (server) sent.envelope.key = sentSockets.noteSent(server, target);
  if (keepOpen) return;
  sent.detach = () => {
    handle.readStop();
    socket.setTimeout(0);
    socket._handle = null;
    /** @type {Partial<ServerResponse> | undefined} */ (socket._httpMessage)?.detachSocket?.(
      socket,
    );
    if (!socket._server) return;
    socket._server._connections--;
    socket._server._emitCloseIfDrained();
    socket._server = null;
  };
  sent.release = () => handle.close();
}

/**
 * Node's envelope does not tell a listener from a stream. What cannot listen, such as a FIFO, is one.
 * @param {Envelope} envelope
 * @param {number} fd
 */
function openNative(envelope, fd) {
  const connected = envelope.connected || Array.isArray(require('native:net').peerAddress(fd));
  const listener = connected ? undefined : ListenerHandle.bind({ fd });
  return listener instanceof ListenerHandle ? listener : StreamHandle.open(fd);
}

/**
 * @param {Endpoint} target
 * @param {Envelope} envelope
 * @param {number} fd
 * @param {(value: Sendable) => void} deliver
 */
function unwrap(target, envelope, fd, deliver) {
  switch (envelope.type) {
    case 'net.Socket': {
      const socket = new Socket({ handle: StreamHandle.open(fd) });
      if (envelope.key) sentSockets.noteReceived(target, envelope.key, socket);
      return deliver(socket);
    }
    case 'net.Server': {
      const server = new Server();
      return void server.listen({ fd, exclusive: true }, () => deliver(server));
    }
    case 'net.Native':
      return deliver(openNative(envelope, fd));
    case 'dgram.Socket': {
      const socket = require('../dgram').createSocket(/** @type {string} */ (envelope.dgramType));
      return void socket.bind({ fd, exclusive: true }, () => deliver(socket));
    }
    default:
      return deliver(new BareDescriptor(fd));
  }
}

const checkSendable = typeOf;

module.exports = { BareDescriptor, checkSendable, unwrap, wrap };
