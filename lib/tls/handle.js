'use strict';

// `tlsSocket._handle`: a stream handle for the plain text, in front of the handle or the Duplex
// that carries the records. What is about the connection and not its bytes goes to that one.

const native = require('native:tls');
const { Buffer } = require('../buffer');
const { ERRNO } = require('../errors/system');
const { causedBy } = require('../net/handle');
const { StreamHandle } = require('../net/stream-handle');
const { untrack } = require('../process/resources');
const handshake = require('./handshake');

/** @import { Credentials } from './credentials' */

class TlsHandle extends StreamHandle {
  /** @type {any} The handle of the connection, if that is a socket. */
  _parent = null;
  /** @type {any} The stream that the program gave. */
  carrier = null;
  /** @type {import('./relay').Relay | null} */
  relay = null;
  /** Those that the peer has started within the present window. */
  handshakes = 0;

  /**
   * @param {Credentials} context
   * @param {boolean} isServer
   */
  constructor(context, isServer) {
    super('TLS');
    // The connection counts once among the process's resources, as its parent.
    untrack(this);
    const [key, link] = native.createStream(context._external, isServer, this);
    this.link = link;
    this.context = context;
    this.attach(key);
  }

  /** Packages find Node's class of sockets over any Duplex here, as the `constructor`. */
  get _parentWrap() {
    const stream = this.carrier;
    if (stream === null || stream._handle instanceof StreamHandle) return stream;
    return { stream, constructor: require('./duplex-socket').DuplexSocket };
  }

  /**
   * Runs over a stream that is connected. Of a socket with nothing left to write, only the native
   * stream is used from now on.
   * @param {any} carrier
   */
  runOver(carrier) {
    const parent = carrier._handle;
    if (parent instanceof StreamHandle) this._parent = parent;
    if (!this.hasRef()) this._parent?.unref();
    if (this._parent === null || carrier.writableLength > 0 || carrier.writableCorked > 0) {
      const { Relay } = require('./relay');
      this.relay = new Relay(carrier, (error) => this.owner.destroy(error));
      native.attachTransport(this.link, this.relay.key, undefined);
      return;
    }
    const head = [];
    while (carrier.readableLength > 0) head.push(Buffer.from(carrier.read()));
    native.attachTransport(this.link, parent.key, Buffer.concat(head));
  }

  /** @type {StreamHandle['connect']} */
  connect(address, port, done) {
    const parent = this._parent;
    return causedBy(parent, () =>
      parent.connect(address, port, (/** @type {number} */ errno) => {
        if (errno === 0) native.attachTransport(this.link, parent.key, undefined);
        done(errno);
      }),
    );
  }

  /** @type {StreamHandle['bind']} */
  bind(address, port) {
    return this._parent.bind(address, port);
  }

  discard() {
    this._parent.discard();
  }

  get fd() {
    return this._parent?.fd ?? ERRNO.EBADF;
  }

  get isTcp() {
    return this._parent?.isTcp ?? false;
  }

  get isOpen() {
    return this._parent?.isOpen ?? false;
  }

  ref() {
    super.ref();
    this._parent?.ref();
  }

  unref() {
    super.unref();
    this._parent?.unref();
  }

  /** @param {() => void} [callback] */
  close(callback) {
    if (this.isClosing) return;
    this.relay?.close();
    if (this.carrier) this.carrier.destroy();
    else this._parent.close();
    super.close(callback);
  }

  /** Why the peer's certificate is not trusted, whatever names it has. */
  verifyError() {
    const [code, message] = native.distrust(this.link) ?? [];
    return code ? Object.assign(new Error(message), { code }) : null;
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

  /** @param {any} error */
  onFailure(error) {
    // OpenSSL 4 has renamed the alerts that SSL 3 had. Programs test for the codes of Node.
    error.code &&= error.code.replace('ERR_SSL_TLS_ALERT_', 'ERR_SSL_SSL/TLS_ALERT_');
    this.owner.destroy(error);
  }
}

module.exports = { TlsHandle };
