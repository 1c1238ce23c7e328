const { pipeline } = require('node:stream/promises');
const zlib = require('node:zlib');
const lines = Array.from({ length: 2000 }, (_, i) => `${i * 7919} GET /items/${i % 97} 200\n`);
const chunk = Buffer.from(lines.join(''));
require('./_time')(500 * chunk.length, async () => {
  let bytes = 0;
  await pipeline(Array(500).fill(chunk), zlib.createGzip(), zlib.createGunzip(), async (source) => {
    for await (const piece of source) bytes += piece.length;
  });
  return bytes;
});
