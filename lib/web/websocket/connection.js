'use strict';

// A WebSocket connection from its handshake to its close, without the events.

const { isUtf8 } = require('native:buffer');
const { Buffer } = require('../../node/buffer');
const { Blob } = require('../blob');
const { channel } = require('../../node/diagnostics_channel/channel');
const { claimContext } = require('../../node/net/context');
const { nextTick } = require('../../core/ticks');
const { clearTimeout, setImmediate, unrefTimeout } = require('../../core/timers/internal');
const { globalDispatcher } = require('../fetch/client');
const { FrameReader, Opcode, Status, ProtocolError, encodeFrame, limitsFrom } = require('./frames');
const { shakeHands } = require('./handshake');

/** @import { Timeout } from '../../core/timers/timeout' */
/** @import { Socket } from '../../node/net/types' */

/**
 * @typedef {object} Owner
 * @property {object} websocket As the diagnostics channels show it.
 * @property {() => void} onOpen
 * @property {(data: string | Uint8Array) => void} onMessage
 * @property {(code: number, reason: string, fault: { cause: unknown } | null) => void} onClose
 */

const CONNECTING = 0;
const OPEN = 1;
const CLOSING = 2;
const CLOSED = 3;

/** How long a server may stay silent in the closing handshake. */
const CLOSE_TIMEOUT = 30_000;

const channels = {
  open: channel('undici:websocket:open'),
  close: channel('undici:websocket:close'),
  socketError: channel('undici:websocket:socket_error'),
  ping: channel('undici:websocket:ping'),
  pong: channel('undici:websocket:pong'),
};

/** @param {Buffer} bytes */
function decodeText(bytes) {
  if (!isUtf8(bytes))
    throw new ProtocolError('Received invalid UTF-8 in text frame.', Status.BAD_DATA);
  return bytes.toString();
}

/** @param {number} code */
function maySend(code) {
  return (
    (code >= 1000 && code <= 1003) ||
    (code >= 1007 && code <= 1014) ||
    (code >= 3000 && code <= 4999)
  );
}

/**
 * @param {number} code
 * @param {string} [reason]
 */
function closeFrame(code, reason = '') {
  const payload = Buffer.from(code === Status.NONE ? '' : `\0\0${reason}`);
  if (payload.length > 0) payload.writeUInt16BE(code);
  return encodeFrame(Opcode.CLOSE, payload, payload.length);
}

/** @param {Blob} blob A subclass may give other bytes than it holds. */
async function frameOfBlob(blob) {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return encodeFrame(Opcode.BINARY, bytes, bytes.length);
}

class WebSocketConnection {
  state = CONNECTING;
  protocol = '';
  extensions = '';
  bufferedAmount = 0;
  #owner;
  #handshake;
  /** Null until the connection is open. */
  #socket = /** @type {Socket} */ (/** @type {unknown} */ (null));
  /** @type {FrameReader | null} Null once further input counts for nothing. */
  #reader = null;
  /** @type {Promise<void> | null} The last of the writes that wait for a Blob to be read. */
  #backlog = null;
  /** @type {Uint8Array | null} The latest ping that has no answer yet. */
  #ping = null;
  /** @type {{ code: number, reason: string } | null} What the server's close frame said. */
  #receivedClose = null;
  /** @type {unknown} */
  #cause;
  /** @type {Timeout | undefined} */
  #closeTimer;

