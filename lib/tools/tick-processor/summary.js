'use strict';

// The tables of `--prof-process`.

const { State } = require('./log');

/** @import { Code, Profile, Tick } from './log' */
/** @typedef {{ name: string, type: Code['type'] | 'UNKNOWN' }} Frame */
/** @typedef {{ isWanted: (tick: Tick) => boolean, depth: number, isBrief: boolean, ignoresUnknown: boolean }} Settings */

/** @type {Record<string, string | undefined>} */
const MARKS = { Unopt: '~', Sparkplug: '^', Maglev: '+', Opt: '*' };
/** @type {Frame} */
const UNKNOWN = { name: 'UNKNOWN', type: 'UNKNOWN' };
const LEAST_PERCENT = 1;

/** @type {(code: Code) => Frame} */
function frameOf({ name, type, kind = '' }) {
  if (type === 'CODE') return { name: `${kind}: ${name}`, type: 'JS' };
  if (type !== 'JS') return { name, type };
  return { name: `JS: ${MARKS[kind] ?? ''}${name.replace(/^ /, '<anonymous> ')}`, type };
}

/** @type {(count: number, whole?: number) => string} A column, which is empty without a whole. */
const share = (count, whole) => (whole ? `${((100 * count) / whole).toFixed(1)}%` : '').padStart(8);

/** @type {(count: number, wholes: (number | undefined)[], name: string) => string} */
const row = (count, wholes, name) =>
  `${`${count}`.padStart(7)}${wholes.map((whole) => share(count, whole)).join('')}  ${name}`;

/**
 * The stacks by the name of one of their frames, most frequent first.
 * @param {Frame[][]} stacks
 * @param {(stack: Frame[]) => Frame | undefined} pick
 */
function rank(stacks, pick) {
  const groups = Map.groupBy(stacks.filter(pick), (stack) => `${pick(stack)?.name}`);
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}

/**
 * @param {Frame[][]} stacks
 * @param {number} total
 * @param {number} level
 * @param {number} depth
 * @returns {string[]}
 */
function callers(stacks, total, level, depth) {
  return rank(stacks, (stack) => stack[level])
    .filter(([, { length }]) => 100 * length >= LEAST_PERCENT * total)
    .flatMap(([name, below]) => [
      row(below.length, [total], '  '.repeat(level) + name),
      ...(level < depth ? callers(below, below.length, level + 1, depth) : []),
      ...(level === 0 ? [''] : []),
    ]);
}

/** The outermost of the native functions at the top of a stack. */
const entryPointOf = (/** @type {Frame[]} */ stack) =>
  stack[stack.findIndex(({ type }) => type !== 'CPP' && type !== 'SHARED_LIB') - 1];

/** @type {(file: string, profile: Profile, settings: Settings) => string} */
function summarize(file, { code, ticks }, { isWanted, depth, isBrief, ignoresUnknown }) {
  const frames = code.map(frameOf);
  const wanted = ticks.filter(isWanted);
  // Unknown callers are left out. The top of a stack is not, or its caller would get its ticks.
  let stacks = wanted.map(({ s }) => [
    frames[s[0]] ?? UNKNOWN,
    ...s.flatMap((id, index) => (index > 0 && index % 2 === 0 && id >= 0 ? [frames[id]] : [])),
  ]);
  const endingIn = (/** @type {Frame['type']} */ type) =>
    stacks.filter(([top]) => top.type === type);
  const unaccounted = endingIn('UNKNOWN').length;
  if (ignoresUnknown) stacks = stacks.filter(([top]) => top !== UNKNOWN);
  const [inLibraries, inScripts, inNative] = [
    endingIn('SHARED_LIB'),
    endingIn('JS'),
    endingIn('CPP'),
  ];
  const total = stacks.length;
  const wholes = [total, total - inLibraries.length];

  /** @type {(title: string, rows: string[], heads?: string) => string[]} */
  const table = (title, rows, heads = ' total  nonlib ') => [
    '',
    ` [${title}]:`,
    `   ticks ${heads}  name`,
    ...rows,
  ];
  /** @type {(some: Frame[][], of?: (number | undefined)[], pick?: typeof entryPointOf) => string[]} */
  const flat = (some, of = wholes, pick = ([top]) => top) =>
    rank(some, pick).map(([name, { length }]) => row(length, of, name));

  const counts = `${ticks.length} ticks, ${unaccounted} unaccounted, ${ticks.length - wanted.length} excluded`;
  const head = `Statistical profiling result from ${file}, (${counts}).`;
  const summary = table('Summary', [
    row(inScripts.length, wholes, 'JavaScript'),
    row(inNative.length, wholes, 'C++'),
    row(wanted.filter(({ vm }) => vm === State.GC).length, wholes, 'GC'),
    row(inLibraries.length, [total, undefined], 'Shared libraries'),
    ...(unaccounted > 0 && !ignoresUnknown
      ? [row(unaccounted, [total, undefined], 'Unaccounted')]
      : []),
  ]);
  if (isBrief) return [head, ...summary].join('\n');
  const entered = stacks.filter((stack) => entryPointOf(stack)?.type === 'CPP');
  return [
    head,
    ...table('Shared libraries', flat(inLibraries, [total, undefined])),
    ...table('JavaScript', flat(inScripts)),
    ...table('C++', flat(inNative)),
    ...summary,
    ...table(
      'C++ entry points',
      flat(entered, [entered.length, total], entryPointOf),
      '   cpp   total ',
    ),
    '',
    ' [Bottom up (heavy) profile]:',
    '  Note: percentage shows a share of a particular caller in the total',
    '  amount of its parent calls.',
    `  Callers occupying less than ${LEAST_PERCENT.toFixed(1)}% are not shown.`,
    '',
    '   ticks parent  name',
    ...callers(stacks, total, 0, depth),
  ].join('\n');
}

module.exports = { summarize };
