'use strict';

module.exports = {
  /** Methods that a stream handle calls on its owner. */
  kOnData: Symbol('onData'),
  kOnEnd: Symbol('onEnd'),
  /** The method of a `BoundSocket` that gives up its handle. */
  kAdopt: Symbol('adopt'),
};
