'use strict';

// A place where a random kill, unlink, chmod or connect reaches nothing real.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const NAMESPACES = '--map-root-user --net --mount --pid --ipc --uts --kill-child'.split(' ');

/** Runs this runtime inside. All of its descriptors are pipes, since a file could be changed. */
function spawnInSandbox(words, pipes = 3) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-sandbox-'));
  const script = [path.join(__dirname, 'sandbox.sh'), root, path.join(__dirname, '../..')];
  const command = [
    '--pdeathsig=KILL',
    'unshare',
    ...NAMESPACES,
    'bash',
    ...script,
    process.execPath,
    ...words,
  ];
  const child = spawn('setpriv', command, { stdio: Array(pipes).fill('pipe') });
  return child.on('close', () => fs.rmdirSync(root));
}

/** The first thing that a harmful program does. */
function assertInSandbox() {
  const mounts = fs.readFileSync('/proc/self/mountinfo', 'utf8').trim().split('\n');
  const writable = mounts.map((line) => line.split(' ')).filter((it) => it[5].startsWith('rw'));
  const status = fs.readFileSync('/proc/self/status', 'utf8');
  assert.deepEqual(
    [process.ppid, writable.map((it) => it[4]), Object.keys(os.networkInterfaces())],
    [1, ['/tmp'], ['lo']],
    'This program runs only in the sandbox',
  );
  assert.match(status, /^CapEff:\s0+$/m);
}

module.exports = { assertInSandbox, spawnInSandbox };
