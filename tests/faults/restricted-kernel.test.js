'use strict';

// Sandboxes refuse the newer system calls, each with an error of its choice.

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, before, test } = require('node:test');
const { scratch } = require('../fs/scratch');
const { differsFromNode } = require('../support/node');

const CALLS = [
  'CLONE_PIDFD,pidfd_open,pidfd_send_signal',
  'close_range',
  'statx',
  'preadv2',
  'pwritev2',
  'openat2',
  'recvmmsg',
  'sendmmsg',
];
const ERRORS = ['EPERM', 'ENOSYS', 'EINVAL'];

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-refuse-'));
const launcher = path.join(folder, 'refuse');
before(() => execFileSync('cc', ['-o', launcher, path.join(__dirname, 'restricted/refuse.c')]));
after(() => fs.rmSync(folder, { recursive: true }));

/** Runs a file between two pipes, and returns what came out. */
function runWithout(t, calls, error, file) {
  const script = 'mkfifo fifo; echo through | { "$@" 9</dev/null; echo "status $?"; } | cat';
  const command = [launcher, os.constants.errno[error], calls, process.execPath, file];
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
  const options = { cwd: scratch(t)(), env, encoding: 'utf8' };
  const { stdout, stderr } = spawnSync('sh', ['-c', script, '-', ...command], options);
  return stdout + stderr;
}

for (const error of ERRORS) {
  for (const calls of [...CALLS, CALLS.join()]) {
    test(`programs run when ${calls} gives ${error}`, (t) => {
      const workload = path.join(__dirname, 'restricted/workload.js');
      assert.equal(runWithout(t, calls, error, workload), 'through\nstatus 0\n');
    });
  }

  test(
    `WASI works and stays confined when openat2 gives ${error}`,
    differsFromNode('Node follows links out of a preopened folder'),
    (t) => {
      const output = runWithout(t, 'openat2', error, require.resolve('../wasi/files.test.js'));
      assert.match(output, /pass [1-9][^]*status 0\n/);
    },
  );
}
