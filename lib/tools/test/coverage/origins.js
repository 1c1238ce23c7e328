'use strict';

// Carries the counts of a generated script over to its sources, by its source map.

const { existsSync, readFileSync } = require('../../../node/fs');
const { readMap } = require('../../../node/module/source-maps/read');
const { fileURLToPath, pathToFileURL } = require('../../../node/url/file');
const { Source } = require('./source');

/** @typedef {import('./measure').Range} Range */

class Origins {
  #script;
  #map;
  /** @type {Map<string, Source>} By URL. */
  #sources = new Map();

  /**
   * @param {Source} script
   * @param {import('../../../node/module/source-maps/source-map').SourceMap} map
   * @param {Map<string, Source>} known By path. Several scripts may share a source.
   */
  constructor(script, map, known) {
    this.#script = script;
    this.#map = map;
    const { sources = [], sourcesContent } = map.payload;
    for (const [index, url] of /** @type {string[]} */ (sources).entries()) {
      if (!url.startsWith('file:')) continue;
      const path = fileURLToPath(url);
      const text =
        sourcesContent?.[index] ?? (existsSync(path) ? readFileSync(path, 'utf8') : null);
      if (text === null) {
        const owner = pathToFileURL(script.path);
        throw new Error(`Cannot find '${url}' imported from the source map for '${owner}'`);
      }
      if (!known.has(path)) known.set(path, new Source(path, text));
      this.#sources.set(url, /** @type {Source} */ (known.get(path)));
    }
  }

  /**
   * A line has run as often as the most frequent of the tokens that were made from it.
   * @param {Range[]} ranges
   */
  countLines(ranges) {
    const { text } = this.#script;
    const counts = new Float64Array(text.length);
    for (const { count, startOffset, endOffset } of ranges)
      counts.fill(count, startOffset, endOffset);
    for (const { index } of text.matchAll(/\w+|[;}]/g)) {
      const { line } = this.#originOf(index) ?? {};
      if (line) line.count = Math.max(line.count ?? 0, counts[index]);
    }
  }

  /** @type {(range: Range) => [Source, Range] | undefined} */
  locate({ startOffset, endOffset, count }) {
    // A script may begin with lines that come from no source.
    const from =
      startOffset === 0 ? this.#script.lines.find((it) => this.#originOf(it.start))?.start : 0;
    const start = this.#originOf(from || startOffset);
    if (start === undefined) return undefined;
    const end = this.#originOf(endOffset - 1);
    const last = end?.source === start.source ? end.line : start.line;
    return [start.source, { startOffset: start.line.start, endOffset: last.end, count }];
  }

  /** @param {number} offset */
  #originOf(offset) {
    const index = this.#script.lineAt(offset);
    const entry = this.#map.findEntry(index, offset - this.#script.lines[index].start);
    const source = this.#sources.get(/** @type {string} */ (entry.originalSource));
    const line = source?.lines[/** @type {number} */ (entry.originalLine)];
    // A mapping does not reach past the end of its line.
    return line && entry.generatedLine === index ? { source, line } : undefined;
  }
}

/**
 * Undefined for a script without a source map.
 * @type {(script: Source, known: Map<string, Source>) => Origins | undefined}
 */
function originsOf(script, known) {
  const comment = [...script.text.matchAll(/^\/\/# sourceMappingURL=(\S+)\s*$/gm)].at(-1);
  if (comment === undefined) return undefined;
  const { href } = pathToFileURL(script.path);
  const map = readMap(href, comment[1], script.text);
  if (map === null) throw new Error(`The source map for '${href}' does not exist or is corrupt`);
  return new Origins(script, map, known);
}

module.exports = { originsOf };
