const { Readable } = require('node:stream');
require('./_time')(2e6, async () => {
  let sent = 0;
  let seen = 0;
  const chunk = Buffer.alloc(2);
  const source = new Readable({ read: () => source.push(sent++ < 1e6 ? chunk : null) });
  for await (const part of source) seen += part.length;
  return seen;
});
