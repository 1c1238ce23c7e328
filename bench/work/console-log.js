// A child logs lines to a pipe, and its parent counts them.
const { spawn } = require('node:child_process');

const LINES = 2e5;

if (process.argv[2] === 'child') {
  for (let i = 0; i < LINES; i += 2) {
    console.log(`request ${i} served`);
    console.log('status', 200, { cached: true });
  }
} else {
  require('./_time')(LINES, async () => {
    const child = spawn(process.execPath, [__filename, 'child'], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    let lines = 0;
    for await (const chunk of child.stdout) lines += chunk.latin1Slice().split('\n').length - 1;
    return lines;
  });
}
