'use strict';

const { spawnSync } = require('node:child_process');

/** Runs this runtime with these arguments, and returns its status and output. */
function run(args, { env, ...options } = {}) {
  const all = { encoding: 'utf8', timeout: 20_000, env: { ...process.env, ...env }, ...options };
  return spawnSync(process.execPath, args, all);
}

/** Runs a function's source as a program. */
function runFunction(program, flags = [], options = {}) {
  return run([...flags, '-e', `(${program})()`], options);
}

module.exports = { run, runFunction };
