'use strict';

// Pulls events out of the Rust parser and hands them to an owner. Rust never calls back from inside
// a parse, so an owner may do anything at any event: stop, free the reader, feed it again or throw.

const native = require('native:http');
const { Buffer } = require('../../buffer');
const { Bytes } = require('../../buffer/memory');
const { nextTick } = require('../../../core/ticks');
const { defaultMaxHeaderSize } = require('../validation');
const { BODY, EMPTY_SECTION, flagsOf } = require('./packed');
const { onSave } = require('../../../core/snapshot');

/** @import * as http from '../types' */

/** @typedef {Error & { code: string, reason: string, bytesParsed: number }} ParseError */

/**
 * @typedef {object} Owner
 * @property {(section: string) => void} onHead
 * @property {(chunk: Uint8Array) => void} onBody
 * @property {(trailers: string) => void} onEnd
 * @property {(error: ParseError) => void} onFault
 * @property {() => void} onDrained Everything fed so far has been parsed.
 */

const { HEAD, BODY_PART, LAST_BODY_PART, TRAILERS, FAULT } = native.Found;

/** Filled by `native.next`: what it found, where that ends and starts, and if a message is open. */
const found = new Uint32Array(4);
const NO_BYTES = Buffer.alloc(0);

class Reader {
  /** @param {object} parser */
  constructor(parser = native.createParser()) {
    this.parser = parser;
    /** @type {Owner | null} */
    this.owner = null;
    /** @type {http.IncomingMessage | null} Packages look for it at `socket.parser.incoming`. */
    this.incoming = null;
    /** @type {Uint8Array} */
    this.chunk = NO_BYTES;
    this.at = 0;
    /** @type {Uint8Array[] | null} What was fed while `chunk` was being parsed. */
    this.backlog = null;
    this.busy = false;
    this.isReportingFault = false;
    this.midMessage = false;
    /** The last event was the last of its message, and the owner has yet to hear so. */
    this.endDue = false;
    this.isTapped = false;
  }

  /**
   * @param {Owner} owner
   * @param {boolean} readsRequests
   * @param {number | undefined} maxSize
   * @param {number} maxFields
   * @param {number} strictness
   */
  open(owner, readsRequests, maxSize, maxFields, strictness) {
    const size = maxSize || defaultMaxHeaderSize();
    native.configure(this.parser, readsRequests, size, maxFields, strictness);
    this.owner = owner;
    this.midMessage = false;
    this.endDue = false;
    return this;
  }

  /** Whether a new reader could take this one's place. */
  get isIdle() {
    return !this.midMessage && this.incoming === null && this.backlog === null;
  }

  /** @param {Uint8Array | string} input */
  feed(input) {
    const chunk = typeof input === 'string' ? Buffer.from(input) : input;
    if (this.busy || this.backlog !== null) {
      (this.backlog ??= []).push(chunk);
      return;
    }
    this.chunk = chunk;
    this.run(undefined);
  }

  /**
   * Has Rust parse each read that starts a message, and call `resource.onTappedHead` with the
   * arguments for `feedParsed`. The socket sees only the other reads.
   * @param {number} key Of the socket's stream.
   * @param {object} resource
   */
  tap(key, resource) {
    this.isTapped = true;
    native.tap(key, this.parser, resource);
  }

  untap() {
    if (!this.isTapped) return;
    this.isTapped = false;
    native.untap(this.parser);
  }

  /**
   * Goes on from a head that Rust has parsed as it came off the socket.
   * @param {string} head
   * @param {ArrayBuffer} [rest] What is left to parse of the read, if anything is.
   * @param {number} [at] Where that starts in it.
   */
  feedParsed(head, rest, at) {
    this.midMessage = (flagsOf(head) & BODY) !== 0;
    if (rest !== undefined) {
      this.chunk = new Bytes(rest);
      this.at = /** @type {number} */ (at);
    }
    this.run(head);
  }

  /** @param {string | undefined} head */
  run(head) {
    const { owner } = this;
    if (owner === null) return;
    let threw = true;
    this.busy = true;
    try {
      if (head !== undefined) this.announce(owner, head);
      this.pull(owner);
      threw = false;
    } finally {
      this.busy = false;
      if (threw && this.owner !== null && !this.isReportingFault) {
        // The program may survive its exception, and then the rest of the input still counts,
        // unless it is malformed: reading on would report that again, for ever.
        this.backlog ??= [];
        nextTick(() => this.owner === owner && this.run(undefined));
      } else {
        this.isReportingFault = false;
        this.dropInput();
      }
    }
    if (this.owner === null) pool.free(this);
    else owner.onDrained();
  }

