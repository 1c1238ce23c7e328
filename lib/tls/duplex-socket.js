'use strict';

const { Socket } = require('../net/socket');
const { StreamHandle } = require('../net/stream-handle');
const { Relay } = require('./relay');

/** A `net.Socket` whose bytes go by any Duplex. */
class DuplexSocket extends Socket {
  /** @param {any} stream */
  constructor(stream) {
    const relay = new Relay(stream, (error) => this.destroy(error));
    super({ handle: new StreamHandle('PIPE').attach(relay.key) });
    this.stream = stream;
    stream.on('error', (/** @type {Error} */ error) => this.destroy(error));
    this.once('close', () => {
      relay.emitDestroy();
      stream.destroy();
    });
  }
}

module.exports = { DuplexSocket };
