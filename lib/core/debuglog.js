'use strict';

// `util.debuglog`.

const process = require('./process');
const seams = require('./seams');
const { onSave, snapshot } = require('./snapshot');

/** @typedef {((...values: unknown[]) => void) & { enabled: boolean }} Logger */

/** @type {RegExp | null | undefined} The sections that NODE_DEBUG names; null if none. */
let wantedSections;
const warnedSections = new Set();
onSave(() => (wantedSections = undefined));

/** @param {string} section In upper case. */
function isWanted(section) {
  if (wantedSections === undefined) {
    const list = process.env.NODE_DEBUG ?? '';
    const patterns = list.split(',').map((glob) => glob.split('*').map(RegExp.escape).join('.*'));
    wantedSections = list ? new RegExp(`^(?:${patterns.join('|')})$`, 'i') : null;
  }
  return wantedSections?.test(section) ?? false;
}

/** @param {string} section */
function warnIfSensitive(section) {
  if ((section !== 'HTTP' && section !== 'HTTP2') || warnedSections.has(section)) return;
  warnedSections.add(section);
  process.emitWarning(
    `Setting the NODE_DEBUG environment variable to '${section.toLowerCase()}' can expose ` +
      'sensitive data (such as passwords, tokens and authentication headers) in the resulting log.',
  );
}

/**
 * @param {string} section
 * @param {unknown[]} values
 */
function write(section, values) {
  const { formatList } = require('./inspect/format');
  const options = { colors: seams.colorSupport().supportsColor(process.stderr) };
  const pid = formatList(options, [process.pid]);
  process.stderr.write(`${section} ${pid}: ${formatList(options, values)}\n`);
}

/**
 * A logger that writes to stderr if NODE_DEBUG names its section. The environment is read on first
 * use, so a logger may be made while the start-up snapshot is built.
 * @param {string} name
 * @param {(log: Function) => void} [onFirstUse] Gets a logger that skips the first-use check.
 * @returns {Logger}
 */
function debuglog(name, onFirstUse) {
  /** @type {boolean | undefined} */
  let enabled;
  /** @type {Logger | undefined} */
  let settled;
  if (snapshot.isBuilding) onSave(() => (enabled = settled = undefined));

  /** @param {(...values: unknown[]) => void} log */
  const withEnabled = (log) =>
    /** @type {Logger} */ (
      Object.defineProperty(log, 'enabled', {
        get: () => (enabled ??= isWanted(name.toUpperCase())),
        enumerable: true,
        configurable: true,
      })
    );

  const logger = withEnabled((...values) => {
    if (settled === undefined) {
      const section = name.toUpperCase();
      if (logger.enabled) warnIfSensitive(section);
      settled = withEnabled(enabled ? (...args) => write(section, args) : () => {});
      if (typeof onFirstUse === 'function') onFirstUse(settled);
    }
    if (enabled) settled(...values);
  });
  return logger;
}

module.exports = { debuglog };
