'use strict';

// The members by which a program reads the body of a `Request` or a `Response`.

const { decodeWebUtf8 } = require('native:buffer');
const { Blob } = require('../blob');
const { URLSearchParams } = require('../../node/url/search-params');
const { Body, chunksOf, ownBytesOf } = require('./body');
const { viewOf } = require('./chunks');
const { FormData, entriesOf } = require('./form-data');

/** @typedef {import('./body').Content} Content */
/** @typedef {import('./header-list').HeaderList} HeaderList */
/** @typedef {{ body: Body | null, headers: HeaderList }} Message */
/**
 * Those that the library itself uses.
 * @typedef {object} BodyMembers
 * @property {AsyncIterable<unknown> | null} body
 * @property {boolean} bodyUsed
 * @property {() => AsyncIterable<string>} textStream
 */

const BYTE_ORDER_MARK = 0xfeff;
/** One of the values of a field, in which a comma inside quotes is text. */
const LIST_ITEM = /(?:[^",]+|"(?:[^"\\]|\\[^]?)*"?)+/g;

const { parse: parseJson } = JSON;

/**
 * The standard's "extract a MIME type": the last one counts, and may inherit a charset.
 * @param {HeaderList} headers
 */
function mediaTypeOf(headers) {
  const { MIMEType } = require('../../core/mime');
  /** @type {InstanceType<typeof MIMEType> | null} */
  let type = null;
  let charset = null;
  for (const text of headers.get('content-type')?.match(LIST_ITEM) ?? []) {
    const next = MIMEType.parse(text);
    if (next === null || next.essence === '*/*') continue;
    if (next.essence !== type?.essence) charset = next.params.get('charset');
    else if (charset !== null && !next.params.has('charset')) next.params.set('charset', charset);
    type = next;
  }
  return type;
}

/**
 * @param {Content} content
 * @returns {string}
 */
function toText(content) {
  if (typeof content !== 'string') return decodeWebUtf8(viewOf(content), false, false);
  return (content.charCodeAt(0) === BYTE_ORDER_MARK ? content.slice(1) : content).toWellFormed();
}

/** @param {Content} content */
const toJson = (content) => parseJson(toText(content));
/** @param {Content} content */
const toArrayBuffer = (content) => ownBytesOf(content).buffer;

/** @type {(content: Content, headers: HeaderList) => Blob} */
function toBlob(content, headers) {
  return new Blob(chunksOf(content), { type: mediaTypeOf(headers)?.toString() ?? '' });
}

/** @type {(content: Content, headers: HeaderList) => FormData} */
function toFormData(content, headers) {
  const type = mediaTypeOf(headers);
  const bytes = viewOf(chunksOf(content));
  if (type?.essence === 'application/x-www-form-urlencoded') {
    const form = new FormData();
    const params = new URLSearchParams(decodeWebUtf8(bytes, false, true));
    for (const pair of params.entries()) entriesOf(form).push(pair);
    return form;
  }
  if (type?.essence !== 'multipart/form-data') {
    throw new TypeError(
      'Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".',
    );
  }
  try {
    return require('./multipart').parseMultipart(bytes, type.params.get('boundary'));
  } catch (cause) {
    throw new TypeError('Failed to parse body as FormData.', { cause });
  }
}

/** @param {Message} message */
function usableBodyOf({ body }) {
  if (body?.isUnusable) throw new TypeError('Body is unusable: Body has already been read');
  return body ?? new Body('');
}

/**
 * @param {Function} Class
 * @param {(instance: unknown) => Message} messageOf
 */
function addBodyMembers(Class, messageOf) {
  /**
   * @param {unknown} instance
   * @param {(content: Content, headers: HeaderList) => unknown} convert
   */
  async function read(instance, convert) {
    const message = messageOf(instance);
    const content = usableBodyOf(message).readAll();
    const isHere = typeof content === 'string' || Array.isArray(content);
    return convert(isHere ? content : await content, message.headers);
  }

  const members = {
    get body() {
      return messageOf(this).body?.toStream() ?? null;
    },
    get bodyUsed() {
      return messageOf(this).body?.isUsed ?? false;
    },
    blob() {
      return read(this, toBlob);
    },
    arrayBuffer() {
      return read(this, toArrayBuffer);
    },
    text() {
      return read(this, toText);
    },
    json() {
      return read(this, toJson);
    },
    formData() {
      return read(this, toFormData);
    },
    bytes() {
      return read(this, ownBytesOf);
    },
    textStream() {
      const stream = usableBodyOf(messageOf(this)).toStream();
      return stream.pipeThrough(new (require('../streams/text').TextDecoderStream)());
    },
  };
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(members));
}

module.exports = { addBodyMembers };
