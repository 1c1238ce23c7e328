const { PassThrough, Readable, Writable, promises } = require('node:stream');
require('./_time')(3e4, async () => {
  let seen = 0;
  const write = (chunk, _, next) => {
    seen += chunk.length;
    next();
  };
  for (let i = 0; i < 3e4; i++) {
    await promises.pipeline(Readable.from(['a']), new PassThrough(), new Writable({ write }));
  }
  return seen;
});
