const { lookup } = require('node:dns/promises');

const LOOKUPS = 10000;

require('./_time')(LOOKUPS, async () => {
  let right = 0;
  for (let i = 0; i < LOOKUPS; i++) {
    if ((await lookup('localhost', 4)).address === '127.0.0.1') right++;
  }
  return right;
});
