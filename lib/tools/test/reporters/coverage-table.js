'use strict';

const { relative } = require('../../../node/path');

/** @import { CoverageSummary } from '../types' */

const HEADINGS = ['file', 'line %', 'branch %', 'funcs %', 'uncovered lines'];

/** @param {import('../coverage/measure').Figures} of A file or the totals. */
function percentages(of) {
  return [of.coveredLinePercent, of.coveredBranchPercent, of.coveredFunctionPercent].map((it) =>
    it.toFixed(2),
  );
}

/** @param {{ line: number, count: number }[]} lines */
function missedRanges(lines) {
  /** @type {[number, number][]} */
  const ranges = [];
  for (const { line } of lines.filter(({ count }) => count === 0)) {
    if (ranges.at(-1)?.[1] === line - 1) ranges[ranges.length - 1][1] = line;
    else ranges.push([line, line]);
  }
  return ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(' ');
}

/** @type {(summary: CoverageSummary) => string[][]} A row for each file, under rows for its folders. */
function rowsOf({ files, workingDirectory }) {
  /** @type {string[]} */
  let previous = [];
  return files.flatMap((file) => {
    const parts = relative(workingDirectory, file.path).split('/');
    const firstNew = parts.findIndex((part, depth) => part !== previous[depth]);
    previous = parts;
    const rows = parts.map((part, depth) => [' '.repeat(depth) + part, '', '', '', '']);
    /** @type {string[]} */ (rows.at(-1)).splice(
      1,
      4,
      ...percentages(file),
      missedRanges(file.lines),
    );
    return rows.slice(firstNew);
  });
}

/** @param {CoverageSummary} summary The data of a `test:coverage` event. */
function coverageTable(summary) {
  const rows = [HEADINGS, ...rowsOf(summary), ['all files', ...percentages(summary.totals), '']];
  const widths = HEADINGS.map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  // As in Node, there is room for the longest name at the greatest depth.
  const paths = summary.files.map(({ path }) =>
    relative(summary.workingDirectory, path).split('/'),
  );
  const longest = (/** @type {{ length: number }[]} */ all) =>
    all.reduce((most, it) => Math.max(most, it.length), 0);
  widths[0] = Math.max(widths[0], longest(paths.flat()) + longest(paths) - 1);
  const [head, ...body] = rows.map(([name, ...cells]) => {
    const numbers = cells.slice(0, -1).map((cell, index) => cell.padStart(widths[index + 1]));
    return [name.padEnd(widths[0]), ...numbers, cells.at(-1)].join(' | ');
  });
  const foot = /** @type {string} */ (body.pop());
  const rule = '-'.repeat(widths.reduce((sum, width) => sum + width + ' | '.length, -2));
  const table = [rule, head, rule, ...body, rule, foot, rule];
  return ['start of coverage report', ...table, 'end of coverage report'];
}

module.exports = { coverageTable };
