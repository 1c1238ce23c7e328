'use strict';

const { now } = require('../clock');
const { ERR_INVALID_THIS, ERR_MISSING_ARGS } = require('../errors');
const { checkObject } = require('../errors/check');
const { redefine } = require('../members');
const { exposeClass, showFields } = require('../webidl');

/** @import { InspectOptions } from '../inspect' */
/** @import { EventTarget } from './event-target' */

/** @typedef {{ bubbles?: boolean, cancelable?: boolean, composed?: boolean }} EventInit */

const kEvent = Symbol('kEvent');
const kDetail = Symbol('kDetail');
const PHASES = ['NONE', 'CAPTURING_PHASE', 'AT_TARGET', 'BUBBLING_PHASE'];

/** What an event knows. The target that dispatches it writes here too. */
class EventState {
  type;
  /** @type {EventTarget | null} */
  target = null;
  dispatching = false;
  /** The running listener promised not to cancel. */
  passive = false;
  canceled = false;
  stopped = false;
  stoppedAtOnce = false;
  trusted = false;
  /** Private, so that two events that are alike are deeply equal. */
  #timeStamp = now();

  /**
   * @param {string} type
   * @param {EventInit | null | undefined} options
   */
  constructor(type, options) {
    this.type = type;
    this.bubbles = !!options?.bubbles;
    this.cancelable = !!options?.cancelable;
    this.composed = !!options?.composed;
  }

  get timeStamp() {
    return this.#timeStamp;
  }
}

/**
 * @param {Event} event
 * @returns {EventState}
 */
function stateOf(event) {
  const state = event?.[kEvent];
  if (state === undefined) throw ERR_INVALID_THIS('Event');
  return state;
}

/** @param {EventState} state */
function cancel(state) {
  if (state.cancelable && !state.passive) state.canceled = true;
}

class Event {
  /**
   * @param {unknown} type
   * @param {EventInit | null} [options]
   */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('type');
    if (options != null) checkObject(options, 'options');
    /** @type {EventState} */
    this[kEvent] = new EventState(`${type}`, options);
  }

  /** @param {unknown} type */
  initEvent(type, bubbles = false, cancelable = false) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('type');
    const state = stateOf(this);
    if (state.dispatching) return;
    Object.assign(state, { type: `${type}`, bubbles: !!bubbles, cancelable: !!cancelable });
    state.canceled = state.stopped = state.stoppedAtOnce = state.trusted = false;
  }

  stopImmediatePropagation() {
    const state = stateOf(this);
    state.stopped = state.stoppedAtOnce = true;
  }

  stopPropagation() {
    stateOf(this).stopped = true;
  }

  preventDefault() {
    cancel(stateOf(this));
  }

  composedPath() {
    const { dispatching, target } = stateOf(this);
    return dispatching ? [target] : [];
  }

  get type() {
    return stateOf(this).type;
  }

  get target() {
    return stateOf(this).target;
  }

  get srcElement() {
    return stateOf(this).target;
  }

  get currentTarget() {
    const { dispatching, target } = stateOf(this);
    return dispatching ? target : null;
  }

  get eventPhase() {
    return PHASES.indexOf(stateOf(this).dispatching ? 'AT_TARGET' : 'NONE');
  }

  get bubbles() {
    return stateOf(this).bubbles;
  }

  get cancelable() {
    return stateOf(this).cancelable;
  }

  get composed() {
    return stateOf(this).composed;
  }

  get defaultPrevented() {
    return stateOf(this).canceled;
  }

  get returnValue() {
    return !stateOf(this).canceled;
  }

  set returnValue(value) {
    const state = stateOf(this);
    if (!value) cancel(state);
  }

  get cancelBubble() {
    return stateOf(this).stopped;
  }

  set cancelBubble(value) {
    stateOf(this).stopped ||= !!value;
  }

  get timeStamp() {
    return stateOf(this).timeStamp;
  }

  get isTrusted() {
    return stateOf(this).trusted;
  }

  /**
   * @param {number} depth
   * @param {InspectOptions} options
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { type, canceled: defaultPrevented, cancelable, timeStamp } = stateOf(this);
    return showFields(this, { type, defaultPrevented, cancelable, timeStamp }, depth, options);
  }
}
exposeClass(Event);
redefine(Event.prototype, 'isTrusted', { configurable: false });
PHASES.forEach((name, value) => Object.defineProperty(Event, name, { value, enumerable: true }));

class CustomEvent extends Event {
  /**
   * @param {unknown} type
   * @param {(EventInit & { detail?: unknown }) | null} [options]
   */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('type');
    super(type, options);
    /** @type {unknown} */
    this[kDetail] = options?.detail ?? null;
  }

  get detail() {
    const detail = this?.[kDetail];
    if (detail === undefined) throw ERR_INVALID_THIS('CustomEvent');
    return detail;
  }
}
exposeClass(CustomEvent);

/**
 * Marks an event as one that the runtime itself fires.
 * @template {Event} E
 * @param {E} event
 */
function trusted(event) {
  stateOf(event).trusted = true;
  return event;
}

module.exports = { CustomEvent, Event, kEvent, trusted };
