// A child logs 200,000 lines to a pipe.
const { spawnSync } = require('node:child_process');

const script = 'for (let n = 1e6; n < 1.2e6; n++) console.log("line", n)';
require('./_time')(2e5 * 13, () => {
  return spawnSync(process.execPath, ['-e', script], { maxBuffer: 1 << 24 }).stdout.length;
});
