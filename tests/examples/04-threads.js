// Blocking work runs on the pool, which starts UV_THREADPOOL_SIZE threads at most.
const fs = require('fs');
const { execFileSync } = require('child_process');
const threads = () => fs.readdirSync('/proc/self/task').length;
if (!process.argv[2]) {
  process.stdout.write(
    execFileSync(process.execPath, [__filename, 'child'], {
      env: { ...process.env, UV_THREADPOOL_SIZE: '2' },
    }),
  );
} else {
  const fifo = `${fs.mkdtempSync(`${require('os').tmpdir()}/pool-`)}/fifo`;
  execFileSync('mkfifo', [fifo]);
  const before = threads();
  let opened = 0;
  for (let i = 0; i < 6; i++)
    fs.open(fifo, 'r', () => {
      if (++opened === 6) console.log('all six opened');
    });
  setTimeout(() => {
    console.log('timers run while opens block:', opened === 0);
    console.log('at most two more threads:', threads() - before <= 2);
    fs.openSync(fifo, 'r+');
    process.on('exit', () => fs.rmSync(require('path').dirname(fifo), { recursive: true }));
  }, 100);
}
