'use strict';

// The REPL that is the whole program: `gyre` on a terminal, or `gyre -i`.

const { INVALID_ARGUMENT } = require('../../core/exit-codes');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { inspect } = require('../../core/inspect');
const repl = require('./index');
const { makeStandalone } = require('./uncaught');

const HISTORY_SIZE = 1000;

function runRepl() {
  if (option('--input-type')) {
    process.stderr.write('Cannot specify --input-type for REPL\n');
    process.exit(INVALID_ARGUMENT);
  }
  const { env, stdout } = process;
  stdout.write(`Welcome to Node.js ${process.version}.\nType ".help" for more information.\n`);
  const isStrict = env.NODE_REPL_MODE?.trim().toLowerCase() === 'strict';
  const size = Number(env.NODE_REPL_HISTORY_SIZE);
  const server = repl.start({
    useGlobal: true,
    breakEvalOnSigint: true,
    terminal: env.NODE_NO_READLINE === '1' ? false : undefined,
    replMode: isStrict ? repl.REPL_MODE_STRICT : repl.REPL_MODE_SLOPPY,
    historySize: size > 0 ? size : HISTORY_SIZE,
  });
  makeStandalone(server);
  Object.assign(repl, { repl: server });
  Object.defineProperty(inspect, 'replDefaults', {
    get: () => repl.writer.options,
    set(options) {
      Object.assign(repl.writer.options, options);
    },
    configurable: true,
  });
  if (server.terminal) server.setupHistory(env.NODE_REPL_HISTORY);
  server.on('exit', () => process.exit());
  const code = option('--eval');
  if (code !== undefined) server.eval(code, globalThis, '[eval]', report);

  /** @param {unknown} error */
  function report(error) {
    if (error) server._handleError(error instanceof repl.Recoverable ? error.err : error);
  }
}

module.exports = { runRepl };
