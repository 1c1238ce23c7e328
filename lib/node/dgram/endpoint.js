'use strict';

// The life of a UDP socket: binding, connecting, sending and closing. Arguments come checked.

const native = require('native:dgram');
const { kContext } = require('../../core/callback-scope/keys');
const { Request, withTrigger } = require('../../core/callback-scope');
const { ERR_INVALID_FD_TYPE } = require('../../core/errors');
const { errnoMessage, errnoName, socketError, systemError } = require('../../core/errors/system');
const { nextTick } = require('../../core/ticks');
const { ERR_SOCKET_ALREADY_BOUND, ERR_SOCKET_DGRAM_NOT_RUNNING } = require('./errors');
const { Setting, UdpHandle } = require('./handle');
const { sharing } = require('./internal');

/** @import { Source } from './internal' */
/** @import { Socket, SocketOptions } from './types' */

/** @typedef {(error: Error | null, bytes?: number) => void} SendCallback */

class Endpoint {
  /** @type {'unbound' | 'binding' | 'bound' | 'closed'} */
  phase = 'unbound';
  /** @type {'none' | 'connecting' | 'connected'} */
  peer = 'none';
  /**
   * What waits for the socket to be bound.
   * @type {(() => void)[]}
   */
  #afterBind = [];
  #closesAfterBind = false;
  /** Sends that wait for their address. Later ones must not overtake them. */
  #resolving = 0;
  /** @type {string | undefined} */
  #lastIp;
  #socket;
  #options;
  #isPlain;

  /**
   * @param {Socket} socket
   * @param {SocketOptions} options Those of `createSocket`.
   */
  constructor(socket, options) {
    this.#socket = socket;
    this.#options = options;
    this.#isPlain = options.lookup === undefined && options.sendBlockList === undefined;
    this.handle = new UdpHandle(options.type, socket);
    this.handle.receiveBlockList = options.receiveBlockList;
  }

  get anyAddress() {
    return this.handle.ipv6 ? '::' : '0.0.0.0';
  }

  get loopback() {
    return this.handle.ipv6 ? '::1' : '127.0.0.1';
  }

  /** The key of a socket that must not be closed. */
  get key() {
    if (this.phase === 'closed') throw ERR_SOCKET_DGRAM_NOT_RUNNING();
    return this.handle.key;
  }

  checkUnbound() {
    if (this.phase === 'closed') throw ERR_SOCKET_DGRAM_NOT_RUNNING();
    if (this.phase !== 'unbound') throw ERR_SOCKET_ALREADY_BOUND();
  }

