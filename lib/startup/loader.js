'use strict';

// The first file to run. It makes the `require` that the rest of the library uses; its own loads
// native modules only, and it has none of the names that core/intrinsics.js pins.

// @ts-expect-error -- TypeScript knows `require` only as a call
const loadNative = require;
const { compileBuiltin, resolveBuiltin } = require('native:host');

/**
 * By file id, or by `native:` name.
 * @type {Record<string, { exports: unknown }>}
 */
const loaded = { __proto__: /** @type {never} */ (null) };

const { apply } = globalThis.Reflect;

/** @type {unknown[]} What a file is called with: four arguments of its own, then the intrinsics. */
const args = [];

/** @param {string} id */
function load(id) {
  if (id in loaded) return loaded[id];
  if (id.startsWith('native:')) return (loaded[id] = { exports: loadNative(id) });
  const body = compileBuiltin(id);
  const file = { exports: {} };
  loaded[id] = file;
  let failed = true;
  try {
    args[0] = requireFrom(id);
    args[1] = file;
    args[2] = file.exports;
    args[3] = id;
    apply(body, undefined, args);
    failed = false;
  } finally {
    // The stack may have run out, and a later try must not find half a module.
    if (failed) delete loaded[id];
  }
  return file;
}

/** @param {string} from */
function requireFrom(from) {
  /** @type {typeof loaded} Makes a `require` inside a function cheap. */
  const known = { __proto__: /** @type {never} */ (null) };
  return (/** @type {string} */ specifier) => {
    known[specifier] ??= load(specifier[0] === '.' ? resolveBuiltin(from, specifier) : specifier);
    return known[specifier].exports;
  };
}

const intrinsics = /** @type {unknown[]} */ (load('core/intrinsics').exports);
args.push(...intrinsics);

module.exports = /** @type {typeof import('./start')} */ (load('startup/start').exports).connect;
