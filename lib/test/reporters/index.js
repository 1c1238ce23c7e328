'use strict';

const { notBuilt } = require('../../errors');
const { SpecFormatter } = require('./spec');
const { TapFormatter } = require('./tap');

/** @typedef {import('../report').TestEvent} TestEvent */

/** A transform from events to text. It may be called with or without `new`. */
function spec() {
  const Transform = require('../../stream/transform');
  const formatter = new SpecFormatter(false);
  return new Transform({
    writableObjectMode: true,
    /** @type {(event: TestEvent, encoding: string, done: Function) => void} */
    transform: (event, _encoding, done) => done(null, formatter.format(event)),
    flush: (/** @type {Function} */ done) => done(null, formatter.end()),
  });
}

/** @param {AsyncIterable<TestEvent>} events */
async function* tap(events) {
  const formatter = new TapFormatter();
  for await (const event of events) yield formatter.format(event);
  yield formatter.end();
}

/** @param {string} name */
function missing(name) {
  return function () {
    throw notBuilt(`The ${name} reporter`);
  };
}

module.exports = { dot: missing('dot'), junit: missing('junit'), spec, tap, lcov: missing('lcov') };
