'use strict';

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { readAll } = require('../net/helpers');

/** A function as the text of a program. Its arguments travel as JSON. */
const sourceOf = (program, ...values) => `(${program})(...${JSON.stringify(values)})`;

/** Starts a function as a program with an IPC channel. It is killed when the test ends. */
function start(t, source, { flags = [], ...options } = {}) {
  const stdio = ['pipe', 'pipe', 'pipe', 'ipc'];
  const code = typeof source === 'function' ? sourceOf(source) : source;
  const child = spawn(process.execPath, [...flags, '-e', code], { stdio, ...options });
  t.after(() => child.kill('SIGKILL'));
  return child;
}

/** Reads a child's outputs to their ends. */
async function outcome(child) {
  const ended = child.exitCode === null ? once(child, 'exit') : [child.exitCode, null];
  const [stdout, stderr, [code, signal]] = await Promise.all([
    child.stdout.destroyed ? '' : readAll(child.stdout),
    readAll(child.stderr),
    ended,
  ]);
  return { code: code ?? signal, stdout: `${stdout}`, stderr: `${stderr}` };
}

const countDescriptors = (pid = 'self') => fs.readdirSync(`/proc/${pid}/fd`).length;

/** Resolves once a condition holds. One that never does ends in the runner's time limit. */
async function until(holds) {
  while (!(await holds())) await new Promise((resolve) => setTimeout(resolve, 5));
}

module.exports = { countDescriptors, outcome, sourceOf, start, until };
