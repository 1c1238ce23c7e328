'use strict';

const binding = require('native:module');
const { features } = require('../host');
const { withSourceLine } = require('../source');

/** The states of a module record, as V8 numbers them. */
const Status = { UNLINKED: 0, LINKING: 1, LINKED: 2, EVALUATING: 3, EVALUATED: 4, ERRORED: 5 };

/**
 * @typedef {object} Location
 * @property {string} url
 * @property {string | undefined} file Behind a `file:` URL.
 * @property {string | Uint8Array} [source] Its content, if a hook gave that.
 * @property {boolean} [isOffThread] Whether that hook was on the hooks thread.
 *
 * @typedef {object} ModuleRequest
 * @property {string} specifier
 * @property {Record<string, string> | undefined} attributes
 * @property {boolean} wantsSource Whether it is an `import source`.
 */

/** @typedef {Unit & { dependencies: Unit[] }} LoadedUnit */

/** A node of the module graph. Subclasses create its record, and the engine calls their methods. */
class Unit {
  url = '';
  /** @type {string | undefined} */
  file = undefined;
  format = '';
  /** The engine's number for the module record. */
  record = -1;
  /** @type {ModuleRequest[]} */
  requests = [];
  /**
   * What each request led to, once they have all been loaded.
   * @type {Unit[] | undefined}
   */
  dependencies = undefined;
  /**
   * What `import source` gives.
   * @type {object | undefined}
   */
  sourceObject = undefined;
  isMain = false;

  /**
   * @param {Location} location
   * @param {string} format
   */
  constructor(location, format) {
    this.url = location.url;
    this.file = location.file;
    this.format = format;
  }

  /** @returns {number} */
  get status() {
    return binding.moduleStatus(this.record);
  }

  /** @returns {Record<string, unknown>} */
  get namespace() {
    return binding.moduleNamespace(this.record);
  }
}

/** A module with JavaScript source. */
class TextUnit extends Unit {
  /**
   * @param {Location} location
   * @param {string} text
   */
  constructor(location, text, format = 'module') {
    super(location, format);
    try {
      this.record = this.compile(text);
    } catch (error) {
      throw withSourceLine(error);
    }
    if (features.sourceMaps || features.coverage) {
      require('../source-maps').noteModule(this, this.url, text, binding.moduleMapUrl(this.record));
    }
    const fields = binding.moduleRequests(this.record);
    for (let i = 0; i < fields.length; i += 3) {
      this.requests.push({
        specifier: fields[i],
        attributes: fields[i + 1],
        wantsSource: fields[i + 2],
      });
    }
  }

  /** @param {string} text */
  compile(text) {
    return binding.compileModule(this, text, this.url, this.file);
  }

  /** @param {Record<string, unknown>} meta */
  initializeMeta(meta) {
    require('./meta').initializeMeta(meta, this);
  }
}

/** A module whose exports are set from outside. */
class SyntheticUnit extends Unit {
  /**
   * @param {Location} location
   * @param {string} format
   * @param {string[]} names
   * @param {(unit: SyntheticUnit) => unknown[]} computeValues In the order of the names.
   */
  constructor(location, format, names, computeValues) {
    super(location, format);
    this.names = names;
    this.computeValues = computeValues;
    this.record = binding.createSyntheticModule(this, this.url, names);
  }

  evaluate() {
    binding.setModuleExports(this.record, this.names, this.computeValues(this));
  }
}

module.exports = { Status, SyntheticUnit, TextUnit, Unit };
