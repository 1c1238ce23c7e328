'use strict';

// MessagePort and MessageChannel.

const native = require('native:worker');
const { ERR_INVALID_THIS, ERR_MISSING_ARGS } = require('../../core/errors');
const { codedError } = require('../../core/errors/define');
const events = require('../../core/events/event-target');
const { dispatch } = require('../../core/events/target-listeners');
const { kPort, transferListOf } = require('./clone');
const { kClone, markAsHostObject } = require('../../core/cloneable');
const { PortHandle } = require('./port-handle');

/** @import * as types from './types' */

const { NodeEventTarget, defineEventHandler, initEventTarget, kCreateEvent, kListenersChanged } =
  events;

/** @type {types.MessagePort[] | undefined} The ports that came with the message being dispatched. */
let attached;

/** @param {Partial<types.PortOwner>} port */
function handleOf(port) {
  if (port?.[kPort] === undefined) throw ERR_INVALID_THIS('MessagePort');
  return port[kPort];
}

function MessagePort() {
  throw codedError('ERR_CONSTRUCT_CALL_INVALID', TypeError, 'Illegal constructor');
}

Object.setPrototypeOf(MessagePort, NodeEventTarget);
Object.setPrototypeOf(MessagePort.prototype, NodeEventTarget.prototype);
Object.assign(
  MessagePort.prototype,
  /** @satisfies {ThisType<types.MessagePort> & Record<PropertyKey, Function>} */ ({
    /**
     * @param {unknown} value
     * @param {unknown} [transfer]
     */
    postMessage(value, transfer) {
      if (arguments.length === 0) throw ERR_MISSING_ARGS('value');
      handleOf(this).post(value, transfer === undefined ? undefined : transferListOf(transfer));
    },

    start() {
      handleOf(this).start(true);
    },

    /** @param {() => void} [callback] */
    close(callback) {
      if (typeof callback === 'function') this.once('close', callback);
      handleOf(this).close();
    },

    ref() {
      handleOf(this).setRef(true);
    },

    unref() {
      handleOf(this).setRef(false);
    },

    hasRef() {
      return handleOf(this).hasRef() === true;
    },

    /** A port can only be transferred. */
    [kClone]() {},

    /** @type {(type: string, count: number) => void} */
    [kListenersChanged](type, count) {
      if (type !== 'message' || count > 1) return;
      handleOf(this).setRef(count > 0);
      handleOf(this).start(count > 0);
    },

    /** @type {(data: unknown, type: string) => object} */
    [kCreateEvent](data, type) {
      if (type !== 'message' && type !== 'messageerror') {
        return type === 'close'
          ? new events.Event(type)
          : new events.CustomEvent(type, { detail: data });
      }
      return require('./message-event').messageEvent(type, data, attached);
    },

    /** @type {(depth: number, options: object) => string} */
    [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
      const refed = handleOf(this).hasRef();
      const fields = refed === undefined ? { active: false } : { active: true, refed };
      return require('../../core/webidl').showFields(this, fields, depth, options);
    },
  }),
);
defineEventHandler(MessagePort.prototype, 'message');
defineEventHandler(MessagePort.prototype, 'messageerror');

/**
 * Makes the object for a port that has come to this thread.
 * @param {number} key
 * @returns {types.MessagePort}
 */
function portOf(key) {
  const port = Object.create(MessagePort.prototype);
  initEventTarget(port);
  /** @type {import('./port-handle').Receiver} */
  const receiver = {
    message(value, ports) {
      attached = ports;
      dispatch(port, 'message', value);
      attached = undefined;
    },
    failure: (error) => dispatch(port, 'messageerror', error),
    closed: () => dispatch(port, 'close', undefined),
  };
  return /** @type {types.MessagePort} */ (new PortHandle(key, receiver, port).owner);
}

/** @this {types.MessageChannel} */
function MessageChannel() {
  if (new.target === undefined) {
    throw codedError(
      'ERR_CONSTRUCT_CALL_REQUIRED',
      TypeError,
      'Cannot call constructor without `new`',
    );
  }
  const keys = native.openChannel();
  this.port1 = portOf(keys[0]);
  this.port2 = portOf(keys[1]);
}

markAsHostObject(MessagePort);

module.exports = {
  MessageChannel: /** @type {new () => types.MessageChannel} */ (
    /** @type {Function} */ (MessageChannel)
  ),
  MessagePort,
  portOf,
};
