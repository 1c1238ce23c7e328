'use strict';

// The body that `request` gives: a Readable, with the methods of a Fetch body.

const { Buffer } = require('../../../../node/buffer');
const { Readable } = require('../../../../node/stream');
const { finished } = require('../../../../node/stream/finished');
const { copyOf } = require('../../chunks');
const { aborted, notSupported } = require('../errors');

/** @import { AbortSignal } from '../../../../core/events/abort' */
/** @import { Controller } from '../types' */

const ignore = () => {};

class BodyReadable extends Readable {
  #controller;
  #type;
  #isTaken = false;
  /** @type {import('../../../streams/readable').ReadableStream | undefined} */
  #webStream;

  /**
   * @param {Controller} controller
   * @param {string} type
   * @param {number} [highWaterMark]
   */
  constructor(controller, type, highWaterMark = 64 * 1024) {
    super({ highWaterMark });
    this.#controller = controller;
    this.#type = type;
  }

  _read() {
    this.#controller.resume();
  }

  /**
   * @param {Error | null} error
   * @param {(error: Error | null) => void} callback
   */
  _destroy(error, callback) {
    if (!this.readableEnded) error ??= aborted();
    if (error) this.#controller.abort(error);
    // The program may get the body only in a later microtask, and needs time to listen.
    if (error && this.listenerCount('error') === 0) {
      require('../../../../core/timers/internal').setImmediate(callback, error);
    } else {
      callback(error);
    }
  }

  get bodyUsed() {
    return this.#isTaken || this.readableDidRead || this.readableAborted;
  }

  get body() {
    return (this.#webStream ??= require('../../../streams/readable').ReadableStream.from(this));
  }

  async #readAll() {
    if (this.errored) {
      this.on('error', ignore);
      throw this.errored;
    }
    if (this.bodyUsed || this.#webStream?.locked) throw new TypeError('unusable');
    this.#isTaken = true;
    /** @type {Uint8Array[]} */
    const chunks = [];
    this.on('data', (/** @type {Uint8Array | string} */ chunk) =>
      chunks.push(typeof chunk === 'string' ? Buffer.from(chunk, this.readableEncoding) : chunk),
    );
    await new Promise((resolve, reject) =>
      finished(this.resume(), (/** @type {unknown} */ error) =>
        error ? reject(error) : resolve(undefined),
      ),
    );
    return chunks;
  }

  async bytes() {
    return copyOf(await this.#readAll());
  }

  async arrayBuffer() {
    return (await this.bytes()).buffer;
  }

  async blob() {
    return new (require('../../../blob').Blob)(await this.#readAll(), { type: this.#type });
  }

  async text() {
    const text = Buffer.concat(await this.#readAll()).toString(this.readableEncoding ?? 'utf8');
    return text[0] === '\uFEFF' ? text.slice(1) : text;
  }

  async json() {
    return JSON.parse(await this.text());
  }

  formData() {
    return Promise.reject(notSupported('Not supported'));
  }

  /**
   * Discards the rest. A body that goes on beyond the limit costs its connection.
   * @param {{ limit?: number, signal?: AbortSignal }} [options]
   */
  async dump({ limit = 128 * 1024, signal } = {}) {
    signal?.throwIfAborted();
    const stop = () => this.destroy(/** @type {Error | undefined} */ (signal?.reason));
    let size = 0;
    this.on('data', (/** @type {Uint8Array} */ chunk) => (size += chunk.length) > limit && stop());
    signal?.addEventListener('abort', stop);
    await new Promise((resolve) => finished(this.resume(), resolve));
    signal?.removeEventListener('abort', stop);
    signal?.throwIfAborted();
  }
}

module.exports = { BodyReadable };
