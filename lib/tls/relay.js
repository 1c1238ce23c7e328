'use strict';

// Makes any Duplex a native byte stream. Its other half is `crates/tls-bindings/src/relay.rs`.

const streams = require('native:stream');
const native = require('native:tls');
const { Resource } = require('../async_hooks/scope');
const { defineErrors } = require('../errors/define');

const { ERR_STREAM_WRAP } = defineErrors({
  ERR_STREAM_WRAP: [Error, 'Stream has StringDecoder set or is in objectMode'],
});

class Relay extends Resource {
  /**
   * @param {any} duplex
   * @param {(error?: Error) => void} onGone The Duplex has closed, or cannot be used.
   */
  constructor(duplex, onGone) {
    super('JSSTREAM');
    this.duplex = duplex;
    this.onGone = onGone;
    const [key, link] = native.createRelay(this);
    this.key = key;
    this.link = link;
    this.acknowledge = (/** @type {unknown} */ error) => native.relayDone(this.link, !!error);
    duplex.on('data', (/** @type {unknown} */ chunk) => this.take(chunk));
    duplex.once('end', () => native.relayEnd(this.link, false));
    duplex.once('close', () => native.relayEnd(this.link, true));
    if (duplex.readableEnded) native.relayEnd(this.link, false);
    duplex.resume();
  }

  /** @param {unknown} chunk */
  take(chunk) {
    if (!ArrayBuffer.isView(chunk)) this.onGone(ERR_STREAM_WRAP());
    else if (!native.relayInput(this.link, chunk)) this.duplex.pause();
  }

  onDemand() {
    this.duplex.resume();
  }

  onOutput() {
    const bytes = native.relayTakeOutput(this.link);
    // A Duplex ends by itself after its peer, and would take a write for the program's mistake.
    if (this.duplex.writableEnded) this.acknowledge(true);
    else this.duplex.write(bytes, this.acknowledge);
  }

  onShutdown() {
    this.duplex.end(this.acknowledge);
  }

  onExhausted() {
    this.onGone();
  }

  /** Hands over what is left, such as an alert, without waiting for it. */
  close() {
    const bytes = native.relayTakeOutput(this.link);
    if (bytes.length > 0 && this.duplex.writable) this.duplex.write(bytes);
    streams.close(this.key, undefined);
    this.emitDestroy();
  }
}

module.exports = { Relay };
