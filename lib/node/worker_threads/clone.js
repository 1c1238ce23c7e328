'use strict';

// Structured cloning: transfer lists, and the objects that V8 does not know.

const native = /** @type {import('./types').Native} */ (require('native:worker'));
const { ERR_MISSING_ARGS } = require('../../core/errors');
const { codedError } = require('../../core/errors/define');
const { isArrayBuffer } = require('native:util');
const { kClone } = require('../../core/cloneable');
const seams = require('../../core/seams');
const process = require('../../core/process');
const { nowAndOnRestore } = require('../../core/snapshot');

/**
 * @import { Plan } from '../../core/cloneable'
 * @import { Destination, MessagePort, PortOwner } from './types'
 * @typedef {{ [kClone]?: ((isTransfer: boolean) => Plan | undefined) | null }} Cloneable
 */

/** The `PortHandle` of a MessagePort. */
const kPort = Symbol('kPort');

/** @type {WeakSet<object>} */
const untransferable = new WeakSet();

/** @type {Transfer | undefined} Of the message that is being written. */
let outgoing;
/** @type {MessagePort[] | undefined} The ports of the message that is being read. */
let incoming;
/** @type {Destination | undefined} Of the message that is being read, unless it is the main context. */
let destination;

/** @param {string} message */
function cloneError(message) {
  return new (require('../../core/webidl/dom-exception').DOMException)(message, 'DataCloneError');
}

/** @param {unknown} thrown */
function isCloneError(thrown) {
  const { DOMException } = require('../../core/webidl/dom-exception');
  return thrown instanceof DOMException && thrown.name === 'DataCloneError';
}

/** A transfer list, checked and sorted by kind. */
class Transfer {
  /** @type {Set<ArrayBuffer>} */
  buffers = new Set();
  /** @type {Map<PortOwner, number>} Each port with its place in the message. */
  ports = new Map();
  /** @type {Map<object, Plan>} */
  plans = new Map();

  /**
   * @param {ArrayBuffer & PortOwner & Cloneable} item One of them, if the program is right.
   * @param {object} [sender]
   */
  add(item, sender) {
    if (Object(item) !== item) throw cloneError('Found invalid value in transferList.');
    if (untransferable.has(item)) throw cloneError('Cannot transfer object of unsupported type.');
    if (this.buffers.has(item) || this.ports.has(item) || this.plans.has(item)) {
      throw cloneError(`Transfer list contains duplicate ${item.constructor.name}`);
    }
    if (isArrayBuffer(item)) {
      if (item.detached) throw cloneError('An ArrayBuffer is detached and could not be cloned');
      this.buffers.add(item);
    } else if (item[kPort] !== undefined) {
      if (item === sender) throw cloneError('Transfer list contains source port');
      if (!item[kPort].isOpen) throw cloneError('MessagePort in transfer list is already detached');
      this.ports.set(item, this.ports.size);
    } else {
      /** @type {Plan | undefined} */
      const plan = item[kClone]?.(true);
      if (plan === undefined) throw cloneError('Found invalid value in transferList.');
      this.plans.set(item, plan);
      plan.transfer?.forEach((part) => this.add(/** @type {typeof item} */ (part), sender));
    }
  }

  commit() {
    for (const port of this.ports.keys()) port[kPort].close();
    for (const plan of this.plans.values()) plan.commit?.();
  }
}

/**
 * Calls a binding that writes a message, with the buffers, ports and files that are to move.
 * @template T
 * @param {unknown[]} list
 * @param {object | undefined} sender
 * @param {(buffers: ArrayBuffer[], ports: number[], files: number[]) => T} write
 */
function transferring(list, sender, write) {
  const transfer = new Transfer();
  for (const item of list)
    transfer.add(/** @type {Parameters<Transfer['add']>[0]} */ (item), sender);
  const outer = outgoing;
  outgoing = transfer;
  try {
    const result = write(
      [...transfer.buffers],
      Array.from(transfer.ports.keys(), (port) => port[kPort].key),
      Array.from(transfer.plans.values(), (plan) => plan.file).filter((fd) => fd !== undefined),
    );
    transfer.commit();
    return result;
  } finally {
    outgoing = outer;
  }
}

/**
 * What stands for one of the library's objects in a message.
 * @param {Cloneable} object
 */
function describe(object) {
  const place = outgoing?.ports.get(/** @type {PortOwner} */ (object));
  if (place !== undefined) return place;
  if (object === process.env) return [null, { ...object }];
  if (!object[kClone]) throw cloneError('Cannot clone object of unsupported type.');
  const plan = outgoing?.plans.get(object) ?? object[kClone](false);
  if (plan === undefined) {
    throw cloneError(
      'Object that needs transfer was found in message but not listed in transferList',
    );
  }
  return [plan.revive, plan.data];
}