  /** @type {(port: number, address: string, exclusive: boolean) => void} */
  bind(port, address, exclusive) {
    this.phase = 'binding';
    this.#resolve(address || this.anyAddress, (error, ip) => {
      if (error) this.#onBound(error);
      else if (this.#isShared(exclusive)) this.#acquire({ address: ip, port });
      else this.#onBound(this.#bindHere(ip, port));
    });
  }

  /** @type {(fd: number, exclusive: boolean) => void} */
  bindDescriptor(fd, exclusive) {
    if (this.#isShared(exclusive)) {
      this.phase = 'binding';
      return this.#acquire({ fd });
    }
    const type = native.typeOf(fd);
    if (type !== 'UDP') throw ERR_INVALID_FD_TYPE(type);
    const errno = this.#adopt(fd);
    if (errno) throw socketError(errno, 'open');
    this.#onBound();
  }

  /** @type {(port: number, ip: string) => void} */
  bindNow(port, ip) {
    const error = this.#bindHere(ip, port);
    if (error) throw error;
    this.#becomeBound();
    this.#later(() => this.phase === 'bound' && this.#socket.emit('listening'));
  }

  /** @type {(port: number, address: string, done: (error?: Error) => void) => void} */
  connect(port, address, done) {
    this.peer = 'connecting';
    this.#whenBound(() =>
      this.#resolve(address || this.loopback, (error, ip) => {
        const failure = error ?? this.connectNow(port, ip, address);
        if (failure) this.peer = 'none';
        nextTick(done, failure);
      }),
    );
  }

  /** @type {(port: number, ip: string, address: string) => Error | undefined} */
  connectNow(port, ip, address) {
    const blocked = this.#refusal(ip);
    if (blocked) return blocked;
    const errno = native.connect(this.handle.key, ip, port);
    if (errno) return socketError(errno, 'connect', address, port);
    this.peer = 'connected';
    return undefined;
  }

  /**
   * @param {ArrayBufferView} bytes
   * @param {number} port 0 for the connected peer.
   * @param {string} address
   * @param {SendCallback} [callback]
   */
  send(bytes, port, address, callback) {
    if (this.phase !== 'bound') this.#whenBound(() => this.send(bytes, port, address, callback));
    else if (port === 0) this.#transmit(bytes, '', 0, address, callback);
    else if (!this.#sendDirectly(bytes, port, address, callback)) {
      this.#resolveAndSend(bytes, port, address, callback);
    }
  }

  /** Sends that wait for the bind get their chance first. */
  close() {
    if (this.phase === 'closed') throw ERR_SOCKET_DGRAM_NOT_RUNNING();
    this.#closesAfterBind = this.#afterBind.length > 0;
    if (this.#closesAfterBind) return;
    this.phase = 'closed';
    this.handle.close();
    this.#later(() => this.#socket.emit('close'));
  }

  /**
   * Sets the size of a kernel buffer, or without a size gets it.
   * @type {(setting: number, size?: number) => number}
   */
  bufferSize(setting, size) {
    const result = size
      ? native.setSetting(this.key, setting, size | 0)
      : native.getSetting(this.key, setting);
    if (result >= 0) return result;
    throw systemError('ERR_SOCKET_BUFFER_SIZE', 'Could not get or set buffer size', {
      errno: result,
      code: errnoName(result),
      message: errnoMessage(result),
      syscall: setting === Setting.sendBuffer ? 'uv_send_buffer_size' : 'uv_recv_buffer_size',
    });
  }

  /**
   * Sends now, if `address` needs no lookup and no earlier send waits for one.
   * @type {(...args: Parameters<Endpoint['send']>) => boolean}
   */
  #sendDirectly(bytes, port, address, callback) {
    if (!this.#isPlain || this.#resolving > 0) return false;
    if (!callback) return native.send(this.handle.key, bytes, address, port) === 0;
    if (address !== this.#lastIp) return false;
    this.#transmit(bytes, address, port, address, callback);
    return true;
  }

  /** @type {Endpoint['send']} */
  #resolveAndSend(bytes, port, address, callback) {
    this.#resolving++;
    this.#resolve(address || this.loopback, (error, ip) => {
      this.#resolving--;
      this.#lastIp = ip;
      const failure = error ?? this.#refusal(ip);
      if (!failure) this.#transmit(bytes, ip, port, address, callback);
      else if (callback) nextTick(callback, failure);
      else if (error) nextTick(() => this.#socket.emit('error', error));
    });
  }

  /** @type {(bytes: ArrayBufferView, ip: string, port: number, address: string, callback?: SendCallback) => void} */
  #transmit(bytes, ip, port, address, callback) {
    if (!callback) {
      native.send(this.handle.key, bytes, ip, port);
      return;
    }
    const { byteLength } = bytes;
    const request = new Request(
      'UDPSENDWRAP',
      (/** @type {null} */ _, /** @type {number} */ errno) => {
        if (errno) callback(socketError(errno, 'send', address, port));
        else callback(null, byteLength);
      },
    );
    const errno = native.sendThen(this.handle.key, bytes, ip, port, request);
    if (errno) nextTick(() => request.complete(null, errno));
  }

  /** @param {string} ip */
  #refusal(ip) {
    const blocked = this.#options.sendBlockList?.check(ip, ip.includes(':') ? 'ipv6' : 'ipv4');
    return blocked ? require('../net/errors').ERR_IP_BLOCKED(ip) : undefined;
  }

  /**
   * Does not call back once the socket is closed.
   * @type {(host: string, done: (error: Error | null, ip: string) => void) => void} `ip` counts only without an error.
   */
  #resolve(host, done) {
    /** @type {typeof done} */
    const onResolved = (error, ip) => {
      if (this.phase !== 'closed') done(error || null, ip);
    };
    const { lookup } = this.#options;
    if (!lookup && require('../../core/ip').isIP(host)) nextTick(onResolved, null, host);
    else (lookup ?? require('../dns').lookup)(host, this.handle.ipv6 ? 6 : 4, onResolved);
  }

  /** @param {() => void} task */
  #whenBound(task) {
    if (this.phase === 'bound') return task();
    if (this.phase === 'closed') return;
    this.#afterBind.push(task);
    if (this.phase === 'unbound') this.#socket.bind({ port: 0, exclusive: true });
  }

  /** @param {boolean} exclusive */
  #isShared(exclusive) {
    return sharing.source !== undefined && !exclusive && !this.#options.reusePort;
  }

  /** @type {(ip: string, port: number) => Error | undefined} */
  #bindHere(ip, port) {
    const { handle } = this;
    const errno = handle.bind(ip, port, this.#options) || native.startReceiving(handle.key);
    return errno ? socketError(errno, 'bind', ip, port) : undefined;
  }

  /** @param {number} fd */
  #adopt(fd) {
    return this.handle.adopt(fd) || native.startReceiving(this.handle.key);
  }

  /** @param {{ address?: string, port?: number, fd?: number }} place */
  #acquire({ address, port, fd }) {
    const { type, ipv6Only, reuseAddr } = this.#options;
    const source = /** @type {Source} */ (sharing.source);
    source(this.#socket, { type, address, port, fd, ipv6Only, reuseAddr }, (given) => {
      if (this.phase === 'closed') {
        if (typeof given !== 'number') given.close();
        return;
      }
      // As with a server's connections, what comes through the primary has no caller's context.
      Reflect.set(this.handle, kContext, undefined);
      const errno = typeof given === 'number' ? given : this.#adopt(given.fd);
      this.#onBound(errno ? socketError(errno, 'bind', address, port) : undefined);
    });
  }

  #becomeBound() {
    this.phase = 'bound';
    const { recvBufferSize, sendBufferSize } = this.#options;
    if (recvBufferSize) this.bufferSize(Setting.receiveBuffer, recvBufferSize);
    if (sendBufferSize) this.bufferSize(Setting.sendBuffer, sendBufferSize);
  }

  /** @param {Error} [error] */
  #onBound(error) {
    const tasks = this.#afterBind.splice(0);
    if (error) {
      this.phase = 'unbound';
      if (this.peer === 'connecting') this.peer = 'none';
      this.#socket.emit('error', error);
    } else {
      this.#becomeBound();
      for (const task of tasks) task();
      this.#socket.emit('listening');
    }
    if (this.#closesAfterBind) this.close();
  }

  /** @param {() => unknown} task */
  #later(task) {
    withTrigger(this.handle.getAsyncId(), () => nextTick(task));
  }
}

module.exports = { Endpoint };