  /**
   * @param {string} href
   * @param {import('./handshake').Offer} offer
   * @param {Owner} owner
   */
  constructor(href, offer, owner) {
    const limits = limitsFrom((offer.dispatcher ?? globalDispatcher()).webSocketOptions);
    this.#owner = owner;
    this.#handshake = shakeHands(
      href,
      offer,
      (agreement) => this.#open(agreement, limits),
      (error) => this.#failHandshake(error),
    );
  }

  /** @param {string | Uint8Array | Blob} data */
  send(data) {
    if (this.state !== OPEN) return;
    const isBlob = data instanceof Blob;
    const size = isBlob ? data.size : Buffer.byteLength(data);
    const opcode = typeof data === 'string' ? Opcode.TEXT : Opcode.BINARY;
    this.bufferedAmount += size;
    this.#writeInTurn(isBlob ? frameOfBlob(data) : encodeFrame(opcode, data, size), () => {
      this.bufferedAmount -= size;
    });
  }

  /**
   * @param {number} code
   * @param {string} reason
   */
  close(code, reason) {
    if (this.state === CONNECTING) {
      this.#failHandshake(new Error('Connection was closed before it was established.'));
    } else if (this.state === OPEN) {
      this.state = CLOSING;
      this.#writeInTurn(closeFrame(code, reason), () => this.#awaitClose());
    }
  }

  /** @param {unknown} cause */
  #failHandshake(cause) {
    if (this.state !== CONNECTING) return;
    this.state = CLOSING;
    this.#cause = cause;
    this.#handshake?.abort();
    setImmediate(() => this.#finish());
  }

  /**
   * @param {import('./handshake').Agreement} agreement
   * @param {import('./frames').Limits} limits
   */
  #open({ socket, protocol, extensions }, limits) {
    this.state = OPEN;
    this.protocol = protocol;
    this.extensions = extensions;
    this.#socket = socket;
    // A dispatcher may have opened it for somebody else.
    claimContext(socket);
    const keepsContext = !extensions.includes('server_no_context_takeover');
    const inflate = extensions
      ? require('./inflate').createInflater(keepsContext, limits.size)
      : null;
    this.#reader = new FrameReader(inflate, limits);
    socket.on('error', (/** @type {Error} */ error) => {
      this.#cause ??= error;
      channels.socketError.publish(error);
    });
    socket.on('end', () => socket.end()).on('close', () => this.#finish());
    // Code that awaits 'open' gets to add its listeners before the first message.
    setImmediate(() =>
      socket.on('data', (/** @type {Buffer} */ chunk) => this.#read(chunk)).resume(),
    );
    this.#owner.onOpen();
    if (channels.open.hasSubscribers) {
      const { websocket } = this.#owner;
      channels.open.publish({ address: socket.address(), protocol, extensions, websocket });
    }
  }

  /** @param {Buffer} chunk */
  #read(chunk) {
    this.#reader?.feed(chunk);
    try {
      for (let frame; (frame = this.#reader?.next());) this.#take(frame.opcode, frame.payload);
    } catch (error) {
      this.#fail(error);
    }
  }

  /**
   * @param {number} opcode
   * @param {Buffer} payload
   */
  #take(opcode, payload) {
    if (opcode === Opcode.CLOSE) return this.#takeClose(payload);
    if (opcode === Opcode.PING || opcode === Opcode.PONG) {
      if (opcode === Opcode.PING) this.#answer(payload);
      const heard = opcode === Opcode.PING ? channels.ping : channels.pong;
      return heard.publish({ payload, websocket: this.#owner.websocket });
    }
    if (this.state !== OPEN) return;
    this.#owner.onMessage(opcode === Opcode.TEXT ? decodeText(payload) : payload);
  }

  /**
   * While the server does not read, only its latest ping is kept for an answer.
   * @param {Uint8Array} ping
   */
  #answer(ping) {
    const socket = this.#socket;
    if (!socket.writableNeedDrain) return this.#write(encodeFrame(Opcode.PONG, ping, ping.length));
    if (this.#ping === null) {
      socket.once('drain', () => {
        const latest = /** @type {Uint8Array} */ (this.#ping);
        this.#ping = null;
        this.#answer(latest);
      });
    }
    this.#ping = ping;
  }

  /** @param {Buffer} payload */
  #takeClose(payload) {
    const code = payload.length < 2 ? Status.NONE : payload.readUInt16BE(0);
    if (payload.length > 0 && !maySend(code)) throw new ProtocolError('Invalid status code');
    this.#receivedClose = { code, reason: decodeText(payload.subarray(2)) };
    this.#reader = null;
    if (this.#closeTimer === undefined) this.close(code, '');
    else this.#socket.end();
  }

  /** @param {unknown} cause */
  #fail(cause) {
    this.#cause ??= cause;
    this.#reader = null;
    if (this.state === OPEN && cause instanceof ProtocolError)
      this.#write(closeFrame(cause.status));
    if (this.state === OPEN) this.state = CLOSING;
    this.#socket.end(() => this.#socket.destroy());
    this.#awaitClose();
  }

  #awaitClose() {
    if (this.state !== CLOSING) return;
    if (this.#receivedClose !== null) this.#socket.end();
    this.#closeTimer ??= unrefTimeout(() => this.#socket.destroy(), CLOSE_TIMEOUT);
  }

  /**
   * @param {Uint8Array} frame
   * @param {() => void} [done]
   */
  #write(frame, done) {
    const socket = this.#socket;
    if (!socket.writable) return;
    // The frames of one turn share a system call.
    if (socket.writableCorked === 0) {
      socket.cork();
      nextTick(() => socket.uncork());
    }
    socket.write(frame, done);
  }

  /**
   * @param {Uint8Array | Promise<Uint8Array>} frame
   * @param {() => void} done
   */
  #writeInTurn(frame, done) {
    if (this.#backlog === null && ArrayBuffer.isView(frame)) {
      return this.#write(frame, done);
    }
    const backlog = Promise.all([frame, this.#backlog]).then(([ready]) => {
      if (this.#backlog === backlog) this.#backlog = null;
      this.#write(ready, done);
    });
    backlog.catch((error) => this.#fail(error));
    this.#backlog = backlog;
  }

  #finish() {
    this.state = CLOSED;
    this.#reader = null;
    clearTimeout(this.#closeTimer);
    const { code, reason } = this.#receivedClose ?? { code: Status.ABNORMAL, reason: '' };
    this.#owner.onClose(code, reason, this.#receivedClose === null ? { cause: this.#cause } : null);
    channels.close.publish({ websocket: this.#owner.websocket, code, reason });
  }
}

module.exports = { CONNECTING, WebSocketConnection };
