'use strict';

// The global console. `console.js` has the methods and the `Console` class. A console writes to two
// `Output`s, which reach a standard descriptor directly until the program touches its stream.

const { checkFunction, checkString } = require('../../core/errors/check');
const { withLength } = require('../../core/members');
const { createGlobalConsole } = require('./console');

const console = createGlobalConsole();

/** These report to an attached debugger. Without one they do nothing, as in Node. */
const debuggerMethods = {
  profile() {},
  profileEnd() {},
  timeStamp() {},

  context() {
    const silent = Object.keys(console).map((name) => [name, () => {}]);
    return Object.fromEntries(silent);
  },

  /** @param {unknown} name */
  createTask(name) {
    checkString(name, 'name');
    return {
      /** @param {unknown} fn */
      run(fn) {
        checkFunction(fn, 'fn');
        return fn();
      },
    };
  },
};

withLength(debuggerMethods.context, 1);
withLength(debuggerMethods.createTask, 0);

module.exports = Object.assign(console, debuggerMethods);
