'use strict';

// A peer that writes frames by hand, and so can send what no library would.

const { EventEmitter, once } = require('node:events');

const Type = { DATA: 0, HEADERS: 1, RESET: 3, SETTINGS: 4, PROMISE: 5, PING: 6, GOAWAY: 7 };
const ACK = 1;
const END_STREAM = 1;
const END_HEADERS = 4;
const PREFACE = 'PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n';

function frame(type, flags, stream, payload = Buffer.alloc(0)) {
  const head = Buffer.from([0, 0, 0, type, flags, 0, 0, 0, 0]);
  head.writeUIntBE(payload.length, 0, 3);
  head.writeUInt32BE(stream, 5);
  return Buffer.concat([head, payload]);
}

/** Literal fields of under 127 bytes, from a list of pairs. */
function block(fields) {
  const counted = (text) => String.fromCharCode(text.length) + text;
  const literals = fields.map(([name, value]) => `\0${counted(name)}${counted(value)}`);
  return Buffer.from(literals.join(''), 'latin1');
}

// Each of these makes a function from a stream's id to a frame.

const headers = (fields, flags) => (id) =>
  frame(Type.HEADERS, END_HEADERS | flags, id, block(fields));
const data = (text, flags) => (id) => frame(Type.DATA, flags, id, Buffer.from(text));
const promise = (promised, fields) => (id) =>
  frame(Type.PROMISE, END_HEADERS, id, Buffer.from([0, 0, 0, promised, ...block(fields)]));

class RawPeer extends EventEmitter {
  frames = [];
  #input = Buffer.alloc(0);
  #toSkip;

  constructor(socket, isClient) {
    super();
    this.socket = socket.setNoDelay();
    this.#toSkip = isClient ? 0 : PREFACE.length;
    if (isClient) socket.write(PREFACE);
    socket.write(frame(Type.SETTINGS, 0, 0));
    socket.on('data', (chunk) => this.#take(chunk)).on('error', () => {});
    socket.on('close', () => this.emit('news'));
  }

  #take(chunk) {
    let input = Buffer.concat([this.#input, chunk]).subarray(this.#toSkip);
    this.#toSkip = 0;
    while (input.length >= 9 && input.length >= 9 + input.readUIntBE(0, 3)) {
      const [, , , type, flags] = input;
      const payload = input.subarray(9, 9 + input.readUIntBE(0, 3));
      this.frames.push({ type, flags, stream: input.readUInt32BE(5), payload });
      if (type === Type.SETTINGS && flags === 0) this.socket.write(frame(type, ACK, 0));
      input = input.subarray(9 + payload.length);
    }
    this.#input = input;
    this.emit('news');
  }

  send(id, ...makers) {
    this.socket.write(Buffer.concat(makers.map((make) => make(id))));
  }

  /** The first such frame, or nothing if the connection closes without one. */
  async next(type, stream) {
    for (;;) {
      const found = this.frames.find((it) => it.type === type && it.stream === stream);
      if (found || this.socket.destroyed) return found;
      await once(this, 'news');
    }
  }
}

module.exports = { END_STREAM, RawPeer, Type, data, frame, headers, promise };