/** @param {number | [Plan['revive'] | null, unknown]} description */
function revive(description) {
  if (typeof description === 'number') return /** @type {MessagePort[]} */ (incoming)[description];
  const [maker, data] = description;
  if (maker === null) return data;
  // Of the library's classes, a `vm` context has only the port.
  if (destination !== undefined) throw destination.refusal();
  return seams.reviver(maker[0])[maker[1]](data);
}

/** @param {number[]} keys */
function adoptPorts(keys) {
  incoming = keys.map((destination ?? require('./port')).portOf);
}

/**
 * Calls a binding that reads a message for a `vm` context.
 * @template T
 * @param {Destination} context
 * @param {() => T} read
 */
function readingFor(context, read) {
  destination = context;
  try {
    return read();
  } finally {
    destination = undefined;
  }
}

/**
 * Gives the channel of a port to a new port in a `vm` context.
 * @param {PortOwner} port
 * @param {Destination} context
 */
function movePort(port, context) {
  /** @type {Parameters<typeof transferring<unknown>>[2]} */
  const move = (...moved) => readingFor(context, () => native.cloneValue(undefined, ...moved));
  transferring([port], undefined, move);
  port[kPort].silence();
  return takeIncomingPorts()?.[0];
}

/** The ports that came with the message just read. */
function takeIncomingPorts() {
  const ports = incoming;
  incoming = undefined;
  return ports;
}

nowAndOnRestore(() => native.connectCloning(kClone, describe, revive, adoptPorts, cloneError));

/**
 * @param {Partial<Iterable<unknown>> | null} value
 * @param {string} complaint
 * @returns {unknown[]}
 */
function listOf(value, complaint) {
  const isIterable = typeof value === 'object' && typeof value?.[Symbol.iterator] === 'function';
  const iterator = isIterable
    ? /** @type {Iterable<unknown>} */ (value)[Symbol.iterator]()
    : undefined;
  if (typeof iterator?.next !== 'function')
    throw codedError('ERR_INVALID_ARG_TYPE', TypeError, complaint);
  return Array.from({ [Symbol.iterator]: () => iterator });
}

/**
 * The second argument of `postMessage`, as a list.
 * @param {unknown} transfer A list, or `{ transfer }`.
 */
function transferListOf(transfer) {
  if (transfer === undefined || transfer === null) return [];
  /** @type {Partial<Iterable<unknown>> & { transfer?: Iterable<unknown> }} */
  const given = transfer;
  if (typeof given !== 'object' || given[Symbol.iterator] !== undefined) {
    return listOf(given, 'Optional transferList argument must be an iterable');
  }
  const list = given.transfer;
  return list === undefined
    ? []
    : listOf(list, 'Optional options.transfer argument must be an iterable');
}

/**
 * @template T
 * @param {T} value
 * @param {{ transfer?: Iterable<unknown> } | null} [options]
 * @returns {T}
 */
function structuredClone(value, options) {
  if (arguments.length === 0) throw ERR_MISSING_ARGS('value');
  const prefix = "Failed to execute 'structuredClone':";
  if (options !== undefined && options !== null && Object(options) !== options) {
    throw codedError(
      'ERR_INVALID_ARG_TYPE',
      TypeError,
      `${prefix} Options cannot be converted to a dictionary`,
    );
  }
  const transfer = options?.transfer;
  const isOwnClone = Object(value) !== value && typeof value !== 'symbol';
  if (transfer === undefined) return isOwnClone ? value : native.cloneValue(value);
  const list = listOf(transfer, `${prefix} transfer in Options cannot be converted to sequence.`);
  const clone = transferring(list, undefined, (...moved) => native.cloneValue(value, ...moved));
  takeIncomingPorts();
  return clone;
}

/** @param {unknown} object */
function markAsUntransferable(object) {
  if (Object(object) === object) untransferable.add(/** @type {object} */ (object));
}

/** @param {unknown} object */
function isMarkedAsUntransferable(object) {
  return untransferable.has(/** @type {object} */ (object));
}

/** @type {(object: object, heir: object) => unknown} */
const inheritedPlanner = (object, heir) =>
  Reflect.get(Reflect.getPrototypeOf(object) ?? {}, kClone, heir);

/** @param {object} object */
function markAsUncloneable(object) {
  if (Object(object) !== object) return;
  Reflect.defineProperty(object, kClone, {
    // Objects that inherit from this one do not share its mark.
    get() {
      return this === object ? null : inheritedPlanner(object, this);
    },
  });
}

module.exports = {
  isCloneError,
  isMarkedAsUntransferable,
  kPort,
  markAsUncloneable,
  markAsUntransferable,
  movePort,
  readingFor,
  structuredClone,
  takeIncomingPorts,
  transferListOf,
  transferring,
};
