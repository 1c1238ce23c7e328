'use strict';

const { ERRNO } = require('../errors/system');
const { StreamHandle } = require('../net/stream-handle');
const { untrack } = require('../process/resources');

/** A handle that has no descriptor of its own. What is about one goes to its parent, if any. */
class LayerHandle extends StreamHandle {
  /** @type {any} */
  _parent = null;

  /** @param {'TLS' | 'DUPLEX'} medium */
  constructor(medium) {
    super(medium);
    // A connection counts once among the process's resources.
    untrack(this);
  }

  get fd() {
    return this._parent?.fd ?? ERRNO.EBADF;
  }

  get isTcp() {
    return this._parent?.isTcp ?? false;
  }

  get isOpen() {
    return this._parent?.isOpen ?? false;
  }

  ref() {
    super.ref();
    this._parent?.ref();
  }

  unref() {
    super.unref();
    this._parent?.unref();
  }
}

module.exports = { LayerHandle };
