const { createInterface } = require('node:readline');
const { Readable } = require('node:stream');

require('./_time')(2e6, async () => {
  const chunk = Buffer.from('127.0.0.1 - - "GET /index.html HTTP/1.1" 200 5120\n'.repeat(1000));
  const lines = createInterface({ input: Readable.from(Array(2000).fill(chunk)) });
  let served = 0;
  for await (const line of lines) if (line.endsWith('5120')) served++;
  return served;
});
