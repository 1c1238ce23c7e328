'use strict';

const process = require('../../core/process');
const { hearErrorsFirst } = require('./legacy-pipe');
const { fail } = require('./lifecycle');
const { listOf } = require('../../core/list');
const { nextTick } = require('../../core/ticks');
const { BLOCKED, FORKED } = require('./readable-state');

/** @import { PipeOptions, Readable, WritableLike } from './types' */

/** One pipe from a Readable to a target, with the listeners that it has put on both. */
class Link {
  #source;
  #attached = true;
  /** @type {(() => void) | undefined} Added when the target is first full. */
  #onDrain;
  #onData;
  #onEnd;
  #onError;
  #onTargetDone;

  /**
   * @param {Readable} source
   * @param {WritableLike} target
   * @param {boolean} endsTarget
   */
  constructor(source, target, endsTarget) {
    this.#source = source;
    this.target = target;
    /** Whether the source waits for this target's 'drain'. */
    this.blocked = false;

    this.#onData = (/** @type {unknown} */ chunk) => {
      try {
        if (target.write(chunk) === false) this.#block();
      } catch (error) {
        /** @type {Required<WritableLike>} */ (target).destroy(error);
      }
    };
    this.#onTargetDone = () => {
      if (this.#attached) source.unpipe(target);
    };
    this.#onEnd = endsTarget ? () => target.end() : this.#onTargetDone;
    this.#onError = (/** @type {unknown} */ error) => {
      this.#onTargetDone();
      target.removeListener('error', this.#onError);
      if (target.listenerCount('error') > 0) return;
      // Being the only listener must not swallow the error.
      const state = target._writableState ?? target._readableState;
      if (state && !state.errorEmitted) fail(target, error);
      else target.emit('error', error);
    };
  }

  attach() {
    const source = this.#source;
    const { target } = this;
    if (source._readableState.endEmitted) nextTick(this.#onEnd);
    else source.once('end', this.#onEnd);
    source.on('data', this.#onData);
    hearErrorsFirst(target, this.#onError);
    target.on('close', this.#onTargetDone);
    target.on('finish', this.#onTargetDone);

    target.emit('pipe', source);
    if (target.writableNeedDrain === true) this.#block();
    else if (!source._readableState.flowing) source.resume();
  }

  detach() {
    const source = this.#source;
    const { target } = this;
    this.#attached = false;
    target.removeListener('close', this.#onTargetDone);
    target.removeListener('finish', this.#onTargetDone);
    target.removeListener('error', this.#onError);
    source.removeListener('end', this.#onEnd);
    source.removeListener('data', this.#onData);
    if (this.#onDrain !== undefined) {
      target.removeListener('drain', this.#onDrain);
      // Other consumers must not wait for a 'drain' that nobody will hear.
      if (this.blocked) this.#onDrain();
    }
  }

  #block() {
    // The write itself may have unpiped.
    if (!this.#attached) return;
    const source = this.#source;
    const state = source._readableState;
    this.blocked = true;
    state.flags |= BLOCKED;
    source.pause();
    if (this.#onDrain !== undefined) return;
    this.#onDrain = () => {
      this.blocked = false;
      const waiting = state.links?.some((link) => link.blocked);
      if (!waiting && source.listenerCount('data') > 0) source.resume();
    };
    this.target.on('drain', this.#onDrain);
  }
}

/**
 * @template {WritableLike} T
 * @param {Readable} source
 * @param {T} target
 * @param {PipeOptions} [options]
 */
function pipe(source, target, options) {
  const state = source._readableState;
  const link = new Link(source, target, options?.end !== false && !isStandardOutput(target));
  if (state.links === null) {
    state.links = listOf(link);
  } else {
    state.links.push(link);
    state.flags |= FORKED;
  }
  link.attach();
  return target;
}

/**
 * Looks at `process` only for a likely target, because looking opens the standard streams.
 * @param {WritableLike} target
 */
function isStandardOutput(target) {
  return target._isStdio === true && (target === process.stdout || target === process.stderr);
}

/**
 * @param {Readable} source
 * @param {WritableLike} [target] Without it, every pipe goes.
 */
function unpipe(source, target) {
  const state = source._readableState;
  const links = /** @type {Link[]} */ (state.links);
  let leaving = links;
  if (target) {
    const index = leaving.findIndex((link) => link.target === target);
    if (index === -1) return;
    if (links.length > 1) leaving = links.splice(index, 1);
  }
  if (leaving === links) {
    state.links = null;
    source.pause();
  }
  for (const link of leaving) {
    link.detach();
    link.target.emit('unpipe', source, { hasUnpiped: true });
  }
}

module.exports = { Link, pipe, unpipe };
