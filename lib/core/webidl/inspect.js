'use strict';

// How `util.inspect` shows the objects of web interfaces, whose state is hidden. This is Node's
// addition to Web IDL, and its APIs differ in how they count depth.

const { exposeClass, inspectNested, showFields } = require('./index');
const { words } = require('../words');

/** @import { InspectOptions } from './index' */

const kInspect = Symbol.for('nodejs.util.inspect.custom');

/**
 * Shows fields under a name. Past the depth, the object is left to `inspect`.
 * @param {object} instance
 * @param {string} name
 * @param {object} fields
 * @param {number} depth
 * @param {InspectOptions} options
 */
function inspectAs(instance, name, fields, depth, options) {
  return depth < 0 ? instance : `${name} ${inspectNested(fields, options)}`;
}

/**
 * Shows fields under a name, however deep the object lies.
 * @param {string} name
 * @param {Iterable<readonly [string, unknown]>} fields
 * @param {InspectOptions} options
 */
function inspectPairs(name, fields, options) {
  return `${name} ${require('../inspect').inspect(Object.fromEntries(fields), options)}`;
}

/**
 * Like `inspectPairs`, for some of an object's attributes.
 * @param {string} name
 * @param {object} instance
 * @param {string} attributes Separated by white space.
 * @param {InspectOptions} options
 */
function inspectAttributes(name, instance, attributes, options) {
  /** @type {[string, unknown][]} */
  const pairs = words(attributes).map((key) => [key, Reflect.get(instance, key)]);
  return inspectPairs(name, pairs, options);
}

/**
 * `exposeClass`, and an inspect method that shows fields under the name of the instance's class.
 * @template {object} T
 * @param {Function & { prototype: T }} Class
 * @param {(instance: T) => object} fieldsOf
 */
function defineInterface(Class, fieldsOf) {
  exposeClass(Class);
  Object.defineProperty(Class.prototype, kInspect, {
    writable: true,
    configurable: true,
    /** @type {(this: T, depth: number, options: InspectOptions) => unknown} */
    value(depth, options) {
      const fields = fieldsOf(this);
      return depth < 0 ? this : showFields(this, fields, depth, options);
    },
  });
}

module.exports = { defineInterface, inspectAs, inspectAttributes, inspectPairs, kInspect };
