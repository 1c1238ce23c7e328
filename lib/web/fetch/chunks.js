'use strict';

// Lists of byte chunks.

/**
 * The chunks in memory of their own, which a program may keep, change or detach.
 * @param {Uint8Array[]} chunks
 */
function copyOf(chunks) {
  // This form does not clear the memory first.
  if (chunks.length === 1 && chunks[0].length > 0) return new Uint8Array(chunks[0]);
  const bytes = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/**
 * Like `copyOf`, for a caller that only reads.
 * @param {Uint8Array[]} chunks
 */
function viewOf(chunks) {
  return chunks.length === 1 ? chunks[0] : copyOf(chunks);
}

module.exports = { copyOf, viewOf };
