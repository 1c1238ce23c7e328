'use strict';

// The body of a request or response. It has a web stream only if the program gave or asked for one.

const { isObject } = require('../../core/webidl/convert');
const { Blob, partsOf } = require('../blob');
const { UTF8 } = require('../../node/buffer/encodings');
const { byteLength, fromText } = require('../../node/buffer/text');
const { bytesOf, isAnyArrayBuffer, isUint8Array } = require('../../node/buffer/views');
const { kSource } = require('../../node/stream/web-symbols');
const { URLSearchParams } = require('../../node/url/search-params');
const { encodeUtf8 } = require('../encoding');
const { isPlain } = require('./blob-source');
const { copyOf } = require('./chunks');
const { FormData } = require('./form-data');

/** @import { ReadableStream } from '../streams/readable' */
/** @import { Streamer } from './blob-source' */
/** @import { IncomingBody } from './incoming-body' */

/** @typedef {{ read: () => Promise<{ done?: boolean, value?: unknown }> }} Reader */
/** @typedef {AsyncIterable<Uint8Array | string> & { readableDidRead?: boolean }} OtherStream Such as Node's. */
/** @typedef {string | Uint8Array[] | Blob} Source Content that can be read more than once. */
/** @typedef {string | Uint8Array[]} Content Not to be changed: a source may share it. */

const webStreams = () => require('../streams/readable');
const ignore = () => {};

/** @type {(content: Content) => Uint8Array[]} */
const chunksOf = (content) => (typeof content === 'string' ? [fromText(content, UTF8)] : content);

/** @type {(content: Content) => Uint8Array<ArrayBuffer>} A program may keep, change or detach them. */
const ownBytesOf = (content) =>
  typeof content === 'string' ? encodeUtf8(content) : copyOf(content);

/**
 * One branch of a cloned response that is dropped must neither hoard what the other reads, nor
 * keep the connection once the other is cancelled.
 * @type {FinalizationRegistry<WeakRef<import('../streams/source').Source>>}
 */
const droppedBranches = new FinalizationRegistry((reference) => {
  const source = reference.deref();
  if (source !== undefined && !source.isLocked) source.cancel(undefined).catch(ignore);
});

class Body {
  /**
   * @param {Source | null} source
   * @param {ReadableStream | null} [stream]
   * @param {IncomingBody | null} [incoming]
   */
  constructor(source, stream = null, incoming = null) {
    this.source = source;
    this.stream = stream;
    this.incoming = incoming;
    /** @type {Streamer | null} Where `stream` came from, if another can be had there. */
    this.streamer = null;
    /** The content has been given out, past any stream. */
    this.isTaken = false;
    /** @type {string | null} The `Content-Type` that the content implies. */
    this.type = null;
  }

  get isUsed() {
    return this.isTaken || (this.stream !== null && this.stream[kSource].disturbed);
  }

  get isUnusable() {
    return this.isUsed || (this.stream !== null && this.stream.locked);
  }

  /** Whether the content can be had only once. */
  get isOneShot() {
    return this.source === null && this.streamer === null;
  }

  /** In bytes, or null if only the end will tell. */
  get length() {
    const { source } = this;
    if (source === null) {
      const size = this.streamer?.size;
      return Number.isSafeInteger(size) ? /** @type {number} */ (size) : null;
    }
    if (typeof source === 'string') return byteLength(source);
    return Array.isArray(source) ? source.reduce((sum, part) => sum + part.length, 0) : source.size;
  }

  /** @returns {ReadableStream} */
  toStream() {
    if (this.stream !== null) return this.stream;
    const { source } = this;
    const { ReadableStream } = webStreams();
    if (this.isTaken) this.stream = spend(new ReadableStream({ type: 'bytes' }));
    else if (source === null)
      this.stream = new ReadableStream(/** @type {IncomingBody} */ (this.incoming).toSource());
    else if (source instanceof Blob) this.stream = source.stream();
    else this.stream = new ReadableStream(sourceOfContent(source));
    return this.stream;
  }

  /** @returns {Content | Promise<Content>} */
  readAll() {
    const { source } = this;
    if (source === null && this.stream !== null) return readStream(this.stream.getReader());
    this.#markTaken();
    if (source === null) return /** @type {IncomingBody} */ (this.incoming).readAll();
    return source instanceof Blob ? source.bytes().then((bytes) => [bytes]) : source;
  }

  /** Hands the content to a new body, and leaves this one used. */
  move() {
    if (this.source !== null) {
      this.#markTaken();
      return new Body(this.source);
    }
    const reader = this.toStream().getReader();
    this.isTaken = true;
    const next = () => reader.read();
    return this.#heir(streamFrom(next, (reason) => reader.cancel(reason)));
  }

