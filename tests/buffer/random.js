'use strict';

// Seeded inputs for property tests.

function seeded(seed) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = (choices) => choices[below(choices.length)];
  return {
    below,
    pick,
    bytes: (size) => Buffer.from(Array.from({ length: size }, () => below(256))),
    text: (pieces, count) => Array.from({ length: count }, () => pick(pieces)).join(''),
    split(bytes, maxSize) {
      const chunks = [];
      for (let at = 0; at < bytes.length; at += chunks.at(-1).length) {
        chunks.push(bytes.subarray(at, at + 1 + below(maxSize)));
      }
      return chunks;
    },
  };
}

module.exports = { seeded };
