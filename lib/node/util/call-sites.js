'use strict';

const native = require('native:util');
const { checkBoolean, checkInteger, checkObject } = require('../../core/errors/check');
const process = require('../../core/process');

/**
 * @typedef {{ sourceMap?: boolean }} Options
 * @typedef {object} CallSite
 * @property {string} functionName
 * @property {string} scriptId
 * @property {string} scriptName
 * @property {number} lineNumber
 * @property {number} columnNumber
 * @property {number} column
 */

const { setPrototypeOf } = Object;

const DEFAULT_FRAMES = 10;
const MAX_FRAMES = 200;
// This function and the export that loaded it.
const OWN_FRAMES = 2;

/** A literal without a prototype would be a slow dictionary. `inspect` shows the class's name. */
const Site = class Object {
  /** @param {[string, string, string, number, number]} frame */
  constructor(frame) {
    setPrototypeOf(this, null);
    this.functionName = frame[0];
    this.scriptId = frame[1];
    this.scriptName = frame[2];
    this.lineNumber = frame[3];
    this.columnNumber = frame[4];
    this.column = frame[4];
  }
};

/**
 * Moves a call site to its place in the original source, if its script has a source map.
 * @param {CallSite} site
 */
function toOriginal(site) {
  const map = require('../module').findSourceMap(site.scriptName);
  const entry = map?.findEntry(site.lineNumber - 1, site.columnNumber - 1);
  if (entry?.originalSource === undefined) return;
  site.scriptName = entry.originalSource;
  site.lineNumber = entry.originalLine + 1;
  site.column = site.columnNumber = entry.originalColumn + 1;
}

/**
 * @param {number | Options} frameCount Or the options.
 * @param {Options} [options]
 * @returns {CallSite[]}
 */
function getCallSites(frameCount = DEFAULT_FRAMES, options = undefined) {
  const optionsFirst = options === undefined && typeof frameCount === 'object';
  const settings = optionsFirst ? frameCount : options;
  const count = optionsFirst ? DEFAULT_FRAMES : frameCount;
  if (settings !== undefined) checkObject(settings, 'options');
  if (settings?.sourceMap !== undefined) checkBoolean(settings.sourceMap, 'options.sourceMap');
  checkInteger(count, 'frameCount', 1, MAX_FRAMES);

  const frames = native.callSites(count + OWN_FRAMES, OWN_FRAMES);
  const sites = frames.map((frame) => new Site(frame));
  if (settings?.sourceMap ?? process.sourceMapsEnabled) sites.forEach(toOriginal);
  return sites;
}

module.exports = { getCallSites };
