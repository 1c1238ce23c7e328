'use strict';

// The frames of RFC 6455 (§5), as a client writes and reads them.

const { mask } = require('native:http');
const { Buffer, constants } = require('../../node/buffer');
const { randomFillSync } = require('../../node/crypto/random');
const { onSave } = require('../../core/snapshot');

const Opcode = { CONTINUATION: 0, TEXT: 1, BINARY: 2, CLOSE: 8, PING: 9, PONG: 10 };
const Status = { NONE: 1005, ABNORMAL: 1006, PROTOCOL_ERROR: 1002, BAD_DATA: 1007, TOO_BIG: 1009 };

const FINAL = 0x80;
const COMPRESSED = 0x40;
const RESERVED = 0x30;
const CONTROL = 0x08;
const MASKED = 0x80;
const MAX_SHORT = 125;
const SIZE_IN_16_BITS = 126;
const SIZE_IN_64_BITS = 127;

/** The most bytes in a message, after decompression. */
const MAX_MESSAGE = 128 * 1024 * 1024;
const MAX_FRAGMENTS = 128 * 1024;

const maskKeys = new Uint32Array(1024);
let unusedKeys = 0;
onSave(() => (unusedKeys = 0));

function nextMaskKey() {
  if (unusedKeys === 0) unusedKeys = randomFillSync(maskKeys).length;
  return maskKeys[--unusedKeys];
}

/**
 * @param {number} opcode
 * @param {string | Uint8Array} payload
 * @param {number} size Of the payload, in bytes.
 * @returns {Uint8Array}
 */
function encodeFrame(opcode, payload, size) {
  const keyAt = size <= MAX_SHORT ? 2 : size <= 0xffff ? 4 : 10;
  const frame = Buffer.allocUnsafe(keyAt + 4 + size);
  frame[0] = FINAL | opcode;
  frame[1] = MASKED | (keyAt === 2 ? size : keyAt === 4 ? SIZE_IN_16_BITS : SIZE_IN_64_BITS);
  if (keyAt === 4) frame.writeUInt16BE(size, 2);
  if (keyAt === 10) frame.writeBigUInt64BE(BigInt(size), 2);
  const key = nextMaskKey();
  frame.writeUInt32LE(key, keyAt);
  if (typeof payload === 'string') frame.write(payload, keyAt + 4);
  else frame.set(payload, keyAt + 4);
  mask(frame.subarray(keyAt + 4), key);
  return frame;
}

/** What the server did wrong, and the status that tells it so. */
class ProtocolError extends Error {
  /**
   * @param {string} message
   * @param {number} [status]
   */
  constructor(message, status = Status.PROTOCOL_ERROR) {
    super(message);
    this.status = status;
  }
}

const tooBig = () => new ProtocolError('Payload size exceeds maximum allowed size', Status.TOO_BIG);

/** @typedef {(payload: Buffer) => Buffer} Inflate */

/** @typedef {{ size: number, fragments: number }} Limits Of a message. */

/**
 * @param {import('../fetch/client').Dispatcher['webSocketOptions']} [options] 0 lifts a limit.
 * @returns {Limits}
 */
function limitsFrom({ maxPayloadSize = MAX_MESSAGE, maxFragments = MAX_FRAGMENTS } = {}) {
  const size = Math.min(maxPayloadSize || Infinity, constants.MAX_LENGTH);
  return { size, fragments: maxFragments || Infinity };
}

/** Joins reads into frames, and fragments into messages. */
class FrameReader {
  #input = Buffer.alloc(0);
  #at = 0;
  /** @type {Buffer[]} Reads that are joined to the input once there is enough to go on. */
  #pending = [];
  #available = 0;
  #needed = 2;
  /** @type {Uint8Array[]} */
  #fragments = [];
  #fragmentsSize = 0;
  /** The first byte of the first fragment. */
  #firstBits = 0;
  #inflate;
  #limits;

  /**
   * @param {Inflate | null} inflate
   * @param {Limits} limits
   */
  constructor(inflate, limits) {
    this.#limits = limits;
    this.#inflate = inflate;
  }

  /** @param {Buffer} chunk */
  feed(chunk) {
    this.#pending.push(chunk);
    this.#available += chunk.length;
  }

  /**
   * The next whole message or control frame. Throws a `ProtocolError`.
   * @returns {{ opcode: number, payload: Buffer } | null}
   */
  next() {
    while (this.#available >= this.#needed) {
      if (this.#pending.length > 0) this.#join();
      const input = this.#input;
      const at = this.#at;
      const bits = input[at];
      let size = input[at + 1];
      this.#check(bits, size);
      const headSize = size <= MAX_SHORT ? 2 : size === SIZE_IN_16_BITS ? 4 : 10;
      if (this.#available < (this.#needed = headSize)) break;
      if (headSize === 4) size = input.readUInt16BE(at + 2);
      if (headSize === 10) size = Number(input.readBigUInt64BE(at + 2));
      if (!(bits & CONTROL) && this.#fragmentsSize + size > this.#limits.size) throw tooBig();
      if (this.#available < (this.#needed = headSize + size)) break;

      this.#at += this.#needed;
      this.#available -= this.#needed;
      this.#needed = 2;
      const payload = input.subarray(at + headSize, this.#at);
      const message = bits & CONTROL ? { opcode: bits & 0x0f, payload } : this.#add(bits, payload);
      if (message !== null) return message;
    }
    return null;
  }

  #join() {
    const parts = this.#pending;
    if (this.#at < this.#input.length) parts.unshift(this.#input.subarray(this.#at));
    this.#input = parts.length === 1 ? parts[0] : Buffer.concat(parts);
    this.#at = 0;
    this.#pending = [];
  }

  /**
   * @param {number} bits The frame's first byte.
   * @param {number} size Its second.
   */
  #check(bits, size) {
    const opcode = bits & 0x0f;
    const startsMessage = opcode === Opcode.TEXT || opcode === Opcode.BINARY;
    if (size & MASKED) throw new ProtocolError('Frame cannot be masked');
    if (bits & RESERVED || (bits & COMPRESSED && !(startsMessage && this.#inflate))) {
      throw new ProtocolError('RSV1, RSV2, RSV3 must be clear');
    }
    if ((opcode & ~CONTROL) > Opcode.BINARY) throw new ProtocolError('Invalid opcode received');
    if (bits & CONTROL) {
      if (size <= MAX_SHORT && bits & FINAL) return;
      throw new ProtocolError('Control frame either too large or fragmented');
    }
    if (startsMessage === this.#fragments.length > 0) {
      throw new ProtocolError(`${startsMessage ? 'Expected' : 'Unexpected'} continuation frame`);
    }
  }

  /**
   * @param {number} bits
   * @param {Buffer} fragment
   */
  #add(bits, fragment) {
    let payload = fragment;
    if (this.#fragments.length === 0) this.#firstBits = bits;
    if (!(bits & FINAL)) {
      // The copy frees the rest of the read, which may be far larger.
      if (this.#fragments.push(Buffer.from(fragment)) >= this.#limits.fragments) throw tooBig();
      this.#fragmentsSize += fragment.length;
      return null;
    }
    if (this.#fragments.length > 0) {
      payload = Buffer.concat([...this.#fragments, fragment]);
      this.#fragments = [];
      this.#fragmentsSize = 0;
    }
    if (this.#firstBits & COMPRESSED) payload = /** @type {Inflate} */ (this.#inflate)(payload);
    return { opcode: this.#firstBits & 0x0f, payload };
  }
}

module.exports = { FrameReader, Opcode, Status, ProtocolError, encodeFrame, limitsFrom, tooBig };
