'use strict';

const { ERR_INVALID_ARG_VALUE, ERR_MISSING_ARGS } = require('../errors');
const { checkAbortSignal, checkObject } = require('../errors/check');
const { addAbortSignal, destroyAny } = require('./abort');
const { Bridge } = require('./bridge');
const { duplexFrom } = require('./duplex-from');
const { isReadable, isStream, isWebPair, isWritable } = require('./kinds');
const { runPipeline } = require('./pipeline');

const WEB_PAIR = { objectMode: true, allowHalfOpen: true };

/** @param {any[]} given */
function compose(given) {
  if (given.length === 0) throw ERR_MISSING_ARGS('streams');
  if (given.length === 1) return duplexFrom(given[0], 'body');

  const last = given.length - 1;
  const stages = given.map((stage, index) => {
    if (isWebPair(stage)) return require('./duplex').fromWeb(stage, WEB_PAIR);
    const isEdge = index === 0 || index === last;
    return isEdge && !isStream(stage) ? duplexFrom(stage, 'body') : stage;
  });
  stages.forEach((stage, index) => {
    if (!isStream(stage)) return;
    const lacking =
      (index < last && !isReadable(stage) && 'readable') ||
      (index > 0 && !isWritable(stage) && 'writable');
    if (lacking)
      throw ERR_INVALID_ARG_VALUE(`streams[${index}]`, given[index], `must be ${lacking}`);
  });

  const [head] = stages;
  const tail = runPipeline(stages, (error) => bridge.conclude(error));
  const bridge = new Bridge(
    isWritable(head) ? head : null,
    isReadable(tail) ? tail : null,
    (error) => destroyAny(tail, error),
    tail,
  );
  return bridge;
}

/**
 * `readable.compose`.
 * @param {any} source
 * @param {any} stage
 * @param {any} options
 */
function composeAfter(source, stage, options) {
  if (options != null) checkObject(options, 'options');
  const signal = options?.signal ?? undefined;
  checkAbortSignal(signal, 'options.signal');
  const composed = compose([source, stage]);
  return signal ? addAbortSignal(signal, composed) : composed;
}

module.exports = { compose, composeAfter };
