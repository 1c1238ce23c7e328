'use strict';

// What both flavours of path do with the part that follows the root.

const DOT = 46;

/**
 * Drops empty and `.` segments and lets each `..` remove the segment before it.
 * @param {string} path Uses no other separator than `sep`.
 * @param {string} sep
 * @param {boolean} rooted A `..` at the root is dropped, where a relative path keeps it.
 * @returns {string} No separator at either end.
 */
function collapse(path, sep, rooted) {
  /** @type {string[]} */
  const kept = [];
  let climbs = 0;
  for (let start = 0, end; start < path.length; start = end + 1) {
    end = path.indexOf(sep, start);
    if (end < 0) end = path.length;
    const length = end - start;
    const dots = path.charCodeAt(start) === DOT && path.charCodeAt(end - 1) === DOT;
    if (dots && length === 2) {
      if (kept.pop() === undefined && !rooted) climbs++;
    } else if (length > (dots ? 1 : 0)) {
      kept.push(path.slice(start, end));
    }
  }
  let result = climbs > 0 ? climb(climbs, sep) : '';
  for (let i = 0; i < kept.length; i++) result = result === '' ? kept[i] : result + sep + kept[i];
  return result;
}

/**
 * @param {number} levels At least one.
 * @param {string} sep
 */
function climb(levels, sep) {
  return `..${`${sep}..`.repeat(levels - 1)}`;
}

/**
 * The way from one list of segments to another that shares its first `shared` ones.
 * @param {string[]} from
 * @param {string[]} to
 * @param {number} shared
 * @param {string} sep
 */
function route(from, to, shared, sep) {
  const down = to.slice(shared).join(sep);
  if (shared === from.length) return down;
  const up = climb(from.length - shared, sep);
  return down === '' ? up : up + sep + down;
}

/**
 * How many leading entries two lists have in common.
 * @param {string[]} a
 * @param {string[]} b
 */
function sharedCount(a, b) {
  let count = 0;
  while (count < a.length && a[count] === b[count]) count++;
  return count;
}

module.exports = { collapse, route, sharedCount };
