'use strict';

// `gyre inspect`. A `Shell` reads commands, a `Debuggee` holds what is known of the program, and a
// `Connection` speaks the DevTools protocol to a target. This file reads the command line.

const { INVALID_ARGUMENT } = require('../../core/exit-codes');
const process = require('../../core/process');
const { programName } = require('../../node/process/warnings');
const { Debuggee } = require('./debuggee');
const { Shell } = require('./shell');
const { LaunchedTarget, RemoteTarget } = require('./target');

/** @import { CodedError } from '../../core/errors/define' */

const DEFAULT_PORT = 9229;
const LOOPBACK = '127.0.0.1';

/** @type {(message: string, code: number) => void} */
function fail(message, code) {
  process.stderr.write(`${message}\n`);
  process.exit(code);
}

function usage() {
  const forms = ['[--port=PORT] [options] script.js [arguments]', 'HOST:PORT', '-p PID'];
  return `Usage: ${forms.map((form) => `${programName()} inspect ${form}`).join('\n       ')}`;
}

/** @param {string} pid */
function openInspectorOf(pid) {
  try {
    /** @type {Function} */ (process._debugProcess)(Number(pid));
  } catch (error) {
    const { code, message } = /** @type {CodedError} */ (error);
    fail(code === 'ESRCH' ? `Target process: ${pid} doesn't exist.` : message, 1);
  }
}

/** @param {string[]} words */
function targetOf(words) {
  const [, givenPort] = /^--(?:inspect-)?port=(\d+)$/.exec(words[0] ?? '') ?? [];
  const port = Number(givenPort ?? DEFAULT_PORT);
  const rest = words.slice(givenPort === undefined ? 0 : 1);
  if (rest.length === 0) fail(usage(), INVALID_ARGUMENT);
  if (/^--(probe|expr|json|preview|timeout)\b/.test(rest[0])) {
    fail(`${programName()} inspect ${rest[0]} is not built in gyre yet`, INVALID_ARGUMENT);
  }
  if (rest[0] === '-p') {
    if (!/^[1-9]\d*$/.test(rest[1])) fail(usage(), INVALID_ARGUMENT);
    openInspectorOf(rest[1]);
    return new RemoteTarget(LOOPBACK, port);
  }
  const address = /^(\[[^\]]+\]|[^:/]+):(\d+)$/.exec(rest[0]);
  if (address !== null) return new RemoteTarget(address[1], Number(address[2]));
  return new LaunchedTarget(LOOPBACK, port, rest);
}

/** @param {string[]} words What follows `inspect`. */
function debugProgram(words) {
  const shell = new Shell();
  const target = targetOf(words);
  const debuggee = new Debuggee(target, shell);
  process.on('exit', () => target.abandon());
  for (const signal of ['SIGHUP', 'SIGTERM']) process.on(signal, () => process.exit());
  debuggee.start().then(
    () => shell.open(debuggee, () => debuggee.stop().then(() => process.exit())),
    (error) => fail(error.message, 1),
  );
}

module.exports = { debugProgram };
