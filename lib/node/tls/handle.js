'use strict';

// `tlsSocket._handle`: a stream handle for the plain text, in front of the one for the records.

const streams = require('native:stream');
const native = require('native:tls');
const { run } = require('../../core/callback-scope');
const { Buffer } = require('../buffer');
const { NO_KEY, causedBy } = require('../net/handle');
const handshake = require('./handshake');
const { LayerHandle } = require('./layer-handle');

/** @import { Credentials } from './credentials' */
/** @import { CodedError } from '../../core/errors/define' */
/** @import { StreamHandle } from '../net/stream-handle' */
/** @import { Carrier, OpenSocket } from './types' */

/** After this many bytes a writer waits for the loop, as it would for a full socket. */
const WRITER_TURN = 64 * 1024;

/** @extends {LayerHandle<OpenSocket>} */
class TlsHandle extends LayerHandle {
  /** @type {Carrier | null} The socket that carries the records, unless the handle has its own connection. */
  _parentWrap = null;
  /** Whether `_parent` was made for this handle, and not taken over from a carrier. */
  ownsParent = false;
  /** Those that the peer has started within the present window. */
  handshakes = 0;
  #writtenInTurn = 0;
  #hasPendingWrite = false;
  #isCloseDue = false;
  /** @type {string | undefined} OpenSSL's words for why the handshake has failed. */
  failure;

  /**
   * @param {Credentials} context
   * @param {boolean} isServer
   * @param {boolean} isOverDuplex
   */
  constructor(context, isServer, isOverDuplex) {
    super('TLS');
    this.context = context;
    this.build((it) => native.createStream(context._external, isServer, it), isOverDuplex);
  }

  /** Takes over the native stream of `_parentWrap`, which is connected and has nothing to write. */
  takeOver() {
    const carrier = /** @type {Carrier} */ (this._parentWrap);
    this._parent = /** @type {StreamHandle} */ (carrier._handle);
    if (!this.hasRef()) this._parent.unref();
    const head = [];
    while (carrier.readableLength > 0) head.push(Buffer.from(carrier.read()));
    native.attachTransport(this.link, this._parent.key, Buffer.concat(head));
  }

  /** @type {LayerHandle['connect']} */
  connect(attempt, address, port) {
    const parent = /** @type {StreamHandle} */ (this._parent);
    const oncomplete = (/** @type {number} */ errno) => {
      if (errno === 0) native.attachTransport(this.link, parent.key, undefined);
      attempt.oncomplete(errno);
    };
    return causedBy(parent, () => parent.connect({ oncomplete }, address, port));
  }

  /** A Duplex at the bottom may hold input that Rust cannot see. */
  hasInput() {
    return streams.hasInput(this.key) || this._parent?.hasInputBelow?.() === true;
  }

  /** @type {LayerHandle['write']} */
  write(data, encoding) {
    const size = typeof data === 'string' ? data.length : data.byteLength;
    return this.#pace(super.write(data, encoding), size);
  }

  /** @type {LayerHandle['writev']} */
  writev(entries) {
    const size = entries.reduce(
      (sum, { chunk }) => sum + /** @type {Uint8Array} */ (chunk).length,
      0,
    );
    return this.#pace(super.writev(entries), size);
  }

  /**
   * The kernel takes megabytes at once, and nothing else would run while they are encrypted.
   * @param {number} outcome
   * @param {number} size
   */
  #pace(outcome, size) {
    this._parent?.sendOutput?.();
    this.#writtenInTurn += size;
    if (outcome === 0 && this.#writtenInTurn < WRITER_TURN) return 0;
    this.#writtenInTurn = 0;
    return outcome || 1;
  }

  /** @type {LayerHandle['whenFlushed']} */
  whenFlushed(done) {
    this.#hasPendingWrite = true;
    super.whenFlushed((errno) => {
      this.#hasPendingWrite = false;
      done(errno);
      if (this.#isCloseDue) run(this, this.onClose, this);
    });
  }

  /** A write that the close has cancelled hears of it first. */
  onClose() {
    this.#isCloseDue = this.#hasPendingWrite;
    if (!this.#isCloseDue) super.onClose();
  }

  /** @type {LayerHandle['shutdown']} */
  shutdown(done) {
    return this._parent?.key === NO_KEY ? 1 : super.shutdown(done);
  }

  /** @type {LayerHandle['bind']} */
  bind(address, port) {
    return /** @type {StreamHandle} */ (this._parent).bind(address, port);
  }

  discard() {
    /** @type {StreamHandle} */ (this._parent).discard();
  }

  /** @param {() => void} [callback] */
  close(callback) {
    if (this.isClosing) return;
    if (this.ownsParent) /** @type {StreamHandle} */ (this._parent).close();
    else /** @type {Carrier} */ (this._parentWrap).destroy();
    super.close(callback);
  }

  // Libraries that mock the network replace or call the next seven, to stage a handshake.

  /** Why the peer's certificate is not trusted, whatever names it has. */
  verifyError() {
    const [code, message] = native.distrust(this.link) ?? [];
    return code ? Object.assign(new Error(message), { code }) : null;
  }

  getALPNNegotiatedProtocol() {
    return native.chosenProtocol(this.link) ?? false;
  }

  getCipher() {
    const names = native.cipher(this.link);
    return names && { name: names[0], standardName: names[1], version: names[2] };
  }

  getEphemeralKeyInfo() {
    const exchange = native.keyExchange(this.link);
    if (!exchange) return {};
    const [type, name, size] = exchange;
    return { type, ...(name && { name }), ...(size && { size }) };
  }

  /** @returns {Buffer | undefined} */
  getSession() {
    return native.session(this.link);
  }

  onhandshakedone() {
    this.onEstablished();
  }

  /** @type {TlsHandle['onSession']} */
  onnewsession(id, session) {
    this.onSession(id, session);
  }

  // Rust calls the rest.

  /** @param {import('./hello').Hello} hello */
  onHello(hello) {
    require('./hello').prepareFor(this.owner, hello);
  }

  onEstablished() {
    handshake.onEstablished(this.owner);
  }

  onRenegotiating() {
    handshake.onRenegotiating(this.owner);
  }

  /**
   * @param {Uint8Array} id
   * @param {Uint8Array} session
   */
  onSession(id, session) {
    handshake.onSession(this.owner, id, session);
  }

  /** @param {Uint8Array} line */
  onKeyLog(line) {
    this.owner.emit('keylog', line);
  }

  /** @param {Uint8Array} [response] */
  onStatus(response) {
    this.owner.emit('OCSPResponse', response ?? null);
  }

  /** @param {[string | undefined, number, number]} question */
  onKeyWanted(...question) {
    return require('./pre-shared-key').findKey(this.owner, ...question);
  }

  /** @param {[Uint8Array?, Uint8Array?]} label */
  onTicketKeysWanted(...label) {
    return require('./ticket-keys').findTicketKeys(this, ...label);
  }

  /** @param {CodedError} error */
  onFailure(error) {
    // A write that waits for the handshake fails with EPROTO, and that is the socket's error.
    if (this.#hasPendingWrite && !this.owner._secureEstablished) {
      this.failure = error.message;
      return;
    }
    this.owner.destroy(error);
  }
}

module.exports = { TlsHandle };
