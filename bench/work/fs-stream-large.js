const fs = require('node:fs');
const { pipeline } = require('node:stream/promises');

const root = require('./_scratch')();
fs.writeFileSync(`${root}/source`, Buffer.alloc(2 ** 27, 'stream'));
require('./_time')(2 ** 30, async () => {
  let bytes = 0;
  for (let i = 0; i < 8; i++) {
    const copy = fs.createWriteStream(`${root}/copy`);
    await pipeline(fs.createReadStream(`${root}/source`), copy);
    fs.unlinkSync(`${root}/copy`);
    bytes += copy.bytesWritten;
  }
  return bytes;
});