  clone() {
    if (this.source !== null) return new Body(this.source);
    const branches = webStreams().tee(this.toStream(), true);
    if (this.incoming !== null) {
      for (const branch of branches) droppedBranches.register(branch, new WeakRef(branch[kSource]));
    }
    this.stream = branches[0];
    return this.#heir(branches[1]);
  }

  /** The same content, to be sent again. Not for a body that `isOneShot`. */
  repeat() {
    return this.streamer === null ? this : bodyOfBlob(this.streamer, null);
  }

  /** @param {ReadableStream} stream It has this body's content. */
  #heir(stream) {
    const body = new Body(null, stream, this.incoming);
    body.streamer = this.streamer;
    return body;
  }

  #markTaken() {
    this.isTaken = true;
    if (this.stream !== null) spend(this.stream);
  }
}

/**
 * Leaves a stream as reading it to the end would: disturbed and locked.
 * @param {ReadableStream} stream
 */
function spend(stream) {
  stream.getReader().cancel().catch(ignore);
  return stream;
}

/** @param {Content} content */
function sourceOfContent(content) {
  const source = new (require('../streams/byte-source').ByteSource)(0);
  return source.open({
    pull() {
      const bytes = ownBytesOf(content);
      if (bytes.length > 0) source.enqueue(bytes);
      source.end();
    },
  });
}

/**
 * @param {() => Promise<{ done?: boolean, value?: unknown }>} next
 * @param {(reason: unknown) => unknown} cancel
 */
function streamFrom(next, cancel) {
  /** @param {import('../streams/controllers').ReadableStreamDefaultController} controller */
  async function pull(controller) {
    const { done, value } = await next();
    if (done) controller.close();
    else controller.enqueue(value);
  }
  return new (webStreams().ReadableStream)({ pull, cancel }, { highWaterMark: 0 });
}

/** @param {OtherStream} iterable */
function streamOfIterable(iterable) {
  const iterator = iterable[Symbol.asyncIterator]();
  async function next() {
    const { done, value } = await iterator.next();
    // The copy lets a generator fill the same buffer again.
    return { done, value: done ? undefined : require('../../node/buffer').Buffer.from(value) };
  }
  return streamFrom(next, () => iterator.return?.());
}

/** @param {Reader} reader */
async function readStream(reader) {
  const chunks = [];
  for (let step = await reader.read(); !step.done; step = await reader.read()) {
    if (!isUint8Array(step.value)) throw new TypeError('Received non-Uint8Array chunk');
    chunks.push(step.value);
  }
  return chunks;
}

/** @param {object} iterable A web stream, which is kept as it is, or any other. */
function bodyOfStream(iterable) {
  const web = /** @type {ReadableStream} */ (iterable);
  const other = /** @type {OtherStream} */ (iterable);
  const source = web[kSource];
  if (source === undefined ? other.readableDidRead : source.disturbed || web.locked) {
    throw new TypeError('Response body object should not be disturbed or locked');
  }
  return new Body(null, source === undefined ? streamOfIterable(other) : web);
}

/**
 * @param {Streamer} blob
 * @param {string | null} type
 */
function bodyOfBlob(blob, type) {
  if (!isPlain(blob)) return Object.assign(bodyOfStream(blob.stream()), { streamer: blob, type });
  const parts = partsOf(blob);
  return typed(parts.every(isUint8Array) ? parts : /** @type {Blob} */ (blob), type);
}

/** @param {object} form A `FormData`, or the like of another implementation. */
function bodyOfForm(form) {
  const { blob, type } = require('./multipart').encodeMultipart(
    /** @type {Iterable<import('./form-data').Entry>} */ (form),
  );
  return bodyOfBlob(blob, type);
}

/**
 * @param {Source} source
 * @param {string | null} type
 */
function typed(source, type) {
  const body = new Body(source);
  body.type = type;
  return body;
}

/**
 * @param {unknown} init What a program may give as a body.
 * @returns {Body}
 */
function bodyFrom(init) {
  if (!isObject(init)) return typed(`${init}`, 'text/plain;charset=UTF-8');
  if (ArrayBuffer.isView(init) || isAnyArrayBuffer(init))
    return new Body([copyOf([bytesOf(init)])]);
  if (init instanceof Blob) return bodyOfBlob(init, init.type || null);
  if (init instanceof URLSearchParams) {
    return typed(`${init}`, 'application/x-www-form-urlencoded;charset=UTF-8');
  }
  if (init instanceof FormData) return bodyOfForm(init);
  return typeof init[Symbol.asyncIterator] === 'function'
    ? bodyOfStream(init)
    : bodyFrom(`${init}`);
}

module.exports = { Body, bodyFrom, bodyOfForm, chunksOf, ownBytesOf };
