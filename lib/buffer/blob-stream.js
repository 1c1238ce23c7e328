'use strict';

const { ByteSource } = require('../stream/web/byte-source');
const { ReadableStream } = require('../stream/web/readable');

/** Bounds what a stream holds, however large its Blob. */
const LARGEST_CHUNK = 1024 * 1024;

/** @param {import('./blob').Part[]} parts None is empty. */
function streamOfParts(parts) {
  const source = new ByteSource(0);
  let index = 0;
  let offset = 0;

  function pull() {
    if (index === parts.length) return source.end();
    const piece = parts[index].subarray(offset, offset + LARGEST_CHUNK);
    offset += piece.length;
    if (offset === parts[index].length) {
      index++;
      offset = 0;
    }
    if (ArrayBuffer.isView(piece)) return source.enqueue(new Uint8Array(piece));
    const bytes = new Uint8Array(piece.length);
    return piece.readInto(bytes).then(() => source.enqueue(bytes));
  }

  return new ReadableStream(source.open({ pull }));
}

module.exports = { streamOfParts };