  /** @param {Owner} owner */
  pull(owner) {
    // A head can leave the parser with a fault to report, though no input follows it.
    let mayFail = this.midMessage;
    while (this.owner !== null) {
      if (this.endDue) {
        this.endDue = false;
        owner.onEnd(EMPTY_SECTION);
      } else if (this.at < this.chunk.length || mayFail) {
        const kind = this.step(owner);
        if (kind === FAULT) return;
        mayFail = kind === HEAD && this.midMessage;
      } else if (this.backlog !== null && this.backlog.length > 0) {
        this.chunk = /** @type {Uint8Array} */ (this.backlog.shift());
        this.at = 0;
      } else {
        return;
      }
    }
  }

  /** @param {Owner} owner */
  step(owner) {
    const { chunk } = this;
    /** @type {string} A head, a fault, or trailers if there are any. */
    const section = native.next(this.parser, chunk, this.at, found);
    const kind = found[0];
    this.at = found[1];
    this.midMessage = found[3] === 1;
    if (kind === HEAD) {
      this.announce(owner, section);
    } else if (kind === BODY_PART || kind === LAST_BODY_PART) {
      this.endDue = kind === LAST_BODY_PART;
      const isWhole = found[2] === 0 && this.at === chunk.length;
      owner.onBody(isWhole ? chunk : chunk.subarray(found[2], this.at));
    } else if (kind === TRAILERS) {
      owner.onEnd(section ?? EMPTY_SECTION);
    } else if (kind === FAULT) {
      this.isReportingFault = true;
      owner.onFault(Object.assign(parseError(section, this.at), { rawPacket: chunk }));
    }
    return kind;
  }

  /**
   * @param {Owner} owner
   * @param {string} head
   */
  announce(owner, head) {
    this.endDue = !this.midMessage;
    owner.onHead(head);
  }

  /** Ends the message at the head in hand. */
  skipBody() {
    native.skipBody(this.parser);
    this.midMessage = false;
    this.endDue = true;
  }

  /**
   * Reports the end of the input, which ends a body of no stated length (RFC 9112, section 6.3).
   * @returns {ParseError | undefined} The fault, if a message is cut short.
   */
  finish() {
    if (this.owner === null) return undefined;
    /** @type {string | boolean} */
    const outcome = native.finish(this.parser);
    if (typeof outcome === 'string') return parseError(outcome, 0, 'Parse Error');
    if (outcome) {
      this.midMessage = false;
      this.owner.onEnd(EMPTY_SECTION);
    }
    return undefined;
  }

  /** The bytes not parsed yet, for a connection that leaves HTTP. */
  rest() {
    const rest = this.chunk.subarray(this.at);
    return this.backlog === null ? rest : Buffer.concat([rest, ...this.backlog]);
  }

  dropInput() {
    this.chunk = NO_BYTES;
    this.at = 0;
    this.backlog = null;
  }

  /** Stops all events and lets another connection have the reader. */
  free() {
    if (this.owner === null) return;
    this.close();
    if (!this.busy) pool.free(this);
  }

  close() {
    this.untap();
    this.owner = null;
    this.incoming = null;
    if (!this.busy) this.dropInput();
  }
}

/**
 * @param {string} fault The code and the reason, with a space between them.
 * @param {number} bytesParsed
 * @param {string} [message] In place of one that gives the reason.
 * @returns {ParseError}
 */
function parseError(fault, bytesParsed, message) {
  const space = fault.indexOf(' ');
  const reason = fault.slice(space + 1);
  const details = { bytesParsed, code: fault.slice(0, space), reason };
  return Object.assign(new Error(message ?? `Parse Error: ${reason}`), details);
}

/** Idle readers. `http.setMaxIdleHTTPParsers` sets `max`. */
const pool = {
  max: 1000,
  /** @type {Reader[]} */
  idle: [],
  alloc() {
    return this.idle.pop() ?? new Reader();
  },
  /** @param {Reader} reader */
  free(reader) {
    if (this.idle.length < this.max) this.idle.push(reader);
  },
};

onSave(() => (pool.idle.length = 0));

module.exports = { Reader, pool };
