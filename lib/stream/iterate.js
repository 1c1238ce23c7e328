'use strict';

const { checkObject } = require('../errors/check');
const { destroyAny } = require('./abort');
const { finished } = require('./finished');
const { combine } = require('./lifecycle');

/**
 * @param {any} stream A Readable, or an old stream that only emits 'data'.
 * @param {any} [options]
 */
function iterate(stream, options) {
  if (options !== undefined) checkObject(options, 'options');
  const source =
    typeof stream.read === 'function'
      ? stream
      : require('./readable').wrap(stream, { objectMode: true });
  const iterator = chunksOf(source, options?.destroyOnReturn !== false);
  return Object.assign(iterator, { stream: source });
}

/**
 * @param {any} stream
 * @param {boolean} destroyOnReturn
 */
async function* chunksOf(stream, destroyOnReturn) {
  /** @type {((value?: any) => void) | null} */
  let waiter = null;
  const wake = () => {
    waiter?.();
    waiter = null;
  };
  /** @param {(value?: any) => void} resolve */
  const sleep = (resolve) => {
    waiter = resolve;
  };
  let over = false;
  /** @type {any} */
  let failure = null;

  stream.on('readable', wake);
  const unwatch = finished(stream, { writable: false }, (/** @type {any} */ error) => {
    over = true;
    failure = combine(failure, error) ?? null;
    wake();
  });
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (failure) throw failure;
      else if (over) return;
      else await new Promise(sleep);
    }
  } catch (error) {
    over = true;
    failure = combine(failure, error);
    throw failure;
  } finally {
    const wanted = over ? stream._readableState.autoDestroy : true;
    if (wanted && (failure || destroyOnReturn)) {
      destroyAny(stream, null);
    } else {
      stream.off('readable', wake);
      unwatch();
    }
  }
}

module.exports = { iterate };
