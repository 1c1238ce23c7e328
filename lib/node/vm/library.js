'use strict';

// Runs files of the library again in another context, so that the objects, functions and errors that
// they make are that context's own. What belongs to the thread, such as ticks and timers, is shared.

const { instantiateIn, resolveBuiltin } = require('native:host');
const seams = require('../../core/seams');
const { words } = require('../../core/words');

const INTRINSICS = 'core/intrinsics';

/** The ids of the files and native modules that each context has a copy of start with these. */
const COPIED =
  words(`core/adopting core/errors/ core/events/ core/intrinsics core/seams core/webidl/
  native:buffer native:url node/buffer/text node/buffer/views node/console/ node/querystring/
  node/url/ node/vm/shadow-realm/inside/ node/worker_threads/context-port web/encoding web/streams/`);

/** @type {WeakMap<object, Map<string, { exports: unknown }>>} By a context's global object. */
const copies = new WeakMap();

/**
 * @param {object} global That of the context.
 * @param {string} id A file's, such as `web/encoding`, or a native module's name.
 * @returns {unknown}
 */
function loadIn(global, id) {
  const isNative = id.startsWith('native:');
  if (!COPIED.some((start) => id.startsWith(start))) {
    return isNative ? require(id) : seams.libraryFile(id);
  }
  const loaded = copies.getOrInsertComputed(global, () => new Map());
  let file = loaded.get(id);
  if (file !== undefined) return file.exports;
  const made = instantiateIn(global, id);
  loaded.set(id, (file = { exports: isNative ? made : {} }));
  if (isNative) return made;
  const requireThere = (/** @type {string} */ specifier) =>
    loadIn(global, specifier[0] === '.' ? resolveBuiltin(id, specifier) : specifier);
  try {
    const intrinsics =
      id === INTRINSICS ? [] : /** @type {unknown[]} */ (loadIn(global, INTRINSICS));
    made(requireThere, file, file.exports, id, ...intrinsics);
  } catch (error) {
    loaded.delete(id);
    throw error;
  }
  return file.exports;
}

module.exports = { loadIn };
