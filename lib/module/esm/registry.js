'use strict';

// The modules of this thread, each created once from its format and content.

const { toJavaScript } = require('../source');
const { checkedFormat, fetchBytes, fetchText, requestedType } = require('./fetch');
const { SyntheticUnit, TextUnit } = require('./unit');

/**
 * @typedef {import('./unit').Location} Location
 * @typedef {import('./unit').Unit} Unit
 */

/**
 * By URL and `type` attribute. A module that did not parse fails the same way ever after.
 * @type {Map<string, Unit | SyntaxError>}
 */
const units = new Map();

/**
 * @param {Location} location
 * @param {string | undefined} format
 * @returns {Unit}
 */
function createUnit(location, format) {
  switch (format) {
    case 'builtin':
      return require('./builtins').builtinUnit(location);
    case 'json':
      return require('./commonjs').jsonUnit(location);
    case 'addon':
      return require('./commonjs').addonUnit(location);
    case 'wasm':
      return new (require('./wasm').WasmUnit)(location, fetchBytes(location));
    case 'text': {
      const values = [fetchText(location)];
      return new SyntheticUnit(location, format, ['default'], () => values);
    }
    case 'commonjs':
    case undefined:
      return require('./commonjs').scriptUnit(location, format === undefined);
    default:
      return new TextUnit(location, toJavaScript(fetchText(location), format));
  }
}

/**
 * @param {string} key
 * @param {() => Unit} create
 */
function register(key, create) {
  try {
    const unit = create();
    units.set(key, unit);
    return unit;
  } catch (error) {
    if (error instanceof SyntaxError) units.set(key, error);
    throw error;
  }
}

/** @param {string} key */
function registered(key) {
  const unit = units.get(key);
  if (unit instanceof SyntaxError) throw unit;
  return unit;
}

/**
 * @param {Location} location
 * @param {Record<string, string> | undefined} attributes
 */
function unitAt(location, attributes) {
  const type = requestedType(location, attributes);
  const key = type === undefined ? location.url : `${location.url} ${type}`;
  return (
    registered(key) ?? register(key, () => createUnit(location, checkedFormat(location, type)))
  );
}

/**
 * The module at `location`, compiled from `text` unless it is loaded already.
 * @param {Location} location
 * @param {string} text
 */
function unitFromText(location, text) {
  return registered(location.url) ?? register(location.url, () => new TextUnit(location, text));
}

module.exports = { unitAt, unitFromText };
