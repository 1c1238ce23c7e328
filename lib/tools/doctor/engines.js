'use strict';

// `engines.node`, a range in npm's syntax, against the release of Node that gyre stands in for.

const process = require('../../core/process');
const { join } = require('../../node/path');
const { fieldsOf } = require('./files');

/** @import { Package } from './project' */
/** @import { Report } from './report' */

const COMPARATOR =
  /^([<>]=?|~>?|\^|=|)v?((?:\d+|[xX*])(?:\.(?:\d+|[xX*])){0,2})(-[\w.-]+)?(?:\+.*)?$/;

/**
 * @param {number[]} version
 * @param {string} comparator Such as `>=18` or `^20.1.x`.
 */
function meets(version, comparator) {
  const match = COMPARATOR.exec(comparator);
  if (!match) return false;
  const [, operator, numbers, prerelease] = match;
  const given = (numbers.split(/\.?[xX*]/)[0].match(/\d+/g) ?? []).map(Number);
  const differsAt = given.findIndex((it, at) => it !== version[at]);
  // A release comes after its prereleases.
  const order = differsAt < 0 ? Number(Boolean(prerelease)) : version[differsAt] - given[differsAt];
  /** @param {number} count */
  const isLaterWithin = (count) => differsAt < 0 || (order > 0 && differsAt >= count);
  // Below 1.0.0 a caret allows less, but such a range excludes this version either way.
  if (operator === '^') return isLaterWithin(1);
  if (operator.startsWith('~')) return isLaterWithin(2);
  if (order === 0) return operator !== '<' && operator !== '>';
  return operator.startsWith(order < 0 ? '<' : '>');
}

/** @type {(version: string, range: string) => boolean} */
function satisfies(version, range) {
  const numbers = version.split('.').map(Number);
  return range.split('||').some((alternative) => {
    const words = alternative.split(/\s+/).filter(Boolean);
    const comparators =
      words.length === 3 && words[1] === '-'
        ? [`>=${words[0]}`, `<=${words[2]}`]
        : (words
            .join(' ')
            .replace(/(?<=[<>=~^]) /g, '')
            .match(/\S+/g) ?? []);
    return comparators.every((it) => meets(numbers, it));
  });
}

/**
 * @param {Package} owner
 * @param {boolean} isStrict
 * @param {Report} report
 */
function checkEngines(owner, isStrict, report) {
  const range = fieldsOf(owner.manifest.engines).node;
  const { node } = process.versions;
  if (typeof range !== 'string' || satisfies(node, range)) return;
  // An optional package is then left out.
  const isFatal = isStrict && !owner.isOptional;
  report.add({
    level: isFatal ? 'blocker' : 'warning',
    kind: 'engines',
    package: owner.label,
    file: join(owner.folder, 'package.json'),
    problem:
      `It asks for Node "${range}", and gyre stands in for ${node}. ` +
      (isFatal
        ? 'With engine-strict in .npmrc, the install fails.'
        : 'It will run, but a package manager may warn or refuse to install it.'),
    fix: owner.isOwn ? `Let engines.node allow ${node}.` : `Use a release that allows ${node}.`,
  });
}

module.exports = { checkEngines };
