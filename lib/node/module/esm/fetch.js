'use strict';

// The load step: from a URL to a format and the means to get its content.

const binding = require('native:module');
const { option } = require('../../../core/options');
const { extensionOf, readSource, readThroughPatch, statedFormat } = require('../source');

/** @typedef {import('./unit').Location} Location */

const WASM_MAGIC = '\0asm';

const FORMAT_BY_EXTENSION = new Map()
  .set('.json', 'json')
  .set('.wasm', 'wasm')
  .set('.node', 'addon');

const errors = () => require('../errors');

/**
 * @param {string} file
 * @returns {string | undefined}
 */
function formatOfFile(file) {
  const extension = extensionOf(file);
  if (extension === '') {
    const format = binding.packageType(file);
    return format !== 'commonjs' && readSource(file).startsWith(WASM_MAGIC) ? 'wasm' : format;
  }
  const format = FORMAT_BY_EXTENSION.get(extension) ?? statedFormat(file, extension);
  if (format === undefined && extension !== '.js') {
    throw errors().ERR_UNKNOWN_FILE_EXTENSION(extension, file);
  }
  return format;
}

/**
 * Undefined leaves the format to the syntax.
 * @param {Location} location
 * @returns {string | undefined}
 */
function formatOf({ url, file }) {
  if (file !== undefined) return formatOfFile(file);
  if (url.startsWith('node:')) return 'builtin';
  if (url.startsWith('data:')) return require('./data-url').formatOfData(url);
  throw errors().ERR_UNSUPPORTED_ESM_URL_SCHEME(url.slice(0, url.indexOf(':') + 1));
}

/**
 * The `type` attribute of an import, which is the only one there is.
 * @param {Location} location
 * @param {Record<string, string> | undefined} attributes
 */
function requestedType(location, attributes) {
  if (attributes === undefined) return undefined;
  const other = Object.keys(attributes).find((key) => key !== 'type');
  if (other === undefined) return attributes.type;
  throw errors().ERR_IMPORT_ATTRIBUTE_UNSUPPORTED(location.url, other, attributes[other]);
}

/**
 * The format of a module, which must agree with the type that the importer expects.
 * @param {Location} location
 * @param {string | undefined} type
 * @param {typeof formatOf} findFormat
 */
function checkedFormat(location, type, findFormat = formatOf) {
  if (type === 'text' && option('--experimental-import-text')) return 'text';
  const format = findFormat(location);
  if (type === (format === 'json' ? 'json' : undefined)) return format;
  if (type === undefined) throw errors().ERR_IMPORT_ATTRIBUTE_MISSING(location.url, format);
  if (type === 'json') throw errors().ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE(location.url, type);
  throw errors().ERR_IMPORT_ATTRIBUTE_UNSUPPORTED(location.url, 'type', type);
}

/**
 * @param {Location} location
 * @returns {Uint8Array}
 */
function fetchBytes({ url, file, source }) {
  const given = source ?? (file === undefined ? undefined : readThroughPatch(url));
  if (given !== undefined) return require('../../buffer').Buffer.from(given);
  return file === undefined ? require('./data-url').bytesOfData(url) : binding.readBytes(file);
}

/**
 * With its byte order mark, if it has one.
 * @param {Location} location
 * @returns {string}
 */
function fetchSource(location) {
  const { url, file, source } = location;
  if (source !== undefined || file === undefined) return `${source ?? fetchBytes(location)}`;
  return `${readThroughPatch(url) ?? binding.readSource(file)}`;
}

/**
 * @param {Location} location
 * @returns {string}
 */
function fetchText(location) {
  const text = fetchSource(location);
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

module.exports = { checkedFormat, fetchBytes, fetchSource, fetchText, formatOf, requestedType };
