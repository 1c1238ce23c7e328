'use strict';

// A source file, and what has been counted in it.

const DIRECTIVE = /\/\* node:coverage (?:(disable|enable)|ignore next(?: (\d+))?) \*\//;
/** Not a blank line, a comment or what is left of a type. */
const HAS_CODE = /^\s*[^\s/*;]/;

/** @typedef {{ start: number, end: number, isIgnored: boolean, count?: number }} Line */

/** @type {(text: string) => Line[]} */
function linesOf(text) {
  let start = 0;
  let isDisabled = false;
  let toIgnore = 0;
  return text.split(/(?<=\n)/).map((content) => {
    const end = start + content.replace(/\r?\n$/, '').length;
    const line = { start, end, isIgnored: toIgnore-- > 0 || isDisabled };
    start += content.length;
    const [directive, mode, amount = 1] = DIRECTIVE.exec(content) ?? [];
    if (mode) isDisabled = mode === 'disable';
    else if (directive) toIgnore = Number(amount);
    return line;
  });
}

/** @type {(text: string, path: string) => string} Each character keeps its place. */
function withoutTypes(text, path) {
  if (!/\.[cm]?ts$/.test(path)) return text;
  try {
    return require('../../../node/module/typescript').stripModule(text, path);
  } catch {
    return text;
  }
}

class Source {
  /** @type {{ name: string, count: number, line: number, isIgnored: boolean }[]} */
  functions = [];
  /** @type {{ count: number, line: number, isIgnored: boolean }[]} */
  branches = [];

  /**
   * @param {string} path
   * @param {string} text
   */
  constructor(path, text) {
    this.path = path;
    this.text = text;
    this.lines = linesOf(text);
  }

  /**
   * The index of the line that holds the offset.
   * @param {number} offset
   */
  lineAt(offset) {
    let [low, high] = [0, this.lines.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.lines[middle].start <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /**
   * The lines that lie wholly in the range.
   * @param {{ startOffset: number, endOffset: number }} range
   */
  linesWithin({ startOffset, endOffset }) {
    const touched = this.lines.slice(this.lineAt(startOffset), this.lineAt(endOffset) + 1);
    return touched.filter(({ start, end }) => start >= startOffset && end <= endOffset);
  }

  /** Code after the last counted line has never run: a bundler has dropped it. */
  countDroppedLines() {
    const rest = this.lines.slice(this.lines.findLastIndex((line) => line.count !== undefined) + 1);
    if (rest.length === 0) return;
    const code = withoutTypes(this.text, this.path);
    for (const line of rest) if (HAS_CODE.test(code.slice(line.start, line.end))) line.count = 0;
  }

  /**
   * Where a function or a branch is, and whether comments excuse it.
   * @param {{ startOffset: number, endOffset: number }} range
   */
  place({ startOffset, endOffset }) {
    const first = this.lineAt(startOffset);
    const touched = this.lines.slice(first, this.lineAt(endOffset - 1) + 1);
    return { line: first + 1, isIgnored: touched.every((line) => line.isIgnored) };
  }
}

module.exports = { Source };
