'use strict';

// The realm's ES modules. It resolves and reads as the main loader does, without its hooks, and has
// no built-in modules.

const records = require('native:module');
const { evaluateInContext } = require('native:vm');
const process = require('../../../../core/process');
const {
  ERR_SOURCE_PHASE_NOT_DEFINED,
  ERR_UNKNOWN_MODULE_FORMAT,
} = require('../../../module/errors');
const { exportedNames, readExport } = require('../../../module/esm/commonjs');
const { checkedFormat, fetchText, requestedType } = require('../../../module/esm/fetch');
const { search } = require('../../../module/esm/locate');
const { asOneLoad } = require('../../../module/host');
const { isDetectedModule, systemOf, toJavaScript } = require('../../../module/source');
const { dirname } = require('../../../path');
const { ModuleRecord } = require('../../record');
const { compileBody, requireFile } = require('./require');
const { asOwnError, noBuiltin } = require('./errors');

/** @import { Location } from '../../../module/esm/unit' */

const global = globalThis;

/** @type {Map<string, ModuleRecord>} By URL. */
const modules = new Map();

/** @type {(specifier: string, parentURL: string) => Location} */
function locate(specifier, parentURL) {
  const location = asOneLoad(() => search(specifier, parentURL, false));
  if (location.url.startsWith('node:')) throw noBuiltin(specifier, parentURL);
  return location;
}

/** @type {(meta: Record<string, unknown>, location: Location) => void} */
function initializeMeta(meta, { url, file }) {
  if (file !== undefined) Object.assign(meta, { dirname: dirname(file), filename: file });
  meta.main = false;
  meta.resolve = function resolve(/** @type {unknown} */ specifier) {
    try {
      return locate(`${specifier}`, url).url;
    } catch (error) {
      // Nothing is loaded, so a missing file is an answer too.
      if (Object.hasOwn(Object(error), 'url')) return Object(error).url;
      throw asOwnError(error);
    }
  };
  meta.url = url;
}

/** @type {(text: string, file: string) => boolean} */
function hasModuleSyntax(text, file) {
  try {
    compileBody(text, file);
    return false;
  } catch (error) {
    return isDetectedModule(text, error);
  }
}

/** @type {(location: Location, format: string | undefined) => ModuleRecord} */
function createRecord(location, format) {
  const { url, file = url } = location;
  if (format === 'wasm' || format === 'addon') throw ERR_UNKNOWN_MODULE_FORMAT(format, url);
  const record = new ModuleRecord(location, url, global, global);
  /** @type {(names: string[], values: () => unknown[]) => void} */
  const synthesize = (names, values) => {
    record.callback = () => records.setModuleExports(record.number, names, values());
    record.synthesize(names);
  };
  const text = toJavaScript(fetchText(location), format, file);
  const system = systemOf(format) ?? (hasModuleSyntax(text, file) ? 'module' : 'commonjs');
  if (system === 'module') {
    record.callback = (/** @type {Record<string, unknown>} */ meta) =>
      initializeMeta(meta, location);
    record.compile([text, url, 0, 0, undefined, undefined]);
  } else if (system === 'commonjs') {
    const names = exportedNames(file, text);
    synthesize(names, () => {
      const exports = requireFile(file);
      return names.map((name) => readExport(exports, name));
    });
  } else {
    const value = system === 'json' ? JSON.parse(text) : text;
    synthesize(['default'], () => [value]);
  }
  return record;
}

/** @type {(specifier: string, parentURL: string, attributes?: Record<string, string>) => ModuleRecord} */
function recordFor(specifier, parentURL, attributes) {
  const location = locate(specifier, parentURL);
  const type = requestedType(location, attributes);
  const key = `${location.url} ${type}`;
  return modules.getOrInsertComputed(key, () =>
    createRecord(location, checkedFormat(location, type)),
  );
}

/** @param {ModuleRecord} root */
function link(root) {
  const reached = new Set([root]);
  for (const record of reached) {
    if (record.status !== 'unlinked') continue;
    const dependencies =
      record.dependencies ??
      record.requests.map((it) => recordFor(it.specifier, record.identifier, it.attributes));
    record.connect(dependencies);
    for (const dependency of dependencies) reached.add(dependency);
  }
  if (root.status === 'unlinked') root.instantiate();
}

/** @param {unknown} referrer A module's URL, a script's path, or else the working folder counts. */
function parentURLOf(referrer) {
  if (typeof referrer === 'string' && /^(file|data):/.test(referrer)) return referrer;
  const isPath = typeof referrer === 'string' && referrer.startsWith('/');
  return records.fileUrl(isPath ? referrer : `${process.cwd()}/`.replace('//', '/'));
}

/** @type {import('../../../module/host').ImportHandler} */
async function importModule(specifier, attributes, phase, referrer) {
  const parentURL = parentURLOf(referrer);
  // The caller finishes first: it may be a module that the imported one depends on.
  await undefined;
  try {
    const record = recordFor(specifier, parentURL, attributes);
    if (phase === 'source') throw ERR_SOURCE_PHASE_NOT_DEFINED(record.identifier);
    link(record);
    await evaluateInContext(record.number, global, undefined, false);
    return records.moduleNamespace(record.number);
  } catch (error) {
    throw asOwnError(error);
  }
}

module.exports = { importModule };
