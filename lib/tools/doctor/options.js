'use strict';

// Finds the options that a project gives to `node`, and asks the parser of a real start about them.

const { judge } = require('native:options');
const process = require('../../core/process');
const { spawnSync } = require('../../node/child_process');
const { basename, join, resolve } = require('../../node/path');
const { parseEnv } = require('../../node/util');
const { fieldsOf, readText } = require('./files');
const { commandsOf } = require('./shell');

/** @import { Package } from './project' */
/** @import { Report } from './report' */

const RUNTIMES = ['gyre', 'node', 'nodejs'];
/** Words after which a command starts, as it does after an assignment. */
const PREFIXES = /^(\w+=.*|--|[!{]|cross-env|do|else|env|exec|if|nohup|npx|then|time)$/s;
const ASSIGNMENT = 'NODE_OPTIONS=';
/** The inherited options, which are judged apart, and an option whose value is not known yet. */
const EXPANDED = /\$NODE_OPTIONS\b|\$\{NODE_OPTIONS[^}]*\}|(?<!\S)-[^\s$]*\$\S*/g;

/** @type {Map<string, boolean>} */
const v8Flags = new Map();

/**
 * V8 takes flags only before it starts, so this asks another process, which ends once it has read them.
 * @param {string} flag
 */
function isKnownToV8(flag) {
  if (!v8Flags.has(flag)) {
    const ask = () => spawnSync(process.execPath, ['--version', flag], { env: {} }).status === 0;
    v8Flags.set(flag, !flag.includes('\0') && ask());
  }
  return v8Flags.get(flag);
}

/**
 * Why gyre would not start with these, and the env files that it would read.
 * @param {string[]} words
 * @param {string} nodeOptions
 */
function tryStart(words, nodeOptions) {
  const [refusal, flags, envFiles] = judge(words, nodeOptions);
  const unknown = flags.find((it) => !isKnownToV8(it));
  return { refusal: refusal ?? (unknown && `bad option: ${unknown}`), envFiles };
}

/**
 * @param {Report} report
 * @param {{ package: string | null, file: string | null }} place
 * @param {string} subject
 * @param {string | undefined} refusal
 */
function reportRefusal(report, place, subject, refusal) {
  if (refusal === undefined) return;
  report.add({
    level: 'blocker',
    kind: 'option',
    ...place,
    problem: `With ${subject}, gyre exits with code 9: ${refusal}.`,
    fix: 'Remove or correct the option. `gyre --help` lists those that there are.',
  });
}

/**
 * @param {Map<string, string>} npmSettings
 * @param {Report} report
 */
function checkEnvironment(npmSettings, report) {
  const inherited = tryStart([], process.env.NODE_OPTIONS ?? '');
  reportRefusal(report, { package: null, file: null }, 'this NODE_OPTIONS', inherited.refusal);
  const { refusal } = tryStart([], (npmSettings.get('node-options') ?? '').replace(EXPANDED, ''));
  const file = join(report.root, '.npmrc');
  reportRefusal(report, { package: null, file }, 'its node-options', refusal);
}

/**
 * As `node` does in `dotenv -- node` and in `npx --yes node`.
 * @param {string[]} words
 * @param {number} at
 */
function startsCommand(words, at) {
  if (words[at - 2] === 'npx' && ['-y', '--yes'].includes(words[at - 1])) return true;
  return at === 0 || PREFIXES.test(words[at - 1]);
}

/**
 * @param {Package} owner
 * @param {string} subject
 * @param {string[]} words
 * @param {Report} report
 */
function checkCommand(owner, subject, words, report) {
  const place = { package: owner.label, file: join(owner.folder, 'package.json') };
  for (const word of words.filter((it) => it.startsWith(ASSIGNMENT))) {
    const { refusal } = tryStart([], word.slice(ASSIGNMENT.length).replace(EXPANDED, ''));
    reportRefusal(report, place, `the NODE_OPTIONS of ${subject}`, refusal);
  }
  const start = words.findIndex(
    (word, at) => RUNTIMES.includes(basename(word)) && startsCommand(words, at),
  );
  if (start < 0) return;
  const known = words.slice(start + 1).filter((it) => !/^-.*\$/s.test(it));
  const { refusal, envFiles } = tryStart(known, '');
  reportRefusal(report, place, subject, refusal);
  for (const file of envFiles.map((it) => resolve(owner.folder, it))) {
    const variables = report.attempt(owner.label, file, () => parseEnv(readText(file)));
    const started = tryStart([], variables?.NODE_OPTIONS ?? '');
    reportRefusal(report, { ...place, file }, `its NODE_OPTIONS, in ${subject}`, started.refusal);
  }
}

/**
 * @param {Package} owner
 * @param {Report} report
 */
function checkScripts(owner, report) {
  for (const [name, script] of Object.entries(fieldsOf(owner.manifest.scripts))) {
    if (typeof script !== 'string') continue;
    report.checked.scripts++;
    const file = join(owner.folder, 'package.json');
    // One of many megabytes is too much for a regular expression.
    const commands = report.attempt(owner.label, file, () => commandsOf(script)) ?? [];
    for (const words of commands) checkCommand(owner, `the script "${name}"`, words, report);
  }
}

module.exports = { checkEnvironment, checkScripts };
