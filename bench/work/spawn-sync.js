const { execFileSync } = require('node:child_process');
require('./_time')(900, () => {
  let bytes = 0;
  for (let i = 0; i < 300; i++) bytes += execFileSync('cat', { input: 'abc' }).length;
  return bytes;
});
