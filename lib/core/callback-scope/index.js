'use strict';

// The one scope that every callback runs in: it restores the async context, keeps the async ids
// and fires the hooks. Its other half is `crates/runtime/src/host/callback_scope.rs`.

const { engineExtras } = require('native:async_hooks');
const { track, untrack, kTracked } = require('../resources');
const { kAsyncId, kContext, kShown, kTriggerId } = require('./keys');

const { apply } = Reflect;

/** @typedef {import('../../node/async_hooks/storage').Link | undefined} Context The stores of `AsyncLocalStorage`. */
/**
 * What `renew` makes of an object.
 * @typedef {{ [kAsyncId]: number, [kTriggerId]: number, [kContext]?: Context }} AsyncResource
 */
/** @typedef {((id: number) => void) | null} IdListener */

/** @type {() => Context} */
const getContext = engineExtras().getContinuationPreservedEmbedderData;
/** @type {(context: Context) => void} */
const setContext = engineExtras().setContinuationPreservedEmbedderData;

/**
 * Each is null unless an enabled hook wants it. `async_hooks/hooks.js` sets them.
 * @type {{
 *   init: ((id: number, type: string, triggerId: number, resource: object) => void) | null,
 *   before: IdListener, after: IdListener, destroy: IdListener,
 * }}
 */
const listeners = { init: null, before: null, after: null, destroy: null };

/** What `executionAsyncResource` gives outside any callback. */
const topLevel = {};
const outside = { [kAsyncId]: 0, [kTriggerId]: 0 };
const mainScript = { [kAsyncId]: 1, [kTriggerId]: 0 };

/** @type {AsyncResource} */
let current = outside;
let currentId = 0;
let lastId = 1;
/** The trigger of new resources, when that is not the running one. */
let forcedTriggerId = -1;

let openScopes = 0;
/** @type {Context} What the outermost scope replaced. Most callbacks open no other. */
let outerContext;
/** @type {(AsyncResource | number | Context)[]} The resource, id and context that each inner scope replaced. */
const replaced = [];

/** @type {() => void} `ticks.js` depends on this file, and sets it. */
let drain;

/** @param {() => void} drainTicks */
function setDrain(drainTicks) {
  drain = drainTicks;
}

const nextAsyncId = () => ++lastId;
const executionAsyncId = () => currentId;
const triggerAsyncId = () => current[kTriggerId];
const defaultTriggerId = () => (forcedTriggerId < 0 ? currentId : forcedTriggerId);

/** @type {(resource: object) => object} */
const shown = (resource) => /** @type {{ [kShown]?: object }} */ (resource)[kShown] ?? resource;

function executionAsyncResource() {
  return current === outside || current === mainScript ? topLevel : shown(current);
}

/**
 * Makes an object a new async resource that belongs to the present context.
 * @param {object} resource
 * @param {string} type
 */
function renew(resource, type, triggerId = defaultTriggerId()) {
  const marked = /** @type {AsyncResource} */ (resource);
  marked[kAsyncId] = ++lastId;
  marked[kTriggerId] = triggerId;
  marked[kContext] = getContext();
  if (listeners.init !== null) listeners.init(lastId, type, triggerId, shown(resource));
}

/** @param {AsyncResource} resource */
function emitDestroy(resource) {
  if (listeners.destroy !== null) listeners.destroy(resource[kAsyncId]);
}

/**
 * Opens a resource's scope, until `leave`. An uncaught exception closes all that are open.
 * @param {AsyncResource} resource
 */
function enter(resource, id = resource[kAsyncId], context = resource[kContext]) {
  enterQuietly(resource, context, id);
  if (listeners.before !== null && id > 1) listeners.before(id);
}

function leave() {
  if (listeners.after !== null && currentId > 1) listeners.after(currentId);
  leaveQuietly();
}

/**
 * Opens a scope without telling the hooks.
 * @param {AsyncResource} resource
 * @param {Context} context
 */
