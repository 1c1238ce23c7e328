'use strict';

// `EventSource`: server-sent events, as the HTML standard describes them.

const { Buffer } = require('../../node/buffer');
const { DOMException } = require('../../core/webidl/dom-exception');
const { defineConstants, exposeUncloneable } = require('../../core/webidl/interface');
const { AbortController } = require('../../core/events/abort');
const { trusted } = require('../../core/events/event');
const { Event, EventTarget, defineEventHandler } = require('../../core/events/event-target');
const { clearTimeout, unrefTimeout } = require('../../core/timers/internal');
const { LONGEST } = require('../../core/timers/timeout');
const { URL } = require('../../node/url/url');
const { MessageEvent } = require('../../node/worker_threads/message-event');
const { checkCount } = require('./arguments');
const { globalDispatcher } = require('./client');
const { fetch } = require('./index');

/** @import { Dispatcher } from './client/types' */

/**
 * @typedef {object} EventSourceInit
 * @property {boolean} [withCredentials]
 * @property {Dispatcher} [dispatcher]
 * @property {{ dispatcher?: Dispatcher, reconnectionTime?: number }} [node]
 */

const CONNECTING = 0;
const OPEN = 1;
const CLOSED = 2;

const USUAL_RETRY_DELAY = 3000;
/** What a line has besides its value, at most: `event: `. */
const FIELD_PREFIX_SIZE = 7;
const EVENT_STREAM = /^text\/event-stream[\t ]*(?:;|$)/i;

/**
 * @param {AsyncIterable<string>} texts A last line without an ending is dropped.
 * @param {number} maxLength A longer line is given without waiting for its end.
 */
async function* linesOf(texts, maxLength) {
  let unfinished = '';
  let endedInReturn = false;
  for await (const text of texts) {
    const lines = (endedInReturn && text[0] === '\n' ? text.slice(1) : text).split(/\r\n?|\n/);
    endedInReturn = text.endsWith('\r');
    lines[0] = unfinished + lines[0];
    unfinished = /** @type {string} */ (lines.pop());
    yield* lines;
    if (unfinished.length > maxLength) yield unfinished;
  }
}

class EventSource extends EventTarget {
  #url;
  #withCredentials;
  #dispatcher;
  #retryDelay;
  #state = CONNECTING;
  #lastEventId = '';
  #controller = new AbortController();
  /** @type {import('../../core/timers/timeout').Timeout | undefined} */
  #timer;

  /**
   * @param {unknown} url
   * @param {EventSourceInit} [init]
   */
  constructor(url, init = undefined) {
    checkCount(arguments.length, 1, 'EventSource constructor');
    super();
    const parsed = URL.parse(`${url}`);
    if (parsed === null) throw new DOMException('TypeError: Invalid URL', 'SyntaxError');
    this.#url = parsed.href;
    this.#withCredentials = Boolean(init?.withCredentials);
    this.#dispatcher = init?.node?.dispatcher ?? init?.dispatcher;
    this.#retryDelay = init?.node?.reconnectionTime ?? USUAL_RETRY_DELAY;
    this.#connect();
  }

  get readyState() {
    return this.#state;
  }

  get url() {
    return this.#url;
  }

  get withCredentials() {
    return this.#withCredentials;
  }

  close() {
    this.#state = CLOSED;
    clearTimeout(this.#timer);
    this.#controller.abort();
  }

  async #connect() {
    const headers = [['accept', 'text/event-stream']];
    if (this.#lastEventId !== '') {
      headers.push(['last-event-id', Buffer.from(this.#lastEventId).toString('latin1')]);
    }
    const { signal } = this.#controller;
    const init = { headers, signal, cache: 'no-store', dispatcher: this.#dispatcher };
    // A network error and the end of the stream both lead to another attempt.
    const isEventStream = await fetch(this.#url, init)
      .then((response) => this.#read(response))
      .catch(() => true);
    if (this.#state === CLOSED) return;
    if (isEventStream) {
      this.#state = CONNECTING;
      this.#timer = unrefTimeout(() => this.#connect(), this.#retryDelay);
    } else {
      this.close();
    }
    this.dispatchEvent(trusted(new Event('error')));
  }

  /** @param {import('./response').ResponseWithBody} response */
  async #read(response) {
    if (response.status !== 200 || !EVENT_STREAM.test(response.headers.get('content-type') ?? '')) {
      return false;
    }
    if (this.#state === CLOSED) return false;
    this.#state = OPEN;
    this.dispatchEvent(trusted(new Event('open')));
    const { origin } = new URL(response.url);
    let lastEventId = this.#lastEventId;
    let type = '';
    let data = [];
    let dataSize = 0;
    const { eventSourceOptions } = this.#dispatcher ?? globalDispatcher();
    const maxSize = eventSourceOptions?.maxEventSize || Infinity;
    const maxLength = maxSize + FIELD_PREFIX_SIZE;
    for await (const line of linesOf(response.textStream(), maxLength)) {
      const [, field, value] = /** @type {RegExpExecArray} */ (/^([^:]*):? ?(.*)$/s.exec(line));
      if (field === 'data') dataSize += Buffer.byteLength(value);
      if (dataSize > maxSize || line.length > maxLength) return false;
      if (field === 'event') type = value;
      else if (field === 'data') data.push(value);
      else if (field === 'id' && !value.includes('\0')) lastEventId = value;
      else if (field === 'retry' && /^\d+$/.test(value))
        this.#retryDelay = Math.min(+value, LONGEST);
      if (line !== '') continue;
      this.#lastEventId = lastEventId;
      if (data.length > 0 && this.#state === OPEN) {
        const fields = { data: data.join('\n'), origin, lastEventId };
        this.dispatchEvent(trusted(new MessageEvent(type || 'message', fields)));
      }
      type = '';
      data = [];
      dataSize = 0;
    }
    return true;
  }
}
for (const type of ['open', 'message', 'error']) defineEventHandler(EventSource.prototype, type);
exposeUncloneable(EventSource);
defineConstants(EventSource, ['CONNECTING', 'OPEN', 'CLOSED']);

module.exports = { EventSource };
