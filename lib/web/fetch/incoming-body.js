'use strict';

// A response's body as it arrives. It gets one consumer: a promise of the whole, or a web stream.

const { getContext } = require('../../core/callback-scope');
const { within } = require('../../core/callback-scope/within');
const { UNTRACKED, soon } = require('../streams/promises');
const { copyOf, viewOf } = require('./chunks');

/**
 * How the receiver of a body holds back or stops its sender.
 * @typedef {object} FlowControl
 * @property {() => void} pause
 * @property {() => void} resume
 * @property {(reason?: unknown) => void} abort
 */

/** @typedef {import('../streams/byte-source').ByteSource} ByteSource */

/** So much may wait for a consumer before the sender is held back. */
const HIGH_WATER = 64 * 1024;

/** @type {FinalizationRegistry<IncomingBody>} Frees the connection of a body that was dropped. */
const dropped = new FinalizationRegistry((incoming) => incoming.sender?.abort());

class IncomingBody {
  /** @type {Uint8Array[]} */
  #chunks = [];
  #size = 0;
  #signal;
  /** @type {{ reason: unknown } | null} */
  #failure = null;
  /** @type {{ resolve: (chunks: Uint8Array[]) => void, reject: (reason: unknown) => void } | null} */
  #whole = null;
  /** @type {WeakRef<ByteSource> | null} */
  #source = null;
  // The connection keeps the stream alive only while the program waits for something from it.
  /** @type {{ source: ByteSource, context: import('../../core/callback-scope').Context } | null} */
  #read = null;
  /** @type {ByteSource | null} */
  #watched = null;
  #isTracked = false;

  /**
   * @param {FlowControl} sender
   * @param {import('../../core/events/abort').AbortSignal | null} signal An abort spoils even a body that has all arrived, until it has been read.
   */
  constructor(sender, signal) {
    /** @type {FlowControl | null} Null once nothing more will come. */
    this.sender = sender;
    this.#signal = signal;
  }

  /** @param {object} holder Until there is a consumer, the program can ask for one by this alone. */
  belongTo(holder) {
    // Most bodies come with their head, and need no tracking.
    soon(() => this.#whole === null && this.#source === null && this.#track(holder));
  }

  /** @param {Uint8Array} chunk */
  push(chunk) {
    if (this.sender === null || chunk.length === 0) return;
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#read !== null) this.#tellStream(this.#deliver);
    else if (this.#size >= HIGH_WATER && this.#whole === null) this.sender.pause();
  }

  end() {
    if (this.sender === null) return;
    this.#shut();
    this.#whole?.resolve(this.#takeChunks());
    if (this.#size === 0) this.#tellStream(this.#deliver);
  }

  /** @param {unknown} reason */
  fail(reason) {
    if (this.#failure !== null) return;
    this.#shut();
    this.#failure = { reason };
    this.#takeChunks();
    this.#whole?.reject(reason);
    this.#tellStream((source) => source.fail(reason));
  }

  /** @returns {Uint8Array[] | Promise<Uint8Array[]>} */
  readAll() {
    const failure = this.#currentFailure();
    if (failure !== null) throw failure.reason;
    const { sender } = this;
    if (sender === null) return this.#takeChunks();
    this.#untrack();
    return new Promise((resolve, reject) => {
      this.#whole = { resolve, reject };
      sender.resume();
    });
  }

  /** The state of a web stream, opened. */
  toSource() {
    const source = new (require('../streams/byte-source').ByteSource)(0);
    source.onWatched = () => (this.#watched ??= source);
    source.open({ pull: this.#pull, cancel: this.#cancel, isDry: this.#isDry }, this);
    const failure = this.#currentFailure();
    if (failure !== null) source.fail(failure.reason);
    else if (this.sender === null && this.#size === 0) source.end();
    this.#source = new WeakRef(source);
    this.#track(source);
    return source;
  }

  #isDry() {
    return this.#size === 0 && !this.#signal?.aborted;
  }

  /** @param {ByteSource} source */
  #pull(source) {
    if (this.#currentFailure() !== null) return UNTRACKED;
    if (this.#size > 0) this.#deliver(source);
    else this.#read ??= { source, context: getContext() };
    this.sender?.resume();
    return UNTRACKED;
  }

  /** @param {unknown} reason */
  #cancel(reason) {
    this.sender?.abort(reason);
    this.fail(reason);
  }

  /**
   * A read that waits is answered in the async context in which it asked.
   * @param {(source: ByteSource) => void} tell
   */
  #tellStream(tell) {
    const read = this.#read;
    this.#read = null;
    if (read !== null) return within(read.context, tell, this, read.source);
    const source = this.#source?.deref();
    if (source !== undefined) tell.call(this, source);
  }

  /** @param {ByteSource} source */
  #deliver(source) {
    // The reader may detach what it is given, and a chunk shares its memory with others.
    if (this.#size > 0) {
      const chunks = this.#takeChunks();
      source.enqueue(source.hidesNextChunk ? viewOf(chunks) : copyOf(chunks));
    }
    if (this.sender === null) source.end();
  }

  /** @param {object} target Its collection shows that the program has dropped the body. */
  #track(target) {
    this.#untrack();
    if (this.sender === null) return;
    this.#isTracked = true;
    dropped.register(target, this, this);
  }

  #untrack() {
    if (this.#isTracked) dropped.unregister(this);
    this.#isTracked = false;
  }

  #shut() {
    this.sender = null;
    this.#untrack();
  }

  #currentFailure() {
    if (this.#signal?.aborted) this.fail(this.#signal.reason);
    return this.#failure;
  }

  #takeChunks() {
    const chunks = this.#chunks;
    this.#chunks = [];
    this.#size = 0;
    return chunks;
  }
}

module.exports = { IncomingBody };