function enterQuietly(resource, context, id = resource[kAsyncId] ?? 0) {
  if (openScopes === 0) outerContext = getContext();
  else replaced.push(current, currentId, getContext());
  openScopes++;
  current = resource;
  currentId = id;
  setContext(context);
}

function leaveQuietly() {
  // An exception that the program handled has closed the scope already.
  if (openScopes === 0) return;
  if (--openScopes === 0) {
    setContext(outerContext);
    outerContext = undefined;
    currentId = 0;
    current = outside;
  } else {
    setContext(/** @type {Context} */ (replaced.pop()));
    currentId = /** @type {number} */ (replaced.pop());
    current = /** @type {AsyncResource} */ (replaced.pop());
  }
}

function leaveAll() {
  while (openScopes > 0) leave();
}

function enterTopLevel() {
  enter(mainScript);
}

/** @param {unknown} resource */
const isCurrent = (resource) => resource === current;

/**
 * Calls a function in a resource's scope.
 * @template Result
 * @param {AsyncResource} resource
 * @param {((...args: never[]) => Result) | Function} callback
 * @param {unknown} [receiver]
 * @param {...unknown} args
 * @returns {Result}
 */
function run(resource, callback, receiver, ...args) {
  enter(resource);
  try {
    return apply(callback, receiver, args);
  } finally {
    leave();
  }
}

/**
 * A callback from the loop. No `finally`: an uncaught exception's handlers run in this scope.
 * @template {string} Method
 * @param {AsyncResource & Record<Method, Function>} resource
 * @param {Method} method
 * @param {...unknown} args
 * @returns {unknown}
 */
function dispatch(resource, method, ...args) {
  enter(resource);
  const result = apply(resource[method], resource, args);
  leave();
  drain();
  return result;
}

/**
 * A callback from inside a binding.
 * @type {typeof dispatch}
 */
function dispatchNested(resource, method, ...args) {
  return run(resource, apply, undefined, resource[method], resource, args);
}

/**
 * Calls `body`, and makes `triggerId` the trigger of the resources that it creates.
 * @template T
 * @param {number} triggerId
 * @param {() => T} body
 */
function withTrigger(triggerId, body) {
  const before = forcedTriggerId;
  forcedTriggerId = triggerId;
  try {
    return body();
  } finally {
    forcedTriggerId = before;
  }
}

/** Something whose methods Rust calls. */
class Resource {
  /**
   * @param {string} type
   * @param {number} [triggerId]
   */
  constructor(type, triggerId = defaultTriggerId()) {
    this[kAsyncId] = ++lastId;
    this[kTriggerId] = triggerId;
    this[kContext] = getContext();
    if (listeners.init !== null) listeners.init(lastId, type, triggerId, this);
  }

  getAsyncId() {
    return this[kAsyncId];
  }

  emitDestroy() {
    emitDestroy(this);
  }
}

/** An operation that ends once. */
class Request extends Resource {
  /**
   * @param {string} type
   * @param {Function} callback
   */
  constructor(type, callback) {
    super(type);
    this.callback = callback;
    this[kTracked] = -1;
    track(this, type);
  }

  /**
   * @param {unknown} error
   * @param {unknown} [value]
   */
  complete(error, value) {
    const { callback } = this;
    untrack(this);
    emitDestroy(this);
    if (value === undefined) callback(error);
    else callback(error, value);
  }
}

module.exports = {
  Request,
  Resource,
  defaultTriggerId,
  dispatch,
  dispatchNested,
  emitDestroy,
  enter,
  enterQuietly,
  enterTopLevel,
  executionAsyncId,
  executionAsyncResource,
  getContext,
  isCurrent,
  kAsyncId,
  kContext,
  kTriggerId,
  leave,
  leaveAll,
  leaveQuietly,
  listeners,
  nextAsyncId,
  renew,
  run,
  setContext,
  setDrain,
  triggerAsyncId,
  withTrigger,
};
