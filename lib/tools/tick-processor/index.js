'use strict';

// `--prof-process`. `log.js` replays V8's log, and finds the code at each sampled address in a map
// of the moment (`code-map.js`, `symbols.js`). `summary.js` makes the tables.

const { INVALID_ARGUMENT } = require('../../core/exit-codes');
const process = require('../../core/process');
const { parseArgs } = require('../../node/util/parse-args');
const { State, readLog } = require('./log');

/** The options that keep only the ticks of one state. */
const FILTERS = {
  js: State.JS,
  gc: State.GC,
  compiler: State.COMPILER,
  other: State.OTHER,
  external: State.EXTERNAL,
};

const OPTIONS = {
  preprocess: { type: 'boolean' },
  'only-summary': { type: 'boolean' },
  'ignore-unknown': { type: 'boolean' },
  'call-graph-size': { type: 'string', default: '5' },
  range: { type: 'string', default: 'auto,auto' },
  ...Object.fromEntries(Object.keys(FILTERS).map((it) => [it, { type: 'boolean', short: it[0] }])),
};

/** @typedef {Record<string, boolean | undefined> & Record<'call-graph-size' | 'range', string>} Values */

function summarize() {
  const { values, positionals } = /** @type {{ values: Values, positionals: string[] }} */ (
    parseArgs({ args: process.argv.slice(1), options: OPTIONS, allowPositionals: true })
  );
  const file = positionals.at(-1) ?? 'v8.log';
  const profile = readLog(file);
  if (values.preprocess) return JSON.stringify(profile);
  const state = Object.entries(FILTERS).find(([name]) => values[name])?.[1];
  // In milliseconds. `auto` is NaN, which excludes nothing.
  const [from, to] = values.range.split(',').map((it) => Number(it) * 1000);
  return require('./summary').summarize(file, profile, {
    isWanted: ({ vm, tm }) => vm === (state ?? vm) && !(tm < from) && !(tm > to),
    depth: Number(values['call-graph-size']),
    isBrief: values['only-summary'] === true,
    ignoresUnknown: values['ignore-unknown'] === true,
  });
}

function processLog() {
  try {
    process.stdout.write(`${summarize()}\n`);
  } catch (error) {
    const { code, message } = /** @type {Error & { code?: string }} */ (error);
    if (code === undefined) throw error;
    process.stderr.write(`${process.argv0}: --prof-process: ${message}\n`);
    process.exitCode = INVALID_ARGUMENT;
  }
}

module.exports = { processLog };
