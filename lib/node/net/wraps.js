'use strict';

// `process.binding`'s `tcp_wrap`, `pipe_wrap` and `stream_wrap`. Packages make a handle around a
// descriptor or a local address, and give it to `new net.Socket({ handle })` or `server.listen`.

const streams = require('native:stream');
const { StreamHandle } = require('./stream-handle');

class Wrap extends StreamHandle {
  /**
   * Takes over a descriptor.
   * @param {number} fd
   * @returns {number} Zero or an errno.
   */
  open(fd) {
    const key = streams.open(fd);
    if (key < 0) return key;
    this.attach(key);
    return 0;
  }
}

class TCP extends Wrap {
  constructor() {
    super('TCP');
  }

  /** @type {(address: string, port: number) => number} */
  bind6(address, port) {
    return this.bind(address, port);
  }

  /** @param {unknown} value The handle of any TCP socket counts. */
  static [Symbol.hasInstance](value) {
    return value instanceof StreamHandle && value.isTcp;
  }
}

class Pipe extends Wrap {
  constructor() {
    super('PIPE');
  }

  /** @param {unknown} value */
  static [Symbol.hasInstance](value) {
    return value instanceof StreamHandle && streams.classify(value.fd) === 'PIPE';
  }
}

// A request only carries what its maker puts on it, such as `oncomplete`.
class TCPConnectWrap {}
class PipeConnectWrap {}
class ShutdownWrap {}
class WriteWrap {}

module.exports = {
  tcp: { TCP, TCPConnectWrap, constants: { SOCKET: 0, SERVER: 1 } },
  pipe: { Pipe, PipeConnectWrap, constants: { SOCKET: 0, SERVER: 1, IPC: 2 } },
  stream: { ShutdownWrap, WriteWrap },
};
