'use strict';

// From V8's counts of nested ranges, one set for each time a script was loaded, to figures.

const { readFileSync } = require('../../../node/fs');
const { option } = require('../../../core/options');
const { Source } = require('./source');

/**
 * @typedef {{ startOffset: number, endOffset: number, count: number }} Range
 * @typedef {{ functionName: string, isBlockCoverage: boolean, ranges: Range[] }[]} Counts
 *   Outer functions and ranges come before those inside them.
 * @typedef {'Line' | 'Branch' | 'Function'} Kind
 * @typedef {Record<`total${Kind}Count` | `covered${Kind}${'Count' | 'Percent'}`, number>} Figures
 * @typedef {Figures & {
 *   path: string,
 *   functions: { name: string, count: number, line: number }[],
 *   branches: { line: number, count: number }[],
 *   lines: { line: number, count: number }[],
 * }} FileCoverage
 */

/** @type {(range: Range) => string} */
const keyOf = ({ startOffset, endOffset }) => `${startOffset}-${endOffset}`;

/** @type {(outer: Range, inner: Range) => boolean} */
const holds = (outer, inner) =>
  outer.startOffset <= inner.startOffset && inner.endOffset <= outer.endOffset;

/**
 * V8 leaves out a range that ran as often as the one around it, so the loads of a script differ in
 * their ranges. Each range of any load counts, in every load, as the innermost one that holds it.
 * @param {Counts[]} loads
 * @returns {Counts}
 */
function merge(loads) {
  const byFunction = Map.groupBy(
    loads.flatMap((load) => load.map((fn, index) => ({ ...fn, isScript: index === 0 }))),
    (fn) => `${keyOf(fn.ranges[0])} ${fn.isScript}`,
  );
  const merged = [...byFunction.values()].map((records) => {
    const ranges = nested(records.flatMap((fn) => fn.ranges)).map((range) => {
      const counts = records.map(
        (fn) => /** @type {Range} */ (fn.ranges.findLast((it) => holds(it, range))).count,
      );
      return { ...range, count: counts.reduce((sum, count) => sum + count) };
    });
    return { ...records[0], isBlockCoverage: records.some((fn) => fn.isBlockCoverage), ranges };
  });
  return merged.sort((a, b) => outerFirst(a.ranges[0], b.ranges[0]));
}

/**
 * Each range once, outer ones first, and cut where it crosses the end of another. V8 joins
 * neighbours that ran equally often, so a block that no load ran may be only such an overlap.
 * @param {Range[]} ranges
 */
function nested(ranges) {
  const distinct = new Map(ranges.map((range) => [keyOf(range), range]));
  const waiting = [...distinct.values()].sort(outerFirst);
  /** @type {Range[]} */
  const placed = [];
  /** @type {Range[]} */
  const around = [];
  for (let range; (range = waiting.shift());) {
    // With nothing around, the comparisons are with undefined, and false.
    while (/** @type {number} */ (around.at(-1)?.endOffset) <= range.startOffset) around.pop();
    const cut = /** @type {number} */ (around.at(-1)?.endOffset);
    if (cut < range.endOffset) {
      const parts = [
        { ...range, endOffset: cut },
        { ...range, startOffset: cut },
      ];
      for (const part of parts) {
        if (!distinct.has(keyOf(part))) waiting.push(part);
        distinct.set(keyOf(part), part);
      }
      waiting.sort(outerFirst);
    } else {
      placed.push(range);
      around.push(range);
    }
  }
  return placed;
}

/** @type {(a: Range, b: Range) => number} */
function outerFirst(a, b) {
  return a.startOffset - b.startOffset || b.endOffset - a.endOffset;
}

/**
 * @param {Counts} counts
 * @param {(range: Range) => [Source, Range] | undefined} locate
 */
function countBlocks(counts, locate) {
  for (const [index, { functionName: name, isBlockCoverage, ranges }] of counts.entries()) {
    for (const [depth, generated] of ranges.entries()) {
      const [source, range] = locate(generated) ?? [];
      if (source === undefined || range === undefined) continue;
      const block = { count: range.count, ...source.place(range) };
      // The first function is the script itself.
      if (depth === 0 && index > 0) source.functions.push({ name, ...block });
      if (isBlockCoverage) source.branches.push(block);
    }
  }
}

/** @type {(kind: string, total: number, covered: number) => Record<string, number>} */
function figures(kind, total, covered) {
  return {
    [`total${kind}Count`]: total,
    [`covered${kind}Count`]: covered,
    [`covered${kind}Percent`]: total === 0 ? 100 : (covered / total) * 100,
  };
}

/** @param {Source} source */
function summarize({ path, functions, branches, lines }) {
  // A line without code, such as a type, cannot be missed.
  const numbered = lines.map(({ count = 1, isIgnored }, index) => ({
    line: index + 1,
    count,
    isIgnored,
  }));
  /** @type {Record<string, { count: number, isIgnored: boolean }[]>} */
  const kinds = { Line: numbered, Branch: branches, Function: functions };
  const perKind = Object.entries(kinds).map(([kind, items]) =>
    figures(kind, items.length, items.filter((it) => it.count > 0 || it.isIgnored).length),
  );
  return Object.assign({ path }, ...perKind, {
    functions: functions.map(({ name, count, line }) => ({ name, count, line })),
    branches: branches.map(({ line, count }) => ({ line, count })),
    lines: numbered.filter((it) => !it.isIgnored).map(({ line, count }) => ({ line, count })),
  });
}

/**
 * @param {[path: string, loads: Counts[]][]} scripts
 * @param {(path: string) => boolean} isWanted
 * @returns {FileCoverage[]}
 */
function measure(scripts, isWanted) {
  /** @type {Map<string, Source>} */
  const sources = new Map();
  for (const [path, loads] of scripts) {
    // It may be the source of a script that did run.
    if (loads.length === 0 && sources.has(path)) continue;
    const script = new Source(path, readFileSync(path, 'utf8'));
    if (loads.length === 0) {
      for (const line of script.lines) line.count = 0;
      sources.set(path, script);
      continue;
    }
    const counts = merge(loads);
    const ranges = counts.flatMap((fn) => fn.ranges);
    const origins =
      option('--enable-source-maps') && require('./origins').originsOf(script, sources);
    if (origins) origins.countLines(ranges);
    else {
      sources.set(path, script);
      for (const range of ranges)
        for (const line of script.linesWithin(range)) line.count = range.count;
    }
    countBlocks(counts, (range) => (origins ? origins.locate(range) : [script, range]));
  }
  const unmapped = new Set(scripts.filter(([, loads]) => loads.length > 0).map(([path]) => path));
  for (const [path, source] of sources) if (!unmapped.has(path)) source.countDroppedLines();
  return [...sources.keys()]
    .filter(isWanted)
    .sort()
    .map((path) => summarize(/** @type {Source} */ (sources.get(path))));
}

/** @type {(files: FileCoverage[]) => Figures} */
function totalsOf(files) {
  const sum = (/** @type {keyof Figures} */ key) =>
    files.reduce((total, file) => total + file[key], 0);
  const perKind = /** @type {Kind[]} */ (['Line', 'Branch', 'Function']).map((kind) =>
    figures(kind, sum(`total${kind}Count`), sum(`covered${kind}Count`)),
  );
  return Object.assign({}, ...perKind);
}

module.exports = { measure, totalsOf };
