'use strict';

// `dispatcher.pipeline`: a Duplex that is written to the request and read from the response.

const { Duplex, PassThrough } = require('../../../../node/stream');
const { finished } = require('../../../../node/stream/finished');
const errors = require('../errors');
const { BodyCall } = require('./calls');

/** @import { Done, Readable } from '../../../../node/stream/types' */
/** @import * as undici from '../types' */

/**
 * @param {undici.Dispatcher} dispatcher
 * @param {undici.CallOptions} options
 * @param {(response: object) => unknown} handler Gives the stream that is read in the body's place.
 */
function pipeline(dispatcher, options, handler) {
  const input = new PassThrough();
  /** @type {Readable | undefined} */
  let output;
  const duplex = new Duplex({
    readableObjectMode: options?.objectMode,
    read: () => void output?.resume(),
    write: (/** @type {unknown} */ chunk, /** @type {string} */ _, /** @type {Done} */ done) =>
      // What is written once the response is over goes nowhere.
      void input.write(chunk, () => done()),
    final: (/** @type {Done} */ done) => done(void input.end()),
    destroy(/** @type {Error | null} */ error, /** @type {Done} */ done) {
      if (!duplex.readableEnded) error ??= errors.aborted();
      if (error) call.abort(error);
      output?.destroy();
      done(error);
    },
  });

  /** @param {object} response */
  function open(response) {
    const given = /** @type {Readable | undefined} */ (handler(response));
    if (typeof given?.on !== 'function') throw errors.invalidReturnValue('expected Readable');
    output = given.on(
      'data',
      (/** @type {unknown} */ chunk) => duplex.push(chunk) || given.pause(),
    );
    finished(
      given,
      { writable: false },
      (error) => void (error ? duplex.destroy(error) : duplex.push(null)),
    );
  }

  const call = new BodyCall(options, (error, response) => {
    if (error) return void duplex.destroy(/** @type {Error} */ (error));
    call.sink?.on('error', (/** @type {Error} */ fault) => duplex.destroy(fault));
    return open(/** @type {object} */ (response));
  });
  call.start(dispatcher, () => {
    if (typeof handler !== 'function') throw errors.invalidArgument('invalid handler');
    return { body: input };
  });
  return duplex;
}

module.exports = { pipeline };
