'use strict';

// The bare `process` object, for the files that `index.js` takes its members from.

const EventEmitter = require('../events');

function process() {}
Object.setPrototypeOf(process.prototype, EventEmitter.prototype);

/** @type {any} */
const instance = Object.create(process.prototype);
EventEmitter.call(instance);
Object.defineProperty(instance, Symbol.toStringTag, { value: 'process', writable: true });

module.exports = instance;
