'use strict';

// TextDecoderStream and TextEncoderStream, of the Encoding standard.

const { TextDecoder, TextEncoder } = require('../encoding');
const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { NO_MEMBERS, toDictionary } = require('../../core/webidl/convert');
const { defineInterface } = require('../../core/webidl/inspect');
const { ownState } = require('../../core/webidl/interface');
const { Relay } = require('./transform');

const STREAMING = { stream: true };

/**
 * A transform that passes on whatever is not empty.
 * @param {(chunk: unknown) => string | Uint8Array} convert
 * @param {() => string | Uint8Array} finish
 */
function relayOf(convert, finish) {
  /** @param {string | Uint8Array} output */
  const emit = (output) => {
    if (output.length > 0) relay.enqueue(output);
  };
  const methods = {
    transform: (/** @type {unknown} */ chunk) => emit(convert(chunk)),
    flush: () => emit(finish()),
  };
  const relay = new Relay(methods, undefined, {}, {});
  relay.isBuiltIn = true;
  return relay;
}

class TextEncoderStream {
  #encoder = new TextEncoder();
  /** The first half of a surrogate pair that ended the last chunk. */
  #half = '';
  #relay = relayOf(
    (chunk) => this.#encode(`${this.#half}${chunk}`),
    () => this.#encoder.encode(this.#half),
  );

  /** @param {string} text */
  #encode(text) {
    const isCut = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;
    this.#half = isCut ? text.slice(-1) : '';
    return this.#encoder.encode(isCut ? text.slice(0, -1) : text);
  }

  get encoding() {
    return this.#encoder.encoding;
  }

  get readable() {
    return this.#relay.readable;
  }

  get writable() {
    return this.#relay.writable;
  }
}
defineInterface(TextEncoderStream, (stream) => {
  const { encoding, readable, writable } = ownState(stream, 'TextEncoderStream');
  return { encoding, readable, writable };
});

class TextDecoderStream {
  #decoder;
  #relay;

  /**
   * @param {string} [encoding]
   * @param {unknown} [options]
   */
  constructor(encoding = 'utf-8', options = undefined) {
    const decoder = (this.#decoder = new TextDecoder(
      encoding,
      toDictionary(options, 'options') ?? NO_MEMBERS,
    ));
    /** @param {unknown} chunk */
    const decode = (chunk) => {
      if (chunk !== undefined) return decoder.decode(chunk, STREAMING);
      throw ERR_INVALID_ARG_TYPE('chunk', ['ArrayBuffer', 'ArrayBufferView'], chunk);
    };
    this.#relay = relayOf(decode, () => decoder.decode());
    this.#relay.sink.hidesChunks = true;
  }

  get encoding() {
    return this.#decoder.encoding;
  }

  get fatal() {
    return this.#decoder.fatal;
  }

  get ignoreBOM() {
    return this.#decoder.ignoreBOM;
  }

  get readable() {
    return this.#relay.readable;
  }

  get writable() {
    return this.#relay.writable;
  }
}
defineInterface(TextDecoderStream, (stream) => {
  const { encoding, fatal, ignoreBOM, readable, writable } = ownState(stream, 'TextDecoderStream');
  return { encoding, fatal, ignoreBOM, readable, writable };
});

module.exports = { TextDecoderStream, TextEncoderStream };
